"""A function with a contract, and its wrapper."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from ...engine.current import engine
from ...engine.untraced import untraced
from ...engine.values.access import Declared, is_declared, undeclared
from ...engine.values.producers import Producer
from ...engine.values.rules import RULES
from ...engine.wording import reword
from ...engine.wrappers import Adopt, Parameters, Resolve, python_wrapper, warn_of_deprecation
from . import arrays, tables
from .matching import Match
from .slots import Contract, Slot

Values: TypeAlias = dict[str, Any]
"""A call's arguments by name."""
Place: TypeAlias = tuple[Slot, int | None, Any]
"""What stands in the place of one tensor, with its index if it is in a list."""
Family: TypeAlias = dict[str, "Kernel"]
"""The kernels among which one finds its backward, by native name."""


def bind(
    prototype: Any,
    resolve: Resolve,
    name: str,
    family: Family,
    adopt: Adopt | None = None,
    is_native: bool = True,
) -> Any:
    """The wrapper of any generated `def`. Unless `is_native`, `resolve` gives Python code."""
    prototype._native_name_ = name  # for the wording of errors
    if not hasattr(prototype, "_contract_"):
        return (engine.bind if is_native else python_wrapper)(prototype, resolve, adopt)
    family[name] = Kernel(prototype, resolve, name, family, adopt, is_native)
    for framework in Producer.__subclasses__():
        framework.declare(family[name])
    return family[name].wrapper


def as_declared(slots: Sequence[Slot], arguments: Sequence[Any]) -> list[Any]:
    """The arguments of those parameters, each with what the function does to its tensors."""
    pairs = zip(slots, arguments, strict=True)
    return [
        Declared(undeclared(v), slot.use) if slot.access and v is not None else v
        for slot, v in pairs
    ]


def joined(parts: Sequence[Any]) -> Any:
    """As a function gives them: nothing, one value, or a tuple."""
    return tuple(parts) if len(parts) > 1 else parts[0] if parts else None


def split(value: Any, count: int) -> list[Any]:
    return list(value) if count > 1 else [value] * count


def frozen(values: Values) -> Values:
    """For a backward pass, by when the caller may have changed a list."""
    return {name: [*value] if type(value) is list else value for name, value in values.items()}


