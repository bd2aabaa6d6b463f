"""The loaders of upstream's ``tvm_ffi.libinfo``, and the paths that TVM asks it for."""

from .modules.installed_files import (
    find_include_path,
    find_libtvm_ffi,
    load_lib_ctypes,
    load_lib_module,
)
from .modules.installed_files import find_include_path as find_dlpack_include_path
from .modules.installed_files import find_library as _find_library_by_basename
from .modules.installed_files import first_that_fits as _resolve_and_validate

__all__ = [
    "_find_library_by_basename",
    "_resolve_and_validate",
    "find_dlpack_include_path",
    "find_include_path",
    "find_libtvm_ffi",
    "load_lib_ctypes",
    "load_lib_module",
]
