"""The default argument of a parameter, where it is a literal."""

from __future__ import annotations

import math
import struct

from stubgen.readers import clang
from stubgen.readers.clang import Cursor, CursorKind, Type, TypeKind
from stubgen.readers.cpp.expressions import operand, string_of
from stubgen.readers.cpp.ffi_types import OPTIONALS, class_name, without_reference
from stubgen.schema.model import Default

_NUMBERS = (
    CursorKind.INTEGER_LITERAL,
    CursorKind.FLOATING_LITERAL,
    CursorKind.CXX_BOOL_LITERAL_EXPR,
)
_NULLS = (CursorKind.CXX_NULL_PTR_LITERAL_EXPR, CursorKind.GNU_NULL_EXPR)
_IMPLICIT = (CursorKind.UNEXPOSED_EXPR, CursorKind.PAREN_EXPR, CursorKind.CXX_FUNCTIONAL_CAST_EXPR)
# Their constructors keep a value as it is. Any other class may make something else of it.
_HOLDERS = (
    *OPTIONALS,
    "tvm::ffi::String",
    "std::basic_string",
    "std::nullopt_t",
    "tvm::ffi::Any",
    "tvm::ffi::AnyView",
)
_FLOATS = (TypeKind.FLOAT, TypeKind.DOUBLE, TypeKind.LONGDOUBLE)
_VARYING = (TypeKind.ULONG, TypeKind.CHAR_S, TypeKind.CHAR_U)  # of a size or sign that varies


def default_of(param: Cursor, width: str | None) -> Default | None:
    """The value that the function gets when C++ leaves the argument out."""
    expression = operand(param)
    if expression is None or not _has_equals_sign(param, expression):
        return None
    steps = [expression]
    while (inner := _inner(steps[-1])) is not None:
        steps.append(inner)
    literal, kind = steps[-1], clang.kind(steps[-1])
    wanted = without_reference(param.type.get_canonical())
    is_optional = class_name(wanted) in OPTIONALS
    if kind == CursorKind.STRING_LITERAL:
        text = string_of(literal)
        # C++ ends the string at a NUL, and bytes that are not UTF-8 would change.
        return None if text is None or "\0" in text or "\ufffd" in text else Default(text)
    if kind in _NULLS or class_name(literal.type) == "std::nullopt_t":
        return Default(None)
    if kind == CursorKind.CALL_EXPR:  # `{}`, or `Optional<T>()`
        is_empty = _is_holder_call(literal) and not list(literal.get_arguments())
        return Default(None) if is_optional and is_empty else None
    if kind not in _NUMBERS:
        return None
    # The outermost step that is a number has had the conversions that C++ applies.
    numbers = (step for step in steps if clang.kind(step.type.get_canonical()) != TypeKind.RECORD)
    number = next(numbers)
    if is_optional:
        wanted = wanted.get_template_argument_type(0).get_canonical()
    elif clang.kind(wanted) == TypeKind.RECORD:
        wanted = number.type.get_canonical()
    return _number(clang.number_of(number), wanted, width)


def _number(value: float | None, wanted: Type, width: str | None) -> Default | None:
    kind = clang.kind(wanted)
    if value is None or not math.isfinite(value):
        return None
    if kind == TypeKind.BOOL:
        return Default(bool(value))
    if kind in _FLOATS:
        return Default(_shortest_single(value) if kind == TypeKind.FLOAT else float(value))
    if not isinstance(value, int) or kind == TypeKind.POINTER:
        return None
    if width:  # an optional wraps the value around only inside its constructor
        count = 1 << 8 * wanted.get_size()
        lowest = 0 if width.startswith("u") else -count // 2
        return Default((value - lowest) % count + lowest)
    is_portable = 0 <= value < 128 or (kind not in _VARYING and abs(value) < 2**31)
    return Default(value) if is_portable else None


def _shortest_single(value: float) -> float:
    """1e-05 for the `float` nearest to it, which as a `double` is 9.999999747378752e-06."""
    try:
        single = struct.pack("f", value)
        shorter = (float(f"{value:.{digits}g}") for digits in range(1, 10))
        return next((each for each in shorter if struct.pack("f", each) == single), float(value))
    except OverflowError:
        return float(value)


def _has_equals_sign(param: Cursor, expression: Cursor) -> bool:
    """An expression under a parameter may also be part of its type, as in `array<int, 2> a`."""
    return bool(expression.extent.start.offset >= param.location.offset)


def _inner(expression: Cursor) -> Cursor | None:
    kind = clang.kind(expression)
    if kind in _IMPLICIT:
        return operand(expression) if _is_single(expression) else None
    if kind == CursorKind.UNARY_OPERATOR:
        inner = operand(expression)
        return inner if inner is not None and clang.kind(inner) in _NUMBERS else None
    if kind == CursorKind.CALL_EXPR and _is_holder_call(expression):
        # An argument that is left out, such as a string's allocator, has no place.
        written = [each for each in expression.get_arguments() if each.extent.start.file]
        return written[0] if len(written) == 1 else None
    return None


def _is_single(expression: Cursor) -> bool:
    kinds = map(clang.kind, expression.get_children())
    return sum(kind is None or kind.is_expression() for kind in kinds) == 1


def _is_holder_call(call: Cursor) -> bool:
    callee = call.referenced
    is_constructor = callee is not None and clang.kind(callee) == CursorKind.CONSTRUCTOR
    return is_constructor and class_name(call.type) in _HOLDERS
