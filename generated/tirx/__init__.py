"""Bindings for ``tirx``."""

# tvm-ffi-stubgen(prefix): tirx
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Final, ForwardRef, TypeAlias, final

from stubgen import ffi

from .. import _package
from ..ir import Attrs, BaseFunc, Type
from ..transform import Pass

if TYPE_CHECKING:
    from . import analysis as analysis
    from . import backend as backend
    from . import cuda as cuda
    from . import intrinsics as intrinsics
    from . import tensor as tensor
    from . import transform as transform
    from . import trn as trn
    from .. import (
        ir as _ir,
        runtime as _runtime,
        sym as _sym,
        target as _target,
        transform as _transform,
    )

    ExprLike: TypeAlias = "_ir.Expr | ffi.FloatLike | str"
    SeqStmtLike: TypeAlias = "_ir.SeqStmt | _ir.Stmt | Sequence[_ir.Stmt]"
else:
    __getattr__ = ffi.submodules(
        __name__, "analysis", "backend", "cuda", "intrinsics", "tensor", "transform", "trn"
    )
    _ir = ffi.lazy_module("..ir", __package__)
    _runtime = ffi.lazy_module("..runtime", __package__)
    _sym = ffi.lazy_module("..sym", __package__)
    _target = ffi.lazy_module("..target", __package__)
    _transform = ffi.lazy_module("..transform", __package__)
    ExprLike = ForwardRef("_ir.Expr | ffi.FloatLike | str", module=__name__)
    SeqStmtLike = ForwardRef("_ir.SeqStmt | _ir.Stmt | Sequence[_ir.Stmt]", module=__name__)

_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
_UNKNOWN_LOC = _tvm_tirx_compiler.default("ir.UnknownLoc")
# isort: on
# stubgen checksum: 2ba656d5
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.Axis
class AxisObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("_int_index", ctypes.c_int64),
        ("_str_index", ffi.AnyCell),
    )


@final
class Axis(ffi.Enum):
    _type_ = _tvm_tirx_compiler.type("tirx.Axis")
    Obj: ClassVar[Any] = AxisObj

    m: ClassVar[Axis] = _type_.entry("m")


# stubgen checksum: 13cc6e8a
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.CallFFIKernelAttr
class CallFFIKernelAttrObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("launch_params", ctypes.c_void_p),
        ("launch_fields", ctypes.c_void_p),
        ("num_kernel_args", ctypes.c_int64),
        ("kernel_attrs", ctypes.c_void_p),
    )


@final
class CallFFIKernelAttr(Attrs):
    _type_ = _tvm_tirx_compiler.type("tirx.CallFFIKernelAttr")
    Obj: ClassVar[Any] = CallFFIKernelAttrObj
    __match_args__ = ("launch_params", "launch_fields", "num_kernel_args", "kernel_attrs")

    launch_params: Final[ffi.Array[str]] = _type_.field("launch_params")
    launch_fields: Final[ffi.Array[str]] = _type_.field("launch_fields")
    num_kernel_args: Final[int] = _type_.field("num_kernel_args")
    kernel_attrs: Final[ffi.Map[str, int]] = _type_.field("kernel_attrs")

    @_type_.constructor("function")
    def __init__(
        self,
        launch_params: Sequence[str],
        launch_fields: Sequence[str],
        num_kernel_args: ffi.IntLike,
        kernel_attrs: Mapping[str, ffi.IntLike],
    ) -> None: ...


# stubgen checksum: 217658fb
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.DispatchContext
class DispatchContextObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("target", ctypes.c_void_p),
        ("thread_scope", ctypes.c_void_p),
        ("launch_params", ctypes.c_void_p),
        ("var_range_map", ctypes.c_void_p),
        ("alloc_only", ctypes.c_bool),
        ("callbacks", ctypes.c_void_p),
        ("shared_state", ctypes.c_void_p),
        ("inter", ctypes.c_void_p),
        ("intra", ctypes.c_void_p),
        ("scope_kind", ffi.AnyCell),
    )


