"""One owned reference to a native object."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

from ...native.core import api, api_without_gil
from ...native.cpython import Finaliser
from ...native.memory import header_at, pack_cell
from ..values.scope import Scope
from .ties import then_sweep


def own(handle: int) -> Finaliser:
    """Take over a reference that a call needs for a time. The call sweeps when it ends."""
    owner = Finaliser()
    owner.action = functools.partial(api_without_gil.TVMFFIObjectDecRef, handle)
    return owner


class Handle:
    """See `protocol.Handle`."""

    # The reference is the owner's, because a subclass may replace `__del__`.
    __slots__ = ("__weakref__", "_cell_", "_handle_", "_owner_", "_scope_")

    if TYPE_CHECKING:  # or they would be among the type hints of every class
        _handle_: int
        _cell_: bytes
        _scope_: Scope
    _lendable_, _watcher_, _mirror_, _as_argument_ = 0, None, None, None

    __del__ = "".format  # takes any arguments, does nothing of note, and needs no Python frame

    @property
    def _is_constructed_(self) -> bool:
        try:
            object.__getattribute__(self, "_handle_")  # which asks no `__getattr__` of a subclass
        except AttributeError:
            return False
        return True

    def _share_(self, other: Handle) -> None:
        if not isinstance(other, Handle):
            raise TypeError(f"{other!r} is no native object")
        if self._is_constructed_:
            raise TypeError(f"this {type(self).__name__} is initialised already; make a new one")
        api.TVMFFIObjectIncRef(other._handle_)
        _take_over(self, other._handle_, other._scope_)
        if other._as_argument_:
            object.__setattr__(self, "_as_argument_", other._as_argument_)


def _take_over(instance: Handle, handle: int, scope: Scope) -> None:
    owner = own(handle)
    owner.action = then_sweep(owner.action)
    cell = pack_cell(header_at(handle)[1], handle)
    for name, value in {
        "_owner_": owner,
        "_cell_": cell,
        "_scope_": scope,
        "_handle_": handle,
    }.items():
        object.__setattr__(instance, name, value)  # which asks no `__setattr__` of a subclass


def wrap(cls: type[Handle], scope: Scope, handle: int) -> Any:
    instance = object.__new__(cls)
    _take_over(instance, handle, scope)
    return instance
