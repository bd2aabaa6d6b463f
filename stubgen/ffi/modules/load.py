"""`load_module`."""

from __future__ import annotations

import functools
import os

from ..engine.values.scope import Scope
from ..objects.functions import in_scope
from ..objects.global_table import get_global_func
from ..objects.scopes import REGISTERED, any_package
from ..objects.tensor_kinds import Tensors
from .library_module import LibraryModule
from .linking import LinkedLibrary, link
from .members import Module, load_by_extension


class _LoadedModule(LibraryModule, Module):
    """The `Module` of a shared library."""

    __setattr__ = object.__setattr__  # its attributes only serve this Python object

    def __init__(self, library: LinkedLibrary, classes: Scope) -> None:
        library.expose()  # a `Module` can pass to native code without our noticing
        self._attach_(library, classes)
        self._share_(in_scope(library.root, classes))


def load_module(
    path: str | os.PathLike[str], keep_module_alive: bool = True, *, tensors: Tensors = "caller"
) -> Module:
    """Load a shared library, ``PACKAGE:NAME``, or a file whose extension has a registered loader.

    Without `keep_module_alive`, a library that allocates nothing is unloaded when its module and
    functions have gone. `tensors` says which kind of array tensors come back as.
    """
    classes, name = any_package(tensors), os.fsdecode(path)
    extension = os.path.splitext(name)[1]
    if extension != ".so" and get_global_func(f"ffi.Module.load_from_file{extension}", True):
        return in_scope(load_by_extension(name, keep_module_alive), classes)
    library = link(name)
    if keep_module_alive:
        library.keep()
    cls = _loaded_class(REGISTERED.get("ffi.Module"))
    module = cls.__new__(cls)
    _LoadedModule.__init__(module, library, classes)
    return module


@functools.cache
def _loaded_class(extension: type | None) -> type[_LoadedModule]:
    """`extension` is the subclass of `Module` that a program has registered, if it has."""
    if extension is None:
        return _LoadedModule
    body = {"__module__": extension.__module__, "_transient_": True}
    return type(extension.__name__, (extension, _LoadedModule), body)
