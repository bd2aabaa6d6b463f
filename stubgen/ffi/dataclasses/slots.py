"""The fields of a class, own and inherited, and the making of its objects."""

from __future__ import annotations

import ctypes
import functools
import typing
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from ..engine.current import engine
from ..engine.values.scope import Scope
from ..objects import fields as descriptors
from ..objects.layout_check import class_with_type, declared_fields, live_type
from ..objects.references import ObjectRef
from ..objects.reflection import FieldInfo, TypeInfo
from ..objects.scopes import scope_of
from . import registration
from .kinds import Kind, checked, kind_of
from .specifiers import Field, default_of, described, has_default

UNDER_CONSTRUCTION: set[int] = set()
"""The ids of the instances whose ``__init__`` is running. Their frozen fields can be set."""


class Slot:
    """One field: its description, its place in the object, and how to set it."""

    info: FieldInfo  # known once the type is registered

    def __init__(self, spec: Field, *, is_native: bool) -> None:
        self.spec = spec
        self.is_native = is_native
        self.declared = descriptors.Field[Any, Any](spec.name)  # has the checks of a native field
        # A field that a subclass declares again must pass its parent's check too.
        self.kinds: list[Kind] = [] if is_native else [kind_of(spec.type)]
        self.compute: Callable[[Any], object] | None = None  # that of an `init_property`

    @functools.cached_property
    def needs_value(self) -> bool:
        return self.is_native and registration.needs_value(self.info)

    def check(self, place: str, value: object) -> object:
        for kind in self.kinds:
            value = checked(place, kind.check, value)
        return value

    def write(self, instance: ObjectRef, value: object, *, is_trusted: bool = False) -> None:
        """Set the field, frozen or not. What the library itself gave needs no declared checks."""
        place = f"{type(instance).__name__}.{self.spec.name}"
        handle, scope, info = instance._handle_, instance._scope_, self.info
        value = self.check(place, value)
        if self.is_native:
            field = descriptors.Field(info.name) if is_trusted else self.declared
            value = field.accepted(info, value)
            checked(place, lambda fitted: info.write(handle, fitted, scope), value)
        else:
            registration.store(handle + info.offset, info.static_tag, value, scope)

    def set_at(self, scope: Scope, place: str, address: ctypes.c_void_p, value: object) -> None:
        """The setter that native code calls."""
        # Copying and loading pass on a field that was never given a value.
        is_unset = value is None and not self.spec.init and not has_default(self.spec)
        if not (is_unset and registration.holds_references(self.info)):
            value = self.check(place, value)
        registration.store(address.value or 0, self.info.static_tag, value, scope)


def slots_of(cls: type) -> dict[str, Slot]:
    """The fields of any class by attribute name, inherited ones first."""
    owner: Any = class_with_type(cls)
    live = live_type(owner)
    defined: dict[str, Slot] | None = getattr(vars(owner).get("_type_"), "slots", None)
    return _native_slots(owner, live) if defined is None else defined


@functools.cache
def _native_slots(cls: type, live: TypeInfo) -> dict[str, Slot]:
    declared = declared_fields(cls)
    names = {field.native_name: name for name, field in declared.items()}
    hints: dict[str, Any] = {}
    with suppress(NameError, ImportError):  # a hand-written class may hide names from us
        hints = typing.get_type_hints(cls)
    slots = {}
    for info in live.all_fields:
        name = names.get(info.name, info.name)
        slot = slots[name] = Slot(described(name, info, scope_of(cls)), is_native=True)
        slot.info, hint = info, hints.get(name)
        slot.declared = declared.get(name, slot.declared)
        is_wrapped = typing.get_origin(hint) in (typing.Final, descriptors.Field)
        slot.spec.type = typing.get_args(hint)[0] if is_wrapped else hint
    return slots


def fill(
    made: ObjectRef,
    slots: Mapping[str, Slot],
    values: Mapping[str, object],
    *,
    is_trusted: bool = False,
) -> None:
    """Give the fields of a new object these values, and the others their defaults."""
    for name, slot in slots.items():
        if name in values:
            slot.write(made, values[name], is_trusted=is_trusted)
        elif has_default(slot.spec):
            slot.write(made, default_of(slot.spec), is_trusted=True)
        elif slot.needs_value:
            raise TypeError(f"{type(made).__name__} needs a value for its native field {name!r}")


class Attribute(descriptors.Field[Any, Any]):
    """The descriptor of a field in a class that was defined in Python."""

    def __init__(self, owner: type, slot: Slot) -> None:
        super().__init__(slot.info.name, lambda: slot.spec.doc or "")
        self._owner: Any = owner
        self._slot = slot
        plain = descriptors.Field[Any, Any](slot.info.name)
        plain.checked = owner, slot.info
        self._read = engine.field_descriptor(owner, plain, slot.info).__get__
        self.__doc__ = slot.spec.doc

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        return self if instance is None else self._read(instance)

    def __set__(self, instance: Any, value: object) -> None:
        if self._slot.spec.frozen and id(instance) not in UNDER_CONSTRUCTION:
            raise AttributeError(
                f"{type(instance).__name__}.{self._slot.spec.name} is frozen; "
                "use replace() to make a changed copy"
            )
        self.set(instance, value)

    def set(self, instance: Any, value: object) -> None:
        """Set the field even if it is frozen."""
        if not isinstance(instance, self._owner):
            raise TypeError(f"expected {self._owner.__name__}, got {type(instance).__name__}")
        if not instance._is_constructed_:
            raise AttributeError(
                f"this {type(instance).__name__} has no native object yet; "
                "call super().__init__ or self.__ffi_init__ with its fields first"
            )
        self._slot.write(instance, value)
