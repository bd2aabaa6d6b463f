"""Bindings for ``alg``."""

# tvm-ffi-stubgen(prefix): alg
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
import enum
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Final, Self, final, overload

from stubgen import ffi

_package: ffi.Package = ffi.Package(
    __name__,
    __file__,
    index={
        ".": (
            "alg.Const",
            "alg.Expr",
            "alg.Loc",
            "alg.Loop",
            "alg.LoopKind",
            "alg.Table",
        ),
    },
    tensors="caller",
)

if TYPE_CHECKING:
    from . import text as text
else:
    __getattr__ = ffi.submodules(__name__, "text")

_algebra = _package.library("../build/libalgebra.so").with_plugin(
    "no_such_package:absent", optional=True
)
_tvm_ffi = _package.library()
_DEPTH = _algebra.default("alg.Depth")
_EMPTY_MAP = _tvm_ffi.default("ffi.Map")
_NEXT_LOC = _algebra.default("alg.NextLoc")
# isort: on
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/alg.Expr
class ExprObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("text", ffi.AnyCell),
        ("loc", ctypes.c_void_p),
    )


class Expr(ffi.ObjectRef):
    _type_ = _algebra.type("alg.Expr")
    Obj: ClassVar[Any] = ExprObj
    __match_args__ = ("text", "loc")

    text: Final[str] = _type_.field("text")
    loc: Final[Loc] = _type_.field("loc")

    __bool__: ClassVar[Any] = None

    @_type_.constructor("automatic")
    @ffi.checked(not_none="loc")
    def __init__(self, text: str, loc: Loc = _NEXT_LOC) -> None: ...

    @_algebra.special("alg.OpSub", _NEXT_LOC)
    def __sub__(self, other: Expr | ffi.IntLike, /) -> Expr:
        ffi.native()

    @_algebra.special("alg.OpSub", _NEXT_LOC)
    def __rsub__(self, other: Expr | ffi.IntLike, /) -> Expr:
        ffi.native()

    @_algebra.special("alg.OpFail")
    def __mod__(self, other: ffi.IntLike, /) -> Expr:
        ffi.native()

    @_algebra.special("alg.OpLess", _NEXT_LOC)
    def __lt__(  # type: ignore[override, unused-ignore]
        self,
        other: Expr | ffi.IntLike,
        /,
    ) -> Expr:
        ffi.native()

    @_algebra.special("alg.OpNeg", _NEXT_LOC, lazy=True)
    def __neg__(self) -> Expr:
        ffi.native()

    @_algebra.function("alg.Apply")
    @ffi.checked(not_none="args loc")
    def __call__(self, args: Sequence[Expr | ffi.IntLike] = (), loc: Loc = _NEXT_LOC) -> Expr:
        ffi.native()

    def __str__(self) -> str:
        return self.text

    @_algebra.function("alg.OpSub")
    @ffi.checked(not_none="b loc")
    def minus(self, b: Expr | ffi.IntLike, loc: Loc = _NEXT_LOC) -> Expr:
        ffi.native()

    @property
    @_algebra.function("alg.Length")
    def length(self) -> int:
        ffi.native()

    @property
    @_algebra.special("alg.OpNeg", _NEXT_LOC, lazy=True)
    def negated(self) -> Expr:
        ffi.native()


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/alg.Const
class ConstObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("text", ffi.AnyCell),
        ("loc", ctypes.c_void_p),
        ("value", ctypes.c_int64),
    )


@final
class Const(Expr):
    _type_ = _algebra.type("alg.Const")
    Obj: ClassVar[Any] = ConstObj
    __match_args__ = ("value", "loc")

    value: Final[int] = _type_.field("value")

    @_type_.constructor("function")
    @ffi.checked(not_none="loc")
    def __init__(self, value: ffi.IntLike, loc: Loc = _NEXT_LOC) -> None: ...

    def __int__(self) -> int:
        return self.value

    def __index__(self) -> int:
        return self.value

    def __float__(self) -> float:
        return float(self.value)

    def __bool__(  # type: ignore[override, unused-ignore]
        self,
    ) -> bool:
        return bool(self.value)


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/alg.Loc
class LocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("serial", ctypes.c_int64),
    )


@final
class Loc(ffi.ObjectRef):
    _type_ = _algebra.type("alg.Loc")
    Obj: ClassVar[Any] = LocObj
    __match_args__ = ("serial",)

    serial: Final[int] = _type_.field("serial")

    @_type_.constructor("explicit")
    def __init__(self, serial: ffi.IntLike = 0) -> None: ...

    @_algebra.special("alg.SameLoc")
    def __eq__(self, other: object) -> bool:
        ffi.native()

    def __hash__(self) -> int:
        return hash(self.serial)

    @staticmethod
    @_algebra.function("alg.NextLoc")
    def next() -> Loc:
        """A new location."""
        ffi.native()


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/alg.Loop
class LoopObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("kind", ctypes.c_int32),
        ("loc", ctypes.c_void_p),
        ("fallback", ctypes.c_ubyte * 16),
    )


