"""Bindings for ``tirx.trn``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from .. import _package

_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
# isort: on
# stubgen checksum: 4ad39c4b
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/tirx.trn
@_tvm_tirx_compiler.function("tirx.trn.RegisterLayoutAxes")
def RegisterLayoutAxes() -> None: ...


# stubgen checksum: 5fd0683b
# tvm-ffi-stubgen(end)
