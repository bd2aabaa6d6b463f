"""What happens at exit, after the last `atexit` handler."""

from __future__ import annotations

import atexit
import gc
import sys
import weakref
from collections.abc import Callable
from types import BuiltinFunctionType, FunctionType, ModuleType

from .cpython import immortal


class _Shutdown:
    def __init__(self) -> None:
        self.begun = False
        self.actions: list[Callable[[], None]] = []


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


def _have_module_globals_finalised() -> None:
    """A callback or class that native code holds keeps its module's globals, such as open files.

    Python clears such globals only if their module is alive too. So let them hold it.
    """
    for name, module in sys.modules.copy().items():
        if type(module) is not ModuleType or name.partition(".")[0] in sys.stdlib_module_names:
            continue
        if sys.getrefcount(vars(module)) > 2:  # more than the module and this call refer to them
            vars(module)["__ffi_module__"] = module
    if isinstance(main := sys.modules.get("__main__"), ModuleType):
        # Python clears the modules that are left from the last to the first.
        last = sys.modules[f"{__name__}.last"] = ModuleType("last")
        vars(last)["finaliser"] = _MainFinaliser(main)
        immortal(last)


class _MainFinaliser:
    """Drops the script's values while their finalisers can still use its imports and functions."""

    def __init__(self, main: ModuleType) -> None:
        self._main = weakref.ref(main)

    def __del__(self) -> None:
        if (main := self._main()) is None:  # nothing held it, so Python has finalised it
            return
        names, code = vars(main), (ModuleType, type, FunctionType, BuiltinFunctionType)
        for name in reversed(list(names)):
            if not str(name).startswith("__") and not issubclass(type(names.get(name)), code):
                names[name] = None
        gc.collect()


shutdown = _Shutdown()
shutdown.actions.append(_have_module_globals_finalised)
atexit.register(_LastExitHandler())
