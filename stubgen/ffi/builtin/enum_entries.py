"""The entries of native enums. They are objects, and a library may add more at any time."""

from __future__ import annotations

from collections.abc import Iterator
from types import MappingProxyType
from typing import Any, TypeVar

from ..native.core import too_old_for
from ..native.errors import NotRegisteredError
from ..objects.metaclass import ObjectType
from ..objects.reflection import find_type, type_of
from .mappings import Dict

_E = TypeVar("_E")
_NO_DEFAULT: Any = object()


class _EarlyState:
    """A copy of the entries of an enum that was compiled with headers older than 0.1.13."""

    def __init__(self, by_name: Any, columns: Any) -> None:
        self.entries = list(by_name.values())
        self.indexes = {key: e for e in self.entries for key in (e._int_index, e._str_index)}
        self.attrs = MappingProxyType({name: self._by_entry(v) for name, v in columns.items()})

    def _by_entry(self, column: Any) -> Any:
        pairs = zip(self.entries, column, strict=False)
        return MappingProxyType({entry: value for entry, value in pairs if value is not None})


def state_of(live: Any, scope: Any) -> Any:
    state = live.attribute("__ffi_enum__", scope)
    if state is None and (by_name := live.attribute("__ffi_enum_entries__", scope)) is not None:
        return _EarlyState(by_name, live.attribute("__ffi_enum_attrs__", scope) or {})
    return state


def require_changeable(live: Any) -> None:
    """Raise unless Python can add entries and attributes to this enum, or to a new one for None."""
    if not find_type("ffi.EnumState"):
        raise NotRegisteredError(too_old_for("defining or changing an enum in Python", "0.1.13"))
    if live and live.attribute("__ffi_enum_entries__") is not None:
        raise TypeError(
            f"Python cannot change {live.key}; "
            "compile its library with the headers of apache-tvm-ffi 0.1.13 or later"
        )


class EnumType(ObjectType):
    """Makes an enum class a collection of the entries that the loaded libraries have."""

    def _state(cls: Any) -> Any:
        native = cls._type_
        return state_of(native.live(), native.library.classes.scope)

    def __iter__(cls: type[_E]) -> Iterator[_E]:
        state = EnumType._state(cls)
        return iter(state.entries if state else ())

    def __len__(cls) -> int:
        state = cls._state()
        return len(state.entries) if state else 0

    def __bool__(cls) -> bool:
        return True

    def __getitem__(cls: type[_E], key: str | int) -> _E:
        native: Any = getattr(cls, "_type_")  # noqa: B009
        native.entry_libraries.get(key, native.library).load()
        state = EnumType._state(cls)
        if not state:
            raise KeyError(key)
        entry: _E = state.indexes[key]
        return entry

    def get(cls: type[_E], index: str | int) -> _E:
        """The entry with this name or number. An unknown one raises KeyError."""
        return EnumType.__getitem__(cls, index)

    def all_entries(cls: type[_E]) -> Iterator[_E]:
        """The entries, in the order of their registration."""
        return EnumType.__iter__(cls)

    @property
    def attr_dict(cls) -> Any:
        """For each attribute of the entries, its values by entry. Native code shares it."""
        state = cls._state()
        return state.attrs if state else Dict()

    def def_attr(cls, name: str, *, default: Any = _NO_DEFAULT) -> EnumAttrMap:
        """One attribute of the entries, to read and to set."""
        return EnumAttrMap(cls, name, default=default)


class EnumAttrMap:
    """The values that one attribute has for the entries of an enum."""

    def __init__(self, enum_cls: EnumType, name: str, *, default: Any = _NO_DEFAULT) -> None:
        self._enum, self.name, self._default = enum_cls, name, default

    def _checked(self, entry: object) -> Any:
        if not isinstance(entry, self._enum):
            raise TypeError(f"expected an entry of {self._enum.__name__}, not {entry!r}")
        return entry

    def __contains__(self, entry: object) -> bool:
        return isinstance(entry, self._enum) and entry in self._enum.attr_dict.get(self.name, ())

    def get(self, entry: object, default: Any = None) -> Any:
        return self._enum.attr_dict[self.name][entry] if entry in self else default

    def __getitem__(self, entry: object) -> Any:
        value = self.get(self._checked(entry), self._default)
        if value is _NO_DEFAULT:
            raise KeyError(f"{entry!r} has no attribute {self.name!r}")
        return value

    def __setitem__(self, entry: object, value: object) -> None:
        require_changeable(type_of(self._checked(entry)))
        self._enum.attr_dict.setdefault(self.name, Dict())[entry] = value
