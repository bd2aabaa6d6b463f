# ruff: noqa: N999, RUF100
"""Bindings for ``DeviceScopeCompatibility``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from typing import TYPE_CHECKING

from stubgen import ffi

from . import _package

if TYPE_CHECKING:
    from .runtime import MemoryScope
    from .target import Target

_tvm_tirx_compiler = _package.library("tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler")
# isort: on
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/DeviceScopeCompatibility
@_tvm_tirx_compiler.function("DeviceScopeCompatibility.opencl")
def opencl(target: Target, memory_scope: MemoryScope | str, /) -> MemoryScope:
    """Call ``DeviceScopeCompatibility.opencl``."""
    ffi.native()


# tvm-ffi-stubgen(end)
