"""Bindings for ``script.ir_builder.tirx``."""

# tvm-ffi-stubgen(prefix): script.ir_builder.tirx
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Final, TypeAlias

from stubgen import ffi

from ... import _package
from . import StmtFrame

if TYPE_CHECKING:
    from ...ir import Expr, GlobalVar, Location, PrimType, Stmt, Type, Var
    from ...runtime import MemoryScope
    from ...tirx import Function as tirx_Function, Layout, TensorType as tirx_TensorType

    ExprLike: TypeAlias = "Expr | float | str"

_tvm_tirx_compiler = _package.library("tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler")
# isort: on
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.tirx.FunctionFrame
class FunctionFrameObj(ctypes.Structure):
    """The header of ``script.ir_builder.tirx.FunctionFrame``.

    The layout is opaque: it has a hidden member before the field loc.
    """

    _fields_ = (("_header_", ffi.ObjectHeader),)


class FunctionFrame(StmtFrame):
    """The native type ``script.ir_builder.tirx.FunctionFrame``."""

    _type_ = _tvm_tirx_compiler.type("script.ir_builder.tirx.FunctionFrame")
    Obj: ClassVar[Any] = FunctionFrameObj
    __match_args__ = (
        "loc",
        "stmts",
        "name",
        "args",
        "is_private",
        "ret_type",
        "attrs",
        "persistent",
        "is_declaration",
        "function",
        "global_var",
    )

    name: Final[str | None] = _type_.field("name")
    args: Final[ffi.Array[Var]] = _type_.field("args")
    is_private: Final[bool] = _type_.field("is_private")
    ret_type: Final[Type | None] = _type_.field("ret_type")
    attrs: Final[ffi.Map[str, Any]] = _type_.field("attrs")
    persistent: Final[bool] = _type_.field("persistent")
    is_declaration: Final[bool] = _type_.field("is_declaration")
    function: Final[tirx_Function | None] = _type_.field("function")
    global_var: Final[GlobalVar | None] = _type_.field("global_var")

    @_type_.constructor("automatic")
    def __init__(
        self,
        loc: Location,
        stmts: Sequence[Stmt],
        name: str | None,
        args: Sequence[Var],
        is_private: bool,
        ret_type: Type | None,
        attrs: Mapping[str, Any],
        persistent: bool,
        is_declaration: bool,
        function: tirx_Function | None,
        global_var: GlobalVar | None,
    ) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/script.ir_builder.tirx
@_tvm_tirx_compiler.function("script.ir_builder.tirx.Arg")
def Arg(arg0: str, arg1: ffi.ObjectLike, /) -> ffi.ObjectRef:
    """Call ``script.ir_builder.tirx.Arg``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.tirx.CudaSharedMemoryRequirement")
def CudaSharedMemoryRequirement(arg: int, /) -> None:
    """Call ``script.ir_builder.tirx.CudaSharedMemoryRequirement``."""


@_tvm_tirx_compiler.function("script.ir_builder.tirx.FuncAttrs")
def FuncAttrs(arg: Mapping[str, Any], /) -> None:
    """Call ``script.ir_builder.tirx.FuncAttrs``."""


@_tvm_tirx_compiler.function("script.ir_builder.tirx.FuncName")
def FuncName(arg: str, /) -> None:
    """Call ``script.ir_builder.tirx.FuncName``."""


@_tvm_tirx_compiler.function("script.ir_builder.tirx.FuncRet")
def FuncRet(type: Type, /) -> Type:
    """Call ``script.ir_builder.tirx.FuncRet``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.tirx.Function")
def Function(arg0: bool, arg1: bool, arg2: bool, /) -> FunctionFrame:
    """Call ``script.ir_builder.tirx.Function``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.tirx.Handle")
def Handle(
    prim_type: PrimType | ffi.DataType | str | None, memory_scope: MemoryScope | str, /
) -> Var:
    """Call ``script.ir_builder.tirx.Handle``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.tirx.Ptr")
def Ptr(prim_type: PrimType | ffi.DataType | str, memory_scope: MemoryScope | str, /) -> Var:
    """Call ``script.ir_builder.tirx.Ptr``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.tirx.TensorMap")
def TensorMap() -> Var:
    """Call ``script.ir_builder.tirx.TensorMap``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.tirx.TensorStore")
def TensorStore(expr0: ExprLike, arg: Sequence[ExprLike], expr2: ExprLike, /) -> Stmt:
    """Call ``script.ir_builder.tirx.TensorStore``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.tirx.TensorType")
def TensorType(
    arg0: Sequence[ExprLike],
    prim_type: PrimType | ffi.DataType | str,
    memory_scope: MemoryScope | str,
    arg3: int,
    layout: Layout | None,
    expr: ExprLike | None,
    /,
) -> tirx_TensorType:
    """Call ``script.ir_builder.tirx.TensorType``."""
    ffi.native()


# tvm-ffi-stubgen(end)
