"""The engine in use. It is chosen here, and nothing else asks which one it is."""

from __future__ import annotations

import functools
import os
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from .. import abi
from ..core import api, as_pointer, hot
from ..shutdown import EXIT_WAIT_SECONDS, shutdown
from ..values.decode import READERS, borrow
from ..values.functions import core_handle
from ..values.memory import header_at, unpack_cell
from ..values.scope import Scope, Wrapper
from ..values.untraced import untraced

if TYPE_CHECKING:
    from .protocol import Engine

_F = TypeVar("_F", bound=Callable[..., Any])


def _choose() -> tuple[Engine, str | None]:
    """The engine, and the reason if it is not the accelerated one."""
    if os.environ.get("STUBGEN_PURE", "0") not in ("", "0"):
        reason = "the environment variable STUBGEN_PURE turns it off"
    else:
        try:
            from .accelerated import AcceleratedEngine
        except ImportError as error:
            absent = isinstance(error, ModuleNotFoundError)
            cause = "was not built for this Python" if absent else f"cannot be used ({error})"
            reason = f"it {cause}; install again with a C compiler and Python's headers present"
        else:
            return AcceleratedEngine(), None
    from .reference.engine import CtypesEngine

    return CtypesEngine(), reason


engine, _reason = _choose()
ACCELERATED: bool = _reason is None

if TYPE_CHECKING:
    from .protocol import CallableHandle as CallableHandle
    from .protocol import Handle as Handle
else:
    Handle, CallableHandle = engine.handle_class, engine.callable_class


def why_not_accelerated() -> str | None:
    """Why the C accelerator is not in use, or None if it is."""
    return _reason


def _quiet_other_threads() -> None:
    """Get daemon threads out of native code before the interpreter is finalised.

    From then on Python ends any thread that asks for the GIL. If it asks from inside a C++
    destructor, as NumPy's DLPack deleter does, that aborts the process.
    """
    engine.close()
    deadline = time.monotonic() + EXIT_WAIT_SECONDS
    while engine.is_busy() and time.monotonic() < deadline:
        time.sleep(0.001)


shutdown.actions.append(_quiet_other_threads)


class _HandleScope(Scope):
    def wrapper_for(self, tag: int) -> Wrapper:
        return engine.wrapper(Handle, tag, self)


HANDLES = _HandleScope()
"""Wraps an object of any type as a bare `Handle`."""


def own(handle: int) -> Handle:
    """Take over a reference, only to pass it on or to release it."""
    owner: Handle = HANDLES[header_at(handle)[1]](handle)
    return owner


def _copying_wrapper(tag: int) -> Wrapper:
    read = READERS[tag]

    def wrap_plain(handle: int) -> Any:
        try:
            return read(handle)
        finally:
            hot.release(as_pointer(handle))

    def wrap(handle: int) -> Any:
        owner = HANDLES[tag](handle)  # only the engine lets go of the Python objects in it
        return read(owner._handle_)

    return wrap if tag in (abi.kTVMFFIError, abi.kTVMFFIOpaquePyObject) else wrap_plain


BY_VALUE = {tag: _copying_wrapper(tag) for tag in READERS}
"""The wrappers of the objects that become plain Python values, such as long strings."""

BARE = _HandleScope(BY_VALUE)
"""Gives strings and numbers as themselves, and every other object as a bare `Handle`."""


@functools.cache
def core_function(name: str) -> Handle:
    """One of libtvm_ffi's own functions."""
    function: Handle = borrow(core_handle(name), HANDLES)
    return function


@untraced
def call_core(name: str, scope: Scope, *args: object) -> Any:
    """Call one of libtvm_ffi's own functions. `scope` gives the classes of its results."""
    return engine.call(core_function(name), args, scope, False)


@untraced
def call_keeping_gil(function: str | Handle, scope: Scope, *args: object) -> Any:
    """The same, with the GIL or `GUARD` held: native containers and the registry have no lock."""
    target = core_function(function) if isinstance(function, str) else function
    return engine.call(target, args, scope, True)


def sped_up(name: str, scope: Scope | None = None) -> Callable[[_F], _F]:
    """A decorator: the engine may do a function's commonest cases itself, by this name."""
    return lambda function: engine.speed_up(name, untraced(function), scope)


def set_raised(exception: BaseException) -> None:
    """Leave `exception` on this thread for the native caller."""
    cell, _owner = engine.to_cell(exception, BARE)
    api.TVMFFIErrorSetRaised(unpack_cell(cell)[1])
