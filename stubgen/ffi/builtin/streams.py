"""The stream that kernels see on this thread, and making one CUDA stream wait for another."""

from __future__ import annotations

import ctypes
import functools
import operator
from contextlib import ExitStack
from typing import Any, Self

from ..engine.current import engine
from ..engine.values.producers import DEFAULT_STREAMS, current_stream, producer_of
from ..engine.values.rules import RULES
from ..engine.values.scalars import Device
from ..native import abi, platform
from ..native.cdecl import CLibrary, Prototype
from ..native.core import api
from ..native.errors import check
from ..objects.scopes import ANY_PACKAGE
from .hints import DeviceLike


def stream_handle(stream: Any) -> int:
    """The handle in None, a number, a pointer or another library's stream object."""
    if hasattr(stream, "__cuda_stream__"):
        stream = stream.__cuda_stream__()[1]
    elif isinstance(stream, ctypes.c_void_p):
        stream = stream.value
    stream = getattr(stream, "cuda_stream", stream)  # PyTorch's
    handle = 0 if stream is None else operator.index(stream)
    if not 0 <= handle < 2**64:
        raise ValueError(f"the stream's handle is {handle}; use 0 to {2**64 - 1}")
    return handle


class StreamContext:
    """In a ``with`` block, kernels on this thread see `stream` for `device`."""

    def __init__(self, device: DeviceLike, stream: Any) -> None:
        self._device, self._stream = Device(device).__dlpack_device__(), stream_handle(stream)
        self._former: list[ctypes.c_void_p] = []

    def __enter__(self) -> Self:
        former = ctypes.c_void_p()
        check(api.TVMFFIEnvSetStream(*self._device, self._stream, former))
        self._former.append(former)
        return self

    def __exit__(self, *error: object) -> None:
        check(api.TVMFFIEnvSetStream(*self._device, self._former.pop(), None))


def use_raw_stream(device: DeviceLike, stream: Any) -> StreamContext:
    """Set the stream for a ``with`` block. A call's own torch tensors still bring theirs."""
    return StreamContext(device, stream)


def get_raw_stream(device: DeviceLike) -> int:
    """The stream that kernels on this thread see for a device; 0 is the default one."""
    return current_stream(*Device(device).__dlpack_device__())


def producers_stream(value: object, index: int) -> int | None:
    """The stream that is current for a CUDA device in a tensor's framework, if that can tell."""
    producer = RULES[type(value)][2]
    stream = producer and producer.stream_on(abi.kDLCUDA, index)
    return stream[2] if stream else None


def import_for_stream(value: Any, index: int, stream: int) -> Any:
    """A tensor of a producer, whose pending work is ordered before a stream of a CUDA device."""
    busy = producers_stream(value, index)
    if busy is None:
        kind = int(value.__dlpack_device__()[0])
        capsule, _ = producer_of(type(value)).export(value, (kind, index, stream))
        return engine.import_tensor(capsule, ANY_PACKAGE)
    tensor = engine.import_tensor(value, ANY_PACKAGE)
    wait_for_streams(tensor.device, stream, busy)
    return tensor


_int, _pointer, _out = ctypes.c_int, ctypes.c_void_p, ctypes.POINTER(ctypes.c_void_p)
_CU_EVENT_DISABLE_TIMING = 2


class _Driver(CLibrary):
    cuDeviceGet = Prototype(lambda: (_int, ctypes.POINTER(_int), _int))
    cuDevicePrimaryCtxRetain = Prototype(lambda: (_int, _out, _int))
    cuDevicePrimaryCtxRelease_v2 = Prototype(lambda: (_int, _int))
    cuCtxPushCurrent_v2 = Prototype(lambda: (_int, _pointer))
    cuCtxPopCurrent_v2 = Prototype(lambda: (_int, _out))
    cuEventCreate = Prototype(lambda: (_int, _out, ctypes.c_uint))
    cuEventRecord = Prototype(lambda: (_int, _pointer, _pointer))
    cuEventDestroy_v2 = Prototype(lambda: (_int, _pointer))
    cuStreamWaitEvent = Prototype(lambda: (_int, _pointer, _pointer, ctypes.c_uint))


@functools.cache
def _driver_at(path: str) -> _Driver:
    return _Driver(lambda: ctypes.CDLL(path))


def wait_for_streams(device: Device, waiting: int, *busy: int) -> None:
    """Make what is queued on the stream `waiting` from now on wait for the work on the others."""
    kind, index = device.__dlpack_device__()
    if kind not in (abi.kDLCUDA, abi.kDLCUDAManaged):
        return
    default = DEFAULT_STREAMS[kind]
    others = {stream or default for stream in busy} - {waiting or default}
    # With no driver in the process, no work can be pending.
    if not others or not (path := platform.loaded_path(platform.CUDA_DRIVER)):
        return
    driver, ordinal, context, event = _driver_at(path), _int(), _pointer(), _pointer()
    with ExitStack() as undo:
        _succeed(driver.cuDeviceGet(ordinal, index))
        _succeed(driver.cuDevicePrimaryCtxRetain(context, ordinal))
        undo.callback(driver.cuDevicePrimaryCtxRelease_v2, ordinal)
        _succeed(driver.cuCtxPushCurrent_v2(context))
        undo.callback(driver.cuCtxPopCurrent_v2, _pointer())
        _succeed(driver.cuEventCreate(event, _CU_EVENT_DISABLE_TIMING))
        undo.callback(driver.cuEventDestroy_v2, event)
        for stream in sorted(others):
            _succeed(driver.cuEventRecord(event, stream))
            _succeed(driver.cuStreamWaitEvent(waiting or default, event, 0))


def _succeed(code: int) -> None:
    if code:
        raise BufferError(
            f"cannot order two CUDA streams (CUDA error {code}); "
            "check that both still exist and belong to the tensor's device"
        )
