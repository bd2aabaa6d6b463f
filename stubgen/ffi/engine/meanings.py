"""What a wrapper's plain values stand for: integers for entries of enums, and arrays for tuples.

Places are spelt as in `checks`. That of the result is ``return``.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, TypeAlias

FindEnum = Callable[[], Any]
"""Gives an `IntEnum`, whose module may have to be imported first."""
_Tuples: TypeAlias = "dict[str, _Tuples]"  # by step, the parts that become tuples too


class NoSuchEntry(ValueError):
    """An integer or a name that an enum does not have."""


def entry_named(enum: Any, name: str) -> Any:
    """By its name as it is or in lower case, or None."""
    entries = enum.__members__
    if name in entries:
        return entries[name]
    return next((entry for each, entry in entries.items() if each.lower() == name), None)


def as_entry(subject: str, enum: Any, value: int | str) -> int:
    """The integer to pass. An instance of the enum passes even without a name."""
    if isinstance(value, str):
        if (entry := entry_named(enum, value)) is not None:
            return int(entry)
    elif isinstance(value, enum) or value in enum.__members__.values():
        return int(value)
    choices = ", ".join(f"{name.lower()!r} ({int(n)})" for name, n in enum.__members__.items())
    remedy = f"use one of {choices}"
    if isinstance(value, int):
        remedy += f", or pass {enum.__name__}({int(value)}) if the library takes that too"
    raise NoSuchEntry(f"{subject} is {enum.__name__}, which has no entry {value!r}; {remedy}")


class _Entries(dict[int, Any]):
    """By value. Calling the enum for one takes longer than the native call."""

    def __init__(self, enum: Any) -> None:
        super().__init__({entry.value: entry for entry in enum})
        # A cell's integer is signed, so the upper half of a `uint64` comes back below zero.
        self.update({value - 2**64: entry for value, entry in self.items() if value >= 2**63})
        self._enum = enum

    def __missing__(self, value: int) -> Any:
        return self._enum(value)


def converter(tuple_at: str, enum: Any) -> Callable[[Any], Any] | None:
    """Makes tuples of the places in a value that is not None, and entries of its integers."""
    root: _Tuples = {}
    for place in tuple_at.split():
        parts = root
        for step in re.findall(r"\[(\d*)\]", place):
            parts = parts.setdefault(step, {})
    entry = None if enum is None else _Entries(enum).__getitem__
    if not tuple_at:
        return entry
    if not root and entry is None:
        return tuple

    def convert(value: Any, parts: _Tuples | None = root) -> Any:
        if value is None or parts is None:
            return value if value is None or entry is None else entry(value)
        return tuple(
            convert(item, parts.get(str(index), parts.get(""))) for index, item in enumerate(value)
        )

    return convert
