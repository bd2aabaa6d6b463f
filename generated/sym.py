"""Bindings for ``sym``."""

# tvm-ffi-stubgen(prefix): sym
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Final, TypeAlias, final

from stubgen import ffi

from . import _package
from .ir import Expr

if TYPE_CHECKING:
    from .ir import Range, Var

    ExprLike: TypeAlias = "Expr | float | str"

_tvm_tirx_compiler = _package.library("tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler")
# isort: on
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.Analyzer
class AnalyzerObj(ctypes.Structure):
    """The header of ``sym.Analyzer``.

    The layout is opaque: it has hidden members or a vtable (88 of 112 bytes).
    """

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class Analyzer(ffi.ObjectRef):
    """The native type ``sym.Analyzer``."""

    _type_ = _tvm_tirx_compiler.type("sym.Analyzer")
    Obj: ClassVar[Any] = AnalyzerObj

    @_type_.constructor("function")
    def __init__(self) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.CanonicalExpr
class CanonicalExprObj(ctypes.Structure):
    """The header of ``sym.CanonicalExpr``.

    The layout is opaque: its size is not registered.
    """

    _fields_ = (("_header_", ffi.ObjectHeader),)


class CanonicalExpr(Expr):
    """The native type ``sym.CanonicalExpr``."""

    _type_ = _tvm_tirx_compiler.type("sym.CanonicalExpr")
    Obj: ClassVar[Any] = CanonicalExprObj


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.SplitExpr
class SplitExprObj(ctypes.Structure):
    """The header of ``sym.SplitExpr``.

    The layout is opaque: its size is not registered.
    """

    _fields_ = (("_header_", ffi.ObjectHeader),)


class SplitExpr(CanonicalExpr):
    """The native type ``sym.SplitExpr``."""

    _type_ = _tvm_tirx_compiler.type("sym.SplitExpr")
    Obj: ClassVar[Any] = SplitExprObj


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.SumExpr
class SumExprObj(ctypes.Structure):
    """The header of ``sym.SumExpr``.

    The layout is opaque: its size is not registered.
    """

    _fields_ = (("_header_", ffi.ObjectHeader),)


class SumExpr(CanonicalExpr):
    """The native type ``sym.SumExpr``."""

    _type_ = _tvm_tirx_compiler.type("sym.SumExpr")
    Obj: ClassVar[Any] = SumExprObj


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.ConstIntBound
class ConstIntBoundObj(ctypes.Structure):
    """Memory layout of ``sym.ConstIntBound``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("min_value", ctypes.c_int64),
        ("max_value", ctypes.c_int64),
    )


@final
class ConstIntBound(ffi.ObjectRef):
    """The native type ``sym.ConstIntBound``."""

    _type_ = _tvm_tirx_compiler.type("sym.ConstIntBound")
    Obj: ClassVar[Any] = ConstIntBoundObj
    __match_args__ = ("min_value", "max_value")

    min_value: Final[int] = _type_.field("min_value")
    max_value: Final[int] = _type_.field("max_value")

    @_type_.constructor("function")
    def __init__(self, arg0: int, arg1: int, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.Constraint
class ConstraintObj(ctypes.Structure):
    """Memory layout of ``sym.Constraint``."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


class Constraint(ffi.ObjectRef):
    """The native type ``sym.Constraint``."""

    _type_ = _tvm_tirx_compiler.type("sym.Constraint")
    Obj: ClassVar[Any] = ConstraintObj

    @_type_.constructor("automatic")
    def __init__(self) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.BindingConstraint
