"""Linux with glibc: what its dynamic loader knows of the loaded libraries."""

from __future__ import annotations

import ctypes
import os
import sys

from ..cdecl import CLibrary, Prototype
from .posix import close_library, reopen

assert sys.platform != "win32"

FILE_NAMES = ("lib{}.so", "{}.so")
CUDA_DRIVER = "libcuda.so.1"
LISTS_EXPORTS = "nm -D"

_RTLD_DI_LINKMAP = 2
_pointer, _size = ctypes.c_void_p, ctypes.c_size_t


class _Loader(CLibrary):
    dlinfo = Prototype(lambda: (ctypes.c_int, _pointer, ctypes.c_int, _pointer))


_loader = _Loader(lambda: ctypes.pythonapi)


class _LinkMap(ctypes.Structure):
    _fields_ = (("base", _size), ("name", ctypes.c_char_p), ("dynamic", _size), ("next", _size))


def loaded_path(name: str) -> str | None:
    """The file that is already loaded under this path or soname, if any. Loads nothing."""
    if (handle := reopen(name)) is None:
        return None
    path = path_of(handle)
    close_library(handle)
    return path


def _link_map(handle: int) -> _LinkMap:
    address = _size()
    _loader.dlinfo(handle, _RTLD_DI_LINKMAP, ctypes.byref(address))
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
