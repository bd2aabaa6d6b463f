"""Bindings for ``target.build``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from typing import TYPE_CHECKING

from stubgen import ffi

from .. import _package

if TYPE_CHECKING:
    from .. import ir, target
else:
    ir = ffi.lazy_module("..ir", __package__)
    target = ffi.lazy_module(".", __package__)

_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
_tvm_tirx_llvm_backend_native_with_plugins = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler", "tvm_tirx:tvm_tirx_llvm_backend_native"
).with_plugin("tvm_ffi_orcjit:tvm_ffi_orcjit", optional=True)
# isort: on
# stubgen checksum: 492abb09
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/target.build
@_tvm_tirx_compiler.function("target.build.c")
@ffi.checked(not_none="ir_module target")
def c(ir_module: ir.IRModule, target: target.Target) -> ffi.Module:
    ffi.native()


@_tvm_tirx_compiler.function("target.build.cuda")
@ffi.checked(not_none="ir_module target")
def cuda(ir_module: ir.IRModule, target: target.Target) -> ffi.Module:
    ffi.native()


@_tvm_tirx_compiler.function("target.build.cuda_host")
@ffi.checked(not_none="ir_module target")
def cuda_host(ir_module: ir.IRModule, target: target.Target) -> ffi.Module:
    ffi.native()


@_tvm_tirx_llvm_backend_native_with_plugins.function("target.build.llvm")
@ffi.checked(not_none="ir_module target")
def llvm(ir_module: ir.IRModule, target: target.Target) -> ffi.Module:
    ffi.native()


@_tvm_tirx_compiler.function("target.build.metal")
@ffi.checked(not_none="ir_module target")
def metal(ir_module: ir.IRModule, target: target.Target) -> ffi.Module:
    ffi.native()


@_tvm_tirx_compiler.function("target.build.opencl")
@ffi.checked(not_none="ir_module target")
def opencl(ir_module: ir.IRModule, target: target.Target) -> ffi.Module:
    ffi.native()


@_tvm_tirx_compiler.function("target.build.trn")
@ffi.checked(not_none="ir_module target")
def trn(ir_module: ir.IRModule, target: target.Target) -> ffi.Module:
    ffi.native()


@_tvm_tirx_compiler.function("target.build.webgpu")
@ffi.checked(not_none="ir_module target")
def webgpu(ir_module: ir.IRModule, target: target.Target) -> ffi.Module:
    ffi.native()


# stubgen checksum: eae8456a
# tvm-ffi-stubgen(end)
