"""The parameters and the result of one declaration, less whatever is in doubt."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from pathlib import Path

from stubgen.readers import clang, doc_comments
from stubgen.readers.clang import Cursor, CursorKind, Type, TypeKind
from stubgen.readers.cpp.contracts import Contract, fullest, read_contract
from stubgen.readers.cpp.default_arguments import (
    Evaluator,
    UnknownDefault,
    declaring,
    written_default,
)
from stubgen.readers.cpp.description import Description, Enum, Parameter
from stubgen.readers.cpp.doubts import Doubts, Span, span_of
from stubgen.readers.cpp.enumerations import enum_of
from stubgen.readers.cpp.ffi_types import ffi_type, integers_in, width_of
from stubgen.schema.model import Default, TypeRef, Width

_TYPE_WORDS = "bool|char|short|int|long|signed|unsigned|float|double|void"
# As in `EXTRA int a`, where a macro that is not defined may stand for more parameters.
_STRAY_WORD = re.compile(rf"\b(?!(?:const|{_TYPE_WORDS})\b)\w+\s+(?:const\s+)?(?:{_TYPE_WORDS})\b")
_DOC_COMMENTS = re.compile(r"(?:[ \t]*//[/!][^\n]*\n)+|/\*[*!].*?\*/", re.DOTALL)
_LONGEST_COMMENT = 20_000
_DEDUCED = re.compile(r"\bauto\b")


def doc_of(declaration: Cursor) -> str:
    return doc_comments.plain_text(
        clang.checked_comment(declaration.raw_comment, declaration.location)
    )


def contract_of(declaration: Cursor) -> Contract | None:
    if not (comment := declaration.raw_comment):
        return None
    start = clang.comment_start(declaration)
    return read_contract(comment, start.file.name, start.line)


def _contract_above(declaration: Cursor) -> Contract | None:
    """libclang gives all declarations of a function one comment, so the others' are read here."""
    start = declaration.extent.start
    before = Path(start.file.name).read_bytes()[: start.offset][-_LONGEST_COMMENT:]
    found = [
        *_DOC_COMMENTS.finditer(text := re.sub(r"\r\n?", "\n", before.decode(errors="replace")))
    ][-1:]
    if not (found and re.fullmatch(r"[\w\s]*", text[found[0].end() :])):  # macros may come between
        return None
    return read_contract(
        found[0][0], start.file.name, start.line - text.count("\n", found[0].start())
    )


def parameters_of(function: Cursor) -> list[Cursor]:
    """Of a function, a function template or a lambda."""
    if clang.kind(function) in (CursorKind.LAMBDA_EXPR, CursorKind.FUNCTION_TEMPLATE):
        # Those of a function type in the result come before the name.
        children = (c for c in function.get_children() if clang.kind(c) == CursorKind.PARM_DECL)
        return [
            child for child in children if child.extent.start.offset >= function.location.offset
        ]
    return list(function.get_arguments())


