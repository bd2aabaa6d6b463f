"""What native containers hold. By default as bare values: a package's classes might convert them."""

from __future__ import annotations

import functools
from typing import Any

from ..engine.current import BARE, CORE, Handle, call_keeping_gil, sped_up
from ..engine.values.decode import decode_all
from ..engine.values.scope import Scope
from ..native import abi
from ..native.memory import HEADER_SIZE, header_at, pack_cell, span_at
from ..native.raw_calls import call_with_cells
from .reflection import type_at

SEQUENCES = ("ffi.Array", "ffi.List")
MAPPINGS = ("ffi.Map", "ffi.Dict")
KEYS, VALUES, ADVANCE = range(3)  # the commands of a mapping's cursor


def call(function: str | Handle, *args: object) -> Any:
    return call_keeping_gil(CORE[function] if isinstance(function, str) else function, BARE, *args)


@functools.cache
def _converter(tag: int) -> Any:
    return type_at(tag).attribute("__ffi_convert__")


def frozen(container: Handle) -> Any:
    """An Array or a Map itself, or a copy of a List or a Dict, which another thread might change."""
    tag = header_at(container._handle_)[1]
    if tag == abi.kTVMFFIList:
        copied = call("ffi.List")
        call("ffi.ListReplaceSlice", copied, 0, 0, container)
        return copied
    return call(_converter(abi.kTVMFFIMap), container) if tag == abi.kTVMFFIDict else container


@sped_up("items")
def items(sequence: Handle, scope: Scope = BARE) -> list[Any]:
    sequence = frozen(sequence)
    return decode_all(*span_at(sequence._handle_ + HEADER_SIZE), scope)


@sped_up("column")
def column(mapping: Handle, scope: Scope, which: int) -> list[Any]:
    """The `KEYS` or the `VALUES`."""
    mapping = frozen(mapping)
    cursor, found = call("ffi.MapForwardIterFunctor", mapping), []
    for _ in range(call("ffi.MapSize", mapping)):
        found.append(call_keeping_gil(cursor, scope, which))
        call_with_cells(cursor._handle_, pack_cell(abi.kTVMFFIInt, ADVANCE))
    return found


def pairs(mapping: Handle) -> list[tuple[Any, Any]]:
    mapping = frozen(mapping)
    return list(zip(column(mapping, BARE, KEYS), column(mapping, BARE, VALUES), strict=True))
