"""A kernel library made ready to run: its slots filled and its embedded modules loaded."""

from __future__ import annotations

import os
import weakref

from ..engine.current import engine
from ..native import memory, platform
from ..native.core import open_core
from ..native.loading.libraries import LOADING
from .backend import filling_for
from .mapping import Mapping, open_mapping
from .members import Module, open_natively

_CONTEXT_SLOT = "__tvm_ffi__library_ctx"
_OLD_CONTEXT_SLOT = "__tvm_module_ctx"
_VTABLE_POINTER_SIZE = 8  # the slot takes a C++ ModuleObj*, which starts before the header

_by_handle: weakref.WeakValueDictionary[int, LinkedLibrary] = weakref.WeakValueDictionary()
_kept: set[LinkedLibrary] = set()


class LinkedLibrary:
    """There is one for each file, because linking again would disturb a running kernel."""

    def __init__(self, mapping: Mapping) -> None:
        self.mapping = mapping
        self.kept = False
        self.root = _load_tree(mapping)
        """The top of the embedded modules, which is nearly always `own`."""
        self.own = _find_library(self.root) or self.root
        engine.tie(self.own._handle_, mapping)
        self._context = self._make_context()
        _fill_empty_slots(mapping)

    def _make_context(self) -> Module | None:
        """The module in which kernels look up the functions that they call.

        It owns what they find, and they cache that in the library. So it must last until the
        library is unmapped, which the library's own module cannot: that one keeps it mapped.
        """
        slots = self.mapping.variables & {_CONTEXT_SLOT, _OLD_CONTEXT_SLOT}
        if not slots:
            return None
        context = _open_again(open_core()._handle)  # which has no functions and no slots
        for imported in self.own.imports:
            context.import_module(imported)
        self.mapping.referents.append(context)
        for slot in slots:
            memory.set_pointer_at(
                self.mapping.address(slot), context._handle_ - _VTABLE_POINTER_SIZE
            )
        return context

    def add_import(self, other: Module) -> None:
        self.own.import_module(other)  # refuses a cycle
        if self._context is not None:
            self._context.import_module(other)

    def clear_imports(self) -> None:
        """The functions that kernels have already found stay with the context."""
        self.own.clear_imports()
        if self._context is not None:
            self._context.clear_imports()

    def keep(self) -> None:
        """Never unload it."""
        self.kept = True
        _kept.add(self)

    def expose(self) -> None:
        """Others get its native module, and their calls will not be watched."""
        if self.mapping.abilities.makes_objects:
            self.keep()


def link(path: str | os.PathLike[str]) -> LinkedLibrary:
    open_core()
    mapping = open_mapping(path)
    with LOADING:
        library = _by_handle.get(mapping.handle)
        if library is None:
            library = _by_handle[mapping.handle] = LinkedLibrary(mapping)
            if mapping.abilities.registers or mapping.abilities.acts_unseen:
                library.keep()
            if not library.root.same_as(library.own):
                library.expose()
        return library


def _open_again(handle: int) -> Module:
    return open_natively(platform.name_for_core(platform.path_of(handle)))


def _load_tree(mapping: Mapping) -> Module:
    """Also fills the slots that libtvm_runtime has offered to fill, if it is loaded."""
    # TVM FFI overwrites the context slot even when it fails, and even that of a dependency.
    slot = mapping.address(_CONTEXT_SLOT)
    before = slot and memory.pointer_at(slot)
    try:
        return _open_again(mapping.handle)
    except RuntimeError as error:
        raise OSError(
            f"cannot load the modules embedded in {mapping.path}: {error}; "
            "load the runtime library for their kind first"
        ) from None
    finally:
        if slot:
            memory.set_pointer_at(slot, before)


def _find_library(module: Module) -> Module | None:
    if module.kind == "library":
        return module
    return next(filter(None, map(_find_library, module.imports)), None)


def _fill_empty_slots(mapping: Mapping) -> None:
    for name in mapping.variables:
        if name.startswith("__TVM") and not memory.pointer_at(slot := mapping.address(name)):
            in_core = platform.find_symbol(open_core()._handle, name[2:])
            memory.set_pointer_at(slot, in_core or filling_for(name))
