"""Checks of arguments and of fields' values that the library does not make itself.

The library cuts an integer short to fit its C type, and may take None for a null reference.

Bindings declare each kind of check with the places where it holds, as in ``int32="rows sizes[]"``.
A place is a name, and then a step for each container on the way: ``[]`` for every item, ``[1]``
for one item of a tuple, and ``[key]`` or ``[value]``. ``[result]`` is what a callback returns.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from .meanings import FindEnum, as_entry
from .values.access import Declared, is_declared
from .values.rules import RULES, Kind

_T = TypeVar("_T")

NOT_NONE = "not_none"
_RANGES = {
    **{f"int{bits}": (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": (0, 2**bits - 1) for bits in (8, 16, 32, 64)},
}
_ITEMS, _KEYS, _VALUES, _RESULT = -1, -2, -3, -5  # as in accelerator.h; any other step is an index
_STEPS = {"": _ITEMS, "key": _KEYS, "value": _VALUES, "result": _RESULT}
_TEXTS = (str, bytes, bytearray, memoryview)  # sequences to Python only


def with_checks(prototype: _T, declared: Mapping[str, str]) -> _T:
    """Give a generated `def` checks: a width such as "int32", or "not_none", and their places."""
    function: Any = getattr(prototype, "__func__", prototype)  # of a static method
    function._checks_ = declared
    return prototype


def read_checks(owner: str, declared: Mapping[str, str]) -> dict[str, Check]:
    """The check of each name that has one."""
    checks: dict[str, Check] = {}
    for kind, places in declared.items():
        if kind != NOT_NONE and kind not in _RANGES:
            raise ValueError(
                f"{owner} has the unknown check {kind!r} for {places!r}; "
                f"use one of {', '.join(_RANGES)} or {NOT_NONE}"
            )
        for place in places.split():
            check = check_at(checks, place)
            if kind == NOT_NONE:
                check.refuses_none = True
            else:
                check.width = kind
    return checks


def check_at(checks: dict[str, Check], place: str) -> Check:
    """The check of a place, which is added if there is none."""
    check = checks.setdefault(place.partition("[")[0], Check())
    for step in re.findall(r"\[(\w*)\]", place):
        check = check.parts.setdefault(_STEPS.get(step) or int(step), Check())
    return check


class Check:
    """What must hold for one value, and for its parts if it is a container."""

    def __init__(self) -> None:
        self.refuses_none = False
        self.width: str | None = None
        self.find_enum: FindEnum | None = None
        self.parts: dict[int, Check] = {}  # by step

    def for_accelerator(self, position: int) -> tuple[object, ...]:
        """What `unpack_checks` in checks.c reads. C passes plain values; `fitted` judges others."""
        lowest, highest = _RANGES[self.width or "int64"]
        parts = tuple(part.for_accelerator(step) for step, part in self.parts.items())
        highest, gaps = min(highest, 2**63 - 1), 0
        if self.find_enum:  # C knows 64 values, from the least entry on
            values = {int(entry) for entry in self.find_enum() if lowest <= entry <= highest}
            lowest = min(values, default=0)
            highest = min(lowest + 63, highest)
            gaps = sum(1 << at for at in range(64) if lowest + at not in values)
        return (
            position,
            self.refuses_none,
            bool(self.width),
            lowest,
            highest,
            gaps,
            bool(self.find_enum),
            parts,
        )

    def is_idle_for(self, value: Any) -> bool:
        """A quick answer for the commonest case: it asks only for a value, and this is one."""
        is_value = value is not None and RULES[type(value)][0] not in (Kind.STAND_IN, Kind.DECLARED)
        return is_value and not (self.width or self.parts or self.find_enum)

    def fitted(self, subject: str, value: Any) -> Any:
        """What to pass for `value`, unless this raises. `subject` names it in the error."""
        if is_declared(type(value)):
            return Declared(self.fitted(subject, value.value), value._declared_use_)
        value = _meant(value)
        if value is None and self.refuses_none:
            remedy = "say so with `nullable = true`"
            if subject.endswith("]"):
                remedy = "put `Optional` around the item in its `type`"
            raise TypeError(
                f"{subject} cannot be None; pass a value or, if the library takes None there, "
                f"{remedy} in an overlay"
            )
        if self.find_enum and isinstance(value, int | str):
            if self.width and isinstance(value, int):
                _fitted_integer(subject, value, self.width)
            value = as_entry(subject, self.find_enum(), value)
        if self.width and isinstance(value, int):
            return _fitted_integer(subject, value, self.width)
        if self.parts and isinstance(value, Mapping):
            return self._fitted_mapping(subject, value)
        if self.parts and isinstance(value, Sequence) and not isinstance(value, _TEXTS):
            return self._fitted_sequence(subject, value)
        if (result := self.parts.get(_RESULT)) and RULES[type(value)][0] == Kind.CALLABLE:
            return lambda *args: result.fitted(f"{subject}[result]", value(*args))
        return value

    # A container is copied only if it holds an entry, or a `uint64` that a cell cannot hold.

    def _fitted_sequence(self, subject: str, value: Sequence[Any]) -> Sequence[Any]:
        given, every = list(value), self.parts.get(_ITEMS)
        items = [
            _fitted_part(self.parts.get(index, every), f"{subject}[{index}]", item)
            for index, item in enumerate(given)
        ]
        return value if all(a is b for a, b in zip(given, items, strict=True)) else items

    def _fitted_mapping(self, subject: str, value: Mapping[Any, Any]) -> Mapping[Any, Any]:
        pairs, is_changed = [], False
        for key, item in value.items():
            shown = repr(key) if isinstance(key, str) else "..."
            new_key = _fitted_part(self.parts.get(_KEYS), f"{subject}[key]", key)
            new_item = _fitted_part(self.parts.get(_VALUES), f"{subject}[{shown}]", item)
            pairs.append((new_key, new_item))
            is_changed |= new_key is not key or new_item is not item
        return dict(pairs) if is_changed else value


def _meant(value: Any) -> Any:
    """What a value stands for, such as the `int` for a NumPy integer. A tensor stays as it is."""
    kind, convert, producer = RULES[type(value)][:3]
    return _meant(convert(value)) if kind == Kind.STAND_IN and not producer else value


def _fitted_part(check: Check | None, subject: str, item: Any) -> Any:
    if check is None:
        return item
    fitted = check.fitted(subject, meant := _meant(item))
    return item if fitted is meant else fitted


def _fitted_integer(subject: str, value: int, width: str) -> int:
    lowest, highest = _RANGES[width]
    if not lowest <= value <= highest:
        shown = int(value) if value.bit_length() < 256 else "an integer that large"
        raise OverflowError(
            f"{subject} is {width}, which cannot hold {shown}; "
            f"pass a value from {lowest} to {highest}"
        )
    # A cell's integer is signed, and the library casts it: so the same bits arrive.
    return value - 2**64 if value >= 2**63 else value
