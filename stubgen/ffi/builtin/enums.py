"""Native enums. Their entries are objects, and a library may add more at any time."""

# tvm-ffi-stubgen(import-object): collections.abc.Callable
# tvm-ffi-stubgen(import-object): collections.abc.Iterator
# tvm-ffi-stubgen(import-object): typing.Any
# tvm-ffi-stubgen(import-object): typing.Self
# tvm-ffi-stubgen(import-object): typing.TypeVar
# tvm-ffi-stubgen(import-object): types.MappingProxyType
# tvm-ffi-stubgen(import-object): ..core.too_old_for
# tvm-ffi-stubgen(import-object): ..reflection.find_type
# tvm-ffi-stubgen(import-object): ..reflection.type_of
# tvm-ffi-stubgen(import-object): ..values.errors.NotRegisteredError
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterator
from types import MappingProxyType
from typing import Any, Final, Self, TypeVar

from ..core import too_old_for
from ..reflection import find_type, type_of
from ..values.errors import NotRegisteredError
from . import base as ffi

_package: ffi.Package = ffi.Package(
    __name__,
    __file__,
    index={
        ".core_types": ("ffi.EnumState", "ffi.VisitErrorContext"),
        ".graphs": ("ffi.StructuralKey",),
        ".modules": ("ffi.Module",),
        ".paths": ("ffi.reflection.AccessPath", "ffi.reflection.AccessStep"),
        ".visitors": ("ffi.StructuralMutator", "ffi.StructuralVisitor", "ffi.VisitInterrupt"),
    },
)

_tvm_ffi = _package.library()
# isort: on
# tvm-ffi-stubgen(end)

_E = TypeVar("_E")
_NO_DEFAULT: Any = object()

definers: list[Callable[..., None]] = []
"""What makes a type of an enum that is written in Python. Importing `dataclasses` adds it."""


class _EarlyState:
    """A copy of the entries of an enum that was compiled with headers older than 0.1.13."""

    def __init__(self, by_name: Any, columns: Any) -> None:
        self.entries = list(by_name.values())
        self.indexes = {key: e for e in self.entries for key in (e._int_index, e._str_index)}
        self.attrs = MappingProxyType({name: self._by_entry(v) for name, v in columns.items()})

    def _by_entry(self, column: Any) -> Any:
        pairs = zip(self.entries, column, strict=False)
        return MappingProxyType({entry: value for entry, value in pairs if value is not None})


def _state_of(live: Any, scope: Any) -> Any:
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


class EnumType(type):
    """Makes an enum class a collection of the entries that the loaded libraries have."""

    def _state(cls: Any) -> Any:
        native = cls._type_
        return _state_of(native.live(), native.library.classes.scope)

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
        return state.attrs if state else ffi.Dict()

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
        self._enum.attr_dict.setdefault(self.name, ffi.Dict())[entry] = value


class Enum(ffi.ObjectRef, metaclass=EnumType):
    """An entry of a native enum. Call the class with a name or a number to look one up."""

    # tvm-ffi-stubgen(begin): object/ffi.Enum
    class Obj(ctypes.Structure):
        _fields_ = (
            ("_header_", ffi.ObjectHeader),
            ("_int_index", ctypes.c_int64),
            ("_str_index", ffi.AnyCell),
        )

    _type_ = _tvm_ffi.type("ffi.Enum")

    _int_index: Final[int] = _type_.field("_int_index")
    _str_index: Final[str] = _type_.field("_str_index")
    # tvm-ffi-stubgen(end)

    def __init_subclass__(cls, *, type_key: str | None = None, **options: Any) -> None:
        own = {name: options.pop(name) for name in ("frozen", "init", "repr") if name in options}
        super().__init_subclass__(**options)
        if type_key is not None and not definers:
            raise TypeError(f"to define {type_key}, import its base from stubgen.ffi.dataclasses")
        for define in definers:
            define(cls, type_key, frozen=own.get("frozen", True))

    def __new__(cls, key: str | int | Self) -> Self:
        if isinstance(key, cls):
            return key
        try:
            return cls[key]  # type: ignore[index]
        except KeyError:
            names = ", ".join(entry.name for entry in cls) or "none yet"
            raise ValueError(f"{cls.__name__} has no entry {key!r}; it has {names}") from None

    def __init__(self, key: str | int | Self) -> None:
        """Look an entry up. An unknown one raises ValueError."""

    @classmethod
    def _interned_(cls, wrap: Callable[[int], Self]) -> Callable[[int], Self]:
        """Keep one Python object for each entry, so that ``is`` works."""
        entries = _entries.setdefault(cls, {})
        return lambda handle: entries.setdefault(handle, wrap(handle))

    @property
    def name(self) -> str:
        return self._str_index

    @property
    def value(self) -> Any:
        """The entry's number."""
        return self._int_index

    @property
    def attrs(self) -> dict[str, Any]:
        """The attributes that the library has set on this entry."""
        state = _state_of(type_of(self), self._scope_)
        return {name: column[self] for name, column in state.attrs.items() if self in column}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self


_entries: dict[type, dict[int, Any]] = {}


class IntEnum(Enum):
    """An enum whose values are integers."""

    # tvm-ffi-stubgen(begin): object/ffi.IntEnum
    class Obj(ctypes.Structure):
        _fields_ = (
            ("_header_", ffi.ObjectHeader),
            ("_int_index", ctypes.c_int64),
            ("_str_index", ffi.AnyCell),
        )

    _type_ = _tvm_ffi.type("ffi.IntEnum")

    value: Final[int] = _type_.field("value")
    """The number that this entry stands for."""
    # tvm-ffi-stubgen(end)

    def __int__(self) -> int:
        return self.value


class StrEnum(Enum):
    """An enum whose values are strings."""

    # tvm-ffi-stubgen(begin): object/ffi.StrEnum
    class Obj(ctypes.Structure):
        _fields_ = (
            ("_header_", ffi.ObjectHeader),
            ("_int_index", ctypes.c_int64),
            ("_str_index", ffi.AnyCell),
        )

    _type_ = _tvm_ffi.type("ffi.StrEnum")

    value: Final[str] = _type_.field("value")
    """The text that this entry stands for."""
    # tvm-ffi-stubgen(end)

    def __str__(self) -> str:
        return self.value
