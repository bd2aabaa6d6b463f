"""`py_class`, and the special methods that it gives a class."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import MISSING
from typing import Any, Literal, TypeVar, dataclass_transform, overload

from ..builtin.enum_entries import EnumType
from ..engine.current import BARE, call_core
from ..native import abi
from ..objects import by_fields
from ..objects.constructors import DEFAULT
from ..objects.layout_check import bound_classes, class_with_type, live_type
from ..objects.references import ObjectRef
from ..objects.reflection import type_of
from .definition import PythonType
from .records import replace
from .slots import UNDER_CONSTRUCTION
from .specifiers import Field, field, has_default

_C = TypeVar("_C", bound=type)

StructuralKind = Literal["tree", "var", "dag", "const-tree", "singleton"]

_KINDS: dict[StructuralKind | None, int] = {
    "tree": abi.kTVMFFISEqHashKindTreeNode,
    "var": abi.kTVMFFISEqHashKindFreeVar,
    "dag": abi.kTVMFFISEqHashKindDAGNode,
    "const-tree": abi.kTVMFFISEqHashKindConstTreeNode,
    "singleton": abi.kTVMFFISEqHashKindUniqueInstance,
    None: abi.kTVMFFISEqHashKindUnsupported,
}


@overload
def py_class(
    cls_or_type_key: _C,
    /,
    *,
    type_key: str | None = None,
    frozen: bool = False,
    init: bool = True,
    repr: bool = True,
    eq: bool = False,
    order: bool = False,
    unsafe_hash: bool = False,
    match_args: bool = True,
    kw_only: bool = False,
    structural_eq: StructuralKind | None = "tree",
    slots: bool = True,
) -> _C: ...
@overload
def py_class(
    cls_or_type_key: str | None = None,
    /,
    *,
    type_key: str | None = None,
    frozen: bool = False,
    init: bool = True,
    repr: bool = True,
    eq: bool = False,
    order: bool = False,
    unsafe_hash: bool = False,
    match_args: bool = True,
    kw_only: bool = False,
    structural_eq: StructuralKind | None = "tree",
    slots: bool = True,
) -> Callable[[_C], _C]: ...
@dataclass_transform(eq_default=False, field_specifiers=(field, Field))
def py_class(
    cls_or_type_key: Any = None,
    /,
    *,
    type_key: str | None = None,
    frozen: bool = False,
    init: bool = True,
    repr: bool = True,
    eq: bool = False,
    order: bool = False,
    unsafe_hash: bool = False,
    match_args: bool = True,
    kw_only: bool = False,
    structural_eq: StructuralKind | None = "tree",
    slots: bool = True,
) -> Any:
    """Make a native type of an annotated subclass of `Object`.

    The type's key is the full name of the class unless one is given. `structural_eq` says how
    `structural_equal` treats the objects, and `slots` refuses attributes that are not fields.
    The other options are those of `dataclasses.dataclass`, but `eq` is off by default.

    The constructor takes the inherited fields and then the class's own, required ones first, and
    ends with ``__post_init__``, which copies and C++ do not run. A hand-written ``__init__`` starts
    with the defaults, and may assign fields or call ``super().__init__`` or ``self.__ffi_init__``.
    Declaring an inherited field again changes its default and narrows its type. Type checkers do
    not know a generated parent's fields, so declare ``__init__`` under ``if TYPE_CHECKING:``.

    With `eq`, a tensor, a function or an object with hidden C++ members equals only the same native
    object. ``__del__`` runs once for each Python object, not once for the native one.
    """
    if order and not eq:
        raise ValueError("order=True needs eq=True")
    if structural_eq not in _KINDS:
        raise ValueError(f"structural_eq is {structural_eq!r}; use one of {list(_KINDS)}")
    key = cls_or_type_key if isinstance(cls_or_type_key, str) else type_key

    def decorate(cls: Any) -> Any:
        _check_class(cls)
        definition = PythonType(cls, key, _KINDS[structural_eq], frozen=frozen, kw_only=kw_only)
        definition.match_args = match_args
        written = definition.body.members
        members: dict[str, Any] = dict(_COMMON)
        members["_any_attribute_"] = not slots
        if repr and "__repr__" not in written:
            members["__repr__"] = ObjectRef.__repr__
        members |= comparisons(written, eq=eq, order=order)
        members = {name: member for name, member in members.items() if name not in written}
        if (unsafe_hash or (frozen and "__eq__" in members)) and not written.get("__hash__"):
            members["__hash__"] = hash_fields
        if "__init__" in vars(cls):
            members["__init__"] = _around_own_init(vars(cls)["__init__"])
        else:
            members["__init__"] = _automatic_init(definition) if init else _no_init
        for name, member in members.items():
            setattr(cls, name, member)
        definition.start()
        return cls

    is_bare = cls_or_type_key is not None and not isinstance(cls_or_type_key, str)
    return decorate(cls_or_type_key) if is_bare else decorate


def _check_class(cls: object) -> None:
    if not isinstance(cls, type):
        raise TypeError(f"py_class takes a class or a type key, not {type(cls).__name__}")
    if not issubclass(cls, ObjectRef):
        raise TypeError(f"{cls.__name__} must inherit from Object or from a native type's class")
    if isinstance(cls, EnumType):
        raise TypeError(f"an enum takes no py_class: write class {cls.__name__}(..., type_key=KEY)")
    if "_type_" in vars(cls):
        raise TypeError(f"{cls.__name__} stands for {cls._type_.key} already; derive a new class")
    parent = class_with_type(cls)
    if others := [base for base in bound_classes(cls) if not issubclass(parent, base)]:
        raise TypeError(
            f"{cls.__name__} derives from {parent.__name__} and from {others[0].__name__}, "
            "but a native type has one parent; make one of them a plain mixin"
        )


@contextmanager
def _constructing(instance: ObjectRef) -> Iterator[bool]:
    """Gives whether this is the outermost ``__init__`` that is running for the instance."""
    if id(instance) in UNDER_CONSTRUCTION:
        yield False
        return
    if instance._is_constructed_:
        raise TypeError(f"this {type(instance).__name__} is initialised already; make a new one")
    instance._type_.live()
    UNDER_CONSTRUCTION.add(id(instance))
    try:
        yield True
    finally:
        UNDER_CONSTRUCTION.discard(id(instance))


def _assign(definition: PythonType, instance: ObjectRef, args: Any, kwargs: Any) -> None:
    """Set the fields that the automatic constructor of `definition` takes."""
    kwargs = {name: v for name, v in kwargs.items() if v is not MISSING and v is not DEFAULT}
    try:
        given = definition.signature.bind(*args, **kwargs).arguments
    except TypeError as error:
        raise TypeError(f"{definition.cls.__name__}(): {error}") from None
    for name, value in list(given.items()):
        if value is MISSING or value is DEFAULT:
            if not has_default(definition.slots[name].spec):
                raise TypeError(f"{definition.cls.__name__}(): {name!r} has no default")
            del given[name]
    instance._type_.assign(instance, given)


def _compute_properties(instance: ObjectRef) -> None:
    for slot in instance._type_.slots.values():
        if slot.compute:
            slot.write(instance, slot.compute(instance))


def _automatic_init(definition: PythonType) -> Any:
    def __init__(self: ObjectRef, /, *args: object, **kwargs: object) -> None:
        with _constructing(self) as is_outermost:
            if not (is_outermost or args or kwargs) and self._is_constructed_:
                return  # a subclass calls `super().__init__()` and sets the fields itself
            _assign(definition, self, args, kwargs)
            if is_outermost:
                _compute_properties(self)
            if hasattr(type(self), "__post_init__"):
                self.__post_init__()  # type: ignore[attr-defined]

    __init__.__qualname__ = f"{definition.cls.__qualname__}.__init__"
    __init__.is_automatic = True  # type: ignore[attr-defined]
    return __init__


def _around_own_init(written: Any) -> Any:
    @functools.wraps(written)
    def __init__(self: ObjectRef, /, *args: object, **kwargs: object) -> None:
        with _constructing(self) as is_outermost:
            # Where an empty object would be unsafe to look at, the class must make it itself.
            slots = self._type_.slots.values()
            if not any(slot.needs_value and not has_default(slot.spec) for slot in slots):
                self._type_.assign(self, {})
            written(self, *args, **kwargs)
            if is_outermost:
                self._type_.assign(self, {})
                _compute_properties(self)

    return __init__


def _no_init(self: ObjectRef, /, *args: object, **kwargs: object) -> None:
    if args or kwargs or not self._is_constructed_:
        raise TypeError(
            f"{type(self).__name__} cannot be constructed directly, as it has init=False; "
            "give it an __init__ of its own"
        )


def _ffi_init(self: ObjectRef, /, *args: object, **kwargs: object) -> None:
    """Set the fields as the automatic constructor would, from a hand-written one."""
    self._type_.live()
    _assign(self._type_, self, args, kwargs)


def _inherit_from(self: ObjectRef, made: ObjectRef) -> None:
    """Take the fields of the object that a native parent's constructor has made."""
    if not isinstance(made, ObjectRef) or type_of(made) not in live_type(type(self)).ancestors:
        raise TypeError(f"a {type(self).__name__} cannot start as {made!r}, which is no parent")
    live, slots = type_of(made), self._type_.slots.items()
    inherited = {name: slot.info for name, slot in slots if slot.info in live.all_fields}
    values = {name: info.read(made._handle_, made._scope_) for name, info in inherited.items()}
    self._type_.assign(self, values, is_trusted=True)


_COMMON = {"__ffi_init__": _ffi_init, "_inherit_from_": _inherit_from, "__replace__": replace}


def comparisons(written: Container[str], *, eq: bool, order: bool) -> dict[str, Any]:
    """The methods that compare by fields, where the class has none of their kind."""
    members: dict[str, Any] = {}
    for wanted, names in ((eq, ("eq", "ne")), (order, ("lt", "le", "gt", "ge"))):
        if wanted and not any(f"__{name}__" in written for name in names):
            members |= {f"__{name}__": _comparison(name) for name in names if name != "ne"}
    return members


def _comparison(relation: str) -> Any:
    def compare(self: ObjectRef, other: object) -> Any:
        if not isinstance(other, ObjectRef) or type_of(other) is not type_of(self):
            return NotImplemented
        if relation == "eq":
            return by_fields.equal(self, other)
        return getattr(operator, relation)(by_fields.order(self, other), 0)

    return compare


def hash_fields(self: ObjectRef) -> int:
    return int(call_core("ffi.RecursiveHash", BARE, self))
