"""Bindings for ``tirx.intrinsics.cuda``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from stubgen import ffi

from ... import _package

_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
# isort: on
# stubgen checksum: e647d095
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/tirx.intrinsics.cuda
@_tvm_tirx_compiler.function("tirx.intrinsics.cuda.PTXDTypeFromString")
def PTXDTypeFromString(s_type: str) -> int:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.intrinsics.cuda.PTXDTypeToString")
def PTXDTypeToString(arg: ffi.IntLike, /) -> str:
    ffi.native()


# stubgen checksum: e98f5395
# tvm-ffi-stubgen(end)
