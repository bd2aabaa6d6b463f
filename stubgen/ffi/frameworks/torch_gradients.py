"""Calls of a kernel that autograd follows."""

from __future__ import annotations

import functools
import itertools
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..objects.contracts.kernels import Kernel, Place, Values, frozen, joined, split
from ..objects.contracts.slots import Contract, Slot
from . import torch_state

_PLAIN_RESULTS = ("Tensor", "int", "bool", "str", "dtype", "device")
_Spot = tuple[Slot, int | None]  # a place, less its tensor


def as_torch(value: Any) -> Any:
    """A result as torch's own, whatever the package's setting `tensors`."""
    torch = sys.modules["torch"]
    is_foreign = not isinstance(value, torch.Tensor) and hasattr(value, "__dlpack__")
    return torch.from_dlpack(value) if is_foreign else value


@functools.cache
def _obstacle(contract: Contract) -> str | None:
    for slot in contract.tensors:
        if not slot.access:
            return f"does not say whether {slot.name} is read or written"
    if any(slot.kind not in _PLAIN_RESULTS or slot.is_list for slot in contract.results):
        return "has a result that autograd cannot follow"
    if not (contract.results or contract.written):
        return "has no output through which a gradient could come back"
    return None


def call_with_gradients(
    kernel: Kernel, values: Values, places: Sequence[Place], run: Callable[[Values], Any]
) -> Any:
    """`run` makes the call itself, and returns what the wrapper does."""
    contract, tensor_class = kernel.contract, sys.modules["torch"].Tensor
    obstacle = _obstacle(contract)
    for slot, _, tensor in places:
        if slot.is_written and not isinstance(tensor, tensor_class):
            obstacle = f"writes to {slot.name}, which is no torch tensor here"
    if obstacle:
        raise RuntimeError(
            f"{contract.title} cannot take a tensor that requires grad, because it {obstacle}; "
            "pass tensor.detach() if no gradient is wanted"
        )
    overwritten = {id(tensor) for slot, _, tensor in places if slot.is_written}

    def lasting(slot: Slot, tensor: Any) -> Any:
        """An input that is also the output has to reach the backward as it was."""
        is_lost = not slot.is_written and slot in contract.saved and id(tensor) in overwritten
        return tensor.clone() if is_lost else tensor

    places = [(s, at, lasting(s, t)) for s, at, t in places if isinstance(t, tensor_class)]
    tensors = [tensor for _, _, tensor in places]
    written = [place for place in places if place[0].is_written]
    for slot, _, tensor in written:
        if slot.access == "inout" and slot in contract.saved:
            tensors.append(tensor.clone())  # the backward needs what it held before the call
        if tensor.requires_grad:
            tensor.copy_(tensor)  # where torch forbids such a write, it says so before it is made
    link = _link_classes()[torch_state.is_transformed()]
    outputs = link.apply(_Call(kernel, values, places, run), *tensors)
    for (_, _, tensor), alias in zip(written, outputs, strict=False):
        if alias.requires_grad:
            tensor.copy_(alias)  # the two are one memory, so this only joins them in the graph
    parts = list(outputs[len(written) :])
    for index, slot in enumerate(contract.outputs if written else ()):
        if values[slot.name] is not None:
            parts[index] = values[slot.name]
    return joined(parts)


def _with_tensors(values: Values, spots: Sequence[_Spot], tensors: Iterable[Any]) -> Values:
    values = dict(values)
    for (slot, index), tensor in zip(spots, tensors, strict=False):
        if index is None:
            values[slot.name] = tensor
        else:
            items = values[slot.name] = list(values[slot.name])
            items[index] = tensor
    return values


