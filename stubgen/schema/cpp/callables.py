"""The parameter names and the doc comment behind a C++ expression or a constructor call."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stubgen.schema import clang, doc_comments
from stubgen.schema.clang import Cursor, CursorKind, Type, TypeKind

_WRAPPERS = (
    CursorKind.UNEXPOSED_EXPR,
    CursorKind.PAREN_EXPR,
    CursorKind.UNARY_OPERATOR,
    CursorKind.CXX_STATIC_CAST_EXPR,
    CursorKind.CSTYLE_CAST_EXPR,
    CursorKind.CXX_FUNCTIONAL_CAST_EXPR,
)
_REFERENCES = (TypeKind.LVALUEREFERENCE, TypeKind.RVALUEREFERENCE)
_MAX_STEPS = 100  # a variable may be initialised with itself


class Description(NamedTuple):
    """``names`` is None when nothing is known of the parameters, not even their number."""

    names: tuple[str | None, ...] | None = None
    doc: str = ""


def agreed(descriptions: Sequence[Description]) -> Description:
    """What holds whichever of several descriptions is the right one."""
    docs = {description.doc for description in descriptions}
    doc = docs.pop() if len(docs) == 1 else ""
    lists = [item.names for item in descriptions if item.names is not None]
    if len(lists) < len(descriptions) or len(set(map(len, lists))) != 1:
        return Description(None, doc)
    columns = zip(*lists, strict=True)
    return Description(tuple(names[0] if len(set(names)) == 1 else None for names in columns), doc)


def doc_of(declaration: Cursor) -> str:
    return doc_comments.plain_text(clang.text_of(declaration, "raw_comment"))


def origin(expression: Cursor) -> list[Cursor]:
    """The steps from an expression, through casts and constant variables, to what it denotes."""
    steps = [expression]
    while len(steps) < _MAX_STEPS and (step := _step(steps[-1])) is not None:
        steps.append(step)
    return steps


def describe(expression: Cursor) -> Description:
    """A lambda, function or functor. A member function's receiver is its first parameter."""
    *steps, target = origin(expression)
    variables = (step for step in steps if clang.kind(step) == CursorKind.VAR_DECL)
    doc = next(filter(None, map(doc_of, variables)), "")
    kind = clang.kind(target)
    if kind == CursorKind.LAMBDA_EXPR:
        params = [c for c in target.get_children() if clang.kind(c) == CursorKind.PARM_DECL]
        return Description(_names(params), doc)
    if kind in (CursorKind.FUNCTION_DECL, CursorKind.CXX_METHOD):
        receiver = (
            (None,) if kind == CursorKind.CXX_METHOD and not target.is_static_method() else ()
        )
        return Description(receiver + _function_names(target), doc or doc_of(target))
    functor = target.type.get_canonical().get_declaration()
    calls = [child for child in functor.get_children() if child.spelling == "operator()"]
    if len(calls) == 1 and clang.kind(calls[0]) == CursorKind.CXX_METHOD:
        return Description(_function_names(calls[0]), doc or doc_of(calls[0]))
    return Description(None, doc)


def describe_constructor(record: Cursor, arguments: Sequence[Type]) -> Description:
    """The constructor that takes these types. Where several might, only what they agree on."""
    count = len(arguments)
    candidates, exact = [], []
    for constructor in _constructors(record):
        if clang.kind(constructor) != CursorKind.CONSTRUCTOR:
            return Description()  # a template may take anything
        params = list(constructor.get_arguments())
        types = [_decayed(param.type) for param in params]
        if len(params) < count or not all(map(_has_default, params[count:])):
            continue
        if any(spelling.endswith("::UnsafeInit") for spelling in types):
            continue
        description = Description(_function_names(constructor)[:count], doc_of(constructor))
        candidates.append(description)
        if types[:count] == list(map(_decayed, arguments)):
            exact.append(description)
    return agreed(exact or candidates)


def _step(cursor: Cursor) -> Cursor | None:
    kind = clang.kind(cursor)
    if kind in _WRAPPERS:
        return _operand(cursor)
    if kind == CursorKind.DECL_REF_EXPR:
        return cursor.referenced
    if kind == CursorKind.VAR_DECL:
        # Any other variable may have been assigned something else since.
        ctype = cursor.type.get_canonical()
        fixed = ctype.is_const_qualified() or _is_lambda(ctype.get_declaration())
        return _operand(cursor.get_definition() or cursor) if fixed else None
    if kind == CursorKind.CALL_EXPR and (callee := cursor.referenced) is not None:
        arguments = list(cursor.get_arguments())
        owner = callee.semantic_parent
        if owner is not None and owner.spelling == "OverloadCastImpl" and len(arguments) > 1:
            return arguments[1]  # the first is the `overload_cast` object
        if clang.kind(callee) == CursorKind.CONVERSION_FUNCTION and _is_lambda(owner):  # +[] {}
            member = _operand(cursor)
            return None if member is None else _operand(member)
        moves = callee.spelling == "move" and callee.location.is_in_system_header
        if len(arguments) == 1 and (moves or _copies(callee)):
            return arguments[0]
    return None


def _operand(cursor: Cursor) -> Cursor | None:
    """The expression under a cast or in an initialiser; what precedes it spells a type."""
    children = list(cursor.get_children())
    kind = clang.kind(children[-1]) if children else None
    return children[-1] if kind is not None and kind.is_expression() else None


def _is_lambda(record: Cursor) -> bool:
    return "(lambda at " in record.spelling


def _copies(callee: Cursor) -> bool:
    return bool(callee.is_copy_constructor() or callee.is_move_constructor())


def _constructors(record: Cursor) -> Iterator[Cursor]:
    for child in record.get_children():
        kind = clang.kind(child)
        if kind == CursorKind.CONSTRUCTOR and not _copies(child):
            yield child
        elif kind == CursorKind.FUNCTION_TEMPLATE:
            if clang.library.clang_getTemplateCursorKind(child) == CursorKind.CONSTRUCTOR.value:
                yield child
        elif kind == CursorKind.USING_DECLARATION and child.spelling == record.spelling:
            references = [c for c in child.get_children() if clang.kind(c) == CursorKind.TYPE_REF]
            base = references[-1].type.get_canonical().get_declaration() if references else None
            if base is not None and any(base.get_children()):
                yield from _constructors(base)
            else:
                yield child  # libclang does not show the members of a class template's instance


def _has_default(param: Cursor) -> bool:
    return _operand(param) is not None


def _decayed(ctype: Type) -> str:
    canonical = ctype.get_canonical()
    if clang.kind(canonical) in _REFERENCES:
        canonical = canonical.get_pointee()
    qualifier = r"const$" if clang.kind(canonical) == TypeKind.POINTER else "^const "
    return re.sub(qualifier, "", canonical.spelling)


def _function_names(function: Cursor) -> tuple[str | None, ...]:
    """The names in the first declaration, which is the public one, unless another has more."""
    versions = (function.canonical, function, function.get_definition() or function)
    return min((_names(list(v.get_arguments())) for v in versions), key=lambda n: n.count(None))


def _names(params: Sequence[Cursor]) -> tuple[str | None, ...]:
    """The parameters that come of one pack share a name, so they get none."""
    names = [param.spelling for param in params]
    return tuple(name if name and names.count(name) == 1 else None for name in names)
