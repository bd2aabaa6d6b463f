"""Making one CUDA stream wait for another, with the driver that the process has loaded."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from . import abi, platform
from .cdecl import CLibrary, Prototype

CUDA_DEVICES = (abi.kDLCUDA, abi.kDLCUDAManaged)

_int, _pointer, _out = ctypes.c_int, ctypes.c_void_p, ctypes.POINTER(ctypes.c_void_p)
_CU_EVENT_DISABLE_TIMING = 2
_CU_STREAM_LEGACY = 1
_CUDA_ERROR_STREAM_CAPTURE_IMPLICIT = 906
_BARRED = -1  # the status of the legacy stream while a stream that it waits for is captured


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
    cuStreamIsCapturing = Prototype(lambda: (_int, _pointer, ctypes.POINTER(_int)))


@functools.cache
def _driver_at(path: str) -> _Driver:
    return _Driver(lambda: ctypes.CDLL(path))


@contextmanager
def _driver_on(index: int) -> Iterator[_Driver | None]:
    """The driver, with a device's context current. With none loaded, no work can be pending."""
    if not (path := platform.loaded_path(platform.CUDA_DRIVER)):
        yield None
        return
    driver, ordinal, context = _driver_at(path), _int(), _pointer()
    with ExitStack() as undo:
        _succeed(driver.cuDeviceGet(ordinal, index))
        _succeed(driver.cuDevicePrimaryCtxRetain(context, ordinal))
        undo.callback(driver.cuDevicePrimaryCtxRelease_v2, ordinal)
        _succeed(driver.cuCtxPushCurrent_v2(context))
        undo.callback(driver.cuCtxPopCurrent_v2, _pointer())
        yield driver


def _capture_status(driver: _Driver, stream: int) -> int:
    """0 for a stream that runs its work as usual."""
    status = _int()
    code = driver.cuStreamIsCapturing(stream or _CU_STREAM_LEGACY, status)
    if code == _CUDA_ERROR_STREAM_CAPTURE_IMPLICIT:
        return _BARRED
    _succeed(code)
    return status.value


def is_captured(index: int, stream: int) -> bool:
    """Whether a stream's work goes into a graph."""
    with _driver_on(index) as driver:
        return driver is not None and _capture_status(driver, stream) > 0


def wait_for_streams(index: int, waiting: int, *busy: int) -> None:
    """Make what is queued on the stream `waiting` from now on wait for the work on the others."""
    waiting = waiting or _CU_STREAM_LEGACY
    others = {stream or _CU_STREAM_LEGACY for stream in busy} - {waiting}
    if not others:
        return
    with _driver_on(index) as driver:
        if driver is None:
            return
        # A graph runs later, so it cannot be ordered against other work. Trying ends its capture.
        status, event = _capture_status(driver, waiting), _pointer()
        _succeed(driver.cuEventCreate(event, _CU_EVENT_DISABLE_TIMING))
        try:
            for stream in sorted(others):
                if _capture_status(driver, stream) == status:
                    _succeed(driver.cuEventRecord(event, stream))
                    _succeed(driver.cuStreamWaitEvent(waiting, event, 0))
        finally:
            driver.cuEventDestroy_v2(event)


def _succeed(code: int) -> None:
    if code:
        raise BufferError(
            f"cannot order two CUDA streams (CUDA error {code}); "
            "check that both still exist and belong to the tensor's device"
        )
