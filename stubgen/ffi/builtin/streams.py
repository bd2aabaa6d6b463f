"""The stream that kernels see on this thread, and those of frameworks."""

from __future__ import annotations

import ctypes
import operator
from typing import Any, Self

from ..engine.current import engine
from ..engine.values.producers import current_stream, producer_of
from ..engine.values.rules import RULES
from ..engine.values.scalars import Device
from ..native import abi
from ..native.core import api
from ..native.cuda_streams import CUDA_DEVICES, wait_for_streams
from ..native.errors import check
from ..objects.scopes import ANY_PACKAGE
from ..objects.tensor_streams import enter_raw_stream, frameworks_streams, leave_raw_stream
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
        self._entries: list[tuple[int, bool]] = []  # the former stream; whether it is outermost

    def __enter__(self) -> Self:
        former = ctypes.c_void_p()
        check(api.TVMFFIEnvSetStream(*self._device, self._stream, former))
        self._entries.append((former.value or 0, enter_raw_stream((*self._device, self._stream))))
        return self

    def __exit__(self, *error: object) -> None:
        former, is_outermost = self._entries.pop()
        check(api.TVMFFIEnvSetStream(*self._device, former, None))
        if is_outermost:
            leave_raw_stream((*self._device, self._stream), former)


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
    if tensor.__dlpack_device__()[0] in CUDA_DEVICES:
        wait_for_streams(index, stream, busy)
    return tensor


def known_streams(index: int) -> set[int]:
    """The streams of a CUDA device that are current on this thread, for us or for a framework."""
    streams = frameworks_streams(abi.kDLCUDA, index).values()
    return {current_stream(abi.kDLCUDA, index), *(stream[2] for stream in streams)}
