"""Bindings for ``tvm.codegen.llvm``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from typing import TYPE_CHECKING

from stubgen import ffi

from ... import _package

if TYPE_CHECKING:
    from ... import ir
else:
    ir = ffi.lazy_module("...ir", __package__)

_tvm_tirx_llvm_backend_native = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler", "tvm_tirx:tvm_tirx_llvm_backend_native"
)
# isort: on
# stubgen checksum: 2b1adf08
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/tvm.codegen.llvm
@_tvm_tirx_llvm_backend_native.function("tvm.codegen.llvm.GetDefaultTargetTriple")
def GetDefaultTargetTriple() -> str:
    ffi.native()


@_tvm_tirx_llvm_backend_native.function("tvm.codegen.llvm.GetHostCPUFeatures")
def GetHostCPUFeatures() -> ffi.Map[str, ir.IntImm]:
    ffi.native()


@_tvm_tirx_llvm_backend_native.function("tvm.codegen.llvm.GetHostCPUName")
def GetHostCPUName() -> str:
    ffi.native()


@_tvm_tirx_llvm_backend_native.function("tvm.codegen.llvm.GetProcessTriple")
def GetProcessTriple() -> str:
    ffi.native()


# stubgen checksum: 483fe747
# tvm-ffi-stubgen(end)
