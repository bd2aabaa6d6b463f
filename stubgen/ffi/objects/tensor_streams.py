"""On which stream a device tensor was made. A native tensor has no room for that, so it is tied."""

from __future__ import annotations

import functools
import threading
import weakref
from typing import Any

from ..engine.current import engine
from ..engine.values.dlpack import description_of
from ..engine.values.producers import Brought, NativeTensors, Producer, Stream, current_stream
from ..engine.values.rules import RULES
from ..engine.values.scope import Wrapper
from ..native import abi
from ..native.cuda_streams import CUDA_DEVICES, wait_for_streams
from ..native.memory import header_at
from .tensor_kinds import framework_producer

_NO_FRAMEWORK = NativeTensors.of(None)


class Origin:
    """The framework and the stream of the call that gave a tensor or a container of tensors."""

    def __init__(self, producer: Producer, stream: Stream | None) -> None:
        self.move_to(producer, stream)

    def move_to(self, producer: Producer, stream: Stream | None) -> None:
        self.producer, self.stream = producer, stream
        made_there = _raw_streams.get((threading.get_ident(), stream))
        if stream and made_there is not None and producer.stream_on(*stream[:2]) != stream:
            made_there.add(self)

    def __call__(self) -> Brought:
        return self.producer.as_argument(self.stream)


_raw_streams: dict[tuple[int, Stream | None], weakref.WeakSet[Origin]] = {}
"""What has been made on each stream that a thread has set for a block. It may be destroyed later."""


def enter_raw_stream(stream: Stream) -> bool:
    """Says whether this is the outermost block of that stream."""
    fresh = weakref.WeakSet[Origin]()
    return _raw_streams.setdefault((threading.get_ident(), stream), fresh) is fresh


def leave_raw_stream(stream: Stream, former: int) -> None:
    """The former stream takes the tensors over, where the two can be ordered."""
    kind, index, handle = stream
    made_there = _raw_streams.pop((threading.get_ident(), stream), ())
    origins = [each for each in made_there if each.stream == stream]
    for origin in origins:
        origin.move_to(origin.producer, (kind, index, former))
    if origins and kind in CUDA_DEVICES:
        wait_for_streams(index, former, handle)


def _origin_at(handle: int) -> Origin | None:
    return next((each for each in engine.tied(handle) if type(each) is Origin), None)


def _record(handle: int, producer: Producer | None, stream: Stream) -> Origin:
    if origin := _origin_at(handle):
        origin.move_to(NativeTensors.of(producer), stream)
    else:
        engine.tie(handle, origin := Origin(NativeTensors.of(producer), stream))
    return origin


def frameworks_streams(device_type: int, index: int) -> dict[Producer, Stream]:
    """The current stream of each framework in use that can tell."""
    producers = [framework_producer("torch"), *(rule[2] for rule in [*RULES.values()])]
    streams = {each: each.stream_on(device_type, index) for each in filter(None, producers)}
    return {producer: stream for producer, stream in streams.items() if stream}


def _of_unknown_origin(busy: Stream) -> Brought:
    """It stays on the default stream, ordered with `busy`. A stream that was set is the caller's."""
    pending = None if current_stream(*busy[:2]) else ((*busy[:2], 0), busy)
    return _NO_FRAMEWORK, 0, None, pending


def with_stream(wrap: Wrapper, producer: Producer | None, stream: Stream | None) -> Wrapper:
    """For our own tensors off the host. `stream` is the call's, if its tensors brought one."""

    def wrap_on_device(handle: int) -> Any:
        tensor, device = wrap(handle), description_of(handle).device
        kind, index = device.device_type, device.device_id
        origin = _record(handle, producer, stream) if stream else _origin_at(handle)
        if not origin and (raw := current_stream(kind, index)):
            is_of_a_block = (threading.get_ident(), (kind, index, raw)) in _raw_streams
            origin = _record(handle, None, (kind, index, raw)) if is_of_a_block else None
        if origin:
            tensor._as_argument_ = origin
        elif kind in CUDA_DEVICES:  # a call may just have stored it, on a framework's stream
            busy = [each for each in frameworks_streams(kind, index).values() if each[2]]
            if busy:
                tensor._as_argument_ = functools.partial(_of_unknown_origin, busy[0])
        return tensor

    return wrap_on_device


def recording(wrap: Wrapper, producer: Producer, stream: Stream) -> Wrapper:
    """For a framework's tensors. Native code may have kept one, as in a field."""

    def record_and_wrap(handle: int) -> Any:
        if header_at(handle)[0] > 1 and description_of(handle).device.device_type != abi.kDLCPU:
            _record(handle, producer, stream)
        return wrap(handle)

    return record_and_wrap