@final
class DispatchContext(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("tirx.DispatchContext")
    Obj: ClassVar[Any] = DispatchContextObj
    __match_args__ = (
        "target",
        "thread_scope",
        "launch_params",
        "var_range_map",
        "alloc_only",
        "callbacks",
        "shared_state",
        "inter",
        "intra",
        "scope_kind",
    )

    target: Final[_target.Target] = _type_.field("target")
    thread_scope: Final[ThreadScope] = _type_.field("thread_scope")
    launch_params: Final[ffi.Map[str, ffi.Array[_ir.Var | _ir.Expr]]] = _type_.field(
        "launch_params"
    )
    var_range_map: Final[ffi.Map[_ir.Var, _ir.Range]] = _type_.field("var_range_map")
    alloc_only: Final[bool] = _type_.field("alloc_only")
    callbacks: Final[ffi.Map[str, ffi.ObjectRef]] = _type_.field("callbacks")
    shared_state: Final[ffi.Map[str, ffi.ObjectRef]] = _type_.field("shared_state")
    inter: Final[ffi.Map[str, ffi.Array[_ir.Expr]]] = _type_.field("inter")
    intra: Final[ffi.Map[str, ffi.Array[_ir.Expr]]] = _type_.field("intra")
    scope_kind: Final[str] = _type_.field("scope_kind")

    @_type_.constructor("function")
    @ffi.checked(
        not_none="target thread_scope launch_params[value][0] launch_params[value][1] var_range_map[key] var_range_map[value] callbacks[value] shared_state[value] inter[value][] intra[value][]"
    )
    def __init__(
        self,
        target: _target.Target,
        thread_scope: ThreadScope | str,
        launch_params: Mapping[str, tuple[_ir.Var, ExprLike]],
        var_range_map: Mapping[_ir.Var, _ir.Range],
        alloc_only: bool,
        callbacks: Mapping[str, ffi.ObjectLike],
        shared_state: Mapping[str, ffi.ObjectLike],
        inter: Mapping[str, Sequence[ExprLike]],
        intra: Mapping[str, Sequence[ExprLike]],
        scope_kind: str = "",
    ) -> None: ...


# stubgen checksum: e246b642
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.Function
class FunctionObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("ty", ctypes.c_void_p),
        ("attrs", ctypes.c_void_p),
        ("params", ctypes.c_void_p),
        ("ret_type", ctypes.c_void_p),
        ("body", ctypes.c_void_p),
    )


@final
class Function(BaseFunc):
    _type_ = _tvm_tirx_compiler.type("tirx.Function")
    Obj: ClassVar[Any] = FunctionObj
    __match_args__ = ("params", "body", "ret_type", "attrs", "loc")

    params: Final[ffi.Array[_ir.Var]] = _type_.field("params")
    ret_type: Final[_ir.Type] = _type_.field("ret_type")
    body: Final[_ir.SeqStmt | None] = _type_.field("body")

    @_type_.constructor("function")
    @ffi.checked(not_none="params[] body[] ret_type attrs loc")
    def __init__(
        self,
        params: Sequence[_ir.Var],
        body: SeqStmtLike | None,
        ret_type: _ir.Type,
        attrs: _ir.DictAttrs,
        loc: _ir.Location = _UNKNOWN_LOC,
    ) -> None:
        """A kernel. With `ir.MissingType()` as its result type, that type is inferred."""


