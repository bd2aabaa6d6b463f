"""Modules: sets of functions, with the modules that they import."""

# tvm-ffi-stubgen(import-object): enum.IntEnum
# tvm-ffi-stubgen(import-object): json
# tvm-ffi-stubgen(import-object): os
# tvm-ffi-stubgen(import-object): typing.Any
# tvm-ffi-stubgen(import-object): typing.ClassVar
# tvm-ffi-stubgen(import-object): typing.TYPE_CHECKING
# tvm-ffi-stubgen(import-object): typing.Protocol
# tvm-ffi-stubgen(import-object): ..objects.functions.in_scope
# tvm-ffi-stubgen(import-object): ..objects.tensor_kinds.Tensors
# tvm-ffi-stubgen(import-object): ..objects.scopes.any_package
# tvm-ffi-stubgen(import-object): ..native.errors.MissingFunctionError
# tvm-ffi-stubgen(import-object): ..engine.mirrors.watch_containers
# tvm-ffi-stubgen(import-object): ..engine.values.signatures.lendable_parameters
# tvm-ffi-stubgen(import-object): ..native.upstream_forms
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
import json
import os
from enum import IntEnum
from typing import TYPE_CHECKING, Any, ClassVar, Final, Protocol

from ..builtin import prelude as ffi
from ..engine.mirrors import watch_containers
from ..engine.values.signatures import lendable_parameters
from ..native import upstream_forms
from ..native.errors import MissingFunctionError
from ..objects.functions import in_scope
from ..objects.scopes import any_package
from ..objects.tensor_kinds import Tensors

_package: ffi.Package = ffi.Package(__name__, __file__, index={})

_tvm_ffi = _package.library()
# isort: on
# stubgen checksum: 1328bdb4
# tvm-ffi-stubgen(end)


class ModulePropertyMask(IntEnum):
    """The bits of `Module.get_property_mask`."""

    BINARY_SERIALIZABLE = 1
    RUNNABLE = 2
    COMPILATION_EXPORTABLE = 4


class ModuleLike(Protocol):
    """A `Module`, a ``DsoModule`` or one of upstream's modules."""

    def implements_function(self, name: str, query_imports: bool = False) -> bool: ...


