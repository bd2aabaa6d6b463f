"""From a Python value to one that ctypes passes rightly as a given C type.

A converter raises OverflowError for a number that does not fit, and TypeError for a wrong kind.
What ctypes refuses by itself, it leaves alone.
"""

from __future__ import annotations

import ctypes
import functools
import math
import numbers
import operator
import sys
from _ctypes import CFuncPtr
from collections.abc import Callable
from typing import Any, NamedTuple

from ..cpython import c_api

Converter = Callable[[Any], Any]

# The letters of ctypes, which buffers share.
_SIGNED, _UNSIGNED, _FLOATING = tuple("bhilqn"), tuple("BHILQN"), tuple("efdg")
_KINDS = {
    **dict.fromkeys(_SIGNED, "int"),
    **dict.fromkeys(_UNSIGNED, "uint"),
    **dict.fromkeys(_FLOATING, "float"),
    "?": "bool",
}
_NATIVE_ORDER = "@=^" + ("<" if sys.byteorder == "little" else ">!")
_BYTES = (None, ctypes.c_char, ctypes.c_byte, ctypes.c_ubyte)  # None is void
_POINTER_BITS = 8 * ctypes.sizeof(ctypes.c_void_p)

_get_buffer = c_api(
    "PyObject_GetBuffer", ctypes.c_int, ctypes.py_object, ctypes.c_void_p, ctypes.c_int
)
_release_buffer = c_api("PyBuffer_Release", None, ctypes.c_void_p)


class Declared(NamedTuple):
    """A type in a signature, with what the header says of it and ctypes cannot."""

    ctype: Any
    const: bool = False
    text: bool = False
    incomplete: str = ""


class Address(int):
    """A pointer that C has returned: to void, or to the struct that `incomplete` names."""

    incomplete = ""


def const(pointer: Any, text: bool = False) -> Any:
    """A pointer to what C only reads. With `text`, it is a typedef of ``const char*``."""
    return Declared(pointer, const=True, text=text)


def handle(incomplete: str) -> Any:
    """A pointer to a struct that the header names and does not define."""
    return Declared(ctypes.c_void_p, incomplete=incomplete)


def declared(ctype: Any) -> Declared:
    return ctype if isinstance(ctype, Declared) else Declared(ctype)


def converter(parameter: Declared) -> Converter:
    ctype = parameter.ctype
    if ctype is ctypes.c_void_p:
        return functools.partial(_memory, parameter, None)
    if ctype is ctypes.c_char_p:
        return functools.partial(_memory, const(ctype), ctypes.c_char)
    if _points_to_numbers(ctype):
        return functools.partial(_memory, parameter, ctype._type_)
    if issubclass(ctype, ctypes._Pointer) and hasattr(ctype._type_, "_alignment_"):
        return functools.partial(_aligned_record, ctype._type_)
    return stored(ctype)


def member(ctype: Any) -> Converter:
    if ctype is ctypes.c_void_p:
        return functools.partial(_kept_memory, ctype, None)
    if _points_to_numbers(ctype):
        return functools.partial(_kept_memory, ctype, ctype._type_)
    return stored(ctype)


def stored(ctype: Any) -> Converter:
    """For a value that outlives the call, as a callback's result does. It is no buffer."""
    letter = _letter(ctype)
    if letter in _SIGNED or letter in _UNSIGNED:
        count = 2 ** (8 * ctypes.sizeof(ctype))
        lowest = -count // 2 if letter in _SIGNED else 0
        return functools.partial(_integer, ctype, lowest, lowest + count - 1)
    if ctype is ctypes.c_void_p:
        return _address
    if ctype is ctypes.c_float:
        return _single
    if letter in _FLOATING:
        return _real
    if issubclass(ctype, CFuncPtr):
        return functools.partial(_function, ctype)
    if issubclass(ctype, ctypes.Array):
        return functools.partial(_items, stored(ctype._type_))
    if issubclass(ctype, ctypes.Structure | ctypes.Union):
        return lambda value: ctype(*value) if isinstance(value, tuple) else value
    return lambda value: value


