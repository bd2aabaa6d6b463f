"""Bindings for ``transform.instrument``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from typing import TYPE_CHECKING

from stubgen import ffi

from .. import _package

if TYPE_CHECKING:
    from .. import transform
else:
    transform = ffi.lazy_module(".", __package__)

_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
# isort: on
# stubgen checksum: 7374488b
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/transform.instrument
@_tvm_tirx_compiler.function("transform.instrument.MakePassTimingInstrument")
def MakePassTimingInstrument() -> transform.BasePassInstrument:
    ffi.native()


@_tvm_tirx_compiler.function("transform.instrument.RenderTimePassProfiles")
def RenderTimePassProfiles() -> str:
    ffi.native()


# stubgen checksum: 196f7396
# tvm-ffi-stubgen(end)
