"""Fields of native objects, as descriptors."""

from __future__ import annotations

import ctypes
import functools
import operator
from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar, overload

from ..engine.checks import Check
from ..engine.current import Handle, engine
from ..engine.untraced import AsCProperty, read_while_compiling, untraced
from ..engine.wording import reword_for_field
from ..native import abi
from .reflection import INT64_RANGE, UINT64_RANGE, FieldInfo, type_of

_Out_co = TypeVar("_Out_co", covariant=True)
_In_contra = TypeVar("_In_contra", contravariant=True)

REGENERATE = "run `ffi-stubgen dump` and `ffi-stubgen update`"


def gone(key: str, name: str) -> str:
    return f"the loaded library's {key} has no field {name!r}; to match it, {REGENERATE}"


class _LibraryDoc:
    """The ``__doc__`` of a `Field` instance: the library's text, which is fetched when asked for."""

    def __init__(self, class_doc: str | None) -> None:
        self._class_doc = class_doc

    def __get__(self, field: Field[Any, Any] | None, owner: type) -> str | None:
        return self._class_doc if field is None else field.find_doc() or None


class Field(AsCProperty, Generic[_Out_co, _In_contra]):
    """A field that gives `_Out_co` and accepts `_In_contra`.

    It asks the live registry about the very object that it is given, so it is never stale. Once
    a class has been checked against the registry, it need not ask for that class's instances.
    """

    def __init__(
        self, native_name: str, find_doc: Callable[[], str] = str, check: Check | None = None
    ) -> None:
        self.native_name = native_name
        self.find_doc = find_doc
        self.check = check  # of an assigned value
        self.unsigned_64 = False  # a binding may know it where the library does not show it
        self.checked: tuple[type, FieldInfo] | None = None

    def without_assumptions(self) -> Field[Any, Any]:
        """The same declaration, for a class whose layout has turned out to be stale."""
        return Field(self.native_name, self.find_doc, self.check)

    def info(self, instance: Handle) -> FieldInfo:
        if self.checked and isinstance(instance, self.checked[0]):
            return self.checked[1]
        owner = type_of(instance)
        info = owner.field(self.native_name)
        if info is None:
            raise AttributeError(gone(owner.key, self.native_name))
        return info

    @overload
    def __get__(self, instance: None, owner: type | None = None) -> Self: ...
    @overload
    def __get__(self, instance: Handle, owner: type | None = None) -> _Out_co: ...
    @read_while_compiling
    def __get__(self, instance: Handle | None, owner: type | None = None) -> Any:
        if instance is None:
            return self
        info = self.info(instance)
        value = info.read(instance._handle_, instance._scope_)
        # A bare handle, which a deep copy reads, has no methods that add to it.
        if info.has_typed_items and value is not None and type(value) is not Handle:
            value._watcher_ = functools.partial(self.fitted_items, info)
        return value % 2**64 if self.unsigned_64 else value

    @untraced
    def __set__(self, instance: Handle, value: _In_contra) -> None:
        if not self.info(instance).has(abi.kTVMFFIFieldFlagBitMaskWritable):
            raise AttributeError(f"{type_of(instance).key}.{self.native_name} is read-only")
        self.set(instance, value)

    def set(self, instance: Any, value: Any) -> None:
        """Set the field even if it is read-only."""
        info = self.info(instance)
        accepted = self.accepted(info, value)
        try:
            info.write(instance._handle_, accepted, instance._scope_)
        except TypeError as error:
            reword_for_field(error, info.name, value)
            raise

    def accepted(self, info: FieldInfo, value: Any) -> Any:
        """The value to give the setter, after all the checks that the bindings declare."""
        if self.check:
            value = self.check.fitted(f"the field {info.name!r}", value)
        return self.fitted(info, value)

    def fitted_items(self, info: FieldInfo, added: Handle) -> Handle:
        """A container of what is to be added to this field's, as if it were assigned."""
        subject = f"the field {info.name!r}"
        fitted = self.check.fitted(f"what is added to {subject}", added) if self.check else added
        try:
            return info.converted(fitted, added._scope_)
        except TypeError as error:
            raise TypeError(f"cannot add this to {subject}: {error}") from None

    def __delete__(self, instance: Handle) -> None:
        raise AttributeError("a native field cannot be deleted")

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


class ConvertedField(Field[Any, Any]):
    """A field that is read as an enum or a tuple. No quicker descriptor replaces it."""

    def __init__(
        self,
        native_name: str,
        find_doc: Callable[[], str],
        check: Check | None,
        find_converter: Callable[[], Any],
    ) -> None:
        super().__init__(native_name, find_doc, check)
        self._find_converter = find_converter

    def without_assumptions(self) -> Field[Any, Any]:
        return ConvertedField(self.native_name, self.find_doc, self.check, self._find_converter)

    @read_while_compiling
    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        value = super().__get__(instance, owner)
        return value if instance is None or value is None else self._find_converter()(value)

    def accepted(self, info: FieldInfo, value: Any) -> Any:
        self.fitted(info, value)  # an overflow says more than a missing entry
        return super().accepted(info, value)


for _class in (Field, ConvertedField):
    _class.__doc__ = _LibraryDoc(_class.__doc__)  # type: ignore[assignment]
_QUICK_TYPES: set[type] = set()


def declaration(attribute: Any) -> Field[Any, Any] | None:
    """The field behind a class attribute, whether or not a quick descriptor has replaced it."""
    field = attribute.field if type(attribute) in _QUICK_TYPES else attribute
    return field if isinstance(field, Field) else None


def quick_descriptor(
    owner: type[Handle], field: Field[Any, Any], info: FieldInfo, ctype: Any
) -> object:
    """What replaces a field of `owner`. `ctype` is its type in the checked structure, if any."""
    field.find_doc, field.checked = lambda: info.doc, (owner, info)
    if ctype is ctypes.c_uint64 or (info.size == 8 and info.integer_range == UINT64_RANGE):
        field.unsigned_64 = True
        return field
    if isinstance(field, ConvertedField):
        return field
    descriptor = engine.field_descriptor(owner, field, info)
    if descriptor is not field:
        _QUICK_TYPES.add(type(descriptor))
    return descriptor
