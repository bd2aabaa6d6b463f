"""Keeps read-only memory from a function that may write to it."""

from __future__ import annotations

from collections.abc import Callable, Container

from ...native import abi
from ...native.core import api
from ...native.memory import (
    CELL_SIZE,
    HEADER_SIZE,
    MEMORY,
    holds_object,
    pack_cell,
    span_at,
    unpack_cell,
    unpack_cells,
)
from ...native.raw_calls import call_with_cells, core_handle

_MAPPINGS = {abi.kTVMFFIMap: "ffi.Map", abi.kTVMFFIDict: "ffi.Dict"}
_VALUE, _ADVANCE = 1, 2  # the commands of a mapping's cursor


class ReadOnlyError(ValueError):
    """It knows the argument's position, so that a wrapper can put in the parameter's name."""

    def __init__(self, subject: str, position: int | None = None) -> None:
        super().__init__(
            f"{subject} is read-only or a JAX array, and native code may write to it; pass a "
            "writable copy or, if it is only read, say so: with `\\param[in]` in C++, "
            'with `access = "in"` in an overlay, or by passing ffi.as_input(array)'
        )
        self.subject, self.position = subject, position

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.subject, self.position)


def refuse_read_only(
    cells: bytes, vouched: Container[int], is_read_only: Callable[[int], bool], is_call: bool
) -> None:
    """`vouched` has the handles of the tensors and containers that are declared as inputs."""
    held: list[int] = []  # references that the search has taken
    try:
        for position, cell in enumerate(unpack_cells(cells)):
            pending, seen = [cell], set()
            for tag, handle in pending:
                if not holds_object(tag) or handle in vouched or handle in seen:
                    continue
                seen.add(handle)
                if tag == abi.kTVMFFITensor and is_read_only(handle):
                    subject = f"argument {position + 1}" if is_call else "the value"
                    inside = "" if len(seen) == 1 else "a tensor in "
                    raise ReadOnlyError(inside + subject, position if is_call else None)
                pending += _values(tag, handle, held)
    finally:
        for handle in held:
            api.TVMFFIObjectDecRef(handle)


def _values(tag: int, handle: int, held: list[int]) -> list[tuple[int, int]]:
    def call(function: int | str, *cells: bytes) -> tuple[int, int]:
        function = core_handle(function) if isinstance(function, str) else function
        tag, bits = unpack_cell(call_with_cells(function, b"".join(cells)))
        held.extend([bits] * holds_object(tag))
        return tag, bits

    if tag in (abi.kTVMFFIArray, abi.kTVMFFIList):
        start, length = span_at(handle + HEADER_SIZE)
        return list(unpack_cells(MEMORY[start : start + length * CELL_SIZE]))
    if tag not in _MAPPINGS:
        return []
    whole, values = pack_cell(tag, handle), []
    cursor = call(f"{_MAPPINGS[tag]}ForwardIterFunctor", whole)[1]
    for _ in range(call(f"{_MAPPINGS[tag]}Size", whole)[1]):
        values.append(call(cursor, pack_cell(abi.kTVMFFIInt, _VALUE)))
        call(cursor, pack_cell(abi.kTVMFFIInt, _ADVANCE))
    return values
