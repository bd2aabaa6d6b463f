"""The global functions and the types that the loaded libraries have registered."""

from .native.raw_calls import global_names as list_global_func_names
from .native.raw_calls import type_keys as get_registered_type_keys
from .objects.global_table import (
    get_global_func,
    get_global_func_metadata,
    init_ffi_api,
    register_global_func,
    remove_global_func,
)
from .objects.registered_classes import register_object

_SKIP_UNKNOWN_OBJECTS = False  # TVM sets it where only its run-time library is loaded

__all__ = [
    "get_global_func",
    "get_global_func_metadata",
    "get_registered_type_keys",
    "init_ffi_api",
    "list_global_func_names",
    "register_global_func",
    "register_object",
    "remove_global_func",
]
