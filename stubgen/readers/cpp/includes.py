"""Follows a source's includes without parsing it, which is a hundred times as fast.

That tells whether it can register anything at all, and which files its reading depends on.
"""

from __future__ import annotations

import functools
import os
import re
from pathlib import Path
from typing import NamedTuple

from stubgen.readers.cpp.compile_commands import Command
from stubgen.readers.cpp.text import Include, Text

PATH_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH")
SYSTEM_FOLDERS = ("/usr/local/include", "/usr/include")
_SEARCH_ORDER = ("-iquote", "-I", "-isystem", "-idirafter")
_FFI_HEADERS = "tvm/ffi/"  # they define the ways to register, and register nothing of the user's
_EXPORTS = re.compile(r"TVM_FFI_DLL_EXPORT")
_BUILDERS = re.compile(r"GlobalDef|ObjectDef")


class Scan(NamedTuple):
    """A source and all that it may include, whichever branches the preprocessor takes."""

    texts: list[Text]  # the source is the first
    has_exports: bool
    has_builders: bool


class Scanner:
    """Reads and searches each file once, however many sources include it."""

    def __init__(self) -> None:
        self._read = functools.cache(lambda path: Text(Path(path)))
        self._real_path = functools.cache(os.path.realpath)
        self._find = functools.cache(_find)
        self._holds = functools.cache(lambda text, words: bool(words.search(text.raw)))

    def text(self, path: str | Path) -> Text:
        return self._read(self._real_path(path))

    def scan(self, command: Command) -> Scan:
        quoted, angled = _search_paths(command)
        source = self.text(command.file)
        texts = {source: None}
        pending = [(Include(name, True), "") for name in command.values_of("-include")]
        pending += [(each, os.path.dirname(command.file)) for each in source.includes]
        is_open_ended = False  # what a macro names may be anything
        while pending:
            include, folder = pending.pop()
            is_open_ended |= not include.name and not folder.startswith(SYSTEM_FOLDERS)
            if not include.name or include.name.startswith(_FFI_HEADERS):
                continue
            path = self._find(include.name, (folder, *quoted) if include.is_quoted else angled)
            if path and (text := self.text(path)) not in texts:
                texts[text] = None
                pending += ((each, os.path.dirname(text.path)) for each in text.includes)
        macros = " ".join(command.values_of("-D"))

        def mentions(words: re.Pattern[str]) -> bool:
            return bool(words.search(macros)) or any(self._holds(text, words) for text in texts)

        return Scan(list(texts), is_open_ended or mentions(_EXPORTS), mentions(_BUILDERS))


def _find(name: str, folders: tuple[str, ...]) -> str | None:
    """If the source really includes one that cannot be read, the parser says so."""
    paths = (os.path.join(folder, name) for folder in folders)
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.R_OK)), None)


def _search_paths(command: Command) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """For names in quotes, and for names in angle brackets."""
    only_quoted, *others = map(command.values_of, _SEARCH_ORDER)
    others += (os.environ.get(name, "").split(os.pathsep) for name in PATH_VARIABLES)
    angled = (*(folder for folders in others for folder in folders if folder), *SYSTEM_FOLDERS)
    return (*only_quoted, *angled), angled