class Kernel:
    torch_operator: Any = None  # these two are set by frameworks/torch_operators.py
    torch_refusal: str | None = None

    def __init__(
        self,
        prototype: Any,
        resolve: Resolve,
        name: str,
        family: Family,
        adopt: Adopt | None,
        is_native: bool,
    ) -> None:
        self.prototype, self._name, self._family, self._adopt = prototype, name, family, adopt
        self._resolve, self._is_native = resolve, is_native and not adopt
        self.wrapper = self._quiet = self.entry(self.call)
        if hasattr(prototype, "__deprecated__"):
            self.wrapper = _warning(self._quiet, prototype)
        vars(self.wrapper)["_kernel_"] = self

    @functools.cached_property
    def contract(self) -> Contract:
        return Contract(self.prototype)

    @functools.cached_property
    def parameters(self) -> Parameters:
        return Parameters(self.prototype)

    @functools.cached_property
    def function(self) -> Any:
        return self._resolve()

    @property
    def public_name(self) -> str:
        """Under which a saved program looks for it, within its module."""
        return "_".join(filter(None, [self.contract.title, getattr(self.prototype, "_build_", "")]))

    @property
    def obstacle(self) -> str | None:
        """Why it cannot be an operator."""
        return "it is a constructor; call it outside" if self._adopt else self.contract.obstacle

    @property
    def backward(self) -> Kernel | None:
        if not (name := self.contract.backward):
            return None
        name = name if "." in name else self._name[: self._name.rfind(".") + 1] + name
        if name not in self._family:
            raise RuntimeError(f"{self.contract.title} needs {name}; bind the two in one module")
        return self._family[name]

    @property
    def native_function(self) -> Any:
        if not self._is_native:
            raise TypeError(
                f"{self.contract.title} is looked up at each call, so it cannot be compiled in"
            )
        return self.function

    def gradients(self, values: Values, of_outputs: Mapping[Slot, Any]) -> dict[Slot, Any]:
        """Of the floating inputs. `values` has what the backward takes, results included."""
        contract, backward = self.contract, self.backward
        assert backward
        receiver = [values[slot.name] for slot in contract.params[: contract.has_receiver]]
        taken = (
            of_outputs.get(s) if grad else values.get(s.name) for s, grad in contract.backward_takes
        )
        value = backward._quiet(*receiver, *taken)
        inputs = (slot for slot in contract.params if slot.access in ("in", "inout"))
        floating = [*filter(contract.may_be_floating, inputs)]
        return dict(zip(floating, split(value, len(floating)), strict=True))

    def unfollowed(self, outputs: Iterable[Slot]) -> list[Slot]:
        """Those of whose gradients no backward takes account."""
        return [slot for slot in outputs if (slot, True) not in self.contract.backward_takes]

    def lost_gradient(self, outputs: Iterable[Slot]) -> str:
        """The message if the loss depends on such an output."""
        name, title = self.unfollowed(outputs)[0].name, self.contract.title
        return f"{title} has no gradient through {name}; have its backward take one, or detach that"

    def entry(
        self,
        in_doubt: Callable[[Values], Any],
        order: list[str] | None = None,
        copy: Callable[[Any], Any] | None = None,
    ) -> Any:
        """A function that makes a plain call itself, and leaves any other to `in_doubt`.

        With an `order` it takes all its parameters by position, and returns no output. With `copy`,
        the results are memory that the library has no more hold of.
        """

        @functools.cache
        def parameters() -> Parameters:
            return self.parameters.by_position(order) if order else self.parameters

        @functools.wraps(self.prototype)
        def in_python(*args: Any, **kwargs: Any) -> Any:
            taken = parameters()
            return in_doubt(dict(zip(taken.names, taken.in_order(args, kwargs), strict=True)))

        def plan() -> tuple[Parameters, Any, tuple[object, ...]]:
            contract, names = self.contract, parameters().names
            packed = tables.Tables(contract, names)
            native = [names.index(slot.name) for slot in contract.params]
            counts = len(contract.params), len(contract.results)
            judge = functools.partial(self._judge_results, copy)
            return (
                parameters(),
                self.function,
                (native, packed.slots, packed.pool, *counts, not order, judge, parameters().finish),
            )

        untraced(in_python)
        texts = [*self.prototype._contract_[0], *self.prototype._contract_[1]]
        # Each name of a length but the first of its tensor follows a space.
        is_small = len(texts) < tables.MOST and (
            sum(text.count(" ") for text in texts) <= tables.MOST
            or len(tables.length_names(self.contract)) <= tables.MOST
        )
        return engine.bind_contract(in_python, plan) if self._is_native and is_small else in_python

    def tensors_in(self, values: Values) -> list[Place]:
        places: list[Place] = []
        for slot in self.contract.tensors:
            value = values[slot.name]
            if slot.is_list and isinstance(value, Sequence):
                places += [(slot, index, item) for index, item in enumerate(value)]
            elif value is not None:
                places.append((slot, None, value))
        return places

    def call(self, values: Values) -> Any:
        """What the wrapper does."""
        for slot in self.contract.params:
            if slot.access and is_declared(type(values[slot.name])):
                if slot.is_written:
                    cause = f"{slot.name} is written to, so it cannot be given with as_input"
                    raise ValueError(f"{self.contract.title}: {cause}")
                values[slot.name] = undeclared(values[slot.name])
        places = self.tensors_in(values)
        for producer in {RULES[type(tensor)][2]: None for _, _, tensor in places}:
            if (
                producer
                and (value := producer.call_kernel(self, values, places)) is not NotImplemented
            ):
                return value
        return self.run(values)

    def call_by_name(self, values: Values) -> Any:
        outputs = {slot.name: values[slot.name] for slot in self.contract.outputs}
        return self._quiet(*[values[slot.name] for slot in self.contract.given], **outputs)

    def fitted(self, values: Values) -> Values:
        """The arguments after the checks that any wrapper makes."""
        names = self.parameters.names
        checked = self.parameters.checked(tuple(values[name] for name in names))
        return dict(zip(names, checked, strict=True))

    def run(self, values: Values) -> Any:
        """Check, allocate and call, with no framework in the way."""
        values = self.fitted(values)
        match = Match(self.contract, values, _look)
        values = self.with_outputs(values, match)
        results = self.invoke(values, match)
        return joined([*(values[slot.name] for slot in self.contract.outputs), *results])

    def with_outputs(self, values: Values, match: Match) -> Values:
        contract, made = self.contract, {}
        for output in (slot for slot in contract.outputs if values[slot.name] is None):
            slot, example = self.example_for(output, values)
            is_beside = slot and contract.is_placed(slot) == contract.is_placed(output)
            devices = output.devices or (contract.devices if contract.is_placed(output) else [])
            device = None if is_beside or not devices else devices[0]
            if device not in (None, "cpu") and not (slot and not slot.devices):
                raise ValueError(
                    f"{contract.title}: no argument says which {device} device {output.name} is for; pass {output.name}"
                )
            shape, dtype = match.shape_of(output), match.dtype_of(output)
            made[output.name] = arrays.empty(
                example, shape, dtype, device if device == "cpu" else None
            )
        return values | made

    def example_for(self, output: Slot, values: Values) -> tuple[Slot | None, Any]:
        """The argument whose framework and device a new tensor gets."""
        present = {slot: tensor for slot, _, tensor in reversed(self.tensors_in(values))}
        slot = next((each for each in self.contract.examples_for(output) if each in present), None)
        return slot, slot and present[slot]

    def invoke(self, values: Values, match: Match) -> list[Any]:
        """The results of the native call, whose arguments have been matched and are all there."""
        params = self.contract.params
        arguments = as_declared(params, [values[slot.name] for slot in params])
        first = int(bool(self._adopt))
        try:
            value = self.function(*arguments[first:])
        except (TypeError, ValueError) as error:
            reword(error, self.prototype, [slot.name for slot in params[first:]], arguments[first:])
            raise
        if self._adopt:
            self._adopt(arguments[0], value)
            return []
        return self._checked_results(self.parameters.finished(value), match)

    def _checked_results(self, value: Any, match: Match) -> list[Any]:
        results = split(value, len(self.contract.results))
        match.check_results(results)
        return results

    def _judge_results(self, copy: Callable[[Any], Any] | None, value: Any, *arguments: Any) -> Any:
        values = dict(zip(self.contract.by_name, arguments, strict=True))
        results = self._checked_results(value, Match(self.contract, values, _look))
        return joined([*map(copy, results)] if copy else results)


def _warning(function: Any, prototype: Any) -> Any:
    @functools.wraps(prototype)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        warn_of_deprecation(prototype)
        return function(*args, **kwargs)

    return untraced(wrapper)


def _look(value: Any) -> Any:
    return arrays.facts_of(undeclared(value))