# stubgen checksum: 00048270
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.FunctionPass
class FunctionPassObj(ctypes.Structure):
    """The layout is opaque: it has hidden members or a vtable (16 of 48 bytes)."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class FunctionPass(Pass):
    _type_ = _tvm_tirx_compiler.type("tirx.FunctionPass")
    Obj: ClassVar[Any] = FunctionPassObj
    __match_args__ = ("pass_info",)

    pass_info: Final[_transform.PassInfo] = _type_.field("pass_info")

    @_type_.refused_constructor("tirx.transform.CreateFunctionPass")
    @ffi.checked(not_none="pass_info")
    def __init__(self, pass_info: _transform.PassInfo) -> None: ...


# stubgen checksum: 4db79bd8
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.IndexMap
class IndexMapObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("initial_indices", ctypes.c_void_p),
        ("final_indices", ctypes.c_void_p),
        ("inverse_index_map", ctypes.c_void_p),
    )


@final
class IndexMap(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("tirx.IndexMap")
    Obj: ClassVar[Any] = IndexMapObj
    __match_args__ = ("initial_indices", "final_indices", "inverse_index_map")

    initial_indices: Final[ffi.Array[_ir.Var]] = _type_.field("initial_indices")
    final_indices: Final[ffi.Array[_ir.Expr]] = _type_.field("final_indices")
    inverse_index_map: Final[ffi.ObjectRef | None] = _type_.field("inverse_index_map")

    @_type_.constructor("function")
    @ffi.checked(not_none="initial_indices[] final_indices[]")
    def __init__(
        self,
        initial_indices: Sequence[_ir.Var],
        final_indices: Sequence[ExprLike],
        inverse_index_map: IndexMap | None,
    ) -> None: ...


# stubgen checksum: 79f08860
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.Iter
class IterObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("extent", ctypes.c_void_p),
        ("stride", ctypes.c_void_p),
        ("axis", ctypes.c_void_p),
    )


@final
class Iter(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("tirx.Iter")
    Obj: ClassVar[Any] = IterObj
    __match_args__ = ("extent", "stride", "axis")

    extent: Final[_ir.Expr] = _type_.field("extent")
    stride: Final[_ir.Expr] = _type_.field("stride")
    axis: Final[Axis] = _type_.field("axis")

    @_type_.constructor("function")
    @ffi.checked(not_none="extent stride axis")
    def __init__(self, extent: ExprLike, stride: ExprLike, axis: Axis) -> None: ...


# stubgen checksum: adb256fb
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.Layout
class LayoutObj(ctypes.Structure):
    """The layout is opaque: its size is not registered."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


class Layout(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("tirx.Layout")
    Obj: ClassVar[Any] = LayoutObj


# stubgen checksum: 2ac8785d
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.ComposeLayout
class ComposeLayoutObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("per_element", ctypes.c_int32),
        ("swizzle_len", ctypes.c_int32),
        ("atom_len", ctypes.c_int32),
        ("swizzle_inner", ctypes.c_bool),
        ("tile_layout", ctypes.c_void_p),
        ("inner_mask", ctypes.c_int32),
        ("outer_mask", ctypes.c_int32),
    )


@final
class ComposeLayout(Layout):
    _type_ = _tvm_tirx_compiler.type("tirx.ComposeLayout")
    Obj: ClassVar[Any] = ComposeLayoutObj
    __match_args__ = ("per_element", "swizzle_len", "atom_len", "tile_layout", "swizzle_inner")

    per_element: Final[int] = _type_.field("per_element")
    swizzle_len: Final[int] = _type_.field("swizzle_len")
    atom_len: Final[int] = _type_.field("atom_len")
    swizzle_inner: Final[bool] = _type_.field("swizzle_inner")
    inner_mask: Final[int] = _type_.field("inner_mask")
    outer_mask: Final[int] = _type_.field("outer_mask")
    tile_layout: Final[TileLayout] = _type_.field("tile_layout")

    @_type_.constructor("function")
    @ffi.checked(not_none="tile_layout")
    def __init__(
        self,
        per_element: ffi.IntLike,
        swizzle_len: ffi.IntLike,
        atom_len: ffi.IntLike,
        tile_layout: TileLayout,
        swizzle_inner: bool = True,
    ) -> None: ...


# stubgen checksum: fab88650
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.TileLayout
class TileLayoutObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("shard", ctypes.c_void_p),
        ("replica", ctypes.c_void_p),
        ("offset", ctypes.c_void_p),
    )


