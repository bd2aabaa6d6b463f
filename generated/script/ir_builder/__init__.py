"""Bindings for ``script.ir_builder``."""

# tvm-ffi-stubgen(prefix): script.ir_builder
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Final, TypeAlias, final

from stubgen import ffi

from ... import _package

if TYPE_CHECKING:
    from . import ir as ir
    from . import tirx as tirx
    from ...ir import (
        BaseFunc,
        Call,
        DictAttrs,
        Expr,
        GlobalInfo,
        GlobalVar,
        Location,
        Op,
        PrimType,
        Range,
        Stmt,
        StringImm,
        Var,
    )

    ExprLike: TypeAlias = "Expr | float | str"
else:
    __getattr__ = ffi.submodules(__name__, "ir", "tirx")

_tvm_tirx_compiler = _package.library("tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler")
# isort: on
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.IRBuilder
class IRBuilderObj(ctypes.Structure):
    """The header of ``script.ir_builder.IRBuilder``.

    The layout is opaque: it has hidden members or a vtable (24 of 64 bytes).
    """

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class IRBuilder(ffi.ObjectRef):
    """The native type ``script.ir_builder.IRBuilder``."""

    _type_ = _tvm_tirx_compiler.type("script.ir_builder.IRBuilder")
    Obj: ClassVar[Any] = IRBuilderObj
    __match_args__ = ("frames", "result")

    frames: Final[ffi.Array[IRBuilderFrame]] = _type_.field("frames")
    result: Final[ffi.ObjectRef | None] = _type_.field("result")

    @_type_.constructor("function")
    def __init__(self) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.IRBuilderFrame
class IRBuilderFrameObj(ctypes.Structure):
    """The header of ``script.ir_builder.IRBuilderFrame``.

    The layout is opaque: it has a hidden member before the field loc.
    """

    _fields_ = (("_header_", ffi.ObjectHeader),)


class IRBuilderFrame(ffi.ObjectRef):
    """The native type ``script.ir_builder.IRBuilderFrame``."""

    _type_ = _tvm_tirx_compiler.type("script.ir_builder.IRBuilderFrame")
    Obj: ClassVar[Any] = IRBuilderFrameObj
    __match_args__ = ("loc",)

    loc: Final[Location] = _type_.field("loc")

    @_type_.constructor("automatic")
    def __init__(self, loc: Location) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.IRModuleFrame
class IRModuleFrameObj(ctypes.Structure):
    """The header of ``script.ir_builder.IRModuleFrame``.

    The layout is opaque: it has a hidden member before the field loc.
    """

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class IRModuleFrame(IRBuilderFrame):
    """The native type ``script.ir_builder.IRModuleFrame``."""

    _type_ = _tvm_tirx_compiler.type("script.ir_builder.IRModuleFrame")
    Obj: ClassVar[Any] = IRModuleFrameObj
    __match_args__ = ("loc", "global_vars", "functions", "attrs", "global_infos")

    global_vars: Final[ffi.Map[str, GlobalVar]] = _type_.field("global_vars")
    functions: Final[ffi.Map[GlobalVar, BaseFunc]] = _type_.field("functions")
    attrs: Final[ffi.Map[str, Any]] = _type_.field("attrs")
    global_infos: Final[ffi.Map[str, ffi.Array[GlobalInfo]]] = _type_.field("global_infos")

    @_type_.constructor("automatic")
    def __init__(
        self,
        loc: Location,
        global_vars: Mapping[str, GlobalVar],
        functions: Mapping[GlobalVar, BaseFunc],
        attrs: Mapping[str, Any],
        global_infos: Mapping[str, Sequence[GlobalInfo]],
    ) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.StmtFrame
class StmtFrameObj(ctypes.Structure):
    """The header of ``script.ir_builder.StmtFrame``.

    The layout is opaque: it has a hidden member before the field loc.
    """

    _fields_ = (("_header_", ffi.ObjectHeader),)


class StmtFrame(IRBuilderFrame):
    """The native type ``script.ir_builder.StmtFrame``."""

    _type_ = _tvm_tirx_compiler.type("script.ir_builder.StmtFrame")
    Obj: ClassVar[Any] = StmtFrameObj
    __match_args__ = ("loc", "stmts")

    stmts: Final[ffi.Array[Stmt]] = _type_.field("stmts")

    @_type_.constructor("automatic")
    def __init__(self, loc: Location, stmts: Sequence[Stmt]) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.AssertFrame
class AssertFrameObj(ctypes.Structure):
    """The header of ``script.ir_builder.AssertFrame``.

    The layout is opaque: it has a hidden member before the field loc.
    """

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class AssertFrame(StmtFrame):
    """The native type ``script.ir_builder.AssertFrame``."""

    _type_ = _tvm_tirx_compiler.type("script.ir_builder.AssertFrame")
    Obj: ClassVar[Any] = AssertFrameObj
    __match_args__ = ("loc", "stmts", "condition", "error_kind", "message_parts")

    condition: Final[Expr] = _type_.field("condition")
    error_kind: Final[StringImm] = _type_.field("error_kind")
    message_parts: Final[ffi.Array[StringImm]] = _type_.field("message_parts")

    @_type_.constructor("automatic")
    def __init__(
        self,
        loc: Location,
        stmts: Sequence[Stmt],
        condition: ExprLike,
        error_kind: StringImm | str,
        message_parts: Sequence[StringImm | str],
    ) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.ElseFrame
