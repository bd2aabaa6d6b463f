"""The default argument of a parameter, where it is a constant. libclang evaluates the numbers."""

from __future__ import annotations

import contextlib
import math
import struct

from stubgen.readers import clang
from stubgen.readers.clang import Cursor, CursorKind, Type, TypeKind
from stubgen.readers.cpp.expressions import operand, string_of
from stubgen.readers.cpp.ffi_types import OPTIONALS, class_name, without_reference
from stubgen.schema.model import EMPTY_MAP, Default, Scalar

_NULLS = (CursorKind.CXX_NULL_PTR_LITERAL_EXPR, CursorKind.GNU_NULL_EXPR)
_IMPLICIT = (
    CursorKind.UNEXPOSED_EXPR,
    CursorKind.PAREN_EXPR,
    CursorKind.CXX_FUNCTIONAL_CAST_EXPR,
    CursorKind.CXX_STATIC_CAST_EXPR,
)
_STRINGS = ("tvm::ffi::String", "std::basic_string", "std::basic_string_view")
_ANYTHING = ("tvm::ffi::Any", "tvm::ffi::AnyView")
_CHOICES = (*_ANYTHING, "tvm::ffi::Variant", "std::variant")
_SEQUENCES = ("tvm::ffi::Array", "tvm::ffi::List", "tvm::ffi::Shape", "std::vector", "std::array")
_TUPLES = ("tvm::ffi::Tuple", "std::tuple")
_MAPS = ("tvm::ffi::Map", "tvm::ffi::Dict", "std::map", "std::unordered_map")
_RECORDS = ("DLDataType", "DLDevice")
# Their constructors keep a value as it is. Any other class may make something else of it.
_HOLDERS = (*OPTIONALS, *_STRINGS, *_CHOICES, *_SEQUENCES, *_TUPLES, *_MAPS, *_RECORDS)
_FLOATS = (TypeKind.FLOAT, TypeKind.DOUBLE, TypeKind.LONGDOUBLE)
_VARYING = (TypeKind.ULONG, TypeKind.CHAR_S, TypeKind.CHAR_U)  # of a size or sign that varies
_DTYPE_CODES = {0: "int", 1: "uint", 2: "float", 4: "bfloat"}
_DEVICE_TYPES = {1: "cpu", 2: "cuda", 10: "rocm"}
_MAX_DEPTH = 100  # a variable may be initialised with itself


class UnknownDefault(Exception):
    """Says why a default has no value that a schema can hold."""

    def __init__(self, cause: str = "it is no constant that Python can spell") -> None:
        super().__init__(cause)


def declaring(function: Cursor, param: Cursor) -> Cursor:
    """The parameter that has the default. A template's instance gets it only when it is used."""
    pattern = clang.library.clang_getSpecializedCursorTemplate(function)
    if pattern is None or written_default(param) is not None:
        return param
    theirs = [c for c in pattern.canonical.get_children() if clang.kind(c) == CursorKind.PARM_DECL]
    ours = list(function.get_arguments())
    if len(ours) == len(theirs):
        return theirs[ours.index(param)]
    return next((each for each in theirs if each.spelling == param.spelling), param)


def written_default(param: Cursor) -> Cursor | None:
    """An expression under a parameter may also be part of its type, as in `array<int, 2> a`."""
    expression = operand(param)
    is_default = expression is not None and expression.extent.start.offset >= param.location.offset
    return expression if is_default else None


