"""What the loaders need, and do, when libraries are to be unloaded and loaded again."""

from __future__ import annotations

import contextlib
import os
import re
import sys
from collections.abc import Iterable

from . import LibraryFile, close_library, find_symbol, loaded_path, open_library

_CXX_LIBRARIES = frozenset(("libstdc++.so.6", "libc++.so.1"))
# Mangled names in std, __gnu_cxx and tvm::ffi, and their guards: every build has the same.
_FROM_HEADERS = re.compile(r"_Z(GV|T[A-Z])?Z*N?K?(S[tabsiod]|9__gnu_cxx|3tvm3ffi)")


def name_of_this_build(path: str) -> str | None:
    """A spelling of `path` that the loader cannot take for an earlier file of that name, if any."""
    if sys.platform != "linux":
        return None  # the other loaders tidy a path before they compare it
    # The loader matches by name, and only then by inode. So spell the inode into the name.
    detour = "".join(("/.", "//.")[int(bit)] for bit in f"{os.stat(path).st_ino:b}")
    folder, name = os.path.split(path)
    return f"{folder}{detour}/{name}"


def load_cxx_library(file: LibraryFile) -> None:
    """Load the C++ standard library that `file` needs, by itself and for good.

    Loaded as a dependency, it would bind to the templates that `file` instantiates, and keep it.
    """
    for name in _CXX_LIBRARIES.intersection(file.needed):
        if loaded_path(name):
            continue
        bundled = _find(name, file.search_path)
        if bundled and _find(name, os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)):
            continue  # which of the two counts is for the loader to say
        with contextlib.suppress(OSError):  # loading `file` reports it
            open_library(bundled or name)


def _find(name: str, folders: Iterable[str]) -> str | None:
    return next(filter(os.path.isfile, (os.path.join(folder, name) for folder in folders)), None)


def stale_variables(path: str, handle: int, variables: Iterable[str]) -> list[str]:
    """The variables that a rebuilt library, open as `handle`, shares with its earlier build.

    The loader keeps one copy of each of GCC's "unique" symbols, whichever file defines it.
    """
    if sys.platform != "linux":
        return []
    if not loaded_path(path):  # another thread has just let go of it
        return []
    earlier = open_library(path)
    own = (name for name in variables if earlier != handle and not _FROM_HEADERS.match(name))
    shared = [name for name in own if find_symbol(handle, name) == find_symbol(earlier, name)]
    close_library(earlier)
    return shared
