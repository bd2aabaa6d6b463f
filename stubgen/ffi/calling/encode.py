"""From Python values to cells."""

from __future__ import annotations

import ctypes
import functools
import importlib
import operator
import struct
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Any

from stubgen.ffi import abi
from stubgen.ffi.engine.backend import OWNERS, Handle, own
from stubgen.ffi.engine.handles import Scope
from stubgen.ffi.engine.memory import (
    CELL_SIZE,
    byte_array,
    header_at,
    new_result,
    pack_cell,
    pack_span,
    unpack_cell,
)
from stubgen.ffi.loading.core import api, hot

from .decode import UNCHANGED
from .errors import check, to_native
from .invoke import core_function, invoke
from .opaque import box
from .scalars import DataType, Device

MAX_NESTING = 128

_NONE = bytes(CELL_SIZE)
_SMALL_LENGTH = 7
_pack_float = struct.Struct("qd").pack
_pack_inline = struct.Struct("iI8s").pack


class Frame(list[object]):
    """The temporary objects that a call's cells point to. Keep it until the call returns."""

    __slots__ = ("parents", "scope")
    scope: Scope  # for the arguments of any callback that is passed
    parents: tuple[object, ...]  # the containers being converted, outermost first

    def keep(self, owner: Handle) -> bytes:
        self.append(owner)
        return owner._cell_

    def keep_cell(self, cell: bytes) -> bytes:
        tag, handle = unpack_cell(cell)
        self.append(OWNERS[tag](handle))
        return cell


def new_frame(scope: Scope) -> Frame:
    frame = Frame()
    frame.scope, frame.parents = scope, ()
    return frame


Encoder = Callable[[Any, Frame], bytes]


def encode(value: object, frame: Frame) -> bytes:
    """The cell for a value. It borrows from the value and from the frame."""
    return ENCODERS[type(value)](value, frame)


def encode_all(values: Sequence[object], frame: Frame) -> bytes:
    if len(values) > 8 and (kinds := set(map(type, values))) in ({int}, {float}):
        try:
            return _pack_numbers(values, kinds.pop())
        except struct.error:
            pass  # an integer past 64 bits
    return b"".join([ENCODERS[type(value)](value, frame) for value in values])


def _pack_numbers(values: Sequence[object], kind: type) -> bytes:
    tag, code = (abi.kTVMFFIInt, "q") if kind is int else (abi.kTVMFFIFloat, "d")
    cells = bytearray(pack_cell(tag, 0) * len(values))
    packed = struct.pack(f"{len(values)}{code}", *values)
    memoryview(cells).cast("q")[1::2] = memoryview(packed).cast("q")
    return bytes(cells)


def _handle(value: Handle, frame: Frame) -> bytes:
    try:
        return value._cell_
    except AttributeError:
        raise ValueError(
            f"this {type(value).__name__} holds no native object; construct it before use"
        ) from None


def _made_by(factory: Any, content: bytes, frame: Frame) -> bytes:
    out = abi.TVMFFIAny()
    check(factory(byte_array(content), out))
    return frame.keep_cell(bytes(out))