class Evaluator:
    """Gives the value that `function` gets when C++ leaves an argument out."""

    def __init__(self, function: Cursor, width: str | None) -> None:
        self._function, self._width = function, width

    def default(self, declared: Cursor, expression: Cursor, wanted: Type) -> Default:
        is_dependent = clang.kind(expression) == CursorKind.CALL_EXPR and not expression.referenced
        if is_dependent and expression.type.get_canonical() == declared.type.get_canonical():
            arguments = _operands(expression)  # as in `T scale = T(1)`
            if len(arguments) < 2 and _is_scalar(_plain(wanted)):
                return self._braced(arguments, _plain(wanted), 0)
        return self._value(expression, wanted, 0)

    def _value(self, expression: Cursor, wanted: Type, depth: int) -> Default:
        kind, own, wanted = clang.kind(expression), _plain(expression.type), _plain(wanted)
        if depth > _MAX_DEPTH:
            raise UnknownDefault
        if kind in _NULLS or class_name(own) == "std::nullopt_t":
            return Default(None)
        if kind == CursorKind.STRING_LITERAL:
            return Default(_text(expression))
        if _is_scalar(own) and (number := self._number_of(expression)) is not None:
            # The outermost step that is a number has had the conversions that C++ applies.
            while class_name(wanted) in OPTIONALS:
                wanted = _argument(wanted, 0)
            return self._number(number, own if class_name(wanted) in _CHOICES else wanted)
        wanted = own if class_name(own) in _HOLDERS else wanted
        operands = _operands(expression)
        if kind == CursorKind.INIT_LIST_EXPR:
            return self._braced(operands, wanted, depth + 1)
        if kind == CursorKind.CALL_EXPR and _is_holder_call(expression):
            # An argument that is left out, such as a string's allocator, has no place.
            operands = [each for each in expression.get_arguments() if each.extent.start.file]
            is_copy = len(operands) == 1 and class_name(operands[0].type) == class_name(own)
            if not operands or (class_name(own) in _TUPLES and not is_copy):
                return self._braced(operands, own, depth + 1)
        elif kind == CursorKind.DECL_REF_EXPR:
            operands = _initialiser(expression.referenced)
        elif kind not in _IMPLICIT:
            raise UnknownDefault
        if len(operands) != 1 or _is_scalar(own):
            raise UnknownDefault
        return self._value(operands[0], wanted, depth + 1)

    def _braced(self, items: list[Cursor], wanted: Type, depth: int) -> Default:
        name = class_name(wanted)
        if name in (*_SEQUENCES, *_TUPLES):
            return Default(self._items(items, wanted, depth))
        if name == "DLDataType" and len(items) == 3:
            code, bits, lanes = map(clang.number_of, items)
            if isinstance(code, int) and code in _DTYPE_CODES and bits and lanes == 1:
                return Default(f"{_DTYPE_CODES[code]}{bits}")
        if name == "DLDevice" and len(items) == 2:
            code, index = map(clang.number_of, items)
            if isinstance(code, int) and code in _DEVICE_TYPES and index is not None and index >= 0:
                return Default(f"{_DEVICE_TYPES[code]}:{index}")
        if len(items) == 1 and name not in _MAPS:
            return self._value(items[0], wanted, depth)
        if items:
            raise UnknownDefault
        if name in _MAPS:
            return EMPTY_MAP
        if name in (*OPTIONALS, *_ANYTHING):
            return Default(None)
        return Default("") if name in _STRINGS else self._number(0, wanted)

    def _items(self, items: list[Cursor], wanted: Type, depth: int) -> tuple[Scalar, ...]:
        name = class_name(wanted)
        if name == "tvm::ffi::Shape":
            types = [item.type for item in items]
        elif name in _TUPLES:
            types = [_argument(wanted, at) for at in range(wanted.get_num_template_arguments())]
        else:
            item_type = _argument(wanted, 0)
            is_fixed = name == "std::array"
            types = [item_type] * (
                wanted.get_size() // item_type.get_size() if is_fixed else len(items)
            )
        values: list[Scalar] = []
        for index, ctype in enumerate(types):  # C++ makes zero of those that are left out
            given = items[index : index + 1]
            found = self._value(given[0], ctype, depth) if given else self._braced([], ctype, depth)
            value = found.value
            is_infinite = isinstance(value, float) and not math.isfinite(value)
            if isinstance(value, tuple) or not found.literal or is_infinite:
                raise UnknownDefault("a schema cannot hold such an item in a default")
            values.append(value)
        return tuple(values)

    def _number_of(self, expression: Cursor) -> float | None:
        """That of a constant expression, or of one of the template's own parameters."""
        number = clang.number_of(expression)
        pattern = clang.library.clang_getSpecializedCursorTemplate(self._function)
        while clang.kind(expression) in _IMPLICIT and len(inner := _operands(expression)) == 1:
            if inner[0].type.get_canonical() != expression.type.get_canonical():
                break
            expression = inner[0]
        if number is None and pattern and clang.kind(expression) == CursorKind.DECL_REF_EXPR:
            for index, child in enumerate(pattern.canonical.get_children()):
                is_meant = clang.kind(child) == CursorKind.TEMPLATE_NON_TYPE_PARAMETER
                if is_meant and child == expression.referenced:
                    return clang.template_number(self._function, index)
        return number

    def _number(self, value: float, wanted: Type) -> Default:
        if clang.kind(wanted) == TypeKind.ENUM:
            wanted = wanted.get_declaration().enum_type.get_canonical()
        kind = clang.kind(wanted)
        if kind == TypeKind.BOOL:
            return Default(bool(value))
        if kind in _FLOATS:
            return Default(_shortest_single(value) if kind == TypeKind.FLOAT else float(value))
        if not isinstance(value, int) or not _is_scalar(wanted):
            raise UnknownDefault
        if self._width:  # an optional wraps the value around only inside its constructor
            count = 1 << 8 * wanted.get_size()
            lowest = 0 if self._width.startswith("u") else -count // 2
            return Default((value - lowest) % count + lowest)
        if 0 <= value < 128 or (kind not in _VARYING and abs(value) < 2**31):
            return Default(value)
        raise UnknownDefault(f"a `{wanted.spelling}` does not hold it on every platform")


