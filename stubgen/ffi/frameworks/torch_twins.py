"""The Python that torch.compile traces in place of a wrapper, whose own code it cannot read."""

from __future__ import annotations

import sys
import types
from collections.abc import Callable
from typing import Any

from ..engine.untraced import break_graph_at
from ..objects.contracts.kernels import Kernel, Values, split
from .torch_schemas import as_argument

_TWINS: dict[str, Callable[..., Any]] = {}


def _relay(*args: Any, **kwargs: Any) -> Any:
    return _TWINS["key"](*args, **kwargs)


def attach(wrapper: Any, twin: Callable[..., Any], key: str) -> None:
    """torch.compile looks for a method's closure in the wrong function, so a relay has none.

    Each has code of its own, too, since that is where compiled graphs are kept and counted.
    """
    _TWINS[key], code = twin, _relay.__code__
    constants = tuple(key if each == "key" else each for each in code.co_consts)
    relay = types.FunctionType(
        code.replace(co_consts=constants, co_name=wrapper.__name__), globals()
    )
    del vars(wrapper)["_torchdynamo_disable"]
    vars(wrapper).update(
        _torchdynamo_inline=relay,
        _torchdynamo_orig_callable=relay,  # these two are for `torch.compile(wrapper)` itself
        _torchdynamo_wrapper_id=id(wrapper),
    )


def calls_of(kernel: Kernel, default: Any, out: Any, allocate: Callable[[Values], Values]) -> Any:
    """A call of the operator that returns what the wrapper does, and the wrapper for torch.compile.

    That traces both, and guards each call on all that they read. So they read only constants.
    """
    contract, tensor = kernel.contract, sys.modules["torch"].Tensor
    given = tuple((slot.name, slot.kind) for slot in contract.given)
    outputs, count = tuple(slot.name for slot in contract.outputs), len(contract.results)
    names = tuple(name for name, _ in given)
    places = tuple(slot.name for slot in contract.params if slot.is_tensor)
    defaults, outside = kernel.parameters.defaults, kernel.entry(kernel.call)

    def call(values: Values) -> Any:
        arguments = [as_argument(kind, values[name]) for name, kind in given]
        absent = [name for name in outputs if values[name] is None]
        if len(absent) == len(outputs):
            return default(*arguments)
        if absent:
            values = allocate(values)
        filled = [values[name] for name in outputs]
        parts = filled + split(out(*filled, *arguments), count)
        return parts[0] if len(parts) == 1 else tuple(parts)

    def twin(*args: Any, **kwargs: Any) -> Any:
        named = dict(zip(names, args))  # noqa: B905
        values = {**defaults, **named, **kwargs}
        fits = len(values) == len(names) + len(outputs) and len(args) <= len(names)
        if fits and all(name in values for name in names) and not any(n in named for n in kwargs):
            items = [
                values[n] if isinstance(values[n], (list, tuple)) else [values[n]] for n in places
            ]
            present = [item for each in items for item in each if item is not None]
            if present and all(isinstance(item, tensor) for item in present):
                return call(values)
        return outside(*args, **kwargs)  # which is no operation of torch's, or an error

    break_graph_at(outside)
    return call, twin
