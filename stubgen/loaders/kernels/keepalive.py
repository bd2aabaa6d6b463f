"""Keeping a library loaded for as long as anything that it made is alive.

An object that a library made runs the library's code when it is released, and a function also
when it is called. So each object that comes out is tied to the library. Where one could come out
without our seeing it, we cannot tell when it is gone, and the library stays loaded for good.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import Any

from ...ffi import DataType, Device, Function, abi
from ...ffi.internal import (
    ANY_PACKAGE,
    BARE,
    BY_VALUE,
    Handle,
    Scope,
    Wrapper,
    api,
    call_core,
    engine,
    has_one_owner,
    memory,
    own,
    reachable,
)
from .linking import LinkedLibrary

_PLAIN_TYPES = frozenset((type(None), bool, int, float, str, bytes, DataType, Device))
# Objects that never change, and hand out nothing but what `reachable` finds.
_IMMUTABLE = frozenset(
    (*BY_VALUE, abi.kTVMFFIShape, abi.kTVMFFITensor, abi.kTVMFFIArray, abi.kTVMFFIMap)
)
_MUTABLE = frozenset((abi.kTVMFFIList, abi.kTVMFFIDict))
_UNDERSTOOD = _IMMUTABLE | _MUTABLE
_CONTAINERS = _MUTABLE | {abi.kTVMFFIArray, abi.kTVMFFIMap, abi.kTVMFFIError}


class PythonFunction(Function):
    """A native function written in Python. Calls from Python go straight to it."""

    def __init__(self, target: Callable[..., Any]) -> None:
        super().__init__(target)
        self._target = target

    def __call__(self, *args: Any) -> Any:
        return self._target(*args)


def guarded(function: Handle, library: LinkedLibrary) -> Function:
    """One of the library's functions, which holds the library, as do the objects it gives."""
    _hold(function._handle_, library)
    api.TVMFFIObjectIncRef(function._handle_)
    wrap = engine.wrapper(Function, abi.kTVMFFIFunction, _Outputs(library))
    direct: Function = wrap(function._handle_)
    if library.kept or not library.mapping.abilities.makes_objects:
        return direct

    def watched(*args: Any) -> Any:
        if not library.kept and not _inert(args):
            library.keep()
        result = direct(*args)
        _drop_ignored_error()
        return result

    return PythonFunction(watched)


class _Outputs(Scope):
    """The scope of a library's function: it sees each result and each argument of a callback."""

    def __init__(self, library: LinkedLibrary) -> None:
        self._library = library

    def __missing__(self, tag: int) -> Wrapper:
        # Nothing is stored: the methods below refer to this object, which would be a cycle.
        # Strings and errors are copied into Python values while the call holds the library.
        if tag in BY_VALUE or self._library.kept:
            return ANY_PACKAGE[tag]
        return self._function if tag == abi.kTVMFFIFunction else self._object

    def _function(self, handle: int) -> Function:
        if not has_one_owner(handle):
            self._library.keep()  # its other owners could call it unwatched
        return guarded(own(handle), self._library)

    def _object(self, root: int) -> Any:
        objects = []
        shared = mutable = False
        for handle, tag in reachable(root):
            # The library can add nothing to a list that it has no way to any more.
            shared |= tag in _CONTAINERS and not has_one_owner(handle)
            mutable |= tag in _MUTABLE
            if (shared and mutable) or tag not in _UNDERSTOOD:
                self._library.keep()
                break
            objects.append(handle)
        else:
            for handle in objects:
                _hold(handle, self._library)
        return ANY_PACKAGE[memory.header_at(root)[1]](root)


def _hold(handle: int, library: LinkedLibrary) -> None:
    if not any(payload is library for payload in engine.tied(handle)):
        engine.tie(handle, library)


def _inert(args: tuple[Any, ...]) -> bool:
    """Whether the arguments give the library nothing to call and nowhere to leave an object."""
    others = [a for a in args if type(a) not in _PLAIN_TYPES and not _is_tensor(a)]
    if not others:
        return True
    converted = call_core("ffi.Array", BARE, *others)
    return all(tag in _IMMUTABLE for _, tag in reachable(converted._handle_))


def _is_tensor(value: object) -> bool:
    return hasattr(type(value), "__dlpack__")


def _drop_ignored_error() -> None:
    """An error that the library raised and then ignored would wait on this thread."""
    ignored = ctypes.c_void_p()
    api.TVMFFIErrorMoveFromRaised(ignored)
    if ignored.value:
        own(ignored.value)
