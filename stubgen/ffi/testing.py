"""Importing this loads upstream's testing library, as importing ``tvm_ffi.testing`` does."""

from .modules.installed_files import load_companion

load_companion("tvm_ffi:tvm_ffi_testing")

__all__: list[str] = []
