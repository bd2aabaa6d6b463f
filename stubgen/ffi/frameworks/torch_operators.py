"""Kernels as torch's operators.

Each is registered as soon as both torch and its bindings are imported, so that a saved program
finds it. Its `default` form returns new outputs, and its `out` form takes them first and fills them.
One that may be given nothing to write to has a companion, `NAME__pure`, for that case.
"""

from __future__ import annotations

import functools
import itertools
import re
import sys
import weakref
from collections.abc import Callable
from typing import Any

from ..engine.untraced import tell_torch
from ..native.locks import process_lock
from ..objects.contracts.kernels import Kernel, Values, joined, split
from ..objects.contracts.matching import Match
from ..objects.contracts.overlap import Facts
from ..objects.contracts.slots import Slot
from . import torch_dtypes, torch_inductor, torch_state, torch_twins
from .arrival import Watcher
from .torch_boxes import box_type
from .torch_gradients import as_torch, call_with_gradients, refusing_operator
from .torch_schemas import schema
from .torch_vmap import by_loop
from .torch_writes import functionalize

# Ours is registered for each device, which leaves torch's key "Autograd" free for a user's formula.
_AUTOGRAD_KEYS = [
    f"Autograd{each}" for each in ("CPU", "CUDA", "XPU", "MPS", "PrivateUse1", "Meta")
]

_waiting: list[weakref.ref[Kernel]] = []
_lock = process_lock("torch operators")


def declare(kernel: Kernel) -> None:
    _waiting.append(weakref.ref(kernel))
    if "torch" not in sys.modules:
        _watcher.start()
    elif not getattr(sys.modules["torch"].__spec__, "_initializing", False):
        _register_waiting()


def _register_waiting() -> None:
    tell_torch()
    with _lock:
        while _waiting:
            kernel = _waiting.pop(0)()
            try:
                if kernel and not obstacle(kernel):
                    kernel.torch_operator = Operator(kernel)
            except (AttributeError, RuntimeError, TypeError) as error:  # no import may fail for it
                assert kernel
                kernel.torch_refusal = f"this torch does not take it ({error}); upgrade torch"


_watcher = Watcher("torch", _register_waiting)


def obstacle(kernel: Kernel) -> str | None:
    has_objects = any(slot.kind == "object" for slot in kernel.contract.params)
    if not kernel.obstacle and has_objects and not box_type():
        return "this torch's operators take no objects; upgrade torch"
    return kernel.obstacle or kernel.torch_refusal


def operator_of(kernel: Kernel) -> Operator | None:
    if kernel.torch_operator is None:
        _register_waiting()
    operator: Operator | None = kernel.torch_operator
    return operator


def torch_op(function: Callable[..., Any]) -> Any:
    """The operator of a function or a method that has a contract, for `torch.library`."""
    if "torch" not in sys.modules:
        raise RuntimeError("torch_op needs torch; import it first")
    title = getattr(function, "__qualname__", repr(function))
    if (kernel := getattr(function, "_kernel_", None)) is None:
        raise TypeError(
            f"{title} has no contract; give the access of its tensors in C++ or an overlay"
        )
    if not operator_of(kernel):
        raise TypeError(f"{title} is no operator, because {obstacle(kernel)}")
    return kernel.torch_operator.default


def _looks(tensor: Any) -> Facts | None:
    """For a tensor with no memory."""
    if not isinstance(tensor, sys.modules["torch"].Tensor):
        return None
    is_concrete = all(type(number) is int for number in (*tensor.shape, *tensor.stride()))
    device = None if tensor.is_meta else f"{tensor.device.type}:{tensor.device.index or 0}"
    if device and sys.modules["torch"].version.hip:
        device = device.replace("cuda", "rocm")
    device = device and device.replace("xpu", "oneapi").replace("mps", "metal")
    strides = tensor.stride() if is_concrete else None
    return Facts(torch_dtypes.name_of(tensor.dtype), tuple(tensor.shape), strides, device)


