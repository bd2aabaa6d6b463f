"""Bindings for ``target.build``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from typing import TYPE_CHECKING

from stubgen import ffi

from .. import _package

if TYPE_CHECKING:
    from ..ir import IRModule
    from . import Target

_tvm_tirx_compiler = _package.library("tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler")
# isort: on
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/target.build
@_tvm_tirx_compiler.function("target.build.c")
def c(ir_module: IRModule, target: Target, /) -> ffi.Module:
    """Call ``target.build.c``."""
    ffi.native()


@_tvm_tirx_compiler.function("target.build.cuda")
def cuda(ir_module: IRModule, target: Target, /) -> ffi.Module:
    """Call ``target.build.cuda``."""
    ffi.native()


@_tvm_tirx_compiler.function("target.build.cuda_host")
def cuda_host(ir_module: IRModule, target: Target, /) -> ffi.Module:
    """Call ``target.build.cuda_host``."""
    ffi.native()


@_tvm_tirx_compiler.function("target.build.metal")
def metal(ir_module: IRModule, target: Target, /) -> ffi.Module:
    """Call ``target.build.metal``."""
    ffi.native()


@_tvm_tirx_compiler.function("target.build.opencl")
def opencl(ir_module: IRModule, target: Target, /) -> ffi.Module:
    """Call ``target.build.opencl``."""
    ffi.native()


@_tvm_tirx_compiler.function("target.build.trn")
def trn(ir_module: IRModule, target: Target, /) -> ffi.Module:
    """Call ``target.build.trn``."""
    ffi.native()


@_tvm_tirx_compiler.function("target.build.webgpu")
def webgpu(ir_module: IRModule, target: Target, /) -> ffi.Module:
    """Call ``target.build.webgpu``."""
    ffi.native()


# tvm-ffi-stubgen(end)
