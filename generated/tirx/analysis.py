"""Bindings for ``tirx.analysis``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ForwardRef, TypeAlias

from stubgen import ffi

from .. import _package

if TYPE_CHECKING:
    from .. import ir, tirx

    ExprLike: TypeAlias = "ir.Expr | ffi.FloatLike | str"
else:
    ir = ffi.lazy_module("..ir", __package__)
    tirx = ffi.lazy_module(".", __package__)
    ExprLike = ForwardRef("ir.Expr | ffi.FloatLike | str", module=__name__)

_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
# isort: on
# stubgen checksum: d9c66b26
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/tirx.analysis
@_tvm_tirx_compiler.function("tirx.analysis.CheckWellFormed")
@ffi.checked(not_none="obj")
def CheckWellFormed(obj: ffi.ObjectLike, assert_mode: bool = True) -> bool:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.analysis.DetectClipBound")
@ffi.checked(not_none="expr var_list[]")
def DetectClipBound(expr: ExprLike, var_list: Sequence[ir.Var]) -> ffi.Array[ir.Expr | None]:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.analysis.DetectLinearEquation")
@ffi.checked(not_none="expr var_list[]")
def DetectLinearEquation(expr: ExprLike, var_list: Sequence[ir.Var]) -> ffi.Array[ir.Expr]:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.analysis.UndefinedVars")
@ffi.checked(not_none="defs[]")
def UndefinedVars(node: Any, defs: Sequence[ir.Var]) -> ffi.Array[ir.Var]:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.analysis.VerifyMemory")
@ffi.checked(not_none="func")
def VerifyMemory(func: tirx.Function) -> bool:
    ffi.native()


# stubgen checksum: 106ddb7d
# tvm-ffi-stubgen(end)
