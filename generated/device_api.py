"""Bindings for ``device_api``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from typing import Any

from stubgen import ffi

from . import _package

_tvm_runtime = _package.library("tvm_tirx:tvm_runtime")
# isort: on
# stubgen checksum: 1c9c53f5
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/device_api
@_tvm_runtime.function("device_api.cpu")
def cpu(*args: Any) -> Any:
    ffi.native()


# stubgen checksum: 0c2bebad
# tvm-ffi-stubgen(end)
