"""What a tensor holds, as values that can be copied and pickled."""

from __future__ import annotations

import ctypes
import sys
from typing import Any

from ..engine.current import BARE, Handle, engine, own
from ..engine.values import dlpack
from ..engine.values.decode import borrow
from ..engine.values.scalars import DataType, unpack_device, unpack_dtype
from ..engine.values.scope import Scope
from ..native import abi
from ..native.core import api
from ..native.errors import new_handle
from ..native.memory import MEMORY


def contents_of(native: Handle, scope: Scope) -> list[Any]:
    """The arguments for `tensor_from`. As in torch, the strides are kept, and so are any gaps."""
    tensor = dlpack.description_of(native._handle_)
    if tensor.device.device_type != abi.kDLCPU:
        if (torch := sys.modules.get("torch")) is None:
            raise TypeError(
                f"a tensor on {unpack_device(bytes(tensor.device))} can be read only through "
                "torch; import torch first, or move the tensor to the CPU"
            )
        return [torch.from_dlpack(borrow(native._handle_, scope))]
    shape, strides = dlpack.dimensions(tensor, abi.DLTensor.shape), dlpack.strides_of(tensor)
    bits = tensor.dtype.bits * tensor.dtype.lanes
    reaches = [(length - 1) * stride * bits for length, stride in zip(shape, strides, strict=True)]
    before = -(sum(reach for reach in reaches if reach < 0) // 8)
    after = (sum(reach for reach in reaches if reach > 0) + bits + 7) // 8
    start = dlpack.start_of(tensor)
    data = b"" if 0 in shape else bytes(MEMORY[start - before : start + after])
    return [data, before if data else 0, unpack_dtype(bytes(tensor.dtype)), shape, strides]


def tensor_from(data: Any, start: int = 0, dtype: Any = None, *layout: tuple[int, ...]) -> Handle:
    """A new tensor whose first element is at `start` in the data."""
    if not isinstance(data, bytes):  # torch's own
        imported: Handle = engine.import_tensor(data, BARE)
        return imported
    shape, strides = ((ctypes.c_int64 * len(each))(*each) for each in layout)
    wanted = abi.DLTensor(
        device=abi.DLDevice(abi.kDLCPU, 0),
        ndim=1,
        dtype=abi.DLDataType.from_buffer_copy(DataType("uint8")._packed),
        shape=(ctypes.c_int64 * 1)(len(data)),
    )
    memory = own(new_handle(api.TVMFFIEnvTensorAlloc, wanted))
    address = dlpack.start_of(dlpack.description_of(memory._handle_))
    ctypes.memmove(address, data, len(data))
    wanted.data, wanted.dtype = address + start, abi.DLDataType.from_buffer_copy(dtype._packed)
    wanted.ndim, wanted.shape, wanted.strides = len(shape), shape, strides
    return own(new_handle(api.TVMFFITensorCreateUnsafeView, memory._handle_, wanted))
