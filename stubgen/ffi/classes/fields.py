"""Fields of native objects, as descriptors."""

from __future__ import annotations

import ctypes
import operator
from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar, overload

from stubgen.ffi import abi
from stubgen.ffi.engine.backend import ACCELERATED, Handle, accelerator

from .reflection import INT64_RANGE, UINT64_RANGE, FieldInfo, type_of

_Out_co = TypeVar("_Out_co", covariant=True)
_In_contra = TypeVar("_In_contra", contravariant=True)


def gone(key: str, name: str) -> str:
    return (
        f"the loaded library's {key} has no field {name!r}; "
        "the bindings are stale, so run `stubgen dump` and `stubgen update`"
    )


class Field(Generic[_Out_co, _In_contra]):
    """A field that gives `_Out_co` and accepts `_In_contra`.

    It asks the live registry about the very object that it is given, so it is never stale. Once
    a class has been checked against the registry, a quicker accessor takes its place.
    """

    def __init__(self, native_name: str) -> None:
        self.native_name = native_name
        self.unsigned_64 = False  # a binding may know it where the library does not show it

    def info(self, instance: Handle) -> FieldInfo:
        owner = type_of(instance)
        info = owner.field(self.native_name)
        if info is None:
            raise AttributeError(gone(owner.key, self.native_name))
        return info

    @overload
    def __get__(self, instance: None, owner: type | None = None) -> Self: ...
    @overload
    def __get__(self, instance: Handle, owner: type | None = None) -> _Out_co: ...
    def __get__(self, instance: Handle | None, owner: type | None = None) -> Any:
        if instance is None:
            return self
        value = self.info(instance).read(instance._handle_, instance._scope_)
        return value % 2**64 if self.unsigned_64 else value

    def __set__(self, instance: Handle, value: _In_contra) -> None:
        info = self.info(instance)
        if not info.has(abi.kTVMFFIFieldFlagBitMaskWritable):
            raise AttributeError(f"{type_of(instance).key}.{info.name} is read-only")
        info.write(instance._handle_, self.fitted(info, value), instance._scope_)

    def fitted(self, info: FieldInfo, value: Any) -> Any:
        """The value to give the setter, which would cut an integer short without a word."""
        if isinstance(value, Handle) or not hasattr(value, "__index__") or not info.integer_range:
            return value
        try:
            number = operator.index(value)
        except TypeError:
            return value
        limits = UINT64_RANGE if self.unsigned_64 else info.integer_range
        if number not in limits:
            raise OverflowError(
                f"the field {info.name!r} holds {limits[0]} to {limits[-1]}, not {number}"
            )
        return number if number in INT64_RANGE else number - 2**64


class _Accessor(property):
    def __init__(self, read: Callable[[Any], Any], field: Field[Any, Any]) -> None:
        super().__init__(read, field.__set__, doc=field.native_name)
        self.field: Any = field


def declaration(attribute: Any) -> Field[Any, Any] | None:
    """The field behind a class attribute, whether or not an accessor has replaced it."""
    if isinstance(attribute, _Accessor) or (ACCELERATED and type(attribute) is accelerator.Getter):
        attribute = attribute.field
    return attribute if isinstance(attribute, Field) else None


def accessor(
    owner: type[Handle], name: str, field: Field[Any, Any], info: FieldInfo, ctype: Any
) -> object:
    """A quick descriptor for a field of `owner`. `ctype` is its type in the checked structure."""
    if ctype is ctypes.c_uint64 or (info.size == 8 and info.integer_range == UINT64_RANGE):
        field.unsigned_64 = True
        return field
    if ACCELERATED:
        return accelerator.Getter(owner, info.getter, info.offset, field)

    def through_getter(instance: Handle) -> Any:
        if not isinstance(instance, owner):
            return field.__get__(instance)
        return info.read(instance._handle_, instance._scope_)

    numeric = info.static_tag in (abi.kTVMFFIInt, abi.kTVMFFIFloat, abi.kTVMFFIBool)
    read = operator.attrgetter(f"_view_.{name}") if ctype and numeric else through_getter
    return _Accessor(read, field)
