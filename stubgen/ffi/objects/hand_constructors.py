"""What a hand-written ``__init__`` does through ``__init_handle_by_constructor__``."""

from __future__ import annotations

import functools
from typing import Any

from ..engine.current import Handle
from .attributes import is_subclass, prepare
from .fields import declaration
from .reflection import TypeInfo, type_of


def become(instance: Any, made: Any) -> None:
    """Construct `instance` as a reference to the same native object as `made`."""
    cls: Any = type(instance)
    if type(made) is not cls:
        if not isinstance(made, Handle):
            raise TypeError(f"the constructor of {cls.__name__} gave {made!r}, which is no object")
        if hasattr(cls, "_inherit_from_"):  # a type that is defined in Python
            instance._inherit_from_(made)
            return
        if (fitting := _class_for(cls, type_of(made))) is not cls:
            object.__setattr__(instance, "__class__", fitting)
    instance._share_(made)


@functools.cache
def _class_for(cls: Any, live: TypeInfo) -> Any:
    """`cls`, or a subclass of it whose fields are safe to read from an object of another type."""
    if is_subclass(cls):
        prepare(cls)
    if not hasattr(cls, "_type_") or any(each.key == cls._type_.key for each in live.lineage):
        return cls
    fields = {name: declaration(getattr(cls, name, None)) for name in dir(cls)}
    body = {name: field.without_assumptions() for name, field in fields.items() if field}
    return type(cls)(
        cls.__name__, (cls,), {**body, "__module__": cls.__module__, "_transient_": True}
    )
