"""What native containers hold, as bare values. A package's wrappers might convert them."""

from __future__ import annotations

from typing import Any

from .. import abi
from ..engine import BARE, Handle, call_keeping_gil
from ..reflection import type_at, type_of
from ..values.decode import decode_all
from ..values.memory import HEADER_SIZE, span_at

SEQUENCES = ("ffi.Array", "ffi.List")
MAPPINGS = ("ffi.Map", "ffi.Dict")


def call(function: Any, *args: object) -> Any:
    return call_keeping_gil(function, BARE, *args)


def items(sequence: Handle) -> list[Any]:
    if type_of(sequence).tag == abi.kTVMFFIList:  # another thread might change it meanwhile
        original, sequence = sequence, call("ffi.List")
        call("ffi.ListReplaceSlice", sequence, 0, 0, original)
    return decode_all(*span_at(sequence._handle_ + HEADER_SIZE), BARE)


def as_map(mapping: Handle) -> Any:
    """A Map itself, or a copy of a Dict, whose iterators would dangle if it changed."""
    return call(type_at(abi.kTVMFFIMap).attribute("__ffi_convert__"), mapping)


def pairs(mapping: Handle) -> list[tuple[Any, Any]]:
    mapping = as_map(mapping)
    cursor, found = call("ffi.MapForwardIterFunctor", mapping), []
    for _ in range(call("ffi.MapSize", mapping)):
        found.append((call(cursor, 0), call(cursor, 1)))
        call(cursor, 2)  # moves on
    return found
