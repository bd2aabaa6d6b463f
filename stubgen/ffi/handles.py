"""One owned reference to a native object: the ctypes half of the seam."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Callable
from typing import Any, Protocol

from .core import api, blocking_api
from .memory import pack_cell

Wrapper = Callable[[int], Any]


class Scope(Protocol):
    """From a type index to what turns an owned handle of that type into a Python value."""

    def __getitem__(self, tag: int, /) -> Wrapper: ...


class Handle:
    """The attributes are absent, never null, while there is no native object."""

    __slots__ = ("__weakref__", "_cell_", "_handle_", "_scope_", "_view_")

    _handle_: int
    _cell_: bytes  # ready to pass as an argument
    _scope_: Scope  # gives the classes of the values read through this object
    _view_: Any  # a ctypes structure over the object, where its layout is mirrored
    _release_: Callable[[Any], int]
    _as_pointer_ = ctypes.c_void_p.from_param

    def _share_(self, other: Handle) -> None:
        """Refer to the same native object as `other`."""
        if hasattr(self, "_handle_"):
            raise TypeError(f"this {type(self).__name__} is initialised already; make a new one")
        api.TVMFFIObjectIncRef(other._handle_)
        self._handle_, self._cell_ = other._handle_, other._cell_
        self._scope_, self._view_ = other._scope_, other._view_

    def __del__(self) -> None:
        try:
            handle = self._handle_
        except AttributeError:
            return
        # In a garbage cycle, another finaliser can still reach this object afterwards.
        del self._handle_, self._cell_, self._view_
        self._release_(self._as_pointer_(handle))


def unchecked(function: Any) -> Any:
    """The same C function without argument types, which makes a call a third quicker."""
    bare = type(function)(ctypes.cast(function, ctypes.c_void_p).value)
    bare.argtypes = None
    return bare


@functools.cache
def _connect() -> None:
    Handle._release_ = unchecked(blocking_api.TVMFFIObjectDecRef)


def wrapper(cls: type[Handle], tag: int, scope: Any, view: Any = None) -> Wrapper:
    """What makes an instance of `cls` that takes over a reference."""
    _connect()
    new = object.__new__
    view_at = view and view.from_address

    def wrap(handle: int) -> Handle:
        self = new(cls)
        self._cell_ = pack_cell(tag, handle)
        self._scope_ = scope
        self._view_ = view_at and view_at(handle)
        self._handle_ = handle
        return self

    return wrap
