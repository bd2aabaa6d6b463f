"""Bindings for ``ffi.Module.create``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from stubgen import ffi

from ... import _package

if TYPE_CHECKING:
    from ... import runtime
else:
    runtime = ffi.lazy_module("...runtime", __package__)

_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
# isort: on
# stubgen checksum: 271c26a6
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/ffi.Module.create
@_tvm_tirx_compiler.function("ffi.Module.create.cuda_fallback")
@ffi.checked(not_none="arg2[value]")
def cuda_fallback(
    arg0: bytes, arg1: str, arg2: Mapping[str, runtime.FunctionInfo], arg3: Mapping[str, str], /
) -> ffi.Module:
    ffi.native()


@_tvm_tirx_compiler.function("ffi.Module.create.hexagon_fallback")
@ffi.checked(not_none="arg2[value]")
def hexagon_fallback(
    arg0: bytes,
    arg1: str,
    arg2: Mapping[str, runtime.FunctionInfo],
    arg3: Mapping[str, str | bytes],
    /,
) -> ffi.Module:
    ffi.native()


@_tvm_tirx_compiler.function("ffi.Module.create.rocm_fallback")
@ffi.checked(not_none="arg2[value]")
def rocm_fallback(
    arg0: bytes, arg1: str, arg2: Mapping[str, runtime.FunctionInfo], arg3: Mapping[str, str], /
) -> ffi.Module:
    ffi.native()


# stubgen checksum: 6a90629d
# tvm-ffi-stubgen(end)