@final
class TileLayout(Layout):
    _type_ = _tvm_tirx_compiler.type("tirx.TileLayout")
    Obj: ClassVar[Any] = TileLayoutObj
    __match_args__ = ("shard", "replica", "offset")

    shard: Final[ffi.Array[Iter]] = _type_.field("shard")
    replica: Final[ffi.Array[Iter]] = _type_.field("replica")
    offset: Final[ffi.Map[Axis, _ir.Expr]] = _type_.field("offset")

    @_type_.constructor("function")
    @ffi.checked(not_none="shard[] replica[] offset[key] offset[value]")
    def __init__(
        self, shard: Sequence[Iter], replica: Sequence[Iter], offset: Mapping[Axis, ExprLike]
    ) -> None: ...


# stubgen checksum: 9c0d0199
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.StructuralMutatorWithConstraintContext
class StructuralMutatorWithConstraintContextObj(ctypes.Structure):
    """The layout is opaque: it has a hidden member before the field constraints."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


class StructuralMutatorWithConstraintContext(ffi.StructuralMutator):
    _type_ = _tvm_tirx_compiler.type("tirx.StructuralMutatorWithConstraintContext")
    Obj: ClassVar[Any] = StructuralMutatorWithConstraintContextObj
    __match_args__ = ()

    constraints: Final[_sym.ConstraintContext] = _type_.field("constraints")

    @_type_.constructor("function")
    def __init__(self) -> None: ...


# stubgen checksum: 350fc5a0
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.StructuralVisitorWithConstraintContext
class StructuralVisitorWithConstraintContextObj(ctypes.Structure):
    """The layout is opaque: it has a hidden member before the field constraints."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


class StructuralVisitorWithConstraintContext(ffi.StructuralVisitor):
    _type_ = _tvm_tirx_compiler.type("tirx.StructuralVisitorWithConstraintContext")
    Obj: ClassVar[Any] = StructuralVisitorWithConstraintContextObj
    __match_args__ = ()

    constraints: Final[_sym.ConstraintContext] = _type_.field("constraints")

    @_type_.constructor("function")
    def __init__(self) -> None: ...


# stubgen checksum: 4f303c7e
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.TensorMapType
class TensorMapTypeObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
    )


@final
class TensorMapType(Type):
    _type_ = _tvm_tirx_compiler.type("tirx.TensorMapType")
    Obj: ClassVar[Any] = TensorMapTypeObj
    __match_args__ = ("loc",)

    @_type_.constructor("function")
    @ffi.checked(not_none="loc")
    def __init__(self, loc: _ir.Location = _UNKNOWN_LOC) -> None: ...


# stubgen checksum: 46d80175
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.TensorType
class TensorTypeObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("loc", ctypes.c_void_p),
        ("dtype", ctypes.c_void_p),
        ("scope", ctypes.c_void_p),
        ("shape", ctypes.c_void_p),
        ("data_alignment", ctypes.c_int32),
        ("layout", ctypes.c_void_p),
    )


@final
class TensorType(Type):
    _type_ = _tvm_tirx_compiler.type("tirx.TensorType")
    Obj: ClassVar[Any] = TensorTypeObj
    __match_args__ = ("shape", "dtype", "scope", "data_alignment", "layout", "loc")

    shape: Final[ffi.Array[_ir.Expr]] = _type_.field("shape")
    dtype: Final[_ir.PrimType] = _type_.field("dtype")
    scope: Final[_runtime.MemoryScope] = _type_.field("scope")
    data_alignment: Final[int] = _type_.field("data_alignment")
    layout: Final[Layout | None] = _type_.field("layout")

    @_type_.constructor("function")
    @ffi.checked(not_none="shape[] dtype scope loc")
    def __init__(
        self,
        shape: Sequence[ExprLike],
        dtype: _ir.PrimType | ffi.DataTypeLike,
        scope: _runtime.MemoryScope | str = "global",
        data_alignment: ffi.IntLike = 0,
        layout: Layout | None = None,
        loc: _ir.Location = _UNKNOWN_LOC,
    ) -> None:
        """The type of a tensor. An alignment of 0 means 64 bytes, more than NumPy promises."""


