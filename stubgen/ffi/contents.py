"""What a native object holds, found without converting anything to Python."""

from __future__ import annotations

from collections.abc import Iterator

from . import abi
from .engine import own
from .values.functions import call_with_cells, core_handle
from .values.memory import (
    HEADER_SIZE,
    header_at,
    holds_object,
    int64s_at,
    pack_cell,
    pointer_at,
    span_at,
    unpack_cell,
)

_ONE_OWNER = 1 << 32 | 1  # the header's weak and strong counts


def has_one_owner(handle: int) -> bool:
    return pointer_at(handle) == _ONE_OWNER


def reachable(root: int) -> Iterator[tuple[int, int]]:
    """The handle and type of an object and of all that its containers hold, parents first."""
    queue, seen = [root], {root}
    for handle in queue:
        tag = header_at(handle)[1]
        yield handle, tag
        children = set(_children(handle, tag)) - seen
        seen |= children
        queue += children


def _children(handle: int, tag: int) -> list[int]:
    body = handle + HEADER_SIZE
    if tag in (abi.kTVMFFIArray, abi.kTVMFFIList):
        start, length = span_at(body)
        words = int64s_at(start, 2 * length).tolist()
        return [b for kind, b in zip(words[::2], words[1::2], strict=True) if holds_object(kind)]
    if tag in (abi.kTVMFFIMap, abi.kTVMFFIDict):
        return _map_children(pack_cell(tag, handle), "Map" if tag == abi.kTVMFFIMap else "Dict")
    if tag == abi.kTVMFFIError:
        members = (abi.TVMFFIErrorCell.cause_chain, abi.TVMFFIErrorCell.extra_context)
        return list(filter(None, (pointer_at(body + member.offset) for member in members)))
    return []


def _map_children(cell: bytes, kind: str) -> list[int]:
    """In cells, because converting would turn the strings into copies."""
    length = unpack_cell(call_with_cells(core_handle(f"ffi.{kind}Size"), cell))[1]
    made = call_with_cells(core_handle(f"ffi.{kind}ForwardIterFunctor"), cell)
    cursor = own(unpack_cell(made)[1])
    key_value_advance = [pack_cell(abi.kTVMFFIInt, command) for command in range(3)]
    cells = (unpack_cell(call_with_cells(cursor._handle_, c)) for c in key_value_advance * length)
    return [own(bits)._handle_ for tag, bits in cells if holds_object(tag)]
