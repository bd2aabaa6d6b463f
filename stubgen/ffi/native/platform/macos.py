"""macOS: what dyld knows of the loaded libraries. Written from dlopen(3) and dyld(3)."""

from __future__ import annotations

import ctypes
import os
import sys

from ..cdecl import CLibrary, Prototype
from .posix import close_library, reopen

assert sys.platform != "win32"

FILE_NAMES = ("lib{}.dylib", "lib{}.so", "{}.dylib", "{}.so")
CUDA_DRIVER = "libcuda.dylib"
LISTS_EXPORTS = "nm -gU"


class _Dyld(CLibrary):
    image_count = Prototype(lambda: (ctypes.c_uint32,), "_dyld_image_count")
    image_name = Prototype(lambda: (ctypes.c_char_p, ctypes.c_uint32), "_dyld_get_image_name")


_dyld = _Dyld(lambda: ctypes.pythonapi)


def _images() -> list[str]:
    """Less the program. An index has no name if another thread has just unloaded a library."""
    names = map(_dyld.image_name, range(1, _dyld.image_count()))
    return [os.fsdecode(name) for name in names if name]


def loaded_path(name: str) -> str | None:
    """The file that is already loaded under this path or file name, if any. Loads nothing."""
    if "/" not in name:
        # For a bare name, dlopen searches folders instead of the loaded libraries.
        if same_name := [path for path in _images() if os.path.basename(path) == name]:
            return same_name[0]
        name = f"@rpath/{name}"  # the usual install name, which may be that of a link
    if (handle := reopen(name)) is None:
        return None
    path = path_of(handle)
    close_library(handle)
    return path


def path_of(handle: int) -> str:
    """The file of an open library. dyld has no call for it, but gives a library one handle."""
    for path in reversed(_images()):
        if (other := reopen(path)) is not None:
            close_library(other)
            if other == handle:
                return path
    raise OSError(f"no library is open as {handle:#x}")


def loaded_libraries() -> list[str]:
    """In the order in which they were loaded. The system's own are in a cache, not in files."""
    return [os.path.abspath(path) for path in _images() if os.path.isfile(path)]
