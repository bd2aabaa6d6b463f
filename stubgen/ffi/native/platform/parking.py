"""Keeps a thread that Python ends at exit from unwinding through C++, which would abort.

Before 3.14, Python ends a daemon thread with `pthread_exit`, and on Linux that unwinds the stack.
It first runs the thread's clean-up handler, so ours puts the thread to sleep instead.
"""

import ctypes
import sys

_IS_NEEDED = sys.platform == "linux" and sys.version_info < (3, 14)

if _IS_NEEDED:
    _libc = ctypes.PyDLL(None)
    _libc._pthread_cleanup_push.restype = None
    # All threads share one record: the function, its argument, and room for an earlier record.
    _handler = (ctypes.c_void_p * 4)(ctypes.cast(_libc.sched_yield, ctypes.c_void_p), 2**31 - 1)
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(_handler))


def enrol_this_thread() -> None:
    """For a thread that runs Python code inside native code. It has no effect until `begin`."""
    if _IS_NEEDED:
        _libc._pthread_cleanup_push(_handler, *map(ctypes.c_void_p, _handler[:2]))
        _handler[2:] = [None, None]  # or the record would follow itself


def begin() -> None:
    if _IS_NEEDED:
        _handler[0] = ctypes.cast(_libc.sleep, ctypes.c_void_p)
