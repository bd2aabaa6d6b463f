"""The bytes between an object's fields. Nothing tells padding from a small hidden C++ member.

No gap has room for a pointer, so such a member's bytes are its value, and a pickle carries them.
"""

from __future__ import annotations

import functools

from ..engine.current import Handle
from ..native import abi
from ..native.memory import HEADER_SIZE, MEMORY
from .reflection import TypeInfo, type_of

NAME = ""
"""What stands for these bytes among the names of an object's fields."""


@functools.cache
def gaps(live: TypeInfo) -> tuple[int, ...]:
    """Their offsets. A type that is defined in Python, and so has such setters, hides nothing."""
    fields = live.all_fields
    if any(field.has(abi.kTVMFFIFieldFlagBitSetterIsFunctionObj) for field in fields):
        return ()
    taken = {at for field in fields for at in range(field.offset, field.offset + field.size)}
    return tuple(at for at in range(HEADER_SIZE, live.size or 0) if at not in taken)


def read(native: Handle) -> tuple[tuple[int, ...], bytes]:
    offsets = gaps(type_of(native))
    return offsets, bytes(MEMORY[native._handle_ + at] for at in offsets)


def write(made: Handle, offsets: tuple[int, ...], content: bytes) -> None:
    """In another layout, as after a change to the library, the bytes would mean something else."""
    if offsets == gaps(type_of(made)):
        for at, byte in zip(offsets, content, strict=True):
            MEMORY[made._handle_ + at] = byte
