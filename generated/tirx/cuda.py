"""Bindings for ``tirx.cuda``."""

# tvm-ffi-stubgen(prefix): tirx.cuda
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from typing import Any, ClassVar, Final, final

from stubgen import ffi

from .. import _package
from ..ir import Attrs

_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
# isort: on
# stubgen checksum: 71970935
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.cuda.TCGen05InstrDescriptorAttrs
class TCGen05InstrDescriptorAttrsObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("d_dtype", ffi.AnyCell),
        ("a_dtype", ffi.AnyCell),
        ("b_dtype", ffi.AnyCell),
        ("M", ctypes.c_int64),
        ("N", ctypes.c_int64),
        ("K", ctypes.c_int64),
        ("trans_a", ctypes.c_bool),
        ("trans_b", ctypes.c_bool),
        ("n_cta_groups", ctypes.c_int64),
        ("neg_a", ctypes.c_bool),
        ("neg_b", ctypes.c_bool),
        ("sat_d", ctypes.c_bool),
        ("is_sparse", ctypes.c_bool),
    )


@final
class TCGen05InstrDescriptorAttrs(Attrs):
    _type_ = _tvm_tirx_compiler.type("tirx.cuda.TCGen05InstrDescriptorAttrs")
    Obj: ClassVar[Any] = TCGen05InstrDescriptorAttrsObj
    __match_args__ = (
        "d_dtype",
        "a_dtype",
        "b_dtype",
        "M",
        "N",
        "K",
        "trans_a",
        "trans_b",
        "n_cta_groups",
        "neg_a",
        "neg_b",
        "sat_d",
        "is_sparse",
    )

    d_dtype: Final[str] = _type_.field("d_dtype")
    a_dtype: Final[str] = _type_.field("a_dtype")
    b_dtype: Final[str] = _type_.field("b_dtype")
    M: Final[int] = _type_.field("M")
    N: Final[int] = _type_.field("N")
    K: Final[int] = _type_.field("K")
    trans_a: Final[bool] = _type_.field("trans_a")
    trans_b: Final[bool] = _type_.field("trans_b")
    n_cta_groups: Final[int] = _type_.field("n_cta_groups")
    neg_a: Final[bool] = _type_.field("neg_a")
    neg_b: Final[bool] = _type_.field("neg_b")
    sat_d: Final[bool] = _type_.field("sat_d")
    is_sparse: Final[bool] = _type_.field("is_sparse")

    @_type_.constructor("automatic")
    def __init__(
        self,
        d_dtype: str,
        a_dtype: str,
        b_dtype: str,
        M: ffi.IntLike,
        N: ffi.IntLike,
        K: ffi.IntLike,
        trans_a: bool,
        trans_b: bool,
        n_cta_groups: ffi.IntLike = 1,
        neg_a: bool = False,
        neg_b: bool = False,
        sat_d: bool = False,
        is_sparse: bool = False,
    ) -> None: ...


# stubgen checksum: fa1b7556
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.cuda.TCGen05InstrDescriptorBlockScaledAttrs
class TCGen05InstrDescriptorBlockScaledAttrsObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("d_dtype", ffi.AnyCell),
        ("a_dtype", ffi.AnyCell),
        ("b_dtype", ffi.AnyCell),
        ("sfa_dtype", ffi.AnyCell),
        ("sfb_dtype", ffi.AnyCell),
        ("M", ctypes.c_int64),
        ("N", ctypes.c_int64),
        ("K", ctypes.c_int64),
        ("trans_a", ctypes.c_bool),
        ("trans_b", ctypes.c_bool),
        ("n_cta_groups", ctypes.c_int64),
        ("neg_a", ctypes.c_bool),
        ("neg_b", ctypes.c_bool),
        ("is_sparse", ctypes.c_bool),
    )


