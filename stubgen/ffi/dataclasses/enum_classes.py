"""The bases of all enums. Deriving from one with a `type_key` defines a native type."""

# tvm-ffi-stubgen(import-object): collections.abc.Callable
# tvm-ffi-stubgen(import-object): typing.Any
# tvm-ffi-stubgen(import-object): typing.Self
# tvm-ffi-stubgen(import-object): typing.cast
# tvm-ffi-stubgen(import-object): ..builtin.enum_entries.EnumType
# tvm-ffi-stubgen(import-object): ..builtin.enum_entries.state_of
# tvm-ffi-stubgen(import-object): ..objects.reflection.type_of
# tvm-ffi-stubgen(import-object): .enum_definition.define
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import Any, Final, Self, cast

from ..builtin import prelude as ffi
from ..builtin.enum_entries import EnumType, state_of
from ..objects.reflection import type_of
from .enum_definition import define

_package: ffi.Package = ffi.Package(__name__, __file__, index={})

_tvm_ffi = _package.library()
# isort: on
# stubgen checksum: 96611514
# tvm-ffi-stubgen(end)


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
    # stubgen checksum: 5e02e4ff
    # tvm-ffi-stubgen(end)

    _payload_ = cast(Any, None)  # the class of the values, where they are not just numbers

    def __init_subclass__(cls, *, type_key: str | None = None, **options: Any) -> None:
        own = {name: options.pop(name) for name in ("frozen", "init", "repr") if name in options}
        super().__init_subclass__(**options)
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
        state = state_of(type_of(self), self._scope_)
        return {name: column[self] for name, column in state.attrs.items() if self in column}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"

    def __copy__(self) -> Self:
        return self

    def __replace__(self, /, **changes: Any) -> Self:
        raise TypeError(f"{self!r} is an enum entry, of which there is only one")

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
    # stubgen checksum: 67f4e538
    # tvm-ffi-stubgen(end)

    _payload_ = int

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
    # stubgen checksum: 8a241b94
    # tvm-ffi-stubgen(end)

    _payload_ = str

    def __str__(self) -> str:
        return self.value