def variadic(value: Any) -> Any:
    """An argument that the header gives no type. ctypes would pass every integer as an int."""
    value = _unwrapped(value)
    if isinstance(value, Address):
        return ctypes.c_void_p(value)
    if isinstance(value, numbers.Integral):
        if not -(2**31) <= int(value) < 2**31:
            raise OverflowError(
                f"{value} does not fit an int, and the header gives this argument no type; "
                "pass a ctypes value, such as c_void_p(value) or c_longlong(value)"
            )
        return ctypes.c_ssize_t(int(value))  # right whether C reads an int, a long or a pointer
    if isinstance(value, numbers.Real):
        return ctypes.c_double(float(value))
    # C widens these, and libffi leaves that to its caller.
    if isinstance(value, ctypes.c_float):
        return ctypes.c_double(value.value)
    if isinstance(value, ctypes._SimpleCData) and ctypes.sizeof(value) < 4:
        return ctypes.c_int(ord(value.value) if _letter(value) in ("c", "u") else value.value)
    if isinstance(value, bytes | ctypes._SimpleCData | ctypes.Structure | ctypes.Union):
        return value
    return _memory(Declared(ctypes.c_void_p), None, value)


def _letter(ctype: Any) -> Any:
    return getattr(ctype, "_type_", None)


def _points_to_numbers(ctype: Any) -> bool:
    item = _letter(ctype)
    return issubclass(ctype, ctypes._Pointer) and (item in _BYTES or _letter(item) in _KINDS)


def _unwrapped(value: Any) -> Any:
    while hasattr(value, "_as_parameter_"):
        value = value._as_parameter_
    return value


def _integer(ctype: Any, lowest: int, highest: int, value: Any) -> Any:
    if type(value) is not int:
        if not hasattr(value, "__index__"):
            value = _unwrapped(value)
        if isinstance(value, ctype):
            return value
        value = operator.index(value)
    if not lowest <= value <= highest:
        raise OverflowError(
            f"{value} is outside {lowest} to {highest}; "
            f"to wrap it around as C does, give ctypes.{ctype.__name__}(value)"
        )
    return value


def _address(value: Any) -> Any:
    # C's own sentinels are negative, as (void*)-1 is.
    if isinstance(value, int) and not -(2 ** (_POINTER_BITS - 1)) <= value < 2**_POINTER_BITS:
        raise OverflowError(f"{value} does not fit a pointer; give an address")
    return value


def _real(value: Any) -> Any:
    # NumPy's complex numbers convert to a float, without their imaginary part.
    if isinstance(value, numbers.Complex) and not isinstance(value, numbers.Real):
        raise TypeError(f"expected a real number, not {type(value).__name__}; pass its `real`")
    return value


def _single(value: Any) -> Any:
    value = _real(_unwrapped(value))
    if isinstance(value, ctypes.c_float):
        return value
    if math.isinf(ctypes.c_float(value).value) and not math.isinf(value):
        raise OverflowError(f"{value} is too large for a float; for infinity, give math.inf")
    return value


def _items(convert: Converter, value: Any) -> Any:
    return tuple(map(convert, value)) if isinstance(value, tuple) else value


def _function(ctype: Any, value: Any) -> Any:
    value = _unwrapped(value)
    if value is None:
        return ctype()
    if isinstance(value, ctype):
        return value
    alike = isinstance(value, CFuncPtr) and _signature(value) == _signature(ctype)
    if alike or isinstance(value, ctypes.c_void_p):
        return ctype.from_buffer(value)  # which keeps it alive
    raise TypeError(
        f"expected None or a C function of this signature, not {type(value).__name__}; make one "
        "with the header's typedef or the parameter's type from `argtypes`, and keep it for as "
        "long as C may call it"
    )


def _signature(function: Any) -> object:
    """The types of a C function, or of its class, however they were declared."""
    if isinstance(function, type) and hasattr(function, "_argtypes_"):
        function = function()
    if getattr(function, "argtypes", None) is None:
        return function
    return [_signature(part) for part in (function.restype, *function.argtypes)]


def _aligned_record(record: Any, value: Any) -> Any:
    value = _unwrapped(value)
    memory = getattr(value, "_obj", value)  # of a byref
    if isinstance(memory, ctypes._Pointer) and memory:
        memory = memory.contents
    if isinstance(memory, record | ctypes.Array) and ctypes.addressof(memory) % record._alignment_:
        raise TypeError(
            f"C needs a {record.__name__} to be aligned to {record._alignment_} bytes; make it "
            f"with {record.__name__}(), or with from_buffer in aligned memory"
        )
    return value


