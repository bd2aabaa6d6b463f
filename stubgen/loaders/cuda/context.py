"""Devices, their primary contexts, and device memory."""

from __future__ import annotations

import ctypes
import operator
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import NoReturn

from ... import ffi
from ...ffi.builtin.shapes import ShapeLike, measure
from ...ffi.builtin.streams import import_for_stream, known_streams
from .. import transfers
from . import abi
from .driver import api, check, logging_failure, release_with

_NAME_BYTES = 256
# By context: releases that had to wait for the end of a graph's capture.
_postponed: defaultdict[int, list[tuple[Callable[[], None], Context]]] = defaultdict(list)


@dataclass(frozen=True)
class Device:
    """A GPU, by its index among the visible ones."""

    index: int = 0
    handle: int = field(init=False, repr=False)

    def __post_init__(self) -> None:
        index, count, handle = operator.index(self.index), self.count(), abi.CUdevice()
        if not 0 <= index < count:
            raise ValueError(f"there is no CUDA device {index}; use an index in range({count})")
        check(api.cuDeviceGet(handle, index), f"get device {index}")
        vars(self).update(index=index, handle=handle.value)

    @staticmethod
    def count() -> int:
        """How many devices the driver sees."""
        count = ctypes.c_int()
        check(api.cuDeviceGetCount(count), "count the devices")
        return count.value

    @property
    def name(self) -> str:
        name = ctypes.create_string_buffer(_NAME_BYTES)
        check(api.cuDeviceGetName(name, len(name), self.handle), "get the device's name")
        return name.value.decode(errors="replace")


class Context:
    """A device's primary context, the one that PyTorch and the CUDA runtime use."""

    def __init__(self, device: Device | int = 0) -> None:
        self.device = device if isinstance(device, Device) else Device(device)
        device_handle, handle = self.device.handle, abi.CUcontext()
        check(api.cuDevicePrimaryCtxRetain(handle, device_handle), "retain the primary context")
        self.handle = handle.value or 0
        release_with(
            self,
            "a context",
            lambda: check(api.cuDevicePrimaryCtxRelease(device_handle), "release the context"),
        )

    @contextmanager
    def guard(self) -> Iterator[Context]:
        """Make this the thread's current context, and restore the former one afterwards."""
        check(api.cuCtxPushCurrent(self.handle), "push the context")
        try:
            yield self
        finally:
            popped = api.cuCtxPopCurrent(abi.CUcontext())
        check(popped, "pop the context")  # an error from the body comes first

    def sync(self) -> None:
        """Wait for all work in the context. The errors of earlier launches show here."""
        with self.guard():
            check(api.cuCtxSynchronize(), "finish the context's work")
            self._release_postponed()

    def _is_capturing(self) -> bool:
        """Whether a graph is being captured. The default stream tells for all that block it."""
        status = abi.CUstreamCaptureStatus()
        for stream in {0, *known_streams(self.device.index)}:
            code = api.cuStreamIsCapturing(stream, status)
            if code == abi.CUDA_ERROR_STREAM_CAPTURE_IMPLICIT or (not code and status.value):
                return True
        return False

    def _release_postponed(self) -> None:
        for release, _kept_alive in _postponed.pop(self.handle, ()):
            logging_failure("what was dropped during a capture", release)

    @property
    def version(self) -> int:
        """The context's API version, such as 3020. It is not the driver's version."""
        version = ctypes.c_uint()
        check(api.cuCtxGetApiVersion(self.handle, version), "get the context's version")
        return version.value

    def empty(self, shape: ShapeLike, dtype: object = "float32") -> ffi.Tensor:
        """An uninitialised tensor on the device, freed when its last reference goes."""
        dtype = ffi.DataType(dtype)
        lengths, size = measure(shape, dtype)
        memory = _Allocation(self, max(size, 1))  # the driver refuses 0 bytes
        return transfers.tensor_over(memory.address, lengths, dtype, self._ffi_device, memory)

    def upload(self, source: ffi.TensorLike) -> ffi.Tensor:
        """A copy on the device of a contiguous CPU tensor, complete when this returns."""
        host = transfers.host_source(source)
        tensor = self.empty(host.shape, host.dtype)
        if host.nbytes:
            with self.guard():
                code = api.cuMemcpyHtoD(tensor.data_ptr(), host.data_ptr(), host.nbytes)
                check(code, "copy to the device")
            self.sync()  # the copy may return once the bytes are staged
        return tensor

    def download(self, source: ffi.TensorLike) -> ffi.Tensor:
        """A CPU copy of a contiguous tensor of this device, made after all work has finished."""
        with self.guard():  # a producer may refuse to export for a device that is not current
            tensor = self._borrow(source, 0)
        host = transfers.host_empty(tensor.shape, tensor.dtype)
        self.sync()  # the copy alone would not wait for non-blocking streams
        if host.nbytes:
            with self.guard():
                code = api.cuMemcpyDtoH(host.data_ptr(), tensor.data_ptr(), host.nbytes)
                check(code, "copy from the device")
        return host

    def _borrow(self, source: ffi.TensorLike, stream: int) -> ffi.Tensor:
        """A producer's tensor on this device, with its pending work ordered before `stream`."""
        if isinstance(source, ffi.Tensor):
            return self.require_accessible(source)
        return self.require_accessible(import_for_stream(source, self.device.index, stream))

    def require_accessible(self, tensor: ffi.Tensor) -> ffi.Tensor:
        """The tensor, if the device can address it as one block of memory."""
        if tensor.device != self._ffi_device and tensor.device.type != "cuda_managed":
            raise ValueError(
                f"the tensor is on {tensor.device}, not {self._ffi_device}; "
                "bring it there with Context.upload"
            )
        transfers.require_contiguous(tensor)
        return tensor

    @property
    def _ffi_device(self) -> ffi.Device:
        return ffi.Device("cuda", self.device.index)

    def __reduce__(self) -> tuple[object, ...]:
        return Context, (self.device.index,)  # a copy has to retain the context for itself

    def __repr__(self) -> str:
        return f"Context({self.device})"


class Resource:
    """Something that lives in a context and keeps it alive."""

    context: Context

    def guard(self) -> AbstractContextManager[Context]:
        """See `Context.guard`."""
        return self.context.guard()

    def sync(self) -> None:
        """See `Context.sync`."""
        self.context.sync()

    @property
    def version(self) -> int:
        """See `Context.version`."""
        return self.context.version

    def _release_later(self, what: str, release: Callable[[], None]) -> None:
        """Call `release` under the context when this object goes.

        Waiting or freeing would break off the capture of a graph, so during one that is put off
        until the next release or `sync`. Nothing is released at exit or in a forked child.
        """
        context = self.context

        def under_context() -> None:
            with context.guard():
                if context._is_capturing():  # which waiting or freeing would break off
                    _postponed[context.handle].append((release, context))
                    return
                # A queued kernel may still use it, and cuda.h does not promise to wait.
                finished = api.cuCtxSynchronize()
                context._release_postponed()
                release()
                check(finished, "finish the work before it")

        release_with(self, what, under_context)

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"cannot copy or pickle a CUDA {type(self).__name__}; load it again")


class _Allocation(Resource):
    def __init__(self, context: Context, size: int) -> None:
        self.context, pointer = context, abi.CUdeviceptr()
        with context.guard():
            check(api.cuMemAlloc(pointer, size), f"allocate {size} bytes")
            self.address = pointer.value
            self._release_later("device memory", lambda: check(api.cuMemFree(pointer), "free it"))