class BindingConstraintObj(ctypes.Structure):
    """Memory layout of ``sym.BindingConstraint``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("var", ctypes.c_void_p),
        ("value", ctypes.c_void_p),
    )


@final
class BindingConstraint(Constraint):
    """The native type ``sym.BindingConstraint``."""

    _type_ = _tvm_tirx_compiler.type("sym.BindingConstraint")
    Obj: ClassVar[Any] = BindingConstraintObj
    __match_args__ = ("var", "value")

    var: Final[Var] = _type_.field("var")
    value: Final[Expr] = _type_.field("value")

    @_type_.constructor("function")
    def __init__(self, var: Var, expr: ExprLike, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.PredicateConstraint
class PredicateConstraintObj(ctypes.Structure):
    """Memory layout of ``sym.PredicateConstraint``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("condition", ctypes.c_void_p),
        ("assume_always", ctypes.c_bool),
    )


@final
class PredicateConstraint(Constraint):
    """The native type ``sym.PredicateConstraint``."""

    _type_ = _tvm_tirx_compiler.type("sym.PredicateConstraint")
    Obj: ClassVar[Any] = PredicateConstraintObj
    __match_args__ = ("condition", "assume_always")

    condition: Final[Expr] = _type_.field("condition")
    assume_always: Final[bool] = _type_.field("assume_always")

    @_type_.constructor("function")
    def __init__(self, *args: Any) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.RangeConstraint
class RangeConstraintObj(ctypes.Structure):
    """Memory layout of ``sym.RangeConstraint``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("var", ctypes.c_void_p),
        ("range", ctypes.c_void_p),
    )


@final
class RangeConstraint(Constraint):
    """The native type ``sym.RangeConstraint``."""

    _type_ = _tvm_tirx_compiler.type("sym.RangeConstraint")
    Obj: ClassVar[Any] = RangeConstraintObj
    __match_args__ = ("var", "range")

    var: Final[Var] = _type_.field("var")
    range: Final[Range] = _type_.field("range")

    @_type_.constructor("function")
    def __init__(self, var: Var, range: Range, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.ConstraintContext
class ConstraintContextObj(ctypes.Structure):
    """The header of ``sym.ConstraintContext``.

    The layout is opaque: it has hidden members or a vtable (24 of 48 bytes).
    """

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class ConstraintContext(ffi.ObjectRef):
    """The native type ``sym.ConstraintContext``."""

    _type_ = _tvm_tirx_compiler.type("sym.ConstraintContext")
    Obj: ClassVar[Any] = ConstraintContextObj

    @_type_.constructor("function")
    def __init__(self, constraint_context: ConstraintContext | None, arg: int, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.IntSet
class IntSetObj(ctypes.Structure):
    """The header of ``sym.IntSet``.

    The layout is opaque: its size is not registered.
    """

    _fields_ = (("_header_", ffi.ObjectHeader),)


class IntSet(ffi.ObjectRef):
    """The native type ``sym.IntSet``."""

    _type_ = _tvm_tirx_compiler.type("sym.IntSet")
    Obj: ClassVar[Any] = IntSetObj


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.IntervalSet
class IntervalSetObj(ctypes.Structure):
    """Memory layout of ``sym.IntervalSet``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("min_value", ctypes.c_void_p),
        ("max_value", ctypes.c_void_p),
    )


@final
class IntervalSet(IntSet):
    """The native type ``sym.IntervalSet``."""

    _type_ = _tvm_tirx_compiler.type("sym.IntervalSet")
    Obj: ClassVar[Any] = IntervalSetObj
    __match_args__ = ("min_value", "max_value")

    min_value: Final[Expr] = _type_.field("min_value")
    max_value: Final[Expr] = _type_.field("max_value")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.IterMapExpr
class IterMapExprObj(ctypes.Structure):
    """The header of ``sym.IterMapExpr``.

    The layout is opaque: its size is not registered.
    """

    _fields_ = (("_header_", ffi.ObjectHeader),)


