"""Tensors, shared with NumPy, PyTorch and others through DLPack."""

from __future__ import annotations

import math
import sys
from typing import Any, Self

from ..engine.current import engine, sped_up
from ..engine.values import dlpack
from ..engine.values.producers import Producer
from ..engine.values.scalars import DataType, Device, unpack_device, unpack_dtype
from ..native import abi
from ..native.cuda_streams import CUDA_DEVICES, wait_for_streams
from ..native.errors import Error
from ..objects.functions import also_named, core
from ..objects.references import ObjectRef
from ..objects.scopes import ANY_PACKAGE
from .streams import get_raw_stream, stream_handle

_NO_ORDERING = -1  # as DLPack's `stream`
# On other devices a tensor's `data` is a handle, so only the offset has an alignment.
_HAVE_ADDRESSES = ("cpu", "cuda", "cuda_host", "cuda_managed", "rocm", "rocm_host", "oneapi")


class Tensor(ObjectRef):
    """An n-dimensional array on some device. ``numpy.from_dlpack(tensor)`` shares its memory."""

    _type_ = core.type("ffi.Tensor")

    @property
    def _description(self) -> Any:
        return dlpack.description_of(self._handle_)

    @property
    @sped_up("shape")
    def shape(self) -> tuple[int, ...]:
        return dlpack.dimensions(self._description, abi.DLTensor.shape)

    @property
    def strides(self) -> tuple[int, ...]:
        """In elements, not bytes."""
        return dlpack.strides_of(self._description)

    @property
    def ndim(self) -> int:
        return int(self._description.ndim)

    @property
    def dtype(self) -> DataType:
        return unpack_dtype(bytes(self._description.dtype))

    @property
    def device(self) -> Device:
        return unpack_device(bytes(self._description.device))

    @property
    def nbytes(self) -> int:
        """The bytes that the elements take when packed."""
        dtype = self.dtype
        return (math.prod(self.shape) * dtype.bits * dtype.lanes + 7) // 8

    @property
    def read_only(self) -> bool:
        """Whether the memory came from a producer that forbids writing."""
        return engine.is_read_only(self)

    def numel(self) -> int:
        """The number of elements."""
        return math.prod(self.shape)

    def size(self, idx: int) -> int:
        """The length of one axis. A negative index counts from the end."""
        if not -self.ndim <= idx < self.ndim:
            raise IndexError(f"axis {idx} is out of range for a tensor of shape {self.shape}")
        return self.shape[idx]

    def data_ptr(self) -> int:
        """The address of the first element, on the tensor's device."""
        return dlpack.start_of(self._description)

    def is_contiguous(self) -> bool:
        """Whether the elements lie in row-major order with no gaps."""
        shape = self.shape
        axes = zip(shape, self.strides, dlpack.packed_strides(shape), strict=True)
        return 0 in shape or all(length == 1 or have == want for length, have, want in axes)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.device.__dlpack_device__()

    @sped_up("__dlpack__")
    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """Export without copying. On CUDA, `stream` is made to wait for the kernels so far."""
        if copy or (dl_device is not None and tuple(dl_device) != self.__dlpack_device__()):
            raise BufferError("a Tensor is exported only as it is; copy or move the result")
        versioned = max_version is not None and max_version[0] >= 1
        if not versioned and self.read_only and not self._came_without_flag():
            raise BufferError("a read-only Tensor needs a consumer of DLPack 1.0; upgrade it")
        if self._description.device.device_type != abi.kDLCPU and stream != _NO_ORDERING:
            self._finish_before(stream)
        return engine.export_tensor(self, versioned)

    def _came_without_flag(self) -> bool:
        """JAX gives its arrays so, and takes none in any other way."""
        return any(isinstance(each, Producer) for each in engine.tied(self._handle_))

    def _finish_before(self, stream: Any) -> None:
        """Order a stream after the one on which this tensor was made, and after the current ones."""
        device = self.device
        if device.__dlpack_device__()[0] not in CUDA_DEVICES:
            return
        bring = getattr(self, "_as_argument_", None)
        pending = (bring and bring()[3]) or ()
        earlier = [each[2] for each in pending if each[:2] == device.__dlpack_device__()]
        wait_for_streams(device.index, stream_handle(stream), get_raw_stream(device), *earlier)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """For ``numpy.asarray``, which would otherwise make an array of one object."""
        array = sys.modules["numpy"].from_dlpack(self)
        converted = array.astype(dtype or array.dtype, copy=bool(copy))
        if copy is False and converted is not array:
            raise ValueError(f"cannot make {dtype} of {self.dtype} without a copy; allow one")
        return converted

    def __eq__(self, other: object) -> bool:
        # torch and JAX would answer False, where their users expect a comparison of elements.
        if not hasattr(other, "__chandle__"):
            _operator(self, other)
        return super().__eq__(other)

    __hash__ = ObjectRef.__hash__

    def __copy__(self) -> Self:
        return self

    @classmethod
    def __torch_function__(cls, *call: Any, **options: Any) -> Any:
        raise _no_arithmetic()  # torch would say "must be Tensor, not Tensor"

    def __repr__(self) -> str:
        if not self._is_constructed_:
            return super().__repr__()
        return f"Tensor(shape={self.shape}, dtype='{self.dtype}', device='{self.device}')"


def _no_arithmetic() -> TypeError:
    return TypeError(
        "an ffi.Tensor is no framework's tensor, and has no operations; convert it with "
        'torch.from_dlpack or the like, or set tensors = "torch", "jax" or "numpy" for the bindings'
    )


def _operator(self: Tensor, other: object) -> Any:
    # NumPy converts a Tensor. For the others Python would blame "'Tensor' and 'Tensor'".
    if hasattr(other, "__dlpack__") and not getattr(other, "__array_ufunc__", None):
        raise _no_arithmetic()
    return NotImplemented


for _name in (
    "add",
    "sub",
    "mul",
    "matmul",
    "truediv",
    "floordiv",
    "mod",
    "pow",
    "and",
    "or",
    "xor",
):
    setattr(Tensor, f"__{_name}__", _operator)  # unseen by type checkers, which go on refusing it
    setattr(Tensor, f"__r{_name}__", _operator)


@sped_up("from_dlpack", ANY_PACKAGE)
@also_named(ext_tensor="producer")
def from_dlpack(
    producer: Any, *, require_alignment: int = 0, require_contiguous: bool = False
) -> Tensor:
    """A tensor that shares the memory of a DLPack producer or capsule, and keeps it alive.

    It is an error if the data is not aligned to so many bytes, or has gaps where none may be.
    """
    tensor: Tensor = engine.import_tensor(producer, ANY_PACKAGE)
    if require_alignment:
        has_address = tensor.device.type in _HAVE_ADDRESSES
        start = tensor.data_ptr() if has_address else tensor._description.byte_offset
        if start % require_alignment:
            raise Error(f"the data is not aligned to {require_alignment} bytes; copy it first")
    if require_contiguous and not tensor.is_contiguous():
        raise Error(f"a tensor with strides {tensor.strides} is not contiguous; copy it first")
    return tensor
