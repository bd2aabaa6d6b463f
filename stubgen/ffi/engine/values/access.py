"""Whether a call may write to a tensor. Unless somebody has said otherwise, it may."""

from __future__ import annotations

from typing import Any, TypeVar, cast

_T = TypeVar("_T")


class Use:
    """What happens to the tensors of one argument. The accelerator has the same numbers."""

    READ = 0
    UNKNOWN = 1
    WRITTEN = 2


class Declared:
    """An argument, with what the function does to the tensors in it."""

    __slots__ = ("_declared_use_", "value")

    def __init__(self, value: Any, use: int) -> None:
        self.value, self._declared_use_ = value, use

    def __repr__(self) -> str:
        return f"as_input({self.value!r})"


def is_declared(cls: type) -> bool:
    """Also if it is the class of another copy of the run time."""
    return hasattr(cls, "_declared_use_")


def undeclared(value: Any) -> Any:
    while is_declared(type(value)):
        value = value.value
    return value


def as_input(array: _T) -> _T:
    """Give your word that a function with no contract only reads this array, or list of arrays.

    What this returns serves only as an argument, a field's value or a callback's result.
    """
    return cast(_T, Declared(undeclared(array), Use.READ))
