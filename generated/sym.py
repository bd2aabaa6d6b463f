"""Bindings for ``sym``."""

# tvm-ffi-stubgen(prefix): sym
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
import enum
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Final, ForwardRef, Literal, TypeAlias, final

from stubgen import ffi

from . import _package
from .ir import Expr

if TYPE_CHECKING:
    from . import ir

    ExprLike: TypeAlias = "ir.Expr | ffi.FloatLike | str"
    IterMapLevelLike: TypeAlias = (
        "IterMapLevel | Literal['bijective', 'surjective', 'nocheck', 'Bijective', 'Surjective', 'NoCheck'] | ffi.IntLike"
    )
else:
    ir = ffi.lazy_module(".ir", __package__)
    ExprLike = ForwardRef("ir.Expr | ffi.FloatLike | str", module=__name__)
    IterMapLevelLike = ForwardRef(
        "IterMapLevel | Literal['bijective', 'surjective', 'nocheck', 'Bijective', 'Surjective', 'NoCheck'] | ffi.IntLike",
        module=__name__,
    )

_tvm_ffi = _package.library()
_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
# isort: on
# stubgen checksum: bc588a76
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.Analyzer
class AnalyzerObj(ctypes.Structure):
    """The layout is opaque: it has hidden members or a vtable (88 of 112 bytes)."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class Analyzer(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("sym.Analyzer")
    Obj: ClassVar[Any] = AnalyzerObj

    @_type_.constructor("function")
    def __init__(self) -> None: ...


# stubgen checksum: 55b418bf
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.CanonicalExpr
class CanonicalExprObj(ctypes.Structure):
    """The layout is opaque: its size is not registered."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


class CanonicalExpr(Expr):
    _type_ = _tvm_tirx_compiler.type("sym.CanonicalExpr")
    Obj: ClassVar[Any] = CanonicalExprObj
    __match_args__ = ("loc", "ty")


# stubgen checksum: ec099a3e
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.SplitExpr
class SplitExprObj(ctypes.Structure):
    """The layout is opaque: its size is not registered."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


class SplitExpr(CanonicalExpr):
    _type_ = _tvm_tirx_compiler.type("sym.SplitExpr")
    Obj: ClassVar[Any] = SplitExprObj
    __match_args__ = ("loc", "ty")


# stubgen checksum: 8d3855ec
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.SumExpr
class SumExprObj(ctypes.Structure):
    """The layout is opaque: its size is not registered."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


class SumExpr(CanonicalExpr):
    _type_ = _tvm_tirx_compiler.type("sym.SumExpr")
    Obj: ClassVar[Any] = SumExprObj
    __match_args__ = ("loc", "ty")


# stubgen checksum: 0e4fb66b
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.ConstIntBound
class ConstIntBoundObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("min_value", ctypes.c_int64),
        ("max_value", ctypes.c_int64),
    )


@final
class ConstIntBound(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("sym.ConstIntBound")
    Obj: ClassVar[Any] = ConstIntBoundObj
    __match_args__ = ("min_value", "max_value")

    min_value: Final[int] = _type_.field("min_value")
    max_value: Final[int] = _type_.field("max_value")

    @_type_.constructor("function")
    def __init__(self, min_value: ffi.IntLike, max_value: ffi.IntLike) -> None: ...


# stubgen checksum: 67a36576
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.Constraint
class ConstraintObj(ctypes.Structure):
    _fields_ = (("_header_", ffi.ObjectHeader),)


class Constraint(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("sym.Constraint")
    Obj: ClassVar[Any] = ConstraintObj

    @_type_.constructor("automatic")
    def __init__(self) -> None: ...


# stubgen checksum: f298beaa
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.BindingConstraint
class BindingConstraintObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("var", ctypes.c_void_p),
        ("value", ctypes.c_void_p),
    )


@final
class BindingConstraint(Constraint):
    _type_ = _tvm_tirx_compiler.type("sym.BindingConstraint")
    Obj: ClassVar[Any] = BindingConstraintObj
    __match_args__ = ("var", "value")

    var: Final[ir.Var] = _type_.field("var")
    value: Final[ir.Expr] = _type_.field("value")

    @_type_.constructor("function")
    @ffi.checked(not_none="var value")
    def __init__(self, var: ir.Var, value: ExprLike) -> None: ...


# stubgen checksum: a059527c
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.PredicateConstraint
class PredicateConstraintObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("condition", ctypes.c_void_p),
        ("assume_always", ctypes.c_bool),
    )


