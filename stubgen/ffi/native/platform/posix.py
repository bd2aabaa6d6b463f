"""What Linux and macOS share: `dlopen`, the C heap, and `fork`."""

from __future__ import annotations

import _ctypes
import ctypes
import os
import resource
import sys
from collections.abc import Callable
from typing import Any

from ..cdecl import CLibrary, Prototype
from ..locks import ExitSafeLock

assert sys.platform != "win32"

_size = ctypes.c_size_t
_GLOBAL_SCOPE = -2 if sys.platform == "darwin" else None  # RTLD_DEFAULT


class _Libc(CLibrary):
    dlsym = Prototype(lambda: (_size, ctypes.c_void_p, ctypes.c_char_p))
    aligned_alloc = Prototype(lambda: (_size, _size, _size))


# These keep the GIL, as `dlopen` does, so that no thread waits for both locks in another order.
_libc = _Libc(lambda: ctypes.pythonapi)


def open_library(path: str) -> int:
    """A new reference to a library, whose symbols stay out of the global scope."""
    # A ctypes.CDLL would make a class, which only the cycle collector frees.
    return _ctypes.dlopen(path, os.RTLD_LOCAL)


def reopen(path: str) -> int | None:
    """A new reference to a library, if it is loaded."""
    try:
        return _ctypes.dlopen(path, os.RTLD_NOLOAD | os.RTLD_LOCAL)
    except OSError:
        return None


def close_library(handle: int) -> None:
    _ctypes.dlclose(handle)


def make_global(path: str) -> None:
    """Let libraries that are loaded from now on use the symbols of this loaded one."""
    _ctypes.dlopen(path, os.RTLD_GLOBAL | os.RTLD_NOLOAD)


def never_unload(path: str) -> None:
    """Keep a loaded library for good."""
    _ctypes.dlopen(path, os.RTLD_NOLOAD | os.RTLD_LOCAL)


def is_missing_symbol(error: OSError) -> bool:
    """Whether a library failed to open because nothing defines a symbol that it uses."""
    return any(words in str(error).lower() for words in ("undefined symbol", "symbol not found"))


def is_failed_start(error: OSError) -> bool:
    """Whether a library failed to open after some of its code had run. Here that would abort."""
    return False


def find_symbol(handle: int | None, name: str) -> int:
    """A symbol's address in a library or its dependencies, or 0. None is the global scope."""
    return int(_libc.dlsym(handle or _GLOBAL_SCOPE, os.fsencode(name)))


def name_for_core(path: str) -> str:
    """The name by which libtvm_ffi can open a library that is already loaded."""
    return path


def aligned_alloc(size: int, alignment: int) -> int:
    return int(_libc.aligned_alloc(alignment, size))


def free_function() -> int:
    """The address of the C function that frees what `allocate_aligned` gives."""
    return find_symbol(None, "free")


def function_returning_zero() -> int:
    """The address of a C function that ignores its arguments and returns 0."""
    return find_symbol(None, "sched_yield")


def suppress_core_dumps() -> None:
    """For a process that may well abort."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def after_fork(action: Callable[[], object]) -> None:
    """Run `action` in each forked child, which has only the thread that forked."""
    os.register_at_fork(after_in_child=action)


def fork_safe_lock(*, delays_fork: bool = False) -> Any:
    """A re-entrant lock that a forked child can take, whichever thread held it in the parent.

    With `delays_fork`, a fork waits for the lock, so the child never sees work half done.
    """
    lock: Any = ExitSafeLock()
    if delays_fork:
        os.register_at_fork(
            before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release
        )
    else:
        after_fork(lock._at_fork_reinit)
    return lock