class Operator:
    def __init__(self, kernel: Kernel) -> None:
        torch, contract = sys.modules["torch"], kernel.contract
        self._kernel, self._contract = kernel, contract
        # With this prefix, it clashes with no operator that a package registers by hand.
        namespace = _plain_name(f"ffi_{kernel.prototype.__module__}")
        self._library = torch.library.Library(namespace, "FRAGMENT")
        base = f"{namespace}::{_plain_name(kernel.public_name)}"
        names = itertools.chain([base], (f"{base}_{number}" for number in itertools.count(2)))
        self._name = next(itertools.filterfalse(torch._C._dispatch_has_kernel, names))
        self.default = self._define(self._name, contract.given, gives_outputs=True)
        written = [slot for slot in contract.given if slot.is_written]
        if written and all(slot.is_optional or slot.is_list for slot in written):
            self._define(f"{self._name}__pure", contract.given, True, writes=False)
        if contract.outputs:
            self._define(f"{self._name}.out", [*contract.outputs, *contract.given], False)
        refusing_operator()
        torch_twins.attach(kernel, self._name)

    def call(self, values: Values) -> Any:
        return torch_twins.call_operator(self._name, values)

    def has_users_formula(self) -> bool:
        # Asking the dispatcher would take a tenth of a recorded call.
        return f"{self._name.replace('::', '/')}/Autograd" in sys.modules["torch"].library._impls

    def _define(
        self, name: str, slots: list[Slot], gives_outputs: bool, writes: bool = True
    ) -> Any:
        torch, kernel, library = sys.modules["torch"], self._kernel, self._library
        count = len(self._contract.outputs) + len(self._contract.results)
        dropped = 0 if gives_outputs else len(self._contract.outputs)
        names = [slot.name for slot in slots]
        tags = torch.Tag.needs_exact_strides, torch.Tag.pt2_compliant_tag
        signature = schema(kernel, slots, count - dropped, writes)
        library.define(name.partition("::")[2] + signature, tags=tags)
        operator = torch_twins.OPERATORS[name] = torch._library.utils.lookup_op(name)

        def returning(action: Callable[[Values], Any], values: Values) -> Any:
            return joined(split(action(values), count)[dropped:])

        def entry(action: Callable[[Values], Any]) -> Any:
            """It makes a plain call in C, so a compiled graph never passes through Python."""
            order = None if gives_outputs else names
            return kernel.entry(functools.partial(returning, action), order, _own_copy)

        def fake(*args: Any) -> Any:
            values = kernel.parameters.defaults | dict(zip(names, args, strict=False))
            return returning(self._fake, values)

        library.impl(operator, entry(self._run), "CompositeExplicitAutograd")
        following = entry(self._follow_gradients)
        for key in _AUTOGRAD_KEYS:
            library.impl(operator, following, key)
        torch.library.register_fake(name, fake, lib=library)
        torch.library.register_vmap(name, functools.partial(by_loop, operator, slots), lib=library)
        if writes and any(slot.is_written for slot in slots):
            mode = torch._subclasses.functional_tensor.FunctionalTensorMode
            rule = functools.partial(functionalize, slots)
            torch.library.register_torch_dispatch(name, mode, rule, lib=library)
        return operator

    def _run(self, values: Values) -> Any:
        count = len(self._contract.outputs)
        parts = split(self._kernel.run(values), count + len(self._contract.results))
        return joined([*map(as_torch, parts[:count]), *map(_own_copy, parts[count:])])

    def _follow_gradients(self, values: Values) -> Any:
        torch, contract = sys.modules["torch"], self._contract
        places = self._kernel.tensors_in(values)
        if not torch_state.needs_gradient([tensor for _, _, tensor in places]):
            return self._below_autograd(values)
        if not self.has_users_formula():
            return call_with_gradients(self._kernel, values, places, self._below_autograd)
        arguments = [values[slot.name] for slot in contract.given]
        value = self.default._op_dk(torch._C.DispatchKey.Autograd, *arguments)
        parts = split(value, len(contract.outputs) + len(contract.results))
        for index, slot in enumerate(contract.outputs):
            if values[slot.name] is not None:
                parts[index] = values[slot.name].copy_(parts[index])
        return joined(parts)

    def _below_autograd(self, values: Values) -> Any:
        torch = sys.modules["torch"]
        with torch._C._AutoDispatchBelowAutograd():
            value = self.call(values)
        # The native call sees only the tensors inside a subclass's.
        torch.autograd.graph.increment_version(
            [tensor for slot, _, tensor in self._kernel.tensors_in(values) if slot.is_written]
        )
        return value

    def _new(self, slot: Slot, values: Values, match: Match, unknown: Any = None) -> Any:
        beside, example = self._kernel.example_for(slot, values)
        example = sys.modules["torch"].empty(0) if example is None else example
        is_beside = beside and self._contract.is_placed(beside) == self._contract.is_placed(slot)
        return example.new_empty(
            match.shape_of(slot, unknown),
            dtype=torch_dtypes.named(match.dtype_of(slot)),
            device=(
                "cpu" if slot.devices == ["cpu"] and not (is_beside or example.is_meta) else None
            ),
        )

    def _fake(self, values: Values) -> Any:
        def unknown() -> Any:
            return sys.modules["torch"].library.get_ctx().new_dynamic_size()

        torch_inductor.add_pass()  # it is imported late, and runs this before it compiles a call
        places = self._kernel.tensors_in(values)
        shared = [
            (s, t)
            for s, _, t in places
            if s.is_written or s.devices != ["cpu"] or self._contract.is_placed(s)
        ]
        if len({tensor.is_meta for _, tensor in shared}) > 1:  # a real one would get no values
            meta, real = (
                next(s.name for s, t in shared if t.is_meta == is_so) for is_so in (True, False)
            )
            raise ValueError(
                f"{self._contract.title}: {meta} is on the meta device, but {real} is not"
            )
        contract, match = self._contract, Match(self._contract, values, _looks)
        slots = [*contract.outputs, *contract.results]
        given = [values.get(slot.name) for slot in slots]
        return joined(
            [
                self._new(s, values, match, unknown) if v is None else v
                for s, v in zip(slots, given, strict=True)
            ]
        )


def _plain_name(text: str) -> str:
    return re.sub(r"\W", "_", text, flags=re.ASCII)


def _own_copy(result: Any) -> Any:
    """A compiled graph writes to an operator's results, which the library may still be using."""
    return as_torch(result).clone()
