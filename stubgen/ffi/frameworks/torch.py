"""PyTorch."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from ..builtin.streams import StreamContext
from ..engine.untraced import tell_torch, untraced
from ..engine.values.access import Use
from ..engine.values.producers import DEFAULT_STREAMS, Producer, Stream, refuse_for_torch
from ..objects.contracts.kernels import Kernel, Place, Values
from . import torch_allocator, torch_dtypes, torch_layout, torch_operators, torch_state
from .torch_gradients import call_with_gradients


class TorchTensors(Producer):
    packages = ("torch",)
    is_torch = True

    @untraced
    def __init__(self, cls: type) -> None:
        super().__init__(cls)
        tell_torch()
        self._torch = sys.modules["torch"]
        self.layout = torch_layout.find_layout() if torch_state.is_plain_class(cls) else 0
        if not self.table:
            self.allocator = torch_allocator.allocator()

    @untraced
    def admit(self, value: Any, use: int, has_contract: bool = False) -> None:
        if has_contract and (torch_state.is_watched() or not torch_state.is_plain(value)):
            raise RuntimeError("this call is for `call_kernel`")
        if torch_state.is_traced():
            raise RuntimeError(
                "a tracer cannot see this native call, and would record its result as a constant; "
                "give the function a contract, or register it with torch.library.custom_op"
            )
        needs_gradient = torch_state.needs_gradient([value])
        if needs_gradient and (has_contract or not torch_state.is_inside_backend_kernel()):
            raise RuntimeError(
                "this tensor requires grad, and autograd cannot follow it into native code; give "
                "the function a contract, or pass tensor.detach(), or call it under torch.no_grad()"
            )
        if use == Use.WRITTEN or (
            use == Use.UNKNOWN and torch_state.is_recording() and not needs_gradient
        ):
            self._torch.autograd.graph.increment_version(value)

    @classmethod
    def declare(cls, kernel: Kernel) -> None:
        torch_operators.declare(kernel)

    def call_kernel(self, kernel: Kernel, values: Values, places: list[Place]) -> Any:
        tensors = [t for _, _, t in places if isinstance(t, self._torch.Tensor)]
        needs_gradient = torch_state.needs_gradient(tensors)
        is_special = torch_state.is_watched() or not all(map(torch_state.is_plain, tensors))
        if not (needs_gradient or is_special):
            return NotImplemented
        operator = torch_operators.operator_of(kernel)
        if operator and needs_gradient and operator.has_users_formula():
            return operator.call(values)
        if needs_gradient and (not (operator and is_special) or torch_state.is_transformed()):
            return call_with_gradients(kernel, values, places, kernel.call_by_name)
        if operator:
            return operator.call(values)
        lacks_memory = any(t.is_meta or hasattr(t, "fake_mode") for t in tensors)
        if torch_state.is_traced() or torch_state.is_transformed() or lacks_memory:
            why = torch_operators.obstacle(kernel)
            raise RuntimeError(f"torch cannot trace {kernel.contract.title}, because {why}")
        return NotImplemented

    @untraced
    def allocate(self, example: Any, shape: tuple[int, ...], dtype: int) -> Any:
        return example.new_empty(size=shape, dtype=torch_dtypes.with_bits(dtype))

    @untraced
    def export(self, value: Any, stream: Stream | None) -> tuple[object, Stream | None]:
        self._check_flags(value)
        # `__dlpack__` refuses a tensor that requires grad, even with grad mode off.
        exported = super().export(value.detach(), stream)
        self.check_values(value, True)
        return exported

    @untraced
    def stream_on(self, device_type: int, index: int) -> Stream | None:
        if device_type not in DEFAULT_STREAMS:
            return super().stream_on(device_type, index)
        if not self._torch.cuda.is_initialized():  # which asking would change
            return None
        if self.table:
            return super().stream_on(device_type, index)
        return device_type, index, self._torch.cuda.current_stream(index).cuda_stream

    def _check_flags(self, value: Any) -> None:
        for flag, word in ("conj", "conjugate"), ("neg", "negative"):
            if getattr(value, f"is_{flag}")():
                raise BufferError(
                    f"cannot pass a tensor with the {word} bit set; call resolve_{flag}() first"
                )

    @untraced
    def check_values(self, value: Any, has_memory: bool) -> None:
        self._check_flags(value)
        if not value.numel():
            return
        size, start = value.element_size(), value.storage_offset()
        # In a storage that has no memory, a view's address is null or only its offset.
        super().check_values(value, has_memory and value.data_ptr() not in (0, start * size))
        last = sum((n - 1) * step for n, step in zip(value.shape, value.stride(), strict=True))
        needed, present = (start + last + 1) * size, value.untyped_storage().nbytes()
        if needed > present:
            raise BufferError(
                f"this tensor needs {needed} bytes of a storage that has {present}; "
                "resize the storage back first"
            )

    @untraced
    def from_dlpack(self, tensor: Any) -> Any:
        if tensor.read_only or min(tensor.strides, default=0) < 0:
            raise refuse_for_torch(tensor.read_only)
        return self._torch.from_dlpack(tensor)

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
        devices = sys.modules["torch"].get_device_module()
        stream: Any = devices.current_stream() if hasattr(devices, "current_stream") else None
        handle = getattr(stream, "cuda_stream", getattr(stream, "sycl_queue", None))
        if handle is not None:  # the CPU and mps have no streams
            entered.enter_context(StreamContext(stream.device, handle))
        yield