class IterMapExpr(Expr):
    """The native type ``sym.IterMapExpr``."""

    _type_ = _tvm_tirx_compiler.type("sym.IterMapExpr")
    Obj: ClassVar[Any] = IterMapExprObj


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.IterSplitExpr
class IterSplitExprObj(ctypes.Structure):
    """Memory layout of ``sym.IterSplitExpr``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("source", ctypes.c_void_p),
        ("lower_factor", ctypes.c_void_p),
        ("extent", ctypes.c_void_p),
        ("scale", ctypes.c_void_p),
    )


@final
class IterSplitExpr(IterMapExpr):
    """The native type ``sym.IterSplitExpr``."""

    _type_ = _tvm_tirx_compiler.type("sym.IterSplitExpr")
    Obj: ClassVar[Any] = IterSplitExprObj
    __match_args__ = ("loc", "ty", "source", "lower_factor", "extent", "scale")

    source: Final[IterMark] = _type_.field("source")
    lower_factor: Final[Expr] = _type_.field("lower_factor")
    extent: Final[Expr] = _type_.field("extent")
    scale: Final[Expr] = _type_.field("scale")

    @_type_.constructor("function")
    def __init__(
        self, iter_mark: IterMark, expr1: ExprLike, expr2: ExprLike, expr3: ExprLike, /
    ) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.IterSumExpr
class IterSumExprObj(ctypes.Structure):
    """Memory layout of ``sym.IterSumExpr``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("args", ctypes.c_void_p),
        ("base", ctypes.c_void_p),
    )


@final
class IterSumExpr(IterMapExpr):
    """The native type ``sym.IterSumExpr``."""

    _type_ = _tvm_tirx_compiler.type("sym.IterSumExpr")
    Obj: ClassVar[Any] = IterSumExprObj
    __match_args__ = ("loc", "ty", "args", "base")

    args: Final[ffi.Array[IterSplitExpr]] = _type_.field("args")
    base: Final[Expr] = _type_.field("base")

    @_type_.constructor("function")
    def __init__(self, arg: Sequence[IterSplitExpr], expr: ExprLike, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.IterMapResult
class IterMapResultObj(ctypes.Structure):
    """Memory layout of ``sym.IterMapResult``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("indices", ctypes.c_void_p),
        ("errors", ctypes.c_void_p),
        ("padding_predicate", ctypes.c_void_p),
    )


@final
class IterMapResult(ffi.ObjectRef):
    """The native type ``sym.IterMapResult``."""

    _type_ = _tvm_tirx_compiler.type("sym.IterMapResult")
    Obj: ClassVar[Any] = IterMapResultObj
    __match_args__ = ("indices", "errors", "padding_predicate")

    indices: Final[ffi.Array[IterSumExpr]] = _type_.field("indices")
    errors: Final[ffi.Array[str]] = _type_.field("errors")
    padding_predicate: Final[Expr | None] = _type_.field("padding_predicate")

    @_type_.constructor("automatic")
    def __init__(
        self,
        indices: Sequence[IterSumExpr],
        errors: Sequence[str],
        padding_predicate: ExprLike | None,
    ) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.IterMark
class IterMarkObj(ctypes.Structure):
    """Memory layout of ``sym.IterMark``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source", ctypes.c_void_p),
        ("extent", ctypes.c_void_p),
    )


@final
class IterMark(ffi.ObjectRef):
    """The native type ``sym.IterMark``."""

    _type_ = _tvm_tirx_compiler.type("sym.IterMark")
    Obj: ClassVar[Any] = IterMarkObj
    __match_args__ = ("source", "extent")

    source: Final[Expr] = _type_.field("source")
    extent: Final[Expr] = _type_.field("extent")

    @_type_.constructor("function")
    def __init__(self, expr0: ExprLike, expr1: ExprLike, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.ModularSet
class ModularSetObj(ctypes.Structure):
    """Memory layout of ``sym.ModularSet``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("coeff", ctypes.c_int64),
        ("base", ctypes.c_int64),
    )


@final
class ModularSet(ffi.ObjectRef):
    """The native type ``sym.ModularSet``."""

    _type_ = _tvm_tirx_compiler.type("sym.ModularSet")
    Obj: ClassVar[Any] = ModularSetObj
    __match_args__ = ("coeff", "base")

    coeff: Final[int] = _type_.field("coeff")
    base: Final[int] = _type_.field("base")

    @_type_.constructor("function")
    def __init__(self, arg0: int, arg1: int, /) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.RewriteSimplifierStats
class RewriteSimplifierStatsObj(ctypes.Structure):
    """Memory layout of ``sym.RewriteSimplifierStats``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("nodes_visited", ctypes.c_int64),
        ("constraints_entered", ctypes.c_int64),
        ("rewrites_attempted", ctypes.c_int64),
        ("rewrites_performed", ctypes.c_int64),
        ("max_recursive_depth", ctypes.c_int64),
        ("num_recursive_rewrites", ctypes.c_int64),
    )


