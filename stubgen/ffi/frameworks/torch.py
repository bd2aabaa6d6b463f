"""PyTorch."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from ..builtin.streams import StreamContext
from ..engine.untraced import tell_torch
from ..engine.values.producers import Producer, Stream


class TorchTensors(Producer):
    packages = ("torch",)
    is_torch = True

    def __init__(self, cls: type) -> None:
        super().__init__(cls)
        tell_torch()

    def export(self, value: Any, stream: Stream | None) -> tuple[object, Stream | None]:
        # `__dlpack__` refuses a tensor that requires grad.
        return super().export(value.detach(), stream)

    def check_values(self, value: Any, has_memory: bool) -> None:
        super().check_values(value, has_memory)
        for flag, word in ("conj", "conjugate"), ("neg", "negative"):
            if getattr(value, f"is_{flag}")():
                raise BufferError(
                    f"cannot pass a tensor with the {word} bit set; call resolve_{flag}() first"
                )

    def empty_in_place(self, array: Any) -> None:
        array.data = array.new_empty(0)


@contextmanager
def use_torch_stream(context: Any = None) -> Iterator[None]:
    """Let kernels see torch's current stream, even in calls that are given no torch tensor.

    `context`, such as ``torch.cuda.stream(s)`` or ``torch.cuda.graph(g)``, is entered first.
    """
    if "torch" not in sys.modules:
        raise RuntimeError("use_torch_stream needs torch; import it first")
    with ExitStack() as entered:
        if context is not None:
            entered.enter_context(context)
        stream = sys.modules["torch"].get_device_module().current_stream()
        handle = getattr(stream, "cuda_stream", getattr(stream, "sycl_queue", None))
        if handle is not None:  # the CPU has no streams
            entered.enter_context(StreamContext(stream.device, handle))
        yield