class ModuleBase:
    """What `Module` and ``DsoModule`` share.

    Their own attributes start and end with ``_``, which leaves the other names to the functions.
    """

    entry_name: ClassVar[str] = "main"

    def _native_(self) -> Module:
        raise NotImplementedError

    def _function_(self, name: str, query_imports: bool = False) -> ffi.Function | None:
        raise NotImplementedError

    def get_function(self, name: str, query_imports: bool = False) -> ffi.Function | None:
        """The function of this name, or None."""
        function = self._function_(name, query_imports)
        if (
            function is None
            and isinstance(self, Module)
            and self._scope_.module in upstream_forms.PACKAGES
        ):
            raise self._missing_(name)
        return function

    def _missing_(self, name: str) -> MissingFunctionError:
        return MissingFunctionError(
            f"this {self.kind} module has no function {name!r}; "
            "if one of its imports has, use get_function(name, query_imports=True)"
        )

    def __getitem__(self, name: str) -> ffi.Function:
        function = self.get_function(name)
        if function is None:
            raise self._missing_(name)
        return function

    def __getattr__(self, name: str) -> ffi.Function:
        if name.startswith("_") and name.endswith("_"):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        function: ffi.Function = vars(self).setdefault(name, self[name])
        return function

    def __contains__(self, name: str) -> bool:
        return self.implements_function(name)

    def __call__(self, *args: Any) -> Any:
        """Call the entry function."""
        return self.main(*args)

    if not TYPE_CHECKING:
        __iter__ = None  # or `__getitem__` would be tried with numbers

    @property
    def main(self) -> ffi.Function:
        """The entry function."""
        return self[self.entry_name]

    @property
    def kind(self) -> str:
        """Such as ``"library"``, ``"llvm"`` or ``"cuda"``."""
        return _kind(self._native_())

    def implements_function(self, name: str, query_imports: bool = False) -> bool:
        """Whether the function exists. Unlike `get_function`, this compiles nothing."""
        return _implements(self._native_(), checked_name(name), query_imports)

    def get_function_metadata(
        self, name: str, query_imports: bool = False
    ) -> dict[str, Any] | None:
        """What the library records about a function, such as its ``type_schema``, or None."""
        text = self._metadata_(name, query_imports)
        return json.loads(text) if text else None

    def _metadata_(self, name: str, query_imports: bool) -> str:
        return _metadata(self._native_(), checked_name(name), query_imports) or ""

    def get_function_doc(self, name: str, query_imports: bool = False) -> str | None:
        """A function's documentation, or None."""
        return _doc(self._native_(), checked_name(name), query_imports) or None

    def inspect_source(self, fmt: str = "") -> str:
        """The module's source in a format such as ``"ll"``; empty if it keeps none."""
        return _source(self._native_(), fmt)

    def get_write_formats(self) -> list[str]:
        """The formats that `write_to_file` takes."""
        return list(_write_formats(self._native_()))

    def write_to_file(self, file_name: str | os.PathLike[str], fmt: str = "") -> None:
        """Save the module. Most kinds take the format from the extension unless it is given."""
        _write(self._native_(), os.fsdecode(file_name), fmt)

    def get_property_mask(self) -> int:
        """A sum of `ModulePropertyMask` bits."""
        return _property_mask(self._native_())

    def is_binary_serializable(self) -> bool:
        """Whether it can be embedded in a library as bytes."""
        return bool(self.get_property_mask() & ModulePropertyMask.BINARY_SERIALIZABLE)

    def is_runnable(self) -> bool:
        """Whether its functions can be called."""
        return bool(self.get_property_mask() & ModulePropertyMask.RUNNABLE)

    def is_compilation_exportable(self) -> bool:
        """Whether it can be written as a source or object file, for a compiler to link."""
        return bool(self.get_property_mask() & ModulePropertyMask.COMPILATION_EXPORTABLE)


def checked_name(name: object) -> str:
    if not isinstance(name, str):
        raise TypeError(f"a function's name is a str, not {type(name).__name__}")
    return name


class Module(ffi.ObjectRef, ModuleBase):
    """A native module. Its functions come by attribute or by item."""

    # tvm-ffi-stubgen(begin): object/ffi.Module
    class Obj(ctypes.Structure):
        """The layout is opaque: it has hidden members or a vtable (16 of 48 bytes)."""

        _fields_ = (("_header_", ffi.ObjectHeader),)

    _type_ = _tvm_ffi.type("ffi.Module")
    __match_args__ = ("imports_",)

    imports_: Final[ffi.Array[Any]] = _type_.field("imports_")
    # stubgen checksum: 8f29ffb6
    # tvm-ffi-stubgen(end)

    def _native_(self) -> Module:
        return self

    def _function_(self, name: str, query_imports: bool = False) -> ffi.Function | None:
        function = in_scope(_function(self, checked_name(name), query_imports), self._scope_)
        if function is not None:
            metadata = self._metadata_(name, query_imports)
            function._lendable_ = lendable_parameters(metadata)
            watch_containers(function, metadata)
        return function

    @property
    def imports(self) -> list[Module]:
        """The modules that this one imports."""
        return list(self.imports_)

    def import_module(self, module: ModuleLike) -> None:
        """Let this module's functions call another's. A cycle is an error."""
        _import(self, module)  # type: ignore[arg-type]

    def clear_imports(self) -> None:
        """Import nothing any more."""
        _clear_imports(self)


def system_lib(symbol_prefix: str = "", *, tensors: Tensors = "caller") -> Module:
    """The functions that loaded code has registered as a system library, under this prefix."""
    module: Module = in_scope(_system_lib(symbol_prefix), any_package(tensors))
    return module


def open_natively(path: str) -> Module:
    """A shared library with any file name, such as k.so.1. Nothing here makes that safe."""
    return _load_library(path, "so")