# stubgen checksum: 69f17c32
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.ThreadScope
class ThreadScopeObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("_int_index", ctypes.c_int64),
        ("_str_index", ffi.AnyCell),
    )


@final
class ThreadScope(ffi.Enum):
    _type_ = _tvm_tirx_compiler.type("tirx.ThreadScope")
    Obj: ClassVar[Any] = ThreadScopeObj

    cuda_kernel: ClassVar[ThreadScope] = _type_.entry("cuda.kernel")
    cuda_cluster: ClassVar[ThreadScope] = _type_.entry("cuda.cluster")
    cuda_cta: ClassVar[ThreadScope] = _type_.entry("cuda.cta")
    cuda_warpgroup: ClassVar[ThreadScope] = _type_.entry("cuda.warpgroup")
    cuda_warp: ClassVar[ThreadScope] = _type_.entry("cuda.warp")
    cuda_thread: ClassVar[ThreadScope] = _type_.entry("cuda.thread")
    trn_kernel: ClassVar[ThreadScope] = _type_.entry("trn.kernel")
    trn_thread: ClassVar[ThreadScope] = _type_.entry("trn.thread")


# stubgen checksum: ec56cb6e
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/tirx
@_tvm_tirx_compiler.function("tirx.AsTensorRegion")
@ffi.checked(not_none="tensor_region")
def AsTensorRegion(tensor_region: _ir.TensorRegion | _ir.TensorLoad, /) -> _ir.TensorRegion:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.AxisGet")
def AxisGet(name: str) -> Axis:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.AxisGetBackend")
@ffi.checked(not_none="axis")
def AxisGetBackend(axis: Axis) -> str | None:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.AxisGetScope")
@ffi.checked(not_none="axis")
def AxisGetScope(axis: Axis) -> ThreadScope | None:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.AxisGetSubscope")
@ffi.checked(not_none="axis")
def AxisGetSubscope(axis: Axis) -> ThreadScope | None:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.AxisIsMemoryAxis")
@ffi.checked(not_none="axis")
def AxisIsMemoryAxis(axis: Axis) -> bool:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.AxisIsThreadAxis")
@ffi.checked(not_none="axis")
def AxisIsThreadAxis(axis: Axis) -> bool:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.ConfigureTensorInstruction")
@ffi.checked(not_none="op func")
def ConfigureTensorInstruction(op: _ir.Op, func: Callable[..., Any], /) -> None: ...


@_tvm_tirx_compiler.function("tirx.DispatchContextAddAllocTensor")
@ffi.checked(not_none="dispatch_context tensor allocated_addr[]")
def DispatchContextAddAllocTensor(
    dispatch_context: DispatchContext,
    tensor: _ir.Var,
    allocated_addr: Sequence[ExprLike],
    annotations: Mapping[str, Any],
) -> None: ...


@_tvm_tirx_compiler.function("tirx.DispatchContextAddInitStmt")
@ffi.checked(not_none="dispatch_context stmt")
def DispatchContextAddInitStmt(
    dispatch_context: DispatchContext, stmt: _ir.Stmt, host: bool = False
) -> None: ...


@_tvm_tirx_compiler.function("tirx.DispatchContextAddPostTensorDefStmt")
@ffi.checked(not_none="dispatch_context tensor stmt")
def DispatchContextAddPostTensorDefStmt(
    dispatch_context: DispatchContext, tensor: _ir.Var, stmt: _ir.Stmt
) -> None: ...


