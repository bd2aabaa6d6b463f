"""One owned reference to a native object."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ... import abi
from ...core import as_pointer, hot
from ...cpython import INTERRUPT_LATER, deferring_signals, hand_over, may_still_be_used
from ...values.memory import MEMORY, pack_cell
from ...values.scope import Scope, Wrapper
from .keepalive import sweep, watched


class Handle:
    """See `protocol.Handle`."""

    __slots__ = ("__weakref__", "_cell_", "_handle_", "_scope_", "_view_")

    if TYPE_CHECKING:  # or they would be among the type hints of every class
        _handle_: int
        _cell_: bytes
        _scope_: Scope
        _view_: Any  # a ctypes structure over the object. It owns the reference
    _lendable_, _watcher_, _as_argument_ = 0, None, None

    __del__ = "".format  # takes any arguments, does nothing of note, and needs no Python frame

    def _share_(self, other: Handle) -> None:
        if not isinstance(other, Handle):
            raise TypeError(f"{other!r} is no native object")
        if hasattr(self, "_handle_"):
            raise TypeError(f"this {type(self).__name__} is initialised already; make a new one")
        hot.retain(as_pointer(other._handle_))
        self._view_ = type(other._view_).from_address(other._handle_)
        self._cell_, self._scope_, self._handle_ = other._cell_, other._scope_, other._handle_


def _releasing_finaliser() -> Callable[[Any], None]:
    # Held here, because the module's globals may be cleared at exit before the last object goes.
    in_cycle, pass_on, functions, byref = may_still_be_used, hand_over, hot, ctypes.byref
    entries, tidy, address = watched, sweep, ctypes.addressof
    memory = MEMORY

    @deferring_signals
    def release(view: Any) -> None:
        try:
            if in_cycle(view):
                pass_on(view, type(view).from_address(address(view)))
                return
            # Only the last reference takes anything with it. The count's lowest byte tells.
            may_free_ties = entries and memory[address(view)] == 1
            functions.release(byref(view))
            if may_free_ties:
                tidy(address(view))
        except KeyboardInterrupt:  # Python would print it and carry on
            for _ in INTERRUPT_LATER:
                break

    return release


_release = _releasing_finaliser()


@functools.cache
def owning(layout: Any = abi.TVMFFIObject) -> Callable[[int], Any]:
    """What makes a structure at a handle that releases one reference when it goes.

    The reference is not the `Handle`'s own, because a subclass may replace its `__del__`.
    """
    owner: Any = type(layout)(layout.__name__, (layout,), {"__del__": _release})
    return owner.from_address  # type: ignore[no-any-return]


own = owning()


def wrapper(cls: type, tag: int, scope: Scope, layout: Any = None) -> Wrapper:
    new, view_at = object.__new__, owning(layout) if layout else own

    def wrap(handle: int, self: Any = None) -> Any:
        if self is None:  # a constructor brings its own
            self = new(cls)
        self._view_ = view_at(handle)
        self._cell_ = pack_cell(tag, handle)
        self._scope_ = scope
        self._handle_ = handle
        return self

    return wrap
