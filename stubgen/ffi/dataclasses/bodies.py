"""Reading a class body: its fields, with their annotations resolved, and its methods."""

from __future__ import annotations

import builtins
import dataclasses
import inspect
import re
import sys
import types
import typing
from collections import ChainMap
from dataclasses import KW_ONLY, MISSING
from typing import Any

from ..engine.values.scope import Scope
from ..objects.layout_check import class_with_type
from ..objects.reflection import TypeInfo
from .kinds import checked, kind_of
from .specifiers import Field, init_property
from .visit_errors import enriching

# The type attributes that libtvm_ffi looks for. A subtype takes over the first five.
_INHERITED = ("__s_equal__", "__s_hash__", "__s_visit__", "__data_to_json__", "__data_from_json__")
_ATTRIBUTES = (
    *_INHERITED,
    *("__s_mutate__", "__s_maybe_inplace_mutate__", "__ffi_enrich_visit_error__"),
    *("__ffi_repr__", "__ffi_hash__", "__ffi_eq__", "__ffi_compare__"),
    *("__ffi_convert__", "__ffi_convert_type_schema__", "__any_hash__", "__any_equal__"),
)
_AUTOMATIC = {"__ffi_init__", "__ffi_new__", "__ffi_shallow_copy__", "__ffi_enum__"}

_latest: dict[tuple[str, str], type] = {}  # by module and qualified name


def own_annotations(owner: Any) -> dict[str, Any]:
    """As they were written: no name in them need exist yet."""
    if sys.version_info >= (3, 14):
        import annotationlib

        return annotationlib.get_annotations(owner, format=annotationlib.Format.FORWARDREF)
    return inspect.get_annotations(owner)


def is_class_var(annotation: object) -> bool:
    return re.match(r"""['"]?(\w+\.)?ClassVar\b""", str(annotation)) is not None


def _enclosing_names(cls: type) -> dict[str, Any]:
    """The names of the function or class body in which the class statement is running."""
    scope = cls.__qualname__.rpartition(".")[0].removesuffix(".<locals>") or "<module>"
    frame: types.FrameType | None = sys._getframe()
    while frame and frame.f_code.co_qualname != scope:
        frame = frame.f_back
    if frame is None:
        return {}
    return frame.f_locals if scope == "<module>" else {**frame.f_globals, **frame.f_locals}


def _listed(cls: type, option: str, default: tuple[str, ...]) -> list[str]:
    """The names of type attributes that a class lists under `option`."""
    names = getattr(cls, option, default)
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise TypeError(f"{cls.__name__}.{option} must be a tuple of strings")
    if taken := _AUTOMATIC.intersection(names):
        raise TypeError(f"{min(taken)} cannot be replaced; take it out of {option}")
    return list(names)


