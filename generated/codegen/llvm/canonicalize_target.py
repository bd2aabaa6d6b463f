"""Bindings for ``codegen.llvm.canonicalize_target``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from stubgen import ffi

from ... import _package

_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
# isort: on
# stubgen checksum: 72dd6fc6
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/codegen.llvm.canonicalize_target
@_tvm_tirx_compiler.function("codegen.llvm.canonicalize_target.default")
def default(arg: Mapping[str, Any], /) -> ffi.Map[str, Any]:
    ffi.native()


# stubgen checksum: 82d1e71d
# tvm-ffi-stubgen(end)
