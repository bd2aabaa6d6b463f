"""One owned reference to a native object: the ctypes half of the seam."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

from stubgen.ffi.loading.core import as_pointer, hot

from .entry_points import INTERRUPT_LATER, deferring_signals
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

    def _share_(self, other: Handle) -> None:
        """Refer to the same native object as `other`."""
        if hasattr(self, "_handle_"):
            raise TypeError(f"this {type(self).__name__} is initialised already; make a new one")
        hot.retain(as_pointer(other._handle_))
        self._handle_, self._cell_ = other._handle_, other._cell_
        self._scope_, self._view_ = other._scope_, other._view_

    @deferring_signals
    def __del__(self, hot: Any = hot, as_pointer: Any = as_pointer) -> None:
        # The defaults outlive the module's globals at exit.
        try:
            handle = self._handle_
            # In a garbage cycle, another finaliser can still reach this object afterwards.
            del self._handle_, self._cell_, self._view_
            hot.release(as_pointer(handle))
        except AttributeError:
            pass  # never initialised
        except KeyboardInterrupt:  # Python would print it and carry on
            for _ in INTERRUPT_LATER:
                break


def wrapper(cls: type[Handle], tag: int, scope: Any, view: Any = None) -> Wrapper:
    """What makes an instance of `cls` that takes over a reference."""
    new = object.__new__
    view_at = view and view.from_address

    def wrap(handle: int, self: Handle | None = None) -> Handle:
        if self is None:  # a constructor brings its own
            self = new(cls)
        self._cell_ = pack_cell(tag, handle)
        self._scope_ = scope
        self._view_ = view_at and view_at(handle)
        self._handle_ = handle
        return self

    return wrap
