"""DLPack's description of a tensor, and views of one that native code has only lent."""

from __future__ import annotations

import ctypes
import functools
from itertools import accumulate
from operator import mul
from typing import Any

from ...native import abi
from ...native.core import api
from ...native.cpython import immortal
from ...native.errors import new_handle
from ...native.memory import HEADER_SIZE, int64s_at, pointer_at

VERSION = (1, 0)


def description_of(handle: int) -> Any:
    """The DLTensor of a tensor object."""
    return abi.DLTensor.from_address(handle + HEADER_SIZE)


def dimensions(tensor: Any, member: Any) -> tuple[int, ...]:
    """The `shape` or `strides` member of a DLTensor."""
    return tuple(int64s_at(pointer_at(ctypes.addressof(tensor) + member.offset), tensor.ndim))


def packed_strides(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(accumulate(shape[:0:-1], mul, initial=1))[::-1] if shape else ()


def strides_of(tensor: Any) -> tuple[int, ...]:
    if tensor.strides:
        return dimensions(tensor, abi.DLTensor.strides)
    return packed_strides(dimensions(tensor, abi.DLTensor.shape))


def start_of(tensor: Any) -> int:
    return int((tensor.data or 0) + tensor.byte_offset)


def reach_of(tensor: Any) -> tuple[int, int]:
    """How many bytes its elements span before the first one's address, and from there on."""
    shape, bits = dimensions(tensor, abi.DLTensor.shape), tensor.dtype.bits * tensor.dtype.lanes
    if 0 in shape:
        return 0, 0
    reaches = [(n - 1) * stride * bits for n, stride in zip(shape, strides_of(tensor), strict=True)]
    before = -(sum(reach for reach in reaches if reach < 0) // 8)
    return before, (sum(reach for reach in reaches if reach > 0) + bits + 7) // 8


def tensor_over_copy(data: bytes, start: int, prototype: Any) -> int:
    """An owned tensor like the prototype, over a copy of the data. `start` is its first element."""
    wanted = abi.DLTensor(
        device=abi.DLDevice(abi.kDLCPU, 0),
        ndim=1,
        dtype=abi.DLDataType(abi.kDLUInt, 8, 1),
        shape=(ctypes.c_int64 * 1)(len(data)),
    )
    memory = new_handle(api.TVMFFIEnvTensorAlloc, wanted)
    try:
        address = start_of(description_of(memory))
        ctypes.memmove(address, data, len(data))
        wanted.data, wanted.dtype, wanted.ndim = address + start, prototype.dtype, prototype.ndim
        wanted.shape, wanted.strides = prototype.shape, prototype.strides
        return new_handle(api.TVMFFITensorCreateUnsafeView, memory, wanted)
    finally:
        api.TVMFFIObjectDecRef(memory)


def unusable_capsule(value: object, major_version: int) -> Exception:
    """The error for what is no unused capsule (version 0), or one that is too new."""
    if major_version:
        return BufferError(f"DLPack {major_version} is too new; upgrade stubgen")
    return TypeError(
        f"cannot make a tensor of this {type(value).__name__}; "
        "pass an object with __dlpack__, or a DLPack capsule that has not been used"
    )


def view_of(address: int) -> int:
    """An owned tensor with a copy of a bare DLTensor's description; the memory stays borrowed."""
    prototype = abi.DLTensor.from_buffer_copy(abi.DLTensor.from_address(address))
    prototype.strides = (ctypes.c_int64 * prototype.ndim)(*strides_of(prototype))
    return new_handle(api.TVMFFITensorCreateUnsafeView, _empty_tensor(), prototype)


@functools.cache
def _empty_tensor() -> int:
    """A tensor that is never freed, because a view has to be a view of something."""
    managed = abi.DLManagedTensor()
    immortal(managed)
    return new_handle(api.TVMFFITensorFromDLPack, managed, 0, 0)


def revoke(handle: int) -> None:
    """Empty a view whose lender has taken the memory back."""
    tensor = description_of(handle)
    tensor.data, tensor.byte_offset, tensor.ndim = None, 0, 1
    ctypes.c_void_p.from_buffer(tensor, abi.DLTensor.shape.offset).value = _ZERO
    ctypes.c_void_p.from_buffer(tensor, abi.DLTensor.strides.offset).value = _ZERO


_zero = ctypes.c_int64()
immortal(_zero)
_ZERO = ctypes.addressof(_zero)
