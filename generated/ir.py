"""Bindings for ``ir``."""

# tvm-ffi-stubgen(prefix): ir
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
import enum
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Final, ForwardRef, Literal, TypeAlias, final

from stubgen import ffi

from . import _package

if TYPE_CHECKING:
    from . import prim, runtime

    ExprLike: TypeAlias = "Expr | ffi.FloatLike | str"
    ForKindLike: TypeAlias = (
        "ForKind | Literal['default', 'parallel', 'vectorized', 'unrolled', 'DEFAULT', 'PARALLEL', 'VECTORIZED', 'UNROLLED'] | ffi.IntLike"
    )
    SeqStmtLike: TypeAlias = "SeqStmt | Stmt | Sequence[Stmt]"
else:
    prim = ffi.lazy_module(".prim", __package__)
    runtime = ffi.lazy_module(".runtime", __package__)
    ExprLike = ForwardRef("Expr | ffi.FloatLike | str", module=__name__)
    ForKindLike = ForwardRef(
        "ForKind | Literal['default', 'parallel', 'vectorized', 'unrolled', 'DEFAULT', 'PARALLEL', 'VECTORIZED', 'UNROLLED'] | ffi.IntLike",
        module=__name__,
    )
    SeqStmtLike = ForwardRef("SeqStmt | Stmt | Sequence[Stmt]", module=__name__)

_tvm_ffi = _package.library()
_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
_EMPTY_MAP = _tvm_ffi.default("ffi.Map")
_UNKNOWN_LOC = _tvm_tirx_compiler.default("ir.UnknownLoc")
# isort: on
# stubgen checksum: 0dd94d15
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.ArgumentInfo
class ArgumentInfoObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("name", ffi.AnyCell),
        ("doc", ffi.AnyCell),
    )


@final
class ArgumentInfo(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("ir.ArgumentInfo")
    Obj: ClassVar[Any] = ArgumentInfoObj
    __match_args__ = ("name", "doc")

    name: Final[str] = _type_.field("name")
    doc: Final[str] = _type_.field("doc")

    @_type_.constructor("automatic")
    def __init__(self, name: str, doc: str) -> None: ...


# stubgen checksum: e595101a
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.Attrs
class AttrsObj(ctypes.Structure):
    _fields_ = (("_header_", ffi.ObjectHeader),)


class Attrs(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("ir.Attrs")
    Obj: ClassVar[Any] = AttrsObj

    @_type_.constructor("automatic")
    def __init__(self) -> None: ...


# stubgen checksum: 0a40f1d4
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.DictAttrs
class DictAttrsObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("dict", ctypes.c_void_p),
    )


@final
class DictAttrs(Attrs):
    _type_ = _tvm_tirx_compiler.type("ir.DictAttrs")
    Obj: ClassVar[Any] = DictAttrsObj
    __match_args__ = ("dict",)

    dict: Final[ffi.Map[str, Any]] = _type_.field("dict")

    @_type_.constructor("automatic")
    def __init__(self, dict: Mapping[str, Any]) -> None: ...


# stubgen checksum: 28ce34ef
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.EnvFunc
class EnvFuncObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("name", ffi.AnyCell),
        ("func", ctypes.c_void_p),
    )


@final
class EnvFunc(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("ir.EnvFunc")
    Obj: ClassVar[Any] = EnvFuncObj
    __match_args__ = ("name", "func")

    name: Final[str] = _type_.field("name")
    func: Final[ffi.Function] = _type_.field("func")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="func")
    def __init__(self, name: str, func: Callable[..., Any]) -> None: ...


# stubgen checksum: 08779da4
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.Expr
class ExprObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
    )


class Expr(ffi.ObjectRef):
    """The base of all expressions. Its operators build further ones."""

    _type_ = _tvm_tirx_compiler.type("ir.Expr")
    Obj: ClassVar[Any] = ExprObj
    __match_args__ = ("loc", "ty")

    loc: Final[Location] = _type_.field("loc")
    ty: Final[Type] = _type_.field("ty")

    _literals_: ClassVar[Any] = _tvm_tirx_compiler.literals(
        "ty.dtype",
        "ty.dtype.dtype",
        "dtype",
        integer=("ir.IntImm", _UNKNOWN_LOC),
        real=("ir.FloatImm", _UNKNOWN_LOC),
    )

    @_type_.constructor("automatic")
    @ffi.checked(not_none="loc ty")
    def __init__(self, loc: Location = ffi.DEFAULT, ty: Type = ffi.DEFAULT) -> None: ...

    @_tvm_tirx_compiler.special("prim._OpAdd", _UNKNOWN_LOC, literals=True)
    def __add__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim._OpAdd", _UNKNOWN_LOC, literals=True)
    def __radd__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim._OpSub", _UNKNOWN_LOC, literals=True)
    def __sub__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim._OpSub", _UNKNOWN_LOC, literals=True)
    def __rsub__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim._OpMul", _UNKNOWN_LOC, literals=True)
    def __mul__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim._OpMul", _UNKNOWN_LOC, literals=True)
    def __rmul__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim._OpFloorDiv", _UNKNOWN_LOC, literals=True)
    def __floordiv__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim._OpFloorDiv", _UNKNOWN_LOC, literals=True)
    def __rfloordiv__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim._OpFloorMod", _UNKNOWN_LOC, literals=True)
    def __mod__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim._OpFloorMod", _UNKNOWN_LOC, literals=True)
    def __rmod__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim._OpDiv", _UNKNOWN_LOC, literals=True)
    def __truediv__(self, other: ExprLike, /) -> Expr:
        """The quotient of floats. For integers, write `//` or `prim.Div`."""
        ffi.native()

    @_tvm_tirx_compiler.special("prim._OpDiv", _UNKNOWN_LOC, literals=True)
    def __rtruediv__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim._OpPow", _UNKNOWN_LOC, literals=True)
    def __pow__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim._OpPow", _UNKNOWN_LOC, literals=True)
    def __rpow__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim._OpMul", -1, _UNKNOWN_LOC, literals=True)
    def __neg__(self) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim.abs", _UNKNOWN_LOC)
    def __abs__(self) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim.BitwiseNot", _UNKNOWN_LOC)
    def __invert__(self) -> prim.BitwiseNot:
        ffi.native()

    @_tvm_tirx_compiler.special("prim.bitwise_and", _UNKNOWN_LOC, literals=True)
    def __and__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim.bitwise_and", _UNKNOWN_LOC, literals=True)
    def __rand__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim.bitwise_or", _UNKNOWN_LOC, literals=True)
    def __or__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim.bitwise_or", _UNKNOWN_LOC, literals=True)
    def __ror__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim.bitwise_xor", _UNKNOWN_LOC, literals=True)
    def __xor__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim.bitwise_xor", _UNKNOWN_LOC, literals=True)
    def __rxor__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim.left_shift", _UNKNOWN_LOC, literals=True)
    def __lshift__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim.left_shift", _UNKNOWN_LOC, literals=True)
    def __rlshift__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim.right_shift", _UNKNOWN_LOC, literals=True)
    def __rshift__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim.right_shift", _UNKNOWN_LOC, literals=True)
    def __rrshift__(self, other: ExprLike, /) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim._OpLT", _UNKNOWN_LOC, literals=True)
    def __lt__(  # type: ignore[override, unused-ignore]
        self,
        other: ExprLike,
        /,
    ) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim._OpLE", _UNKNOWN_LOC, literals=True)
    def __le__(  # type: ignore[override, unused-ignore]
        self,
        other: ExprLike,
        /,
    ) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim._OpGT", _UNKNOWN_LOC, literals=True)
    def __gt__(  # type: ignore[override, unused-ignore]
        self,
        other: ExprLike,
        /,
    ) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim._OpGE", _UNKNOWN_LOC, literals=True)
    def __ge__(  # type: ignore[override, unused-ignore]
        self,
        other: ExprLike,
        /,
    ) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim._OpEQ", _UNKNOWN_LOC, literals=True, builds=True)
    def __eq__(  # type: ignore[override, unused-ignore]
        self,
        other: object,
    ) -> Expr:
        ffi.native()

    @_tvm_tirx_compiler.special("prim._OpNE", _UNKNOWN_LOC, literals=True, builds=True)
    def __ne__(  # type: ignore[override, unused-ignore]
        self,
        other: object,
    ) -> Expr:
        ffi.native()

    def __hash__(self) -> int:
        return ffi.ObjectRef.__hash__(self)

    def __bool__(self) -> bool:
        raise TypeError(
            "this object is neither true nor false; only the kernel will know its value. Write `(a < x) & (x < b)` for `a < x < b`; `&`, `|` and `~` for `and`, `or` and `not`; `ir.If` or `prim.Select` for `if`; `prim.Min` and `prim.Max` for `min` and `max`; and `x is None` to test for a missing one"
        )

    @_tvm_tirx_compiler.operands("ir.Expr", "self b")
    @_tvm_tirx_compiler.function("prim._OpEQ")
    @ffi.checked(not_none="b loc")
    def equal(self, b: ExprLike, loc: Location = _UNKNOWN_LOC) -> Expr:
        """The expression for `a == b`."""
        ffi.native()

    @_tvm_tirx_compiler.operands("ir.Expr", "self rhs")
    @_tvm_tirx_compiler.function("prim._OpNE")
    @ffi.checked(not_none="rhs loc")
    def not_equal(self, rhs: ExprLike, loc: Location = _UNKNOWN_LOC) -> Expr:
        """The expression for `a != b`."""
        ffi.native()

    @_tvm_tirx_compiler.function("prim._cast")
    @ffi.checked(not_none="dtype loc")
    def astype(self, dtype: PrimType | ffi.DataTypeLike, loc: Location = _UNKNOWN_LOC) -> Expr:
        """This value, converted to another dtype."""
        ffi.native()


