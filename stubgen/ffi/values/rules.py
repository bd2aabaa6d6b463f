"""How a Python value goes to native code, decided once for each class.

A rule is a `Kind`, which each engine knows how to pass, and for some kinds a function.
"""

from __future__ import annotations

import ctypes
import operator
import struct
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Any

from .. import abi
from ..core import hot
from .decode import UNCHANGED
from .errors import check
from .memory import CELL_SIZE, header_at, new_result, pack_cell, pack_inline, pack_span
from .scalars import DataType, Device

MAX_NESTING = 128
SMALL_LENGTH = 7  # strings and bytes up to this length lie in the cell itself
NONE_CELL = bytes(CELL_SIZE)


class Kind:
    """The ways to pass a value. The accelerator's `enum Kind` has the same numbers."""

    CELL = 0  # the function gives a cell that borrows from the value, if from anything
    NEW_CELL = 1  # the function gives a cell that the engine then owns
    STAND_IN = 2  # the function gives another value, to pass instead
    SEQUENCE = 3  # the function gives a tuple of the items
    MAPPING = 4  # the function gives a tuple of keys and values in turn
    TENSOR = 5
    CALLABLE = 6
    EXCEPTION = 7
    OPAQUE = 8


Rule = tuple[int, Any]


class Opaque:
    """Makes any value pass through native code untouched."""

    def __init__(self, value: object) -> None:
        self.value = value


def _new_cell(factory: Callable[..., int], content: bytes) -> bytes:
    cell = new_result()
    check(factory(pack_span(content), cell))
    return bytes(cell)


def int_cell(value: int) -> bytes:
    try:
        return pack_cell(abi.kTVMFFIInt, value)
    except struct.error:
        words = value.to_bytes((value.bit_length() // 64 + 1) * 8, "little", signed=True)
        return _new_cell(hot.make_big_int, words)


def str_cell(value: str) -> bytes:
    content = str.encode(value, "utf-8", "surrogateescape")
    if len(content) <= SMALL_LENGTH:
        return pack_inline(abi.kTVMFFISmallStr, len(content), content)
    return _new_cell(hot.make_string, content)


def _bytes_cell(value: bytes) -> bytes:
    content = bytes(value)
    if len(content) <= SMALL_LENGTH:
        return pack_inline(abi.kTVMFFISmallBytes, len(content), content)
    return _new_cell(hot.make_bytes, content)


def _object_cell(value: Any) -> bytes:
    try:
        return value._cell_  # type: ignore[no-any-return]
    except AttributeError:
        raise ValueError(
            f"this {type(value).__name__} holds no native object; construct it before use"
        ) from None


def _foreign_object_cell(value: Any) -> bytes:
    handle = value.__chandle__()
    return pack_cell(header_at(handle)[1], handle) if handle else NONE_CELL


def _numpy_scalar(value: Any) -> object:
    item = float(value) if value.dtype.kind == "f" else value.item()
    return Opaque(value) if type(item) is type(value) else item


def _class(value: type) -> object:
    if value.__module__ == "numpy" and hasattr(value, "itemsize"):  # such as numpy.float32
        return DataType(value)
    return lambda *args: value(*args)


def _keys_and_values(value: Mapping[object, object]) -> tuple[object, ...]:
    return tuple(chain.from_iterable(value.items()))


def too_deep(containers: list[object]) -> BaseException:
    """The error for containers, outermost first, that nest deeper than `MAX_NESTING`."""
    if len(set(map(id, containers))) < len(containers):
        return ValueError(f"this {type(containers[-1]).__name__} contains itself; break the cycle")
    return RecursionError(f"containers nest more than {MAX_NESTING} deep; flatten them")


_pack_float = struct.Struct("qd").pack

# The first row that fits a class wins. A row names a base class, or an attribute that it has.
_ROWS: tuple[tuple[Any, int, Callable[[Any], object] | None], ...] = (
    (type(None), Kind.CELL, lambda value: NONE_CELL),
    ("_share_", Kind.CELL, _object_cell),  # a handle of either engine
    (bool, Kind.CELL, lambda value: pack_cell(abi.kTVMFFIBool, value)),
    (int, Kind.NEW_CELL, int_cell),
    (float, Kind.CELL, lambda value: _pack_float(abi.kTVMFFIFloat, value)),
    (DataType, Kind.CELL, lambda value: pack_inline(abi.kTVMFFIDataType, 0, value._packed)),
    (Device, Kind.CELL, lambda value: pack_inline(abi.kTVMFFIDevice, 0, value._packed)),
    ("_tvm_ffi_dtype", Kind.STAND_IN, DataType),
    (str, Kind.NEW_CELL, str_cell),
    ((bytes, bytearray, memoryview), Kind.NEW_CELL, _bytes_cell),
    (ctypes.c_void_p, Kind.CELL, lambda value: pack_inline(abi.kTVMFFIOpaquePtr, 0, bytes(value))),
    ("__chandle__", Kind.CELL, _foreign_object_cell),
    ("__tvm_ffi_object__", Kind.STAND_IN, operator.methodcaller("__tvm_ffi_object__")),
    ("__dlpack__", Kind.TENSOR, None),
    ("__dlpack_device__", Kind.STAND_IN, lambda value: Device(*value.__dlpack_device__())),
    ("dlpack_device_type", Kind.STAND_IN, lambda v: Device(v.dlpack_device_type(), v.index)),
    ("isnative", Kind.STAND_IN, DataType),  # a NumPy dtype
    ("__array_interface__", Kind.STAND_IN, _numpy_scalar),  # arrays have __dlpack__
    ("__index__", Kind.STAND_IN, operator.index),
    (Mapping, Kind.MAPPING, _keys_and_values),
    (Sequence, Kind.SEQUENCE, tuple),
    (BaseException, Kind.EXCEPTION, None),
    (type(UNCHANGED), Kind.CELL, lambda value: pack_cell(abi.kTVMFFIUnchanged, 0)),
    (type, Kind.STAND_IN, _class),
    (Callable, Kind.CALLABLE, None),
    (Opaque, Kind.OPAQUE, operator.attrgetter("value")),
    (object, Kind.OPAQUE, None),
)


class _Rules(dict[type, Rule]):
    def __missing__(self, cls: type) -> Rule:
        if len(self) > 4096:  # classes made on the fly must not pile up here
            self.clear()
        rule = self[cls] = next(
            (kind, function)
            for test, kind, function in _ROWS
            if (hasattr(cls, test) if isinstance(test, str) else issubclass(cls, test))
        )
        return rule


RULES = _Rules()
