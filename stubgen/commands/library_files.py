"""The files of a dump's libraries, for commands that put a new build in place of the recorded one."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path

from stubgen.config import Dump

# As `library_stem` of the run time, which this process does not load.
_FILE_NAME = re.compile(r"(lib)?(.+?)(?:(?:\.\d+)+(?=\.dylib))?(\.so|\.dylib|\.dll)(?:\.\d+)*")


def with_libraries(options: Dump, files: Mapping[str, Path]) -> Dump:
    return options._replace(libs=tuple(str(files.get(name_of(x), x)) for x in options.libs))


def name_of(library: str) -> str:
    """A library's name in a schema, from its path on any platform or from ``PACKAGE:NAME``."""
    name = os.path.basename(library).rpartition(":")[2]
    return found[2] if (found := _FILE_NAME.fullmatch(name)) else name


def place_in(package: Path, library: str) -> Path:
    """Where an installed package holds the library."""
    found = _FILE_NAME.fullmatch(os.path.basename(library))
    return package / "lib" / ("".join(found.groups("")) if found else f"lib{name_of(library)}.so")