@final
class PredicateConstraint(Constraint):
    _type_ = _tvm_tirx_compiler.type("sym.PredicateConstraint")
    Obj: ClassVar[Any] = PredicateConstraintObj
    __match_args__ = ()

    condition: Final[ir.Expr] = _type_.field("condition")
    assume_always: Final[bool] = _type_.field("assume_always")

    @_type_.constructor("function")
    def __init__(self, *args: Any) -> None: ...


# stubgen checksum: 9730b932
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.RangeConstraint
class RangeConstraintObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("var", ctypes.c_void_p),
        ("range", ctypes.c_void_p),
    )


@final
class RangeConstraint(Constraint):
    _type_ = _tvm_tirx_compiler.type("sym.RangeConstraint")
    Obj: ClassVar[Any] = RangeConstraintObj
    __match_args__ = ("var",)

    var: Final[ir.Var] = _type_.field("var")
    range: Final[ir.Range] = _type_.field("range")

    @_type_.constructor("function")
    @ffi.checked(not_none="var domain")
    def __init__(self, var: ir.Var, domain: ir.Range) -> None: ...


# stubgen checksum: 8ad6547f
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.ConstraintContext
class ConstraintContextObj(ctypes.Structure):
    """The layout is opaque: it has hidden members or a vtable (24 of 48 bytes)."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class ConstraintContext(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("sym.ConstraintContext")
    Obj: ClassVar[Any] = ConstraintContextObj

    @_type_.constructor("function")
    def __init__(
        self, parent: ConstraintContext | None = None, parent_local_prefix: ffi.IntLike = 0
    ) -> None: ...


# stubgen checksum: b8afb26c
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.IntSet
class IntSetObj(ctypes.Structure):
    """The layout is opaque: its size is not registered."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


class IntSet(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("sym.IntSet")
    Obj: ClassVar[Any] = IntSetObj


# stubgen checksum: 62be2a40
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.IntervalSet
class IntervalSetObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("min_value", ctypes.c_void_p),
        ("max_value", ctypes.c_void_p),
    )


@final
class IntervalSet(IntSet):
    _type_ = _tvm_tirx_compiler.type("sym.IntervalSet")
    Obj: ClassVar[Any] = IntervalSetObj
    __match_args__ = ("min_value", "max_value")

    min_value: Final[ir.Expr] = _type_.field("min_value")
    max_value: Final[ir.Expr] = _type_.field("max_value")

    @_type_.constructor("function")
    @ffi.checked(not_none="min_value max_value")
    def __init__(self, min_value: ExprLike, max_value: ExprLike) -> None: ...


