"""What the Linux loader needs, and does, when libraries are to be unloaded and loaded again."""

from __future__ import annotations

import _ctypes
import contextlib
import functools
import os
import re
from collections.abc import Iterable

from .elf import ElfFile
from .linux import close_library, find_symbol, loaded_path, open_library

# The symbols by which a library allocates, starts a thread, or has code run behind our back.
# Each pattern is for `fullmatch`. "_Znw" and "_Zna" start the names of C++'s operator new.
ALLOCATING = re.compile(
    r"aligned_alloc|[cmv]alloc|(posix_)?memalign|mmap(64)?|realloc(array)?|_Zn[wa].*"
)
STARTING_THREADS = re.compile(r"(pthread|thrd|timer)_create|_ZNSt6thread15_M_start_thread.*")
ACTING_LATER = re.compile(r"dlopen|dlv?sym|on_exit|pthread_key_create|sigaction|signal|tss_create")
SYSTEM_LIBRARY = re.compile(
    r"ld-linux.*|lib(asan|c|c\+\+|c\+\+abi|dl|gcc_s|m|mvec|pthread|rt|stdc\+\+|ubsan)(\.so.*)?"
)

_CXX_LIBRARIES = frozenset(("libstdc++.so.6", "libc++.so.1"))
# Mangled names in std, __gnu_cxx and tvm::ffi, and their guards: every build has the same.
_FROM_HEADERS = re.compile(r"_Z(GV|T[A-Z])?Z*N?K?(S[tabsiod]|9__gnu_cxx|3tvm3ffi)")


def never_unload(path: str) -> None:
    close_library(_ctypes.dlopen(path, os.RTLD_NOLOAD | os.RTLD_NODELETE))


def is_standard_symbol(name: str) -> bool:
    """Whether libm or libc has the symbol. Kernels use those without linking to them."""
    return bool(find_symbol(_math_library(), name))


@functools.cache
def _math_library() -> int:
    return open_library("libm.so.6")


def name_of_this_build(path: str) -> str:
    """A spelling of `path` that the loader cannot take for an earlier file of that name."""
    # The loader matches by name, and only then by inode. So spell the inode into the name.
    detour = "".join(("/.", "//.")[int(bit)] for bit in f"{os.stat(path).st_ino:b}")
    folder, name = os.path.split(path)
    return f"{folder}{detour}/{name}"


def load_cxx_library(elf: ElfFile) -> None:
    """Load the C++ standard library that `elf` needs, by itself and for good.

    Loaded as a dependency, it would bind to the templates that `elf` instantiates, and keep it.
    """
    for name in _CXX_LIBRARIES.intersection(elf.needed):
        if loaded_path(name):
            continue
        bundled = _find(name, elf.search_path)
        if bundled and _find(name, os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)):
            continue  # which of the two counts is for the loader to say
        with contextlib.suppress(OSError):  # loading `elf` reports it
            open_library(bundled or name)


def _find(name: str, folders: Iterable[str]) -> str | None:
    return next(filter(os.path.isfile, (os.path.join(folder, name) for folder in folders)), None)


def stale_variables(path: str, handle: int, variables: Iterable[str]) -> list[str]:
    """The variables that a rebuilt library, open as `handle`, shares with its earlier build.

    The loader keeps one copy of each of GCC's "unique" symbols, whichever file defines it.
    """
    try:
        earlier = _ctypes.dlopen(path, os.RTLD_NOLOAD)
    except OSError:  # another thread has just let go of it
        return []
    own = (name for name in variables if earlier != handle and not _FROM_HEADERS.match(name))
    shared = [name for name in own if find_symbol(handle, name) == find_symbol(earlier, name)]
    close_library(earlier)
    return shared
