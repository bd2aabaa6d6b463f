"""Bindings for ``prim``."""

# tvm-ffi-stubgen(prefix): prim
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Final, TypeAlias, final

from stubgen import ffi

from . import _package
from .ir import Expr

if TYPE_CHECKING:
    from .ir import Location, PrimType, Var

    ExprLike: TypeAlias = "Expr | float | str"

_tvm_tirx_compiler = _package.library("tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler")
# isort: on
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Add
class AddObj(ctypes.Structure):
    """Memory layout of ``prim.Add``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class Add(Expr):
    """The native type ``prim.Add``."""

    _type_ = _tvm_tirx_compiler.type("prim.Add")
    Obj: ClassVar[Any] = AddObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.And
class AndObj(ctypes.Structure):
    """Memory layout of ``prim.And``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class And(Expr):
    """The native type ``prim.And``."""

    _type_ = _tvm_tirx_compiler.type("prim.And")
    Obj: ClassVar[Any] = AndObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.BitwiseAnd
class BitwiseAndObj(ctypes.Structure):
    """Memory layout of ``prim.BitwiseAnd``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class BitwiseAnd(Expr):
    """The native type ``prim.BitwiseAnd``."""

    _type_ = _tvm_tirx_compiler.type("prim.BitwiseAnd")
    Obj: ClassVar[Any] = BitwiseAndObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.BitwiseNot
class BitwiseNotObj(ctypes.Structure):
    """Memory layout of ``prim.BitwiseNot``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
    )


@final
class BitwiseNot(Expr):
    """The native type ``prim.BitwiseNot``."""

    _type_ = _tvm_tirx_compiler.type("prim.BitwiseNot")
    Obj: ClassVar[Any] = BitwiseNotObj
    __match_args__ = ("loc", "ty", "a")

    a: Final[Expr] = _type_.field("a")

    @_type_.constructor("function")
    def __init__(self, expr: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.BitwiseOr
class BitwiseOrObj(ctypes.Structure):
    """Memory layout of ``prim.BitwiseOr``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class BitwiseOr(Expr):
    """The native type ``prim.BitwiseOr``."""

    _type_ = _tvm_tirx_compiler.type("prim.BitwiseOr")
    Obj: ClassVar[Any] = BitwiseOrObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.BitwiseXor
class BitwiseXorObj(ctypes.Structure):
    """Memory layout of ``prim.BitwiseXor``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class BitwiseXor(Expr):
    """The native type ``prim.BitwiseXor``."""

    _type_ = _tvm_tirx_compiler.type("prim.BitwiseXor")
    Obj: ClassVar[Any] = BitwiseXorObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Broadcast
class BroadcastObj(ctypes.Structure):
    """Memory layout of ``prim.Broadcast``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("value", ctypes.c_void_p),
        ("lanes", ctypes.c_void_p),
    )


@final
class Broadcast(Expr):
    """The native type ``prim.Broadcast``."""

    _type_ = _tvm_tirx_compiler.type("prim.Broadcast")
    Obj: ClassVar[Any] = BroadcastObj
    __match_args__ = ("loc", "ty", "value", "lanes")

    value: Final[Expr] = _type_.field("value")
    lanes: Final[Expr] = _type_.field("lanes")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Cast
class CastObj(ctypes.Structure):
    """Memory layout of ``prim.Cast``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("value", ctypes.c_void_p),
    )


@final
class Cast(Expr):
    """The native type ``prim.Cast``."""

    _type_ = _tvm_tirx_compiler.type("prim.Cast")
    Obj: ClassVar[Any] = CastObj
    __match_args__ = ("loc", "ty", "value")

    value: Final[Expr] = _type_.field("value")

    @_type_.constructor("function")
    def __init__(
        self, prim_type: PrimType | ffi.DataType | str, expr: ExprLike, location: Location, /
    ) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Div
class DivObj(ctypes.Structure):
    """Memory layout of ``prim.Div``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class Div(Expr):
    """The native type ``prim.Div``."""

    _type_ = _tvm_tirx_compiler.type("prim.Div")
    Obj: ClassVar[Any] = DivObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.EQ
class EQObj(ctypes.Structure):
    """Memory layout of ``prim.EQ``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class EQ(Expr):
    """The native type ``prim.EQ``."""

    _type_ = _tvm_tirx_compiler.type("prim.EQ")
    Obj: ClassVar[Any] = EQObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.FloorDiv
