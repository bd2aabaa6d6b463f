"""Modules, and the types that libtvm_ffi uses to describe and traverse others."""

# tvm-ffi-stubgen(import-object): ..engine.call_core
# tvm-ffi-stubgen(import-object): ..values.signatures.lendable_parameters
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from typing import Any, ClassVar, Final, final

from . import base as ffi
from ..engine import call_core
from ..values.signatures import lendable_parameters

_package: ffi.Package = ffi.Package(
    __name__,
    __file__,
    index={
        ".enums": ("ffi.Enum", "ffi.IntEnum", "ffi.StrEnum"),
    },
)

_tvm_ffi = _package.library()
# isort: on
# tvm-ffi-stubgen(end)


class Module(ffi.ObjectRef):
    """A native module: a set of functions, with the modules that it imports."""

    # tvm-ffi-stubgen(begin): object/ffi.Module
    class Obj(ctypes.Structure):
        """The layout is opaque: it has hidden members or a vtable (16 of 48 bytes)."""

        _fields_ = (("_header_", ffi.ObjectHeader),)

    _type_ = _tvm_ffi.type("ffi.Module")
    __match_args__ = ("imports_",)

    imports_: Final[ffi.Array[Any]] = _type_.field("imports_")
    # tvm-ffi-stubgen(end)

    @property
    def kind(self) -> str:
        return str(call_core("ffi.ModuleGetKind", self._scope_, self))

    @property
    def imports(self) -> list[Module]:
        return list(self.imports_)

    def get_function(self, name: str, query_imports: bool = False) -> ffi.Function | None:
        """The function of this name, or None."""
        function = call_core("ffi.ModuleGetFunction", self._scope_, self, name, query_imports)
        if not isinstance(function, ffi.Function):
            return None
        metadata = call_core(
            "ffi.ModuleGetFunctionMetadata", self._scope_, self, name, query_imports
        )
        function._lendable_ = lendable_parameters(metadata or "")
        return function


class StructuralKey(ffi.ObjectRef):
    """Wraps a value so that, as a key, it is compared by its structure."""

    # tvm-ffi-stubgen(begin): object/ffi.StructuralKey
    class Obj(ctypes.Structure):
        _fields_ = (
            ("_header_", ffi.ObjectHeader),
            ("key", ffi.AnyCell),
            ("hash_i64", ctypes.c_int64),
        )

    _type_ = _tvm_ffi.type("ffi.StructuralKey")
    __match_args__ = ()

    key: Final[Any] = _type_.field("key")
    hash_i64: Final[int] = _type_.field("hash_i64")

    @_type_.constructor("function")
    def __init__(self, arg: Any, /) -> None: ...

    # tvm-ffi-stubgen(end)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StructuralKey) and ffi.structural_equal(self.key, other.key)

    def __hash__(self) -> int:
        return self.hash_i64


# tvm-ffi-stubgen(begin): object/ffi.EnumState
class EnumStateObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("entries", ctypes.c_void_p),
        ("indexes", ctypes.c_void_p),
        ("attrs", ctypes.c_void_p),
    )


@final
class EnumState(ffi.ObjectRef):
    _type_ = _tvm_ffi.type("ffi.EnumState")
    Obj: ClassVar[Any] = EnumStateObj
    __match_args__ = ()

    entries: Final[ffi.List[ffi.ObjectRef]] = _type_.field("entries")
    """Enum singletons in registration order."""
    indexes: Final[ffi.Dict[Any, ffi.ObjectRef]] = _type_.field("indexes")
    """Canonical integer and string indices to enum singletons."""
    attrs: Final[ffi.Dict[str, ffi.Dict[ffi.ObjectRef, Any]]] = _type_.field("attrs")
    """Extensible-attribute columns keyed by enum singleton."""

    @_type_.constructor("explicit")
    def __init__(self) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ffi.StructuralMutator
class StructuralMutatorObj(ctypes.Structure):
    """The layout is opaque: it has hidden members or a vtable (16 of 40 bytes)."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


class StructuralMutator(ffi.ObjectRef):
    _type_ = _tvm_ffi.type("ffi.StructuralMutator")
    Obj: ClassVar[Any] = StructuralMutatorObj


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ffi.StructuralVisitor
class StructuralVisitorObj(ctypes.Structure):
    """The layout is opaque: it has hidden members or a vtable (16 of 40 bytes)."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


