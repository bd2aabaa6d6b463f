"""Bindings for ``prim``."""

# tvm-ffi-stubgen(prefix): prim
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Final, ForwardRef, TypeAlias, final

from stubgen import ffi

from . import _package
from .ir import Expr

if TYPE_CHECKING:
    from . import ir

    ExprLike: TypeAlias = "ir.Expr | ffi.FloatLike | str"
else:
    ir = ffi.lazy_module(".ir", __package__)
    ExprLike = ForwardRef("ir.Expr | ffi.FloatLike | str", module=__name__)

_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
_UNKNOWN_LOC = _tvm_tirx_compiler.default("ir.UnknownLoc")
# isort: on
# stubgen checksum: bec071a4
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Add
class AddObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class Add(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.Add")
    Obj: ClassVar[Any] = AddObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_tvm_tirx_compiler.operands("ir.Expr", "a b")
    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None:
        """The sum of two values of one dtype, as written. `a + b` also converts and
        folds constants.
        """


# stubgen checksum: cdd110fe
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.And
class AndObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class And(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.And")
    Obj: ClassVar[Any] = AndObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: e2f0bef7
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.BitwiseAnd
class BitwiseAndObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class BitwiseAnd(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.BitwiseAnd")
    Obj: ClassVar[Any] = BitwiseAndObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_tvm_tirx_compiler.operands("ir.Expr", "a b")
    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: 6ef172a4
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.BitwiseNot
class BitwiseNotObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
    )


@final
class BitwiseNot(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.BitwiseNot")
    Obj: ClassVar[Any] = BitwiseNotObj
    __match_args__ = ("a", "loc")

    a: Final[ir.Expr] = _type_.field("a")

    @_type_.constructor("function")
    @ffi.checked(not_none="a loc")
    def __init__(self, a: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: 02c69bc5
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.BitwiseOr
class BitwiseOrObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class BitwiseOr(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.BitwiseOr")
    Obj: ClassVar[Any] = BitwiseOrObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_tvm_tirx_compiler.operands("ir.Expr", "a b")
    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: c02c57ee
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.BitwiseXor
class BitwiseXorObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class BitwiseXor(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.BitwiseXor")
    Obj: ClassVar[Any] = BitwiseXorObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_tvm_tirx_compiler.operands("ir.Expr", "a b")
    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: 2ecfd450
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Broadcast
class BroadcastObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("value", ctypes.c_void_p),
        ("lanes", ctypes.c_void_p),
    )


@final
class Broadcast(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.Broadcast")
    Obj: ClassVar[Any] = BroadcastObj
    __match_args__ = ("value", "lanes", "loc")

    value: Final[ir.Expr] = _type_.field("value")
    lanes: Final[ir.Expr] = _type_.field("lanes")

    @_type_.constructor("function")
    @ffi.checked(not_none="value lanes loc")
    def __init__(
        self, value: ExprLike, lanes: ExprLike, loc: ir.Location = _UNKNOWN_LOC
    ) -> None: ...


# stubgen checksum: f8d4bf13
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Cast
class CastObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("value", ctypes.c_void_p),
    )


@final
class Cast(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.Cast")
    Obj: ClassVar[Any] = CastObj
    __match_args__ = ("ty", "value", "loc")

    value: Final[ir.Expr] = _type_.field("value")

    @_tvm_tirx_compiler.operands("ir.Expr", "ty value")
    @_type_.constructor("function")
    @ffi.checked(not_none="ty value loc")
    def __init__(
        self, ty: ir.PrimType | ffi.DataTypeLike, value: ExprLike, loc: ir.Location = _UNKNOWN_LOC
    ) -> None:
        """A value converted to another dtype."""


# stubgen checksum: bbcaa11e
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Div
class DivObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class Div(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.Div")
    Obj: ClassVar[Any] = DivObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_tvm_tirx_compiler.operands("ir.Expr", "a b")
    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: 4ccb6315
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.EQ
class EQObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class EQ(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.EQ")
    Obj: ClassVar[Any] = EQObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_tvm_tirx_compiler.operands("ir.Expr", "a b")
    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: a41568e5
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.FloorDiv
class FloorDivObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class FloorDiv(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.FloorDiv")
    Obj: ClassVar[Any] = FloorDivObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_tvm_tirx_compiler.operands("ir.Expr", "a b")
    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: 8c903684
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.FloorMod
class FloorModObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class FloorMod(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.FloorMod")
    Obj: ClassVar[Any] = FloorModObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_tvm_tirx_compiler.operands("ir.Expr", "a b")
    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: fe8be151
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.GE
class GEObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class GE(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.GE")
    Obj: ClassVar[Any] = GEObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_tvm_tirx_compiler.operands("ir.Expr", "a b")
    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: 969bb8b7
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.GT
class GTObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class GT(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.GT")
    Obj: ClassVar[Any] = GTObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_tvm_tirx_compiler.operands("ir.Expr", "a b")
    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: b7849bcc
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.LE
class LEObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class LE(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.LE")
    Obj: ClassVar[Any] = LEObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_tvm_tirx_compiler.operands("ir.Expr", "a b")
    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: e6e68da6
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.LShift
class LShiftObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class LShift(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.LShift")
    Obj: ClassVar[Any] = LShiftObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_tvm_tirx_compiler.operands("ir.Expr", "a b")
    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: fa80b688
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.LT
class LTObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class LT(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.LT")
    Obj: ClassVar[Any] = LTObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_tvm_tirx_compiler.operands("ir.Expr", "a b")
    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: c7f9aedd
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Let
class LetObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("var", ctypes.c_void_p),
        ("value", ctypes.c_void_p),
        ("body", ctypes.c_void_p),
    )


@final
class Let(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.Let")
    Obj: ClassVar[Any] = LetObj
    __match_args__ = ("var", "value", "body", "loc")

    var: Final[ir.Var] = _type_.field("var")
    value: Final[ir.Expr] = _type_.field("value")
    body: Final[ir.Expr] = _type_.field("body")

    @_tvm_tirx_compiler.operands("ir.Expr", "var value")
    @_type_.constructor("function")
    @ffi.checked(not_none="var value body loc")
    def __init__(
        self, var: ir.Var, value: ExprLike, body: ExprLike, loc: ir.Location = _UNKNOWN_LOC
    ) -> None: ...


# stubgen checksum: 2c63812f
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Max
class MaxObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class Max(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.Max")
    Obj: ClassVar[Any] = MaxObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_tvm_tirx_compiler.operands("ir.Expr", "a b")
    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: bb2ec6aa
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Min
class MinObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class Min(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.Min")
    Obj: ClassVar[Any] = MinObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_tvm_tirx_compiler.operands("ir.Expr", "a b")
    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: f96516c0
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Mod
class ModObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class Mod(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.Mod")
    Obj: ClassVar[Any] = ModObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_tvm_tirx_compiler.operands("ir.Expr", "a b")
    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: 4bf4bf4c
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Mul
class MulObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class Mul(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.Mul")
    Obj: ClassVar[Any] = MulObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_tvm_tirx_compiler.operands("ir.Expr", "a b")
    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: 08c10edf
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.NE
class NEObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class NE(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.NE")
    Obj: ClassVar[Any] = NEObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_tvm_tirx_compiler.operands("ir.Expr", "a b")
    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: ff8ede68
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Not
class NotObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
    )


@final
class Not(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.Not")
    Obj: ClassVar[Any] = NotObj
    __match_args__ = ("a", "loc")

    a: Final[ir.Expr] = _type_.field("a")

    @_type_.constructor("function")
    @ffi.checked(not_none="a loc")
    def __init__(self, a: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: 408eecf3
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Or
class OrObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class Or(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.Or")
    Obj: ClassVar[Any] = OrObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: dca5e58c
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.RShift
class RShiftObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class RShift(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.RShift")
    Obj: ClassVar[Any] = RShiftObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_tvm_tirx_compiler.operands("ir.Expr", "a b")
    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: 8ff3e52d
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Ramp
class RampObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("base", ctypes.c_void_p),
        ("stride", ctypes.c_void_p),
        ("lanes", ctypes.c_void_p),
    )


@final
class Ramp(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.Ramp")
    Obj: ClassVar[Any] = RampObj
    __match_args__ = ("base", "stride", "lanes", "loc")

    base: Final[ir.Expr] = _type_.field("base")
    stride: Final[ir.Expr] = _type_.field("stride")
    lanes: Final[ir.Expr] = _type_.field("lanes")

    @_type_.constructor("function")
    @ffi.checked(not_none="base stride lanes loc")
    def __init__(
        self, base: ExprLike, stride: ExprLike, lanes: ExprLike, loc: ir.Location = _UNKNOWN_LOC
    ) -> None: ...


# stubgen checksum: 36c9a53e
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Select
class SelectObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("condition", ctypes.c_void_p),
        ("true_value", ctypes.c_void_p),
        ("false_value", ctypes.c_void_p),
    )


@final
class Select(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.Select")
    Obj: ClassVar[Any] = SelectObj
    __match_args__ = ("condition", "true_value", "false_value", "loc")

    condition: Final[ir.Expr] = _type_.field("condition")
    true_value: Final[ir.Expr] = _type_.field("true_value")
    false_value: Final[ir.Expr] = _type_.field("false_value")

    @_tvm_tirx_compiler.operands("ir.Expr", "true_value false_value")
    @_type_.constructor("function")
    @ffi.checked(not_none="condition true_value false_value loc")
    def __init__(
        self,
        condition: ExprLike,
        true_value: ExprLike,
        false_value: ExprLike,
        loc: ir.Location = _UNKNOWN_LOC,
    ) -> None:
        """One of two values. Both may be computed."""


# stubgen checksum: 6d4dfc51
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Shuffle
class ShuffleObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("vectors", ctypes.c_void_p),
        ("indices", ctypes.c_void_p),
    )


@final
class Shuffle(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.Shuffle")
    Obj: ClassVar[Any] = ShuffleObj
    __match_args__ = ("vectors", "indices", "loc")

    vectors: Final[ffi.Array[ir.Expr]] = _type_.field("vectors")
    indices: Final[ffi.Array[ir.Expr]] = _type_.field("indices")

    @_type_.constructor("function")
    @ffi.checked(not_none="vectors[] indices[] loc")
    def __init__(
        self,
        vectors: Sequence[ExprLike],
        indices: Sequence[ExprLike],
        loc: ir.Location = _UNKNOWN_LOC,
    ) -> None: ...


# stubgen checksum: 84ae543b
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Sub
class SubObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class Sub(Expr):
    _type_ = _tvm_tirx_compiler.type("prim.Sub")
    Obj: ClassVar[Any] = SubObj
    __match_args__ = ("a", "b", "loc")

    a: Final[ir.Expr] = _type_.field("a")
    b: Final[ir.Expr] = _type_.field("b")

    @_tvm_tirx_compiler.operands("ir.Expr", "a b")
    @_type_.constructor("function")
    @ffi.checked(not_none="a b loc")
    def __init__(self, a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: fbe19ce5
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/prim
@_tvm_tirx_compiler.operands("ir.Expr", "a b")
@_tvm_tirx_compiler.function("prim._OpAdd")
@ffi.checked(not_none="a b loc")
def _OpAdd(a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "a b")
@_tvm_tirx_compiler.function("prim._OpAnd")
@ffi.checked(not_none="a b loc")
def _OpAnd(a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "lhs rhs")
@_tvm_tirx_compiler.function("prim._OpCeilDiv")
@ffi.checked(not_none="lhs rhs loc")
def _OpCeilDiv(lhs: ExprLike, rhs: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "a b")
@_tvm_tirx_compiler.function("prim._OpDiv")
@ffi.checked(not_none="a b loc")
def _OpDiv(a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "a b")
@_tvm_tirx_compiler.function("prim._OpEQ")
@ffi.checked(not_none="a b loc")
def _OpEQ(a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "a b")
@_tvm_tirx_compiler.function("prim._OpFloorDiv")
@ffi.checked(not_none="a b loc")
def _OpFloorDiv(a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "a b")
@_tvm_tirx_compiler.function("prim._OpFloorMod")
@ffi.checked(not_none="a b loc")
def _OpFloorMod(a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "lhs rhs")
@_tvm_tirx_compiler.function("prim._OpGE")
@ffi.checked(not_none="lhs rhs loc")
def _OpGE(lhs: ExprLike, rhs: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "lhs rhs")
@_tvm_tirx_compiler.function("prim._OpGT")
@ffi.checked(not_none="lhs rhs loc")
def _OpGT(lhs: ExprLike, rhs: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "t f")
@_tvm_tirx_compiler.function("prim._OpIfThenElse")
@ffi.checked(not_none="cond t f loc")
def _OpIfThenElse(
    cond: ExprLike, t: ExprLike, f: ExprLike, loc: ir.Location = _UNKNOWN_LOC
) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "a b")
@_tvm_tirx_compiler.function("prim._OpIndexDiv")
@ffi.checked(not_none="a b loc")
def _OpIndexDiv(a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "a b")
@_tvm_tirx_compiler.function("prim._OpIndexMod")
@ffi.checked(not_none="a b loc")
def _OpIndexMod(a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "lhs rhs")
@_tvm_tirx_compiler.function("prim._OpLE")
@ffi.checked(not_none="lhs rhs loc")
def _OpLE(lhs: ExprLike, rhs: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "lhs rhs")
@_tvm_tirx_compiler.function("prim._OpLT")
@ffi.checked(not_none="lhs rhs loc")
def _OpLT(lhs: ExprLike, rhs: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "a b")
@_tvm_tirx_compiler.function("prim._OpMax")
@ffi.checked(not_none="a b loc")
def _OpMax(a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "a b")
@_tvm_tirx_compiler.function("prim._OpMin")
@ffi.checked(not_none="a b loc")
def _OpMin(a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "a b")
@_tvm_tirx_compiler.function("prim._OpMul")
@ffi.checked(not_none="a b loc")
def _OpMul(a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "lhs rhs")
@_tvm_tirx_compiler.function("prim._OpNE")
@ffi.checked(not_none="lhs rhs loc")
def _OpNE(lhs: ExprLike, rhs: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "a b")
@_tvm_tirx_compiler.function("prim._OpOr")
@ffi.checked(not_none="a b loc")
def _OpOr(a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "x y")
@_tvm_tirx_compiler.function("prim._OpPow")
@ffi.checked(not_none="x y loc")
def _OpPow(x: ExprLike, y: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "a b")
@_tvm_tirx_compiler.function("prim._OpSub")
@ffi.checked(not_none="a b loc")
def _OpSub(a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "a b")
@_tvm_tirx_compiler.function("prim._OpTruncDiv")
@ffi.checked(not_none="a b loc")
def _OpTruncDiv(a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "a b")
@_tvm_tirx_compiler.function("prim._OpTruncMod")
@ffi.checked(not_none="a b loc")
def _OpTruncMod(a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("prim._cast")
@ffi.checked(not_none="a dtype loc")
def _cast(
    a: ExprLike, dtype: ir.PrimType | ffi.DataTypeLike, loc: ir.Location = _UNKNOWN_LOC
) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("prim.abs")
@ffi.checked(not_none="x loc")
def abs(x: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("prim.assume")
@ffi.checked(not_none="expr loc")
def assume(expr: ExprLike, /, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "a b")
@_tvm_tirx_compiler.function("prim.bitwise_and")
@ffi.checked(not_none="a b loc")
def _bitwise_and(a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "a b")
@_tvm_tirx_compiler.function("prim.bitwise_or")
@ffi.checked(not_none="a b loc")
def _bitwise_or(a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "a b")
@_tvm_tirx_compiler.function("prim.bitwise_xor")
@ffi.checked(not_none="a b loc")
def _bitwise_xor(a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("prim.ceil")
@ffi.checked(not_none="x loc")
def ceil(x: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("prim.convert")
@ffi.checked(not_none="expr expr[]")
def convert(expr: ExprLike | Sequence[ExprLike]) -> ir.Expr | ffi.Array[ir.Expr]:
    ffi.native()


@_tvm_tirx_compiler.function("prim.expr_deep_equal")
@ffi.checked(not_none="lhs rhs")
def expr_deep_equal(lhs: ExprLike, rhs: ExprLike) -> bool:
    ffi.native()


@_tvm_tirx_compiler.function("prim.floor")
@ffi.checked(not_none="x loc")
def floor(x: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("prim.infinity")
@ffi.checked(not_none="ty loc")
def infinity(ty: ir.PrimType | ffi.DataTypeLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("prim.isfinite")
@ffi.checked(not_none="x loc")
def isfinite(x: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("prim.isinf")
@ffi.checked(not_none="x loc")
def isinf(x: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("prim.isnan")
@ffi.checked(not_none="expr loc")
def isnan(expr: ExprLike, /, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "a b")
@_tvm_tirx_compiler.function("prim.left_shift")
@ffi.checked(not_none="a b loc")
def _left_shift(a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("prim.likely")
@ffi.checked(not_none="cond loc")
def likely(cond: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("prim.max_value")
@ffi.checked(not_none="ty loc")
def max_value(ty: ir.PrimType | ffi.DataTypeLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("prim.min_value")
@ffi.checked(not_none="ty loc")
def min_value(ty: ir.PrimType | ffi.DataTypeLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("prim.nearbyint")
@ffi.checked(not_none="x loc")
def nearbyint(x: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "a b")
@_tvm_tirx_compiler.function("prim.right_shift")
@ffi.checked(not_none="a b loc")
def _right_shift(a: ExprLike, b: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("prim.round")
@ffi.checked(not_none="x loc")
def round(x: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("prim.trunc")
@ffi.checked(not_none="x loc")
def trunc(x: ExprLike, loc: ir.Location = _UNKNOWN_LOC) -> ir.Expr:
    ffi.native()


# stubgen checksum: 36d7e1c7
# tvm-ffi-stubgen(end)


# The operators of `ir.Expr` are the typed way to these five.
def bitwise_and(*args: Any) -> Any:
    """``a & b``, given `a`, `b` and optionally `loc`."""
    return _bitwise_and(*args)


def bitwise_or(*args: Any) -> Any:
    """``a | b``, given `a`, `b` and optionally `loc`."""
    return _bitwise_or(*args)


def bitwise_xor(*args: Any) -> Any:
    """``a ^ b``, given `a`, `b` and optionally `loc`."""
    return _bitwise_xor(*args)


def left_shift(*args: Any) -> Any:
    """``a << b``, given `a`, `b` and optionally `loc`."""
    return _left_shift(*args)


def right_shift(*args: Any) -> Any:
    """``a >> b``, given `a`, `b` and optionally `loc`."""
    return _right_shift(*args)
