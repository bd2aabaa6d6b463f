"""The Python that torch.compile traces in place of a wrapper, whose own code it cannot read.

Each call of a compiled function first checks all that the traced code has read. So that code reads
next to nothing: what can be worked out beforehand comes from a function that is not traced.
"""

from __future__ import annotations

import enum
import sys
import types
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from ..engine.untraced import break_graph_at
from ..objects.contracts.kernels import Kernel, Values
from .torch_schemas import CONVERTED, as_argument

OPERATORS: dict[str, Any] = {}  # by name, with any overload's
_KERNELS: dict[str, Kernel] = {}
_OUTSIDE: dict[str, Callable[..., Any]] = {}  # wrappers at which the graph breaks

_CLASSES: list[Any] = []  # torch.Tensor, once there is one
_NONE, _TENSORS, _INT, _OTHER = range(4)

Steps: TypeAlias = tuple[str, tuple[Any, ...], tuple[tuple[int, str], ...], int, tuple[int, ...]]
"""An operator; defaults to put after the call's own values; for each argument its place among those
and any kind to convert it to; how many values the operator returns; and the place of each output,
which is -1 for one that was not given.
"""


def _twin(*args: Any, **kwargs: Any) -> Any:
    given = (*args, *kwargs.values())
    steps = _steps("key", (*kwargs,), (*[_sort_of(v) for v in given],))
    return _follow(steps, given) if steps else _OUTSIDE["key"](*args, **kwargs)


def _sort_of(value: Any) -> str | int:
    """A constant, even for a number that the graph takes as an input. A string stands for itself."""
    if isinstance(value, (_CLASSES[0], list, tuple)):
        return _TENSORS
    if isinstance(value, enum.Enum):
        return _OTHER
    return (
        _NONE
        if value is None
        else _INT if isinstance(value, int) else value if type(value) is str else _OTHER
    )


def _follow(steps: Steps, given: Sequence[Any]) -> Any:
    name, defaults, sources, count, outputs = steps
    given = (*given, *defaults)
    value = OPERATORS[name](
        *[as_argument(kind, given[at]) if kind else given[at] for at, kind in sources]
    )
    parts = [*value] if count > 1 else [value] * count
    if -1 not in outputs:
        parts = [given[at] for at in outputs] + parts
    else:  # then the operator has made them all
        pairs = zip(outputs, parts)  # noqa: B905
        parts[: len(outputs)] = [part if at < 0 else _filled(given[at], part) for at, part in pairs]
    return (*parts,) if parts[1:] else parts[0] if parts else None


def _filled(output: Any, part: Any) -> Any:
    if output.shape != part.shape or output.dtype != part.dtype or output.device != part.device:
        raise ValueError("a given output differs from its contract in shape, dtype or device")
    return output.copy_(part)


def _steps(key: str, keywords: Sequence[str], sorts: Sequence[str | int]) -> Steps | None:
    """None for a call that is no operation of torch's, or an error."""
    kernel = _KERNELS[key]
    contract, count = kernel.contract, len(sorts) - len(keywords)
    names = [*(slot.name for slot in contract.given[:count]), *keywords]
    defaults = {n: value for n, value in kernel.parameters.defaults.items() if n not in names}
    places = {name: at for at, name in enumerate([*names, *defaults])}
    if len(sorts) != len(names) or sorted([*names, *defaults]) != sorted(contract.by_name):
        return None
    kinds = dict(zip(places, [*sorts, *map(_sort_of, defaults.values())], strict=True))
    for name, text in [
        (n, text) for n, text in kinds.items() if isinstance(text, str) and n in names
    ]:
        # The name of an enum's entry becomes its integer.
        defaults[name] = _fitted(kernel, name, text)
        places[name], kinds[name] = len(sorts) + len(defaults) - 1, _OTHER
    if {kinds[slot.name] for slot in contract.tensors} - {_NONE} != {_TENSORS}:
        return None
    return _planned(key, places, kinds, defaults)


def _fitted(kernel: Kernel, name: str, value: Any) -> Any:
    at = kernel.parameters.names.index(name)
    is_checked = isinstance(value, str) and at in kernel.parameters.checks
    return kernel.parameters.fitted(at, value) if is_checked else value


def _planned(key: str, places: dict[str, int], sorts: Values, defaults: Values) -> Steps:
    contract = _KERNELS[key].contract
    outputs = [-1 if sorts[s.name] == _NONE else places[s.name] for s in contract.outputs]
    fills = bool(outputs) and -1 not in outputs
    slots = [*contract.outputs, *contract.given] if fills else contract.given
    sources = (
        (places[slot.name], slot.kind * (slot.kind in CONVERTED and sorts[slot.name] != _INT))
        for slot in slots
    )
    count = len(contract.results) + (0 if fills else len(outputs))
    constants = (
        as_argument(contract.by_name[name].kind, value) for name, value in defaults.items()
    )
    return key + ".out" * fills, (*constants,), (*sources,), count, (*outputs,)


vars(_steps)["_dynamo_marked_constant"] = True  # as `torch.compiler.assume_constant_result` does


def call_operator(key: str, values: Values) -> Any:
    """It returns what the wrapper does."""
    values = {name: _fitted(_KERNELS[key], name, value) for name, value in values.items()}
    places = {name: at for at, name in enumerate(values)}
    sorts = {name: _sort_of(value) for name, value in values.items()}
    return _follow(_planned(key, places, sorts, {}), [*values.values()])


def attach(kernel: Kernel, key: str) -> None:
    """Each twin has code of its own, since that is where compiled graphs are kept and counted."""
    _CLASSES[:] = [sys.modules["torch"].Tensor]
    _KERNELS[key], _OUTSIDE[key] = kernel, break_graph_at(kernel.entry(kernel.call))
    constants = tuple(key if each == "key" else each for each in _twin.__code__.co_consts)
    code = _twin.__code__.replace(co_consts=constants, co_name=kernel.prototype.__name__)
    twin, attributes = types.FunctionType(code, globals()), vars(kernel.wrapper)
    del attributes["_torchdynamo_disable"]
    attributes["_torchdynamo_inline"] = twin
    # For `torch.compile(wrapper)` itself.
    attributes.update(_torchdynamo_orig_callable=twin, _torchdynamo_wrapper_id=id(kernel.wrapper))
