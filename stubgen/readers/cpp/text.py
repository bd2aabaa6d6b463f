"""What libclang cannot tell about a file: it shows nothing of the branches that it has not taken."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from stubgen.problems import Problem, StubgenError

IDENTIFIER = re.compile(r"\b[A-Za-z_]\w*")

_INCLUDE = re.compile(
    r'(?:#[ \t]*(?:include(?:_next)?|import)\b|__has_include\s*(\())[ \t]*(?:([<"])([^>"\n]+)|[\w\\])'
)
_COMMENT_OR_LITERAL = re.compile(
    r"""//(?:\\\r?\n|[^\n])*+ | /\*.*?\*/ | R"([^\s()\\]{0,16})\(.*?\)\1"
    | "(?:\\.|[^"\\\n])*+" | '(?:\\.[^'\n]{0,8}|[^'\\\n])' | \A\xef\xbb\xbf""",
    re.DOTALL | re.VERBOSE,
)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w+)((?:\\\r?\n|[^\n])*+)", re.MULTILINE)
_GUARD = re.compile(
    r"\s*(?:#\s*pragma\s+once\s+)?#\s*(?:ifndef|if\s*!\s*defined)[\s(]+(\w+)[\s)]+"
    r"#\s*define\s+\1(?:[ \t]+1)?\s*\n"
)


class Include(NamedTuple):
    name: str  # empty if a macro gives it
    is_quoted: bool
    is_optional: bool = False  # `__has_include` asks about it


class Conditional(NamedTuple):
    """An `#if` with its other branches."""

    bounds: list[int]  # the offsets of the `#if`, of each `#elif` or `#else`, and of the `#endif`
    macros: set[str]  # those that its conditions test

    def holds(self, offset: int) -> bool:
        return self.bounds[0] <= offset < self.bounds[-1]


class Text:
    """A file's bytes as Latin-1, so that an index is the offset that libclang gives."""

    def __init__(self, path: Path) -> None:
        try:
            content = path.read_bytes()
        except OSError as error:
            cause = f"cannot read it: {error.strerror}"
            raise StubgenError(Problem(path, 1, cause, "make it readable")) from None
        if not json.detect_encoding(content).startswith("utf-8"):
            cause = "it is in UTF-16 or UTF-32, which libclang cannot read"
            raise StubgenError(Problem(path, 1, cause, "save it as UTF-8"))
        self.path = path
        self.digest = hashlib.sha256(content).hexdigest()
        self.raw = re.sub(r"\r(?!\n)", "\n", content.decode("latin-1"))  # either ends a line

    @cached_property
    def includes(self) -> list[Include]:
        """With those in comments: too many do no harm."""
        return [
            Include(os.fsdecode(name.encode("latin-1")), mark == '"', bool(asks))
            for asks, mark, name in dict.fromkeys(_INCLUDE.findall(self.raw))
        ]

    @cached_property
    def code(self) -> str:
        """With blanks for comments, literals and the byte-order mark."""
        return _COMMENT_OR_LITERAL.sub(lambda found: " " * len(found[0]), self.raw)

    @cached_property
    def conditionals(self) -> list[Conditional]:
        """All but the include guard."""
        found, still_open = [], list[Conditional]()
        for offset, word, rest in self._directives:
            tested = set(IDENTIFIER.findall(rest)) - {"defined"}
            if word.startswith("if"):
                still_open.append(Conditional([offset], tested))
            elif still_open and (word.startswith("el") or word == "endif"):
                still_open[-1].bounds.append(offset)
                still_open[-1].macros.update(tested)
                if word == "endif":
                    found.append(still_open.pop())
        return found[:-1] if found and self._is_guard(found[-1]) else found

    @cached_property
    def definitions(self) -> dict[str, list[tuple[int, str]]]:
        """For each macro that the file defines: where, and as what."""
        found = defaultdict(list)
        for offset, word, rest in self._directives:
            if word == "define" and (name := IDENTIFIER.search(rest)):
                found[name[0]].append((offset, rest[name.end() :]))
        return dict(found)

    @cached_property
    def _directives(self) -> list[tuple[int, str, str]]:
        return [(found.start(), found[1], found[2]) for found in _DIRECTIVE.finditer(self.code)]

    def _is_guard(self, conditional: Conditional) -> bool:
        """Whether it opens as a guard does, and holds all the rest of the file, which is not empty."""
        start, *others, end = conditional.bounds
        opening = _GUARD.match(self.code)
        is_last = self.code[end:].replace("#", "").strip() == "endif"
        return opening is not None and start < opening.end() < end and is_last and not others