def _int(value: int, frame: Frame) -> bytes:
    try:
        return pack_cell(abi.kTVMFFIInt, value)
    except struct.error:
        words = value.to_bytes((value.bit_length() // 64 + 1) * 8, "little", signed=True)
        return _made_by(api.TVMFFIBigIntFromByteArray, words, frame)


def encode_str(value: str, frame: Frame) -> bytes:
    content = str.encode(value, "utf-8", "surrogateescape")
    if len(content) <= _SMALL_LENGTH:
        return _pack_inline(abi.kTVMFFISmallStr, len(content), content)
    cell = new_result()
    check(hot.make_string(pack_span(content), cell))
    return frame.keep_cell(cell)


def _bytes(value: bytes, frame: Frame) -> bytes:
    content = bytes(value)
    if len(content) <= _SMALL_LENGTH:
        return _pack_inline(abi.kTVMFFISmallBytes, len(content), content)
    return _made_by(api.TVMFFIBytesFromByteArray, content, frame)


def _container(factory: str, value: object, items: tuple[object, ...], frame: Frame) -> bytes:
    parents = frame.parents
    if len(parents) >= MAX_NESTING:
        if len(set(map(id, parents))) < len(parents):
            raise ValueError(f"this {type(value).__name__} contains itself; break the cycle")
        raise RecursionError(f"containers nest more than {MAX_NESTING} deep; flatten them")
    frame.parents = (*parents, value)
    cells = encode_all(items, frame)
    frame.parents = parents
    frame.append(items)  # another thread may change the container during the call
    return frame.keep_cell(invoke(core_function(factory), cells))


def _sequence(value: Sequence[object], frame: Frame) -> bytes:
    return _container("ffi.Array", value, tuple(value), frame)


def _mapping(value: Mapping[object, object], frame: Frame) -> bytes:
    return _container("ffi.Map", value, tuple(chain.from_iterable(value.items())), frame)


def encode_tensor(value: object, frame: Frame) -> bytes:
    return frame.keep(own(on_demand("dlpack").import_tensor(value)))


def encode_callable(value: Callable[..., Any], frame: Frame) -> bytes:
    return frame.keep(own(on_demand("callbacks").make_function(value, frame.scope)))


@functools.cache
def on_demand(module: str) -> Any:
    """A sibling module that a program needs only once it passes a tensor or a callable."""
    return importlib.import_module(f"{__package__}.{module}")


def _upstream_object(value: Any, frame: Frame) -> bytes:
    handle = value.__chandle__()
    frame.append(value)
    return pack_cell(header_at(handle)[1], handle) if handle else _NONE


def _numpy_scalar(value: Any, frame: Frame) -> bytes:
    item = float(value) if value.dtype.kind == "f" else value.item()
    return _opaque(value, frame) if type(item) is type(value) else encode(item, frame)


def _class(value: type, frame: Frame) -> bytes:
    if value.__module__ == "numpy" and hasattr(value, "itemsize"):  # such as numpy.float32
        return encode(DataType(value), frame)
    return encode_callable(value, frame)


def _opaque(value: object, frame: Frame) -> bytes:
    return frame.keep(box(value))


def _converted(convert: Callable[[Any], object]) -> Encoder:
    def encoder(value: object, frame: Frame) -> bytes:
        frame.append(convert(value))
        return encode(frame[-1], frame)

    return encoder


# The first rule that fits a class wins: a base class, or an attribute that it has.
_RULES: tuple[tuple[Any, Encoder], ...] = (
    (type(None), lambda value, frame: _NONE),
    (Handle, _handle),
    (bool, lambda value, frame: pack_cell(abi.kTVMFFIBool, value)),
    (int, _int),
    (float, lambda value, frame: _pack_float(abi.kTVMFFIFloat, value)),
    (DataType, lambda value, frame: _pack_inline(abi.kTVMFFIDataType, 0, value._packed)),
    (Device, lambda value, frame: _pack_inline(abi.kTVMFFIDevice, 0, value._packed)),
    ("_tvm_ffi_dtype", _converted(DataType)),
    (str, encode_str),
    ((bytes, bytearray, memoryview), _bytes),
    (ctypes.c_void_p, lambda value, frame: _pack_inline(abi.kTVMFFIOpaquePtr, 0, bytes(value))),
    ("__chandle__", _upstream_object),
    ("__tvm_ffi_object__", _converted(operator.methodcaller("__tvm_ffi_object__"))),
    ("__dlpack__", encode_tensor),
    ("__dlpack_device__", _converted(lambda value: Device(*value.__dlpack_device__()))),
    ("dlpack_device_type", _converted(lambda v: Device(v.dlpack_device_type(), v.index))),
    ("isnative", _converted(DataType)),  # a NumPy dtype
    ("__array_interface__", _numpy_scalar),  # arrays have __dlpack__
    ("__index__", _converted(operator.index)),
    (Mapping, _mapping),
    (Sequence, _sequence),
    (BaseException, lambda value, frame: frame.keep(to_native(value))),
    (type(UNCHANGED), lambda value, frame: pack_cell(abi.kTVMFFIUnchanged, 0)),
    (type, _class),
    (Callable, encode_callable),
    (object, _opaque),
)


class _Encoders(dict[type, Encoder]):
    def __missing__(self, cls: type) -> Encoder:
        if len(self) > 4096:  # classes made on the fly must not pile up here
            self.clear()
        encoder = self[cls] = next(
            encoder
            for rule, encoder in _RULES
            if (hasattr(cls, rule) if isinstance(rule, str) else issubclass(cls, rule))
        )
        return encoder


ENCODERS = _Encoders()
