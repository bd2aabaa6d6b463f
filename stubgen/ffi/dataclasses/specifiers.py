"""What a class body uses to describe its fields and methods."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import MISSING
from typing import Any, Generic, Literal, Self, TypeVar, overload

from ..engine.values.scope import Scope
from ..native import abi
from ..objects.reflection import FieldInfo

_T = TypeVar("_T")

FieldRole = Literal["ignore", "def", "def-pattern", "def-simple"]

_ROLE_FLAGS: dict[FieldRole | None, int] = {
    "ignore": abi.kTVMFFIFieldFlagBitMaskSEqHashIgnore,
    "def-pattern": abi.kTVMFFIFieldFlagBitMaskSEqHashDefPattern,
    "def": abi.kTVMFFIFieldFlagBitMaskSEqHashDefPattern,
    "def-simple": abi.kTVMFFIFieldFlagBitMaskSEqHashDefSimple,
    None: 0,
}
# The options that a flag stands for, each with the value that it has when the flag is set.
_OPTION_FLAGS = {
    "frozen": (abi.kTVMFFIFieldFlagBitMaskWritable, False),
    "init": (abi.kTVMFFIFieldFlagBitMaskInitOff, False),
    "repr": (abi.kTVMFFIFieldFlagBitMaskReprOff, False),
    "hash": (abi.kTVMFFIFieldFlagBitMaskHashOff, False),
    "compare": (abi.kTVMFFIFieldFlagBitMaskCompareOff, False),
    "kw_only": (abi.kTVMFFIFieldFlagBitMaskKwOnly, True),
}


@dataclasses.dataclass(kw_only=True, eq=False)
class Field:
    """The description of a field, as `fields` gives it. `field` explains the members."""

    name: str = ""
    type: Any = None
    default: Any = dataclasses.field(default_factory=lambda: MISSING)
    default_factory: Any = dataclasses.field(default_factory=lambda: MISSING)
    frozen: bool = False
    init: bool = True
    repr: bool = True
    hash: bool | None = None
    compare: bool = True
    kw_only: bool | None = None
    metadata: Any = None
    structural_eq: FieldRole | None = None
    doc: str | None = None
    converter: Callable[[Any], Any] | None = None

    def __post_init__(self) -> None:
        if self.default_factory is not MISSING:
            if self.default is not MISSING:
                raise ValueError("a field takes a default or a default_factory, not both")
            if not callable(self.default_factory):
                raise TypeError(f"default_factory must be callable, not {self.default_factory!r}")
        if self.structural_eq not in _ROLE_FLAGS:
            raise ValueError(
                f"structural_eq is {self.structural_eq!r}; use one of {list(_ROLE_FLAGS)}"
            )
        self.metadata = dict(self.metadata or {})


def field(
    *,
    default: Any = MISSING,
    default_factory: Any = MISSING,
    frozen: bool = False,
    init: bool = True,
    repr: bool = True,
    hash: bool | None = None,
    compare: bool = True,
    kw_only: bool | None = None,
    metadata: Mapping[str, Any] | None = None,
    structural_eq: FieldRole | None = None,
    doc: str | None = None,
    converter: Callable[[Any], Any] | None = None,
) -> Any:
    """Give a field of a `py_class` options. Those of `dataclasses.field` mean the same here.

    A `frozen` field is read-only once the object is made. With `structural_eq`, structural
    comparison ignores the field or takes it to define variables. `converter` is never called:
    it only tells a type checker what the constructor accepts.
    """
    return Field(**locals())


def has_default(spec: Field) -> bool:
    return spec.default is not MISSING or spec.default_factory is not MISSING


def default_of(spec: Field) -> Any:
    return spec.default if spec.default_factory is MISSING else spec.default_factory()


def flags_of(spec: Field) -> int:
    """The registry's flags for a field's options."""
    flags = sum(f for name, (f, value) in _OPTION_FLAGS.items() if getattr(spec, name) == value)
    return flags | _ROLE_FLAGS[spec.structural_eq]


def described(name: str, info: FieldInfo, scope: Scope) -> Field:
    """The description of a field that a library has registered."""
    options: dict[str, Any] = {n: info.has(f) == value for n, (f, value) in _OPTION_FLAGS.items()}
    if info.has(abi.kTVMFFIFieldFlagBitMaskHasDefault):
        is_factory = info.has(abi.kTVMFFIFieldFlagBitMaskDefaultFromFactory)
        options["default_factory" if is_factory else "default"] = info.default(scope)
    role = next((role for role, flag in _ROLE_FLAGS.items() if info.has(flag)), None)
    return Field(name=name, structural_eq=role, doc=info.doc or None, **options)


class init_property(Generic[_T]):
    """A field whose value the decorated method works out once, when the object is made.

    It takes no part in comparison, hashing or `repr`.
    """

    def __init__(self, func: Callable[[Any], _T]) -> None:
        self.func = func

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> _T: ...
    def __get__(self, instance: object, owner: type) -> Any:
        return self if instance is None else self.func(instance)


def method(function: _T) -> _T:
    """Register a method or static method of a `py_class`, so that native code can call it."""
    target: Any = function.__func__ if isinstance(function, staticmethod) else function
    if not callable(target):  # nor is a classmethod
        raise TypeError(f"@method takes a function or a staticmethod, not {function!r}")
    target.__ffi_method__ = True
    return function
