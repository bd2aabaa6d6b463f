"""Importing this loads upstream's JIT library, as importing ``tvm_ffi_orcjit`` does."""

from .modules.installed_files import load_companion

load_companion("tvm_ffi_orcjit:tvm_ffi_orcjit")

__all__: list[str] = []
