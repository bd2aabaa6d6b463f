"""When a library is unloaded: once its modules and functions have gone, unless it is in doubt.

An object that a library made runs the library's code when it is released, and we cannot tell when
that is. So a library stays loaded for good if it may have left one behind. `abilities` judges that
by its symbols, and this module by what its calls take and give.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from ..engine.current import BY_VALUE, Handle, engine
from ..engine.mirrors import watch_containers
from ..engine.values.scope import Scope
from ..engine.values.signatures import lendable_parameters
from ..native.core import api
from ..objects.functions import Function
from .linking import LinkedLibrary


class PythonFunction(Function):
    """A native function written in Python. Calls from Python go straight to it."""

    def __init__(self, target: Callable[..., Any]) -> None:
        super().__init__(lambda *args: target(*args))
        self._target = target

    if not TYPE_CHECKING:
        __call__ = property(attrgetter("_target"))  # which needs no Python frame


def watched(function: Handle, library: LinkedLibrary, classes: Scope, metadata: str) -> Function:
    """One of the library's functions, which holds the library."""
    engine.tie(function._handle_, library)
    api.TVMFFIObjectIncRef(function._handle_)
    scope = classes if library.kept else _Results(library, classes)
    direct: Function = engine.wrapper(Function, scope)(function._handle_)
    direct._lendable_ = lendable_parameters(metadata)
    watch_containers(direct, metadata)
    if library.kept or not library.mapping.abilities.makes_objects:
        return direct
    # An argument may give the library something to call, or a place to leave an object.
    direct._watcher_ = library.keep
    return PythonFunction(direct)  # so that calls from native code are watched too


class _Results(Scope):
    """The scope of a library's function: it sees each result and each argument of a callback."""

    def __init__(self, library: LinkedLibrary, classes: Scope) -> None:
        self._library, self._classes = library, classes

    def __missing__(self, key: Any) -> Any:
        # Nothing is stored: it would refer to this object, and the cycle would hold the library.
        if not isinstance(key, int):
            classes = self._classes[key]
            return self if classes is self._classes else _Results(self._library, classes)
        if key not in BY_VALUE:  # those are copied into Python values while the call runs
            self._library.keep()
        return self._classes[key]
