"""Walking and rewriting graphs of objects, with callbacks that select values by their class."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import Any, Concatenate, Literal, ParamSpec, TypeAlias, TypeVar, overload

from ..engine.values.decode import UNCHANGED
from ..objects.references import ObjectRef
from .selectors import Entry, entries_of, native_entries, scope_of
from .visitors import (
    DefRegionKind,
    StructuralMutator,
    StructuralVisitor,
    VisitInterrupt,
    traverse,
)


class WalkOrder(IntEnum):
    """Whether a value's callback runs before or after those of its children."""

    PREORDER = 0
    POSTORDER = 1


class WalkResult(IntEnum):
    """What a callback of `structural_walk` may return. None means `ADVANCE`."""

    ADVANCE = 0
    SKIP = 1
    """Leave out the value's children. It only has an effect in pre-order."""


class InplaceMode(IntEnum):
    """Whether a callback of `structural_mutate` may change its value: nobody else can see it."""

    DISALLOW = 0
    ALLOW = 1


_T = TypeVar("_T")
_U = TypeVar("_U")
_V = TypeVar("_V")
_X = TypeVar("_X")
_R = TypeVar("_R")
_P = ParamSpec("_P")

_Order: TypeAlias = Literal["pre", "post"] | WalkOrder
_Step: TypeAlias = WalkResult | VisitInterrupt | None
# A list or a group names several classes, which no annotation can follow. `on` checks those.
_Unary: TypeAlias = (
    Callable[[Any], _R]
    | tuple[type[_T], Callable[[_T], _R]]
    | tuple[tuple[Any, ...], Callable[[Any], _R]]
    | Sequence[tuple[Any, Callable[[Any], _R]]]
)
_Binary: TypeAlias = (
    Callable[[Any, _X], _R]
    | tuple[type[_T], Callable[[_T, _X], _R]]
    | tuple[tuple[Any, ...], Callable[[Any, _X], _R]]
    | Sequence[tuple[Any, Callable[[Any, _X], _R]]]
)
_Mutating: TypeAlias = (
    Callable[[Any, StructuralMutator], object]
    | Callable[[Any, StructuralMutator, InplaceMode], object]
    | tuple[
        type[_T],
        Callable[[_T, StructuralMutator], object]
        | Callable[[_T, StructuralMutator, InplaceMode], object],
    ]
    | tuple[tuple[Any, ...], Callable[..., object]]
    | Sequence[tuple[Any, Callable[..., object]]]
)


@overload
def on(
    cls: type[_T], callback: Callable[Concatenate[_T, _P], _R]
) -> tuple[tuple[Any], Callable[Concatenate[Any, _P], _R]]: ...
@overload
def on(
    cls: tuple[type[_T], type[_U]], callback: Callable[Concatenate[_T | _U, _P], _R]
) -> tuple[tuple[Any], Callable[Concatenate[Any, _P], _R]]: ...
@overload
def on(
    cls: tuple[type[_T], type[_U], type[_V]], callback: Callable[Concatenate[_T | _U | _V, _P], _R]
) -> tuple[tuple[Any], Callable[Concatenate[Any, _P], _R]]: ...
def on(cls: Any, callback: Any) -> Any:
    """The same as ``(cls, callback)``, but type checkers follow it in a list and in a group too."""
    return (cls,), callback


def structural_walk(
    root: object,
    callbacks: _Unary[_Step, _T] = (),
    with_def_region_kind: _Binary[DefRegionKind, _Step, _U] = (),
    order: _Order = "post",
) -> VisitInterrupt | None:
    """Call the first callback that selects it for `root` and for each value inside it.

    Callbacks are one callable for everything, a tuple ``(class, callable)``, or a list of such
    tuples. Those of `with_def_region_kind` are tried last, and get a `DefRegionKind` too.
    The result is the `VisitInterrupt` that a callback returned, if one did.

    A class selects its subclasses too, and may be a tuple or a union of classes. `int` does not
    select a bool. `tuple`, `list`, `dict` and `Callable` stand for `Array`, `List`, `Dict` and
    `Function`, and a framework's tensor class selects tensors, which then come as that class.
    Changing a `List` or `Dict` below the root meanwhile raises RuntimeError.
    """
    scope, entries = scope_of(root), _with_regions(callbacks, with_def_region_kind)
    table = native_entries(entries, scope, lambda value, kind: None)
    result: VisitInterrupt | None = traverse(
        "ffi.StructuralWalk", root, scope, (), table, _order_number(order)
    )
    return result