@final
class RewriteSimplifierStats(ffi.ObjectRef):
    """The native type ``sym.RewriteSimplifierStats``."""

    _type_ = _tvm_tirx_compiler.type("sym.RewriteSimplifierStats")
    Obj: ClassVar[Any] = RewriteSimplifierStatsObj
    __match_args__ = (
        "nodes_visited",
        "constraints_entered",
        "rewrites_attempted",
        "rewrites_performed",
        "max_recursive_depth",
        "num_recursive_rewrites",
    )

    nodes_visited: Final[int] = _type_.field("nodes_visited")
    constraints_entered: Final[int] = _type_.field("constraints_entered")
    rewrites_attempted: Final[int] = _type_.field("rewrites_attempted")
    rewrites_performed: Final[int] = _type_.field("rewrites_performed")
    max_recursive_depth: Final[int] = _type_.field("max_recursive_depth")
    num_recursive_rewrites: Final[int] = _type_.field("num_recursive_rewrites")

    @_type_.constructor("automatic")
    def __init__(
        self,
        nodes_visited: int,
        constraints_entered: int,
        rewrites_attempted: int,
        rewrites_performed: int,
        max_recursive_depth: int,
        num_recursive_rewrites: int,
    ) -> None: ...


# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/sym
@_tvm_tirx_compiler.function("sym.AnalyzerCanProve")
def AnalyzerCanProve(analyzer: Analyzer, expr: ExprLike, arg: int, /) -> bool:
    """Call ``sym.AnalyzerCanProve``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerCanProveEqual")
def AnalyzerCanProveEqual(analyzer: Analyzer, expr1: ExprLike, expr2: ExprLike, /) -> bool:
    """Call ``sym.AnalyzerCanProveEqual``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerCanonicalSimplify")
def AnalyzerCanonicalSimplify(analyzer: Analyzer, expr: ExprLike, /) -> Expr:
    """Call ``sym.AnalyzerCanonicalSimplify``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerClone")
def AnalyzerClone(analyzer: Analyzer, /) -> Analyzer:
    """Call ``sym.AnalyzerClone``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerConstIntBound")
def AnalyzerConstIntBound(analyzer: Analyzer, expr: ExprLike, /) -> ConstIntBound:
    """Call ``sym.AnalyzerConstIntBound``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerConstIntBoundIsBound")
def AnalyzerConstIntBoundIsBound(analyzer: Analyzer, var: Var, /) -> bool:
    """Call ``sym.AnalyzerConstIntBoundIsBound``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerEnterAllowUintAsIndex")
def AnalyzerEnterAllowUintAsIndex() -> ffi.Function:
    """Call ``sym.AnalyzerEnterAllowUintAsIndex``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerGetConstraintContext")
def AnalyzerGetConstraintContext(analyzer: Analyzer, /) -> ConstraintContext:
    """Call ``sym.AnalyzerGetConstraintContext``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerGetRewriteSimplifyStats")
def AnalyzerGetRewriteSimplifyStats(analyzer: Analyzer, /) -> ffi.ObjectRef:
    """Call ``sym.AnalyzerGetRewriteSimplifyStats``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerGetSMTLIB2")
def AnalyzerGetSMTLIB2(analyzer: Analyzer, expr: ExprLike | None, /) -> str:
    """Call ``sym.AnalyzerGetSMTLIB2``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerGetZ3Stats")