# stubgen checksum: f62cb8bd
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.BaseFunc
class BaseFuncObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("attrs", ctypes.c_void_p),
    )


class BaseFunc(Expr):
    _type_ = _tvm_tirx_compiler.type("ir.BaseFunc")
    Obj: ClassVar[Any] = BaseFuncObj
    __match_args__ = ("attrs", "loc", "ty")

    attrs: Final[DictAttrs] = _type_.field("attrs")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="attrs loc ty")
    def __init__(
        self, attrs: DictAttrs, loc: Location = ffi.DEFAULT, ty: Type = ffi.DEFAULT
    ) -> None: ...

    def __bool__(self) -> bool:
        return True

    @_tvm_tirx_compiler.function("ir.BaseFuncWithAttr")
    def with_attr(self, attr_key: str, attr_value: Any) -> BaseFunc:
        """A copy with one more attribute."""
        ffi.native()


# stubgen checksum: d5847507
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.Call
class CallObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("op", ctypes.c_void_p),
        ("args", ctypes.c_void_p),
        ("attrs", ctypes.c_void_p),
        ("ty_args", ctypes.c_void_p),
    )


@final
class Call(Expr):
    _type_ = _tvm_tirx_compiler.type("ir.Call")
    Obj: ClassVar[Any] = CallObj
    __match_args__ = ("ty", "op", "args", "attrs", "ty_args", "loc")

    op: Final[Expr] = _type_.field("op")
    args: Final[ffi.Array[Expr]] = _type_.field("args")
    attrs: Final[Attrs | None] = _type_.field("attrs")
    ty_args: Final[ffi.Array[Type]] = _type_.field("ty_args")

    @_type_.constructor("function")
    @ffi.checked(not_none="op args[] ty_args[] loc")
    def __init__(
        self,
        ty: Type | None,
        op: ExprLike,
        args: Sequence[ExprLike],
        attrs: Attrs | None = None,
        ty_args: Sequence[Type] = (),
        loc: Location = _UNKNOWN_LOC,
    ) -> None:
        """A call of an operator or a function."""


# stubgen checksum: bc54607e
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.Constant
class ConstantObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
    )


class Constant(Expr):
    _type_ = _tvm_tirx_compiler.type("ir.Constant")
    Obj: ClassVar[Any] = ConstantObj
    __match_args__ = ("loc", "ty")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="loc ty")
    def __init__(self, loc: Location = ffi.DEFAULT, ty: Type = ffi.DEFAULT) -> None: ...


# stubgen checksum: e4c5519c
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.DataTypeImm
class DataTypeImmObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("value", ffi.DLDataType),
    )


@final
class DataTypeImm(Constant):
    _type_ = _tvm_tirx_compiler.type("ir.DataTypeImm")
    Obj: ClassVar[Any] = DataTypeImmObj
    __match_args__ = ("value", "loc")

    value: Final[ffi.DataType] = _type_.field("value")

    @_type_.constructor("function")
    @ffi.checked(not_none="loc")
    def __init__(self, value: ffi.DataTypeLike, loc: Location = _UNKNOWN_LOC) -> None:
        """A constant that names a dtype."""


# stubgen checksum: 5b502316
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.FloatImm
class FloatImmObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("value", ctypes.c_double),
    )


@final
class FloatImm(Constant):
    _type_ = _tvm_tirx_compiler.type("ir.FloatImm")
    Obj: ClassVar[Any] = FloatImmObj
    __match_args__ = ()

    value: Final[float] = _type_.field("value")

    @_type_.constructor("function")
    @ffi.checked(not_none="loc")
    def __init__(
        self, dtype: ffi.DataTypeLike, value: ffi.FloatLike, loc: Location = _UNKNOWN_LOC
    ) -> None:
        """A floating-point constant."""

    def __float__(self) -> float:
        return self.value

    def __int__(self) -> int:
        return int(self.value)

    def __bool__(self) -> bool:
        return bool(self.value)


# stubgen checksum: e3e49f89
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.GenericConst
class GenericConstObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("value", ffi.AnyCell),
    )


@final
class GenericConst(Constant):
    _type_ = _tvm_tirx_compiler.type("ir.GenericConst")
    Obj: ClassVar[Any] = GenericConstObj
    __match_args__ = ("ty", "value", "loc")

    value: Final[Any] = _type_.field("value")

    @_type_.constructor("function")
    @ffi.checked(not_none="ty loc")
    def __init__(self, ty: Type, value: Any, loc: Location = _UNKNOWN_LOC) -> None:
        """A constant of any type."""


