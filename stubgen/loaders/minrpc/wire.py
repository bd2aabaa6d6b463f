"""TVM's RPC protocol as bytes: packets, and the sequences of values inside them."""

from __future__ import annotations

import ctypes
import enum
import io
import operator
import struct
from typing import Any, NamedTuple

from ... import ffi
from ...ffi.engine.values.scalars import unpack_device, unpack_dtype
from ...ffi.native import abi

VERSION = b"0.8.0"
HEADER = struct.Struct("<Qi")  # the length of all that follows it, and a Code
CODE_SIZE = 4

_REMOTE_OBJECT = abi.kTVMFFIDynObjectBegin - 13  # the fixed index of TVM's RPCObjectRef


class Code(enum.IntEnum):
    INIT_SERVER = 2
    CALL = 3
    RETURN = 4
    EXCEPTION = 5
    COPY_FROM_REMOTE = 6
    COPY_TO_REMOTE = 7
    COPY_ACK = 8
    GET_GLOBAL = 9
    FREE_HANDLE = 10
    ALLOCATE = 13
    FREE_DATA = 14


class Reference(NamedTuple):
    """An object in the server."""

    type_index: int
    address: int


class Layout(NamedTuple):
    """A packed tensor in the server."""

    address: int
    device: ffi.Device
    shape: tuple[int, ...]
    dtype: ffi.DataType
    offset: int = 0


def word(value: int) -> bytes:
    return struct.pack("<Q", value)


def sized(content: bytes) -> bytes:
    return word(len(content)) + content


def pack_layout(layout: Layout) -> bytes:
    address, device, shape, dtype, offset = layout
    fields = (*device.__dlpack_device__(), len(shape), *dtype.__dlpack_data_type__(), *shape)
    return struct.pack(f"<QiiiBBH{len(shape)}qQ", address, *fields, offset)


def pack_values(*values: object) -> bytes:
    items = [struct.pack("<i", tag) + content for tag, content in map(_pack_value, values)]
    return struct.pack("<i", len(values)) + b"".join(items)


def _pack_value(value: Any) -> tuple[int, bytes]:
    match value:
        case None:
            return abi.kTVMFFINone, b""
        case bool():
            return abi.kTVMFFIBool, word(value)
        case float():
            return abi.kTVMFFIFloat, struct.pack("<d", value)
        case ffi.DataType():
            return abi.kTVMFFIDataType, struct.pack("<BBH4x", *value.__dlpack_data_type__())
        case ffi.Device():
            return abi.kTVMFFIDevice, struct.pack("<ii", *value.__dlpack_device__())
        case str():
            content = sized(value.encode("utf-8", "surrogateescape"))
            if "\0" in value:  # a C string would end there
                return abi.kTVMFFIStr, struct.pack("<I", abi.kTVMFFIStr) + content
            return abi.kTVMFFIRawStr, content
        case bytes() | bytearray():
            return abi.kTVMFFIByteArrayPtr, sized(bytes(value))
        case ctypes.c_void_p():
            return abi.kTVMFFIOpaquePtr, word(value.value or 0)
        case Layout():
            return abi.kTVMFFIDLTensorPtr, pack_layout(value)
        case Reference(type_index, address):
            if type_index in (abi.kTVMFFIFunction, abi.kTVMFFIModule):
                return type_index, word(address)
            return _REMOTE_OBJECT, struct.pack("<IQ", _REMOTE_OBJECT, address)
    if hasattr(value, "__dlpack__"):
        raise TypeError("the server cannot see a local tensor; send it with Session.upload")
    if hasattr(value, "__array_interface__") and value.dtype.kind in "bf":  # a NumPy scalar
        return _pack_value(float(value) if value.dtype.kind == "f" else bool(value))
    if not hasattr(value, "__index__"):
        raise TypeError(
            f"cannot send a {type(value).__name__}; "
            "pass numbers, strings, bytes, dtypes, devices, or what the server has returned"
        )
    number = operator.index(value)
    if not -(2**63) <= number < 2**63:
        raise OverflowError(f"cannot send {number}; use an integer of at most 64 bits")
    return abi.kTVMFFIInt, struct.pack("<q", number)


def unpack_values(body: bytes) -> list[Any]:
    """The values of a reply. ValueError if it is malformed."""
    reader = _Reader(body)
    return [reader.value() for _ in range(reader.one("i"))]


class _Reader(io.BytesIO):
    def __init__(self, body: bytes) -> None:
        super().__init__(body)
        self._size = len(body)

    def take(self, size: int) -> bytes:
        if not 0 <= size <= self._size - self.tell():
            raise ValueError("a reply is cut short")
        return self.read(size)

    def one(self, code: str) -> Any:
        return struct.unpack(f"<{code}", self.take(struct.calcsize(code)))[0]

    def value(self) -> Any:
        match tag := self.one("i"):
            case abi.kTVMFFINone:
                return None
            case abi.kTVMFFIBool:
                return bool(self.one("q"))
            case abi.kTVMFFIInt:
                return self.one("q")
            case abi.kTVMFFIFloat:
                return self.one("d")
            case abi.kTVMFFIOpaquePtr:
                return ctypes.c_void_p(self.one("Q"))
            case abi.kTVMFFIDataType:
                return unpack_dtype(self.take(8)[:4])
            case abi.kTVMFFIDevice:
                return unpack_device(self.take(8))
            case abi.kTVMFFIRawStr:
                return self.take(self.one("Q")).decode("utf-8", "surrogateescape")
            case abi.kTVMFFIByteArrayPtr:
                return self.take(self.one("Q"))
            case abi.kTVMFFIDLTensorPtr:
                address, device, ndim = self.one("Q"), unpack_device(self.take(8)), self.one("I")
                dtype = unpack_dtype(self.take(4))
                shape = tuple(self.one("q") for _ in range(ndim))
                return Layout(address, device, shape, dtype, self.one("Q"))
        raise ValueError(f"a reply holds a value of the unknown type {tag}")
