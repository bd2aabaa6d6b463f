"""Modules that are imported when something is first read from them."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from types import ModuleType
from typing import Any


class _LazyModule:
    def __init__(self, name: str, package: str | None) -> None:
        self.__location = name, package

    def __getattr__(self, attribute: str) -> Any:
        if attribute == f"__{attribute.strip('_')}__":
            raise AttributeError(attribute)  # tools probe for these, and should import nothing
        return getattr(importlib.import_module(*self.__location), attribute)

    def __reduce__(self) -> tuple[Any, ...]:
        return lazy_module, self.__location

    def __repr__(self) -> str:
        return f"<lazy module {self.__location[0]!r}>"


def lazy_module(name: str, package: str | None = None) -> Any:
    """A stand-in for ``importlib.import_module(name, package)`` that imports on first use.

    Bindings name other modules' classes through it, so `typing.get_type_hints` can find them.
    """
    return _LazyModule(name, package)


def submodules(package: str, *names: str) -> Callable[[str], ModuleType]:
    """A module's ``__getattr__`` that imports these submodules on demand."""

    def import_submodule(name: str) -> ModuleType:
        if name not in names:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return importlib.import_module(f"{package}.{name}")

    return import_submodule
