"""One loaded file, shared by all who open it and unloaded when the last of them has gone."""

from __future__ import annotations

import _thread
import ctypes
import functools
import os
import weakref
from collections.abc import Iterable

from stubgen.ffi.engine.entry_points import destructor, immortal
from stubgen.ffi.loading import clashes
from stubgen.ffi.loading.core import SONAME, open_core
from stubgen.ffi.loading.elf import ElfFile
from stubgen.ffi.loading.libraries import open_handle
from stubgen.ffi.loading.linker import dlclose, loaded_path, path_of
from stubgen.ffi.loading.locate import locate

from . import cxx
from .kernels.abilities import assess, dlsym

_new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, *[ctypes.c_void_p] * 3)(
    ("PyCapsule_New", ctypes.pythonapi)
)

_lock = _thread.RLock()
_by_handle: weakref.WeakValueDictionary[int, Mapping] = weakref.WeakValueDictionary()
_kept: set[Mapping] = set()
# The address of a mapping's capsule -> its handle, and what the library points to.
_unfinished: dict[int, tuple[int, list[object]]] = {}


class MissingFunctionError(AttributeError, KeyError):
    """A library has no function of the name that was asked for."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would quote it


class Mapping:
    """A `dlopen` reference. Whoever holds this object may run the library's code."""

    def __init__(self, path: str, elf: ElfFile, handle: int) -> None:
        self.path = path
        self.handle = handle
        # Unlike `__del__`, a capsule's destructor waits for all finalisers of a garbage cycle,
        # which may still call the library.
        self._capsule = _new_capsule(handle, None, _capsule_destructor())
        self.referents: list[object] = []
        """What the library points to, and so must last for as long as it is mapped."""
        _unfinished[id(self._capsule)] = handle, self.referents
        self.variables = frozenset(elf.defined_data())
        self.functions = frozenset(elf.defined_symbols() - self.variables)
        self.abilities = assess(elf, handle)

    def address(self, symbol: str) -> int:
        """Where one of `functions` or `variables` lies. Other names may be a dependency's."""
        return int(dlsym(self.handle, os.fsencode(symbol)))

    def missing(self, name: object, known: Iterable[str]) -> MissingFunctionError:
        import difflib  # only a failure pays for it

        nearest = difflib.get_close_matches(str(name), list(known), n=1)
        remedy = f"did you mean {nearest[0]!r}?" if nearest else "`nm -D` lists what it exports"
        return MissingFunctionError(f"{self.path} has no function {name!r}; {remedy}")


def open_mapping(library: str | os.PathLike[str]) -> Mapping:
    """Load a path or ``PACKAGE:NAME``, or share it. Every failure is an OSError."""
    path = os.path.realpath(locate(os.fsdecode(library)))
    with _lock:
        elf = _read(path)
        handle = _open(elf)
        if mapping := _by_handle.get(handle):
            dlclose(handle)
            return mapping
        mapping = _by_handle[handle] = Mapping(path, elf, handle)
        if mapping.abilities.registers or clashes.may_register(elf):
            _kept.add(mapping)
        if elf.path != path:
            cxx.warn_of_stale_variables(path, handle, mapping.variables)
        return mapping


def _read(path: str) -> ElfFile:
    """The file now at `path`, under a name that the loader cannot take for an earlier one."""
    elf, earlier = ElfFile(path), loaded_path(path)
    if earlier is None:
        return elf
    # The loader matches by name, and only then by inode. So spell the inode into the name.
    detour = "".join(("/.", "//.")[int(bit)] for bit in f"{os.stat(path).st_ino:b}")
    folder, name = os.path.split(path)
    spelling = f"{folder}{detour}/{name}"
    if loaded_path(spelling) != earlier:
        if clashes.may_register(elf):
            raise OSError(
                f"cannot load {path}: it has been rebuilt, and what it registers would clash "
                "with the earlier build, which is still loaded; restart the process"
            )
        elf.path = spelling
    return elf


def _open(elf: ElfFile) -> int:
    """Loads libtvm_ffi first, but only for a library that needs it."""
    cxx.load_standard_library(elf)
    if SONAME not in elf.needed and not clashes.may_register(elf):
        try:
            return open_handle(elf)
        except OSError as error:
            if SONAME not in str(error) and "TVMFFI" not in str(error):
                raise
    open_core()
    return open_handle(elf)


@functools.cache
def _capsule_destructor() -> int:
    return destructor(ctypes.CFUNCTYPE(None, ctypes.c_void_p), _close)


def _close(capsule: int) -> None:
    if capsule not in _unfinished:  # Ctrl-C came before it was entered
        return
    handle, referents = _unfinished.pop(capsule)
    name = path_of(handle)
    dlclose(handle)
    if referents and loaded_path(name):  # others have opened it too, or the loader keeps it
        immortal(referents)
