"""Bindings for ``tirx.backend.cuda.transform``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from typing import TYPE_CHECKING

from stubgen import ffi

from .... import _package

if TYPE_CHECKING:
    from .... import transform
else:
    transform = ffi.lazy_module("....transform", __package__)

_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
# isort: on
# stubgen checksum: d4eda455
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/tirx.backend.cuda.transform
@_tvm_tirx_compiler.function("tirx.backend.cuda.transform.BindBackendConfig")
def BindBackendConfig(arg: str, /) -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.backend.cuda.transform.LowerIket")
def LowerIket() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.backend.cuda.transform.SpecializeDeviceHelpers")
def SpecializeDeviceHelpers() -> transform.Pass:
    ffi.native()


@_tvm_tirx_compiler.function("tirx.backend.cuda.transform.SpecializeEntryHelpers")
def SpecializeEntryHelpers() -> transform.Pass:
    ffi.native()


# stubgen checksum: f78b33b3
# tvm-ffi-stubgen(end)
