"""Bindings for ``ffi.Module.load_from_file``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from stubgen import ffi

from ... import _package

_tvm_tirx_llvm_backend_native_with_plugins = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler", "tvm_tirx:tvm_tirx_llvm_backend_native"
).with_plugin("tvm_ffi_orcjit:tvm_ffi_orcjit", optional=True)
# isort: on
# stubgen checksum: ccb58bf7
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.Module.load_from_file.ll
@_tvm_tirx_llvm_backend_native_with_plugins.function("ffi.Module.load_from_file.ll")
def ll(path: str, fmt: str) -> ffi.Module:
    ffi.native()


# stubgen checksum: a3d4170a
# tvm-ffi-stubgen(end)
