"""A package of bindings: its classes, its libraries and its submodules."""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from .declarations import Library
from .objects import ObjectRef
from .scopes import ANY_PACKAGE, BUILT_IN, package_scope

# By module and key, since the files of one package may each have a `Package` of their own.
_classes: dict[tuple[str, str], type[ObjectRef]] = {}
_stand_ins: dict[tuple[str, str], list[type[ObjectRef]]] = {}


class Package:
    """What generated modules share. `index` maps relative module names to the keys bound there."""

    def __init__(
        self, module: str, file: str, index: Mapping[str, Iterable[str]] | None = None
    ) -> None:
        self.folder = os.path.dirname(os.path.abspath(file))
        is_root = os.path.basename(file).startswith("__init__.")
        self._anchor = module if is_root else module.rpartition(".")[0]
        self._modules = {key: name for name, keys in (index or {}).items() for key in keys}
        self._built_in = module.startswith("stubgen.ffi.")
        self._own = BUILT_IN if self._built_in else {}
        self.scope = ANY_PACKAGE if self._built_in else package_scope(module, self.find)

    def library(self, *locations: str) -> Library:
        """The last of these libraries, which are loaded in order on its first use."""
        return Library(self, locations)

    def base(self, key: str, built_in_ancestor: type[ObjectRef]) -> Any:
        """The class of `key`, to derive from, or a stand-in while its module is half imported.

        Modules that inherit from each other have no import order that works.
        """
        if cls := self.find(key):
            return cls
        metaclass: Any = type(built_in_ancestor)
        stand_in = metaclass(key, (built_in_ancestor,), {})
        module = self._module_of(key) or sys._getframe(1).f_globals["__name__"]
        _stand_ins.setdefault((module, key), []).append(stand_in)
        return stand_in

    def register(self, key: str, cls: type[ObjectRef]) -> None:
        self._own[key] = _classes[cls.__module__, key] = cls
        if not self._built_in:  # the type may have had a reflected class until now
            self.scope.clear()
            ANY_PACKAGE.clear()
        for stand_in in _stand_ins.pop((cls.__module__, key), ()):
            for child in stand_in.__subclasses__():
                child.__bases__ = tuple(cls if b is stand_in else b for b in child.__bases__)
                names = vars(sys.modules[child.__module__])
                names.update({name: cls for name, value in names.items() if value is stand_in})

    def _module_of(self, key: str) -> str | None:
        name = self._modules.get(key)
        if name is None or not name.startswith("."):
            return name
        child = name.lstrip(".")
        anchor = self._anchor.rsplit(".", len(name) - len(child) - 1)[0]
        return ".".join(filter(None, (anchor, child)))

    def find(self, key: str) -> type[ObjectRef] | None:
        """The class that this package has for a key. Its module is imported if need be."""
        if key not in self._own and (module := self._module_of(key)):
            importlib.import_module(module)
            return self._own.get(key) or _classes.get((module, key))
        return self._own.get(key)
