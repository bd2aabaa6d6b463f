"""What generated ``__init__`` methods do."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from ..engine.current import BARE, Handle, call_core
from ..engine.wording import reword_for_field
from ..engine.wrappers import Parameters
from .attributes import is_subclass, prepare
from .fields import Field, gone
from .layout_check import bound_classes, declared_fields
from .references import ObjectRef
from .reflection import TypeInfo


class _Default:
    def __repr__(self) -> str:
        return "DEFAULT"

    def __reduce__(self) -> str:
        return "DEFAULT"


DEFAULT: Any = _Default()
"""As an argument of a constructor: the library's own default for that field."""


class NativeDefault:
    """A default that stands for the result of a global function, which converting it calls."""

    def __init__(self, name: str, find: Callable[[], Any]) -> None:
        self._name, self._find = name, find

    def __tvm_ffi_value__(self) -> Any:
        return self._find()()

    def __repr__(self) -> str:
        return f"{self._name}()"


def realised(value: Any) -> Any:
    """The value itself, or what it stands for if it is a `NativeDefault`."""
    return value.__tvm_ffi_value__() if type(value) is NativeDefault else value


def adopt(instance: ObjectRef, made: object) -> None:
    """Make `instance`, in a hand-written ``__init__`` too, refer to the object that was made."""
    if type(made) is not type(instance):
        # A type that is defined in Python has called `super().__init__`.
        if hasattr(type(instance), "_inherit_from_"):
            instance._inherit_from_(made)  # type: ignore[attr-defined]
            return
        _reconcile(instance, made)
        if is_subclass(type(instance)):
            prepare(type(instance))
    instance._share_(made)  # type: ignore[arg-type]


def _reconcile(instance: ObjectRef, made: object) -> None:
    """A constructor function may return another type, and the class must follow the object."""
    cls = type(instance)
    if not isinstance(made, ObjectRef):
        raise TypeError(f"the constructor of {cls.__name__} returned {made!r}, which is no object")
    if "_type_" in vars(cls) and not instance._is_constructed_:
        instance.__class__ = type(made)
    elif not all(isinstance(made, base) for base in bound_classes(cls)):
        raise TypeError(f"the constructor made a {type(made).__name__}, which is no {cls.__name__}")


@functools.cache
def keywords_follow() -> Handle:
    marker: Handle = call_core("ffi.GetKwargsObject", BARE)
    return marker


def automatic(parameters: Parameters, cls: type, live: TypeInfo, function: Any) -> Any:
    """Pass each argument under its field's name, so that no new order can misplace it."""
    declared = declared_fields(cls)
    fields = [declared.get(name) or Field(name) for name in parameters.names[1:]]
    infos = [live.field(field.native_name) for field in fields]
    defaults = [parameters.defaults.get(name, DEFAULT) for name in parameters.names[1:]]

    def construct(instance: ObjectRef, *values: object) -> None:
        args: list[object] = [keywords_follow()]
        for field, info, default, value in zip(fields, infos, defaults, values, strict=True):
            if value is not DEFAULT and info:
                args += field.native_name, field.fitted(info, realised(value))
            elif value is not DEFAULT and value is not default:
                raise TypeError(gone(live.key, field.native_name))
        try:
            made = function(*args)
        except TypeError as error:
            for name, field, value in zip(parameters.names[1:], fields, values, strict=True):
                if str(error).startswith(f"{live.key}.__ffi_init__() field '{field.native_name}'"):
                    reword_for_field(error, name, value, parameters.prototype)
            raise
        adopt(instance, made)

    return construct
