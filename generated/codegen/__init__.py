"""Bindings for ``codegen``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from typing import TYPE_CHECKING

from stubgen import ffi

from .. import _package

if TYPE_CHECKING:
    from . import llvm as llvm
    from ..ir import IRModule
    from ..target import Target
else:
    __getattr__ = ffi.submodules(__name__, "llvm")

_tvm_tirx_compiler = _package.library("tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler")
# isort: on
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/codegen
@_tvm_tirx_compiler.function("codegen.Build")
def Build(ir_module: IRModule, target: Target, /) -> ffi.Module:
    """Call ``codegen.Build``."""
    ffi.native()


# tvm-ffi-stubgen(end)
