"""Bindings for ``tirx.backend.trn.transform``."""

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


# tvm-ffi-stubgen(begin): global/tirx.backend.trn.transform
@_tvm_tirx_compiler.function("tirx.backend.trn.transform.LowerTrainiumLayout")
def LowerTrainiumLayout() -> transform.Pass:
    ffi.native()


# stubgen checksum: 0498f911
# tvm-ffi-stubgen(end)
