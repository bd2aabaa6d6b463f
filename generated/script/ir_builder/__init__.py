"""Bindings for ``script.ir_builder``."""

# tvm-ffi-stubgen(prefix): script.ir_builder
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Final, ForwardRef, Literal, TypeAlias, final

from stubgen import ffi

from ... import _package

if TYPE_CHECKING:
    from . import ir as ir
    from . import tirx as tirx
    from ... import ir as _ir

    ExprLike: TypeAlias = "_ir.Expr | ffi.FloatLike | str"
    ForKindLike: TypeAlias = (
        "_ir.ForKind | Literal['default', 'parallel', 'vectorized', 'unrolled', 'DEFAULT', 'PARALLEL', 'VECTORIZED', 'UNROLLED'] | ffi.IntLike"
    )
else:
    __getattr__ = ffi.submodules(__name__, "ir", "tirx")
    _ir = ffi.lazy_module("...ir", __package__)
    ExprLike = ForwardRef("_ir.Expr | ffi.FloatLike | str", module=__name__)
    ForKindLike = ForwardRef(
        "_ir.ForKind | Literal['default', 'parallel', 'vectorized', 'unrolled', 'DEFAULT', 'PARALLEL', 'VECTORIZED', 'UNROLLED'] | ffi.IntLike",
        module=__name__,
    )

_tvm_ffi = _package.library()
_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
_UNKNOWN_LOC = _tvm_tirx_compiler.default("ir.UnknownLoc")
# isort: on
# stubgen checksum: b62df165
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.IRBuilder
class IRBuilderObj(ctypes.Structure):
    """The layout is opaque: it has hidden members or a vtable (24 of 64 bytes)."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class IRBuilder(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("script.ir_builder.IRBuilder")
    Obj: ClassVar[Any] = IRBuilderObj
    __match_args__ = ()

    frames: Final[ffi.Array[IRBuilderFrame]] = _type_.field("frames")
    result: Final[ffi.ObjectRef | None] = _type_.field("result")

    @_type_.constructor("function")
    def __init__(self) -> None: ...


# stubgen checksum: 7848fd10
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.IRBuilderFrame
class IRBuilderFrameObj(ctypes.Structure):
    """The layout is opaque: it has a hidden member before the field loc."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


class IRBuilderFrame(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("script.ir_builder.IRBuilderFrame")
    Obj: ClassVar[Any] = IRBuilderFrameObj
    __match_args__ = ("loc",)

    loc: Final[_ir.Location] = _type_.field("loc")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="loc")
    def __init__(self, loc: _ir.Location) -> None: ...


# stubgen checksum: 8e847930
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.IRModuleFrame
class IRModuleFrameObj(ctypes.Structure):
    """The layout is opaque: it has a hidden member before the field loc."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class IRModuleFrame(IRBuilderFrame):
    _type_ = _tvm_tirx_compiler.type("script.ir_builder.IRModuleFrame")
    Obj: ClassVar[Any] = IRModuleFrameObj
    __match_args__ = ("loc", "global_vars", "functions", "attrs", "global_infos")

    global_vars: Final[ffi.Map[str, _ir.GlobalVar]] = _type_.field("global_vars")
    functions: Final[ffi.Map[_ir.GlobalVar, _ir.BaseFunc]] = _type_.field("functions")
    attrs: Final[ffi.Map[str, Any]] = _type_.field("attrs")
    global_infos: Final[ffi.Map[str, ffi.Array[_ir.GlobalInfo]]] = _type_.field("global_infos")

    @_type_.constructor("automatic")
    @ffi.checked(
        not_none="loc global_vars[value] functions[key] functions[value] global_infos[value][]"
    )
    def __init__(
        self,
        loc: _ir.Location,
        global_vars: Mapping[str, _ir.GlobalVar],
        functions: Mapping[_ir.GlobalVar, _ir.BaseFunc],
        attrs: Mapping[str, Any],
        global_infos: Mapping[str, Sequence[_ir.GlobalInfo]],
    ) -> None: ...


# stubgen checksum: 4ad07ac1
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.StmtFrame
class StmtFrameObj(ctypes.Structure):
    """The layout is opaque: it has a hidden member before the field loc."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


