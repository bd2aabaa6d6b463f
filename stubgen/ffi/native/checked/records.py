"""ctypes records that check what their members are given."""

from __future__ import annotations

import ctypes
import functools
import re
from typing import Any

from ..cdecl import Bits
from . import parameters


class _Checked:
    """Mixed into a record. One that C aligns further than ctypes says so in `_alignment_`."""

    def __new__(cls: Any, *args: Any, **members: Any) -> Any:
        if not hasattr(cls, "_alignment_"):
            return super().__new__(cls)
        memory = (ctypes.c_char * (ctypes.sizeof(cls) + cls._alignment_))()
        return cls.from_buffer(memory, -ctypes.addressof(memory) % cls._alignment_)

    def __init__(self, /, *args: Any, **members: Any) -> None:
        record: Any = type(self)
        names = _positional(record) if args else []
        if len(args) > len(names) or members.keys() & names[: len(args)]:
            raise TypeError(
                f"{record.__name__} takes these members by position, and each only once: "
                f"{', '.join(names) or 'none'}; give the others by keyword"
            )
        for name, value in (*zip(names, args, strict=False), *members.items()):
            setattr(self, name, value)

    def __setattr__(self: Any, name: str, value: Any) -> None:
        record: Any = type(self)
        ctype, convert = _members(record).get(name, (None, None))
        if convert:
            try:
                value = convert(value)
            except (OverflowError, TypeError) as error:
                raise type(error)(f"{record.__name__}.{name}: {error}") from None
        elif _Checked in record.__base__.__bases__ and not hasattr(record, name):
            raise AttributeError(
                f"{record.__name__} has no member {name!r}; "
                "to keep attributes of your own, derive a class from it"
            )
        if isinstance(value, bytes) and ctype and ctype is ctypes.c_char * ctypes.sizeof(ctype):
            # Given to the record, they would be copied only up to the first NUL.
            ctype.from_buffer(self, getattr(record, name).offset).value = value
        else:
            super().__setattr__(name, value)


class Structure(_Checked, ctypes.Structure):
    """A C struct."""


class Union(_Checked, ctypes.Union):
    """A C union."""


def _fields(record: Any) -> list[tuple[Any, ...]]:
    """A derived class adds its own fields to those of its base."""
    return [field for each in record.__mro__[::-1] for field in vars(each).get("_fields_", ())]


@functools.cache
def _members(record: Any) -> dict[str, tuple[Any, parameters.Converter]]:
    """The type and the converter of each member, also of those that unnamed members lend."""
    members = {}
    for name, ctype, *_ in _fields(record):
        members[name] = ctype, parameters.member(ctype)
        if name in getattr(record, "_anonymous_", ()):
            members.update(_members(ctype))
    return members


@functools.cache
def _positional(record: Any) -> list[str]:
    """The members in C's order, without padding. It ends at a bit-field, which is no field."""
    attributes = (getattr(record, name) for name in dir(record) if not name.startswith("__"))
    starts = [each.start for each in attributes if isinstance(each, Bits)]
    end = min(starts, default=ctypes.sizeof(record) + 1)
    names = [name for name, *_ in _fields(record) if not re.fullmatch(r"_pad\d+_", name)]
    return [name for name in names if getattr(record, name).offset < end]
