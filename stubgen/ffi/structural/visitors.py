"""The native side of traversal: its functions, and what their callbacks are handed."""

# tvm-ffi-stubgen(import-object): enum.IntEnum
# tvm-ffi-stubgen(import-object): typing.Any
# tvm-ffi-stubgen(import-object): typing.TypeVar
# tvm-ffi-stubgen(import-object): collections.abc.Callable
# tvm-ffi-stubgen(import-object): ..objects.functions.in_scope
# tvm-ffi-stubgen(import-object): ..builtin.containers.Traversal
# tvm-ffi-stubgen(import-object): ..native.abi.kTVMFFIObject
# tvm-ffi-stubgen(import-object): ..engine.current.BARE
# tvm-ffi-stubgen(import-object): ..engine.current.Handle
# tvm-ffi-stubgen(import-object): ..engine.current.call_core
# tvm-ffi-stubgen(import-object): ..engine.values.scope.Scope
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from collections.abc import Callable
from enum import IntEnum
from typing import Any, Final, TypeVar

from ..builtin import prelude as ffi
from ..builtin.containers import Traversal
from ..engine.current import BARE, Handle, call_core
from ..engine.values.scope import Scope
from ..native.abi import kTVMFFIObject
from ..objects.functions import in_scope

_package: ffi.Package = ffi.Package(
    __name__,
    __file__,
    index={
        ".graphs": ("ffi.StructuralKey",),
        ".paths": ("ffi.reflection.AccessPath", "ffi.reflection.AccessStep"),
    },
)

_tvm_ffi = _package.library()
# isort: on
# stubgen checksum: 0395c4ad
# tvm-ffi-stubgen(end)


_T = TypeVar("_T")


class DefRegionKind(IntEnum):
    """Whether a variable is used or defined where it stands."""

    NONE = 0
    """It is used."""
    DEF_PATTERN = 1
    """It is defined, and so are the free variables in its type, as in a function's parameters."""
    DEF_SIMPLE = 2
    """It alone is defined."""


class VisitInterrupt(ffi.ObjectRef):
    """A callback returns this to end a walk or visit, which then returns it too."""

    # tvm-ffi-stubgen(begin): object/ffi.VisitInterrupt
    class Obj(ctypes.Structure):
        _fields_ = (
            ("_header_", ffi.ObjectHeader),
            ("value", ffi.AnyCell),
        )

    _type_ = _tvm_ffi.type("ffi.VisitInterrupt")
    __match_args__ = ("value",)

    value: Final[Any] = _type_.field("value")

    @_type_.constructor("function")
    def __init__(self, value: Any = None) -> None: ...

    # stubgen checksum: 413d6233
    # tvm-ffi-stubgen(end)


class StructuralVisitor(ffi.ObjectRef):
    """Lets a callback of `structural_visit` choose what is visited next."""

    # tvm-ffi-stubgen(begin): object/ffi.StructuralVisitor
    class Obj(ctypes.Structure):
        """The layout is opaque: it has hidden members or a vtable (16 of 40 bytes)."""

        _fields_ = (("_header_", ffi.ObjectHeader),)

    _type_ = _tvm_ffi.type("ffi.StructuralVisitor")
    # stubgen checksum: 25f1261b
    # tvm-ffi-stubgen(end)

    def visit(self, value: object) -> VisitInterrupt | None:
        """Visit a value, with the callbacks. Return an interrupt that comes of it."""
        return _descend(_visit, self, value)  # type: ignore[no-any-return]

    def default_visit(self, value: object) -> VisitInterrupt | None:
        """Visit the children of a value, as if no callback had selected it."""
        return _descend(_default_visit, self, value)  # type: ignore[no-any-return]

    def def_region_kind(self) -> DefRegionKind:
        """Whether the value at hand stands where variables are defined."""
        return DefRegionKind(_visitor_region(self))

    def with_def_region_kind(self, kind: int, callback: Callable[[], _T]) -> _T:
        """Call `callback`, in which values count as standing in a region of this kind."""
        return _in_region(_visitor_in_region, self, kind, callback)


class StructuralMutator(ffi.ObjectRef):
    """Lets a callback of `structural_mutate` choose what is rewritten next."""

    # tvm-ffi-stubgen(begin): object/ffi.StructuralMutator
    class Obj(ctypes.Structure):
        """The layout is opaque: it has hidden members or a vtable (16 of 40 bytes)."""

        _fields_ = (("_header_", ffi.ObjectHeader),)

    _type_ = _tvm_ffi.type("ffi.StructuralMutator")
    # stubgen checksum: 46bcccb3
    # tvm-ffi-stubgen(end)

    def mutate(self, value: object) -> Any:
        """What the callbacks make of a value."""
        return _descend(_mutate, self, value)

    def default_mutate(self, value: object) -> Any:
        """A value with its children rewritten, as if no callback had selected it."""
        return _descend(_default_mutate, self, value)

    def var_remap_get(self, var: ffi.ObjectRef) -> Any:
        """What has been recorded as a variable's replacement, or None."""
        return in_scope(_remap_get(self, var), self._scope_)

    def var_remap_set(self, var: ffi.ObjectRef, mapped_value: object) -> None:
        """Record a variable's replacement, for its later uses."""
        _remap_set(self, var, mapped_value)

    def def_region_kind(self) -> DefRegionKind:
        """Whether the value at hand stands where variables are defined."""
        return DefRegionKind(_mutator_region(self))

    def with_def_region_kind(self, kind: int, callback: Callable[[], _T]) -> _T:
        """Call `callback`, in which values count as standing in a region of this kind."""
        return _in_region(_mutator_in_region, self, kind, callback)


