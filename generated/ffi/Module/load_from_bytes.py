"""Bindings for ``ffi.Module.load_from_bytes``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from stubgen import ffi

from ... import _package

_tvm_runtime = _package.library("tvm_tirx:tvm_runtime")
_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
# isort: on
# stubgen checksum: 4b03088d
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/ffi.Module.load_from_bytes
@_tvm_tirx_compiler.function("ffi.Module.load_from_bytes.c")
def c(arg: bytes, /) -> ffi.Module:
    ffi.native()


@_tvm_runtime.function("ffi.Module.load_from_bytes.static_library")
def static_library(arg: bytes, /) -> ffi.Module:
    ffi.native()


# stubgen checksum: 1369c271
# tvm-ffi-stubgen(end)
