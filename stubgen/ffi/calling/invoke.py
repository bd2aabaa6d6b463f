"""Calling a native function with cells, before any value is converted."""

from __future__ import annotations

import ctypes
import functools

from stubgen.ffi.engine.backend import Handle, own
from stubgen.ffi.engine.memory import CELL_SIZE, byte_array, new_result
from stubgen.ffi.loading.core import api, as_pointer, hot

from .errors import NotRegisteredError, check, interruption, take_raised


def find_global(name: str) -> int | None:
    """An owned reference to a global function, if it is registered."""
    out = ctypes.c_void_p()
    check(api.TVMFFIFunctionGetGlobal(byte_array(name), out))
    return out.value


@functools.cache
def core_function(name: str) -> Handle:
    """One of libtvm_ffi's own functions."""
    handle = find_global(name)
    if handle is None:
        raise NotRegisteredError(f"libtvm_ffi has no function {name}; upgrade apache-tvm-ffi")
    return own(handle)


def invoke(function: Handle, cells: bytes, atomic: bool = False) -> bytes:
    """Call, with the GIL released unless `atomic`. The caller owns the cell that comes back."""
    result = new_result()
    try:
        count = len(cells) // CELL_SIZE
        enter = hot.call_atomically if atomic else hot.call
        failed = enter(as_pointer(function._handle_), cells, count, result)
    except SystemError as error:
        raise interruption(error) from None
    if failed:
        raise take_raised()
    return result