# stubgen checksum: 87ea40d0
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.IntImm
class IntImmObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("value", ffi.AnyCell),
    )


@final
class IntImm(Constant):
    _type_ = _tvm_tirx_compiler.type("ir.IntImm")
    Obj: ClassVar[Any] = IntImmObj
    __match_args__ = ()

    value: Final[int] = _type_.field("value")

    @_type_.constructor("function")
    @ffi.checked(not_none="loc")
    def __init__(
        self, dtype: ffi.DataTypeLike, value: ffi.IntLike, loc: Location = _UNKNOWN_LOC
    ) -> None:
        """An integer constant. The value has to fit the dtype."""

    def __int__(self) -> int:
        return self.value

    def __index__(self) -> int:
        return self.value

    def __bool__(self) -> bool:
        return bool(self.value)


# stubgen checksum: d7ccbc3b
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.StringImm
class StringImmObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("value", ffi.AnyCell),
    )


@final
class StringImm(Constant):
    _type_ = _tvm_tirx_compiler.type("ir.StringImm")
    Obj: ClassVar[Any] = StringImmObj
    __match_args__ = ("value", "loc")

    value: Final[str] = _type_.field("value")

    @_type_.constructor("function")
    @ffi.checked(not_none="loc")
    def __init__(self, value: str, loc: Location = _UNKNOWN_LOC) -> None:
        """A string constant."""

    def __bool__(self) -> bool:
        return bool(self.value)


# stubgen checksum: cdcd3ae5
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.GlobalVar
class GlobalVarObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("name_hint", ffi.AnyCell),
    )


@final
class GlobalVar(Expr):
    _type_ = _tvm_tirx_compiler.type("ir.GlobalVar")
    Obj: ClassVar[Any] = GlobalVarObj
    __match_args__ = ("name_hint", "loc")

    name_hint: Final[str] = _type_.field("name_hint")

    @_type_.constructor("function")
    @ffi.checked(not_none="loc")
    def __init__(self, name_hint: str, loc: Location = _UNKNOWN_LOC) -> None:
        """The name of a function in a module."""

    def __bool__(self) -> bool:
        return True


