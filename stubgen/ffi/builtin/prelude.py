"""What the run time's own generated blocks know as ``ffi``. `stubgen.ffi` itself imports them."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

from ..engine.current import call_core
from ..engine.wrappers import python_wrapper
from ..native.abi import TVMFFIObject as ObjectHeader
from ..native.core import too_old_for
from ..native.memory import AnyCell
from ..objects import packages
from ..objects.declarations import Library, checked, native, tuple_at
from ..objects.functions import Function
from ..objects.lazy_modules import lazy_module
from ..objects.references import ObjectRef
from .hints import IntLike
from .mappings import Dict
from .sequences import Array, List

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
    "checked",
    "lazy_module",
    "native",
    "tuple_at",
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
        function = functools.partial(call_core, name, self.classes.scope)
        return lambda prototype: python_wrapper(prototype, lambda: function)
