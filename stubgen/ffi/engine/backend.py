"""The seam between the object system and its two engines: ctypes, and the C accelerator."""

from __future__ import annotations

import functools
import os
from typing import TYPE_CHECKING, Any

from stubgen.ffi.loading.core import as_pointer, hot

from . import handles
from .handles import Scope, Wrapper
from .memory import header_at

accelerator: Any = None
if os.environ.get("STUBGEN_PURE", "0") in ("", "0"):
    try:
        from . import _accelerator as accelerator  # type: ignore[attr-defined,no-redef]
    except ImportError:
        pass  # installed without a compiler

ACCELERATED: bool = accelerator is not None

if TYPE_CHECKING or not ACCELERATED:
    Handle = handles.Handle
else:
    Handle = accelerator.Handle


def wrapper(cls: type[Handle], tag: int, scope: Scope, view: Any = None) -> Wrapper:
    """What makes an instance of `cls` that takes over a reference to an object of type `tag`."""
    if ACCELERATED:
        _connect()
        return accelerator.Wrapper(cls, scope)  # type: ignore[no-any-return]
    return handles.wrapper(cls, tag, scope, view)


@functools.cache
def _connect() -> None:
    """Every way into the accelerator starts from a handle, so the first wrapper connects it."""
    from stubgen.ffi.calling.acceleration import (
        connect,  # which needs the modules that are built on this one
    )

    connect()


class BareScope(dict[int, Wrapper]):
    """Wraps an object of any type as a bare handle."""

    def __missing__(self, tag: int) -> Wrapper:
        return self.setdefault(tag, wrapper(Handle, tag, self))


OWNERS = BareScope()


def own(handle: int) -> Handle:
    """Take over a reference, only to pass it on or to release it."""
    owner: Handle = OWNERS[header_at(handle)[1]](handle)
    return owner


def borrow(handle: int, scope: Scope) -> Any:
    """The Python value of an object that somebody else owns."""
    wrap = scope[header_at(handle)[1]]
    hot.retain(as_pointer(handle))
    return wrap(handle)