# stubgen checksum: 9c415706
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.Op
class OpObj(ctypes.Structure):
    """The layout is opaque: it has hidden members or a vtable (32 of 160 bytes)."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class Op(Expr):
    _type_ = _tvm_tirx_compiler.type("ir.Op")
    Obj: ClassVar[Any] = OpObj
    __match_args__ = (
        "index",
        "name",
        "doc",
        "args_info",
        "attrs_type_key",
        "ty_args_info",
        "var_args_info",
        "var_ty_args_info",
        "loc",
        "ty",
    )

    index: Final[int] = _type_.field("index")
    name: Final[str] = _type_.field("name")
    doc: Final[str] = _type_.field("doc")
    args_info: Final[ffi.Array[ArgumentInfo]] = _type_.field("args_info")
    attrs_type_key: Final[str] = _type_.field("attrs_type_key")
    ty_args_info: Final[ffi.Array[ArgumentInfo]] = _type_.field("ty_args_info")
    var_args_info: Final[ArgumentInfo | None] = _type_.field("var_args_info")
    var_ty_args_info: Final[ArgumentInfo | None] = _type_.field("var_ty_args_info")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="args_info[] ty_args_info[] loc ty")
    def __init__(
        self,
        index: ffi.IntLike,
        name: str,
        doc: str,
        args_info: Sequence[ArgumentInfo],
        attrs_type_key: str,
        ty_args_info: Sequence[ArgumentInfo],
        var_args_info: ArgumentInfo | None,
        var_ty_args_info: ArgumentInfo | None,
        loc: Location = ffi.DEFAULT,
        ty: Type = ffi.DEFAULT,
    ) -> None: ...

    @_type_.method("_set_attr")
    def _set_attr(self, attr_name: str, value: Any, override: bool = False) -> None: ...

    @_type_.method("_set_signature")
    def _set_signature(
        self,
        arg0: Sequence[str],
        arg1: Sequence[str],
        arg2: Sequence[str],
        arg3: Sequence[str],
        arg4: Sequence[str],
        arg5: Sequence[str],
        /,
    ) -> None: ...

    @_type_.method("add_arg")
    def add_arg(self, arg0: str, arg1: str, /) -> None: ...

    @_type_.method("add_ty_arg")
    def add_ty_arg(self, arg0: str, arg1: str, /) -> None: ...

    @_type_.method("get_attr")
    def get_attr(self, arg: str, /) -> Any:
        ffi.native()

    @_type_.method("has_attr")
    def has_attr(self, arg: str, /) -> bool:
        ffi.native()

    @_type_.method("reset_attr")
    def reset_attr(self, arg: str, /) -> None: ...

    @_type_.method("set_attrs_type_key")
    def set_attrs_type_key(self, arg: str, /) -> None: ...

    def __bool__(self) -> bool:
        return True


# stubgen checksum: 0a4c8ef5
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.OpaqueExpr
class OpaqueExprObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
    )


class OpaqueExpr(Expr):
    _type_ = _tvm_tirx_compiler.type("ir.OpaqueExpr")
    Obj: ClassVar[Any] = OpaqueExprObj
    __match_args__ = ("loc", "ty")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="loc ty")
    def __init__(self, loc: Location = ffi.DEFAULT, ty: Type = ffi.DEFAULT) -> None: ...


# stubgen checksum: 4b19f4c0
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.StagingExpr
class StagingExprObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
    )


class StagingExpr(Expr):
    _type_ = _tvm_tirx_compiler.type("ir.StagingExpr")
    Obj: ClassVar[Any] = StagingExprObj
    __match_args__ = ("loc", "ty")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="loc ty")
    def __init__(self, loc: Location = ffi.DEFAULT, ty: Type = ffi.DEFAULT) -> None: ...


# stubgen checksum: 49a89219
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.LambdaExpr
class LambdaExprObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("vars", ctypes.c_void_p),
        ("body", ctypes.c_void_p),
    )


@final
class LambdaExpr(StagingExpr):
    _type_ = _tvm_tirx_compiler.type("ir.LambdaExpr")
    Obj: ClassVar[Any] = LambdaExprObj
    __match_args__ = ("vars", "body", "loc")

    vars: Final[ffi.Array[Var]] = _type_.field("vars")
    body: Final[Expr] = _type_.field("body")

    @_type_.constructor("function")
    @ffi.checked(not_none="vars[] body loc")
    def __init__(self, vars: Sequence[Var], body: ExprLike, loc: Location = _UNKNOWN_LOC) -> None:
        """An expression with parameters."""


# stubgen checksum: 7aef0360
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.TensorLoad
class TensorLoadObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("source", ctypes.c_void_p),
        ("indices", ctypes.c_void_p),
    )


@final
class TensorLoad(Expr):
    _type_ = _tvm_tirx_compiler.type("ir.TensorLoad")
    Obj: ClassVar[Any] = TensorLoadObj
    __match_args__ = ("source", "indices", "loc")

    source: Final[Expr] = _type_.field("source")
    indices: Final[ffi.Array[Expr]] = _type_.field("indices")

    @_type_.constructor("function")
    @ffi.checked(not_none="source indices[] loc")
    def __init__(
        self, source: ExprLike, indices: Sequence[ExprLike], loc: Location = _UNKNOWN_LOC
    ) -> None:
        """Read an element of a tensor."""


# stubgen checksum: 2b0b3d4b
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.TensorRegion
class TensorRegionObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("source", ctypes.c_void_p),
        ("region", ctypes.c_void_p),
    )


@final
class TensorRegion(Expr):
    _type_ = _tvm_tirx_compiler.type("ir.TensorRegion")
    Obj: ClassVar[Any] = TensorRegionObj
    __match_args__ = ("source", "region", "ty", "loc")

    source: Final[Expr] = _type_.field("source")
    region: Final[ffi.Array[Range]] = _type_.field("region")

    @_type_.constructor("function")
    @ffi.checked(not_none="source region[] ty loc")
    def __init__(
        self, source: ExprLike, region: Sequence[Range], ty: Type, loc: Location = _UNKNOWN_LOC
    ) -> None:
        """A part of a tensor, with one range for each axis."""


# stubgen checksum: f3be46b9
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.Tuple
class TupleObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("fields", ctypes.c_void_p),
    )


@final
class Tuple(Expr):
    _type_ = _tvm_tirx_compiler.type("ir.Tuple")
    Obj: ClassVar[Any] = TupleObj
    __match_args__ = ("fields", "loc")

    fields: Final[ffi.Array[Expr]] = _type_.field("fields")

    @_type_.constructor("function")
    @ffi.checked(not_none="fields[] loc")
    def __init__(self, fields: Sequence[ExprLike], loc: Location = _UNKNOWN_LOC) -> None:
        """Several values as one."""


# stubgen checksum: a1754568
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.TupleGetItem
class TupleGetItemObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("tuple_value", ctypes.c_void_p),
        ("index", ctypes.c_int32),
    )


@final
class TupleGetItem(Expr):
    _type_ = _tvm_tirx_compiler.type("ir.TupleGetItem")
    Obj: ClassVar[Any] = TupleGetItemObj
    __match_args__ = ("tuple_value", "index", "loc")

    tuple_value: Final[Expr] = _type_.field("tuple_value")
    index: Final[int] = _type_.field("index")

    @_type_.constructor("function")
    @ffi.checked(not_none="tuple_value loc")
    def __init__(
        self, tuple_value: ExprLike, index: ffi.IntLike, loc: Location = _UNKNOWN_LOC
    ) -> None:
        """One member of a tuple."""


# stubgen checksum: df96cd5a
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.Var
class VarObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("name", ffi.AnyCell),
    )


class Var(Expr):
    _type_ = _tvm_tirx_compiler.type("ir.Var")
    Obj: ClassVar[Any] = VarObj
    __match_args__ = ("name", "ty", "loc")

    name: Final[str] = _type_.field("name")

    @_type_.constructor("function")
    @ffi.checked(not_none="ty loc")
    def __init__(self, name: str, ty: Type, loc: Location = _UNKNOWN_LOC) -> None:
        """A variable. Two with the same name are still different."""


# stubgen checksum: 83d8fc46
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.GlobalInfo
class GlobalInfoObj(ctypes.Structure):
    _fields_ = (("_header_", ffi.ObjectHeader),)


class GlobalInfo(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("ir.GlobalInfo")
    Obj: ClassVar[Any] = GlobalInfoObj

    @_type_.constructor("automatic")
    def __init__(self) -> None: ...


# stubgen checksum: 9da34ea1
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.IRModule
class IRModuleObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("functions", ctypes.c_void_p),
        ("attrs", ctypes.c_void_p),
        ("global_infos", ctypes.c_void_p),
        ("global_var_map_", ctypes.c_void_p),
    )


@final
class IRModule(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("ir.IRModule")
    Obj: ClassVar[Any] = IRModuleObj
    __match_args__ = ("functions", "attrs", "global_infos")

    functions: Final[ffi.Map[GlobalVar, BaseFunc]] = _type_.field("functions")
    global_var_map_: Final[ffi.Map[str, GlobalVar]] = _type_.field("global_var_map_")
    attrs: Final[DictAttrs] = _type_.field("attrs")
    global_infos: Final[ffi.Map[str, ffi.Array[GlobalInfo]]] = _type_.field("global_infos")

    __iter__: ClassVar[Any] = None

    @_type_.constructor("function")
    @ffi.checked(not_none="functions[key] functions[value] global_infos[value][]")
    def __init__(
        self,
        functions: Mapping[GlobalVar, BaseFunc] = _EMPTY_MAP,
        attrs: ffi.ObjectLike | None = None,
        global_infos: Mapping[str, Sequence[GlobalInfo]] = _EMPTY_MAP,
    ) -> None:
        """A set of functions that can call each other."""

    @_tvm_tirx_compiler.special("ir.IRModuleLookupStr")
    def __getitem__(self, name: str, /) -> BaseFunc:
        ffi.native()

    @_tvm_tirx_compiler.special("ir.IRModuleContains")
    @ffi.checked(not_none="var")
    def __contains__(self, var: str | GlobalVar, /) -> bool:
        ffi.native()


# stubgen checksum: dd0b58bd
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.Location
class LocationObj(ctypes.Structure):
    _fields_ = (("_header_", ffi.ObjectHeader),)


class Location(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("ir.Location")
    Obj: ClassVar[Any] = LocationObj

    @_type_.constructor("automatic")
    def __init__(self) -> None: ...


# stubgen checksum: a80aaaa0
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.CallSiteLoc
class CallSiteLocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("callee", ctypes.c_void_p),
        ("caller", ctypes.c_void_p),
    )


@final
class CallSiteLoc(Location):
    _type_ = _tvm_tirx_compiler.type("ir.CallSiteLoc")
    Obj: ClassVar[Any] = CallSiteLocObj
    __match_args__ = ("callee", "caller")

    callee: Final[Location] = _type_.field("callee")
    caller: Final[Location] = _type_.field("caller")

    @_type_.constructor("function")
    @ffi.checked(not_none="callee caller")
    def __init__(self, callee: Location, caller: Location) -> None:
        """A location together with the place that it was called from."""


# stubgen checksum: 19c204e1
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.SourceLoc
class SourceLocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_name", ctypes.c_void_p),
        ("start_line", ctypes.c_int32),
        ("start_column", ctypes.c_int32),
        ("end_line", ctypes.c_int32),
        ("end_column", ctypes.c_int32),
    )


@final
class SourceLoc(Location):
    _type_ = _tvm_tirx_compiler.type("ir.SourceLoc")
    Obj: ClassVar[Any] = SourceLocObj
    __match_args__ = ("source_name", "start_line", "start_column", "end_line", "end_column")

    source_name: Final[SourceName] = _type_.field("source_name")
    start_line: Final[int] = _type_.field("start_line")
    start_column: Final[int] = _type_.field("start_column")
    end_line: Final[int] = _type_.field("end_line")
    end_column: Final[int] = _type_.field("end_column")

    @_type_.constructor("function")
    @ffi.checked(not_none="source_name")
    def __init__(
        self,
        source_name: SourceName,
        start_line: ffi.IntLike,
        start_column: ffi.IntLike,
        end_line: ffi.IntLike,
        end_column: ffi.IntLike,
    ) -> None:
        """A stretch of a source file."""


# stubgen checksum: 3b088268
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.UnknownLoc
class UnknownLocObj(ctypes.Structure):
    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class UnknownLoc(Location):
    _type_ = _tvm_tirx_compiler.type("ir.UnknownLoc")
    Obj: ClassVar[Any] = UnknownLocObj

    @_type_.constructor("function")
    def __init__(self) -> None:
        """The location of something that has no source."""


# stubgen checksum: 46dc6f98
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.Range
class RangeObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("begin", ctypes.c_void_p),
        ("extent", ctypes.c_void_p),
        ("loc", ctypes.c_void_p),
    )


@final
class Range(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("ir.Range")
    Obj: ClassVar[Any] = RangeObj
    __match_args__ = ("begin",)

    begin: Final[Expr] = _type_.field("begin")
    extent: Final[Expr] = _type_.field("extent")
    loc: Final[Location] = _type_.field("loc")

    @_type_.constructor("function")
    @ffi.checked(not_none="begin loc")
    def __init__(self, begin: ExprLike, end: ExprLike | None, loc: Location = _UNKNOWN_LOC) -> None:
        """The half-open interval from begin to end; without an end, from 0 to begin."""


# stubgen checksum: f0c17612
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.SourceName
class SourceNameObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("name", ffi.AnyCell),
    )


@final
class SourceName(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("ir.SourceName")
    Obj: ClassVar[Any] = SourceNameObj
    __match_args__ = ("name",)

    name: Final[str] = _type_.field("name")

    @_type_.constructor("function")
    def __init__(self, name: str) -> None:
        """The name of a source file."""


# stubgen checksum: 8fdd91c3
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.Stmt
class StmtObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
    )


class Stmt(ffi.ObjectRef):
    """The base of all statements."""

    _type_ = _tvm_tirx_compiler.type("ir.Stmt")
    Obj: ClassVar[Any] = StmtObj
    __match_args__ = ("loc",)

    loc: Final[Location] = _type_.field("loc")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="loc")
    def __init__(self, loc: Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: a31bef7c
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.AssertStmt
class AssertStmtObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("condition", ctypes.c_void_p),
        ("error_kind", ctypes.c_void_p),
        ("message_parts", ctypes.c_void_p),
    )


@final
class AssertStmt(Stmt):
    _type_ = _tvm_tirx_compiler.type("ir.AssertStmt")
    Obj: ClassVar[Any] = AssertStmtObj
    __match_args__ = ("condition", "error_kind", "message_parts", "loc")

    condition: Final[Expr] = _type_.field("condition")
    error_kind: Final[StringImm] = _type_.field("error_kind")
    message_parts: Final[ffi.Array[StringImm]] = _type_.field("message_parts")

    @_type_.constructor("function")
    @ffi.checked(not_none="condition error_kind message_parts[] loc")
    def __init__(
        self,
        condition: ExprLike,
        error_kind: StringImm | str,
        message_parts: Sequence[StringImm | str],
        loc: Location = _UNKNOWN_LOC,
    ) -> None:
        """Raise an error unless the condition holds."""


# stubgen checksum: decd64c9
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.Bind
class BindObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("var", ctypes.c_void_p),
        ("value", ctypes.c_void_p),
    )


@final
class Bind(Stmt):
    _type_ = _tvm_tirx_compiler.type("ir.Bind")
    Obj: ClassVar[Any] = BindObj
    __match_args__ = ("var", "value", "loc")

    var: Final[Var] = _type_.field("var")
    value: Final[Expr] = _type_.field("value")

    @_tvm_tirx_compiler.operands("ir.Expr", "var value")
    @_type_.constructor("function")
    @ffi.checked(not_none="var value loc")
    def __init__(self, var: Var, value: ExprLike, loc: Location = _UNKNOWN_LOC) -> None:
        """Give a variable its value for the statements that follow."""


# stubgen checksum: 209ecded
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.Break
class BreakObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
    )


@final
class Break(Stmt):
    _type_ = _tvm_tirx_compiler.type("ir.Break")
    Obj: ClassVar[Any] = BreakObj
    __match_args__ = ("loc",)

    @_type_.constructor("function")
    @ffi.checked(not_none="loc")
    def __init__(self, loc: Location = _UNKNOWN_LOC) -> None:
        """Leave the innermost loop."""


# stubgen checksum: 77a58611
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.Continue
class ContinueObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
    )


@final
class Continue(Stmt):
    _type_ = _tvm_tirx_compiler.type("ir.Continue")
    Obj: ClassVar[Any] = ContinueObj
    __match_args__ = ("loc",)

    @_type_.constructor("function")
    @ffi.checked(not_none="loc")
    def __init__(self, loc: Location = _UNKNOWN_LOC) -> None:
        """Go on to the next round of the innermost loop."""


# stubgen checksum: 00f9a21d
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.Evaluate
class EvaluateObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("value", ctypes.c_void_p),
    )


@final
class Evaluate(Stmt):
    _type_ = _tvm_tirx_compiler.type("ir.Evaluate")
    Obj: ClassVar[Any] = EvaluateObj
    __match_args__ = ("value", "loc")

    value: Final[Expr] = _type_.field("value")

    @_type_.constructor("function")
    @ffi.checked(not_none="value loc")
    def __init__(self, value: ExprLike, loc: Location = _UNKNOWN_LOC) -> None:
        """Compute an expression for its effects."""


# stubgen checksum: b0b752d6
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.For
class ForObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("var", ctypes.c_void_p),
        ("begin", ctypes.c_void_p),
        ("end", ctypes.c_void_p),
        ("step", ctypes.c_void_p),
        ("kind", ctypes.c_int32),
        ("body", ctypes.c_void_p),
        ("annotations", ctypes.c_void_p),
    )


@final
class For(Stmt):
    _type_ = _tvm_tirx_compiler.type("ir.For")
    Obj: ClassVar[Any] = ForObj
    __match_args__ = ("var", "begin", "end", "step", "kind", "body", "annotations", "loc")

    var: Final[Var] = _type_.field("var")
    begin: Final[Expr] = _type_.field("begin")
    end: Final[Expr] = _type_.field("end")
    step: Final[Expr] = _type_.field("step")
    kind: Final[ForKind] = _type_.field("kind", enum="ir.ForKind")
    body: Final[SeqStmt] = _type_.field("body")
    annotations: Final[ffi.Map[str, Any]] = _type_.field("annotations")

    @_type_.constructor("function")
    @ffi.checked(not_none="var begin end step body body[] loc")
    @_tvm_ffi.enum_at("ir.ForKind", "kind")
    def __init__(
        self,
        var: Var,
        begin: ExprLike,
        end: ExprLike,
        step: ExprLike,
        kind: ForKindLike,
        body: SeqStmtLike,
        annotations: Mapping[str, Any] | None = None,
        loc: Location = _UNKNOWN_LOC,
    ) -> None:
        """A counted loop from begin up to, but not including, end."""


# stubgen checksum: 5cf91cec
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.If
class IfObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("condition", ctypes.c_void_p),
        ("then_case", ctypes.c_void_p),
        ("else_case", ctypes.c_void_p),
    )


@final
class If(Stmt):
    _type_ = _tvm_tirx_compiler.type("ir.If")
    Obj: ClassVar[Any] = IfObj
    __match_args__ = ("condition", "then_case", "else_case", "loc")

    condition: Final[Expr] = _type_.field("condition")
    then_case: Final[SeqStmt] = _type_.field("then_case")
    else_case: Final[SeqStmt | None] = _type_.field("else_case")

    @_type_.constructor("function")
    @ffi.checked(not_none="condition then_case then_case[] else_case[] loc")
    def __init__(
        self,
        condition: ExprLike,
        then_case: SeqStmtLike,
        else_case: SeqStmtLike | None = None,
        loc: Location = _UNKNOWN_LOC,
    ) -> None:
        """A branch."""


# stubgen checksum: be35f3a2
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.RegionStmt
class RegionStmtObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("op", ctypes.c_void_p),
        ("args", ctypes.c_void_p),
        ("body_params", ctypes.c_void_p),
        ("attrs", ctypes.c_void_p),
        ("body", ctypes.c_void_p),
        ("result_vars", ctypes.c_void_p),
    )


@final
class RegionStmt(Stmt):
    _type_ = _tvm_tirx_compiler.type("ir.RegionStmt")
    Obj: ClassVar[Any] = RegionStmtObj
    __match_args__ = ("op", "args", "body_params", "attrs", "body", "result_vars", "loc")

    op: Final[Op] = _type_.field("op")
    attrs: Final[DictAttrs] = _type_.field("attrs")
    args: Final[ffi.Array[Expr]] = _type_.field("args")
    body_params: Final[ffi.Array[Var]] = _type_.field("body_params")
    body: Final[SeqStmt] = _type_.field("body")
    result_vars: Final[ffi.Array[Var]] = _type_.field("result_vars")

    @_type_.constructor("function")
    @ffi.checked(not_none="op args[] body_params[] attrs body body[] result_vars[] loc")
    def __init__(
        self,
        op: Op,
        args: Sequence[ExprLike],
        body_params: Sequence[Var],
        attrs: DictAttrs,
        body: SeqStmtLike,
        result_vars: Sequence[Var],
        loc: Location = _UNKNOWN_LOC,
    ) -> None: ...


# stubgen checksum: d3c176c9
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.Return
class ReturnObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("value", ctypes.c_void_p),
    )


@final
class Return(Stmt):
    _type_ = _tvm_tirx_compiler.type("ir.Return")
    Obj: ClassVar[Any] = ReturnObj
    __match_args__ = ("value", "loc")

    value: Final[Expr] = _type_.field("value")

    @_type_.constructor("function")
    @ffi.checked(not_none="value loc")
    def __init__(self, value: ExprLike, loc: Location = _UNKNOWN_LOC) -> None:
        """Leave the function with a result."""


# stubgen checksum: 932b409b
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.SeqStmt
class SeqStmtObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("seq", ctypes.c_void_p),
    )


@final
class SeqStmt(Stmt):
    _type_ = _tvm_tirx_compiler.type("ir.SeqStmt")
    Obj: ClassVar[Any] = SeqStmtObj
    __match_args__ = ("seq", "loc")

    seq: Final[ffi.Array[Stmt]] = _type_.field("seq")

    @_type_.constructor("function")
    @ffi.checked(not_none="seq seq[]")
    def __init__(self, seq: SeqStmtLike, loc: Location | None = None) -> None:
        """Statements that run one after another."""


# stubgen checksum: 37750d6e
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.TensorStore
class TensorStoreObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("dest", ctypes.c_void_p),
        ("indices", ctypes.c_void_p),
        ("value", ctypes.c_void_p),
    )


@final
class TensorStore(Stmt):
    _type_ = _tvm_tirx_compiler.type("ir.TensorStore")
    Obj: ClassVar[Any] = TensorStoreObj
    __match_args__ = ("dest", "indices", "value", "loc")

    dest: Final[Expr] = _type_.field("dest")
    indices: Final[ffi.Array[Expr]] = _type_.field("indices")
    value: Final[Expr] = _type_.field("value")

    @_tvm_tirx_compiler.operands("ir.Expr", "dest value")
    @_type_.constructor("function")
    @ffi.checked(not_none="dest indices[] value loc")
    def __init__(
        self,
        dest: ExprLike,
        indices: Sequence[ExprLike],
        value: ExprLike,
        loc: Location = _UNKNOWN_LOC,
    ) -> None:
        """Write an element of a tensor."""


# stubgen checksum: 147e83d7
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.While
class WhileObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("condition", ctypes.c_void_p),
        ("body", ctypes.c_void_p),
    )


@final
class While(Stmt):
    _type_ = _tvm_tirx_compiler.type("ir.While")
    Obj: ClassVar[Any] = WhileObj
    __match_args__ = ("condition", "body", "loc")

    condition: Final[Expr] = _type_.field("condition")
    body: Final[SeqStmt] = _type_.field("body")

    @_type_.constructor("function")
    @ffi.checked(not_none="condition body body[] loc")
    def __init__(
        self, condition: ExprLike, body: SeqStmtLike, loc: Location = _UNKNOWN_LOC
    ) -> None:
        """A loop that runs while the condition holds."""


# stubgen checksum: 92731c31
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.Type
class TypeObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
    )


class Type(ffi.ObjectRef):
    """The base of the types that expressions have."""

    _type_ = _tvm_tirx_compiler.type("ir.Type")
    Obj: ClassVar[Any] = TypeObj
    __match_args__ = ()

    loc: Final[Location] = _type_.field("loc")

    @_type_.constructor("automatic")
    def __init__(self) -> None: ...


# stubgen checksum: 56c7e911
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.AnyType
class AnyTypeObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
    )


@final
class AnyType(Type):
    _type_ = _tvm_tirx_compiler.type("ir.AnyType")
    Obj: ClassVar[Any] = AnyTypeObj
    __match_args__ = ("loc",)

    @_type_.constructor("function")
    @ffi.checked(not_none="loc")
    def __init__(self, loc: Location = _UNKNOWN_LOC) -> None:
        """The type of a value of any kind."""


# stubgen checksum: 6d02f5f1
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.FuncType
class FuncTypeObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("arg_types", ctypes.c_void_p),
        ("ret_type", ctypes.c_void_p),
    )


@final
class FuncType(Type):
    _type_ = _tvm_tirx_compiler.type("ir.FuncType")
    Obj: ClassVar[Any] = FuncTypeObj
    __match_args__ = ("arg_types", "ret_type")

    arg_types: Final[ffi.Array[Type]] = _type_.field("arg_types")
    ret_type: Final[Type] = _type_.field("ret_type")

    @_type_.constructor("function")
    @ffi.checked(not_none="arg_types[] ret_type")
    def __init__(self, arg_types: Sequence[Type], ret_type: Type) -> None:
        """The type of a function."""


# stubgen checksum: ba85072b
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.MissingType
class MissingTypeObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
    )


@final
class MissingType(Type):
    _type_ = _tvm_tirx_compiler.type("ir.MissingType")
    Obj: ClassVar[Any] = MissingTypeObj
    __match_args__ = ()

    @_type_.constructor("function")
    def __init__(self) -> None: ...


# stubgen checksum: 161afa0b
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.NoneType
class NoneTypeObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
    )


@final
class NoneType(Type):
    _type_ = _tvm_tirx_compiler.type("ir.NoneType")
    Obj: ClassVar[Any] = NoneTypeObj
    __match_args__ = ()

    @_type_.constructor("function")
    def __init__(self) -> None: ...


# stubgen checksum: 9d80292b
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.OpaqueType
class OpaqueTypeObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
    )


@final
class OpaqueType(Type):
    _type_ = _tvm_tirx_compiler.type("ir.OpaqueType")
    Obj: ClassVar[Any] = OpaqueTypeObj
    __match_args__ = ()

    @_type_.constructor("function")
    def __init__(self) -> None: ...


# stubgen checksum: 456e5498
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.PrimType
class PrimTypeObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("dtype", ffi.DLDataType),
    )


@final
class PrimType(Type):
    _type_ = _tvm_tirx_compiler.type("ir.PrimType")
    Obj: ClassVar[Any] = PrimTypeObj
    __match_args__ = ("dtype",)

    dtype: Final[ffi.DataType] = _type_.field("dtype")

    @_type_.constructor("function")
    def __init__(self, dtype: ffi.DataTypeLike) -> None:
        """The type of a scalar, or of a vector of scalars."""


# stubgen checksum: b60752de
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.PtrType
class PtrTypeObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("element_type", ctypes.c_void_p),
        ("scope", ctypes.c_void_p),
    )


@final
class PtrType(Type):
    _type_ = _tvm_tirx_compiler.type("ir.PtrType")
    Obj: ClassVar[Any] = PtrTypeObj
    __match_args__ = ("element_type", "scope")

    element_type: Final[Type] = _type_.field("element_type")
    scope: Final[runtime.MemoryScope] = _type_.field("scope")

    @_type_.constructor("function")
    @ffi.checked(not_none="element_type scope")
    def __init__(self, element_type: Type, scope: runtime.MemoryScope | str) -> None:
        """The type of a pointer into a memory scope."""


# stubgen checksum: d62f2944
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.StringType
class StringTypeObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
    )


@final
class StringType(Type):
    _type_ = _tvm_tirx_compiler.type("ir.StringType")
    Obj: ClassVar[Any] = StringTypeObj
    __match_args__ = ()

    @_type_.constructor("function")
    def __init__(self) -> None: ...


# stubgen checksum: a2b71fc4
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.TensorRegionType
class TensorRegionTypeObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
    )


@final
class TensorRegionType(Type):
    _type_ = _tvm_tirx_compiler.type("ir.TensorRegionType")
    Obj: ClassVar[Any] = TensorRegionTypeObj
    __match_args__ = ()

    @_type_.constructor("function")
    def __init__(self) -> None: ...


# stubgen checksum: 2a56d22b
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.TupleType
class TupleTypeObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("fields", ctypes.c_void_p),
    )


@final
class TupleType(Type):
    _type_ = _tvm_tirx_compiler.type("ir.TupleType")
    Obj: ClassVar[Any] = TupleTypeObj
    __match_args__ = ("fields", "loc")

    fields: Final[ffi.Array[Type]] = _type_.field("fields")

    @_type_.constructor("function")
    @ffi.checked(not_none="fields[] loc")
    def __init__(self, fields: Sequence[Type], loc: Location = _UNKNOWN_LOC) -> None:
        """The type of a tuple."""


# stubgen checksum: 72f5ce38
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.UniqueNameSupply
class UniqueNameSupplyObj(ctypes.Structure):
    """The layout is opaque: it has hidden members or a vtable (40 of 64 bytes)."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class UniqueNameSupply(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("ir.UniqueNameSupply")
    Obj: ClassVar[Any] = UniqueNameSupplyObj

    @_type_.constructor("function")
    def __init__(self, prefix: str = "") -> None: ...