class Signatures:
    def __init__(self, doubts: Doubts, customised: Container[str]) -> None:
        self._doubts = doubts
        self._customised = customised  # classes for which the source says how TVM FFI names them

    def of_function(self, function: Cursor) -> Description:
        versions = (function.canonical, function, function.get_definition() or function)
        return self.of_declarations([v for i, v in enumerate(versions) if v not in versions[:i]])

    def of_declarations(self, versions: Sequence[Cursor]) -> Description:
        """The first declaration is the public one, and counts unless another has more names."""

        def lacking(description: Description) -> tuple[bool, int]:
            unnamed = sum(param.name is None for param in description.params or ())
            return description.params is None or description.is_cut, unnamed

        described = list(map(self.of_declaration, versions))
        best = min(described, key=lacking)
        for other in described:  # any one of them may give the defaults
            if best.params and other.params and len(best.params) == len(other.params):
                pairs = zip(best.params, other.params, strict=True)
                params = (
                    a._replace(
                        default=a.default or b.default, no_default=a.no_default or b.no_default
                    )
                    for a, b in pairs
                )
                best = best._replace(params=tuple(params))
        contract = contract_of(versions[-1])
        if versions[1:] and versions[-1].raw_comment:
            contract = fullest(contract, *map(_contract_above, versions))
        marks = (each.deprecated for each in described[::-1] if each.deprecated is not None)
        doc = next(filter(None, map(doc_of, versions[::-1])), "")
        return best._replace(doc=doc, deprecated=next(marks, None), contract=contract)

    def of_declaration(self, function: Cursor) -> Description:
        doubts, params, head = self._doubts, parameters_of(function), _head(function)
        after_name = head._replace(start=max(head.start, function.location.offset))
        if cause := doubts.about_code(function, after_name):
            return Description(cause=cause)
        count = self._intact_count(params, after_name)
        names = [param.spelling for param in params]
        # The parameters that come of one pack share a name, so they get none.
        found = [self._parameter(function, p, names.count(p.spelling) == 1) for p in params[:count]]
        described = tuple(parameter for parameter, _ in found)
        if count is not None:
            return Description(described, is_cut=True, cause=doubts.first_cause(after_name))
        returns, cause = self._result(function, params, head)
        cause = next((cause for _, cause in found if cause), cause)
        callee = _callee(function)
        enum, no_enum = self._enum(callee.result_type) if returns and callee else (None, "")
        deprecated = clang.deprecation_of(function if callee is None else callee)
        return Description(
            described,
            returns=returns,
            cause=cause,
            enum=enum,
            no_enum=no_enum,
            deprecated=deprecated,
        )

    def _intact_count(self, params: Sequence[Cursor], span: Span) -> int | None:
        """How many parameters precede an error that may hide others; None without such an error."""
        errors = self._doubts.errors_in(span)
        broken_at = next((error.offset for error in errors if error.is_syntax), None)
        for index, param in enumerate(params):
            own = span_of(param)
            if broken_at is not None and (clang.is_invalid(param) or own.end > broken_at):
                return index
            is_stray = not param.spelling or _STRAY_WORD.search(self._doubts.code_of(own))
            if clang.is_invalid(param) and is_stray:
                return index
        return None if broken_at is None else len(params)

    def _parameter(self, function: Cursor, param: Cursor, is_unique: bool) -> tuple[Parameter, str]:
        doubts, declared = self._doubts, declaring(function, param)
        name = param.spelling if is_unique and param.spelling else None
        is_invalid = clang.is_invalid(param)
        if cause := (
            doubts.first_cause(span_of(param)) if is_invalid else doubts.about_types([param])
        ):
            has_default = written_default(declared) is not None
            return Parameter(name, no_default=cause * has_default), cause
        width = width_of(param.type, doubts.depends_on_platform)
        spelled = ffi_type(param.type, self._customised)
        default, no_default = self._default(function, declared, param.type, width)
        enum, no_enum = self._enum(param.type) if spelled else (None, "")
        return Parameter(name, spelled, width, default, enum, no_default, no_enum), ""

    def _default(
        self, function: Cursor, declared: Cursor, wanted: Type, width: Width | None
    ) -> tuple[Default | None, str]:
        """The value, or else why one that is written has none."""
        if (expression := written_default(declared)) is None:
            return None, ""
        evaluator = Evaluator(function, width if isinstance(width, str) else None)
        try:
            default = evaluator.default(declared, expression, wanted)
        except UnknownDefault as error:
            return None, f"{span_of(declared).file}:{declared.location.line}: {error}"
        cause = self._doubts.about_value(expression)
        return (None if cause else default), cause

    def _enum(self, ctype: Type) -> tuple[Enum | None, str]:
        """The enum that the integer in a type is, or else why one that is there is left out."""
        integers = list(integers_in(ctype))
        for declaration in (i.get_declaration() for i in integers if i.kind == TypeKind.ENUM):
            if enum := enum_of(declaration):
                cause = self._doubts.about_value(declaration)
                cause = cause or "the type holds other integers too" * (len(integers) > 1)
                return (None if cause else enum), cause
        return None, ""

    def of_member(self, member: Cursor) -> Description:
        is_sure = clang.kind(member) == CursorKind.FIELD_DECL and not clang.is_invalid(member)
        if not is_sure or self._doubts.about_types([member]):
            return Description()
        width = width_of(member.type, self._doubts.depends_on_platform)
        enum, no_enum = (
            self._enum(member.type) if ffi_type(member.type, self._customised) else (None, "")
        )
        deprecated = clang.deprecation_of(member)
        return Description(width=width, enum=enum, no_enum=no_enum, deprecated=deprecated)

    def _result(
        self, function: Cursor, params: Sequence[Cursor], head: Span
    ) -> tuple[TypeRef | None, str]:
        doubts, callee = self._doubts, _callee(function)
        if callee is None or clang.kind(callee.result_type) == TypeKind.INVALID:
            return None, ""
        is_deduced = callee is not function or _DEDUCED.search(doubts.code_of(head))
        errors = set(doubts.errors_in(span_of(function) if is_deduced else head))
        errors -= {error for param in params for error in doubts.errors_in(span_of(param))}
        if errors:
            return None, doubts.explained(min(errors))
        if clang.is_invalid(function) and not any(map(clang.is_invalid, params)):
            return None, doubts.first_cause(head)
        others = (CursorKind.PARM_DECL,) + (() if is_deduced else (CursorKind.COMPOUND_STMT,))
        cause = doubts.about_types(
            c for c in function.get_children() if clang.kind(c) not in others
        )
        spelled = ffi_type(callee.result_type, self._customised)
        before_name = head._replace(end=function.location.offset)
        if spelled and spelled.name != "None":  # `API void` is void, whatever API is
            cause = cause or doubts.about_code(function, before_name)
        return (None if cause else spelled), cause


def _callee(function: Cursor) -> Cursor | None:
    if clang.kind(function) != CursorKind.LAMBDA_EXPR:
        return function
    members = function.type.get_canonical().get_declaration().get_children()
    return next((member for member in members if member.spelling == "operator()"), None)


def _head(function: Cursor) -> Span:
    """A declaration without its body, or a constructor's initialisers."""
    whole = span_of(function)
    for child in function.get_children():
        if clang.kind(child) in (CursorKind.COMPOUND_STMT, CursorKind.MEMBER_REF):
            return whole._replace(end=max(whole.start, span_of(child).start))
    return whole
