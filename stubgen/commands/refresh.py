"""The `refresh` command: what a build runs once it has linked a package's libraries."""

from __future__ import annotations

import contextlib
import filecmp
import functools
import io
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from stubgen.blocks.writing import Change, Copy, read_existing
from stubgen.commands import dump, live, sync
from stubgen.commands.library_files import name_of, place_in, with_libraries
from stubgen.config import Config, Dump, load_config, record
from stubgen.problems import Problem, StubgenError, display_path, raise_any


def run(directory: Path, libraries: Sequence[str], check: bool, force: bool) -> bool:
    """Bring the package's libraries, schemas and blocks up to date, or return whether they are."""
    directory = directory.resolve()
    config = load_config(directory)
    built = {name_of(library): Path(library).absolute() for library in libraries}
    dumps = _dumps_of(built, directory, config)
    # The schema names a copy, since the build folder differs from one machine to the next.
    places = {name: place_in(directory, file.name) for name, file in built.items()}
    copies = [Copy(places[name], file) for name, file in built.items()]
    copies = [copy for copy in copies if not (copy.path.exists() and os.path.samefile(*copy))]
    outdated = [c for c in copies if not (c.path.exists() and filecmp.cmp(*c, shallow=False))]
    if check:
        for path in (copy.path for copy in outdated if copy.path.exists()):
            cause = "bindings that are imported from here load this copy of an earlier build"
            print(Problem(path, 1, cause, "refresh without --check to renew it"), file=sys.stderr)
        compare = functools.partial(live.stale_schemas, built=built)
        return sync.check([directory], None, diff=False, live=compare)

    texts = {
        path: dump.dump_text(with_libraries(options, built), path, places=places)
        for path, options in dumps.items()
    }
    for path, options in _dumps_without_libraries(built, directory, config).items():
        texts[path] = dump.dump_text(options, path)
    changes = [Change(path, read_existing(path), text.encode()) for path, text in texts.items()]
    changes.append(record(config, dumps={p: with_libraries(d, places) for p, d in dumps.items()}))
    changes += _ignoring([copy.path for copy in copies])
    # The copies go first, since Windows refuses to replace a library that is loaded.
    sync.update([directory], None, force, texts, [*outdated, *changes])
    return True


def _dumps_of(built: Mapping[str, Path], directory: Path, config: Config) -> dict[Path, Dump]:
    """The package's recorded dumps that read any of these libraries."""
    if (package := config.packages.get(directory)) is None:
        cause = f"{display_path(directory)} is no package of [tool.stubgen.packages]"
        raise StubgenError(config.problem(("stubgen",), cause, "run `ffi-stubgen init` on it once"))
    dumps = {
        path: options
        for path, options in config.dumps.items()
        if package.schemas is None or path.stem in package.schemas
        if any(name_of(library) in built for library in options.libs)
    }
    recorded = {name_of(library) for options in dumps.values() for library in options.libs}
    problems = []
    for name, file in built.items():
        if not file.is_file():
            problems.append(Problem(file, 1, "there is no such library", "build it first"))
        elif name not in recorded:
            cause = f"no schema of {display_path(directory)} is dumped from the library {name}"
            problems.append(Problem(file, 1, cause, "add it with `ffi-stubgen init --lib`"))
    raise_any(problems)
    return dumps


def _dumps_without_libraries(
    built: Mapping[str, Path], directory: Path, config: Config
) -> dict[Path, Dump]:
    """The package's dumps of sources alone, and those of C headers that a check would fail on."""
    names = config.packages[directory].schemas
    dumps = {
        path: options
        for path, options in config.dumps.items()
        if not options.libs and (names is None or path.stem in names)
    }
    if not any(options.headers for options in dumps.values()):
        return dumps
    # A build on another platform would put its own types in a header's dump.
    with contextlib.redirect_stderr(io.StringIO()):  # what it cannot compare is for --check
        problems = live.stale_schemas(config.schemas, names, config, built)
    stale = {Path(problem.path).resolve() for problem in problems}
    return {path: each for path, each in dumps.items() if path in stale or not each.headers}


def _ignoring(copies: Sequence[Path]) -> list[Change]:
    """The change that makes git ignore these files, which lie in one folder."""
    if not copies:
        return []
    path = copies[0].with_name(".gitignore")
    before = read_existing(path)
    lines = (b"/.gitignore" if before is None else before).splitlines()
    lacking = [line for copy in copies if (line := os.fsencode(f"/{copy.name}")) not in lines]
    return [Change(path, before, b"\n".join([*lines, *lacking, b""]))] if lacking else []
