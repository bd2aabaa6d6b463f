"""What moving a tensor to a device or a server and back needs on this side."""

from __future__ import annotations

import ctypes

from .. import ffi
from ..ffi.builtin.shapes import measure
from ..ffi.engine.current import engine, own
from ..ffi.native import abi
from ..ffi.native.core import api
from ..ffi.native.errors import new_handle

ALIGNMENT = 64  # what compiled kernels expect of their data
_HOST_MEMORY = ("cpu", "cuda_host")


def tensor_over(
    address: int, shape: tuple[int, ...], dtype: ffi.DataType, device: ffi.Device, owner: object
) -> ffi.Tensor:
    """A packed tensor over memory that lives as long as `owner`, which the tensor keeps."""
    managed = abi.DLManagedTensor()
    description = managed.dl_tensor
    description.data, description.ndim = address, len(shape)
    description.shape = (ctypes.c_int64 * len(shape))(*shape)
    description.dtype = abi.DLDataType(*dtype.__dlpack_data_type__())
    description.device = abi.DLDevice(*device.__dlpack_device__())
    handle = new_handle(api.TVMFFITensorFromDLPack, managed, 0, 0)
    engine.tie(handle, (managed, owner))
    tensor: ffi.Tensor = ffi.convert(own(handle))
    return tensor


def host_empty(shape: tuple[int, ...], dtype: ffi.DataType) -> ffi.Tensor:
    """A new tensor in this process's memory."""
    storage = ctypes.create_string_buffer(measure(shape, dtype)[1] + ALIGNMENT)
    address = ctypes.addressof(storage)
    return tensor_over(address + -address % ALIGNMENT, shape, dtype, ffi.Device("cpu"), storage)


def host_source(source: ffi.TensorLike) -> ffi.Tensor:
    """A DLPack producer as a tensor whose bytes can be read in one piece."""
    tensor = ffi.from_dlpack(source)
    if tensor.device.type not in _HOST_MEMORY:
        raise ValueError(f"cannot upload a tensor that is on {tensor.device}; copy it to the CPU")
    require_contiguous(tensor)
    return tensor


def require_contiguous(tensor: ffi.Tensor) -> None:
    if not tensor.is_contiguous():
        raise ValueError(
            f"the tensor of shape {tensor.shape} has strides {tensor.strides}; "
            "pass a contiguous copy"
        )
