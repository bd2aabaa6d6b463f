"""The `refresh` command: what a build runs once it has linked a package's libraries."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from stubgen.blocks.writing import Change, read_existing, replace_with_copy, write_all
from stubgen.commands import dump, sync
from stubgen.config import Config, Dump, load_config, record
from stubgen.problems import Problem, StubgenError, display_path, raise_any

_FILE_NAME = re.compile(r"(lib)?(.+?)(?:\.\d+)*(\.so|\.dylib|\.dll)(?:\.\d+)*")


def run(directory: Path, libraries: Sequence[str], check: bool) -> bool:
    """Bring the package's schemas and blocks up to date, or return whether they are."""
    directory = directory.resolve()
    config = load_config(directory)
    built = {_name_of(library): Path(library).absolute() for library in libraries}
    dumps = _dumps_of(built, directory, config)
    for file in built.values():
        # Bindings that run from the source folder use the copy, so a check keeps it fresh too.
        copy = _place_in(directory, file.name)
        if not check or copy.exists():
            _copy_library(file, copy)
    if check:
        stand_ins = {name: str(file) for name, file in built.items()}
        return sync.check([directory], None, diff=False, live=True, built=stand_ins)

    # The schema names the copy, since the build folder differs from one machine to the next.
    for path, options in dumps.items():
        libs = (str(_place_in(directory, x)) if _name_of(x) in built else x for x in options.libs)
        dumps[path] = options._replace(libs=tuple(libs))
    texts = {path: dump.dump_text(options, path).encode() for path, options in dumps.items()}
    schemas = [Change(path, read_existing(path), text) for path, text in texts.items()]
    write_all([*schemas, record(config, dumps=dumps)])
    sync.update([directory], None, force=False)
    return True


def _name_of(library: str) -> str:
    """A library's name in a schema, from its path on any platform or from ``PACKAGE:NAME``."""
    name = os.path.basename(library).rpartition(":")[2]
    return found[2] if (found := _FILE_NAME.fullmatch(name)) else name


def _place_in(package: Path, library: str) -> Path:
    """Where an installed package holds the library."""
    found = _FILE_NAME.fullmatch(os.path.basename(library))
    return package / "lib" / ("".join(found.groups("")) if found else f"lib{_name_of(library)}.so")


def _dumps_of(built: Mapping[str, Path], directory: Path, config: Config) -> dict[Path, Dump]:
    """The package's recorded dumps that read any of these libraries."""
    if (package := config.packages.get(directory)) is None:
        cause = f"{display_path(directory)} is no package of [tool.stubgen.packages]"
        raise StubgenError(config.problem(("stubgen",), cause, "run `ffi-stubgen init` on it once"))
    dumps = {
        path: options
        for path, options in config.dumps.items()
        if package.schemas is None or path.stem in package.schemas
        if any(_name_of(library) in built for library in options.libs)
    }
    recorded = {_name_of(library) for options in dumps.values() for library in options.libs}
    problems = []
    for name, file in built.items():
        if not file.is_file():
            problems.append(Problem(file, 1, "there is no such library", "build it first"))
        elif name not in recorded:
            cause = f"no schema of {display_path(directory)} is dumped from the library {name}"
            problems.append(Problem(file, 1, cause, "add it with `ffi-stubgen init --lib`"))
    raise_any(problems)
    return dumps


def _copy_library(file: Path, copy: Path) -> None:
    if copy.exists() and copy.samefile(file):
        return
    ignore = copy.with_name(".gitignore")
    before = read_existing(ignore)
    lines = (b"/.gitignore" if before is None else before).splitlines()
    if (line := os.fsencode(f"/{copy.name}")) not in lines:
        write_all([Change(ignore, before, b"\n".join([*lines, line, b""]))])
    # Writing into the old file would crash a program that has it loaded.
    replace_with_copy(file, copy)
