"""Getting compiled code into the process and out again. Importing this loads no library."""

from __future__ import annotations

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from ..ffi import MissingFunctionError
from .dso_module import DsoModule
from .shared_library import SharedLibrary

if TYPE_CHECKING:
    from . import cuda, minrpc
else:

    def __getattr__(name: str) -> ModuleType:
        if name in ("cuda", "minrpc"):
            return importlib.import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = ["DsoModule", "MissingFunctionError", "SharedLibrary", "cuda", "minrpc"]
