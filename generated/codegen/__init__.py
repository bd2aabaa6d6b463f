"""Bindings for ``codegen``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from typing import TYPE_CHECKING

from stubgen import ffi

from .. import _package

if TYPE_CHECKING:
    from . import llvm as llvm
    from .. import ir as _ir, target as _target
else:
    __getattr__ = ffi.submodules(__name__, "llvm")
    _ir = ffi.lazy_module("..ir", __package__)
    _target = ffi.lazy_module("..target", __package__)

_tvm_tirx_compiler = _package.library("tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler")
# isort: on
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/codegen
@_tvm_tirx_compiler.function("codegen.Build")
def Build(ir_module: _ir.IRModule, target: _target.Target, /) -> ffi.Module:
    ffi.native()


# tvm-ffi-stubgen(end)
