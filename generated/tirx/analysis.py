"""Bindings for ``tirx.analysis``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from stubgen import ffi

from .. import _package

if TYPE_CHECKING:
    from ..ir import Expr, Var
    from . import Function

    ExprLike: TypeAlias = "Expr | float | str"

_tvm_tirx_compiler = _package.library("tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler")
# isort: on
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/tirx.analysis
@_tvm_tirx_compiler.function("tirx.analysis.CheckWellFormed")
def CheckWellFormed(arg0: ffi.ObjectLike, arg1: bool, /) -> bool:
    """Call ``tirx.analysis.CheckWellFormed``."""
    ffi.native()


@_tvm_tirx_compiler.function("tirx.analysis.DetectClipBound")
def DetectClipBound(expr: ExprLike, arg: Sequence[Var], /) -> ffi.Array[Expr | None]:
    """Call ``tirx.analysis.DetectClipBound``."""
    ffi.native()


@_tvm_tirx_compiler.function("tirx.analysis.DetectLinearEquation")
def DetectLinearEquation(expr: ExprLike, arg: Sequence[Var], /) -> ffi.Array[Expr]:
    """Call ``tirx.analysis.DetectLinearEquation``."""
    ffi.native()


@_tvm_tirx_compiler.function("tirx.analysis.UndefinedVars")
def UndefinedVars(arg0: Any, arg1: Sequence[Var], /) -> ffi.Array[Var]:
    """Call ``tirx.analysis.UndefinedVars``."""
    ffi.native()


@_tvm_tirx_compiler.function("tirx.analysis.VerifyMemory")
def VerifyMemory(function: Function, /) -> bool:
    """Call ``tirx.analysis.VerifyMemory``."""
    ffi.native()


# tvm-ffi-stubgen(end)
