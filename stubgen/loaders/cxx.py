"""Two ways in which the dynamic loader holds on to a C++ library."""

from __future__ import annotations

import contextlib
import os
import re
import warnings
from collections.abc import Iterable

from stubgen.ffi.loading.elf import ElfFile
from stubgen.ffi.loading.linker import dlclose, dlopen, loaded_path

from .kernels.abilities import dlsym

_STANDARD_LIBRARIES = frozenset(("libstdc++.so.6", "libc++.so.1"))
# Mangled names in std, __gnu_cxx and tvm::ffi, and their guards: every build has the same.
_FROM_HEADERS = re.compile(r"_Z(GV|T[A-Z])?Z*N?K?(S[tabsiod]|9__gnu_cxx|3tvm3ffi)")


def load_standard_library(elf: ElfFile) -> None:
    """Load the C++ library that `elf` needs, by itself and for good.

    Loaded as a dependency, it would bind to the templates that `elf` instantiates, and keep it.
    """
    for name in _STANDARD_LIBRARIES.intersection(elf.needed):
        if loaded_path(name):
            continue
        bundled = _find(name, elf.search_path)
        if bundled and _find(name, os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)):
            continue  # which of the two counts is for the loader to say
        with contextlib.suppress(OSError):  # loading `elf` reports it
            dlopen(bundled or name, os.RTLD_LOCAL)


def _find(name: str, folders: Iterable[str]) -> str | None:
    return next(filter(os.path.isfile, (os.path.join(folder, name) for folder in folders)), None)


def warn_of_stale_variables(path: str, handle: int, variables: Iterable[str]) -> None:
    """A rebuilt library, open as `handle`, gets the unique symbols of the first build."""
    try:
        earlier = dlopen(path, os.RTLD_NOLOAD)
    except OSError:  # another thread has just let go of it
        return
    symbols = (os.fsencode(name) for name in variables if not _FROM_HEADERS.match(name))
    shared = [s for s in symbols if earlier != handle and dlsym(handle, s) == dlsym(earlier, s)]
    dlclose(earlier)
    if shared:
        warnings.warn(
            f"{path} has been rebuilt, but its inline and template variables, such as "
            f"{os.fsdecode(max(shared))}, are still those of the earlier build; "
            "compile it with -fno-gnu-unique",
            RuntimeWarning,
            stacklevel=2,
        )
