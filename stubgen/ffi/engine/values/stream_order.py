"""The stream for work on native tensors that earlier calls made, each on a stream of its own."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

from ...native.cuda_streams import CUDA_DEVICES, is_captured, wait_for_streams
from .producers import Pending, Stream, current_stream


def fork(
    pending: Sequence[Pending], stream: Stream | None, runs_kernels: bool
) -> tuple[Stream, Callable[[], None] | None]:
    """A call's stream, which now waits for its tensors, and anything to call when it has returned.

    `stream` is the one that a framework's tensor has brought. Containers' own functions run no
    kernels, so they take no notice of the streams that are current.
    """
    stream = stream or (_choose(*pending[0]) if runs_kernels else pending[0][0])
    # A framework's allocator hands out memory that work on its current stream may still be using.
    others = {each for pair in pending for each in (pair if runs_kernels else pair[:1])} - {stream}
    waits = []
    for kind, index, other in sorted(others):
        own = stream[2] if stream[:2] == (kind, index) else current_stream(kind, index)
        if own == other:
            continue
        if kind not in CUDA_DEVICES:
            raise BufferError(
                "this Tensor was made on another stream than the call's, and only CUDA streams can "
                "be ordered; use one stream, or synchronise and pass a framework's tensor of it"
            )
        wait_for_streams(index, own, other)
        waits.append((index, other, own))
    return stream, functools.partial(_join, waits) if waits else None


def _choose(made_on: Stream, frameworks: Stream) -> Stream:
    kind, index, _ = made_on
    if chosen := current_stream(kind, index):
        return kind, index, chosen
    # On any other stream, the call would be missing from the graph.
    return frameworks if frameworks != made_on and is_captured(index, frameworks[2]) else made_on


def _join(waits: list[tuple[int, int, int]]) -> None:
    """The call may have written the tensors, and their memory is reused on their own streams."""
    for wait in waits:
        wait_for_streams(*wait)