class FloorDivObj(ctypes.Structure):
    """Memory layout of ``prim.FloorDiv``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class FloorDiv(Expr):
    """The native type ``prim.FloorDiv``."""

    _type_ = _tvm_tirx_compiler.type("prim.FloorDiv")
    Obj: ClassVar[Any] = FloorDivObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.FloorMod
class FloorModObj(ctypes.Structure):
    """Memory layout of ``prim.FloorMod``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class FloorMod(Expr):
    """The native type ``prim.FloorMod``."""

    _type_ = _tvm_tirx_compiler.type("prim.FloorMod")
    Obj: ClassVar[Any] = FloorModObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.GE
class GEObj(ctypes.Structure):
    """Memory layout of ``prim.GE``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class GE(Expr):
    """The native type ``prim.GE``."""

    _type_ = _tvm_tirx_compiler.type("prim.GE")
    Obj: ClassVar[Any] = GEObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.GT
class GTObj(ctypes.Structure):
    """Memory layout of ``prim.GT``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class GT(Expr):
    """The native type ``prim.GT``."""

    _type_ = _tvm_tirx_compiler.type("prim.GT")
    Obj: ClassVar[Any] = GTObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.LE
class LEObj(ctypes.Structure):
    """Memory layout of ``prim.LE``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class LE(Expr):
    """The native type ``prim.LE``."""

    _type_ = _tvm_tirx_compiler.type("prim.LE")
    Obj: ClassVar[Any] = LEObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.LShift
class LShiftObj(ctypes.Structure):
    """Memory layout of ``prim.LShift``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class LShift(Expr):
    """The native type ``prim.LShift``."""

    _type_ = _tvm_tirx_compiler.type("prim.LShift")
    Obj: ClassVar[Any] = LShiftObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.LT
class LTObj(ctypes.Structure):
    """Memory layout of ``prim.LT``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class LT(Expr):
    """The native type ``prim.LT``."""

    _type_ = _tvm_tirx_compiler.type("prim.LT")
    Obj: ClassVar[Any] = LTObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Let
class LetObj(ctypes.Structure):
    """Memory layout of ``prim.Let``."""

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
    """The native type ``prim.Let``."""

    _type_ = _tvm_tirx_compiler.type("prim.Let")
    Obj: ClassVar[Any] = LetObj
    __match_args__ = ("loc", "ty", "var", "value", "body")

    var: Final[Var] = _type_.field("var")
    value: Final[Expr] = _type_.field("value")
    body: Final[Expr] = _type_.field("body")

    @_type_.constructor("function")
    def __init__(
        self, var: Var, expr1: ExprLike, expr2: ExprLike, location: Location, /
    ) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Max
class MaxObj(ctypes.Structure):
    """Memory layout of ``prim.Max``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class Max(Expr):
    """The native type ``prim.Max``."""

    _type_ = _tvm_tirx_compiler.type("prim.Max")
    Obj: ClassVar[Any] = MaxObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Min
class MinObj(ctypes.Structure):
    """Memory layout of ``prim.Min``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class Min(Expr):
    """The native type ``prim.Min``."""

    _type_ = _tvm_tirx_compiler.type("prim.Min")
    Obj: ClassVar[Any] = MinObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Mod
class ModObj(ctypes.Structure):
    """Memory layout of ``prim.Mod``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class Mod(Expr):
    """The native type ``prim.Mod``."""

    _type_ = _tvm_tirx_compiler.type("prim.Mod")
    Obj: ClassVar[Any] = ModObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Mul
class MulObj(ctypes.Structure):
    """Memory layout of ``prim.Mul``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class Mul(Expr):
    """The native type ``prim.Mul``."""

    _type_ = _tvm_tirx_compiler.type("prim.Mul")
    Obj: ClassVar[Any] = MulObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.NE
class NEObj(ctypes.Structure):
    """Memory layout of ``prim.NE``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class NE(Expr):
    """The native type ``prim.NE``."""

    _type_ = _tvm_tirx_compiler.type("prim.NE")
    Obj: ClassVar[Any] = NEObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Not