def _memory(parameter: Declared, item: Any, value: Any) -> Any:
    """For a pointer to numbers, to characters or, with no `item`, to void."""
    ctype, value = parameter.ctype, _unwrapped(value)
    takes_any = item is None and not parameter.incomplete
    if isinstance(value, Address) and not (
        takes_any or value.incomplete in ("", parameter.incomplete)
    ):
        raise TypeError(
            f"expected {_wanted(parameter, item)}, not a pointer to {value.incomplete}; "
            "to cast it, pass ctypes.c_void_p(value)"
        )
    if isinstance(value, int) and item is None:
        return _address(value)
    if isinstance(value, Address):
        value = ctypes.c_void_p(value)
    # A ctypes pointer is the caller's word, so this is also the way past a missing const.
    if isinstance(value, ctypes.c_void_p) or (
        isinstance(value, ctypes.c_char_p) and item in _BYTES
    ):
        return value if item is None else ctype.from_buffer(value)
    if isinstance(value, str):
        raise TypeError(f"expected {_wanted(parameter, item)}, not str; encode it to bytes")
    if not isinstance(value, bytes):
        try:
            ctype.from_param(value)
        except TypeError:
            pass
        else:
            return value
    elif parameter.const and ctype in (ctypes.c_void_p, ctypes.c_char_p):
        return value
    return _buffer(parameter, item, value)


def _kept_memory(ctype: Any, item: Any, value: Any) -> Any:
    """For a record's pointer. The record keeps whatever the result was made `from_buffer` of."""
    value = _unwrapped(value)
    if value is None or (isinstance(value, int) and item is None):
        return _address(value)
    is_pointer = isinstance(value, ctypes._Pointer | CFuncPtr if item is None else ctype)
    is_text = isinstance(value, ctypes.c_char_p) and item in _BYTES
    if is_pointer or is_text or isinstance(value, ctypes.c_void_p):
        return ctype.from_buffer(value)
    if isinstance(value, str):
        raise TypeError("expected a buffer or a pointer, not str; encode it to bytes")
    if _view(const(ctype), item, value).readonly:
        raise TypeError(
            "C may write here, and this buffer is read-only; pass a writable one, such as a "
            "bytearray. If C only reads, pass ctypes.c_char_p(data), or a NumPy array's `ctypes`"
        )
    return _buffer(Declared(ctype), item, value)


def _wanted(parameter: Declared, item: Any) -> str:
    if parameter.incomplete:
        return f"a pointer to {parameter.incomplete}"
    return "a buffer or a pointer" + ("" if item in _BYTES else f" to {_dtype(item)}")


def _dtype(item: Any) -> str:
    """NumPy's name for the items of a ctypes type or of a memoryview."""
    if isinstance(item, memoryview):
        letter, size = item.format.lstrip(_NATIVE_ORDER), item.itemsize
    else:
        letter, size = item._type_, ctypes.sizeof(item)
    kind = _KINDS.get(letter, f"items of the format {letter!r}")
    return f"{kind}{8 * size}" if kind in ("int", "uint", "float") else kind


def _buffer(parameter: Declared, item: Any, value: Any) -> Any:
    view = _view(parameter, item, value)
    is_text = parameter.text or (parameter.const and item is ctypes.c_char)
    # C may read on to a NUL, which these two have after their end, and a copy gets.
    if is_text and not isinstance(value, bytes | bytearray):
        return view.tobytes()
    # ctypes gives no address of a read-only buffer. It is the first member of a Py_buffer.
    description = (ctypes.c_void_p * 16)()
    _get_buffer(view, description, 0)
    address = ctypes.c_void_p(description[0])
    _release_buffer(description)
    if item is not None and view.nbytes and (address.value or 0) % ctypes.alignment(item):
        raise TypeError(f"this buffer is not aligned for {_dtype(item)}; pass a copy")
    vars(address)["view"] = view  # keeps the memory in place for as long as the pointer is used
    return parameter.ctype.from_buffer(address)


def _view(parameter: Declared, item: Any, value: Any) -> memoryview:
    try:
        view = memoryview(value)
    except (TypeError, ValueError):  # NumPy raises the latter for dates
        view = None
    # A number or a pointer is a buffer too, with no dimensions, but its own bytes are not meant.
    if view is None or not view.ndim or parameter.incomplete:
        is_number = hasattr(value, "imag") and not parameter.incomplete
        advice = "; put a number in an array with one dimension" * is_number
        raise TypeError(f"expected {_wanted(parameter, item)}, not {type(value).__name__}{advice}")
    if view.format == "O":
        raise TypeError("this buffer holds Python objects; convert it to a type that C has")
    if item not in _BYTES and _dtype(view) != _dtype(item):
        raise TypeError(f"expected a buffer of {_dtype(item)}, not of {_dtype(view)}; convert it")
    if not view.c_contiguous:
        raise TypeError("this buffer is not contiguous in C's order; pass a contiguous copy")
    if view.readonly and not parameter.const:
        raise TypeError(
            "C may write here, and this buffer is read-only; pass a writable one, such as a "
            "bytearray. If the header says const, run `ffi-stubgen update`. If C only reads all "
            "the same, pass ctypes.c_char_p(data), or a NumPy array's `ctypes`"
        )
    return view