# stubgen checksum: eda22798
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ir.ForKind
@_tvm_ffi.enum("ir.ForKind")
class ForKind(enum.IntEnum):
    """How the rounds of a loop run."""

    DEFAULT = 0
    PARALLEL = 1
    VECTORIZED = 2
    UNROLLED = 3


# stubgen checksum: a2d13c17
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/ir
@_tvm_tirx_compiler.function("ir.BaseFuncCopy")
@ffi.checked(not_none="base_func")
def BaseFuncCopy(base_func: BaseFunc) -> BaseFunc:
    ffi.native()


@_tvm_tirx_compiler.function("ir.BaseFuncWithAttr")
@ffi.checked(not_none="base_func")
def BaseFuncWithAttr(base_func: BaseFunc, attr_key: str, attr_value: Any) -> BaseFunc:
    ffi.native()


@_tvm_tirx_compiler.function("ir.BaseFuncWithAttrs")
@ffi.checked(not_none="base_func")
def BaseFuncWithAttrs(base_func: BaseFunc, attrs: Mapping[str, Any]) -> BaseFunc:
    ffi.native()


@_tvm_tirx_compiler.function("ir.BaseFuncWithoutAttr")
@ffi.checked(not_none="base_func")
def BaseFuncWithoutAttr(base_func: BaseFunc, attr_key: str) -> BaseFunc:
    ffi.native()