class NotObj(ctypes.Structure):
    """Memory layout of ``prim.Not``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
    )


@final
class Not(Expr):
    """The native type ``prim.Not``."""

    _type_ = _tvm_tirx_compiler.type("prim.Not")
    Obj: ClassVar[Any] = NotObj
    __match_args__ = ("loc", "ty", "a")

    a: Final[Expr] = _type_.field("a")

    @_type_.constructor("function")
    def __init__(self, expr: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Or
class OrObj(ctypes.Structure):
    """Memory layout of ``prim.Or``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class Or(Expr):
    """The native type ``prim.Or``."""

    _type_ = _tvm_tirx_compiler.type("prim.Or")
    Obj: ClassVar[Any] = OrObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.RShift
class RShiftObj(ctypes.Structure):
    """Memory layout of ``prim.RShift``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class RShift(Expr):
    """The native type ``prim.RShift``."""

    _type_ = _tvm_tirx_compiler.type("prim.RShift")
    Obj: ClassVar[Any] = RShiftObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Ramp
class RampObj(ctypes.Structure):
    """Memory layout of ``prim.Ramp``."""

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
    """The native type ``prim.Ramp``."""

    _type_ = _tvm_tirx_compiler.type("prim.Ramp")
    Obj: ClassVar[Any] = RampObj
    __match_args__ = ("loc", "ty", "base", "stride", "lanes")

    base: Final[Expr] = _type_.field("base")
    stride: Final[Expr] = _type_.field("stride")
    lanes: Final[Expr] = _type_.field("lanes")

    @_type_.constructor("function")
    def __init__(
        self, expr0: ExprLike, expr1: ExprLike, expr2: ExprLike, location: Location, /
    ) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Select
class SelectObj(ctypes.Structure):
    """Memory layout of ``prim.Select``."""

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
    """The native type ``prim.Select``."""

    _type_ = _tvm_tirx_compiler.type("prim.Select")
    Obj: ClassVar[Any] = SelectObj
    __match_args__ = ("loc", "ty", "condition", "true_value", "false_value")

    condition: Final[Expr] = _type_.field("condition")
    true_value: Final[Expr] = _type_.field("true_value")
    false_value: Final[Expr] = _type_.field("false_value")

    @_type_.constructor("function")
    def __init__(
        self, expr0: ExprLike, expr1: ExprLike, expr2: ExprLike, location: Location, /
    ) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Shuffle
class ShuffleObj(ctypes.Structure):
    """Memory layout of ``prim.Shuffle``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("vectors", ctypes.c_void_p),
        ("indices", ctypes.c_void_p),
    )


@final
class Shuffle(Expr):
    """The native type ``prim.Shuffle``."""

    _type_ = _tvm_tirx_compiler.type("prim.Shuffle")
    Obj: ClassVar[Any] = ShuffleObj
    __match_args__ = ("loc", "ty", "vectors", "indices")

    vectors: Final[ffi.Array[Expr]] = _type_.field("vectors")
    indices: Final[ffi.Array[Expr]] = _type_.field("indices")

    @_type_.constructor("function")
    def __init__(
        self, arg0: Sequence[ExprLike], arg1: Sequence[ExprLike], location: Location, /
    ) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/prim.Sub
