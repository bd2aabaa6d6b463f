"""What a tensor holds, as values that can be copied and pickled."""

from __future__ import annotations

import ctypes
import sys
from typing import Any

from ..engine.current import BARE, Handle, engine, own
from ..engine.values import dlpack
from ..engine.values.decode import borrow
from ..engine.values.scalars import unpack_device, unpack_dtype
from ..engine.values.scope import Scope
from ..native import abi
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
    (before, after), start = dlpack.reach_of(tensor), dlpack.start_of(tensor)
    data = bytes(MEMORY[start - before : start + after])
    return [data, before, unpack_dtype(bytes(tensor.dtype)), shape, strides]


def tensor_from(data: Any, start: int = 0, dtype: Any = None, *layout: tuple[int, ...]) -> Handle:
    """A new tensor whose first element is at `start` in the data."""
    if not isinstance(data, bytes):  # torch's own
        imported: Handle = engine.import_tensor(data, BARE)
        return imported
    shape, strides = ((ctypes.c_int64 * len(each))(*each) for each in layout)
    element = abi.DLDataType.from_buffer_copy(dtype._packed)
    wanted = abi.DLTensor(ndim=len(shape), dtype=element, shape=shape, strides=strides)
    return own(dlpack.tensor_over_copy(data, start, wanted))