class ElseFrameObj(ctypes.Structure):
    """The header of ``script.ir_builder.ElseFrame``.

    The layout is opaque: it has a hidden member before the field loc.
    """

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class ElseFrame(StmtFrame):
    """The native type ``script.ir_builder.ElseFrame``."""

    _type_ = _tvm_tirx_compiler.type("script.ir_builder.ElseFrame")
    Obj: ClassVar[Any] = ElseFrameObj

    @_type_.constructor("automatic")
    def __init__(self, loc: Location, stmts: Sequence[Stmt]) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.ForFrame
class ForFrameObj(ctypes.Structure):
    """The header of ``script.ir_builder.ForFrame``.

    The layout is opaque: it has a hidden member before the field loc.
    """

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class ForFrame(StmtFrame):
    """The native type ``script.ir_builder.ForFrame``."""

    _type_ = _tvm_tirx_compiler.type("script.ir_builder.ForFrame")
    Obj: ClassVar[Any] = ForFrameObj
    __match_args__ = ("loc", "stmts", "vars", "doms")

    vars: Final[ffi.Array[Var]] = _type_.field("vars")
    doms: Final[ffi.Array[Range]] = _type_.field("doms")

    @_type_.constructor("automatic")
    def __init__(
        self, loc: Location, stmts: Sequence[Stmt], vars: Sequence[Var], doms: Sequence[Range]
    ) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.IfFrame
class IfFrameObj(ctypes.Structure):
    """The header of ``script.ir_builder.IfFrame``.

    The layout is opaque: it has a hidden member before the field loc.
    """

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class IfFrame(StmtFrame):
    """The native type ``script.ir_builder.IfFrame``."""

    _type_ = _tvm_tirx_compiler.type("script.ir_builder.IfFrame")
    Obj: ClassVar[Any] = IfFrameObj
    __match_args__ = ("loc", "stmts", "condition", "then_stmts", "else_stmts")

    condition: Final[Expr] = _type_.field("condition")
    then_stmts: Final[ffi.Array[Stmt] | None] = _type_.field("then_stmts")
    else_stmts: Final[ffi.Array[Stmt] | None] = _type_.field("else_stmts")

    @_type_.constructor("automatic")
    def __init__(
        self,
        loc: Location,
        stmts: Sequence[Stmt],
        condition: ExprLike,
        then_stmts: Sequence[Stmt] | None,
        else_stmts: Sequence[Stmt] | None,
    ) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.RegionFrame
class RegionFrameObj(ctypes.Structure):
    """The header of ``script.ir_builder.RegionFrame``.

    The layout is opaque: it has a hidden member before the field loc.
    """

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class RegionFrame(StmtFrame):
    """The native type ``script.ir_builder.RegionFrame``."""

    _type_ = _tvm_tirx_compiler.type("script.ir_builder.RegionFrame")
    Obj: ClassVar[Any] = RegionFrameObj
    __match_args__ = ("loc", "stmts", "op", "args", "body_params", "attrs")

    op: Final[Op] = _type_.field("op")
    args: Final[ffi.Array[Expr]] = _type_.field("args")
    body_params: Final[ffi.Array[Var]] = _type_.field("body_params")
    attrs: Final[DictAttrs] = _type_.field("attrs")

    @_type_.constructor("automatic")
    def __init__(
        self,
        loc: Location,
        stmts: Sequence[Stmt],
        op: Op,
        args: Sequence[ExprLike],
        body_params: Sequence[Var],
        attrs: DictAttrs,
    ) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.ThenFrame
class ThenFrameObj(ctypes.Structure):
    """The header of ``script.ir_builder.ThenFrame``.

    The layout is opaque: it has a hidden member before the field loc.
    """

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class ThenFrame(StmtFrame):
    """The native type ``script.ir_builder.ThenFrame``."""

    _type_ = _tvm_tirx_compiler.type("script.ir_builder.ThenFrame")
    Obj: ClassVar[Any] = ThenFrameObj

    @_type_.constructor("automatic")
    def __init__(self, loc: Location, stmts: Sequence[Stmt]) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.ir_builder.WhileFrame
class WhileFrameObj(ctypes.Structure):
    """The header of ``script.ir_builder.WhileFrame``.

    The layout is opaque: it has a hidden member before the field loc.
    """

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class WhileFrame(StmtFrame):
    """The native type ``script.ir_builder.WhileFrame``."""

    _type_ = _tvm_tirx_compiler.type("script.ir_builder.WhileFrame")
    Obj: ClassVar[Any] = WhileFrameObj
    __match_args__ = ("loc", "stmts", "condition")

    condition: Final[Expr] = _type_.field("condition")

    @_type_.constructor("automatic")
    def __init__(self, loc: Location, stmts: Sequence[Stmt], condition: ExprLike) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/script.ir_builder