def AnalyzerGetZ3Stats(analyzer: Analyzer, /) -> str:
    """Call ``sym.AnalyzerGetZ3Stats``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerIntSet")
def AnalyzerIntSet(
    analyzer: Analyzer, expr: ExprLike, arg: Mapping[Var, IntSet] | None, /
) -> IntSet:
    """Call ``sym.AnalyzerIntSet``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerIsZ3Enabled")
def AnalyzerIsZ3Enabled(analyzer: Analyzer, /) -> bool:
    """Call ``sym.AnalyzerIsZ3Enabled``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerModularSet")
def AnalyzerModularSet(analyzer: Analyzer, expr: ExprLike, /) -> ModularSet:
    """Call ``sym.AnalyzerModularSet``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerResetRewriteSimplifyStats")
def AnalyzerResetRewriteSimplifyStats(analyzer: Analyzer, /) -> None:
    """Call ``sym.AnalyzerResetRewriteSimplifyStats``."""


@_tvm_tirx_compiler.function("sym.AnalyzerRewriteSimplify")
def AnalyzerRewriteSimplify(analyzer: Analyzer, expr: ExprLike, /) -> Expr:
    """Call ``sym.AnalyzerRewriteSimplify``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerSetMaximumRewriteSteps")
def AnalyzerSetMaximumRewriteSteps(analyzer: Analyzer, arg: int, /) -> None:
    """Call ``sym.AnalyzerSetMaximumRewriteSteps``."""


@_tvm_tirx_compiler.function("sym.AnalyzerSetZ3RLimit")
def AnalyzerSetZ3RLimit(analyzer: Analyzer, arg: int, /) -> None:
    """Call ``sym.AnalyzerSetZ3RLimit``."""


@_tvm_tirx_compiler.function("sym.AnalyzerSetZ3TimeoutMs")
def AnalyzerSetZ3TimeoutMs(analyzer: Analyzer, arg: int, /) -> None:
    """Call ``sym.AnalyzerSetZ3TimeoutMs``."""


@_tvm_tirx_compiler.function("sym.AnalyzerSimplify")
def AnalyzerSimplify(analyzer: Analyzer, expr: ExprLike, arg: int, /) -> Expr:
    """Call ``sym.AnalyzerSimplify``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerSyncConstraintContext")
def AnalyzerSyncConstraintContext(
    analyzer: Analyzer, constraint_context: ConstraintContext, /
) -> None:
    """Call ``sym.AnalyzerSyncConstraintContext``."""


@_tvm_tirx_compiler.function("sym.AnalyzerTryCompare")
def AnalyzerTryCompare(analyzer: Analyzer, expr1: ExprLike, expr2: ExprLike, /) -> int:
    """Call ``sym.AnalyzerTryCompare``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.ConstraintContextAppend")
def ConstraintContextAppend(
    constraint_context: ConstraintContext, constraint: Constraint, /
) -> None:
    """Call ``sym.ConstraintContextAppend``."""


@_tvm_tirx_compiler.function("sym.ConstraintContextGetLocal")
def ConstraintContextGetLocal(constraint_context: ConstraintContext, arg: int, /) -> Constraint:
    """Call ``sym.ConstraintContextGetLocal``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.ConstraintContextGetParent")
def ConstraintContextGetParent(
    constraint_context: ConstraintContext, /
) -> ffi.Array[ConstraintContext | int | None]:
    """Call ``sym.ConstraintContextGetParent``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.ConstraintContextLocalSize")
def ConstraintContextLocalSize(constraint_context: ConstraintContext, /) -> int:
    """Call ``sym.ConstraintContextLocalSize``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.ConstraintContextSnapshot")
def ConstraintContextSnapshot(constraint_context: ConstraintContext, /) -> ConstraintContext:
    """Call ``sym.ConstraintContextSnapshot``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.DeduceBound")
def DeduceBound(
    expr0: ExprLike, expr1: ExprLike, arg2: Mapping[Var, IntSet], arg3: Mapping[Var, IntSet], /
) -> IntSet:
    """Call ``sym.DeduceBound``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.DetectIterMap")