class StmtFrame(IRBuilderFrame):
    _type_ = _tvm_tirx_compiler.type("script.ir_builder.StmtFrame")
    Obj: ClassVar[Any] = StmtFrameObj
    __match_args__ = ("loc", "stmts")

    stmts: Final[ffi.Array[_ir.Stmt]] = _type_.field("stmts")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="loc stmts[]")
    def __init__(self, loc: _ir.Location, stmts: Sequence[_ir.Stmt]) -> None: ...


# stubgen checksum: 964088cb
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.AssertFrame
class AssertFrameObj(ctypes.Structure):
    """The layout is opaque: it has a hidden member before the field loc."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class AssertFrame(StmtFrame):
    _type_ = _tvm_tirx_compiler.type("script.ir_builder.AssertFrame")
    Obj: ClassVar[Any] = AssertFrameObj
    __match_args__ = ("loc", "stmts", "condition", "error_kind", "message_parts")

    condition: Final[_ir.Expr] = _type_.field("condition")
    error_kind: Final[_ir.StringImm] = _type_.field("error_kind")
    message_parts: Final[ffi.Array[_ir.StringImm]] = _type_.field("message_parts")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="loc stmts[] condition error_kind message_parts[]")
    def __init__(
        self,
        loc: _ir.Location,
        stmts: Sequence[_ir.Stmt],
        condition: ExprLike,
        error_kind: _ir.StringImm | str,
        message_parts: Sequence[_ir.StringImm | str],
    ) -> None: ...


# stubgen checksum: fe705166
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.ElseFrame
class ElseFrameObj(ctypes.Structure):
    """The layout is opaque: it has a hidden member before the field loc."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class ElseFrame(StmtFrame):
    _type_ = _tvm_tirx_compiler.type("script.ir_builder.ElseFrame")
    Obj: ClassVar[Any] = ElseFrameObj
    __match_args__ = ("loc", "stmts")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="loc stmts[]")
    def __init__(self, loc: _ir.Location, stmts: Sequence[_ir.Stmt]) -> None: ...


# stubgen checksum: 76985657
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.ForFrame
class ForFrameObj(ctypes.Structure):
    """The layout is opaque: it has a hidden member before the field loc."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class ForFrame(StmtFrame):
    _type_ = _tvm_tirx_compiler.type("script.ir_builder.ForFrame")
    Obj: ClassVar[Any] = ForFrameObj
    __match_args__ = ("loc", "stmts", "vars", "doms")

    vars: Final[ffi.Array[_ir.Var]] = _type_.field("vars")
    doms: Final[ffi.Array[_ir.Range]] = _type_.field("doms")

    @_type_.refused_constructor("script.ir_builder.For", "script.ir_builder.Grid")
    @ffi.checked(not_none="loc stmts[] vars[] doms[]")
    def __init__(
        self,
        loc: _ir.Location,
        stmts: Sequence[_ir.Stmt],
        vars: Sequence[_ir.Var],
        doms: Sequence[_ir.Range],
    ) -> None: ...


# stubgen checksum: 00fe2b61
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.IfFrame
class IfFrameObj(ctypes.Structure):
    """The layout is opaque: it has a hidden member before the field loc."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class IfFrame(StmtFrame):
    _type_ = _tvm_tirx_compiler.type("script.ir_builder.IfFrame")
    Obj: ClassVar[Any] = IfFrameObj
    __match_args__ = ("loc", "stmts", "condition", "then_stmts", "else_stmts")

    condition: Final[_ir.Expr] = _type_.field("condition")
    then_stmts: Final[ffi.Array[_ir.Stmt] | None] = _type_.field("then_stmts")
    else_stmts: Final[ffi.Array[_ir.Stmt] | None] = _type_.field("else_stmts")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="loc stmts[] condition then_stmts[] else_stmts[]")
    def __init__(
        self,
        loc: _ir.Location,
        stmts: Sequence[_ir.Stmt],
        condition: ExprLike,
        then_stmts: Sequence[_ir.Stmt] | None,
        else_stmts: Sequence[_ir.Stmt] | None,
    ) -> None: ...


