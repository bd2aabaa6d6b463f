"""Python functions that native code can call safely, from any thread and at any time."""

from __future__ import annotations

import atexit
import ctypes
import functools
import itertools
from collections.abc import Callable
from types import FunctionType
from typing import Any, NoReturn, TypeVar

from stubgen.ffi.loading.linker import address_of

_F = TypeVar("_F", bound=Callable[..., Any])

_PY_TP_FINALIZE = 80

# One step of this makes Ctrl-C pending again, for code that caught it but cannot raise it.
INTERRUPT_LATER = map(ctypes.pythonapi["PyErr_SetInterrupt"], itertools.repeat(0))

# TVMFFISafeCallType, with its pointers as plain integers.
SafeCall = ctypes.CFUNCTYPE(
    ctypes.c_int, ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int32, ctypes.c_size_t
)


class _Shutdown:
    """Says when native code must stop entering Python: after the last `atexit` handler."""

    def __init__(self) -> None:
        self.done = False
        self.actions: list[Callable[[], None]] = []


class _LastExitHandler:
    """`atexit` drops its handlers only when all have run, so this finaliser follows them all."""

    due = False

    def __call__(self) -> None:
        self.due = True

    def __del__(self) -> None:
        if self.due:
            shutdown.done = True
            for action in shutdown.actions:
                action()


shutdown = _Shutdown()
atexit.register(_LastExitHandler())


def immortal(value: object) -> None:
    """Never free this object: native code may point to it after the interpreter has gone."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(value))


def deferring_signals(function: _F) -> _F:
    """Let a function that opens with a `try` get into it before a pending Ctrl-C is raised."""
    assert isinstance(function, FunctionType)
    # The RESUME that opens a function raises it. With the argument 2, it leaves that for later.
    resume = (lambda: None).__code__.co_code[:1]
    code = function.__code__.co_code
    at = 2 * code[::2].index(resume)
    function.__code__ = function.__code__.replace(co_code=code[: at + 1] + b"\2" + code[at + 2 :])
    return function


def entry_point(prototype: Any, function: Callable[..., Any]) -> int:
    """The address of a C function that runs `function`, which must open with a `try`.

    ctypes would print an exception that gets out, and return garbage.
    """
    thunk = prototype(deferring_signals(function))
    immortal(thunk)
    return address_of(thunk)


def destructor(prototype: Any, function: Callable[..., None]) -> int:
    """The address of a C destructor that runs `function`, or does nothing after shutdown.

    Destructors also run while an exception is on its way up. A plain ctypes callback would
    swallow that exception, and the interpreter crashes when it finds it gone.
    """
    # Locals, because a module's globals are cleared at exit.
    state, reraiser = shutdown, _reraiser_type()
    # pythonapi raises whatever error is set. Iterating, unlike calling, does not go on to raise
    # a pending Ctrl-C, which would be taken for the exception in flight.
    raise_pending = map(ctypes.pythonapi["PyErr_Occurred"], itertools.repeat(0))
    interrupt_later = INTERRUPT_LATER

    def run(*args: int) -> object:
        try:
            in_flight = None
            try:
                for _ in raise_pending:
                    break
                else:
                    raise StopIteration  # which the loop took as its own
            except BaseException as pending:  # noqa: BLE001
                in_flight = reraiser([pending])
            if not state.done:
                function(*args)
        except KeyboardInterrupt:
            for _ in interrupt_later:
                break
        try:
            return in_flight
        finally:
            del in_flight  # its exception's traceback holds this frame

    return entry_point(prototype, run)


class _Reraiser(list[BaseException]):
    def __call__(self) -> NoReturn:
        raise self.pop()


@functools.cache
def _reraiser_type() -> Any:
    """A list that sets its exception again when ctypes, having checked for errors, drops it."""

    class Slot(ctypes.Structure):
        _fields_ = (("id", ctypes.c_int), ("function", ctypes.c_void_p))

    class Spec(ctypes.Structure):
        _fields_ = (
            ("name", ctypes.c_char_p),
            ("sizes_and_flags", ctypes.c_int * 3),
            ("slots", ctypes.POINTER(Slot)),
        )

    # Unlike `__del__`, a C finaliser leaves its error set.
    slots = (Slot * 2)(Slot(_PY_TP_FINALIZE, address_of(ctypes.pythonapi["PyObject_CallNoArgs"])))
    spec = Spec(b"stubgen.ffi.Reraiser", slots=slots)
    immortal(spec)
    make = ctypes.pythonapi["PyType_FromSpecWithBases"]
    make.restype = ctypes.py_object
    return make(ctypes.byref(spec), ctypes.py_object((_Reraiser,)))
