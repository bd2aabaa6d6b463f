"""Bindings for ``tirx.transform``."""

# tvm-ffi-stubgen(prefix): tirx.transform
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Final, final

from stubgen import ffi

from .. import _package

if TYPE_CHECKING:
    from .. import ir, target, tirx, transform
else:
    ir = ffi.lazy_module("..ir", __package__)
    target = ffi.lazy_module("..target", __package__)
    tirx = ffi.lazy_module(".", __package__)
    transform = ffi.lazy_module("..transform", __package__)

_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
# isort: on
# stubgen checksum: 5dc0b23d
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.transform.RemoveNoOpConfig
class RemoveNoOpConfigObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("max_simplification_steps", ctypes.c_int64),
        ("ignore_profiler_call", ctypes.c_bool),
    )


@final
class RemoveNoOpConfig(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("tirx.transform.RemoveNoOpConfig")
    Obj: ClassVar[Any] = RemoveNoOpConfigObj
    __match_args__ = ("max_simplification_steps", "ignore_profiler_call")

    max_simplification_steps: Final[int] = _type_.field("max_simplification_steps")
    ignore_profiler_call: Final[bool] = _type_.field("ignore_profiler_call")

    @_type_.constructor("automatic")
    def __init__(
        self, max_simplification_steps: ffi.IntLike = 0, ignore_profiler_call: bool = False
    ) -> None: ...


# stubgen checksum: 3e7974cd
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.transform.UnrollLoopConfig
class UnrollLoopConfigObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("auto_max_step", ctypes.c_int32),
        ("auto_max_depth", ctypes.c_int32),
        ("auto_max_extent", ctypes.c_int32),
        ("explicit_unroll", ctypes.c_int32),
        ("unroll_local_access", ctypes.c_int32),
    )


@final
class UnrollLoopConfig(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("tirx.transform.UnrollLoopConfig")
    Obj: ClassVar[Any] = UnrollLoopConfigObj
    __match_args__ = (
        "auto_max_step",
        "auto_max_depth",
        "auto_max_extent",
        "explicit_unroll",
        "unroll_local_access",
    )

    auto_max_step: Final[int] = _type_.field("auto_max_step")
    auto_max_depth: Final[int] = _type_.field("auto_max_depth")
    auto_max_extent: Final[int] = _type_.field("auto_max_extent")
    explicit_unroll: Final[int] = _type_.field("explicit_unroll")
    unroll_local_access: Final[int] = _type_.field("unroll_local_access")

    @_type_.constructor("automatic")
    def __init__(
        self,
        auto_max_step: ffi.IntLike = 0,
        auto_max_depth: ffi.IntLike = 8,
        auto_max_extent: ffi.IntLike = 0,
        explicit_unroll: ffi.IntLike = True,
        unroll_local_access: ffi.IntLike = False,
    ) -> None: ...


# stubgen checksum: 14971d72
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/tirx.transform
@_tvm_tirx_compiler.function("tirx.transform.AnnotateEntryFunc")
def AnnotateEntryFunc() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.BF16ComputeLegalize")
def BF16ComputeLegalize() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.BF16StorageLegalize")
def BF16StorageLegalize() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.BindTarget")
@ffi.checked(not_none="target")
def BindTarget(target: target.Target) -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.CommonSubexprElim")
def CommonSubexprElim() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.ConvertSSA")
def ConvertSSA() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.CreateFunctionPass")
@ffi.checked(not_none="func info")
def CreateFunctionPass(
    func: Callable[[tirx.Function, ir.IRModule, transform.PassContext], tirx.Function | None],
    info: transform.PassInfo,
) -> tirx.FunctionPass:
    """A pass that replaces each function of a module by what `func` returns for it."""
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.DecorateDeviceScope")
def DecorateDeviceScope() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.FP8ComputeLegalize")
def FP8ComputeLegalize(promote_dtype: str = "float32") -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.FP8StorageLegalize")
def FP8StorageLegalize() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.Filter")
@ffi.checked(not_none="fcond")
def Filter(fcond: Callable[[tirx.Function], bool]) -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.FlattenTensor")
def FlattenTensor() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.ForceNarrowIndexToInt32")
def ForceNarrowIndexToInt32() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.HoistIf")
def HoistIf() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.LowerIntrin")
def LowerIntrin() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.LowerTVMBuiltin")
def LowerTVMBuiltin() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.LowerTensorLayouts")
def LowerTensorLayouts() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.LowerThreadAllreduce")
def LowerThreadAllreduce() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.MakePackedAPI")
def MakePackedAPI() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.NarrowDataType")
def NarrowDataType(target_bits: ffi.IntLike) -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.PointerValueTypeRewrite")
def PointerValueTypeRewrite() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.RemoveNoOp")
def RemoveNoOp() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.RenormalizeSplitPattern")
def RenormalizeSplitPattern() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.SkipAssert")
def SkipAssert() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.SplitHostDevice")
def SplitHostDevice() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.StmtSimplify")
def StmtSimplify() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.StorageRewrite")
def StorageRewrite() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.TileDispatch")
def TileDispatch() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.UnrollLoop")
def UnrollLoop() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.VectorizeLoop")
def VectorizeLoop(enable_vectorize: bool = True) -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.transform.VerifyMemory")
def VerifyMemory() -> transform.Pass:
    ffi.native()


# stubgen checksum: d28b7d50
# tvm-ffi-stubgen(end)