def _text(literal: Cursor) -> str:
    for token in literal.get_tokens():
        clang.checked_text(token.spelling, literal.location, "a default string")
    text = string_of(literal)
    # C++ ends the string at a NUL, and escaped bytes that are not UTF-8 would change.
    if text is None or "\0" in text or "\ufffd" in text:
        raise UnknownDefault("the string is not UTF-8, or has a NUL")
    return text


def _shortest_single(value: float) -> float:
    """1e-05 for the `float` nearest to it, which as a `double` is 9.999999747378752e-06."""
    for digits in range(1, 10):
        with contextlib.suppress(OverflowError):
            if struct.pack("f", shorter := float(f"{value:.{digits}g}")) == struct.pack("f", value):
                return shorter
    return float(value)


def _plain(ctype: Type) -> Type:
    return without_reference(ctype.get_canonical())


def _argument(ctype: Type, index: int) -> Type:
    return ctype.get_template_argument_type(index).get_canonical()


def _is_scalar(ctype: Type) -> bool:
    kind = clang.kind(ctype)
    is_number = kind is not None and TypeKind.BOOL.value <= kind.value <= TypeKind.LONGDOUBLE.value
    return bool(is_number or kind == TypeKind.ENUM)


def _operands(expression: Cursor) -> list[Cursor]:
    children = expression.get_children()
    return [c for c in children if (kind := clang.kind(c)) is None or kind.is_expression()]


def _initialiser(variable: Cursor) -> list[Cursor]:
    """Of a constant. Any other variable may have been assigned something else since."""
    if clang.kind(variable) != CursorKind.VAR_DECL:
        return []
    if not variable.type.get_canonical().is_const_qualified():
        return []
    expression = written_default(variable.get_definition() or variable)
    return [] if expression is None else [expression]


def _is_holder_call(call: Cursor) -> bool:
    callee = call.referenced
    is_constructor = callee is not None and clang.kind(callee) == CursorKind.CONSTRUCTOR
    return is_constructor and class_name(call.type) in _HOLDERS
