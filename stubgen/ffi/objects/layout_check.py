"""A class's first use: checking it against the live registry, or making it from that."""

from __future__ import annotations

import functools
import keyword
import sys
import warnings
from typing import Any

from ..engine.current import call
from ..engine.values.scope import Scope
from ..native import RUN_TIME
from ..native.abi import kTVMFFIObject
from ..native.errors import StaleBindingsWarning
from ..native.platform import fork_safe_lock, platform_name
from .fields import REGENERATE, Field, declaration, quick_descriptor
from .layouts import difference, members, move_fields
from .references import ObjectRef
from .reflection import MethodInfo, TypeInfo, find_type, type_at

_lock = fork_safe_lock()
_checked: set[type] = {ObjectRef}
_GIVE_WAY = ("is_", "_move", "register")  # to a native member of that name


def bound_classes(cls: type) -> list[type[ObjectRef]]:
    """The classes in the MRO that stand for a native type, most derived first."""
    return [c for c in cls.__mro__ if issubclass(c, ObjectRef) and "_type_" in vars(c)]


def declared_fields(cls: type) -> dict[str, Field[Any, Any]]:
    """The attributes of a class that are fields, inherited ones first."""
    attributes: dict[str, Any] = {}
    for each in reversed(cls.__mro__):
        attributes |= vars(each).copy()  # a copy, since another thread may add an attribute
    return {name: field for name, value in attributes.items() if (field := declaration(value))}


def check_class(cls: type[ObjectRef]) -> None:
    """Check a class and its bases, once."""
    stale = []
    with _lock:
        for each in reversed(bound_classes(cls)):
            if each not in _checked and (reason := _check_one(each)):
                stale.append(f"{each._type_.key} ({reason})")
    if stale:
        warnings.warn(
            f"the bindings differ from the loaded library for {', '.join(stale)}, so fields are "
            f"read through its getters; {REGENERATE}",
            StaleBindingsWarning,
            stacklevel=_caller_level(),
        )


def skip_check(cls: type[ObjectRef]) -> None:
    """For a class that makes its own type, and so cannot differ from it."""
    _checked.add(cls)


def class_with_type(cls: type) -> type[ObjectRef]:
    """The nearest class in the MRO that stands for a type, with a binding or without."""
    typed = (c for c in cls.__mro__ if "_type_" in vars(c) or "_reflected_" in vars(c))
    return next(typed, ObjectRef)


def live_type(cls: type) -> TypeInfo:
    """The type that a class stands for. Its library is loaded."""
    owner = class_with_type(cls)
    if owner is ObjectRef:
        return type_at(kTVMFFIObject)
    live: TypeInfo = vars(owner).get("_reflected_") or owner._type_.live()
    return live


def _check_one(cls: type[ObjectRef]) -> str | None:
    """Give a class quick field descriptors. Returns how it differs from the library, if it does."""
    live = find_type(cls._type_.key)
    fields = declared_fields(cls)
    if "__match_args__" not in vars(cls):
        setattr(cls, "__match_args__", tuple(fields))  # noqa: B010
    _checked.add(cls)
    if live is None:
        return "the type is gone"

    _add_method_docs(cls, live)
    ancestors = {info.key for info in live.ancestors}
    bases = bound_classes(cls)[1:]
    structure = vars(cls).get("Obj")
    declared = {name: field.native_name for name, field in fields.items()}
    reason = difference(structure, declared, live)
    # Another platform's compiler may place the same fields differently.
    from_elsewhere = cls._type_.library.platform != platform_name()
    if reason and from_elsewhere and (moved := move_fields(structure, declared, live)):
        structure, reason = moved, None
    if foreign := [base._type_.key for base in bases if base._type_.key not in ancestors]:
        reason = f"it does not derive from {foreign[0]}"
    if reason:
        # The descriptors of the bases rely on layouts that this type may not have.
        for name, field in fields.items():
            setattr(cls, name, field.without_assumptions())
        add_reflected_fields(cls, live)
        return reason

    mirrored = members(structure)
    for name, field in fields.items():
        if name in vars(cls) and (info := live.field(field.native_name)):
            ctype = mirrored[name][1] if name in mirrored else None
            setattr(cls, name, quick_descriptor(cls, field, info, ctype))
    return None


