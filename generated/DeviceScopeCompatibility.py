# ruff: noqa: N999, RUF100
"""Bindings for ``DeviceScopeCompatibility``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from typing import TYPE_CHECKING

from stubgen import ffi

from . import _package

if TYPE_CHECKING:
    from . import runtime, target
else:
    runtime = ffi.lazy_module(".runtime", __package__)
    target = ffi.lazy_module(".target", __package__)

_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
# isort: on
# stubgen checksum: 1cb788de
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/DeviceScopeCompatibility
@_tvm_tirx_compiler.function("DeviceScopeCompatibility.opencl")
@ffi.checked(not_none="target memory_scope")
def opencl(
    target: target.Target, memory_scope: runtime.MemoryScope | str, /
) -> runtime.MemoryScope:
    ffi.native()


# stubgen checksum: e2b5bab6
# tvm-ffi-stubgen(end)