@_tvm_tirx_compiler.function("tirx.DispatchContextSharedStateGet")
@ffi.checked(not_none="dispatch_context")
def DispatchContextSharedStateGet(
    dispatch_context: DispatchContext, key: str
) -> ffi.ObjectRef | None:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.DispatchContextSharedStateSet")
@ffi.checked(not_none="dispatch_context")
def DispatchContextSharedStateSet(
    dispatch_context: DispatchContext, key: str, value: ffi.ObjectLike | None
) -> None: ...


@_tvm_tirx_compiler.function("tirx.IndexMapInverse")
@ffi.checked(not_none="index_map arg[]")
def IndexMapInverse(
    index_map: IndexMap, arg: Sequence[_ir.Range], /, analyzer: _sym.Analyzer | None = None
) -> IndexMap:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.IndexMapMapIndices")
@ffi.checked(not_none="index_map indices[]")
def IndexMapMapIndices(
    index_map: IndexMap, indices: Sequence[ExprLike], analyzer: _sym.Analyzer | None = None
) -> ffi.Array[_ir.Expr]:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.IndexMapMapShape")
@ffi.checked(not_none="index_map shape[]")
def IndexMapMapShape(
    index_map: IndexMap, shape: Sequence[ExprLike], analyzer: _sym.Analyzer | None = None
) -> ffi.Array[_ir.Expr]:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.IndexMapMapTensor")
@ffi.checked(not_none="index_map arr_src")
def IndexMapMapTensor(index_map: IndexMap, arr_src: ffi.TensorT) -> ffi.TensorT:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.IndexMapNonSurjectiveInverse")
@ffi.checked(not_none="index_map arg[]")
def IndexMapNonSurjectiveInverse(
    index_map: IndexMap, arg: Sequence[_ir.Range], /, analyzer: _sym.Analyzer | None = None
) -> ffi.Array[ffi.ObjectRef]:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.LayoutApply")
@ffi.checked(not_none="layout arg[]")
def LayoutApply(layout: Layout, arg: Sequence[ExprLike], /) -> ffi.Map[str, _ir.Expr]:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.LayoutApplyLinear")
@ffi.checked(not_none="layout expr")
def LayoutApplyLinear(layout: Layout, expr: ExprLike, /) -> ffi.Map[str, _ir.Expr]:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.LayoutApplyWithShape")
@ffi.checked(not_none="layout arg[] shape[]")
def LayoutApplyWithShape(
    layout: Layout, arg: Sequence[ExprLike], /, shape: Sequence[ExprLike]
) -> ffi.Map[str, _ir.Expr]:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.LayoutCanonicalize")
@ffi.checked(not_none="layout")
def LayoutCanonicalize(layout: Layout) -> Layout:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.LayoutCheckWellFormed")
@ffi.checked(not_none="layout")
def LayoutCheckWellFormed(layout: Layout) -> None: ...


