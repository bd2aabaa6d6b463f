"""Bindings for ``node``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from stubgen import ffi

from . import _package

if TYPE_CHECKING:
    from . import script
else:
    script = ffi.lazy_module(".script", __package__)

_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
# isort: on
# stubgen checksum: 819a0d81
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/node
@_tvm_tirx_compiler.function("node.PrinterConfig")
def PrinterConfig(arg: Mapping[str, Any], /) -> script.PrinterConfig:
    ffi.native()


@_tvm_tirx_compiler.function("node.TVMScriptPrinterScript")
def TVMScriptPrinterScript(
    arg: ffi.ObjectLike | None, printer_config: script.PrinterConfig | None, /
) -> str:
    ffi.native()


# stubgen checksum: 454c05e8
# tvm-ffi-stubgen(end)
