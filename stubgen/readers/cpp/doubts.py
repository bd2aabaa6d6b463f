"""What the errors of one parse put in doubt. Each answer is a cause, or empty for no doubt."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from stubgen.readers import clang
from stubgen.readers.clang import Cursor, CursorKind, Unit
from stubgen.readers.cpp.conditions import Conditions, Settings, depends_on_platform, is_tool_header
from stubgen.readers.cpp.text import Text

_NOT_FOUND = re.compile(r"'(.+)' file not found")
_ALIAS = re.compile(r"\busing\s+(\w+)\s*=[^;{}]*\Z")
_LONGEST_ALIAS = 400  # characters, to look back from an error
_REFERENCES = (CursorKind.TYPE_REF, CursorKind.TEMPLATE_REF, CursorKind.DECL_REF_EXPR)
# A type means what these say. A class is itself, whatever is wrong inside it.
_ALIASES = (
    CursorKind.TYPEDEF_DECL,
    CursorKind.TYPE_ALIAS_DECL,
    CursorKind.TYPE_ALIAS_TEMPLATE_DECL,
    CursorKind.VAR_DECL,
    CursorKind.ENUM_CONSTANT_DECL,
)
_VALUES = (
    CursorKind.VAR_DECL,
    CursorKind.ENUM_DECL,
    CursorKind.ENUM_CONSTANT_DECL,
    CursorKind.FUNCTION_DECL,
    CursorKind.CXX_METHOD,
)


class Error(NamedTuple):
    file: str
    offset: int
    line: int
    message: str
    is_syntax: bool
    in_system_header: bool


class Span(NamedTuple):
    """A stretch of a file. Inside a macro's expansion, that is the whole use of the macro."""

    file: str
    start: int
    end: int


def span_of(cursor: Cursor) -> Span:
    start, end = cursor.extent.start, cursor.extent.end
    return Span(start.file.name if start.file else "", start.offset, max(start.offset, end.offset))


