"""Enums that give names to a library's plain integers."""

from __future__ import annotations

from typing import Any

from ..engine.meanings import entry_named


def keep_unnamed_values(cls: Any) -> None:
    """Make an `IntEnum` take every integer, since the library may have more than were named."""

    def unnamed(cls: Any, value: object) -> Any:
        if isinstance(value, str):
            return entry_named(cls, value)
        if not isinstance(value, int):
            return None
        member = int.__new__(cls, value)
        member._name_, member._value_ = str(int(value)), int(value)
        return member

    cls._missing_ = classmethod(unnamed)
    cls.__reduce_ex__ = lambda self, protocol: (cls, (int(self),))  # Python 3.11 pickles the name
