"""``==`` and ``!=`` that build an expression, while ``in`` and dictionaries keep working."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NoReturn

from ..engine.current import Handle
from . import comparison
from .literals import as_number


def built_comparison(
    name: str, build: Callable[[Any, Any], Any], has_literals: bool
) -> Callable[[Any, Any], Any]:
    """The method `name`. `build` gives the expression, or NotImplemented."""

    def are_values(receiver: Any, *others: object) -> bool:
        """Asked beforehand because keys are compared often, and the library's refusal is slow."""
        return not has_literals or all(map(receiver._literals_.is_value, (receiver, *others)))

    def with_number(receiver: Any, number: object) -> Any:
        built = build(receiver, number) if are_values(receiver) else NotImplemented
        if built is NotImplemented:  # Python's False would pass for a constant condition
            raise TypeError(
                f"this {type(receiver).__name__} cannot be compared with the number {number!r}; "
                "compare a value, such as an element of a tensor"
            )
        return built

    def with_object(receiver: Any, other: object) -> Any:
        is_same = receiver.same_as(other) or comparison.equal(receiver, other) is True
        truth = is_same == (name == "__eq__")
        try:
            built = build(receiver, other) if are_values(receiver, other) else None
        except (RuntimeError, TypeError, ValueError) as error:  # such as vectors of two lengths
            return _Verdict(truth, str(error).partition("\n")[0])
        if not isinstance(built, Handle):
            return _Verdict(truth, "compare values, such as the elements of a tensor")
        # Where the library has worked the answer out, that holds. But a NaN must find itself.
        if not is_same and _has_truth(built):
            return built
        cls: Any = type(built)
        return _as_instance_of(_with_truth(cls, truth), built)

    def compare(receiver: Any, other: object) -> Any:
        if hasattr(type(other), "__chandle__"):  # which upstream's objects have too
            return with_object(receiver, other)
        return build(receiver, other) if as_number(other) is None else with_number(receiver, other)

    return compare


def _has_truth(expression: object) -> bool:
    try:
        bool(expression)
    except TypeError:
        return False
    return True


def _as_instance_of(cls: Any, expression: Handle) -> Any:
    twin = Handle.__new__(cls)
    Handle._share_(twin, expression)
    return twin


@functools.cache
def _with_truth(cls: Any, truth: bool) -> Any:
    """The truth belongs to one reference, so neither the native object nor a pickle carries it."""
    members = {
        "__module__": cls.__module__,
        "__bool__": lambda self: truth,
        "_transient_": True,
    }
    return type(cls)(cls.__name__, (cls,), members)


class _Verdict:
    """The answer where no expression can be built. A bool would pass for a constant one."""

    def __init__(self, truth: bool, reason: str) -> None:
        self._truth, self._reason = truth, reason

    def __bool__(self) -> bool:
        return self._truth

    def __repr__(self) -> str:
        return repr(self._truth)

    def __tvm_ffi_value__(self) -> NoReturn:
        raise TypeError(
            f"the library cannot compare the operands of this `==` or `!=` ({self._reason}); "
            "to ask whether they are one object, write `a.same_as(b)`"
        )