def structural_map(
    root: object,
    callbacks: _Unary[object, _T] = (),
    with_def_region_kind: _Binary[DefRegionKind, object, _U] = (),
    order: _Order = "post",
) -> Any:
    """`root`, with each selected value replaced by what its callback returns.

    `root` does not change, and the result shares with it all that stays the same. Callbacks are
    given as for `structural_walk`.
    """
    scope, entries = scope_of(root), _with_regions(callbacks, with_def_region_kind)
    table = native_entries(entries, scope, lambda value, kind: value, _keeping_same_leaves)
    return traverse("ffi.StructuralMap", root, scope, (), table, _order_number(order))


def structural_visit(
    root: object, callbacks: _Binary[StructuralVisitor, VisitInterrupt | None, _T] = ()
) -> VisitInterrupt | None:
    """Like `structural_walk`, but a callback visits the children itself, or leaves them out.

    Each callback gets the value and a `StructuralVisitor`.
    """
    scope = scope_of(root)
    table = native_entries(entries_of(callbacks), scope, lambda value, visitor: None)
    result: VisitInterrupt | None = traverse("ffi.StructuralVisit", root, scope, table)
    return result


def structural_mutate(root: object, callbacks: _Mutating[_T] = ()) -> Any:
    """Like `structural_map`, but a callback rewrites the children itself, or leaves them be.

    Each callback gets the value, a `StructuralMutator` and, if it takes one, an `InplaceMode`.
    What it returns is not traversed again.
    """
    scope = scope_of(root)
    entries = entries_of(callbacks, _taking_mode)
    table = native_entries(entries, scope, lambda value, *rest: value, _keeping_same_leaves)
    return traverse("ffi.StructuralMutate", root, scope, [(*row, True) for row in table])


def _order_number(order: object) -> int:
    if order in ("pre", "post"):
        return int(order == "post")
    if isinstance(order, WalkOrder):
        return int(order)
    raise ValueError(f'the order is {order!r}; use "pre", "post" or a WalkOrder')


def _with_regions(plain: object, aware: object) -> list[Entry]:
    """Both sets of callbacks in one list, in which all take the number of a `DefRegionKind`."""

    def ignoring(function: Callable[..., Any]) -> Callable[..., Any]:
        return lambda value, kind: function(value)

    def passing(function: Callable[..., Any]) -> Callable[..., Any]:
        return lambda value, kind: function(value, DefRegionKind(kind))

    return entries_of(plain, ignoring) + entries_of(aware, passing)


def _taking_mode(function: Callable[..., Any]) -> Callable[..., Any]:
    def takes(count: int) -> bool:
        try:
            inspect.signature(function).bind(*range(count))
        except TypeError:
            return False
        except ValueError:  # it has no signature
            return count == 2
        return True

    if takes(3) and not isinstance(function, ObjectRef):
        return lambda value, mutator, mode: function(value, mutator, InplaceMode(mode))
    if takes(2):
        return lambda value, mutator, mode: function(value, mutator)
    raise TypeError(
        f"structural_mutate cannot call {function!r}; "
        "let it take (value, mutator) or (value, mutator, inplace_mode)"
    )


def _keeping_same_leaves(function: Callable[..., Any]) -> Callable[..., Any]:
    """A long string becomes a new native object each time, which would count as a change."""

    def call(value: object, *rest: object) -> object:
        result = function(value, *rest)
        if isinstance(value, ObjectRef) or type(result) is not type(value):
            return result
        is_same = result is value or (type(value) in (str, bytes, int) and result == value)
        return UNCHANGED if is_same else result

    return call
