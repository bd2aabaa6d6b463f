"""Enums that are written in Python: new types, and more entries for a library's."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..builtin.core_types import EnumState
from ..builtin.enum_entries import require_changeable, state_of
from ..native import abi
from ..native.core import api
from ..native.loading.libraries import LOADING, note_python_registration
from ..objects.declarations import Library
from ..objects.layout_check import add_reflected_fields, live_type
from ..objects.reflection import INT64_RANGE, TypeInfo, find_type
from ..objects.scopes import classes_of_module, scope_of
from . import registration
from .bodies import is_class_var, own_annotations
from .definition import PythonType
from .kinds import checked
from .slots import Slot, fill, slots_of
from .specifiers import has_default

_STATE = "__ffi_enum__"
_INDEXES = ("_int_index", "_str_index")


class _Entry(NamedTuple):
    args: tuple[object, ...]
    kwargs: dict[str, object]


def entry(*args: object, **kwargs: object) -> Any:
    """An entry with values for the enum's fields. `value` is that of an `IntEnum` or `StrEnum`.

    ``low = 10`` makes the same entry as ``low: ClassVar["Priority"] = entry(value=10)``, but type
    checkers take the first for an int.
    """
    return _Entry(args, kwargs)


def auto() -> Any:
    """An entry that has the name it is assigned to, and the next number."""
    return _Entry((), {})


class _EnumDefinition(PythonType):
    declared: dict[str, _Entry | None]

    def check_slots(self, slots: Mapping[str, Slot]) -> None:
        for attribute, declaration in self.declared.items():
            place = f"{self.cls.__name__}.{attribute}"
            for name, value in _field_values(self.cls, slots, place, declaration).items():
                slots[name].check(f"{place}.{name}", value)


def define(cls: Any, key: str | None, *, frozen: bool) -> None:
    """Called for each subclass of `Enum`. Generated classes and plain bases are left alone."""
    if key is None:
        if any(isinstance(value, _Entry) for value in vars(cls).values()):
            raise TypeError(f"an enum needs a key: write class {cls.__name__}(..., type_key=KEY)")
        return
    payload = cls._payload_
    if payload and ("value" in vars(cls) or "value" in own_annotations(cls)):
        raise TypeError(f"{cls.__name__} has `value` from its base; give yours another name")
    declared = _declared_entries(cls, payload)
    known = find_type(key) if isinstance(key, str) else None
    if known and not registration.is_defined_here(key):
        indexes = _indexes(cls, declared, payload, known.enum_entries(), is_native=True)
        if not set(indexes.values()) <= set(known.enum_entries()):
            require_changeable(known)
        _bind(cls, known)
    else:
        require_changeable(known)
        kind = abi.kTVMFFISEqHashKindUniqueInstance
        definition = _EnumDefinition(cls, key, kind, frozen=frozen, kw_only=False)
        definition.declared = declared
        existing = known.enum_entries() if known else []
        indexes = _indexes(cls, declared, payload, existing, is_native=False)
        cls._type_ = definition  # an enum cannot wait for a forward reference: entries are due
    _add_entries(cls, live_type(cls), declared, indexes)
    if payload:
        _compare_as_values(cls)


def _declared_entries(cls: type, payload: type | None) -> dict[str, _Entry | None]:
    """By attribute name. None is for a bare ``ClassVar``, which names an entry and no more."""
    annotations = own_annotations(cls)
    public = {name: is_class_var(a) for name, a in annotations.items() if name[0] != "_"}
    declared: dict[str, _Entry | None] = {
        name: None for name, is_entry in public.items() if is_entry and name not in vars(cls)
    }
    for name, value in vars(cls).items():
        is_constant = name[0] != "_" and not callable(value) and not hasattr(value, "__get__")
        if isinstance(value, _Entry):
            declared[name] = value
        elif payload and is_constant and public.get(name, True):
            declared[name] = _Entry((), {"value": value})
    return declared


def _bind(cls: Any, live: TypeInfo) -> None:
    """Make the class stand for an enum that a library has registered."""
    base = live_type(cls)
    if base not in live.ancestors:
        raise TypeError(f"{live.key} is already registered, and does not derive from {base.key}")
    for name in {field.name for field in live.fields} & set(own_annotations(cls)) & set(vars(cls)):
        delattr(cls, name)  # a default in the class body would hide the library's field
    cls._type_ = Library(classes_of_module(cls.__module__), "", ()).type(live.key)
    add_reflected_fields(cls, live)
    cls._type_.attach(cls)


def _compare_as_values(cls: Any) -> None:
    def equal(self: Any, other: object) -> Any:
        if isinstance(other, int | str):
            return self.value == other
        return self.same_as(other) or NotImplemented

    members = {
        "__eq__": equal,
        "__hash__": lambda self: hash(self.value),
        "__str__": lambda self: str(self.value),
    }
    for name, member in members.items():
        if name not in vars(cls):
            setattr(cls, name, member)


def _indexes(
    cls: type,
    declared: dict[str, _Entry | None],
    payload: type | None,
    existing: list[tuple[str, int]],
    *,
    is_native: bool,
) -> dict[str, tuple[str, int]]:
    """The native name and number of each declared entry, which an existing one may have."""
    numbers, found = dict(existing), {}
    for attribute, declaration in declared.items():
        place = f"{cls.__name__}.{attribute}"
        if declaration is None and is_native and attribute not in numbers:
            raise ValueError(f"the library has no entry for {place}; assign auto() to add one")
        value: Any = declaration.kwargs.get("value") if declaration else None
        is_valued = declaration is not None or (payload is int and attribute not in numbers)
        if is_valued and payload and type(value) is not payload:
            raise TypeError(f"{place} needs a value of type {payload.__name__}, not {value!r}")
        name = value if is_valued and payload is str else attribute
        if is_valued and payload is int:
            if value not in INT64_RANGE:
                raise OverflowError(f"{place} is {value}, which is outside the range of int64")
            name = next((each for each, number in numbers.items() if number == value), name)
            if numbers.setdefault(name, value) != value:
                raise ValueError(f"{place} is {numbers[name]} already, and cannot become {value}")
        elif name not in numbers:
            numbers[name] = max(len(numbers), max(numbers.values(), default=-1) + 1)
        found[attribute] = name, numbers[name]
    if not is_native and (dropped := [name for name, _ in set(existing) - set(found.values())]):
        raise ValueError(
            f"an earlier {cls.__name__} has the entry {min(dropped)!r}, which cannot be taken away; "
            "use a new type key, or restart Python"
        )
    return found


def _field_values(
    cls: Any, slots: Mapping[str, Slot], place: str, declaration: _Entry | None
) -> dict[str, object]:
    specs = [slot.spec for name, slot in slots.items() if name not in _INDEXES]
    required = [spec.name for spec in specs if spec.init and not has_default(spec)]
    names = required + [spec.name for spec in specs if spec.init and has_default(spec)]
    args, kwargs = declaration or ((), {})
    values = dict(zip(names, args, strict=False))
    if cls._payload_:
        kwargs = {name: value for name, value in kwargs.items() if name != "value"}
    given = [*values, *kwargs]
    fits = set(required) <= set(given) <= set(names) and len(set(given)) == len(given)
    if not fits or len(args) > len(names):
        raise TypeError(f"{place}: entry() takes the fields {names}, and needs {required}")
    return values | kwargs


def _add_entries(
    cls: Any,
    live: TypeInfo,
    declared: dict[str, _Entry | None],
    indexes: dict[str, tuple[str, int]],
) -> None:
    scope, slots, existing = scope_of(cls), slots_of(cls), dict(live.enum_entries())
    is_ours, made = registration.is_defined_here(live.key), {}
    # All the entries are made before any is added, so that a bad one leaves the enum as it was.
    for attribute, (name, number) in indexes.items():
        if name in made or (name in existing and not is_ours):
            continue
        place = f"{cls.__name__}.{attribute}"
        values = _field_values(cls, slots, place, declared[attribute])
        new = live.attribute("__ffi_new__", scope)
        if new is None:
            raise TypeError(f"cannot add {place}: only its library can make a {live.key}")
        made[name] = new()
        api.TVMFFIObjectIncRef(made[name]._handle_)  # for good: see `registration.check_parent`
        values |= {"_int_index": number, "_str_index": name}
        checked(place, functools.partial(fill, made[name], slots), values)

    if state_of(live, scope) is None and find_type("ffi.EnumState"):
        state = live_type(EnumState).attribute("__ffi_init__", scope)()
        with LOADING:
            note_python_registration()
            registration.set_attribute(live.tag, _STATE, state._cell_)
    state = state_of(live, scope)
    for name, each in made.items():
        if name in existing:  # the class was defined again, and its entries stay the same objects
            for slot in slots.values():
                slot.write(state.indexes[name], slot.info.read(each._handle_, scope))
        else:
            state.entries.append(each)
            state.indexes[each._int_index] = state.indexes[name] = each
    for attribute, (name, _) in indexes.items():
        setattr(cls, attribute, state.indexes[name])
