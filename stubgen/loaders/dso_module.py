"""A library of compiled kernels, unloaded when that is safe."""

from __future__ import annotations

import os
from typing import Any, NoReturn

from ..ffi import Function, Module
from ..ffi.internal import BARE, Tensors, any_package, call_core
from .kernels import old_abi
from .kernels.keepalive import PythonFunction, guarded
from .kernels.linking import link

_PREFIX = "__tvm_ffi_"


class DsoModule:
    """The functions of a path or ``PACKAGE:NAME``. It passes to native code as an `ffi.Module`.

    The library is unloaded when its modules, its functions and what they made have gone. With
    ``tensors="caller"``, tensors come back as the kind of array that went in.
    """

    def __init__(self, path: str | os.PathLike[str], *, tensors: Tensors = "ffi") -> None:
        self._classes = any_package(tensors)
        self._library = link(path)
        self._mapping = self._library.mapping
        self._old = old_abi.is_old(self._mapping)
        self._prefix = "" if self._old else _PREFIX
        self._cache: dict[tuple[str, bool], Function] = {}

    def __getitem__(self, name: str) -> Function:
        function = self.get_function(name)
        if function is None:
            symbols = (s for s in self._mapping.functions if s.startswith(self._prefix))
            raise self._mapping.missing(name, (s.removeprefix(self._prefix) for s in symbols))
        return function

    def __contains__(self, name: str) -> bool:
        return self.get_function(name) is not None

    @property
    def main(self) -> Function:
        """The entry function."""
        return self[(self._old and old_abi.entry_name(self._mapping)) or "main"]

    def get_function(self, name: str, query_imports: bool = False) -> Function | None:
        """The function of this name, or None. Asking again gives the same object."""
        if not isinstance(name, str):
            raise TypeError(f"a function's name is a str, not {type(name).__name__}")
        key = name, query_imports
        if key not in self._cache:
            function = self._find_imported(name) if query_imports else self._find(name)
            if function is None:
                return None  # not remembered: a later import may bring it
            self._cache.setdefault(key, function)
        return self._cache[key]

    def _find(self, name: str) -> Function | None:
        library = self._library
        # The native module would also find the symbols of the library's dependencies.
        if self._prefix + name not in self._mapping.functions:
            return None if library.root.same_as(library.own) else library.root.get_function(name)
        if self._old:
            return PythonFunction(old_abi.caller(library, name))
        native = call_core("ffi.ModuleGetFunction", BARE, library.own, name, False)
        function = guarded(native, library, self._classes, self._describe("Metadata", name) or "")
        if f"{_PREFIX}_doc_{name}" in self._mapping.functions:
            function.__doc__ = self._describe("Doc", name)
        return function

    def _find_imported(self, name: str) -> Function | None:
        functions = (module.get_function(name, query_imports=True) for module in self.imports)
        return self.get_function(name) or next(filter(None, functions), None)

    @property
    def imports(self) -> list[Module]:
        """The modules that are embedded in the library, then those that were imported."""
        library = self._library
        modules = library.own.imports
        if not library.root.same_as(library.own):
            modules[:0] = [m for m in library.root.imports if not m.same_as(library.own)]
        return modules

    def import_module(self, other: DsoModule | Module) -> None:
        """Let the kernels call another module's functions. This holds for all who share the file."""
        if not isinstance(other, DsoModule | Module):
            raise TypeError(f"cannot import a {type(other).__name__}; pass a DsoModule or a Module")
        self._library.add_import(other if isinstance(other, Module) else other.__tvm_ffi_object__())

    def signature(self, name: str) -> str | None:
        """Such as ``(int, int) -> int``, or None if the library does not record it."""
        from .kernels.signatures import signature_text  # json is slow to import

        self[name]  # raises for a function that is not there
        metadata = self._describe("Metadata", name)
        return signature_text(metadata) if metadata else None

    def doc(self, name: str) -> str | None:
        """A function's documentation, or None if the library does not record it."""
        self[name]
        return self._describe("Doc", name)

    def _describe(self, aspect: str, name: str) -> str | None:
        text = call_core(f"ffi.ModuleGetFunction{aspect}", BARE, self._library.root, name, True)
        return None if text is None else str(text)

    def __tvm_ffi_object__(self) -> Module:
        """The native module. Argument conversion calls this."""
        if self._old:
            raise TypeError(
                f"{self._mapping.path} has the older ABI, which native modules cannot call; "
                "pass its functions instead"
            )
        self._library.expose()
        return self._library.root

    def __reduce__(self) -> NoReturn:
        raise TypeError("a DsoModule cannot be pickled or copied; pass its path instead")

    def __repr__(self) -> str:
        return f"<DsoModule {self._mapping.path}>"

    __iter__: Any = None  # or `__getitem__` would be tried with numbers
