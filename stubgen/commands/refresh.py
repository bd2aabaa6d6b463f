"""The `refresh` command: what a build runs once it has linked a package's libraries."""

from __future__ import annotations

import filecmp
import os
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from stubgen.blocks.writing import Change, Copy, read_existing
from stubgen.commands import dump, sync
from stubgen.config import Config, Dump, load_config, record
from stubgen.problems import Problem, StubgenError, display_path, raise_any

# As `library_stem` of the run time, which this process does not load.
_FILE_NAME = re.compile(r"(lib)?(.+?)(?:(?:\.\d+)+(?=\.dylib))?(\.so|\.dylib|\.dll)(?:\.\d+)*")


def run(directory: Path, libraries: Sequence[str], check: bool, force: bool) -> bool:
    """Bring the package's libraries, schemas and blocks up to date, or return whether they are."""
    directory = directory.resolve()
    config = load_config(directory)
    built = {_name_of(library): Path(library).absolute() for library in libraries}
    dumps = _dumps_of(built, directory, config)
    # The schema names a copy, since the build folder differs from one machine to the next.
    places = {name: _place_in(directory, file.name) for name, file in built.items()}
    copies = [Copy(places[name], file) for name, file in built.items()]
    copies = [copy for copy in copies if not (copy.path.exists() and os.path.samefile(*copy))]
    outdated = [c for c in copies if not (c.path.exists() and filecmp.cmp(*c, shallow=False))]
    if check:
        for path in (copy.path for copy in outdated if copy.path.exists()):
            cause = "bindings that are imported from here load this copy of an earlier build"
            print(Problem(path, 1, cause, "refresh without --check to renew it"), file=sys.stderr)
        stand_ins = {name: str(file) for name, file in built.items()}
        return sync.check([directory], None, diff=False, live=True, built=stand_ins)

    texts = {
        path: dump.dump_text(_with_libraries(options, built), path, places=places)
        for path, options in dumps.items()
    }
    changes = [Change(path, read_existing(path), text.encode()) for path, text in texts.items()]
    changes.append(record(config, dumps={p: _with_libraries(d, places) for p, d in dumps.items()}))
    changes += _ignoring([copy.path for copy in copies])
    # The copies go first, since Windows refuses to replace a library that is loaded.
    sync.update([directory], None, force, texts, [*outdated, *changes])
    return True


def _with_libraries(options: Dump, files: Mapping[str, Path]) -> Dump:
    return options._replace(libs=tuple(str(files.get(_name_of(x), x)) for x in options.libs))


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


def _ignoring(copies: Sequence[Path]) -> list[Change]:
    """The change that makes git ignore these files, which lie in one folder."""
    if not copies:
        return []
    path = copies[0].with_name(".gitignore")
    before = read_existing(path)
    lines = (b"/.gitignore" if before is None else before).splitlines()
    lacking = [line for copy in copies if (line := os.fsencode(f"/{copy.name}")) not in lines]
    return [Change(path, before, b"\n".join([*lines, *lacking, b""]))] if lacking else []