def _descend(function: Callable[[Any, Any], Any], owner: ffi.ObjectRef, value: object) -> Any:
    result = Traversal(value, _objects_in).run(lambda converted: function(owner, converted))
    return in_scope(result, owner._scope_)


def _in_region(function: Any, owner: object, kind: int, callback: Callable[[], _T]) -> _T:
    results: list[_T] = []  # kept here, so that the result is not converted
    function(owner, DefRegionKind(kind), lambda: results.append(callback()))
    return results.pop()


def traverse(function: str, root: object, scope: Scope, *further: object) -> Any:
    """Call a native traversal, and meanwhile guard the containers that it meets."""
    return Traversal(root, _objects_in).run(
        lambda start: call_core(function, scope, start, *further)
    )


def _objects_in(root: object) -> dict[int, object]:
    found: dict[int, object] = {}

    def is_known(value: object) -> bool:  # as a result, True skips the children
        if not isinstance(value, Handle) or value._handle_ in found:
            return True
        found[value._handle_] = value
        return False

    call_core("ffi.StructuralWalk", BARE, root, [(kTVMFFIObject, is_known)], [], 0)
    return found


# tvm-ffi-stubgen(begin): function/ffi.StructuralMutatorDefRegionKind
@_tvm_ffi.function("ffi.StructuralMutatorDefRegionKind")
@ffi.checked(not_none="mutator")
def _mutator_region(mutator: StructuralMutator) -> int:
    ffi.native()


# stubgen checksum: 64c352a6
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.StructuralMutatorDefaultMutate
@_tvm_ffi.function("ffi.StructuralMutatorDefaultMutate")
@ffi.checked(not_none="mutator")
def _default_mutate(mutator: StructuralMutator, value: Any) -> Any:
    ffi.native()


# stubgen checksum: febb26de
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.StructuralMutatorMutate
@_tvm_ffi.function("ffi.StructuralMutatorMutate")
@ffi.checked(not_none="mutator")
def _mutate(mutator: StructuralMutator, value: Any) -> Any:
    ffi.native()


# stubgen checksum: 90cd2fb2
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.StructuralMutatorVarRemapGet
@_tvm_ffi.function("ffi.StructuralMutatorVarRemapGet")
@ffi.checked(not_none="mutator")
def _remap_get(mutator: StructuralMutator, var: Any) -> Any:
    ffi.native()


# stubgen checksum: 0517e55f
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.StructuralMutatorVarRemapSet
@_tvm_ffi.function("ffi.StructuralMutatorVarRemapSet")
@ffi.checked(not_none="mutator")
def _remap_set(mutator: StructuralMutator, var: Any, value: Any) -> None: ...


# stubgen checksum: b741373f
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.StructuralMutatorWithDefRegionKind
@_tvm_ffi.function("ffi.StructuralMutatorWithDefRegionKind")
@ffi.checked(not_none="mutator callback")
def _mutator_in_region(
    mutator: StructuralMutator, kind: ffi.IntLike, callback: Callable[..., Any]
) -> Any:
    ffi.native()


# stubgen checksum: 5b0db602
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.StructuralVisitorDefRegionKind
@_tvm_ffi.function("ffi.StructuralVisitorDefRegionKind")
@ffi.checked(not_none="visitor")
def _visitor_region(visitor: StructuralVisitor) -> int:
    ffi.native()


# stubgen checksum: 9befd2f8
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.StructuralVisitorDefaultVisit
@_tvm_ffi.function("ffi.StructuralVisitorDefaultVisit")
@ffi.checked(not_none="visitor")
def _default_visit(visitor: StructuralVisitor, value: Any) -> VisitInterrupt | None:
    ffi.native()


# stubgen checksum: d624a17a
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.StructuralVisitorVisit
@_tvm_ffi.function("ffi.StructuralVisitorVisit")
@ffi.checked(not_none="visitor")
def _visit(visitor: StructuralVisitor, value: Any) -> VisitInterrupt | None:
    ffi.native()


# stubgen checksum: 420cd1ce
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.StructuralVisitorWithDefRegionKind
@_tvm_ffi.function("ffi.StructuralVisitorWithDefRegionKind")
@ffi.checked(not_none="visitor callback")
def _visitor_in_region(
    visitor: StructuralVisitor, kind: ffi.IntLike, callback: Callable[..., Any]
) -> Any:
    ffi.native()


# stubgen checksum: feb8b76f
# tvm-ffi-stubgen(end)