class StructuralVisitor(ffi.ObjectRef):
    _type_ = _tvm_ffi.type("ffi.StructuralVisitor")
    Obj: ClassVar[Any] = StructuralVisitorObj


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ffi.VisitErrorContext
class VisitErrorContextObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("reverse_visit_pattern", ctypes.c_void_p),
        ("prev_error_context", ctypes.c_void_p),
    )


@final
class VisitErrorContext(ffi.ObjectRef):
    _type_ = _tvm_ffi.type("ffi.VisitErrorContext")
    Obj: ClassVar[Any] = VisitErrorContextObj
    __match_args__ = ("reverse_visit_pattern", "prev_error_context")

    reverse_visit_pattern: Final[ffi.Array[ffi.ObjectRef]] = _type_.field("reverse_visit_pattern")
    prev_error_context: Final[ffi.ObjectRef | None] = _type_.field("prev_error_context")


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ffi.VisitInterrupt
class VisitInterruptObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("value", ffi.AnyCell),
    )


@final
class VisitInterrupt(ffi.ObjectRef):
    _type_ = _tvm_ffi.type("ffi.VisitInterrupt")
    Obj: ClassVar[Any] = VisitInterruptObj
    __match_args__ = ("value",)

    value: Final[Any] = _type_.field("value")

    @_type_.constructor("function")
    def __init__(self, arg: Any, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ffi.reflection.AccessPath
class AccessPathObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("parent", ctypes.c_void_p),
        ("step", ctypes.c_void_p),
        ("depth", ctypes.c_int32),
    )


@final
class AccessPath(ffi.ObjectRef):
    _type_ = _tvm_ffi.type("ffi.reflection.AccessPath")
    Obj: ClassVar[Any] = AccessPathObj
    __match_args__ = ("parent", "step", "depth")

    parent: Final[ffi.ObjectRef | None] = _type_.field("parent")
    step: Final[AccessStep | None] = _type_.field("step")
    depth: Final[int] = _type_.field("depth")

    @_type_.method("_array_item")
    def _array_item(self, arg: ffi.IntLike, /) -> AccessPath:
        ffi.native()

    @_type_.method("_array_item_missing")
    def _array_item_missing(self, arg: ffi.IntLike, /) -> AccessPath:
        ffi.native()

    @_type_.method("_attr")
    def _attr(self, arg: str, /) -> AccessPath:
        ffi.native()

    @_type_.method("_attr_missing")
    def _attr_missing(self, arg: str, /) -> AccessPath:
        ffi.native()

    @_type_.method("_extend")
    def _extend(self, arg: AccessStep, /) -> AccessPath:
        ffi.native()

    @_type_.method("_is_prefix_of")
    def _is_prefix_of(self, arg: AccessPath, /) -> bool:
        ffi.native()

    @_type_.method("_map_item")
    def _map_item(self, arg: Any, /) -> AccessPath:
        ffi.native()

    @_type_.method("_map_item_missing")
    def _map_item_missing(self, arg: Any, /) -> AccessPath:
        ffi.native()

    @_type_.method("_path_equal")
    def _path_equal(self, arg: AccessPath, /) -> bool:
        ffi.native()

    @staticmethod
    @_type_.method("_root")
    def _root() -> AccessPath:
        ffi.native()

    @_type_.method("_to_steps")
    def _to_steps(self) -> ffi.Array[AccessStep]:
        ffi.native()


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ffi.reflection.AccessStep
class AccessStepObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("kind", ctypes.c_int32),
        ("key", ffi.AnyCell),
    )


@final
class AccessStep(ffi.ObjectRef):
    _type_ = _tvm_ffi.type("ffi.reflection.AccessStep")
    Obj: ClassVar[Any] = AccessStepObj
    __match_args__ = ("kind", "key")

    kind: Final[int] = _type_.field("kind")
    key: Final[Any] = _type_.field("key")


# tvm-ffi-stubgen(end)
