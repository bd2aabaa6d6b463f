"""Which Python class a native object gets."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any

from stubgen.ffi import abi
from stubgen.ffi.calling.decode import BY_VALUE
from stubgen.ffi.engine.backend import wrapper
from stubgen.ffi.engine.handles import Wrapper

from .activation import activate, reflected_class
from .objects import ObjectRef
from .reflection import TypeInfo, type_at

Finder = Callable[[str], "type[ObjectRef] | None"]

BUILT_IN: dict[str, type[ObjectRef]] = {}
_finders: dict[str, Finder] = {}  # by module, for all packages, in the order of their import


class ClassScope(dict[int, Wrapper]):
    """The classes that one package gives to results, by type index and found on demand."""

    def __init__(self, find: Finder, module: str | None) -> None:
        super().__init__()
        self._find = find
        self._module = module
        self._reflected: dict[tuple[int, type], type[ObjectRef]] = {}

    def __missing__(self, tag: int) -> Wrapper:
        if tag in BY_VALUE:
            return self.setdefault(tag, BY_VALUE[tag])
        cls = self._class_of(type_at(tag))
        wrap = wrapper(cls, tag, self, activate(cls))
        if intern := getattr(cls, "_interned_", None):
            wrap = intern(wrap)
        return self.setdefault(tag, wrap)

    def _class_of(self, live: TypeInfo) -> type[ObjectRef]:
        if live.tag == abi.kTVMFFIObject:
            return ObjectRef
        if cls := _built_in(live.key) or self._find(live.key):
            return cls
        parent = self._class_of(live.ancestors[-1])
        if (live.tag, parent) not in self._reflected:
            activate(parent)
            self._reflected.setdefault((live.tag, parent), reflected_class(live, parent))
        return self._reflected[live.tag, parent]

    def __reduce__(self) -> tuple[Any, ...]:
        return _scope_of_module, (self._module,)


def _built_in(key: str) -> type[ObjectRef] | None:
    if key.startswith("ffi.") and key not in BUILT_IN:
        # Asking for its name imports its module, which registers it.
        getattr(importlib.import_module("stubgen.ffi"), key.rpartition(".")[2], None)
    return BUILT_IN.get(key)


def _scope_of_module(module: str | None) -> ClassScope:
    if module is None:
        return ANY_PACKAGE
    scope: ClassScope = importlib.import_module(module)._package.scope
    return scope


def package_scope(module: str, find: Finder) -> ClassScope:
    _finders[module] = find
    ANY_PACKAGE.clear()
    return ClassScope(find, module)


def _find_anywhere(key: str) -> type[ObjectRef] | None:
    return next(filter(None, (find(key) for find in list(_finders.values()))), None)


# For functions that belong to no package: the first imported package that binds a key gives it.
ANY_PACKAGE = ClassScope(_find_anywhere, None)