@final
class Loop(ffi.ObjectRef):
    _type_ = _algebra.type("alg.Loop")
    Obj: ClassVar[Any] = LoopObj
    __match_args__ = ("kind", "loc", "fallback")

    loc: Loc = _type_.field("loc", not_none=True)
    kind: ffi.Field[LoopKind, LoopKind | ffi.IntLike] = _type_.field("kind", enum="alg.LoopKind")
    fallback: ffi.Field[LoopKind | None, LoopKind | ffi.IntLike | None] = _type_.field(
        "fallback", enum="alg.LoopKind"
    )

    @_type_.constructor("automatic")
    @ffi.checked(not_none="loc")
    def __init__(
        self,
        kind: LoopKind | ffi.IntLike,
        loc: Loc = _NEXT_LOC,
        fallback: LoopKind | ffi.IntLike | None = None,
    ) -> None: ...

    @overload
    @ffi.checked(not_none="where")
    def mark(self, where: Loc = _NEXT_LOC) -> str: ...

    @overload
    @ffi.checked(int8="by")
    def mark(  # type: ignore[overload-overlap, overload-cannot-match, unused-ignore]
        self,
        by: ffi.IntLike,
        serial: ffi.IntLike = _DEPTH,
    ) -> str: ...

    @_type_.overloaded("mark")
    def mark(self, *args: Any, **kwargs: Any) -> Any:
        ffi.native()


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/alg.LoopKind
@_tvm_ffi.enum("alg.LoopKind")
class LoopKind(enum.IntEnum):
    """How a loop runs."""

    SERIAL = 0
    PARALLEL = 1


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/alg.Table
class TableObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("items", ctypes.c_void_p),
        ("tags", ctypes.c_void_p),
    )


@final
class Table(ffi.ObjectRef):
    _type_ = _algebra.type("alg.Table")
    Obj: ClassVar[Any] = TableObj
    __match_args__ = ("items", "tags")

    items: Final[ffi.Map[str, int]] = _type_.field("items")
    tags: Final[ffi.Array[str]] = _type_.field("tags")

    __hash__: ClassVar[Any] = None

    @_type_.constructor("automatic")
    @ffi.checked(not_none="items tags")
    def __init__(
        self,
        items: Mapping[str, ffi.IntLike] = _EMPTY_MAP,
        tags: Sequence[str] = ("new",),
    ) -> None: ...

    @_algebra.special("alg.Get")
    def __getitem__(self, key: str, /) -> int:
        ffi.native()

    @_algebra.special("alg.Set")
    @ffi.checked(int8="value")
    def __setitem__(self, key: str, value: ffi.IntLike, /) -> None: ...

    @_algebra.special("alg.Count")
    def __contains__(self, key: str, /) -> bool:
        ffi.native()

    def __len__(self) -> int:
        return len(self.items)

    @_algebra.special("alg.Items")
    def __iter__(self) -> Iterator[str]:
        ffi.native()

    @_algebra.special("alg.Enter")
    def __enter__(self) -> Self:
        ffi.native()

    @_algebra.special("alg.Exit")
    def __exit__(self, *exception: object) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/alg
@_algebra.function("alg.Apply")
@ffi.checked(not_none="callee args loc")
def Apply(callee: Expr, args: Sequence[Expr | ffi.IntLike] = (), loc: Loc = _NEXT_LOC) -> Expr:
    ffi.native()


@_algebra.function("alg.Bits")
@ffi.checked(uint8="small", uint64="large")
def Bits(small: ffi.IntLike, large: ffi.IntLike) -> str:
    ffi.native()


@_algebra.function("alg.Count")
@ffi.checked(not_none="table")
def Count(table: Table, key: str) -> int:
    ffi.native()


@_algebra.function("alg.Depth")
def Depth() -> int:
    ffi.native()


@_algebra.function("alg.Enter")
@ffi.checked(not_none="table")
def Enter(table: Table, /) -> int:
    ffi.native()


@_algebra.function("alg.Exit")
@ffi.checked(not_none="table")
def Exit(table: Table, /) -> int:
    ffi.native()


@_algebra.function("alg.Get")
@ffi.checked(not_none="table")
def Get(table: Table, key: str) -> int:
    ffi.native()


@_algebra.function("alg.IsAbsent")
def IsAbsent(loc: Loc | None = _NEXT_LOC) -> bool:
    ffi.native()


@_algebra.function("alg.Items")
@ffi.checked(not_none="table")
def Items(table: Table) -> ffi.Map[str, int]:
    ffi.native()


@_algebra.function("alg.Kind")
@ffi.checked(int32="kind")
def Kind(kind: LoopKind | ffi.IntLike = 1) -> int:
    ffi.native()


@_algebra.function("alg.Length")
@ffi.checked(not_none="a")
def Length(a: Expr) -> int:
    ffi.native()


@_algebra.function("alg.NextLoc")
def NextLoc() -> Loc:
    ffi.native()


@_algebra.function("alg.OpNeg", lazy=True)
@ffi.checked(not_none="a loc")
def OpNeg(a: Expr, loc: Loc = _NEXT_LOC) -> Expr:
    ffi.native()


@_algebra.function("alg.SameLoc")
@ffi.checked(not_none="a b")
def SameLoc(a: Loc = _NEXT_LOC, b: Loc = _NEXT_LOC) -> bool:
    ffi.native()


@_algebra.function("alg.Set")
@ffi.checked(not_none="table", int8="value")
def Set(table: Table, key: str, value: ffi.IntLike) -> int:
    ffi.native()


@_algebra.function("alg.Var")
@ffi.checked(not_none="loc")
def Var(name: str, loc: Loc = _NEXT_LOC) -> Expr:
    ffi.native()


# tvm-ffi-stubgen(end)
