"""DLPack's allocator for a torch that has no C table to offer one: 2.9 and older."""

from __future__ import annotations

import ctypes
import functools
import sys

from ..builtin.shapes import measure
from ..builtin.tensors import from_dlpack
from ..engine.current import own, set_raised
from ..engine.untraced import untraced
from ..engine.values import dlpack
from ..engine.values.scalars import unpack_device, unpack_dtype
from ..native import abi
from ..native.core import api
from ..native.errors import check, new_handle
from ..native.memory import set_pointer_at
from ..native.raw_calls import c_function

_DEVICE_NAMES = {"rocm": "cuda", "oneapi": "xpu", "metal": "mps"}
_Allocator = ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_size_t] * 4)


@untraced
def _allocate(prototype: int, out: int, context: int, set_error: int) -> int:
    """It views plain bytes as the wanted dtype, which torch then need not have a name for."""
    torch, wanted = sys.modules["torch"], abi.DLTensor.from_address(prototype)
    device = unpack_device(bytes(wanted.device))
    place = torch.device(_DEVICE_NAMES.get(device.type, device.type), device.index)
    shape = dlpack.dimensions(wanted, abi.DLTensor.shape)
    _, size = measure(shape, unpack_dtype(bytes(wanted.dtype)))
    memory = from_dlpack(torch.empty(size, dtype=torch.uint8, device=place))
    view = abi.DLTensor.from_buffer_copy(dlpack.description_of(memory._handle_))
    view.ndim, view.dtype, view.shape = wanted.ndim, wanted.dtype, wanted.shape
    view.strides = (ctypes.c_int64 * len(shape))(*dlpack.packed_strides(shape))
    tensor = own(new_handle(api.TVMFFITensorCreateUnsafeView, memory._handle_, view))
    managed = ctypes.POINTER(abi.DLManagedTensorVersioned)()
    check(api.TVMFFITensorToDLPackVersioned(tensor._handle_, managed))
    set_pointer_at(out, ctypes.addressof(managed.contents))
    return 0


@functools.cache
def allocator() -> int:
    return c_function(_Allocator, _allocate, set_raised)