def load_by_extension(path: str, keep: bool) -> Module:
    """A file that is no shared library, through the loader that is registered for its kind."""
    module = _load(path)
    if keep:
        _keep(module)
    return module


# tvm-ffi-stubgen(begin): function/ffi.Module.load_from_file.so
@_tvm_ffi.function("ffi.Module.load_from_file.so")
def _load_library(path: str, fmt: str) -> Module:
    ffi.native()


# stubgen checksum: 66e1ebc5
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.ModuleClearImports
@_tvm_ffi.function("ffi.ModuleClearImports")
@ffi.checked(not_none="module")
def _clear_imports(module: Module) -> None: ...


# stubgen checksum: 11cccf4e
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.ModuleGetFunction
@_tvm_ffi.function("ffi.ModuleGetFunction")
@ffi.checked(not_none="module")
def _function(module: Module, name: str, query_imports: bool) -> ffi.Function | None:
    ffi.native()


# stubgen checksum: 6d8e9938
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.ModuleGetFunctionDoc
@_tvm_ffi.function("ffi.ModuleGetFunctionDoc")
@ffi.checked(not_none="module")
def _doc(module: Module, name: str, query_imports: bool) -> str | None:
    ffi.native()


# stubgen checksum: 73155a92
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.ModuleGetFunctionMetadata
@_tvm_ffi.function("ffi.ModuleGetFunctionMetadata")
@ffi.checked(not_none="module")
def _metadata(module: Module, name: str, query_imports: bool) -> str | None:
    ffi.native()


# stubgen checksum: 35242605
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.ModuleGetKind
@_tvm_ffi.function("ffi.ModuleGetKind")
@ffi.checked(not_none="module")
def _kind(module: Module) -> str:
    ffi.native()


# stubgen checksum: a692d380
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.ModuleGetPropertyMask
@_tvm_ffi.function("ffi.ModuleGetPropertyMask")
@ffi.checked(not_none="module")
def _property_mask(module: Module) -> int:
    ffi.native()


# stubgen checksum: 4ebf89cc
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.ModuleGetWriteFormats
@_tvm_ffi.function("ffi.ModuleGetWriteFormats")
@ffi.checked(not_none="module")
def _write_formats(module: Module) -> ffi.Array[str]:
    ffi.native()


# stubgen checksum: 7015ac6e
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.ModuleGlobalsAdd
@_tvm_ffi.function("ffi.ModuleGlobalsAdd")
@ffi.checked(not_none="module")
def _keep(module: Module) -> None: ...


# stubgen checksum: 2f287106
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.ModuleImplementsFunction
@_tvm_ffi.function("ffi.ModuleImplementsFunction")
@ffi.checked(not_none="module")
def _implements(module: Module, name: str, query_imports: bool) -> bool:
    ffi.native()


# stubgen checksum: 84d2abc1
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.ModuleImportModule
@_tvm_ffi.function("ffi.ModuleImportModule")
@ffi.checked(not_none="module other")
def _import(module: Module, other: Module) -> None: ...


# stubgen checksum: 9c8f601f
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.ModuleInspectSource
@_tvm_ffi.function("ffi.ModuleInspectSource")
@ffi.checked(not_none="module")
def _source(module: Module, fmt: str) -> str:
    ffi.native()


# stubgen checksum: c9babb99
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.ModuleLoadFromFile
@_tvm_ffi.function("ffi.ModuleLoadFromFile")
def _load(path: str) -> Module:
    ffi.native()


# stubgen checksum: 64b573a8
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.ModuleWriteToFile
@_tvm_ffi.function("ffi.ModuleWriteToFile")
@ffi.checked(not_none="module")
def _write(module: Module, path: str, fmt: str) -> None: ...


# stubgen checksum: 722cd7c1
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.SystemLib
@_tvm_ffi.function("ffi.SystemLib")
def _system_lib(*args: Any) -> Any:
    ffi.native()


# stubgen checksum: 7f1b4656
# tvm-ffi-stubgen(end)