@_tvm_tirx_compiler.function("script.ir_builder.AddToParent")
def AddToParent(stmt: Stmt, /) -> None:
    """Call ``script.ir_builder.AddToParent``."""


@_tvm_tirx_compiler.function("script.ir_builder.Assert")
def Assert(expr: ExprLike, arg1: str, arg2: Sequence[str], /) -> AssertFrame:
    """Call ``script.ir_builder.Assert``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.Break")
def Break() -> Stmt:
    """Call ``script.ir_builder.Break``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.Continue")
def Continue() -> Stmt:
    """Call ``script.ir_builder.Continue``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.Else")
def Else() -> ElseFrame:
    """Call ``script.ir_builder.Else``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.Evaluate")
def Evaluate(expr: ExprLike, /) -> Stmt:
    """Call ``script.ir_builder.Evaluate``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.For")
def For(
    arg0: int,
    expr1: ExprLike,
    expr2: ExprLike,
    expr3: ExprLike | None,
    prim_type: PrimType | ffi.DataType | str | None,
    arg5: Mapping[str, Any] | None,
    /,
) -> ForFrame:
    """Call ``script.ir_builder.For``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.ForFrameSetNames")
def ForFrameSetNames(for_frame: ForFrame, arg: str | Sequence[str] | None, /) -> None:
    """Call ``script.ir_builder.ForFrameSetNames``."""


@_tvm_tirx_compiler.function("script.ir_builder.Grid")
def Grid(
    arg: Sequence[ExprLike | Sequence[ExprLike]], prim_type: PrimType | ffi.DataType | str | None, /
) -> ForFrame:
    """Call ``script.ir_builder.Grid``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderAttachLoc")
def IRBuilderAttachLoc(
    ir_builder: IRBuilder, arg: ffi.ObjectLike, location: Location, /
) -> ffi.ObjectRef:
    """Call ``script.ir_builder.IRBuilderAttachLoc``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderCurrent")
def IRBuilderCurrent() -> IRBuilder:
    """Call ``script.ir_builder.IRBuilderCurrent``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderEnter")
def IRBuilderEnter(ir_builder: IRBuilder, /) -> None:
    """Call ``script.ir_builder.IRBuilderEnter``."""


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderExit")
def IRBuilderExit(ir_builder: IRBuilder, /) -> None:
    """Call ``script.ir_builder.IRBuilderExit``."""


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderFrameAddCallback")
def IRBuilderFrameAddCallback(
    ir_builder_frame: IRBuilderFrame, func: Callable[[], object], /
) -> None:
    """Call ``script.ir_builder.IRBuilderFrameAddCallback``."""


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderFrameEnter")
def IRBuilderFrameEnter(ir_builder_frame: IRBuilderFrame, /) -> None:
    """Call ``script.ir_builder.IRBuilderFrameEnter``."""


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderFrameExit")
def IRBuilderFrameExit(ir_builder_frame: IRBuilderFrame, /) -> None:
    """Call ``script.ir_builder.IRBuilderFrameExit``."""


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderGet")
def IRBuilderGet(ir_builder: IRBuilder, /) -> ffi.ObjectRef:
    """Call ``script.ir_builder.IRBuilderGet``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderIsInScope")
def IRBuilderIsInScope() -> bool:
    """Call ``script.ir_builder.IRBuilderIsInScope``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderName")
def IRBuilderName(arg0: str, arg1: ffi.ObjectLike, /) -> ffi.ObjectRef:
    """Call ``script.ir_builder.IRBuilderName``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderPopLoc")
def IRBuilderPopLoc(ir_builder: IRBuilder, /) -> None:
    """Call ``script.ir_builder.IRBuilderPopLoc``."""


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderPushLoc")
def IRBuilderPushLoc(ir_builder: IRBuilder, location: Location, /) -> int:
    """Call ``script.ir_builder.IRBuilderPushLoc``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.IRBuilderUpdateLoc")
def IRBuilderUpdateLoc(ir_builder: IRBuilder, arg: int, location: Location, /) -> None:
    """Call ``script.ir_builder.IRBuilderUpdateLoc``."""


@_tvm_tirx_compiler.function("script.ir_builder.If")
def If(expr: ExprLike, /) -> IfFrame:
    """Call ``script.ir_builder.If``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.MaybeEmitVoidCall")
def MaybeEmitVoidCall(call: Call, /) -> bool:
    """Call ``script.ir_builder.MaybeEmitVoidCall``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.Region")
def Region(
    op: Op, arg1: Sequence[ExprLike], arg2: Sequence[Var] | None, dict_attrs: DictAttrs, /
) -> RegionFrame:
    """Call ``script.ir_builder.Region``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.Return")
def Return(expr: ExprLike, /) -> Stmt:
    """Call ``script.ir_builder.Return``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.Then")
def Then() -> ThenFrame:
    """Call ``script.ir_builder.Then``."""
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.While")
def While(expr: ExprLike, /) -> WhileFrame:
    """Call ``script.ir_builder.While``."""
    ffi.native()


# tvm-ffi-stubgen(end)
