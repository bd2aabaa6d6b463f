"""From a C++ expression to what it denotes."""

from __future__ import annotations

import ast

from stubgen.readers import clang
from stubgen.readers.clang import Cursor, CursorKind

_WRAPPERS = (
    CursorKind.UNEXPOSED_EXPR,
    CursorKind.PAREN_EXPR,
    CursorKind.UNARY_OPERATOR,
    CursorKind.CXX_STATIC_CAST_EXPR,
    CursorKind.CSTYLE_CAST_EXPR,
    CursorKind.CXX_FUNCTIONAL_CAST_EXPR,
)
_MAX_STEPS = 100  # a variable may be initialised with itself


def origin(expression: Cursor) -> list[Cursor]:
    """The steps from an expression, through casts and constant variables, to what it denotes."""
    steps = [expression]
    while len(steps) < _MAX_STEPS and (step := _step(steps[-1])) is not None:
        steps.append(step)
    return steps


def string_of(expression: Cursor) -> str | None:
    """The value of a string literal, or of a constant that one initialises."""
    literal = origin(expression)[-1]
    if clang.kind(literal) != CursorKind.STRING_LITERAL:
        return None
    if literal.type.element_type.get_size() > 1:  # wide
        return None
    # clang respells it in ASCII, with escapes that Python reads alike.
    value: bytes = ast.literal_eval("b" + literal.spelling.removeprefix("u8"))
    return value.decode(errors="replace")


def operand(cursor: Cursor) -> Cursor | None:
    """The expression under a cast or in an initialiser; what precedes it spells a type."""
    children = list(cursor.get_children())
    kind = clang.kind(children[-1]) if children else None
    return children[-1] if kind is not None and kind.is_expression() else None


def copies(callee: Cursor) -> bool:
    return bool(callee.is_copy_constructor() or callee.is_move_constructor())


def _step(cursor: Cursor) -> Cursor | None:
    kind = clang.kind(cursor)
    if kind in _WRAPPERS:
        return operand(cursor)
    if kind == CursorKind.DECL_REF_EXPR:
        return cursor.referenced
    if kind == CursorKind.VAR_DECL:
        # Any other variable may have been assigned something else since.
        ctype = cursor.type.get_canonical()
        fixed = ctype.is_const_qualified() or _is_lambda(ctype.get_declaration())
        return operand(cursor.get_definition() or cursor) if fixed else None
    if kind == CursorKind.CALL_EXPR and (callee := cursor.referenced) is not None:
        arguments = list(cursor.get_arguments())
        owner = callee.semantic_parent
        if owner is not None and owner.spelling == "OverloadCastImpl" and len(arguments) > 1:
            return arguments[1]  # the first is the `overload_cast` object
        if clang.kind(callee) == CursorKind.CONVERSION_FUNCTION and _is_lambda(owner):  # +[] {}
            member = operand(cursor)
            return None if member is None else operand(member)
        moves = callee.spelling == "move" and callee.location.is_in_system_header
        if len(arguments) == 1 and (moves or copies(callee)):
            return arguments[0]
    return None


def _is_lambda(record: Cursor) -> bool:
    return "(lambda at " in record.spelling
