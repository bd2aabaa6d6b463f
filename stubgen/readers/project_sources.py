"""Where a project keeps the C++ and CUDA sources of a library, if nobody has said."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from stubgen.problems import StubgenError
from stubgen.readers.cpp.compile_commands import Command
from stubgen.readers.cpp.includes import Scanner
from stubgen.readers.source_files import files_below

_DATABASE = "compile_commands.json"
_NEAR = 3  # folders, from the library's own upwards, as in build/lib/Release


class Sources(NamedTuple):
    """As ``--source`` and ``-I`` would give them."""

    paths: list[Path]
    include_dirs: list[Path]


def candidates(libraries: Iterable[Path], roots: Iterable[Path]) -> Iterator[Sources]:
    """The likeliest first: the build's own record, then the files below each of the roots."""
    databases = (found for library in libraries if (found := _database_near(library)))
    if distinct := list(dict.fromkeys(databases)):
        yield Sources(distinct, [])
    for root in dict.fromkeys(roots):
        include_dirs = [root / "include"] if os.path.isdir(root / "include") else []
        if paths := _native_code_below(root, include_dirs):
            yield Sources(paths, include_dirs)


def _database_near(library: Path) -> Path | None:
    paths = (folder / _DATABASE for folder in library.parents[:_NEAR])
    return next(filter(os.path.isfile, paths), None)


def _native_code_below(root: Path, include_dirs: list[Path]) -> list[Path]:
    """Whole folders, so that a file which is added later counts too, but none with Python in it."""
    files = sorted(files_below(root))
    mixed = {root, *(folder for file in files if file.suffix == ".py" for folder in file.parents)}
    scanner, options = Scanner(), tuple(word for path in include_dirs for word in ("-I", str(path)))
    native = (f for f in files if f.suffix != ".py" and _may_register(Command(f, options), scanner))
    ways = ([*file.relative_to(root).parents[::-1], file] for file in native)
    outermost = (next(root / path for path in way if root / path not in mixed) for way in ways)
    return list(dict.fromkeys(outermost))


def _may_register(command: Command, scanner: Scanner) -> bool:
    try:
        scan = scanner.scan(command)
    except StubgenError:
        return True  # the reader will say what is wrong with it
    # To the scan, a file that includes by a macro may export anything. Vendored code has many.
    uses_ffi = any("tvm" in text.raw.lower() for text in scan.texts)
    return uses_ffi and (scan.has_exports or scan.has_builders)
