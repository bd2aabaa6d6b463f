"""Every reliance on CPython's internals, each with a plain way for interpreters that we do not know.

``benchmarks/internals.py`` measures what each one buys.
"""

from __future__ import annotations

import _thread
import ctypes
import gc
import itertools
import struct
import sys
from collections.abc import Callable
from types import CodeType, FrameType, ModuleType
from typing import Any, TypeVar

_F = TypeVar("_F", bound=Callable[..., Any])

KNOWN_INTERPRETER = sys.implementation.name == "cpython" and sys.version_info < (3, 16)


def c_api(name: str, result: Any, *parameters: Any) -> Any:
    """A function of Python's C API, with types of our own: others share `ctypes.pythonapi`'s."""
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


immortal: Callable[[object], None] = c_api("Py_IncRef", None, ctypes.py_object)
"""Never free this object: native code may point to it after the interpreter has gone."""


def buffer_factory(size: int) -> Callable[[], Any]:
    """What makes a zeroed buffer for native code to fill in."""
    if KNOWN_INTERPRETER:  # a new bytes object, which nobody has seen yet, is quickest
        return struct.Struct(f"{size}x").pack
    return ctypes.c_char * size


_BYTES_CONTENT_OFFSET = bytes.__basicsize__ - 1  # the size counts the closing NUL


def address_of_bytes(content: bytes) -> int:
    if KNOWN_INTERPRETER:
        return id(content) + _BYTES_CONTENT_OFFSET
    return ctypes.cast(ctypes.c_char_p(content), ctypes.c_void_p).value or 0


def deferring_signals(function: _F) -> _F:
    """Let a function that opens with a `try` get into it before a pending Ctrl-C is raised.

    Python prints and drops an exception that escapes from a finaliser or a ctypes callback.
    """
    if KNOWN_INTERPRETER:
        # The RESUME that opens a function raises it. With the argument 2, it leaves that for later.
        resume, code = (lambda: None).__code__.co_code[:1], function.__code__.co_code
        at = 2 * code[::2].index(resume)
        patched = code[: at + 1] + b"\2" + code[at + 2 :]
        function.__code__ = function.__code__.replace(co_code=patched)
    return function


# One step of a `for` over this makes KeyboardInterrupt pending again, for a finaliser that has
# caught it. After a call, Python would raise it at once, in that same finaliser. Simulating SIGINT
# would not do: that signal may be ignored, and its handler may have run already.
INTERRUPT_LATER = map(
    c_api("PyThreadState_SetAsyncExc", ctypes.c_int, ctypes.c_ulong, ctypes.py_object),
    iter(_thread.get_ident, None),
    itertools.repeat(KeyboardInterrupt),
)


def _was_not_inherited(finalised: object) -> bool:
    return not hasattr(finalised, "_inherited_")


may_still_be_used: Callable[[object], bool] = (
    # The cycle collector marks an object before it calls `__del__`, and a deallocation afterwards.
    gc.is_finalized
    if KNOWN_INTERPRETER
    else _was_not_inherited
)
"""Asked in `__del__`: whether the finalisers of a garbage cycle could still reach the object."""


_hide_from_collector = c_api("PyObject_GC_UnTrack", None, ctypes.py_object)


def hand_over(finalised: object, heir: object, hide: Any = _hide_from_collector) -> None:
    """Leave a finaliser's work to a new object, which goes only when `finalised` really does."""
    vars(heir)["_inherited_"] = True
    hide(heir)  # through the default, which outlives the module's globals at exit
    vars(finalised)["_heir_"] = heir


def placed_at(written: CodeType, code: CodeType) -> CodeType:
    """`code`, which tracebacks and `inspect` then take for the first line of `written`."""
    if not KNOWN_INTERPRETER:
        return code.replace(co_name=written.co_name)
    # Each entry of the table puts one instruction on the line of the one before, with no columns.
    return code.replace(
        co_name=written.co_name,
        co_filename=written.co_filename,
        co_firstlineno=written.co_firstlineno,
        co_linetable=b"\xe8\0" * (len(code.co_code) // 2),
    )


def is_being_imported(module: ModuleType) -> bool:
    """Whether a module is still being imported. False where Python lacks this private flag."""
    return bool(getattr(getattr(module, "__spec__", None), "_initializing", False))


def is_adding_in_place(frame: FrameType) -> bool:
    """Whether a frame that called ``__radd__`` may be running ``+=`` rather than ``+``."""
    if not KNOWN_INTERPRETER:
        return True
    import dis

    instruction = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
    return instruction != bytes((dis.opmap["BINARY_OP"], 0))
