"""One loaded file, shared by all who open it and unloaded when the last of them has gone."""

from __future__ import annotations

import difflib
import os
import warnings
import weakref
from collections.abc import Iterable
from typing import Any

from ..native import platform
from ..native.core import open_core
from ..native.cpython import hide_from_collector, immortal
from ..native.errors import MissingFunctionError
from ..native.loading.clashes import may_register
from ..native.loading.libraries import LOADING, open_handle
from ..native.locate import locate
from ..native.platform import reloading
from ..native.shutdown import shutdown
from .abilities import assess

_by_handle: weakref.WeakValueDictionary[int, Mapping] = weakref.WeakValueDictionary()
_kept: set[Mapping] = set()
_loaded_builds: dict[str, int] = {}  # for each path, the number of the file that was loaded from it


class _Closer:
    """Closes a library when it goes, but not before all finalisers that could call it have run."""

    def __init__(self, handle: int, referents: list[object]) -> None:
        self._handle, self._referents = handle, referents
        hide_from_collector(self)

    def __del__(self, exiting: Any = shutdown, keep: Any = immortal) -> None:
        # The defaults outlive the module's globals at exit.
        if exiting.begun:
            keep(self._referents)
        else:
            name = platform.path_of(self._handle)
            platform.close_library(self._handle)
            if self._referents and platform.loaded_path(name):  # others have it open too
                keep(self._referents)


class Mapping:
    """A reference to an open library. Whoever holds this object may run the library's code."""

    def __init__(self, path: str, file: platform.LibraryFile, handle: int) -> None:
        self.path = path
        self.handle = handle
        self.referents: list[object] = []
        """What the library points to, and so must last for as long as it is mapped."""
        self._closer = _Closer(handle, self.referents)
        self.variables = frozenset(file.defined_data())
        self.functions = frozenset(file.defined_symbols() - self.variables)
        self.abilities = assess(file, handle)

    def address(self, symbol: str) -> int:
        """Where one of `functions` or `variables` lies. Other names may be a dependency's."""
        return platform.find_symbol(self.handle, symbol)

    def missing(self, name: object, known: Iterable[str]) -> MissingFunctionError:
        nearest = difflib.get_close_matches(str(name), list(known), n=1)
        remedy = f"`{platform.LISTS_EXPORTS}` lists what it exports"
        remedy = f"did you mean {nearest[0]!r}?" if nearest else remedy
        return MissingFunctionError(f"{self.path} has no function {name!r}; {remedy}")


def open_mapping(library: str | os.PathLike[str]) -> Mapping:
    """Load a path or ``PACKAGE:NAME``, or share it. Every failure is an OSError."""
    path = os.path.realpath(locate(os.fsdecode(library)))
    with LOADING:
        file = _read(path)
        handle = _open(file)
        if mapping := _by_handle.get(handle):
            platform.close_library(handle)
            return mapping
        mapping = _by_handle[handle] = Mapping(path, file, handle)
        if mapping.abilities.registers or may_register(file):
            _kept.add(mapping)
        if file.path != path and (
            stale := reloading.stale_variables(path, handle, mapping.variables)
        ):
            warnings.warn(
                f"{path} has been rebuilt, but its inline and template variables, such as "
                f"{max(stale)}, are still those of the earlier build; compile it with -fno-gnu-unique",
                RuntimeWarning,
                stacklevel=3,
            )
        return mapping


def _read(path: str) -> platform.LibraryFile:
    """The file now at `path`, under a name that the loader cannot take for an earlier one."""
    file, earlier = platform.LibraryFile(path), platform.loaded_path(path)
    build = os.stat(path).st_ino
    if earlier is None:
        _loaded_builds[path] = build
        return file
    spelling = reloading.name_of_this_build(path)
    if spelling is None:
        if _loaded_builds.setdefault(path, build) != build:
            raise OSError(
                f"cannot load {path}: it has been rebuilt, and this system would use the earlier "
                "build, which is still loaded; let go of that, or give the new one another name"
            )
    elif platform.loaded_path(spelling) != earlier:
        if may_register(file):
            raise OSError(
                f"cannot load {path}: it has been rebuilt, and what it registers would clash "
                "with the earlier build, which is still loaded; restart the process"
            )
        file.path = spelling
    return file


def _open(file: platform.LibraryFile) -> int:
    """Loads libtvm_ffi first, but only for a library that needs it."""
    reloading.load_cxx_library(file)
    if platform.CORE_LIBRARY not in file.needed and not may_register(file):
        try:
            return open_handle(file)
        except OSError as error:
            if platform.CORE_LIBRARY not in str(error) and "TVMFFI" not in str(error):
                raise
    open_core()
    return open_handle(file)
