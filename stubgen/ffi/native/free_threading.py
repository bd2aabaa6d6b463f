"""What stands in for the GIL on a free-threaded Python. With a GIL, all of this does nothing.

Native containers, fields and the registry have no lock of their own, so the calls that use them
keep the GIL. Without one they take `GUARD`. Like the GIL, it is let go while a callback runs, so
Python code never has to wait for anything while it holds it.
"""

from __future__ import annotations

import ctypes
import functools
import operator
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from .locks import process_lock

_F = TypeVar("_F", bound=Callable[..., Any])

FREE_THREADED = "free-threading" in sys.version

if FREE_THREADED and sys.version_info < (3, 14) and getattr(sys.flags, "gil", None) != 1:
    raise ImportError(
        "ctypes is not safe among threads on free-threaded Python 3.13; "
        "use 3.14 or later, or set PYTHON_GIL=1"
    )

GUARD = process_lock("guard") if FREE_THREADED else None


def _call_guarded(function: Any, *args: Any) -> Any:
    if GUARD is None or sys.is_finalizing():  # the threads that Python has stopped may hold it
        return function(*args)
    # All three steps run inside one C function, so no finaliser or signal handler comes between.
    steps, done = (GUARD.acquire, functools.partial(function, *args), GUARD.release), list[Any]()
    try:
        done.extend(map(operator.call, steps))
    finally:
        if len(done) == 1:
            GUARD.release()
    return done[1]


def guarded(function: _F) -> _F:
    """A C function that keeps the GIL, made to take `GUARD` where there is none."""
    wrapper: Any = functools.partial(_call_guarded, function) if FREE_THREADED else function
    return wrapper  # type: ignore[no-any-return]


def guarded_library(library: ctypes.CDLL) -> ctypes.CDLL:
    """The same library, all of whose functions keep the GIL or take `GUARD`."""
    holding: Any = ctypes.PyDLL(library._name, handle=library._handle)
    if FREE_THREADED:
        base = holding._FuncPtr
        members = {"_flags_": base._flags_, "_restype_": base._restype_}
        members["__call__"] = lambda *args: _call_guarded(base.__call__, *args)
        holding._FuncPtr = type(base)(base.__name__, (base,), members)
    return holding  # type: ignore[no-any-return]


def unguarded(callback: _F) -> _F:
    """A function that native code calls, made to let go of `GUARD` meanwhile."""
    if GUARD is None:
        return callback

    def run(*args: Any) -> Any:
        if not GUARD._is_owned():
            return callback(*args)
        held: list[object] = []
        try:
            held.extend(map(operator.call, [GUARD._release_save]))  # as above, for Ctrl-C
            return callback(*args)
        finally:
            if held:
                GUARD._acquire_restore(held[0])

    return run  # type: ignore[return-value]
