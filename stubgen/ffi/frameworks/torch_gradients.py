"""Calls of a kernel that autograd follows."""

from __future__ import annotations

import functools
import itertools
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..objects.contracts.kernels import Kernel, Place, Values, joined, split
from ..objects.contracts.slots import Contract, Slot
from . import torch_state

_PLAIN_RESULTS = ("Tensor", "int", "float", "bool", "str", "dtype", "device")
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
        return "has a result in which autograd cannot follow tensors"
    return None


def call_with_gradients(
    kernel: Kernel, values: Values, places: Sequence[Place], run: Callable[[Values], Any]
) -> Any:
    """`run` makes the call itself, and returns what the wrapper does."""
    contract, tensor_class = kernel.contract, sys.modules["torch"].Tensor
    if obstacle := _obstacle(contract):
        raise RuntimeError(
            f"{contract.title} cannot take a tensor that requires grad, because it {obstacle}; "
            "complete its contract, or pass tensor.detach()"
        )
    places = [place for place in places if isinstance(place[2], tensor_class)]
    tensors = [tensor for _, _, tensor in places]
    written = [place for place in places if place[0].is_written]
    for slot, _, tensor in written:
        if slot.access == "inout" and contract.backward:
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
        self._values = _with_tensors(values, self._spots, itertools.repeat(None))

    def forward(self, tensors: Sequence[Any]) -> tuple[Any, ...]:
        contract, values = self._contract, _with_tensors(self._values, self._spots, tensors)
        parts = split(self._run(values), len(contract.outputs) + len(contract.results))
        for index, slot in enumerate(contract.outputs):
            if values[slot.name] is not None:
                parts[index] = None
        pairs = zip(self._spots, tensors, strict=False)
        return (*[t.detach() for (slot, _), t in pairs if slot.is_written], *map(as_torch, parts))

    def _sources(self) -> list[int]:
        """For each tensor, the position of the one that stands for it in the backward."""
        clones = itertools.count(len(self._spots))
        return [
            next(clones) if s.access == "inout" else at for at, (s, _) in enumerate(self._spots)
        ]

    def save(self, context: Any, tensors: Sequence[Any]) -> None:
        context.call = self
        if self._contract.backward:
            pairs = zip(self._spots, self._sources(), strict=True)
            context.save_for_backward(
                *[None if s.access == "out" else tensors[at] for (s, _), at in pairs]
            )
        else:
            context.looks = [(tensor.shape, tensor.dtype) for tensor in tensors]

    def backward(self, context: Any, gradients: Sequence[Any]) -> list[Any]:
        contract, slots = self._contract, [slot for slot, _ in self._spots]
        needed = context.needs_input_grad[1:]
        if not contract.backward:
            cause, refuse = (
                next(each for each in gradients if each is not None),
                refusing_operator(),
            )
            return [
                refuse(cause, *look, contract.title) if is_needed and slot.access != "out" else None
                for slot, look, is_needed in zip(slots, context.looks, needed, strict=True)
            ]
        outputs = [
            *(slot for slot in slots if slot.is_written),
            *contract.outputs,
            *contract.results,
        ]
        # That of `sum` is not contiguous.
        given = {
            s: g.contiguous() for s, g in zip(outputs, gradients, strict=True) if g is not None
        }
        found = self._kernel.gradients(
            _with_tensors(self._values, self._spots, context.saved_tensors), given
        )
        results: list[Any] = [None] * len(needed)
        for slot, at in zip(slots, self._sources(), strict=True):
            if needed[at] and slot in found:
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
