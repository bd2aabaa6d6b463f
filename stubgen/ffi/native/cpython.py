"""What the run time needs of CPython beyond the language."""

from __future__ import annotations

import ctypes
import operator
from collections.abc import Callable
from typing import Any, TypeVar

_F = TypeVar("_F", bound=Callable[..., Any])


def c_api(name: str, result: Any, *parameters: Any) -> Any:
    """A function of Python's C API, with types of our own: others share `ctypes.pythonapi`'s."""
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


immortal: Callable[[object], None] = c_api("Py_IncRef", None, ctypes.py_object)
"""Never free this object: native code may point to it after the interpreter has gone."""

hide_from_collector: Callable[[object], None] = c_api("PyObject_GC_UnTrack", None, ctypes.py_object)
"""Finalise it only when it is freed, not while others in a garbage cycle can still use it."""


class Finaliser:
    """Calls its `action`, once that is set, when the last reference to it goes.

    Python drops an exception that a signal handler raises inside a ``def __del__``. No handler
    runs here if the action is made of built-in and ctypes functions alone.
    """

    __slots__ = ("action",)
    action: Callable[[], object]
    __del__ = property(operator.attrgetter("action"))

    def __init__(self) -> None:
        hide_from_collector(self)


def deferring_signals(function: _F) -> _F:
    """For a function that C calls: no signal handler runs before its first statement.

    The caller would drop the handler's exception, and no `try` can cover a function's start.
    """
    # The instruction that opens a function runs the handlers, unless its argument is 2.
    resume, code = (lambda: None).__code__.co_code[:1], function.__code__.co_code
    at = 2 * code[::2].index(resume)
    function.__code__ = function.__code__.replace(co_code=code[: at + 1] + b"\2" + code[at + 2 :])
    return function
