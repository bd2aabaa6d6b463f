"""Linux with glibc: the dynamic loader, the C heap, and `fork`."""

from __future__ import annotations

import _ctypes
import _thread
import ctypes
import os
from collections.abc import Callable
from typing import Any

from ..cdecl import CLibrary, Prototype

CORE_LIBRARY = "libtvm_ffi.so"
CUDA_DRIVER = "libcuda.so.1"

_RTLD_DI_LINKMAP = 2
_pointer, _size = ctypes.c_void_p, ctypes.c_size_t


class _Libc(CLibrary):
    dlinfo = Prototype(lambda: (ctypes.c_int, _pointer, ctypes.c_int, _pointer))
    dlsym = Prototype(lambda: (_size, _pointer, ctypes.c_char_p))
    aligned_alloc = Prototype(lambda: (_size, _size, _size))


# These keep the GIL, as `dlopen` does, so that no thread waits for both locks in another order.
_libc = _Libc(lambda: ctypes.pythonapi)


class _LinkMap(ctypes.Structure):
    _fields_ = (("base", _size), ("name", ctypes.c_char_p), ("dynamic", _size), ("next", _size))


def library_file_names(name: str) -> list[str]:
    """The file names that a library called `name` may have."""
    return [name] if name.endswith(".so") or ".so." in name else [f"lib{name}.so", f"{name}.so"]


def open_library(path: str) -> int:
    """A new reference to a library, whose symbols stay out of the global scope."""
    # A ctypes.CDLL would make a class, which only the cycle collector frees.
    return _ctypes.dlopen(path, os.RTLD_LOCAL)


def close_library(handle: int) -> None:
    _ctypes.dlclose(handle)


def make_global(path: str) -> None:
    """Let libraries that are loaded from now on use the symbols of this loaded one."""
    _ctypes.dlopen(path, os.RTLD_GLOBAL | os.RTLD_NOLOAD)


def is_missing_symbol(error: OSError) -> bool:
    """Whether a library failed to open because nothing defines a symbol that it uses."""
    return "undefined symbol" in str(error)


def find_symbol(handle: int | None, name: str) -> int:
    """A symbol's address in a library or its dependencies, or 0. None is the global scope."""
    return int(_libc.dlsym(handle, os.fsencode(name)))


def loaded_path(name: str) -> str | None:
    """The file that is already loaded under this path or soname, if any. Loads nothing."""
    try:
        handle = _ctypes.dlopen(name, os.RTLD_NOLOAD)
    except OSError:
        return None
    path = path_of(handle)
    close_library(handle)
    return path


def _link_map(handle: int) -> _LinkMap:
    address = _size()
    _libc.dlinfo(handle, _RTLD_DI_LINKMAP, ctypes.byref(address))
    return _LinkMap.from_address(address.value)


def path_of(handle: int) -> str:
    """The name under which an open library was first loaded."""
    return os.fsdecode(_link_map(handle).name)


def loaded_libraries() -> list[str]:
    """The files of all libraries in the process, in the order in which they were loaded."""
    entry, names = _link_map(ctypes.pythonapi._handle), []
    while entry.next:
        entry = _LinkMap.from_address(entry.next)
        names.append(entry.name)
    return [os.path.abspath(os.fsdecode(name)) for name in names if os.path.isfile(name)]


def allocate_aligned(size: int, alignment: int) -> int:
    """The address of new memory that `free_function` frees. Raises MemoryError."""
    rounded = max(-(-size // alignment), 1) * alignment
    address = int(_libc.aligned_alloc(alignment, rounded)) if rounded < 2**63 else 0
    if not address:
        raise MemoryError(f"cannot allocate {size} bytes")
    return address


def free_function() -> int:
    """The address of C's ``free``."""
    return find_symbol(None, "free")


def function_returning_zero() -> int:
    """The address of a C function that ignores its arguments and returns 0."""
    return find_symbol(None, "sched_yield")


def usable_cpus() -> int:
    return len(os.sched_getaffinity(0))


def suppress_core_dumps() -> None:
    """For a process that may well abort."""
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def after_fork(action: Callable[[], object]) -> None:
    """Run `action` in each forked child, which has only the thread that forked."""
    os.register_at_fork(after_in_child=action)


def fork_safe_lock(*, delays_fork: bool = False) -> Any:
    """A re-entrant lock that a forked child can take, whichever thread held it in the parent.

    With `delays_fork`, a fork waits for the lock, so the child never sees work half done.
    """
    lock: Any = _thread.RLock()
    if delays_fork:
        os.register_at_fork(
            before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release
        )
    else:
        after_fork(lock._at_fork_reinit)
    return lock