@final
class TCGen05InstrDescriptorBlockScaledAttrs(Attrs):
    _type_ = _tvm_tirx_compiler.type("tirx.cuda.TCGen05InstrDescriptorBlockScaledAttrs")
    Obj: ClassVar[Any] = TCGen05InstrDescriptorBlockScaledAttrsObj
    __match_args__ = (
        "d_dtype",
        "a_dtype",
        "b_dtype",
        "sfa_dtype",
        "sfb_dtype",
        "M",
        "N",
        "K",
        "trans_a",
        "trans_b",
        "n_cta_groups",
        "neg_a",
        "neg_b",
        "is_sparse",
    )

    d_dtype: Final[str] = _type_.field("d_dtype")
    a_dtype: Final[str] = _type_.field("a_dtype")
    b_dtype: Final[str] = _type_.field("b_dtype")
    sfa_dtype: Final[str] = _type_.field("sfa_dtype")
    sfb_dtype: Final[str] = _type_.field("sfb_dtype")
    M: Final[int] = _type_.field("M")
    N: Final[int] = _type_.field("N")
    K: Final[int] = _type_.field("K")
    trans_a: Final[bool] = _type_.field("trans_a")
    trans_b: Final[bool] = _type_.field("trans_b")
    n_cta_groups: Final[int] = _type_.field("n_cta_groups")
    neg_a: Final[bool] = _type_.field("neg_a")
    neg_b: Final[bool] = _type_.field("neg_b")
    is_sparse: Final[bool] = _type_.field("is_sparse")

    @_type_.constructor("automatic")
    def __init__(
        self,
        d_dtype: str,
        a_dtype: str,
        b_dtype: str,
        sfa_dtype: str,
        sfb_dtype: str,
        M: ffi.IntLike,
        N: ffi.IntLike,
        K: ffi.IntLike,
        trans_a: bool,
        trans_b: bool,
        n_cta_groups: ffi.IntLike = 1,
        neg_a: bool = False,
        neg_b: bool = False,
        is_sparse: bool = False,
    ) -> None: ...


# stubgen checksum: aec4c7f6
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.cuda.TensorMapEncodeTiledAttr
class TensorMapEncodeTiledAttrObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("descriptor_dtype", ffi.DLDataType),
        ("rank", ctypes.c_int64),
        ("interleave", ctypes.c_int64),
        ("swizzle", ctypes.c_int64),
        ("l2_promotion", ctypes.c_int64),
        ("oob_fill", ctypes.c_int64),
        ("force_cu_dtype", ctypes.c_int64),
    )


@final
class TensorMapEncodeTiledAttr(Attrs):
    _type_ = _tvm_tirx_compiler.type("tirx.cuda.TensorMapEncodeTiledAttr")
    Obj: ClassVar[Any] = TensorMapEncodeTiledAttrObj
    __match_args__ = (
        "descriptor_dtype",
        "rank",
        "interleave",
        "swizzle",
        "l2_promotion",
        "oob_fill",
        "force_cu_dtype",
    )

    descriptor_dtype: Final[ffi.DataType] = _type_.field("descriptor_dtype")
    rank: Final[int] = _type_.field("rank")
    interleave: Final[int] = _type_.field("interleave")
    swizzle: Final[int] = _type_.field("swizzle")
    l2_promotion: Final[int] = _type_.field("l2_promotion")
    oob_fill: Final[int] = _type_.field("oob_fill")
    force_cu_dtype: Final[int] = _type_.field("force_cu_dtype")

    @_type_.constructor("function")
    def __init__(
        self,
        descriptor_dtype: ffi.DataTypeLike,
        rank: ffi.IntLike,
        interleave: ffi.IntLike = 0,
        swizzle: ffi.IntLike = 0,
        l2_promotion: ffi.IntLike = 0,
        oob_fill: ffi.IntLike = 0,
        force_cu_dtype: ffi.IntLike = -1,
    ) -> None: ...


# stubgen checksum: 5b95f49b
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/tirx.cuda
@_tvm_tirx_compiler.function("tirx.cuda.RegisterLayoutAxes")
def RegisterLayoutAxes() -> None: ...


# stubgen checksum: 4b10c6d7
# tvm-ffi-stubgen(end)