@_tvm_tirx_compiler.function("tirx.LayoutGetSize")
@ffi.checked(not_none="layout")
def LayoutGetSize(layout: Layout, axis_name: str | None = None) -> _ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.LayoutGetSpan")
@ffi.checked(not_none="layout")
def LayoutGetSpan(layout: Layout, axis_name: str | None = None) -> _ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.LayoutTile")
@ffi.checked(not_none="layout outer outer_shape[] inner_shape[]")
def LayoutTile(
    layout: Layout,
    outer: TileLayout,
    outer_shape: Sequence[ExprLike],
    inner_shape: Sequence[ExprLike],
) -> Layout:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.RenewDef")
@ffi.checked(not_none="func")
def RenewDef(func: Function) -> Function:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.ScopeHigher")
@ffi.checked(not_none="thread_scope0 thread_scope1")
def ScopeHigher(thread_scope0: ThreadScope | str, thread_scope1: ThreadScope | str, /) -> bool:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.StructuralMapWithConstraintContext")
@ffi.checked(not_none="callback")
def StructuralMapWithConstraintContext(
    root: Any, callback: Callable[..., Any], arg: bool, /
) -> Any:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.StructuralMutateWithConstraintContext")
@ffi.checked(not_none="callback")
def StructuralMutateWithConstraintContext(root: Any, callback: Callable[..., Any]) -> Any:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.StructuralMutatorWithConstraintContextDefaultMutate")
@ffi.checked(not_none="structural_mutator_with_constraint_context")
def StructuralMutatorWithConstraintContextDefaultMutate(
    structural_mutator_with_constraint_context: StructuralMutatorWithConstraintContext, value: Any
) -> Any:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.StructuralVisitWithConstraintContext")
@ffi.checked(not_none="callback")
def StructuralVisitWithConstraintContext(
    root: Any, callback: Callable[..., Any]
) -> ffi.VisitInterrupt | None:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.StructuralVisitorWithConstraintContextDefaultVisit")
@ffi.checked(not_none="structural_visitor_with_constraint_context")
def StructuralVisitorWithConstraintContextDefaultVisit(
    structural_visitor_with_constraint_context: StructuralVisitorWithConstraintContext, value: Any
) -> ffi.VisitInterrupt | None:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.StructuralWalkWithConstraintContext")
@ffi.checked(not_none="callback")
def StructuralWalkWithConstraintContext(
    root: Any, callback: Callable[..., Any], arg: bool, /
) -> ffi.VisitInterrupt | None:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.TensorIsScalar")
@ffi.checked(not_none="expr")
def TensorIsScalar(expr: _ir.Var, alloc_or_decl: bool = True) -> bool:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.TensorTypeHasDefaultLayout")
@ffi.checked(not_none="tensor_type")
def TensorTypeHasDefaultLayout(
    tensor_type: TensorType, analyzer: _sym.Analyzer | None = None
) -> bool:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.ThreadScopeGet")
def ThreadScopeGet(name: str) -> ThreadScope:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.ThreadScopeGetBackend")
@ffi.checked(not_none="thread_scope")
def ThreadScopeGetBackend(thread_scope: ThreadScope | str) -> str:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.ThreadScopeGetLocalName")
@ffi.checked(not_none="thread_scope")
def ThreadScopeGetLocalName(thread_scope: ThreadScope | str) -> str:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.ThreadScopeGetRank")
@ffi.checked(not_none="thread_scope")
def ThreadScopeGetRank(thread_scope: ThreadScope | str) -> int:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.TileLayoutGetScope")
@ffi.checked(not_none="tile_layout")
@ffi.tuple_at("return")
def TileLayoutGetScope(tile_layout: TileLayout) -> tuple[ThreadScope, ThreadScope] | None:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.TileLayoutGroup")
@ffi.checked(not_none="tile_layout shape[]")
@ffi.tuple_at("return")
def TileLayoutGroup(
    tile_layout: TileLayout, shape: Sequence[ExprLike]
) -> tuple[TileLayout, ffi.Array[int]]:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.TileLayoutIsContiguous")
@ffi.checked(not_none="tile_layout")
def TileLayoutIsContiguous(tile_layout: TileLayout, analyzer: _sym.Analyzer | None = None) -> bool:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.TileLayoutIsTrivial")
@ffi.checked(not_none="tile_layout")
def TileLayoutIsTrivial(tile_layout: TileLayout) -> bool:
    ffi.native()


@_tvm_tirx_compiler.operands("ir.Expr", "a b")
@_tvm_tirx_compiler.function("tirx._OpLogAddExp")
@ffi.checked(not_none="a b loc")
def _OpLogAddExp(a: ExprLike, b: ExprLike, loc: _ir.Location = _UNKNOWN_LOC) -> _ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.gpu_thread_return")
@ffi.checked(not_none="loc")
def gpu_thread_return(loc: _ir.Location = _UNKNOWN_LOC) -> _ir.Expr:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.reinterpret")
@ffi.checked(not_none="type value loc")
def reinterpret(type: _ir.Type, /, value: ExprLike, loc: _ir.Location = _UNKNOWN_LOC) -> _ir.Expr:
    ffi.native()


# stubgen checksum: 134fd15f
# tvm-ffi-stubgen(end)
