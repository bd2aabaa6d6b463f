"""A second name for a package, with the same module objects under both."""

from __future__ import annotations

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType


class _AliasImporter:
    def __init__(self, alias: str, target: str) -> None:
        self._alias = alias
        self._target = target

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if not name.startswith(f"{self._alias}."):
            return None
        return ModuleSpec(name, self)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        # The import system hands out what stands in sys.modules afterwards.
        name = module.__name__
        sys.modules[name] = importlib.import_module(self._target + name.removeprefix(self._alias))


def alias_package(alias: str, target: str) -> None:
    """Make `alias` and its submodules mean `target` and its submodules."""
    sys.modules[alias] = importlib.import_module(target)
    sys.meta_path.insert(0, _AliasImporter(alias, target))
