"""The global functions and the types that the loaded libraries have registered."""

from __future__ import annotations

import sys
from typing import Any

from . import _wait_for_package  # noqa: F401
from .classes.functions import get_global_func, register_global_func, remove_global_func
from .reflection import global_metadata, global_names, type_keys

__all__ = [
    "get_global_func",
    "get_global_func_metadata",
    "get_registered_type_keys",
    "init_ffi_api",
    "list_global_func_names",
    "register_global_func",
    "remove_global_func",
]


def list_global_func_names() -> list[str]:
    """The names of all global functions."""
    return global_names()


def get_registered_type_keys() -> list[str]:
    """The keys of all types."""
    return type_keys()


def get_global_func_metadata(name: str) -> dict[str, Any]:
    """What a global function was registered with, such as its ``type_schema``."""
    import json  # slow to import

    get_global_func(name)  # raises for a name that is not there
    metadata: dict[str, Any] = json.loads(global_metadata(name) or "{}")
    return metadata


def init_ffi_api(namespace: str, target_module_name: str | None = None) -> None:
    """Set each global function ``NAMESPACE.f`` as the attribute ``f`` of an imported module.

    The module is the one named like the namespace unless another is given. TVM's packages
    start with ``tvm.`` where its functions do not, so that part is left out.
    """
    target = sys.modules[target_module_name or namespace]
    for name in global_names():
        owner, _, last = name.rpartition(".")
        if owner == namespace.removeprefix("tvm."):
            function = get_global_func(name)
            vars(function)["__name__"] = last
            setattr(target, last, function)