def DetectIterMap(
    arg0: Sequence[ExprLike],
    arg1: Mapping[Var, Range],
    expr: ExprLike,
    arg3: int,
    analyzer: Analyzer | None,
    arg5: bool,
    /,
) -> ffi.ObjectRef:
    """Call ``sym.DetectIterMap``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.EstimateRegionLowerBound")
def EstimateRegionLowerBound(
    arg0: Sequence[Range], arg1: Mapping[Var, Range], expr: ExprLike, analyzer: Analyzer | None, /
) -> ffi.Array[IntSet] | None:
    """Call ``sym.EstimateRegionLowerBound``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.EstimateRegionStrictBound")
def EstimateRegionStrictBound(
    arg0: Sequence[Range], arg1: Mapping[Var, Range], expr: ExprLike, analyzer: Analyzer | None, /
) -> ffi.Array[IntSet] | None:
    """Call ``sym.EstimateRegionStrictBound``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.EstimateRegionUpperBound")
def EstimateRegionUpperBound(
    arg0: Sequence[Range], arg1: Mapping[Var, Range], expr: ExprLike, analyzer: Analyzer | None, /
) -> ffi.Array[IntSet] | None:
    """Call ``sym.EstimateRegionUpperBound``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.IntSetIsEverything")
def IntSetIsEverything(int_set: IntSet, /) -> bool:
    """Call ``sym.IntSetIsEverything``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.IntSetIsNothing")
def IntSetIsNothing(int_set: IntSet, /) -> bool:
    """Call ``sym.IntSetIsNothing``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.IntSetSinglePoint")
def IntSetSinglePoint(expr: ExprLike, /) -> IntSet:
    """Call ``sym.IntSetSinglePoint``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.IntSetVector")
def IntSetVector(expr: ExprLike, /) -> IntSet:
    """Call ``sym.IntSetVector``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.InverseAffineIterMap")
def InverseAffineIterMap(
    arg0: Sequence[IterSumExpr], arg1: Sequence[ExprLike], /
) -> ffi.Map[Var, Expr]:
    """Call ``sym.InverseAffineIterMap``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.IterMapSimplify")
def IterMapSimplify(
    arg0: Sequence[ExprLike],
    arg1: Mapping[Var, Range],
    expr: ExprLike,
    arg3: int,
    analyzer: Analyzer | None,
    arg5: bool,
    /,
) -> ffi.Array[Expr]:
    """Call ``sym.IterMapSimplify``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.NegInf")
def NegInf() -> Expr:
    """Call ``sym.NegInf``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.NormalizeIterMapToExpr")
def NormalizeIterMapToExpr(expr: ExprLike, /) -> Expr:
    """Call ``sym.NormalizeIterMapToExpr``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.NormalizeToIterSum")
def NormalizeToIterSum(
    expr: ExprLike, arg: Mapping[Var, Range], analyzer: Analyzer | None, /
) -> IterSumExpr:
    """Call ``sym.NormalizeToIterSum``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.PosInf")
def PosInf() -> Expr:
    """Call ``sym.PosInf``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.SubspaceDivide")
def SubspaceDivide(
    arg0: Sequence[ExprLike],
    arg1: Mapping[Var, Range],
    arg2: Sequence[Var],
    expr: ExprLike,
    arg4: int,
    analyzer: Analyzer | None,
    arg6: bool,
    /,
) -> ffi.Array[ffi.Array[IterMark]]:
    """Call ``sym.SubspaceDivide``."""
    ffi.native()


@_tvm_tirx_compiler.function("sym.UnionLowerBound")
def UnionLowerBound(arg: Sequence[IntSet], /) -> IntSet:
    """Call ``sym.UnionLowerBound``."""
    ffi.native()


# tvm-ffi-stubgen(end)
