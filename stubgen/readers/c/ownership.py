"""Which of the included files belong to the headers that were named.

A private part counts even among system headers. It is a neighbour that is included in quotes, a
file in a folder such as ``bits`` or ``detail``, one whose name starts with ``_``, or one in
``foo/`` beside ``foo.h``. The last three kinds give no reserved names, such as ``__sin``.
"""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from stubgen.readers import clang
from stubgen.readers.clang import Cursor, CursorKind

_PRIVATE_FOLDERS = {"bits", "detail", "details", "impl", "internal", "private"}
_RESERVED = re.compile("_[_A-Z]")  # names that C keeps for the implementation
_PREPROCESSING = (
    CursorKind.INCLUSION_DIRECTIVE,
    CursorKind.MACRO_DEFINITION,
    CursorKind.MACRO_INSTANTIATION,
)


class _Include(NamedTuple):
    includer: str
    included: str
    name: PurePath  # as the directive spells it
    is_quoted: bool


class Ownership:
    """The named files, the non-system files that they include, and the private parts of both."""

    def __init__(self, paths: Sequence[Path], top_level: Sequence[Cursor]) -> None:
        self._real = functools.cache(os.path.realpath)
        self._top_level = [cursor for cursor in top_level if cursor.location.file is not None]
        self._includes = [self._include(directive) for directive in self._directives()]
        self._whole = {self._real(path) for path in paths}
        self._whole |= {self._file(c) for c in self._top_level if not _is_in_system_header(c)}
        self._private: set[str] = set()
        self._add_parts()
        # A wrapper stands for what it includes, which may be a wrapper again.
        while self._only_wraps():
            included = {each.included for each in self._includes if each.includer in self._whole}
            if included <= self._whole:
                break
            self._whole |= included
            self._add_parts()

    def is_own(self, cursor: Cursor) -> bool:
        if cursor.location.file is None:
            return False
        file = self._file(cursor)
        return file in self._whole or (
            file in self._private and not _RESERVED.match(cursor.spelling)
        )

    def _file(self, cursor: Cursor) -> str:
        return str(self._real(cursor.location.file.name))

    def _directives(self) -> list[Cursor]:
        """Those of the headers, less the ones that the command line made to include them."""
        found = (c for c in self._top_level if clang.kind(c) == CursorKind.INCLUSION_DIRECTIVE)
        return [cursor for cursor in found if os.path.exists(self._file(cursor))]

    def _include(self, directive: Cursor) -> _Include:
        is_quoted = any(token.spelling.startswith('"') for token in directive.get_tokens())
        included = self._real(directive.get_included_file().name)
        return _Include(self._file(directive), included, PurePath(directive.spelling), is_quoted)

    def _add_parts(self) -> None:
        count = -1
        while count != (count := len(self._whole) + len(self._private)):
            for include in self._includes:
                if include.includer in self._whole:
                    if _is_beside(include):
                        self._whole.add(include.included)
                    elif _is_private(include):
                        self._private.add(include.included)
                elif include.includer in self._private and (
                    _is_beside(include) or _is_private(include) or _is_namesake(include)
                ):
                    self._private.add(include.included)

    def _only_wraps(self) -> bool:
        """Whether nothing is declared. A macro before a file's includes only sets an option."""
        past_an_include = set()
        for cursor in filter(self.is_own, self._top_level):
            kind = clang.kind(cursor)
            if kind == CursorKind.INCLUSION_DIRECTIVE:
                past_an_include.add(self._file(cursor))
            elif kind not in _PREPROCESSING:
                return False
            elif kind == CursorKind.MACRO_DEFINITION and self._gives_value(cursor):
                file = self._file(cursor)
                if file in past_an_include or all(i.includer != file for i in self._includes):
                    return False
        return True

    @staticmethod
    def _gives_value(macro: Cursor) -> bool:
        return len(list(macro.get_tokens())) > 1 and not _RESERVED.match(macro.spelling)


def _is_in_system_header(cursor: Cursor) -> bool:
    return bool(cursor.location.is_in_system_header)


def _is_beside(include: _Include) -> bool:
    """As ``zlib.h`` has ``"zconf.h"``."""
    beside = os.path.join(os.path.dirname(include.includer), include.name)
    return include.is_quoted and os.path.realpath(beside) == include.included


def _is_private(include: _Include) -> bool:
    """As ``math.h`` has ``<bits/mathcalls.h>``, and ``foo.h`` may have ``<foo/core.h>``."""
    if include.name.name.startswith("_") or _PRIVATE_FOLDERS.intersection(include.name.parts[:-1]):
        return True
    return PurePath(include.included).is_relative_to(PurePath(include.includer).with_suffix(""))


def _is_namesake(include: _Include) -> bool:
    """As ``bits/errno.h`` has ``<linux/errno.h>``."""
    return include.name.stem.startswith(PurePath(include.includer).stem)
