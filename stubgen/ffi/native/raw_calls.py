"""Calls that convert nothing: of native functions, and of Python's by C function pointers."""

from __future__ import annotations

import ctypes
import functools
import sys
from collections.abc import Callable
from typing import Any

from . import abi
from .core import address_of, api, api_without_gil, too_old_for
from .cpython import deferring_signals, immortal
from .errors import NotRegisteredError, check
from .free_threading import unguarded
from .memory import (
    CELL_SIZE,
    HEADER_SIZE,
    MEMORY,
    byte_array,
    pack_cell,
    span_at,
    text_at,
    unpack_cell,
)
from .platform import parking

NO_DELETER = ctypes.CFUNCTYPE(None, ctypes.c_void_p)()

# TVMFFISafeCallType, with its pointers as plain integers.
SafeCall = ctypes.CFUNCTYPE(
    ctypes.c_int, ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int32, ctypes.c_size_t
)


def find_global(name: str) -> int | None:
    """An owned reference to a global function, if it is registered."""
    out = ctypes.c_void_p()
    check(api.TVMFFIFunctionGetGlobal(byte_array(name), out))
    return out.value


@functools.cache
def core_handle(name: str) -> int:
    """One of libtvm_ffi's own functions, which is never released."""
    handle = find_global(name)
    if handle is None:
        raise NotRegisteredError(too_old_for(f"the function {name}"))
    return handle


_NO_CELLS = bytes(CELL_SIZE)  # kept here, since a cast does not keep its bytes alive


def as_arguments(cells: bytes) -> tuple[Any, int]:
    """The pointer and the count that a native function takes."""
    # Some variadic functions read a first argument without counting.
    pointer = ctypes.cast(cells or _NO_CELLS, ctypes.POINTER(abi.TVMFFIAny))  # type: ignore[arg-type]
    return pointer, len(cells) // CELL_SIZE


def call_with_cells(function: int, cells: bytes = b"") -> bytes:
    """Make a short call that keeps the GIL. The caller owns the result."""
    result = abi.TVMFFIAny()
    check(api.TVMFFIFunctionCall(function, *as_arguments(cells), result))
    return bytes(result)


def text_in_cell(cell: bytes) -> str:
    """The string in a cell that stays with its owner."""
    tag, bits = unpack_cell(cell)
    if tag == abi.kTVMFFIStr:
        return text_at(bits + HEADER_SIZE)
    return cell[8 : 8 + (tag >> 32)].decode("utf-8", "surrogateescape")


def take_text(cell: bytes) -> str:
    """The string in a cell that the caller owns, which is released."""
    text, (tag, bits) = text_in_cell(cell), unpack_cell(cell)
    if tag == abi.kTVMFFIStr:
        api.TVMFFIObjectDecRef(bits)
    return text


def global_names() -> list[str]:
    """The names of all global functions."""
    name_at = unpack_cell(call_with_cells(core_handle("ffi.FunctionListGlobalNamesFunctor")))[1]
    count = unpack_cell(call_with_cells(name_at, pack_cell(abi.kTVMFFIInt, -1)))[1]
    numbers = (pack_cell(abi.kTVMFFIInt, number) for number in range(count))
    names = [take_text(call_with_cells(name_at, number)) for number in numbers]
    api.TVMFFIObjectDecRef(name_at)
    return names


def type_keys() -> list[str]:
    """The keys of all registered types."""
    array = unpack_cell(call_with_cells(core_handle("ffi.GetRegisteredTypeKeys")))[1]
    start, count = span_at(array + HEADER_SIZE)
    places = range(start, start + count * CELL_SIZE, CELL_SIZE)
    keys = [text_in_cell(bytes(MEMORY[at : at + CELL_SIZE])) for at in places]
    api.TVMFFIObjectDecRef(array)
    return keys


def require_stack() -> None:
    """Raise RecursionError here, unless a `c_function` would have room to start and to fail.

    If it had not, ctypes would return garbage to its native caller.
    """
    isinstance(None, ((((),),),))  # each tuple takes one level
    # Since 3.12, the line above tests only the limit of C calls. Python calls have their own.
    if sys.version_info >= (3, 12):
        _descend(3)


def _descend(levels: int) -> None:
    if levels > 1:
        _descend(levels - 1)


def c_function(
    prototype: Any,
    function: Callable[..., int],
    set_raised: Callable[[BaseException], None],
    failure: int = -1,
) -> int:
    """The address of a C function that runs `function`, for the life of the process.

    An exception goes to `set_raised`, and the native caller gets `failure`.
    """
    function = unguarded(function)
    # Found now: later there may be no stack left for that.
    set_raised_text = api_without_gil.TVMFFIErrorSetRaisedFromCStr

    @deferring_signals
    def run(*args: object) -> int:
        try:
            parking.enrol_this_thread()
            return function(*args)
        except BaseException as error:  # noqa: BLE001
            try:
                try:
                    set_raised(error)
                except BaseException as interruption:  # noqa: BLE001
                    set_raised(interruption)  # a signal handler's, which matters more
            except BaseException:  # noqa: BLE001
                set_raised_text(b"RecursionError", b"no stack is left")
            return failure

    thunk = prototype(run)
    immortal(thunk)
    return address_of(thunk)
