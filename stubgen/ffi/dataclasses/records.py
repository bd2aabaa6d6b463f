"""The functions of `dataclasses`, for any type with registered fields."""

from __future__ import annotations

import copy
import ctypes
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from ..builtin.containers import Container
from ..builtin.enum_entries import EnumType
from ..builtin.tensors import Tensor
from ..objects.functions import Function
from ..objects.layout_check import bound_classes, class_with_type
from ..objects.references import ObjectRef
from .slots import Slot, slots_of
from .specifiers import Field

_T = TypeVar("_T")


def is_dataclass(obj: object) -> bool:
    """Whether this is an object or the class of a reflected type. Containers are not."""
    cls = obj if isinstance(obj, type) else type(obj)
    if not issubclass(cls, ObjectRef) or issubclass(cls, Container | Function | Tensor):
        return False
    keys = [each._type_.key for each in bound_classes(cls)]
    return class_with_type(cls) is not ObjectRef and "ffi.Module" not in keys


def _slots(caller: str, obj: object) -> dict[str, Slot]:
    if isinstance(obj, type) or not is_dataclass(obj):
        raise TypeError(f"{caller}() takes an object of a reflected type, not {obj!r}")
    return slots_of(type(obj))


def fields(obj_or_cls: object) -> tuple[Field, ...]:
    """The fields of an object or a class, inherited ones first, under their Python names."""
    if not is_dataclass(obj_or_cls):
        raise TypeError(f"fields() takes a reflected type or an object of one, not {obj_or_cls!r}")
    cls = obj_or_cls if isinstance(obj_or_cls, type) else type(obj_or_cls)
    return tuple(slot.spec for slot in slots_of(cls).values())


def replace(obj: _T, /, **changes: Any) -> _T:
    """A shallow copy with these fields changed, frozen ones too. No constructor runs."""
    slots = _slots("replace", obj)
    if isinstance(type(obj), EnumType):
        raise TypeError(f"{obj!r} is an enum entry, of which there is only one")
    if unknown := [name for name in changes if name not in slots]:
        raise TypeError(
            f"{type(obj).__name__} has no field {unknown[0]!r}; it has {', '.join(slots) or 'none'}"
        )
    made: Any = ObjectRef.__copy__(obj)  # type: ignore[type-var]
    for name, value in changes.items():
        slots[name].write(made, value)
    for name, slot in slots.items():
        if slot.compute and name not in changes:
            slot.write(made, slot.compute(made))
    return made  # type: ignore[no-any-return]


def asdict(obj: object, *, dict_factory: Callable[[list[tuple[str, Any]]], Any] = dict) -> Any:
    """An object's fields by name, with the objects and containers in them converted likewise."""
    _slots("asdict", obj)
    return _record(obj, dict_factory)


def astuple(obj: object, *, tuple_factory: Callable[[list[Any]], Any] = tuple) -> Any:
    """An object's fields in order, with the objects and containers in them converted likewise."""
    _slots("astuple", obj)
    return _record(obj, lambda pairs: tuple_factory([value for _, value in pairs]))


def _record(obj: Any, build: Callable[[list[tuple[str, Any]]], Any]) -> Any:
    slots = slots_of(type(obj)).items()
    values = ((name, slot.info.read(obj._handle_, obj._scope_)) for name, slot in slots)
    return build([(name, _plain(value, build)) for name, value in values])


def _plain(value: Any, build: Callable[[list[tuple[str, Any]]], Any]) -> Any:
    if not isinstance(value, ObjectRef):
        return value if isinstance(value, str | ctypes.c_void_p) else copy.deepcopy(value)
    if is_dataclass(value):
        return value if isinstance(type(value), EnumType) else _record(value, build)
    if isinstance(value, Mapping):  # converted keys would not be hashable
        return {key: _plain(item, build) for key, item in value.items()}
    return [_plain(item, build) for item in value] if isinstance(value, Sequence) else value
