"""Bindings for ``tirx.backend.cuda.transform``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from typing import TYPE_CHECKING

from stubgen import ffi

from .... import _package

if TYPE_CHECKING:
    from ....transform import Pass

_tvm_tirx_compiler = _package.library("tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler")
# isort: on
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/tirx.backend.cuda.transform
@_tvm_tirx_compiler.function("tirx.backend.cuda.transform.BindBackendConfig")
def BindBackendConfig(arg: str, /) -> Pass:
    """Call ``tirx.backend.cuda.transform.BindBackendConfig``."""
    ffi.native()


@_tvm_tirx_compiler.function("tirx.backend.cuda.transform.LowerIket")
def LowerIket() -> Pass:
    """Call ``tirx.backend.cuda.transform.LowerIket``."""
    ffi.native()


@_tvm_tirx_compiler.function("tirx.backend.cuda.transform.SpecializeDeviceHelpers")
def SpecializeDeviceHelpers() -> Pass:
    """Call ``tirx.backend.cuda.transform.SpecializeDeviceHelpers``."""
    ffi.native()


@_tvm_tirx_compiler.function("tirx.backend.cuda.transform.SpecializeEntryHelpers")
def SpecializeEntryHelpers() -> Pass:
    """Call ``tirx.backend.cuda.transform.SpecializeEntryHelpers``."""
    ffi.native()


# tvm-ffi-stubgen(end)