# stubgen checksum: d354dc25
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.RegionFrame
class RegionFrameObj(ctypes.Structure):
    """The layout is opaque: it has a hidden member before the field loc."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class RegionFrame(StmtFrame):
    _type_ = _tvm_tirx_compiler.type("script.ir_builder.RegionFrame")
    Obj: ClassVar[Any] = RegionFrameObj
    __match_args__ = ("loc", "stmts", "op", "args", "body_params", "attrs")

    op: Final[_ir.Op] = _type_.field("op")
    args: Final[ffi.Array[_ir.Expr]] = _type_.field("args")
    body_params: Final[ffi.Array[_ir.Var]] = _type_.field("body_params")
    attrs: Final[_ir.DictAttrs] = _type_.field("attrs")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="loc stmts[] op args[] body_params[] attrs")
    def __init__(
        self,
        loc: _ir.Location,
        stmts: Sequence[_ir.Stmt],
        op: _ir.Op,
        args: Sequence[ExprLike],
        body_params: Sequence[_ir.Var],
        attrs: _ir.DictAttrs,
    ) -> None: ...


# stubgen checksum: 99faa6d4
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.ThenFrame
class ThenFrameObj(ctypes.Structure):
    """The layout is opaque: it has a hidden member before the field loc."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class ThenFrame(StmtFrame):
    _type_ = _tvm_tirx_compiler.type("script.ir_builder.ThenFrame")
    Obj: ClassVar[Any] = ThenFrameObj
    __match_args__ = ("loc", "stmts")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="loc stmts[]")
    def __init__(self, loc: _ir.Location, stmts: Sequence[_ir.Stmt]) -> None: ...


