"""`c_class`: `register_object`, with the options of a dataclass."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, dataclass_transform

from ..objects.references import ObjectRef, native_copy
from ..objects.registered_classes import register
from .decorator import comparisons, hash_fields
from .slots import slots_of
from .specifiers import Field, field

_C = TypeVar("_C", bound=type)


@dataclass_transform(eq_default=False, field_specifiers=(field, Field))
def c_class(
    type_key: str,
    *,
    frozen: bool = False,
    init: bool = True,
    repr: bool = True,
    eq: bool = False,
    order: bool = False,
    unsafe_hash: bool = False,
    match_args: bool = True,
) -> Callable[[_C], _C]:
    """A decorator: make a hand-written class stand for a type that a library has registered.

    The library says which fields there are, and which are frozen. The other options are those of
    `py_class`.
    """

    def decorate(cls: Any) -> Any:
        for name in [name for name, value in vars(cls).items() if isinstance(value, Field)]:
            delattr(cls, name)
        cls = register(cls, type_key, init)
        if "_type_record_" not in vars(cls):
            return cls  # its type is unknown, and such classes are being skipped
        members = comparisons(vars(cls), eq=eq, order=order)
        members |= {"__init__": ObjectRef.__init__, "__copy__": native_copy}
        if repr:
            members["__repr__"] = ObjectRef.__repr__
        if unsafe_hash:
            members["__hash__"] = hash_fields
        if match_args:
            specs = (slot.spec for slot in slots_of(cls).values())
            members["__match_args__"] = tuple(s.name for s in specs if s.init and not s.kw_only)
        for name in members.keys() - vars(cls).keys():
            setattr(cls, name, members[name])
        return cls

    return decorate