class _Call:
    """One call, less its tensors, which autograd has to be given one by one.

    Its outputs are the given tensors that it writes, and then all that the wrapper returns.
    """

    def __init__(
        self, kernel: Kernel, values: Values, places: Sequence[Place], run: Callable[[Values], Any]
    ) -> None:
        self._kernel, self._run, self._contract = kernel, run, kernel.contract
        self._spots = [(slot, index) for slot, index, _ in places]
        self._values = _with_tensors(frozen(values), self._spots, itertools.repeat(None))

    def forward(self, tensors: Sequence[Any]) -> tuple[Any, ...]:
        contract, values = self._contract, _with_tensors(self._values, self._spots, tensors)
        parts = split(self._run(values), len(contract.outputs) + len(contract.results))
        for index, slot in enumerate(contract.outputs):
            if values[slot.name] is not None:
                parts[index] = None
        pairs = zip(self._spots, tensors, strict=False)
        return (*[t.detach() for (slot, _), t in pairs if slot.is_written], *map(as_torch, parts))

    def _output_slots(self) -> list[Slot]:
        written = [slot for slot, _ in self._spots if slot.is_written]
        return [*written, *self._contract.outputs, *self._contract.results]

    def save(self, context: Any, tensors: Sequence[Any], outputs: Sequence[Any]) -> None:
        context.call, saved = self, self._contract.saved
        context.set_materialize_grads(False)  # so that an unused output shows
        context.looks = [(tensor.shape, tensor.dtype) for tensor in tensors]
        made = [
            (s, t)
            for s, t in zip(self._output_slots(), outputs, strict=True)
            if s.is_tensor and t is not None
        ]
        context.output_looks = {slot: (tensor.shape, tensor.dtype) for slot, tensor in made}
        clones, kept = iter(tensors[len(self._spots) :]), []
        for (slot, _), tensor in zip(self._spots, tensors, strict=False):
            if slot not in saved:
                tensor = None
            elif slot.is_written:  # a given output's version is about to change
                tensor = next(clones) if slot.access == "inout" else tensor.detach().clone()
            kept.append(tensor)
        given = [slot for slot, _ in self._spots]
        self._new = [slot for slot, _ in made if slot in saved and slot not in given]
        context.save_for_backward(*kept, *(tensor for slot, tensor in made if slot in self._new))

    def backward(self, context: Any, gradients: Sequence[Any]) -> list[Any]:
        slots, needed = self._output_slots(), context.needs_input_grad[1:]
        arrived = [(s, g) for s, g in zip(slots, gradients, strict=True) if g is not None]
        lost = [gradient for slot, gradient in arrived if self._kernel.unfollowed([slot])]
        found = self._found(context, dict(arrived)) if len(lost) < len(arrived) else {}
        results: list[Any] = [None] * len(needed)
        for at, (slot, _) in enumerate(self._spots):
            if needed[at] and slot.access != "out":
                results[at] = as_torch(found.get(slot))
                if lost:
                    zeros = refusing_operator()(lost, *context.looks[at], self._complaint(arrived))
                    results[at] = zeros if results[at] is None else zeros + results[at]
        return results

    def _found(self, context: Any, arrived: dict[Slot, Any]) -> dict[Slot, Any]:
        saved, some = context.saved_tensors, next(iter(arrived.values()))
        values = _with_tensors(self._values, self._spots, saved)
        values |= {s.name: t for s, t in zip(self._new, saved[len(self._spots) :], strict=True)}
        given = {  # that of `sum` is not contiguous
            slot: (
                arrived[slot].contiguous()
                if slot in arrived
                else some.new_zeros(shape, dtype=dtype)
            )
            for slot, (shape, dtype) in context.output_looks.items()
            if (slot, True) in self._contract.backward_takes
        }
        return self._kernel.gradients(values, given)

    def refuse_forward_mode(self) -> None:
        raise NotImplementedError(
            f"{self._contract.title} cannot be differentiated in forward mode; "
            "use reverse mode, such as `backward` or `jacrev`"
        )

    def _complaint(self, arrived: Sequence[tuple[Slot, Any]]) -> str:
        title = self._contract.title
        if self._contract.backward:
            return self._kernel.lost_gradient([slot for slot, _ in arrived])
        return (
            f"{title} has no gradient; give its contract a `backward`, or register one for "
            f"ffi.torch_op({title}), or detach its inputs"
        )


@functools.cache
def _link_classes() -> tuple[Any, Any]:
    """The second has the form that `torch.func` needs, which makes each call much slower."""
    base: Any = sys.modules["torch"].autograd.Function

    class NativeKernel(base):  # type: ignore[misc]
        @staticmethod
        def forward(context: Any, call: _Call, *tensors: Any) -> Any:
            outputs = call.forward(tensors)
            call.save(context, tensors, outputs)
            return outputs

        @staticmethod
        def backward(context: Any, *gradients: Any) -> Any:
            return None, *context.call.backward(context, gradients)

        @staticmethod
        def jvp(context: Any, *tangents: Any) -> None:
            context.call.refuse_forward_mode()

    class TransformedKernel(base):  # type: ignore[misc]
        generate_vmap_rule = True
        backward, jvp = staticmethod(NativeKernel.backward), staticmethod(NativeKernel.jvp)

        @staticmethod
        def forward(call: _Call, *tensors: Any) -> Any:
            return call.forward(tensors)

        @staticmethod
        def setup_context(context: Any, inputs: Any, output: Any) -> None:
            inputs[0].save(context, inputs[1:], output)

    return NativeKernel, TransformedKernel


def _zeros(lost: Sequence[Any], shape: Any, dtype: Any, complaint: str) -> Any:
    return lost[0].new_zeros(shape, dtype=dtype)


def _refuse(lost: Sequence[Any], shape: Any, dtype: Any, complaint: str) -> Any:
    # A compiled graph passes zeros for an output that the loss does not depend on.
    if any(gradient.any() for gradient in lost):
        raise RuntimeError(complaint)
    return _zeros(lost, shape, dtype, complaint)


@functools.cache
def refusing_operator() -> Any:
    """An operator, since a compiler traces the backward pass before anybody has asked for it."""
    torch, namespace = sys.modules["torch"], __name__.rpartition(".")[0].replace(".", "_")
    name = f"{namespace}::no_gradient"
    torch.library.define(
        name, "(Tensor[] lost, SymInt[] shape, ScalarType dtype, str why) -> Tensor"
    )
    torch.library.impl(name, "default", _refuse)
    torch.library.register_fake(name, _zeros)
    return getattr(torch.ops, namespace).no_gradient.default
