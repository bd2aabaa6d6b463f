"""What the generated blocks in this folder know as ``ffi``. `stubgen.ffi` itself imports them."""

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from ..abi import TVMFFIObject as ObjectHeader
from ..classes import packages
from ..classes.declarations import Library, native
from ..classes.functions import Function
from ..classes.lazy_modules import lazy_module
from ..classes.objects import ObjectRef
from ..core import too_old_for
from ..engine import call_keeping_gil
from ..engine.prototypes import Body, Parameters, deferred
from ..values.memory import AnyCell

if TYPE_CHECKING:
    from .hints import IntLike
    from .mappings import Dict
    from .sequences import Array, List
else:
    _HOMES = {"IntLike": ".hints", "Dict": ".mappings", "Array": ".sequences", "List": ".sequences"}

    def __getattr__(name):
        # Mostly only annotations name these, and bindings that have an enum import this module.
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_HOMES[name], __package__), name)


__all__ = [
    "AnyCell",
    "Array",
    "Dict",
    "Function",
    "IntLike",
    "List",
    "ObjectHeader",
    "ObjectRef",
    "Package",
    "lazy_module",
    "native",
]

_F = TypeVar("_F", bound=Callable[..., Any])


class Package(packages.Package):
    def library(self, *locations: str) -> Library:
        return _CoreLibrary(self._classes, self._folder, locations)


class _CoreLibrary(Library):
    """libtvm_ffi. Its functions keep the GIL, since the containers that they read have no lock."""

    def missing(self, what: str) -> str:
        return too_old_for(f"the {what}")

    def function(self, name: str, *, lazy: bool = False) -> Callable[[_F], _F]:
        if name.startswith(("ffi.Module", "ffi.SystemLib")):  # these may compile, or wait
            return super().function(name, lazy=lazy)

        def build(parameters: Parameters) -> Body:
            line = f"return call__({name!r}, scope__, {parameters.arguments()})"
            return [line], {"call__": call_keeping_gil, "scope__": self.classes.scope}

        return lambda prototype: deferred(prototype, build)