@_tvm_tirx_compiler.function("ir.CallReinferType")
@ffi.checked(not_none="call")
def CallReinferType(call: Call) -> Type:
    ffi.native()


@_tvm_tirx_compiler.function("ir.CallValidate")
@ffi.checked(not_none="call")
def CallValidate(call: Call) -> None: ...


@_tvm_tirx_compiler.function("ir.EnvFuncCall")
def EnvFuncCall(*args: Any) -> Any:
    ffi.native()


@_tvm_tirx_compiler.function("ir.EnvFuncGet")
def EnvFuncGet(name: str) -> EnvFunc:
    ffi.native()


@_tvm_tirx_compiler.function("ir.GetOp")
def GetOp(name: str) -> Op:
    """The registered operator with this name."""
    ffi.native()


@_tvm_tirx_compiler.function("ir.GetOpAttrColumn")
def GetOpAttrColumn(arg: str, /) -> ffi.List[Any] | None:
    ffi.native()


@_tvm_tirx_compiler.function("ir.IRModuleAdd")
@ffi.checked(not_none="ir_module var func")
def IRModuleAdd(
    ir_module: IRModule, var: GlobalVar, func: ffi.ObjectLike, update: bool = True
) -> IRModule:
    ffi.native()


@_tvm_tirx_compiler.function("ir.IRModuleClone")
@ffi.checked(not_none="ir_module")
def IRModuleClone(ir_module: IRModule) -> IRModule:
    ffi.native()


