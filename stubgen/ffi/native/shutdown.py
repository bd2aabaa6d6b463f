"""What happens at exit, after the last `atexit` handler."""

from __future__ import annotations

import atexit
import builtins
import ctypes
import gc
import io
import sys
import weakref
from collections.abc import Callable, Sequence
from types import ModuleType

from . import RUN_TIME
from .cpython import c_api, immortal

_finalise = c_api("PyObject_CallFinalizer", None, ctypes.py_object)  # at most once for an object


class _Shutdown:
    def __init__(self) -> None:
        self.begun = False
        self.actions: list[Callable[[], None]] = []
        self.holders: list[Callable[[], list[object]]] = []  # each lists what native code keeps


class _LastExitHandler:
    """`atexit` drops its handlers only when all have run, so this finaliser follows them all."""

    called = False

    def __call__(self) -> None:
        self.called = True

    def __del__(self) -> None:
        if self.called:
            shutdown.begun = True
            for action in shutdown.actions:
                action()


def _have_kept_objects_finalised() -> None:
    """A callback or class that native code holds keeps its module's globals, such as open files.

    Python's last collection does not see such references, so it leaves all of that unfinalised.
    """
    ours = []
    for name, module in sys.modules.copy().items():
        if type(module) is not ModuleType or name.partition(".")[0] in sys.stdlib_module_names:
            continue
        # Python clears the globals that are left only if their module is alive too.
        if sys.getrefcount(vars(module)) > 2:  # more than the module and this call refer to them
            vars(module)["__ffi_module__"] = module
        if name.startswith(RUN_TIME):
            ours.append(weakref.ref(module))
    # It clears them after that collection, from the last module to the first.
    last = sys.modules[f"{__name__}.last"] = ModuleType("last")
    vars(last)["finaliser"] = _KeptObjectsFinaliser(ours)
    immortal(last)


class _KeptObjectsFinaliser:
    """Runs the finalisers that the collection would have run, while all globals are still there."""

    def __init__(self, modules: list[weakref.ref[ModuleType]]) -> None:
        self._modules = modules

    def __del__(self) -> None:
        everything = gc.get_objects()
        classes = set(filter(_has_finaliser, set(map(type, everything))))
        in_use = _reachable([sys, builtins], {id(self)})  # such as `sys.stdout`
        waiting = [each for each in everything if type(each) in classes and id(each) not in in_use]
        if waiting:
            roots = [*(held() for held in shutdown.holders), *(ours() for ours in self._modules)]
            kept = _reachable(roots, in_use)  # what other extensions keep is their business
            for value in sorted(waiting, key=_writers_first):
                if id(value) in kept:
                    _finalise(ctypes.py_object(value))


def _has_finaliser(cls: type) -> bool:
    return hasattr(cls, "__del__") and not str(cls.__module__).startswith(RUN_TIME)


def _reachable(roots: Sequence[object], known: set[int]) -> set[int]:
    """The ids of the roots and of all that they refer to. The search stops at the `known` ids."""
    seen = set(known)
    while roots:
        new = {id(each): each for each in filter(gc.is_tracked, roots) if id(each) not in seen}
        seen.update(new)
        roots = gc.get_referents(*new.values())
    return seen


def _writers_first(value: object) -> list[bool]:
    """Files come last, and each after those that may write to it: text, gzip, buffered, raw."""
    cls = type(value)
    is_file, is_text = issubclass(cls, io.IOBase), issubclass(cls, io.TextIOBase)
    return [is_file, not is_text, cls.__module__ == "_io", issubclass(cls, io.RawIOBase)]


shutdown = _Shutdown()
shutdown.actions.append(_have_kept_objects_finalised)
atexit.register(_LastExitHandler())
