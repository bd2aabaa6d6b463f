"""Loading the libraries that stay for the life of the process."""

from __future__ import annotations

import ctypes
import os
import sys

from .. import abi
from ..core import open_core
from ..errors import check
from ..free_threading import guarded
from ..locate import locate
from ..platform import (
    CORE_LIBRARY,
    LibraryFile,
    find_symbol,
    fork_safe_lock,
    is_missing_symbol,
    loaded_path,
    make_global,
    open_library,
    path_of,
)
from . import clashes
from .newer_headers import check_core_is_new_enough

LOADING = fork_safe_lock(delays_fork=True)
"""Held while any library is being opened or linked."""
_loaded: dict[str, ctypes.CDLL] = {}
_registrars: set[str] = set()  # real paths of the loaded files that can add to the registry
_initialised: set[tuple[int, str]] = set()
_Initialiser = ctypes.PYFUNCTYPE(
    ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int32, ctypes.c_void_p
)


def load_library(library: str | os.PathLike[str]) -> ctypes.CDLL:
    """Load a path or ``PACKAGE:NAME`` for good, so that its functions and types are registered.

    Loading it again does nothing. Every failure is an OSError that names the cause.
    """
    open_core()
    path = os.path.realpath(locate(library))
    with LOADING:
        if path not in _loaded:
            handle = open_handle(LibraryFile(path))
            _loaded[path] = ctypes.CDLL(path_of(handle), handle=handle)
        return _loaded[path]


def initialise(library: ctypes.CDLL, export: str) -> None:
    """Call the export with which a library registers what it has, unless that has been done."""
    with LOADING:
        if (library._handle, export) in _initialised:
            return
        if not (address := find_symbol(library._handle, f"__tvm_ffi_{export}")):
            raise OSError(
                f"{library._name} has no exported function {export}; "
                "correct the `initialiser` in the overlay"
            )
        # It keeps the GIL, as it changes the registry.
        check(guarded(_Initialiser(address))(None, None, 0, ctypes.byref(abi.TVMFFIAny())))
        _initialised.add((library._handle, export))


def open_handle(file: LibraryFile) -> int:
    """A new reference to a library, unless that would abort the process."""
    with LOADING:
        return _open(open_core()._name if file.soname == CORE_LIBRARY else check_loadable(file))


def check_loadable(file: LibraryFile) -> str:
    """The path to open for this library: its own, or that of an identical, loaded copy.

    Raises OSError where opening it would abort the process.
    """
    family = clashes.dependencies(file)
    clashes.check_for_second_core(family)
    check_core_is_new_enough(family)
    registrars = {os.path.realpath(e.path) for e in family if clashes.may_register(e)}
    if not registrars:
        return file.path
    with LOADING:
        if not loaded_path(file.path):
            same_name = loaded_path(clashes.name_of(file))
            for other in filter(None, (same_name, *_registrars)):
                if clashes.same_content(other, file.path) and loaded_path(other):
                    return other
            clashes.check_soname_conflicts(family)
            may_clash = same_name or _registrars - registrars or "tvm_ffi" in sys.modules
            if may_clash and not all(map(loaded_path, registrars)):
                clashes.check_by_trial(family)
        _registrars.update(registrars)
    return file.path


def note_python_registration() -> None:
    """Python code has registered a name, which any library loaded later may register too."""
    _registrars.add(sys.executable)


def share_symbols() -> None:
    """Let libraries loaded from now on use the symbols of those that `load_library` loaded."""
    for library in list(_loaded.values()):
        make_global(library._name)


def _open(path: str, *, retry: bool = True) -> int:
    # Local first: unrelated libraries that define one symbol must each keep their own.
    try:
        return guarded(open_library)(path)  # its static initialisers change the registry
    except OSError as error:
        if retry and is_missing_symbol(error):
            share_symbols()
            return _open(path, retry=False)
        raise OSError(
            f"cannot load {path}: {error}; install what it needs, or load that first"
        ) from None
