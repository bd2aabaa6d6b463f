"""Loading the libraries that stay for the life of the process."""

from __future__ import annotations

import ctypes
import os
import sys

from . import clashes
from .core import SONAME, open_core
from .elf import ElfFile
from .linker import dlopen, loaded_path, path_of
from .locate import locate
from .locks import fork_safe_lock

_lock = fork_safe_lock()
_loaded: dict[str, ctypes.CDLL] = {}
_registrars: set[str] = set()  # real paths of the loaded files that can add to the registry


def load_library(library: str | os.PathLike[str]) -> ctypes.CDLL:
    """Load a path or ``PACKAGE:NAME`` for good, so that its functions and types are registered.

    Loading it again does nothing. Every failure is an OSError that names the cause.
    """
    open_core()
    path = os.path.realpath(locate(library))
    with _lock:
        if path not in _loaded:
            handle = open_handle(ElfFile(path))
            _loaded[path] = ctypes.CDLL(path_of(handle), handle=handle)
        return _loaded[path]


def open_handle(elf: ElfFile) -> int:
    """A new `dlopen` reference to a library, unless that would abort the process."""
    with _lock:
        return _open(open_core()._name if elf.soname == SONAME else check_loadable(elf))


def check_loadable(elf: ElfFile) -> str:
    """The path to open for this library: its own, or that of an identical, loaded registrar.

    Raises OSError where opening it would abort the process.
    """
    family = clashes.dependencies(elf)
    registrars = {os.path.realpath(e.path) for e in family if clashes.may_register(e)}
    if not registrars:
        return elf.path
    with _lock:
        if not loaded_path(elf.path):
            namesake = loaded_path(elf.soname or os.path.basename(elf.path))
            for other in filter(None, (namesake, *_registrars)):
                if clashes.same_content(other, elf.path) and loaded_path(other):
                    return other
            clashes.refuse_namesakes(family)
            strangers = namesake or _registrars - registrars or "tvm_ffi" in sys.modules
            if strangers and not all(map(loaded_path, registrars)):
                clashes.rehearse(elf, _open)
        _registrars.update(registrars)
    return elf.path


def note_python_registration() -> None:
    """Python code has registered a name, which any library loaded later may register too."""
    _registrars.add(sys.executable)


def share_symbols() -> None:
    """Let libraries loaded from now on use the symbols of those that `load_library` loaded."""
    for library in list(_loaded.values()):
        ctypes.CDLL(library._name, os.RTLD_GLOBAL | os.RTLD_NOLOAD)


def _open(path: str, *, retry: bool = True) -> int:
    # Local first: unrelated libraries that define one symbol must each keep their own.
    try:
        return dlopen(path, os.RTLD_LOCAL)
    except OSError as error:
        if retry and "undefined symbol" in str(error):
            share_symbols()
            return _open(path, retry=False)
        raise OSError(
            f"cannot load {path}: {error}; install what it needs, or load that first"
        ) from None