# stubgen checksum: 7c95b19f
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.WhileFrame
class WhileFrameObj(ctypes.Structure):
    """The layout is opaque: it has a hidden member before the field loc."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class WhileFrame(StmtFrame):
    _type_ = _tvm_tirx_compiler.type("script.ir_builder.WhileFrame")
    Obj: ClassVar[Any] = WhileFrameObj
    __match_args__ = ("loc", "stmts", "condition")

    condition: Final[_ir.Expr] = _type_.field("condition")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="loc stmts[] condition")
    def __init__(
        self, loc: _ir.Location, stmts: Sequence[_ir.Stmt], condition: ExprLike
    ) -> None: ...


# stubgen checksum: 6d9262d1
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/script.ir_builder
@_tvm_tirx_compiler.function("script.ir_builder.AddToParent")
@ffi.checked(not_none="stmt")
def AddToParent(stmt: _ir.Stmt) -> None: ...


@_tvm_tirx_compiler.function("script.ir_builder.Assert")
@ffi.checked(not_none="expr")
def Assert(expr: ExprLike, arg1: str, arg2: Sequence[str], /) -> AssertFrame:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.Break")
def Break() -> _ir.Stmt:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.Continue")
def Continue() -> _ir.Stmt:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.Else")
def Else() -> ElseFrame:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.Evaluate")
@ffi.checked(not_none="expr")
def Evaluate(expr: ExprLike, /) -> _ir.Stmt:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.For")
@ffi.checked(not_none="start stop")
@_tvm_ffi.enum_at("ir.ForKind", "kind")
def For(
    kind: ForKindLike,
    start: ExprLike,
    stop: ExprLike,
    step: ExprLike | None = None,
    dtype: _ir.PrimType | ffi.DataTypeLike | None = None,
    annotations: Mapping[str, Any] | None = None,
) -> ForFrame:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.ForFrameSetNames")
@ffi.checked(not_none="for_frame")
def ForFrameSetNames(for_frame: ForFrame, names: str | Sequence[str] | None) -> None: ...


@_tvm_tirx_compiler.function("script.ir_builder.Grid")
@ffi.checked(not_none="arg[] arg[][0] arg[][1]")
def Grid(
    arg: Sequence[ExprLike | tuple[ExprLike, ExprLike]],
    /,
    dtype: _ir.PrimType | ffi.DataTypeLike | None,
) -> ForFrame:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderAttachLoc")
@ffi.checked(not_none="ir_builder loc")
def IRBuilderAttachLoc(
    ir_builder: IRBuilder, value: ffi.ObjectLike | None, loc: _ir.Location = _UNKNOWN_LOC
) -> ffi.ObjectRef:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderCurrent")
def IRBuilderCurrent() -> IRBuilder:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderEnter")
@ffi.checked(not_none="ir_builder")
def IRBuilderEnter(ir_builder: IRBuilder) -> None: ...


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderExit")
@ffi.checked(not_none="ir_builder")
def IRBuilderExit(ir_builder: IRBuilder) -> None: ...


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderFrameAddCallback")
@ffi.checked(not_none="ir_builder_frame callback")
def IRBuilderFrameAddCallback(
    ir_builder_frame: IRBuilderFrame, callback: Callable[[], object]
) -> None: ...


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderFrameEnter")
@ffi.checked(not_none="ir_builder_frame")
def IRBuilderFrameEnter(ir_builder_frame: IRBuilderFrame) -> None: ...


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderFrameExit")
@ffi.checked(not_none="ir_builder_frame")
def IRBuilderFrameExit(ir_builder_frame: IRBuilderFrame) -> None: ...


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderGet")
@ffi.checked(not_none="ir_builder")
def IRBuilderGet(ir_builder: IRBuilder) -> ffi.ObjectRef:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderIsInScope")
def IRBuilderIsInScope() -> bool:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderName")
@ffi.checked(not_none="v")
def IRBuilderName(s: str, v: ffi.ObjectLike) -> ffi.ObjectRef:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderPopLoc")
@ffi.checked(not_none="ir_builder")
def IRBuilderPopLoc(ir_builder: IRBuilder, /) -> None: ...


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderPushLoc")
@ffi.checked(not_none="ir_builder loc")
def IRBuilderPushLoc(ir_builder: IRBuilder, /, loc: _ir.Location = _UNKNOWN_LOC) -> int:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderUpdateLoc")
@ffi.checked(not_none="ir_builder loc")
def IRBuilderUpdateLoc(
    ir_builder: IRBuilder, arg: ffi.IntLike, /, loc: _ir.Location = _UNKNOWN_LOC
) -> None: ...


@_tvm_tirx_compiler.function("script.ir_builder.If")
@ffi.checked(not_none="expr")
def If(expr: ExprLike, /) -> IfFrame:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.MaybeEmitVoidCall")
@ffi.checked(not_none="call")
def MaybeEmitVoidCall(call: _ir.Call, /) -> bool:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.Region")
@ffi.checked(not_none="op args[] body_params[] attrs")
def Region(
    op: _ir.Op,
    args: Sequence[ExprLike],
    body_params: Sequence[_ir.Var] | None,
    attrs: _ir.DictAttrs,
) -> RegionFrame:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.Return")
@ffi.checked(not_none="expr")
def Return(expr: ExprLike, /) -> _ir.Stmt:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.Then")
def Then() -> ThenFrame:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.While")
@ffi.checked(not_none="expr")
def While(expr: ExprLike, /) -> WhileFrame:
    ffi.native()


# stubgen checksum: 18e078ec
# tvm-ffi-stubgen(end)
