"""Native functions as bare handles, and Python functions as C function pointers."""

from __future__ import annotations

import ctypes
import functools
import sys
from collections.abc import Callable
from typing import Any

from ..core import address_of, api, as_pointer, hot, open_core, too_old_for
from ..cpython import deferring_signals, immortal
from ..free_threading import unguarded
from .errors import NotRegisteredError, check
from .memory import CELL_SIZE, byte_array, new_result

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


def call_with_cells(function: int, cells: bytes) -> bytes:
    """Make a short call that converts nothing and keeps the GIL. The caller owns the result."""
    result: bytes = new_result()
    check(hot.call_keeping_gil(as_pointer(function), cells, len(cells) // CELL_SIZE, result))
    return result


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
    open_core()
    function = unguarded(function)
    set_raised_text = hot.set_error_text  # found now: later there may be no stack left for that

    @deferring_signals
    def run(*args: object) -> int:
        try:
            return function(*args)
        except BaseException as error:  # noqa: BLE001
            try:
                set_raised(error)
            except BaseException:  # noqa: BLE001
                set_raised_text(b"RecursionError", b"no stack is left")
            return failure

    thunk = prototype(run)
    immortal(thunk)
    return address_of(thunk)