# stubgen checksum: 6e633ad0
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.IterMapExpr
class IterMapExprObj(ctypes.Structure):
    """The layout is opaque: its size is not registered."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


class IterMapExpr(Expr):
    _type_ = _tvm_tirx_compiler.type("sym.IterMapExpr")
    Obj: ClassVar[Any] = IterMapExprObj
    __match_args__ = ("loc", "ty")


# stubgen checksum: 16696ab3
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.IterSplitExpr
class IterSplitExprObj(ctypes.Structure):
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
    _type_ = _tvm_tirx_compiler.type("sym.IterSplitExpr")
    Obj: ClassVar[Any] = IterSplitExprObj
    __match_args__ = ("source", "lower_factor", "extent", "scale")

    source: Final[IterMark] = _type_.field("source")
    lower_factor: Final[ir.Expr] = _type_.field("lower_factor")
    extent: Final[ir.Expr] = _type_.field("extent")
    scale: Final[ir.Expr] = _type_.field("scale")

    @_type_.constructor("function")
    @ffi.checked(not_none="source lower_factor extent scale")
    def __init__(
        self, source: IterMark, lower_factor: ExprLike, extent: ExprLike, scale: ExprLike
    ) -> None: ...


# stubgen checksum: 8eb61732
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.IterSumExpr
class IterSumExprObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("args", ctypes.c_void_p),
        ("base", ctypes.c_void_p),
    )


@final
class IterSumExpr(IterMapExpr):
    _type_ = _tvm_tirx_compiler.type("sym.IterSumExpr")
    Obj: ClassVar[Any] = IterSumExprObj
    __match_args__ = ("args", "base")

    args: Final[ffi.Array[IterSplitExpr]] = _type_.field("args")
    base: Final[ir.Expr] = _type_.field("base")

    @_type_.constructor("function")
    @ffi.checked(not_none="args[] base")
    def __init__(self, args: Sequence[IterSplitExpr], base: ExprLike) -> None: ...


# stubgen checksum: ae7e7755
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.IterMapResult
class IterMapResultObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("indices", ctypes.c_void_p),
        ("errors", ctypes.c_void_p),
        ("padding_predicate", ctypes.c_void_p),
    )


@final
class IterMapResult(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("sym.IterMapResult")
    Obj: ClassVar[Any] = IterMapResultObj
    __match_args__ = ("indices", "errors", "padding_predicate")

    indices: Final[ffi.Array[IterSumExpr]] = _type_.field("indices")
    errors: Final[ffi.Array[str]] = _type_.field("errors")
    padding_predicate: Final[ir.Expr | None] = _type_.field("padding_predicate")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="indices[]")
    def __init__(
        self,
        indices: Sequence[IterSumExpr],
        errors: Sequence[str],
        padding_predicate: ExprLike | None,
    ) -> None: ...


# stubgen checksum: de2b7058
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.IterMark
class IterMarkObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source", ctypes.c_void_p),
        ("extent", ctypes.c_void_p),
    )


@final
class IterMark(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("sym.IterMark")
    Obj: ClassVar[Any] = IterMarkObj
    __match_args__ = ("source", "extent")

    source: Final[ir.Expr] = _type_.field("source")
    extent: Final[ir.Expr] = _type_.field("extent")

    @_type_.constructor("function")
    @ffi.checked(not_none="source extent")
    def __init__(self, source: ExprLike, extent: ExprLike) -> None: ...


# stubgen checksum: 0b62507b
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.ModularSet
class ModularSetObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("coeff", ctypes.c_int64),
        ("base", ctypes.c_int64),
    )


@final
class ModularSet(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("sym.ModularSet")
    Obj: ClassVar[Any] = ModularSetObj
    __match_args__ = ("coeff", "base")

    coeff: Final[int] = _type_.field("coeff")
    base: Final[int] = _type_.field("base")

    @_type_.constructor("function")
    def __init__(self, coeff: ffi.IntLike, base: ffi.IntLike) -> None: ...


# stubgen checksum: 83abd07e
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.RewriteSimplifierStats
class RewriteSimplifierStatsObj(ctypes.Structure):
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
        nodes_visited: ffi.IntLike,
        constraints_entered: ffi.IntLike,
        rewrites_attempted: ffi.IntLike,
        rewrites_performed: ffi.IntLike,
        max_recursive_depth: ffi.IntLike,
        num_recursive_rewrites: ffi.IntLike,
    ) -> None: ...


# stubgen checksum: 45a264bf
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/sym.IterMapLevel
@_tvm_ffi.enum("sym.IterMapLevel")
class IterMapLevel(enum.IntEnum):
    """How strictly an iteration map is checked."""

    Bijective = 0
    Surjective = 1
    NoCheck = 3


# stubgen checksum: cca3ea81
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/sym
@_tvm_tirx_compiler.function("sym.AnalyzerCanProve")
@ffi.checked(not_none="analyzer expr")
def AnalyzerCanProve(analyzer: Analyzer, expr: ExprLike, strength: ffi.IntLike) -> bool:
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerCanProveEqual")
@ffi.checked(not_none="analyzer lhs rhs")
def AnalyzerCanProveEqual(analyzer: Analyzer, lhs: ExprLike, rhs: ExprLike) -> bool:
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerCanonicalSimplify")
@ffi.checked(not_none="analyzer expr")
def AnalyzerCanonicalSimplify(analyzer: Analyzer, expr: ExprLike) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerClone")
@ffi.checked(not_none="analyzer")
def AnalyzerClone(analyzer: Analyzer) -> Analyzer:
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerConstIntBound")
@ffi.checked(not_none="analyzer expr")
def AnalyzerConstIntBound(analyzer: Analyzer, expr: ExprLike) -> ConstIntBound:
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerConstIntBoundIsBound")
@ffi.checked(not_none="analyzer var")
def AnalyzerConstIntBoundIsBound(analyzer: Analyzer, var: ir.Var) -> bool:
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerEnterAllowUintAsIndex")
def AnalyzerEnterAllowUintAsIndex() -> ffi.Function:
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerGetConstraintContext")
@ffi.checked(not_none="analyzer")
def AnalyzerGetConstraintContext(analyzer: Analyzer, /) -> ConstraintContext:
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerGetRewriteSimplifyStats")
@ffi.checked(not_none="analyzer")
def AnalyzerGetRewriteSimplifyStats(analyzer: Analyzer) -> ffi.ObjectRef:
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerGetSMTLIB2")
@ffi.checked(not_none="analyzer")
def AnalyzerGetSMTLIB2(analyzer: Analyzer, expr: ExprLike | None = None) -> str:
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerGetZ3Stats")
@ffi.checked(not_none="analyzer")
def AnalyzerGetZ3Stats(analyzer: Analyzer) -> str:
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerIntSet")
@ffi.checked(not_none="analyzer expr dom_map[key] dom_map[value]")
def AnalyzerIntSet(
    analyzer: Analyzer, expr: ExprLike, dom_map: Mapping[ir.Var, IntSet] | None = None
) -> IntSet:
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerIsZ3Enabled")
@ffi.checked(not_none="analyzer")
def AnalyzerIsZ3Enabled(analyzer: Analyzer) -> bool:
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerModularSet")
@ffi.checked(not_none="analyzer expr")
def AnalyzerModularSet(analyzer: Analyzer, expr: ExprLike) -> ModularSet:
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerResetRewriteSimplifyStats")
@ffi.checked(not_none="analyzer")
def AnalyzerResetRewriteSimplifyStats(analyzer: Analyzer) -> None: ...


@_tvm_tirx_compiler.function("sym.AnalyzerRewriteSimplify")
@ffi.checked(not_none="analyzer expr")
def AnalyzerRewriteSimplify(analyzer: Analyzer, expr: ExprLike) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerSetMaximumRewriteSteps")
@ffi.checked(not_none="analyzer")
def AnalyzerSetMaximumRewriteSteps(analyzer: Analyzer, maximum: ffi.IntLike) -> None: ...


@_tvm_tirx_compiler.function("sym.AnalyzerSetZ3RLimit")
@ffi.checked(not_none="analyzer")
def AnalyzerSetZ3RLimit(analyzer: Analyzer, rlimit: ffi.IntLike) -> None: ...


@_tvm_tirx_compiler.function("sym.AnalyzerSetZ3TimeoutMs")
@ffi.checked(not_none="analyzer")
def AnalyzerSetZ3TimeoutMs(analyzer: Analyzer, timeout_ms: ffi.IntLike) -> None: ...


@_tvm_tirx_compiler.function("sym.AnalyzerSimplify")
@ffi.checked(not_none="analyzer expr")
def AnalyzerSimplify(analyzer: Analyzer, expr: ExprLike, steps: ffi.IntLike = 2) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("sym.AnalyzerSyncConstraintContext")
@ffi.checked(not_none="analyzer context")
def AnalyzerSyncConstraintContext(analyzer: Analyzer, context: ConstraintContext) -> None: ...


@_tvm_tirx_compiler.function("sym.AnalyzerTryCompare")
@ffi.checked(not_none="analyzer lhs rhs")
def AnalyzerTryCompare(analyzer: Analyzer, lhs: ExprLike, rhs: ExprLike) -> int:
    ffi.native()


@_tvm_tirx_compiler.function("sym.ConstraintContextAppend")
@ffi.checked(not_none="constraint_context constraint")
def ConstraintContextAppend(
    constraint_context: ConstraintContext, constraint: Constraint
) -> None: ...


@_tvm_tirx_compiler.function("sym.ConstraintContextGetLocal")
@ffi.checked(not_none="constraint_context")
def ConstraintContextGetLocal(
    constraint_context: ConstraintContext, arg: ffi.IntLike, /
) -> Constraint:
    ffi.native()


@_tvm_tirx_compiler.function("sym.ConstraintContextGetParent")
@ffi.checked(not_none="constraint_context")
@ffi.tuple_at("return")
def ConstraintContextGetParent(
    constraint_context: ConstraintContext, /
) -> tuple[ConstraintContext | None, int]:
    ffi.native()


@_tvm_tirx_compiler.function("sym.ConstraintContextLocalSize")
@ffi.checked(not_none="constraint_context")
def ConstraintContextLocalSize(constraint_context: ConstraintContext) -> int:
    ffi.native()


@_tvm_tirx_compiler.function("sym.ConstraintContextSnapshot")
@ffi.checked(not_none="constraint_context")
def ConstraintContextSnapshot(constraint_context: ConstraintContext) -> ConstraintContext:
    ffi.native()


@_tvm_tirx_compiler.function("sym.DeduceBound")
@ffi.checked(not_none="var cond hint_map[key] hint_map[value] relax_map[key] relax_map[value]")
def DeduceBound(
    var: ExprLike,
    cond: ExprLike,
    hint_map: Mapping[ir.Var, IntSet],
    relax_map: Mapping[ir.Var, IntSet],
) -> IntSet:
    ffi.native()


@_tvm_tirx_compiler.function("sym.DetectIterMap")
@ffi.checked(not_none="indices[] input_iters[key] input_iters[value] predicate")
@_tvm_ffi.enum_at("sym.IterMapLevel", "check_level")
def DetectIterMap(
    indices: Sequence[ExprLike],
    input_iters: Mapping[ir.Var, ir.Range],
    predicate: ExprLike,
    check_level: IterMapLevelLike,
    analyzer: Analyzer | None = None,
    simplify_trivial_iterators: bool = True,
) -> ffi.ObjectRef:
    ffi.native()


@_tvm_tirx_compiler.function("sym.EstimateRegionLowerBound")
@ffi.checked(not_none="region[] var_dom[key] var_dom[value] predicate")
def EstimateRegionLowerBound(
    region: Sequence[ir.Range],
    var_dom: Mapping[ir.Var, ir.Range],
    predicate: ExprLike,
    analyzer: Analyzer | None = None,
) -> ffi.Array[IntSet] | None:
    ffi.native()


@_tvm_tirx_compiler.function("sym.EstimateRegionStrictBound")
@ffi.checked(not_none="region[] var_dom[key] var_dom[value] predicate")
def EstimateRegionStrictBound(
    region: Sequence[ir.Range],
    var_dom: Mapping[ir.Var, ir.Range],
    predicate: ExprLike,
    analyzer: Analyzer | None = None,
) -> ffi.Array[IntSet] | None:
    ffi.native()


@_tvm_tirx_compiler.function("sym.EstimateRegionUpperBound")
@ffi.checked(not_none="region[] var_dom[key] var_dom[value] predicate")
def EstimateRegionUpperBound(
    region: Sequence[ir.Range],
    var_dom: Mapping[ir.Var, ir.Range],
    predicate: ExprLike,
    analyzer: Analyzer | None = None,
) -> ffi.Array[IntSet] | None:
    ffi.native()


@_tvm_tirx_compiler.function("sym.IntSetIsEverything")
@ffi.checked(not_none="int_set")
def IntSetIsEverything(int_set: IntSet) -> bool:
    ffi.native()


@_tvm_tirx_compiler.function("sym.IntSetIsNothing")
@ffi.checked(not_none="int_set")
def IntSetIsNothing(int_set: IntSet) -> bool:
    ffi.native()


@_tvm_tirx_compiler.function("sym.IntSetSinglePoint")
@ffi.checked(not_none="point")
def IntSetSinglePoint(point: ExprLike) -> IntSet:
    ffi.native()


@_tvm_tirx_compiler.function("sym.IntSetVector")
@ffi.checked(not_none="vec")
def IntSetVector(vec: ExprLike) -> IntSet:
    ffi.native()


@_tvm_tirx_compiler.function("sym.InverseAffineIterMap")
@ffi.checked(not_none="iter_map[] outputs[]")
def InverseAffineIterMap(
    iter_map: Sequence[IterSumExpr], outputs: Sequence[ExprLike]
) -> ffi.Map[ir.Var, ir.Expr]:
    ffi.native()


@_tvm_tirx_compiler.function("sym.IterMapSimplify")
@ffi.checked(not_none="indices[] input_iters[key] input_iters[value] predicate")
@_tvm_ffi.enum_at("sym.IterMapLevel", "check_level")
def IterMapSimplify(
    indices: Sequence[ExprLike],
    input_iters: Mapping[ir.Var, ir.Range],
    predicate: ExprLike,
    check_level: IterMapLevelLike,
    analyzer: Analyzer | None = None,
    simplify_trivial_iterators: bool = True,
) -> ffi.Array[ir.Expr]:
    ffi.native()


@_tvm_tirx_compiler.function("sym.NegInf")
def NegInf() -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("sym.NormalizeIterMapToExpr")
@ffi.checked(not_none="expr")
def NormalizeIterMapToExpr(expr: ExprLike) -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("sym.NormalizeToIterSum")
@ffi.checked(not_none="index input_iters[key] input_iters[value]")
def NormalizeToIterSum(
    index: ExprLike, input_iters: Mapping[ir.Var, ir.Range], analyzer: Analyzer | None = None
) -> IterSumExpr:
    ffi.native()


@_tvm_tirx_compiler.function("sym.PosInf")
def PosInf() -> ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("sym.SubspaceDivide")
@ffi.checked(not_none="bindings[] input_iters[key] input_iters[value] sub_iters[] predicate")
@_tvm_ffi.enum_at("sym.IterMapLevel", "check_level")
def SubspaceDivide(
    bindings: Sequence[ExprLike],
    input_iters: Mapping[ir.Var, ir.Range],
    sub_iters: Sequence[ir.Var],
    predicate: ExprLike,
    check_level: IterMapLevelLike,
    analyzer: Analyzer | None = None,
    simplify_trivial_iterators: bool = True,
) -> ffi.Array[ffi.Array[IterMark]]:
    ffi.native()


@_tvm_tirx_compiler.function("sym.UnionLowerBound")
@ffi.checked(not_none="sets[]")
def UnionLowerBound(sets: Sequence[IntSet]) -> IntSet:
    ffi.native()


# stubgen checksum: 38444a82
# tvm-ffi-stubgen(end)
