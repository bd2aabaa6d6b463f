"""Checks of a wrapper's arguments that the library does not make itself.

The library cuts an integer short to fit its parameter, and may take None for a null reference.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from .values.rules import RULES, Kind

_T = TypeVar("_T")

NOT_NONE = "not_none"
_RANGES = {
    **{f"int{bits}": (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": (0, 2**bits - 1) for bits in (8, 16, 32, 64)},
}


def with_checks(prototype: _T, checks: Mapping[str, str]) -> _T:
    """Give parameters of a generated `def` a check each: a width such as "int32", or "not_none"."""
    function: Any = getattr(prototype, "__func__", prototype)  # of a static method
    function._checks_ = checks
    return prototype


class Check:
    """The check of one parameter. The accelerator lets plain values pass by itself."""

    def __init__(self, function: str, parameter: str, kind: str) -> None:
        if kind != NOT_NONE and kind not in _RANGES:
            raise ValueError(
                f"{function} has the unknown check {kind!r} for {parameter!r}; "
                f"use one of {', '.join(_RANGES)} or {NOT_NONE}"
            )
        self._kind, self.is_width = kind, kind != NOT_NONE
        self._subject = f"{function}() argument {parameter!r}"
        self.lowest, self._highest = _RANGES.get(kind, _RANGES["int64"])
        self.highest_plain = min(self._highest, 2**63 - 1)  # that a cell holds as it is

    def fitted(self, value: Any) -> Any:
        """What to pass for `value`, unless this raises."""
        if not self.is_width:
            if value is None:
                raise TypeError(f"{self._subject} cannot be None; pass a value")
            return value
        if not isinstance(value, int):
            kind, convert = RULES[type(value)][:2]
            return self.fitted(convert(value)) if kind == Kind.STAND_IN else value
        if not self.lowest <= value <= self._highest:
            shown = int(value) if value.bit_length() < 256 else "an integer that large"
            raise OverflowError(
                f"{self._subject} is {self._kind}, which cannot hold {shown}; "
                f"pass a value from {self.lowest} to {self._highest}"
            )
        # A cell's integer is signed, and the library casts it: so the same bits arrive.
        return value - 2**64 if value > self.highest_plain else value
