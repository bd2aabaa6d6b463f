"""Questions for the dynamic loader."""

from __future__ import annotations

import _ctypes
import ctypes
import os

libc = ctypes.CDLL(None)
libc.dlinfo.argtypes = (ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)

_RTLD_DI_LINKMAP = 2

# Each ctypes.CDLL makes a class, which only the cycle collector frees; these make nothing.
dlopen = _ctypes.dlopen
dlclose = _ctypes.dlclose


class _LinkMap(ctypes.Structure):
    _fields_ = (("base", ctypes.c_void_p), ("name", ctypes.c_char_p))


def loaded_path(name: str) -> str | None:
    """The file that is already loaded under this path or soname, if any. Loads nothing."""
    try:
        handle = dlopen(name, os.RTLD_NOLOAD)
    except OSError:
        return None
    path = path_of(handle)
    dlclose(handle)
    return path


def path_of(handle: int) -> str:
    """The name under which an open library was first loaded."""
    link_map = ctypes.POINTER(_LinkMap)()
    libc.dlinfo(handle, _RTLD_DI_LINKMAP, ctypes.byref(link_map))
    return os.fsdecode(link_map.contents.name)


def address_of(function: object) -> int:
    """The address of a ctypes function."""
    return ctypes.cast(function, ctypes.c_void_p).value or 0  # type: ignore[arg-type]