class Body:
    """What a class and its plain mixins declare. It is read before the class is changed."""

    def __init__(self, cls: type) -> None:
        self._cls = _latest[cls.__module__, cls.__qualname__] = cls
        self.parent = class_with_type(cls)
        self._enclosing = _enclosing_names(cls)
        owners = [each for each in reversed(cls.__mro__) if each not in self.parent.__mro__]
        self.members = {name: value for each in owners for name, value in vars(each).items()}
        self._annotations: dict[str, tuple[object, type]] = {}
        for owner in owners:
            written = own_annotations(owner)
            for name, value in vars(owner).items():
                if isinstance(value, init_property):
                    written[name] = own_annotations(value.func).get("return", Any)
                elif isinstance(value, Field | dataclasses.Field) and name not in written:
                    raise TypeError(f"the field {cls.__name__}.{name} needs a type annotation")
            self._annotations |= {n: (a, owner) for n, a in written.items() if not is_class_var(a)}
        self.names = list(self._annotations)
        self._inherited = _listed(cls, "__ffi_inherit_type_attrs__", _INHERITED)
        extra = _listed(cls, "__ffi_type_attr_names__", ())
        self._attribute_names = {*_ATTRIBUTES, *self._inherited, *extra}

    def _resolve(self, annotation: object, owner: type, anywhere: bool) -> Any:
        cls = self._cls
        scope = cls.__qualname__.removesuffix(cls.__name__)
        known = list(_latest.items())
        layers: list[Any] = [
            {cls.__name__: cls},
            self._enclosing if owner.__module__ == cls.__module__ else {},
            getattr(sys.modules.get(owner.__module__), "__dict__", {}),
            vars(builtins),
            {p.__name__: p for p in getattr(owner, "__type_params__", ())},
            {name: v for name, v in vars(owner).items() if name not in self._annotations},
            # A class has no name yet while its decorator runs.
            {c.__name__: c for place, c in known if place == (cls.__module__, scope + c.__name__)},
        ]
        if anywhere:  # it may have been imported only for type checkers
            names = [c.__name__ for _, c in known]
            layers.append({c.__name__: c for _, c in known if names.count(c.__name__) == 1})
        holder = type("Holder", (), {"__annotations__": {"it": annotation}})
        return typing.get_type_hints(holder, {}, ChainMap(*layers), include_extras=True)["it"]

    def fields(self, frozen: bool, kw_only: bool, anywhere: bool) -> dict[str, Field]:
        """Raises NameError if an annotation names something that does not exist yet."""
        found = {}
        for name, (annotation, owner) in self._annotations.items():
            hint = self._resolve(annotation, owner, anywhere)
            if hint is KW_ONLY:
                kw_only = True
                continue
            spec = _specification(self.members.get(name, MISSING))
            found[name] = dataclasses.replace(
                spec,
                name=name,
                type=hint,
                frozen=frozen or spec.frozen,
                hash=spec.compare if spec.hash is None else spec.hash,
                kw_only=kw_only if spec.kw_only is None else spec.kw_only,
            )
            checked(f"{self._cls.__name__}.{name}", kind_of, hint)
        return found

    def methods(self) -> dict[str, Any]:
        """The functions that are marked with `method`, less the type attributes."""
        return {
            name: self._plain(name)
            for name, member in self.members.items()
            if getattr(getattr(member, "__func__", member), "__ffi_method__", None) is True
            and name not in self._attribute_names
        }

    def attributes(self, parent: TypeInfo, scope: Scope) -> dict[str, Any]:
        """The type attributes. None in a class body keeps one from being inherited."""
        inherited = {name: parent.attribute(name, scope) for name in self._inherited}
        own = {name: self._plain(name) for name in self._attribute_names if name in self.members}
        if hook := own.get("__ffi_enrich_visit_error__"):
            own["__ffi_enrich_visit_error__"] = enriching(hook)
        return {name: value for name, value in (inherited | own).items() if value is not None}

    def _plain(self, name: str) -> Any:
        member = self.members[name]
        if isinstance(member, classmethod):
            raise TypeError(
                f"native code cannot call the classmethod {self._cls.__name__}.{name}; "
                "make it a staticmethod"
            )
        return member.__func__ if isinstance(member, staticmethod) else member

    def schema(self, name: str) -> dict[str, Any]:
        """A method's signature as the registry describes it, as far as its annotations tell."""
        function, cls = self._plain(name), self._cls

        def of(annotation: object) -> dict[str, Any]:
            try:
                return kind_of(self._resolve(annotation, cls, anywhere=False)).schema
            except (NameError, AttributeError, TypeError):
                return {"type": "Any"}

        if not inspect.isfunction(function):
            return {"type": "ffi.Function"}
        code, written = function.__code__, own_annotations(function)
        if code.co_flags & inspect.CO_VARARGS:
            return {"type": "ffi.Function"}
        hints = [written.get(each, Any) for each in code.co_varnames[: code.co_argcount]]
        if not isinstance(self.members[name], staticmethod):
            hints[:1] = [cls]
        return {"type": "ffi.Function", "args": list(map(of, [written.get("return", Any), *hints]))}


def _specification(value: object) -> Field:
    """A field's options, from what the class body assigns to its name."""
    if isinstance(value, Field):
        return value
    if isinstance(value, dataclasses.Field):
        names = ("default", "default_factory", "init", "repr", "hash", "compare", "metadata")
        kw_only = value.kw_only if isinstance(value.kw_only, bool) else None
        return Field(kw_only=kw_only, **{name: getattr(value, name) for name in names})
    if isinstance(value, init_property):
        doc = value.func.__doc__
        return Field(init=False, repr=False, compare=False, structural_eq="ignore", doc=doc)
    return Field(default=value)
