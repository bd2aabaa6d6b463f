"""Bindings for ``script.ir_builder.tirx``."""

# tvm-ffi-stubgen(prefix): script.ir_builder.tirx
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Final, ForwardRef, TypeAlias

from stubgen import ffi

from ... import _package
from . import StmtFrame

if TYPE_CHECKING:
    from ... import ir, runtime, tirx

    ExprLike: TypeAlias = "ir.Expr | ffi.FloatLike | str"
else:
    ir = ffi.lazy_module("...ir", __package__)
    runtime = ffi.lazy_module("...runtime", __package__)
    tirx = ffi.lazy_module("...tirx", __package__)
    ExprLike = ForwardRef("ir.Expr | ffi.FloatLike | str", module=__name__)

_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
# isort: on
# stubgen checksum: f286d36b
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.tirx.FunctionFrame
class FunctionFrameObj(ctypes.Structure):
    """The layout is opaque: it has a hidden member before the field loc."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


class FunctionFrame(StmtFrame):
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
    args: Final[ffi.Array[ir.Var]] = _type_.field("args")
    is_private: Final[bool] = _type_.field("is_private")
    ret_type: Final[ir.Type | None] = _type_.field("ret_type")
    attrs: Final[ffi.Map[str, Any]] = _type_.field("attrs")
    persistent: Final[bool] = _type_.field("persistent")
    is_declaration: Final[bool] = _type_.field("is_declaration")
    function: Final[tirx.Function | None] = _type_.field("function")
    global_var: Final[ir.GlobalVar | None] = _type_.field("global_var")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="loc stmts[] args[]")
    def __init__(
        self,
        loc: ir.Location,
        stmts: Sequence[ir.Stmt],
        name: str | None,
        args: Sequence[ir.Var],
        is_private: bool,
        ret_type: ir.Type | None,
        attrs: Mapping[str, Any],
        persistent: bool,
        is_declaration: bool,
        function: tirx.Function | None,
        global_var: ir.GlobalVar | None,
    ) -> None: ...


# stubgen checksum: 7b9f2a13
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/script.ir_builder.tirx
@_tvm_tirx_compiler.function("script.ir_builder.tirx.Arg")
@ffi.checked(not_none="arg")
def Arg(name: str, arg: ffi.ObjectLike, /) -> ffi.ObjectRef:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.tirx.CudaSharedMemoryRequirement")
def CudaSharedMemoryRequirement(arg: ffi.IntLike, /) -> None: ...


@_tvm_tirx_compiler.function("script.ir_builder.tirx.FuncAttrs")
def FuncAttrs(attrs: Mapping[str, Any]) -> None: ...


@_tvm_tirx_compiler.function("script.ir_builder.tirx.FuncName")
def FuncName(name: str) -> None: ...


@_tvm_tirx_compiler.function("script.ir_builder.tirx.FuncRet")
@ffi.checked(not_none="type")
def FuncRet(type: ir.Type, /) -> ir.Type:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.tirx.Function")
def Function(private: bool, persistent: bool, decl: bool) -> FunctionFrame:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.tirx.Handle")
@ffi.checked(not_none="storage_scope")
def Handle(
    dtype: ir.PrimType | ffi.DataTypeLike | None, storage_scope: runtime.MemoryScope | str
) -> ir.Var:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.tirx.Ptr")
@ffi.checked(not_none="dtype storage_scope")
def Ptr(dtype: ir.PrimType | ffi.DataTypeLike, storage_scope: runtime.MemoryScope | str) -> ir.Var:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.tirx.TensorMap")
def TensorMap() -> ir.Var:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "dest value")
@_tvm_tirx_compiler.function("script.ir_builder.tirx.TensorStore")
@ffi.checked(not_none="dest indices[] value")
def TensorStore(dest: ExprLike, indices: Sequence[ExprLike], value: ExprLike) -> ir.Stmt:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.tirx.TensorType")
@ffi.checked(not_none="arg0[] prim_type memory_scope")
def TensorType(
    arg0: Sequence[ExprLike],
    prim_type: ir.PrimType | ffi.DataTypeLike,
    memory_scope: runtime.MemoryScope | str,
    arg3: ffi.IntLike,
    layout: tirx.Layout | None,
    expr: ExprLike | None,
    /,
) -> tirx.TensorType:
    ffi.native()


# stubgen checksum: 7633be41
# tvm-ffi-stubgen(end)
