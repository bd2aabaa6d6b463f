"""The functions of a linked library, each of which keeps it loaded."""

from __future__ import annotations

from ..engine.current import BARE, call_core
from ..engine.values.scope import Scope
from ..native.errors import MissingFunctionError
from ..objects.functions import Function, convert
from . import old_abi
from .linking import LinkedLibrary
from .members import Module, ModuleBase, ModuleLike, checked_name
from .unloading import PythonFunction, watched

_PREFIX = "__tvm_ffi_"


class LibraryModule(ModuleBase):
    """What ``DsoModule`` and the result of `load_module` share."""

    def _attach_(self, library: LinkedLibrary, classes: Scope) -> None:
        self._library_, self._classes_ = library, classes
        self._is_old_ = old_abi.is_old(library.mapping)
        self._prefix_ = "" if self._is_old_ else _PREFIX
        self._cache_: dict[tuple[str, bool], Function] = {}

    def _native_(self) -> Module:
        return self._library_.root

    def _missing_(self, name: str) -> MissingFunctionError:
        mapping, prefix = self._library_.mapping, self._prefix_
        names = (s.removeprefix(prefix) for s in mapping.functions if s.startswith(prefix))
        return mapping.missing(name, names)

    def _function_(self, name: str, query_imports: bool = False) -> Function | None:
        """Asking again gives the same object."""
        if self._is_old_ and name in (old_abi.ENTRY_NAME, self.entry_name):
            name = old_abi.entry_name(self._library_.mapping) or name
        key = checked_name(name), query_imports
        if key not in self._cache_:
            function = self._find_imported_(name) if query_imports else self._find_(name)
            if function is None:
                return None  # not remembered: a later import may bring it
            self._cache_.setdefault(key, function)
        return self._cache_[key]

    def _find_(self, name: str) -> Function | None:
        library = self._library_
        # The native module would also find the symbols of the library's dependencies.
        if self._prefix_ + name not in library.mapping.functions:
            return None if library.root.same_as(library.own) else library.root._function_(name)
        if self._is_old_:
            return PythonFunction(old_abi.caller(library, name))
        native = call_core("ffi.ModuleGetFunction", BARE, library.own, name, False)
        function = watched(native, library, self._classes_, self._metadata_(name, True))
        if f"{_PREFIX}_doc_{name}" in library.mapping.functions:
            function.__doc__ = self.get_function_doc(name, True)
        return function

    def _find_imported_(self, name: str) -> Function | None:
        functions = (module._function_(name, query_imports=True) for module in self.imports)
        return self._function_(name) or next(filter(None, functions), None)

    def implements_function(self, name: str, query_imports: bool = False) -> bool:
        """Whether the function exists."""
        return self._function_(name, query_imports) is not None

    @property
    def imports(self) -> list[Module]:
        """The modules that are embedded in the library, then those that were imported."""
        library = self._library_
        modules = library.own.imports
        if not library.root.same_as(library.own):
            modules[:0] = [m for m in library.root.imports if not m.same_as(library.own)]
        return modules

    def import_module(self, module: ModuleLike) -> None:
        """Let the kernels call another module's functions. This holds for all who share the file."""
        native = convert(module)
        if not isinstance(native, Module):
            raise TypeError(
                f"cannot import a {type(module).__name__}; pass a DsoModule or a Module"
            )
        self._library_.add_import(native)

    def clear_imports(self) -> None:
        """Import nothing any more. Kernels keep the functions that they have already called."""
        self._library_.clear_imports()
        for key in [key for key in self._cache_ if key[1]]:
            del self._cache_[key]
