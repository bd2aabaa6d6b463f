"""Follows a source's includes as text, which is far cheaper than parsing it.

That tells whether it can register anything at all, and which files its reading depends on.
"""

from __future__ import annotations

import os
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from stubgen.problems import StubgenError
from stubgen.readers.cpp.compile_commands import Command
from stubgen.readers.cpp.text import BUILDERS, EXPORTS, Include, Text

PATH_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH")
_SEARCH_ORDER = ("-iquote", "-I", "-isystem", "-idirafter")
_SYSTEM_FOLDERS = ("/usr/local/include", "/usr/include")
_FFI_HEADERS = "tvm/ffi/"  # they define the ways to register, and register nothing of the user's


class Scan(NamedTuple):
    """A source and all that it may include, whichever branches the preprocessor takes."""

    texts: list[Text]  # the source is the first
    has_exports: bool
    has_builders: bool


class Scanner:
    """Reads each file once, however many sources include it."""

    def __init__(self) -> None:
        self._texts: dict[str, Text] = {}
        self._found: dict[tuple[str, tuple[str, ...]], Text | None] = {}

    def text(self, path: str | os.PathLike[str]) -> Text:
        name = os.fspath(path)
        if name not in self._texts:
            real = os.path.realpath(name)
            self._texts[name] = self._texts.get(real) or Text(Path(real))
            self._texts.setdefault(real, self._texts[name])
        return self._texts[name]

    def scan(self, command: Command) -> Scan:
        quoted, angled = _search_paths(command)
        texts = {self.text(command.file): os.path.dirname(command.file)}
        pending = [(Include(name, True), "") for name in values_of("-include", command)]
        pending += [(each, folder) for text, folder in texts.items() for each in text.includes]
        is_open_ended = False  # what a macro names may be anything
        while pending:
            include, folder = pending.pop()
            is_open_ended |= not include.name and not folder.startswith(_SYSTEM_FOLDERS)
            if not include.name or include.name.startswith(_FFI_HEADERS):
                continue
            text = self._find(include.name, (folder, *quoted) if include.is_quoted else angled)
            if text is not None and text not in texts:
                texts[text] = os.path.dirname(text.path)
                pending += ((each, texts[text]) for each in text.includes)
        options = " ".join(values_of("-D", command))
        has_exports = EXPORTS in options or any(text.has_exports for text in texts)
        has_builders = bool(BUILDERS.search(options)) or any(text.has_builders for text in texts)
        return Scan(list(texts), has_exports or is_open_ended, has_builders)

    def _find(self, name: str, folders: tuple[str, ...]) -> Text | None:
        if (name, folders) not in self._found:
            paths = (os.path.join(folder, name) for folder in folders)
            path = next(filter(os.path.isfile, paths), None)
            try:
                self._found[name, folders] = None if path is None else self.text(path)
            except StubgenError:  # if the source really includes it, the parser says so
                self._found[name, folders] = None
        return self._found[name, folders]


def values_of(option: str, command: Command) -> list[str]:
    return [value for word, value in pairwise(command.options) if word == option]


def is_system(text: Text) -> bool:
    return str(text.path).startswith(_SYSTEM_FOLDERS)


def _search_paths(command: Command) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """For names in quotes, and for names in angle brackets."""
    only_quoted, *others = (values_of(option, command) for option in _SEARCH_ORDER)
    others += (os.environ.get(name, "").split(os.pathsep) for name in PATH_VARIABLES)
    angled = (*(folder for folders in others for folder in folders if folder), *_SYSTEM_FOLDERS)
    return (*only_quoted, *angled), angled
