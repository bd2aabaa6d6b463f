"""What a backward takes from the call of its kernel."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeVar

from stubgen.schema import model
from stubgen.schema.contracts import meaning
from stubgen.schema.contracts.meaning import TENSOR, kind_of
from stubgen.schema.model import Param, Signature

_Item = TypeVar("_Item", model.Function, model.Method)


class Mismatch(Exception):
    """Why a function cannot be the backward."""


def backward_name(name: str, backward: str) -> str:
    """The backward of a global function may be named without their common prefix."""
    return backward if "." in backward else name[: name.rfind(".") + 1] + backward


def with_sources(items: Mapping[str, _Item]) -> dict[str, _Item]:
    """Functions that are bound side by side, each knowing what its sound backward takes."""
    linked = dict(items)
    for name, item in items.items():
        if (signature := item.signature) and signature.backward:
            sources = sources_of(
                signature, items[backward_name(name, signature.backward)].signature
            )
            linked[name] = item._replace(signature=signature._replace(backward_takes=sources))
    return linked


def sources_of(forward: Signature, backward: Signature | None) -> tuple[int, ...]:
    """For each parameter that it is given: a place among the forward's parameters and then its
    results, or ``~place`` for the gradient of what is there.
    """
    if backward is None:
        raise Mismatch("its parameters are unknown")
    taken = _taken(forward, backward)
    results = meaning.results_of(forward)
    kinds = [*(kind_of(param.type) for param in forward.params), *(kind for kind, _ in results)]
    described = [*map(meaning.description_of, forward.params), *(each for _, each in results)]
    names = [param.name for param in forward.params]
    names += ["result"] if len(results) == 1 else [f"result{n}" for n in range(len(results))]
    inputs = [at for at, param in enumerate(forward.params) if param.access != "out"]
    outputs = [at for at, param in enumerate(forward.params) if param.access in ("out", "inout")]
    outputs += (at for at in range(len(forward.params), len(kinds)) if kinds[at].startswith(TENSOR))
    outputs = [at for at in outputs if meaning.may_be_floating(described[at], forward.params)]

    sources = [*(~at for at in outputs), *inputs]
    is_in_order = len(taken) == len(sources) and not any(
        param.name and param.name in names and names.index(param.name) != source
        for param, source in zip(taken, sources, strict=True)
    )
    if not is_in_order:
        sources = [_source_named(param.name, names, outputs) for param in taken]
    if len(set(sources)) < len(sources) or min(sources, default=0) >= 0:
        raise Mismatch("it has to take at least one gradient, and each only once")
    for param, source in zip(taken, sources, strict=True):
        kind = kinds[max(source, ~source)].removesuffix("?")
        if kind_of(param.type).removesuffix("?") != kind:
            raise Mismatch(f"its {param.name or 'parameter'} is {kind_of(param.type)}, not {kind}")
    return tuple(sources)


def _source_named(name: str | None, names: Sequence[str | None], outputs: Sequence[int]) -> int:
    if name and name in names:
        return names.index(name)
    for at in outputs:
        if len(outputs) == 1 or name in _gradient_names(names[at]):
            return ~at
    raise Mismatch(f"{name or 'a parameter'} is neither a parameter nor an output's gradient")


def _gradient_names(name: str | None) -> tuple[str, ...]:
    return f"grad_{name}", f"{name}_grad", f"d{name}"


def _check_order(given: Sequence[Param], inputs: Sequence[Param]) -> None:
    """Gradients go by position, so two of one shape would change places unnoticed."""
    for gradient, own in zip(given, inputs, strict=False):  # the rest are returned
        is_misplaced = any(gradient.name in _gradient_names(other.name) for other in inputs)
        if is_misplaced and gradient.name not in _gradient_names(own.name):
            raise Mismatch(f"its {gradient.name} stands where the gradient of {own.name} belongs")


def _taken(forward: Signature, backward: Signature) -> list[Param]:
    """Its parameters but for the gradients that it gives, of which it has to have the right number."""
    for which, signature in ("the forward", forward), ("it", backward):
        for param in signature.params:
            if meaning.may_hold_tensors(param.type) and not param.access:
                raise Mismatch(
                    f"{which} does not say whether {param.name or 'a tensor'} is read or written"
                )
    floating = [
        param
        for param in forward.params
        if param.access and meaning.may_be_floating(meaning.description_of(param), forward.params)
    ]
    if any(kind_of(param.type).removesuffix("?") != TENSOR for param in floating):
        raise Mismatch("a list or a map of tensors cannot have a gradient")
    made = meaning.allocated(backward.params)
    taken = [param for index, param in enumerate(backward.params) if index not in made]
    if written := next((param for param in taken if param.access in ("out", "inout")), None):
        raise Mismatch(f"it writes to {written.name}, which cannot be allocated for it")
    given = len(made) + len(meaning.results_of(backward))
    inputs = [param for param in floating if param.access != "out"]
    if given != len(inputs):
        raise Mismatch(f"it gives {given} gradients, not {len(inputs)}")
    _check_order([backward.params[index] for index in made], inputs)
    return taken
