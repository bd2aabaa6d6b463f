"""Reading and writing raw memory.

A *cell* is one TVMFFIAny as 16 bytes. Unpacked, it is a *tag* (the type index) and 64 *bits*.
"""

from __future__ import annotations

import ctypes
import struct
import sys
from collections.abc import Callable
from typing import Any

from . import abi
from .free_threading import FREE_THREADED

_AddressSpace: Any = ctypes.c_char * (sys.maxsize // 2)


def _all_memory() -> Any:
    if not FREE_THREADED:
        return memoryview(_AddressSpace.from_address(0)).cast("B")

    class Unshared(_AddressSpace):  # type: ignore[misc]
        """A memoryview counts its slices with no lock, so threads cannot share one."""

        def __getitem__(self, key: Any) -> Any:
            return memoryview(self).cast("B")[key]

        def __setitem__(self, key: Any, value: Any) -> None:
            memoryview(self).cast("B")[key] = value

    return Unshared.from_address(0)


MEMORY: memoryview = _all_memory()
"""The whole address space as one buffer, so that an address is an offset."""

CELL_SIZE = ctypes.sizeof(abi.TVMFFIAny)
HEADER_SIZE = ctypes.sizeof(abi.TVMFFIObject)
FIRST_OBJECT_TAG = abi.kTVMFFIStaticObjectBegin

_CELL = struct.Struct("qq")
pack_cell = _CELL.pack
# The upper half of the tag is a small string's length, and zero in all other cells.
unpack_cell: Callable[[Any], tuple[int, int]] = _CELL.unpack
unpack_cell_at: Callable[[memoryview, int], tuple[int, int]] = _CELL.unpack_from
unpack_cells = _CELL.iter_unpack
pack_inline = struct.Struct("iI8s").pack  # a tag, a small string's length, and up to 8 bytes

_SPAN = struct.Struct("PN")
_WORD = struct.Struct("P")
_HEADER = struct.Struct("I4xi")


def holds_object(tag: int) -> bool:
    """Whether the bits of a cell with this tag are the handle of an object."""
    return tag & 0xFFFFFFFF >= FIRST_OBJECT_TAG


class AnyCell(ctypes.Structure):
    """A TVMFFIAny in a mirrored layout: a string, an optional value or any value."""

    _fields_ = (
        ("type_index", ctypes.c_int32),
        ("length", ctypes.c_uint32),
        ("bits", ctypes.c_int64),
    )


def span_at(address: int) -> tuple[int, int]:
    """The pointer and the count that byte arrays, shapes and sequences start with."""
    pointer, count = _SPAN.unpack_from(MEMORY, address)
    return pointer, count


def bytes_at(address: int) -> bytes:
    """The content of the TVMFFIByteArray at this address."""
    data, size = _SPAN.unpack_from(MEMORY, address)
    return MEMORY[data : data + size].tobytes()


def text_at(address: int) -> str:
    """The same as text. Bytes that are not UTF-8 survive a round trip, as in file names."""
    return bytes_at(address).decode("utf-8", "surrogateescape")


def int64s_at(address: int, count: int) -> memoryview:
    return MEMORY[address : address + 8 * count].cast("q")


def pointer_at(address: int) -> int:
    pointer: int = _WORD.unpack_from(MEMORY, address)[0]
    return pointer


def set_pointer_at(address: int, pointer: int) -> None:
    # One store: `struct.pack_into` clears first, and another thread could see the null.
    ctypes.c_void_p.from_address(address).value = pointer


def header_at(handle: int) -> tuple[int, int]:
    """An object's strong reference count and type index."""
    count, tag = _HEADER.unpack_from(MEMORY, handle)
    return count, tag


def python_object_in(handle: int) -> object:
    """What an opaque object holds. It stores the PyObject*, as upstream's do."""
    slot = handle + HEADER_SIZE
    return ctypes.py_object.from_address(slot).value if pointer_at(slot) else None


class _Span(ctypes.Structure):
    _fields_ = (("data", ctypes.c_char_p), ("size", ctypes.c_size_t))


def byte_array(content: str | bytes) -> abi.TVMFFIByteArray:
    """A TVMFFIByteArray that keeps its content alive."""
    if isinstance(content, str):
        content = content.encode("utf-8", "surrogateescape")
    return abi.TVMFFIByteArray.from_buffer(_Span(content, len(content)))
