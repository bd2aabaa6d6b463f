"""What the text of one C++ file tells without a parser: includes, conditions and registrations."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from stubgen.problems import Problem, StubgenError

EXPORTS = "TVM_FFI_DLL_EXPORT"  # the start of the export macro's name
BUILDERS = re.compile(r"GlobalDef|ObjectDef")
IDENTIFIER = re.compile(r"\b[A-Za-z_]\w*")
DEFINER_CALL = re.compile(r"(?:\.|->)\s*(?:template\s+)?def(?:_[a-z]+)?\s*\(")

_INCLUDE = re.compile(
    r'(?:#[ \t]*(?:include(?:_next)?|import)\b|__has_include\s*\()[ \t]*(?:([<"])([^>"\n]+)|[\w\\])'
)
_COMMENT_OR_LITERAL = re.compile(
    r"""//(?:\\\r?\n|[^\n])*+ | /\*.*?\*/ | R"([^\s()\\]{0,16})\(.*?\)\1"
    | "(?:\\.|[^"\\\n])*+" | '(?:\\.[^'\n]{0,8}|[^'\\\n])' """,
    re.DOTALL | re.VERBOSE,
)
_DIRECTIVE = re.compile(r"^(?:\xef\xbb\xbf)?[ \t]*#[ \t]*(\w+)((?:\\\r?\n|[^\n])*+)", re.MULTILINE)
_OPTIONAL_INCLUDE = re.compile(r'__has_include\s*\(\s*[<"]([^>"\n]+\.\w+)[>"]')
_EXPORT = re.compile(rf"{EXPORTS}_TYPED_FUNC\s*\(\s*(\w+)")
_FIRST_STRING = re.compile(r'\s*("\s*")')


class Include(NamedTuple):
    name: str  # empty if a macro gives it
    is_quoted: bool


class Conditional(NamedTuple):
    """An `#if` with its other branches. An include guard is none."""

    bounds: list[int]  # the offsets of the `#if`, of each `#elif` or `#else`, and of the `#endif`
    macros: set[str]  # those that its conditions test

    def holds(self, offset: int) -> bool:
        return self.bounds[0] <= offset < self.bounds[-1]


class Mention(NamedTuple):
    """A registration under a literal name. The preprocessor may yet leave it out."""

    name: str
    offset: int
    is_export: bool


class Text:
    """A file's bytes as Latin-1, so that an index is the offset that libclang gives."""

    def __init__(self, path: Path, content: bytes | None = None) -> None:
        try:
            content = path.read_bytes() if content is None else content
        except OSError as error:
            cause = f"cannot read it: {error.strerror}"
            raise StubgenError(Problem(path, 1, cause, "make it readable")) from None
        self.path = path
        self.digest = hashlib.sha256(content).hexdigest()
        self.raw = content.decode("latin-1")

    def line_at(self, offset: int) -> int:
        return self.raw.count("\n", 0, offset) + 1

    @cached_property
    def includes(self) -> list[Include]:
        """With those in comments and false branches: too many do no harm."""
        found = _INCLUDE.findall(self.raw)
        return [Include(decoded(name), mark == '"') for mark, name in dict.fromkeys(found)]

    @cached_property
    def optional_includes(self) -> list[str]:
        """The headers that it asks `__has_include` about, less the standard library's."""
        return [decoded(name) for name in _OPTIONAL_INCLUDE.findall(self.raw)]

    @cached_property
    def has_exports(self) -> bool:
        return EXPORTS in self.raw

    @cached_property
    def has_builders(self) -> bool:
        return BUILDERS.search(self.raw) is not None

    @cached_property
    def code(self) -> str:
        """The text with blanks for comments, for directives and between the quotes of literals."""
        return _DIRECTIVE.sub(lambda found: blanked(found[0]), self._without_comments)

    @cached_property
    def mentions(self) -> list[Mention]:
        found = []
        if self.has_exports:
            found += [Mention(m[1], m.start(), True) for m in _EXPORT.finditer(self.code)]
        for call in DEFINER_CALL.finditer(self.code) if "def" in self.raw else ():
            if literal := _FIRST_STRING.match(self.code, call.end()):
                name = decoded(self.raw[literal.start(1) + 1 : literal.end(1) - 1])
                found.append(Mention(name, call.start(), False))
        return found

    @cached_property
    def conditionals(self) -> list[Conditional]:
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
        return [each for each in found if each.macros and not self._is_guard(each)]

    @cached_property
    def definitions(self) -> dict[str, list[tuple[int, str]]]:
        """For each macro that the file defines: where, and as what."""
        found = defaultdict(list)
        for offset, word, rest in self._directives:
            if word == "define" and (name := IDENTIFIER.search(rest)):
                found[name[0]].append((offset, rest[name.end() :]))
        return dict(found)

    @cached_property
    def _without_comments(self) -> str:
        def blank(found: re.Match[str]) -> str:
            is_comment = found[0].startswith("/")
            return blanked(found[0]) if is_comment else f'"{blanked(found[0][1:-1])}"'

        return _COMMENT_OR_LITERAL.sub(blank, self.raw)

    @cached_property
    def _directives(self) -> list[tuple[int, str, str]]:
        return [(m.start(), m[1], m[2]) for m in _DIRECTIVE.finditer(self._without_comments)]

    def _is_guard(self, conditional: Conditional) -> bool:
        """Whether it holds all of the file's code, and defines the macro that it tests."""
        start, *others, end = conditional.bounds
        is_own = len(conditional.macros) == 1 and conditional.macros <= self.definitions.keys()
        return is_own and not others and start <= self._code_range[0] and self._code_range[1] <= end

    @cached_property
    def _code_range(self) -> tuple[int, int]:
        start = len(self.code) - len(self.code.lstrip("\xef\xbb\xbf \t\r\n"))
        return start, len(self.code.rstrip())


def blanked(text: str) -> str:
    """Spaces in place of all but the line ends."""
    return "\n".join(" " * len(line) for line in text.split("\n"))


def decoded(text: str) -> str:
    return text.encode("latin-1").decode(errors="surrogateescape")