class SubObj(ctypes.Structure):
    """Memory layout of ``prim.Sub``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("a", ctypes.c_void_p),
        ("b", ctypes.c_void_p),
    )


@final
class Sub(Expr):
    """The native type ``prim.Sub``."""

    _type_ = _tvm_tirx_compiler.type("prim.Sub")
    Obj: ClassVar[Any] = SubObj
    __match_args__ = ("loc", "ty", "a", "b")

    a: Final[Expr] = _type_.field("a")
    b: Final[Expr] = _type_.field("b")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, location: Location, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/prim
@_tvm_tirx_compiler.function("prim._OpAdd")
def _OpAdd(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpAdd``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpAnd")
def _OpAnd(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpAnd``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpCeilDiv")
def _OpCeilDiv(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpCeilDiv``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpDiv")
def _OpDiv(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpDiv``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpEQ")
def _OpEQ(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpEQ``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpFloorDiv")
def _OpFloorDiv(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpFloorDiv``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpFloorMod")
def _OpFloorMod(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpFloorMod``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpGE")
def _OpGE(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpGE``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpGT")
def _OpGT(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpGT``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpIfThenElse")
def _OpIfThenElse(expr0: ExprLike, expr1: ExprLike, expr2: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpIfThenElse``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpIndexDiv")
def _OpIndexDiv(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpIndexDiv``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpIndexMod")
def _OpIndexMod(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpIndexMod``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpLE")
def _OpLE(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpLE``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpLT")
def _OpLT(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpLT``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpMax")
def _OpMax(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpMax``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpMin")
def _OpMin(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpMin``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpMul")
def _OpMul(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpMul``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpNE")
def _OpNE(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpNE``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpOr")
def _OpOr(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpOr``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpPow")
def _OpPow(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpPow``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpSub")
def _OpSub(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpSub``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpTruncDiv")
def _OpTruncDiv(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpTruncDiv``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._OpTruncMod")
def _OpTruncMod(expr0: ExprLike, expr1: ExprLike, location: Location, /) -> Expr:
    """Call ``prim._OpTruncMod``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim._cast")
def _cast(expr: ExprLike, prim_type: PrimType | ffi.DataType | str, location: Location, /) -> Expr:
    """Call ``prim._cast``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim.abs")
def abs(expr: ExprLike, location: Location, /) -> Expr:
    """Call ``prim.abs``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim.assume")
def assume(expr: ExprLike, location: Location, /) -> Expr:
    """Call ``prim.assume``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim.bitwise_and")
def bitwise_and(*args: Any) -> Any:
    """Call ``prim.bitwise_and``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim.bitwise_or")
def bitwise_or(*args: Any) -> Any:
    """Call ``prim.bitwise_or``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim.bitwise_xor")
def bitwise_xor(*args: Any) -> Any:
    """Call ``prim.bitwise_xor``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim.ceil")
def ceil(expr: ExprLike, location: Location, /) -> Expr:
    """Call ``prim.ceil``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim.convert")
def convert(arg: ExprLike | Sequence[ExprLike], /) -> Expr | ffi.Array[Expr]:
    """Call ``prim.convert``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim.expr_deep_equal")
def expr_deep_equal(expr0: ExprLike, expr1: ExprLike, /) -> bool:
    """Call ``prim.expr_deep_equal``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim.floor")
def floor(expr: ExprLike, location: Location, /) -> Expr:
    """Call ``prim.floor``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim.infinity")
def infinity(prim_type: PrimType | ffi.DataType | str, location: Location, /) -> Expr:
    """Call ``prim.infinity``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim.isfinite")
def isfinite(expr: ExprLike, location: Location, /) -> Expr:
    """Call ``prim.isfinite``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim.isinf")
def isinf(expr: ExprLike, location: Location, /) -> Expr:
    """Call ``prim.isinf``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim.isnan")
def isnan(expr: ExprLike, location: Location, /) -> Expr:
    """Call ``prim.isnan``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim.left_shift")
def left_shift(*args: Any) -> Any:
    """Call ``prim.left_shift``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim.likely")
def likely(expr: ExprLike, location: Location, /) -> Expr:
    """Call ``prim.likely``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim.max_value")
def max_value(prim_type: PrimType | ffi.DataType | str, location: Location, /) -> Expr:
    """Call ``prim.max_value``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim.min_value")
def min_value(prim_type: PrimType | ffi.DataType | str, location: Location, /) -> Expr:
    """Call ``prim.min_value``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim.nearbyint")
def nearbyint(expr: ExprLike, location: Location, /) -> Expr:
    """Call ``prim.nearbyint``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim.right_shift")
def right_shift(*args: Any) -> Any:
    """Call ``prim.right_shift``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim.round")
def round(expr: ExprLike, location: Location, /) -> Expr:
    """Call ``prim.round``."""
    ffi.native()


@_tvm_tirx_compiler.function("prim.trunc")
def trunc(expr: ExprLike, location: Location, /) -> Expr:
    """Call ``prim.trunc``."""
    ffi.native()


# tvm-ffi-stubgen(end)
