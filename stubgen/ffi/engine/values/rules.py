"""How a Python value goes to native code, decided once for each class.

A rule is a `Kind`, which each engine knows how to pass, and for some kinds a function.
"""

from __future__ import annotations

import ctypes
import numbers
import struct
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from operator import attrgetter, index, methodcaller
from typing import Any

from ...native import abi
from ...native.core import api, has_big_integers, too_old_for
from ...native.errors import check
from ...native.memory import CELL_SIZE, byte_array, header_at, pack_cell, pack_inline
from . import copies
from .access import is_declared
from .dlpack import view_of
from .producers import producer_of
from .scalars import DataType, Device, is_jax_scalar_type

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
    DECLARED = 9  # the function gives another value, and the `Use` of its tensors


Rule = tuple[int, Any, Any, int, bool, bool, int, int, bool]
"""The kind and its function. For tensors also their producer, and six of its members for C."""


class Opaque:
    """Makes any value pass through native code untouched."""

    def __init__(self, value: object) -> None:
        self.value = value


def _new_cell(factory: Callable[..., int], content: bytes) -> bytes:
    cell = abi.TVMFFIAny()
    check(factory(byte_array(content), cell))
    return bytes(cell)


def _int_cell(value: int) -> bytes:
    try:
        return pack_cell(abi.kTVMFFIInt, value)
    except struct.error:
        if not has_big_integers():
            raise OverflowError(too_old_for("integers beyond int64", "0.1.14")) from None
        words = value.to_bytes((value.bit_length() // 64 + 1) * 8, "little", signed=True)
        return _new_cell(api.TVMFFIBigIntFromByteArray, words)


def _str_cell(value: str) -> bytes:
    content = str.encode(value, "utf-8", "surrogateescape")
    if len(content) <= SMALL_LENGTH:
        return pack_inline(abi.kTVMFFISmallStr, len(content), content)
    return _new_cell(api.TVMFFIStringFromByteArray, content)


def _bytes_cell(value: bytes) -> bytes:
    content = bytes(value)
    if len(content) <= SMALL_LENGTH:
        return pack_inline(abi.kTVMFFISmallBytes, len(content), content)
    return _new_cell(api.TVMFFIBytesFromByteArray, content)


def _object_cell(value: Any) -> bytes:
    # A package's bundled run time may be an older one, without the flag.
    if not getattr(value, "_is_constructed_", True):
        raise ValueError(
            f"this {type(value).__name__} holds no native object; construct it before use"
        )
    return value._cell_  # type: ignore[no-any-return]


def _foreign_object_cell(value: Any) -> bytes:
    handle = value.__chandle__()
    return pack_cell(header_at(handle)[1], handle) if handle else NONE_CELL


def _foreign_tensor_cell(value: Any) -> bytes:
    if handle := value.__chandle__():
        api.TVMFFIObjectIncRef(handle)
    else:  # upstream's callbacks get a bare DLTensor* as a tensor that has no native object
        lengths = ctypes.c_int64 * len(value.shape)
        lent = abi.DLTensor(
            data=value.data_ptr(),
            device=abi.DLDevice(*value.__dlpack_device__()),
            ndim=len(value.shape),
            dtype=abi.DLDataType.from_buffer_copy(DataType(value.dtype)._packed),
            shape=lengths(*value.shape),
            strides=lengths(*value.strides),
        )
        handle = view_of(ctypes.addressof(lent))
    return pack_cell(abi.kTVMFFITensor, handle)


def _pointer_cell(address: int | None) -> bytes:
    return pack_inline(abi.kTVMFFIOpaquePtr, 0, bytes(ctypes.c_void_p(address)))


def _device_cell(value: Any) -> bytes:
    return pack_inline(abi.kTVMFFIDevice, 0, Device(value)._packed)


def _dtype_cell(value: Any) -> bytes:
    return pack_inline(abi.kTVMFFIDataType, 0, DataType(value)._packed)


class _DtypeCells(dict[object, bytes]):
    """For one framework's dtypes, which are few and never change."""

    def __missing__(self, dtype: object) -> bytes:
        return self.setdefault(dtype, _dtype_cell(dtype))


def _numpy_scalar(value: Any) -> object:
    item = float(value) if value.dtype.kind == "f" else value.item()
    return Opaque(value) if type(item) is type(value) else item


def _class(value: type) -> object:
    if _is_numpy_scalar(value) or is_jax_scalar_type(value):  # such as numpy.float32
        return DataType(value)
    return lambda *args: value(*args)


class _Named:
    """A test for a base class of a package that we do not import."""

    def __init__(self, package: str, name: str) -> None:
        self._path = package, name

    def __call__(self, cls: type) -> bool:
        return any((c.__module__.partition(".")[0], c.__name__) == self._path for c in cls.__mro__)


_is_numpy_scalar = _Named("numpy", "generic")  # in newer releases, these have `__dlpack__` too


def _has(*names: str) -> Callable[[type], bool]:
    return lambda cls: all(hasattr(cls, name) for name in names)


def _is(*bases: Any) -> Callable[[type], bool]:
    return lambda cls: issubclass(cls, bases)


def _keys_and_values(value: Mapping[object, object]) -> tuple[object, ...]:
    return tuple(chain.from_iterable(value.items()))


def too_deep(containers: list[object]) -> BaseException:
    """The error for containers, outermost first, that nest deeper than `MAX_NESTING`."""
    if len(set(map(id, containers))) < len(containers):
        return ValueError(f"this {type(containers[-1]).__name__} contains itself; break the cycle")
    return RecursionError(f"containers nest more than {MAX_NESTING} deep; flatten them")


_pack_float = struct.Struct("qd").pack

# The first row whose test a class passes gives its rule.
_ROWS: tuple[tuple[Callable[[type], bool], int, Callable[[Any], object] | None], ...] = (
    (_is(type(None)), Kind.CELL, lambda value: NONE_CELL),
    (is_declared, Kind.DECLARED, attrgetter("value", "_declared_use_")),
    (copies.is_foreign_tensor, Kind.STAND_IN, copies.stand_in_for_tensor),
    (_has("_share_"), Kind.CELL, _object_cell),  # a handle of either engine, and of any copy
    (_is(bool), Kind.CELL, lambda value: pack_cell(abi.kTVMFFIBool, value)),
    (_is(int), Kind.NEW_CELL, _int_cell),
    (_is(float), Kind.CELL, lambda value: _pack_float(abi.kTVMFFIFloat, value)),
    (_is(DataType), Kind.CELL, lambda value: pack_inline(abi.kTVMFFIDataType, 0, value._packed)),
    (_has("_tvm_ffi_dtype"), Kind.CELL, _dtype_cell),  # upstream's
    (_is(Device), Kind.CELL, lambda value: pack_inline(abi.kTVMFFIDevice, 0, value._packed)),
    (_is(str), Kind.NEW_CELL, _str_cell),
    (_is(bytes, bytearray, memoryview), Kind.NEW_CELL, _bytes_cell),
    (_is(ctypes.c_void_p), Kind.CELL, lambda value: _pointer_cell(value.value)),
    # Upstream's objects.
    (_has("__chandle__", "__dlpack__"), Kind.NEW_CELL, _foreign_tensor_cell),
    (_has("__chandle__"), Kind.CELL, _foreign_object_cell),
    (_Named("tvm_ffi", "Shape"), Kind.STAND_IN, attrgetter("_tvm_ffi_cached_object")),
    (_Named("tvm_ffi", "ObjectRValueRef"), Kind.STAND_IN, attrgetter("obj")),
    (_Named("tvm_ffi", "ObjectConvertible"), Kind.STAND_IN, methodcaller("asobject")),
    (_has("__tvm_ffi_object__"), Kind.STAND_IN, methodcaller("__tvm_ffi_object__")),
    # Frameworks' objects, and the protocols by which any class can say what it stands for.
    (_has("__dlpack_c_exchange_api__"), Kind.TENSOR, None),
    (_has("__cuda_stream__"), Kind.CELL, lambda value: _pointer_cell(value.__cuda_stream__()[1])),
    (_Named("cuda", "CUstream"), Kind.CELL, lambda value: _pointer_cell(int(value))),
    (_is_numpy_scalar, Kind.STAND_IN, _numpy_scalar),
    (_has("__dlpack__"), Kind.TENSOR, None),
    (
        _has("__tvm_ffi_opaque_ptr__"),
        Kind.CELL,
        lambda v: _pointer_cell(v.__tvm_ffi_opaque_ptr__()),
    ),
    (_Named("torch", "dtype"), Kind.CELL, _DtypeCells().__getitem__),
    (_Named("numpy", "dtype"), Kind.CELL, _DtypeCells().__getitem__),
    (_has("__dlpack_data_type__"), Kind.CELL, _dtype_cell),
    (_Named("torch", "device"), Kind.CELL, _device_cell),
    (_has("__dlpack_device__"), Kind.CELL, _device_cell),
    (_has("dlpack_device_type"), Kind.STAND_IN, lambda v: Device(v.dlpack_device_type(), v.index)),
    (_has("__tvm_ffi_int__"), Kind.STAND_IN, lambda value: index(value.__tvm_ffi_int__())),
    (_has("__tvm_ffi_float__"), Kind.STAND_IN, lambda value: float(value.__tvm_ffi_float__())),
    (_has("__tvm_ffi_value__"), Kind.STAND_IN, methodcaller("__tvm_ffi_value__")),
    (_has("__index__"), Kind.STAND_IN, index),
    (_is(numbers.Real), Kind.STAND_IN, float),
    # The rest of Python.
    (_is(Mapping), Kind.MAPPING, _keys_and_values),
    (_is(Sequence), Kind.SEQUENCE, tuple),
    (_is(BaseException), Kind.EXCEPTION, None),
    (copies.is_unchanged, Kind.CELL, lambda value: pack_cell(abi.kTVMFFIUnchanged, 0)),
    (_is(type), Kind.STAND_IN, _class),
    (_is(Callable), Kind.CALLABLE, None),
    (_is(Opaque), Kind.OPAQUE, attrgetter("value")),
    (_is(object), Kind.OPAQUE, None),
)


class _Rules(dict[type, Rule]):
    def __missing__(self, cls: type) -> Rule:
        if len(self) > 4096:  # classes made on the fly must not pile up here
            self.clear()
        kind, function = next((kind, function) for test, kind, function in _ROWS if test(cls))
        exports = hasattr(cls, "__dlpack__") and not _is_numpy_scalar(cls)
        producer = producer_of(cls) if kind == Kind.TENSOR or exports else None
        members = (
            (
                producer.table,
                producer.has_no_streams,
                producer.is_torch,
                producer.allocator,
                producer.layout,
                producer.is_immutable,
            )
            if producer
            else (0, False, False, 0, 0, False)
        )
        return self.setdefault(cls, (kind, function, producer, *members))


RULES = _Rules()
