"""The engine in use. It is chosen here, and nothing else asks which one it is."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from ..native.core import api
from ..native.memory import header_at, unpack_cell
from ..native.raw_calls import core_handle
from ..native.shutdown import shutdown
from . import protocol
from .reference.engine import CtypesEngine
from .untraced import untraced
from .values.decode import READERS, borrow
from .values.scope import Scope, Wrapper

_F = TypeVar("_F", bound=Callable[..., Any])


def _choose() -> tuple[protocol.Engine, str | None]:
    """The engine, and the reason if it is not the accelerated one."""
    if os.environ.get("STUBGEN_PURE", "0") not in ("", "0"):
        reason = "the environment variable STUBGEN_PURE turns it off"
    else:
        try:  # only an install with a compiler has it
            from .accelerated import AcceleratedEngine
        except ImportError as error:
            absent = isinstance(error, ModuleNotFoundError)
            cause = "was not built for this Python" if absent else f"cannot be used ({error})"
            remedy = "install again with a C compiler and Python's headers present"
            if not __name__.startswith("stubgen."):  # a bundle, which its package's build compiles
                remedy = "install this package from a build that includes its accelerator.cmake"
            reason = f"it {cause}; {remedy}"
        else:
            return AcceleratedEngine(), None
    return CtypesEngine(), reason


engine, _reason = _choose()
ACCELERATED: bool = _reason is None
call, call_keeping_gil = engine.call, engine.call_keeping_gil
shutdown.actions.append(engine.close)
shutdown.holders.append(engine.kept_objects)

if TYPE_CHECKING:
    Handle = protocol.Handle
    CallableHandle = protocol.CallableHandle
else:
    Handle, CallableHandle = engine.handle_class, engine.callable_class


def why_not_accelerated() -> str | None:
    """Why the C accelerator is not in use, or None if it is."""
    return _reason


class _HandleScope(Scope):
    def wrapper_for(self, tag: int) -> Wrapper:
        return engine.wrapper(Handle, self)


HANDLES = _HandleScope()
"""Wraps an object of any type as a bare `Handle`."""


def own(handle: int) -> Handle:
    """Take over a reference, only to pass it on or to release it."""
    owner: Handle = HANDLES[header_at(handle)[1]](handle)
    return owner


def _copying_wrapper(tag: int) -> Wrapper:
    def wrap(handle: int) -> Any:
        owner = HANDLES[tag](handle)
        return READERS[tag](owner._handle_)

    return wrap


BY_VALUE = {tag: _copying_wrapper(tag) for tag in READERS}
"""The wrappers of the objects that become plain Python values, such as long strings."""

BARE = _HandleScope(BY_VALUE)
"""Gives strings and numbers as themselves, and every other object as a bare `Handle`."""


class _CoreFunctions(dict[str, Handle]):
    def __missing__(self, name: str) -> Handle:
        return self.setdefault(name, borrow(core_handle(name), HANDLES))


CORE = _CoreFunctions()
"""The functions of libtvm_ffi itself, by name."""


def call_core(name: str, scope: Scope, *args: object) -> Any:
    """Call one of those. It keeps the GIL, as native containers and the registry have no lock."""
    return call_keeping_gil(CORE[name], scope, *args)


def sped_up(name: str, *context: object) -> Callable[[_F], _F]:
    """A decorator: the accelerator does a function's commonest cases itself, by this name."""
    return lambda function: engine.speed_up(name, untraced(function), context)


def set_raised(exception: BaseException) -> None:
    """Leave `exception` on this thread for the native caller."""
    cell, _owner = engine.to_cell(exception, BARE)
    api.TVMFFIErrorSetRaised(unpack_cell(cell)[1])
