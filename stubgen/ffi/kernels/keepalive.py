"""Keeping a library loaded for as long as anything that it made is alive.

An object that a library made runs the library's code when it is released, and a function also
when it is called. So each object that comes out is tied to the library. Where one could come out
without our seeing it, we cannot tell when it is gone, and the library stays loaded for good.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from .. import abi
from ..classes.functions import Function
from ..contents import has_one_owner, reachable
from ..core import api
from ..engine import BY_VALUE, Handle, engine, own
from ..values import memory
from ..values.scope import Scope
from ..values.signatures import lendable_parameters
from .linking import LinkedLibrary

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
        super().__init__(lambda *args: target(*args))
        self._target = target

    if not TYPE_CHECKING:
        __call__ = property(attrgetter("_target"))  # which needs no Python frame


def guarded(
    function: Handle, library: LinkedLibrary, classes: Scope, metadata: str = ""
) -> Function:
    """One of the library's functions, which holds the library, as do the objects it gives."""
    _hold(function._handle_, library)
    api.TVMFFIObjectIncRef(function._handle_)
    scope = classes if library.kept else _Outputs(library, classes)
    direct: Function = engine.wrapper(Function, abi.kTVMFFIFunction, scope)(function._handle_)
    direct._lendable_ = lendable_parameters(metadata)
    if library.kept or not library.mapping.abilities.makes_objects:
        return direct

    def watch(argument: int) -> None:
        """An argument may give the library something to call, or a place to leave an object."""
        if not library.kept and not all(tag in _IMMUTABLE for _, tag in reachable(argument)):
            library.keep()

    direct._watcher_ = watch
    return PythonFunction(direct)  # so that calls from native code are watched too


class _Outputs(Scope):
    """The scope of a library's function: it sees each result and each argument of a callback."""

    def __init__(self, library: LinkedLibrary, classes: Scope) -> None:
        self._library, self._classes = library, classes

    def __missing__(self, key: Any) -> Any:
        # Nothing is stored: it would refer to this object, and the cycle would hold the library.
        if not isinstance(key, int):
            classes = self._classes[key]
            return self if classes is self._classes else _Outputs(self._library, classes)
        # Strings and errors are copied into Python values while the call holds the library.
        if key in BY_VALUE or self._library.kept:
            return self._classes[key]
        return self._function if key == abi.kTVMFFIFunction else self._object

    def _function(self, handle: int) -> Function:
        if not has_one_owner(handle):
            self._library.keep()  # its other owners could call it unwatched
        return guarded(own(handle), self._library, self._classes)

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
        return self._classes[memory.header_at(root)[1]](root)


def _hold(handle: int, library: LinkedLibrary) -> None:
    if not any(payload is library for payload in engine.tied(handle)):
        engine.tie(handle, library)