def _add_method_docs(cls: type, live: TypeInfo) -> None:
    """For bindings that were generated without the library's docs."""
    for method in live.methods:
        member = vars(cls).get(python_name(method.name))
        member = member.__func__ if isinstance(member, staticmethod) else member
        if method.doc and hasattr(member, "__wrapped__") and not member.__doc__:
            member.__doc__ = method.doc


def reflected_class(live: TypeInfo, parent: type[ObjectRef], scope: Scope) -> type[ObjectRef]:
    """A class for a type that has no binding, with its fields and methods."""
    namespace = {
        "__doc__": live.doc or f"``{live.key}``, which has no binding.",
        "__module__": live.key.rpartition(".")[0] or RUN_TIME,
        "__init__": ObjectRef.__init__,
        "_reflected_": live,
    }
    metaclass: Any = type(parent)
    cls: type[ObjectRef] = metaclass(live.key.rpartition(".")[2], (parent,), namespace)
    add_live_members(cls, live, scope)
    setattr(cls, "__match_args__", tuple(declared_fields(cls)))  # noqa: B010
    return cls


def add_live_members(cls: type[ObjectRef], live: TypeInfo, scope: Scope) -> None:
    """Give a class the fields and methods of its type that its own body does not have."""
    written = {*vars(cls)}
    if cls._is_registered_:  # as under upstream, a type's own fields hide what it inherits
        for info in (info for info in live.fields if info.name not in written):
            setattr(cls, info.name, Field(info.name))
    add_reflected_fields(cls, live)
    lineage = {each.key for each in live.lineage}
    is_misplaced = any(base._type_.key not in lineage for base in bound_classes(cls))
    for name, field in declared_fields(cls).items():
        # A base that is no native ancestor has descriptors for another layout.
        if name not in written and (is_misplaced or name in vars(cls)):
            own, found = field.without_assumptions(), live.field(field.native_name)
            setattr(cls, name, quick_descriptor(cls, own, found, None) if found else own)
    for method in live.methods:
        name = python_name(method.name)
        name += "_" * (hasattr(ObjectRef, name) and name not in _GIVE_WAY)
        is_by_hand = name in vars(cls) or ("_reflected_" not in written and _inherits(cls, name))
        if method.name != "__ffi_init__" and not is_by_hand:
            setattr(cls, name, _reflected_method(method, scope))


def _inherits(cls: type, name: str) -> bool:
    return name not in _GIVE_WAY and any(name in vars(each) for each in cls.__mro__)


def _reflected_method(info: MethodInfo, scope: Scope) -> Any:
    function = info.function(scope)

    def method(self: ObjectRef, /, *args: object) -> Any:
        return call(function, self._scope_, self, *args)

    method.__name__, method.__doc__ = info.name, info.doc
    return staticmethod(function) if info.static else method


def add_reflected_fields(cls: type, live: TypeInfo) -> None:
    known = {field.native_name for field in declared_fields(cls).values()}
    for info in live.all_fields:
        if info.name not in known:
            name = python_name(info.name)
            while name in vars(cls) or _inherits(cls, name):
                name += "_"
            setattr(cls, name, Field(info.name, functools.partial(str, info.doc)))


def python_name(name: str) -> str:
    name = "".join(c if f"_{c}".isidentifier() else "_" for c in name)
    return name + "_" * keyword.iskeyword(name)


def _caller_level() -> int:
    """The `stacklevel` of the first frame outside the run time."""
    frame, level = sys._getframe(1), 1
    while frame.f_back and frame.f_globals.get("__name__", RUN_TIME).startswith(RUN_TIME):
        frame, level = frame.f_back, level + 1
    return level
