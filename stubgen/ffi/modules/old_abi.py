"""Calling the kernels of TVM releases before TVM FFI, which take values and type codes apart.

Plain values and tensors cross, and a returned tensor has to be one of the arguments. Objects,
callbacks and embedded modules raise an error. No compiler for this ABI can be installed today, so
it is tested only on a C fixture that follows the published headers.
"""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Callable
from typing import Any

from ..builtin.tensors import Tensor, from_dlpack
from ..engine.values.scalars import DataType, Device, unpack_device, unpack_dtype
from ..native import memory
from ..native.errors import take_raised
from ..objects.functions import convert
from .linking import LinkedLibrary
from .mapping import Mapping

ENTRY_NAME = "__tvm_main__"
_MARKS = frozenset((ENTRY_NAME, "__tvm_module_ctx", "__TVMAPISetLastError"))

_INT, _FLOAT, _HANDLE, _NULL, _DTYPE, _DEVICE, _TENSOR = 0, 2, 3, 4, 5, 6, 7
_STRING, _BYTES, _BOOL = 11, 12, 15

# values, codes, count, result, result's code, resource; older kernels read the first 3 or 5
_Kernel = ctypes.CFUNCTYPE(
    ctypes.c_int, ctypes.c_char_p, ctypes.c_char_p, ctypes.c_int, *[ctypes.c_void_p] * 3
)
_pack_word = struct.Struct("q").pack


def is_old(mapping: Mapping) -> bool:
    current = any(name.startswith("__tvm_ffi_") for name in mapping.functions)
    return not current and bool(mapping.variables & _MARKS)


def entry_name(mapping: Mapping) -> str | None:
    if ENTRY_NAME not in mapping.variables:
        return None
    return ctypes.string_at(mapping.address(ENTRY_NAME)).decode("utf-8", "surrogateescape")


def caller(library: LinkedLibrary, name: str) -> Callable[..., Any]:
    """A Python function that calls the kernel, and holds its library."""
    kernel = _Kernel(library.mapping.address(name))

    def call(*args: Any, holding: object = library) -> Any:
        lent: list[Any] = []
        pairs = [_encode(value, lent) for value in args]
        values = b"".join(value.ljust(8, b"\0") for _, value in pairs)
        codes = struct.pack(f"{len(pairs)}i", *(code for code, _ in pairs))
        result, code = ctypes.c_int64(), ctypes.c_int(_NULL)
        if kernel(values, codes, len(pairs), ctypes.byref(result), ctypes.byref(code), None):
            raise take_raised()
        return _decode(code.value, result.value, lent)

    return call


def _encode(value: Any, lent: list[Any]) -> tuple[int, bytes]:
    """A type code and a TVMValue, which may point into what is added to `lent`."""
    if hasattr(value, "__dlpack__"):
        lent.append(value if isinstance(value, Tensor) else from_dlpack(value))
        return _TENSOR, _pack_word(lent[-1]._handle_ + memory.HEADER_SIZE)
    match value if type(value) in (int, float, str) else convert(value):  # NumPy scalars and such
        case None:
            return _NULL, b""
        case int(number):
            if not -(2**63) <= number < 2**63:
                raise OverflowError(f"{number} does not fit the 64 bits of the older ABI")
            return _INT, _pack_word(number)
        case float(number):
            return _FLOAT, struct.pack("d", number)
        case DataType() | Device() as packed:
            return _DTYPE if isinstance(packed, DataType) else _DEVICE, packed._packed
        case ctypes.c_void_p() as pointer:
            return _HANDLE, bytes(pointer)
        case str(text):
            if "\0" in text:
                raise ValueError("a string of the older ABI ends at a NUL; pass bytes instead")
            lent.append(memory.byte_array(text))
            return _STRING, _pack_word(lent[-1].data)
        case bytes(content):
            lent.append(memory.byte_array(content))
            return _BYTES, _pack_word(ctypes.addressof(lent[-1]))
    raise TypeError(
        f"a kernel of the older ABI cannot take a {type(value).__name__}; "
        "pass scalars, strings and tensors"
    )


_DECODERS: dict[int, Callable[[int], Any]] = {
    _NULL: lambda bits: None,
    _INT: int,
    _BOOL: lambda bits: bool(bits & 0xFF),
    _FLOAT: lambda bits: struct.unpack("d", _pack_word(bits))[0],
    _HANDLE: ctypes.c_void_p,
    _DTYPE: lambda bits: unpack_dtype(_pack_word(bits)[:4]),
    _DEVICE: lambda bits: unpack_device(_pack_word(bits)),
    _STRING: lambda bits: ctypes.string_at(bits).decode("utf-8", "surrogateescape"),
    _BYTES: memory.bytes_at,
}


def _decode(code: int, bits: int, lent: list[Any]) -> Any:
    if not bits and code in (_STRING, _BYTES, _TENSOR):
        return None
    if code in _DECODERS:
        return _DECODERS[code](bits)
    for value in lent if code == _TENSOR else ():
        if isinstance(value, Tensor) and value._handle_ + memory.HEADER_SIZE == bits:
            return value
    raise TypeError(
        f"the kernel returned a value of the old type code {code}, which has no counterpart; "
        "compile it with a current TVM"
    )