@_tvm_tirx_compiler.function("ir.IRModuleContainGlobalVar")
@ffi.checked(not_none="ir_module")
def IRModuleContainGlobalVar(ir_module: IRModule, name: str) -> bool:
    ffi.native()


@_tvm_tirx_compiler.function("ir.IRModuleContains")
@ffi.checked(not_none="ir_module var")
def IRModuleContains(ir_module: IRModule, var: str | GlobalVar) -> bool:
    ffi.native()


@_tvm_tirx_compiler.function("ir.IRModuleFromExpr")
@ffi.checked(not_none="expr functions[key] functions[value]")
def IRModuleFromExpr(
    expr: ExprLike, functions: Mapping[GlobalVar, BaseFunc] = _EMPTY_MAP
) -> IRModule:
    """A module with one more function, named by its `global_symbol` or else `main`."""
    ffi.native()


@_tvm_tirx_compiler.function("ir.IRModuleGetAttr")
@ffi.checked(not_none="ir_module")
def IRModuleGetAttr(ir_module: IRModule, attr_key: str) -> ffi.ObjectRef | None:
    ffi.native()


@_tvm_tirx_compiler.function("ir.IRModuleGetGlobalVar")
@ffi.checked(not_none="ir_module")
def IRModuleGetGlobalVar(ir_module: IRModule, name: str) -> GlobalVar:
    ffi.native()


