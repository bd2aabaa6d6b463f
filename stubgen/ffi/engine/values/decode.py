"""From cells to Python values."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Callable
from typing import Any

from ...native import abi
from ...native.core import api
from ...native.errors import to_exception
from ...native.memory import (
    CELL_SIZE,
    FIRST_OBJECT_TAG,
    HEADER_SIZE,
    MEMORY,
    bytes_at,
    header_at,
    pointer_at,
    python_object_in,
    text_at,
    unpack_cell,
    unpack_cells,
)
from .dlpack import view_of
from .scalars import unpack_device, unpack_dtype
from .scope import Scope

_TAG_MASK = 0xFFFFFFFF
_pack_bits = struct.Struct("q").pack
_unpack_float = struct.Struct("d").unpack


def _small_bytes(tag: int, bits: int) -> bytes:
    return _pack_bits(bits)[: tag >> 32]


def _dtype(tag: int, bits: int) -> object:
    return unpack_dtype(_pack_bits(bits)[:4])


_INLINE: dict[int, Callable[[int, int], Any]] = {
    abi.kTVMFFINone: lambda tag, bits: None,
    abi.kTVMFFIInt: lambda tag, bits: bits,
    abi.kTVMFFIBool: lambda tag, bits: bits != 0,
    abi.kTVMFFIFloat: lambda tag, bits: _unpack_float(_pack_bits(bits))[0],
    abi.kTVMFFIOpaquePtr: lambda tag, bits: ctypes.c_void_p(bits),
    abi.kTVMFFIDataType: _dtype,
    abi.kTVMFFIDevice: lambda tag, bits: unpack_device(_pack_bits(bits)),
    abi.kTVMFFIRawStr: lambda tag, bits: ctypes.string_at(bits).decode("utf-8", "surrogateescape"),
    abi.kTVMFFIByteArrayPtr: lambda tag, bits: bytes_at(bits),
    abi.kTVMFFISmallStr: lambda tag, bits: _small_bytes(tag, bits).decode(
        "utf-8", "surrogateescape"
    ),
    abi.kTVMFFISmallBytes: _small_bytes,
}


def decode(cell: bytes | abi.TVMFFIAny, scope: Scope) -> Any:
    """The value of a cell that the caller owns."""
    tag, bits = unpack_cell(cell)
    kind = tag & _TAG_MASK
    if kind >= FIRST_OBJECT_TAG:
        return scope[kind](bits)
    return decode_borrowed(tag, bits, scope)


def borrow(handle: int, scope: Scope) -> Any:
    """The Python value of an object that somebody else owns."""
    wrap = scope[header_at(handle)[1]]
    api.TVMFFIObjectIncRef(handle)
    return wrap(handle)


def decode_borrowed(tag: int, bits: int, scope: Scope) -> Any:
    """The value of a cell that stays with its owner."""
    kind = tag & _TAG_MASK
    if kind in _INLINE:
        return _INLINE[kind](tag, bits)
    if kind >= FIRST_OBJECT_TAG:
        return borrow(bits, scope)
    if kind == abi.kTVMFFIObjectRValueRef:
        handle = pointer_at(bits)
        return borrow(handle, scope) if handle else None
    if kind == abi.kTVMFFIDLTensorPtr:
        return scope[abi.kTVMFFITensor](view_of(bits)) if bits else None
    if kind == abi.kTVMFFIUnchanged:
        return UNCHANGED
    raise TypeError(f"native code gave a value of the unknown kind {kind}; upgrade stubgen")


def decode_all(address: int, count: int, scope: Scope) -> list[Any]:
    """The values of an array of cells that stay with their owner."""
    cells = unpack_cells(MEMORY[address : address + count * CELL_SIZE])
    return [decode_borrowed(tag, bits, scope) for tag, bits in cells]


class _Unchanged:
    """What a structural mutator gives when it has made no new value."""

    def __repr__(self) -> str:
        return "UNCHANGED"

    __reduce__ = __repr__  # which pickles it by name


UNCHANGED: object = _Unchanged()


def _big_int(handle: int) -> int:
    start = handle + HEADER_SIZE + 8
    return int.from_bytes(MEMORY[start : start + 8 * pointer_at(start - 8)], "little", signed=True)


# How to read the objects that become plain Python values.
READERS: dict[int, Callable[[int], Any]] = {
    abi.kTVMFFIStr: lambda handle: text_at(handle + HEADER_SIZE),
    abi.kTVMFFIBytes: lambda handle: bytes_at(handle + HEADER_SIZE),
    abi.kTVMFFIBigInt: _big_int,
    abi.kTVMFFIError: to_exception,
    abi.kTVMFFIOpaquePyObject: python_object_in,
}
