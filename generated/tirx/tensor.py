"""Bindings for ``tirx.tensor``."""

# tvm-ffi-stubgen(prefix): tirx.tensor
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from typing import TYPE_CHECKING, Any, ClassVar, Final, final

from stubgen import ffi

from .. import _package
from ..ir import Attrs

if TYPE_CHECKING:
    from .. import tirx
else:
    tirx = ffi.lazy_module(".", __package__)

_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
# isort: on
# stubgen checksum: 0c70bddd
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.tensor.ScopeAttrs
class ScopeAttrsObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("scope", ctypes.c_void_p),
    )


@final
class ScopeAttrs(Attrs):
    _type_ = _tvm_tirx_compiler.type("tirx.tensor.ScopeAttrs")
    Obj: ClassVar[Any] = ScopeAttrsObj
    __match_args__ = ("scope",)

    scope: Final[tirx.ThreadScope] = _type_.field("scope")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="scope")
    def __init__(self, scope: tirx.ThreadScope | str) -> None: ...


# stubgen checksum: 4fd1e11d
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/tirx.tensor.TrnAttrs
class TrnAttrsObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("scope", ctypes.c_void_p),
        ("max_inst_size", ctypes.c_ubyte * 16),
        ("opcode", ffi.AnyCell),
        ("reduce_op", ffi.AnyCell),
        ("op0", ffi.AnyCell),
        ("op1", ffi.AnyCell),
        ("axes", ctypes.c_void_p),
        ("negate", ctypes.c_bool),
        ("reverse1", ctypes.c_bool),
    )


@final
class TrnAttrs(Attrs):
    _type_ = _tvm_tirx_compiler.type("tirx.tensor.TrnAttrs")
    Obj: ClassVar[Any] = TrnAttrsObj
    __match_args__ = (
        "scope",
        "max_inst_size",
        "opcode",
        "reduce_op",
        "op0",
        "op1",
        "axes",
        "negate",
        "reverse1",
    )

    scope: Final[tirx.ThreadScope] = _type_.field("scope")
    max_inst_size: Final[int | None] = _type_.field("max_inst_size")
    opcode: Final[str] = _type_.field("opcode")
    reduce_op: Final[str] = _type_.field("reduce_op")
    op0: Final[str] = _type_.field("op0")
    op1: Final[str] = _type_.field("op1")
    axes: Final[ffi.Array[int]] = _type_.field("axes")
    negate: Final[bool] = _type_.field("negate")
    reverse1: Final[bool] = _type_.field("reverse1")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="scope")
    def __init__(
        self,
        scope: tirx.ThreadScope | str,
        max_inst_size: ffi.IntLike | None = None,
        opcode: str = "",
        reduce_op: str = "sum",
        op0: str = "",
        op1: str = "",
        axes: ffi.IntsLike = ffi.DEFAULT,
        negate: bool = False,
        reverse1: bool = False,
    ) -> None: ...


# stubgen checksum: 3849d8cf
# tvm-ffi-stubgen(end)
