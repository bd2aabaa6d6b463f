"""Calls of a kernel that autograd follows."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..objects.contracts.kernels import Kernel, Values, joined, split
from ..objects.contracts.slots import Slot
from . import torch_state

_PLAIN_RESULTS = ("Tensor", "int", "float", "bool", "str", "dtype", "device")
_HOLE = object()  # where a tensor has been taken out of the arguments


def as_torch(value: Any) -> Any:
    """A result as torch's own, whatever the package's setting `tensors`."""
    torch = sys.modules["torch"]
    is_foreign = hasattr(value, "__dlpack__") and not isinstance(value, torch.Tensor)
    return torch.from_dlpack(value) if is_foreign else value


def call_with_gradients(kernel: Kernel, values: Values, run: Callable[[Values], Any]) -> Any:
    """`run` makes the call itself, and returns what the wrapper does."""
    torch, contract = sys.modules["torch"], kernel.contract
    for slot in contract.params:
        if slot.is_tensor and not slot.access:
            raise _refusal(kernel, f"does not say whether {slot.name} is read or written")
    if any(slot.kind not in _PLAIN_RESULTS or slot.is_list for slot in contract.results):
        raise _refusal(kernel, "has a result in which autograd cannot follow tensors")
    tensors = [pair for pair in kernel.tensors_in(values) if isinstance(pair[1], torch.Tensor)]
    # The backward needs what an input held before the call.
    changed = [tensor for slot, tensor in tensors if slot.access == "inout" and contract.backward]
    originals = [tensor.clone() for tensor in changed]
    for slot, tensor in tensors:
        if slot.is_written and tensor.requires_grad:
            tensor.copy_(tensor)  # where torch forbids such a write, it says so before it is made
    call = _Call(kernel, values, run)
    link = _link_classes()[torch_state.is_transformed()]
    outputs = iter(link.apply(call, *(tensor for _, tensor in tensors), *originals))
    returned = {}
    for slot in contract.written:
        for given in _items(slot, values[slot.name]):
            returned[slot] = output = next(outputs)
            if isinstance(given, torch.Tensor):
                # The two are one memory, so this only joins them in autograd's graph.
                returned[slot] = given.copy_(output) if output.requires_grad else given
    return joined([*(returned[slot] for slot in contract.outputs), *outputs])


def _refusal(kernel: Kernel, cause: str) -> RuntimeError:
    return RuntimeError(
        f"{kernel.contract.title} cannot take a tensor that requires grad, because it {cause}; "
        "complete its contract, or pass tensor.detach()"
    )


def _items(slot: Slot, value: Any) -> Sequence[Any]:
    return value if slot.is_list and value is not None else [value]


def _map_tensors(slots: Sequence[Slot], values: Values, change: Callable[[Any], Any]) -> Values:
    """In the order of `Kernel.tensors_in`."""
    changed = dict(values)
    for slot in slots:
        if slot.is_tensor and values[slot.name] is not None:
            items = [*map(change, _items(slot, values[slot.name]))]
            changed[slot.name] = items if slot.is_list else items[0]
    return changed


class _Call:
    """One call, less its tensors, which autograd has to be given one by one."""

    def __init__(self, kernel: Kernel, values: Values, run: Callable[[Values], Any]) -> None:
        self._kernel, self._run, self._contract = kernel, run, kernel.contract
        self._order = [*self._contract.given, *self._contract.outputs]
        tensor = sys.modules["torch"].Tensor
        self._slots = [slot for slot, v in kernel.tensors_in(values) if isinstance(v, tensor)]
        self._values = _map_tensors(
            self._order, values, lambda value: _HOLE if isinstance(value, tensor) else value
        )

    def _filled(self, tensors: Iterator[Any]) -> Values:
        return _map_tensors(self._order, self._values, lambda v: next(tensors) if v is _HOLE else v)

    def forward(self, tensors: Sequence[Any]) -> tuple[Any, ...]:
        """What has been written, in native order, and then the results."""
        contract, values = self._contract, self._filled(iter(tensors))
        parts = split(self._run(values), len(contract.outputs) + len(contract.results))
        made = dict(zip(contract.outputs, parts, strict=False))
        outputs = []
        for slot in contract.written:
            for given in _items(slot, values[slot.name]):
                is_tensor = isinstance(given, sys.modules["torch"].Tensor)
                outputs.append(given.detach() if is_tensor else made.get(slot))
        return (*outputs, *map(as_torch, parts[len(made) :]))

    def _sources(self) -> list[int]:
        """For each tensor, the position of the one that stands for it in the backward."""
        originals = iter(range(len(self._slots), 2 * len(self._slots)))
        return [next(originals) if s.access == "inout" else at for at, s in enumerate(self._slots)]

    def save(self, context: Any, tensors: Sequence[Any]) -> None:
        context.call = self
        if self._contract.backward:
            pairs = zip(self._slots, self._sources(), strict=True)
            context.save_for_backward(
                *(None if s.access == "out" else tensors[at] for s, at in pairs)
            )
        else:
            context.looks = [(tensor.shape, tensor.dtype) for tensor in tensors]

    def backward(self, context: Any, gradients: Sequence[Any]) -> list[Any]:
        contract, backward, needed = self._contract, self._kernel.backward, context.needs_input_grad
        if backward is None:
            torch = sys.modules["torch"]
            cause = next(each for each in gradients if isinstance(each, torch.Tensor))
            refuse = refusing_operator()
            return [
                refuse(cause, *look, contract.title) if is_needed and slot.access != "out" else None
                for slot, look, is_needed in zip(
                    self._slots, context.looks, needed[1:], strict=True
                )
            ]
        values = self._filled(iter(context.saved_tensors))
        outputs = [*contract.written, *contract.results]
        given = [
            gradient if gradient is None else gradient.contiguous()  # that of `sum` is not
            for slot, gradient in zip(outputs, gradients, strict=True)
            if slot.is_tensor and contract.may_be_floating(slot)
        ]
        found = self._kernel.gradients(values, given)
        results: list[Any] = [None] * (len(needed) - 1)
        for slot, at in zip(self._slots, self._sources(), strict=True):
            if needed[at + 1] and slot in found:
                results[at] = as_torch(found[slot])
        return results


@functools.cache
def _link_classes() -> tuple[Any, Any]:
    """The second has the form that `torch.func` needs, which makes each call much slower."""
    base: Any = sys.modules["torch"].autograd.Function

    class NativeKernel(base):  # type: ignore[misc]
        @staticmethod
        def forward(context: Any, call: _Call, *tensors: Any) -> Any:
            call.save(context, tensors)
            return call.forward(tensors)

        @staticmethod
        def backward(context: Any, *gradients: Any) -> Any:
            return None, *context.call.backward(context, gradients)

    class TransformedKernel(base):  # type: ignore[misc]
        generate_vmap_rule = True
        backward = staticmethod(NativeKernel.backward)

        @staticmethod
        def forward(call: _Call, *tensors: Any) -> Any:
            return call.forward(tensors)

        @staticmethod
        def setup_context(context: Any, inputs: Any, output: Any) -> None:
            inputs[0].save(context, inputs[1:])

    return NativeKernel, TransformedKernel


def _refuse(gradient: Any, shape: Any, dtype: Any, title: str) -> Any:
    raise RuntimeError(
        f"{title} has no gradient; give its contract a `backward`, or register one for "
        f"ffi.torch_op({title}), or detach its inputs"
    )


@functools.cache
def refusing_operator() -> Any:
    """An operator, since a compiler traces the backward pass before anybody has asked for it."""
    torch, namespace = sys.modules["torch"], __name__.rpartition(".")[0].replace(".", "_")
    name = f"{namespace}::no_gradient"
    torch.library.define(
        name, "(Tensor cause, SymInt[] shape, ScalarType dtype, str title) -> Tensor"
    )
    torch.library.impl(name, "default", _refuse)
    torch.library.register_fake(
        name, lambda cause, shape, dtype, _: cause.new_empty(shape, dtype=dtype)
    )
    return getattr(torch.ops, namespace).no_gradient.default