@_tvm_tirx_compiler.function("ir.IRModuleGetGlobalVars")
@ffi.checked(not_none="ir_module")
def IRModuleGetGlobalVars(ir_module: IRModule) -> ffi.Array[GlobalVar]:
    ffi.native()


@_tvm_tirx_compiler.function("ir.IRModuleLookup")
@ffi.checked(not_none="ir_module var")
def IRModuleLookup(ir_module: IRModule, var: GlobalVar) -> BaseFunc:
    ffi.native()


@_tvm_tirx_compiler.function("ir.IRModuleLookupStr")
@ffi.checked(not_none="ir_module")
def IRModuleLookupStr(ir_module: IRModule, name: str) -> BaseFunc:
    ffi.native()


@_tvm_tirx_compiler.function("ir.IRModuleRemove")
@ffi.checked(not_none="ir_module var")
def IRModuleRemove(ir_module: IRModule, var: str | GlobalVar) -> IRModule:
    ffi.native()


@_tvm_tirx_compiler.function("ir.IRModuleUpdate")
@ffi.checked(not_none="ir_module other")
def IRModuleUpdate(ir_module: IRModule, other: IRModule) -> None: ...


@_tvm_tirx_compiler.function("ir.IRModuleUpdateFunction")
@ffi.checked(not_none="ir_module var func")
def IRModuleUpdateFunction(ir_module: IRModule, var: GlobalVar, func: BaseFunc) -> None: ...


@_tvm_tirx_compiler.function("ir.IRModuleUpdateGlobalInfo")
@ffi.checked(not_none="ir_module global_info[]")
def IRModuleUpdateGlobalInfo(
    ir_module: IRModule, name: str, global_info: Sequence[GlobalInfo]
) -> None: ...


@_tvm_tirx_compiler.function("ir.IRModuleWithAttr")
@ffi.checked(not_none="ir_module")
def IRModuleWithAttr(ir_module: IRModule, attr_key: str, attr_value: Any) -> IRModule:
    ffi.native()


@_tvm_tirx_compiler.function("ir.IRModuleWithAttrs")
@ffi.checked(not_none="ir_module")
def IRModuleWithAttrs(ir_module: IRModule, attrs: Mapping[str, Any]) -> IRModule:
    ffi.native()


@_tvm_tirx_compiler.function("ir.IRModuleWithoutAttr")
@ffi.checked(not_none="ir_module")
def IRModuleWithoutAttr(ir_module: IRModule, attr_key: str) -> IRModule:
    ffi.native()


@_tvm_tirx_compiler.function("ir.LambdaExprApply")
@ffi.checked(not_none="lambda_expr arguments[]")
def LambdaExprApply(lambda_expr: LambdaExpr, arguments: Sequence[ExprLike]) -> Expr:
    ffi.native()


@_tvm_tirx_compiler.function("ir.ListOpAttrNames")
def ListOpAttrNames() -> ffi.Array[str]:
    ffi.native()


@_tvm_tirx_compiler.function("ir.ListOpNames")
def ListOpNames() -> ffi.Array[str]:
    ffi.native()


@_tvm_tirx_compiler.function("ir.RangeFromMinExtent")
@ffi.checked(not_none="begin extent loc")
def RangeFromMinExtent(begin: ExprLike, extent: ExprLike, loc: Location = _UNKNOWN_LOC) -> Range:
    """The interval with this start and length."""
    ffi.native()


@_tvm_tirx_compiler.function("ir.RangeGetExtentFromBeginEnd")
@ffi.checked(not_none="begin end")
def RangeGetExtentFromBeginEnd(begin: ExprLike, end: ExprLike) -> Expr:
    ffi.native()


@_tvm_tirx_compiler.function("ir.RegisterOp")
def RegisterOp(arg0: str, arg1: str, /) -> None: ...


@_tvm_tirx_compiler.function("ir.SubscriptExprRealize")
@ffi.checked(not_none="expr arg[] loc")
def SubscriptExprRealize(
    expr: ExprLike,
    arg: Sequence[tuple[ExprLike | None, ExprLike | None, ExprLike | None] | ExprLike],
    /,
    loc: Location = _UNKNOWN_LOC,
) -> ffi.ObjectRef:
    ffi.native()


@_tvm_tirx_compiler.function("ir.UniqueNameSupplyContainsName")
@ffi.checked(not_none="unique_name_supply")
def UniqueNameSupplyContainsName(
    unique_name_supply: UniqueNameSupply, name: str, add_prefix: bool = True
) -> bool:
    ffi.native()


@_tvm_tirx_compiler.function("ir.UniqueNameSupplyFreshName")
@ffi.checked(not_none="unique_name_supply")
def UniqueNameSupplyFreshName(
    unique_name_supply: UniqueNameSupply,
    name: str,
    add_prefix: bool = True,
    add_underscore: bool = True,
) -> str:
    ffi.native()


@_tvm_tirx_compiler.function("ir.UniqueNameSupplyReserveName")
@ffi.checked(not_none="unique_name_supply")
def UniqueNameSupplyReserveName(
    unique_name_supply: UniqueNameSupply, name: str, add_prefix: bool = True
) -> str:
    ffi.native()


@_tvm_tirx_compiler.function("ir._const")
def _const(*args: Any) -> Any:
    ffi.native()


# stubgen checksum: 4c4ebed0
# tvm-ffi-stubgen(end)