class Doubts:
    def __init__(
        self,
        unit: Unit,
        text_of: Callable[[str], Text],
        own_texts: Sequence[Text],
        given_macros: Collection[str],
        is_one_of_many: bool,
    ) -> None:
        self.errors = [_error(found) for found in clang.errors(unit)]
        absent = (_NOT_FOUND.match(error.message) for error in self.errors)
        # Those that come with a toolkit go last: they seldom hide a parameter.
        self.missing = sorted(dict.fromkeys(m[1] for m in absent if m), key=is_tool_header)
        self._text_of = text_of
        # A header behind `__has_include` goes missing without an error.
        optional = (each.name for text in own_texts for each in text.includes if each.is_optional)
        asked = {name for name in optional if "." in name}  # not the standard library's
        seen = {Path(each.include.name).name for each in unit.get_includes()} if asked else ()
        self._absent = [*self.missing, *sorted(n for n in asked if Path(n).name not in seen)]
        self._conditions = Conditions(own_texts, given_macros, self._absent)
        self._settings = Settings(own_texts, given_macros, ()) if is_one_of_many else None
        self._by_file: defaultdict[str, list[Error]] = defaultdict(list)
        for error in self.errors:
            self._by_file[error.file].append(error)
        self._causes: dict[tuple[Span, str], str] = {}
        self._lost_aliases = dict(self._find_lost_aliases())

    def errors_in(self, span: Span) -> list[Error]:
        return [e for e in self._by_file.get(span.file, ()) if span.start <= e.offset <= span.end]

    def code_of(self, span: Span) -> str:
        return self._text_of(span.file).code[span.start : span.end] if span.file else ""

    def explained(self, error: Error) -> str:
        """An error as a cause, with the missing header that most likely led to it."""
        cause = f"{error.file}:{error.line}: {error.message}"
        if not self.missing:
            return cause
        after = (
            "" if _NOT_FOUND.match(error.message) else f", after {self.missing[0]!r} was not found"
        )
        return f"{cause}{after}; name its folder with -I"

    def first_cause(self, span: Span | None = None) -> str:
        """The first error in the span. Without one there, the likeliest in the whole unit."""
        errors = self.errors_in(span) if span else []
        errors = errors or sorted(self.errors, key=lambda error: error.in_system_header)
        return self.explained(errors[0]) if errors else ""

    def about_code(self, cursor: Cursor, span: Span | None = None, name: str = "") -> str:
        """Whether the real build may see other code than a cursor's, or than a stretch of that."""
        macro = self._macro_behind(self._conditions, cursor, span, name)
        if not macro:
            return ""
        place = f"{cursor.location.file.name}:{cursor.location.line}"
        after = f", after {self._absent[0]!r} was not found" if self._absent else ""
        return f"{place}: it depends on {macro}, which is unknown{after}; give it with -D"

    def _about_builds(self, cursor: Cursor) -> str:
        macro = self._settings and self._macro_behind(self._settings, cursor)
        if not macro:
            return ""
        place = f"{cursor.location.file.name}:{cursor.location.line}"
        return f"{place}: it depends on {macro}, which each build may set otherwise"

    def _macro_behind(
        self, conditions: Conditions, cursor: Cursor, span: Span | None = None, name: str = ""
    ) -> str:
        file, start, end = span or span_of(cursor)
        if not file or cursor.location.is_in_system_header:
            return ""
        text = self._text_of(file)
        if end == start:  # libclang gives no length to what ends in a macro's argument
            end = max(start, text.code.find(")", start))
        return conditions.behind(text, start, end, name or cursor.spelling)

    def about_types(self, parts: Iterable[Cursor]) -> str:
        """Whether the types that are written in these cursors may not be the real ones."""
        for part in parts:
            for cursor in part.walk_preorder():
                target = cursor.referenced if clang.kind(cursor) in _REFERENCES else None
                if target is not None and (cause := self._about_declaration(target)):
                    return cause
        return ""

    def about_value(self, code: Cursor) -> str:
        """Whether an expression or a declaration may have another value in the real build."""
        pending, seen = [code], set[Span]()
        while pending:
            for cursor in pending.pop().walk_preorder():
                target = cursor.referenced if clang.kind(cursor) in _REFERENCES else cursor
                if target is None or clang.kind(target) not in _VALUES:
                    continue
                if clang.kind(target) == CursorKind.ENUM_CONSTANT_DECL:
                    target = target.semantic_parent  # the entries before it decide its number
                target = target.get_definition() or target
                if (span := span_of(target)) in seen or target.location.is_in_system_header:
                    continue
                seen.add(span)
                if cause := self._about_definition(target, span):
                    return cause
                pending.append(target)
        return self._about_builds(code)

    def _about_definition(self, declaration: Cursor, span: Span) -> str:
        if clang.is_invalid(declaration) or self.errors_in(span):
            return self.first_cause(span)
        if self.depends_on_platform(declaration):
            return f"{span.file}:{declaration.location.line}: it depends on the platform"
        return (
            self.about_code(declaration)
            or self.about_types(declaration.get_children())
            or self._about_builds(declaration)
        )

    def depends_on_platform(self, declaration: Cursor) -> bool:
        file, start, _ = span_of(declaration)
        return bool(file) and depends_on_platform(self._text_of(file), start)

    def _about_declaration(self, declaration: Cursor) -> str:
        name, span = declaration.spelling, span_of(declaration)
        if name in self._lost_aliases:  # clang dropped it, and found an outer one of its name
            return self.explained(self._lost_aliases[name])
        if clang.kind(declaration) not in _ALIASES:
            return ""
        if (span, name) not in self._causes:
            self._causes[span, name] = ""  # a variable may be initialised with itself
            is_spoilt = clang.is_invalid(declaration) or self.errors_in(span)
            self._causes[span, name] = (
                (self.first_cause(span) if is_spoilt else "")
                or self.about_code(declaration)
                or self.about_types(declaration.get_children())
            )
        return self._causes[span, name]

    def _find_lost_aliases(self) -> Iterator[tuple[str, Error]]:
        for error in self.errors:
            if error.file and not error.in_system_header:
                before = Span(error.file, max(0, error.offset - _LONGEST_ALIAS), error.offset)
                if found := _ALIAS.search(self.code_of(before)):
                    yield found[1], error


def _error(diagnostic: clang.Diagnostic) -> Error:
    place = diagnostic.location
    file = place.file.name if place.file and Path(place.file.name).exists() else ""
    is_syntax = diagnostic.category_name != "Semantic Issue"
    message = diagnostic.spelling
    return Error(file, place.offset, place.line, message, is_syntax, place.is_in_system_header)
