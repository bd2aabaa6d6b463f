"""Questions for the dynamic loader."""

from __future__ import annotations

import ctypes
import os

libc = ctypes.CDLL(None)
libc.dlclose.argtypes = (ctypes.c_void_p,)
libc.dlinfo.argtypes = (ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)

_RTLD_DI_LINKMAP = 2


class _LinkMap(ctypes.Structure):
    _fields_ = (("base", ctypes.c_void_p), ("name", ctypes.c_char_p))


def loaded_path(name: str) -> str | None:
    """The file that is already loaded under this path or soname, if any. Loads nothing."""
    try:
        handle = ctypes.CDLL(name, os.RTLD_NOLOAD)._handle
    except OSError:
        return None
    link_map = ctypes.POINTER(_LinkMap)()
    libc.dlinfo(handle, _RTLD_DI_LINKMAP, ctypes.byref(link_map))
    path = os.fsdecode(link_map.contents.name)
    libc.dlclose(handle)
    return path


def address_of(function: object) -> int:
    """The address of a ctypes function."""
    return ctypes.cast(function, ctypes.c_void_p).value or 0  # type: ignore[arg-type]
