"""Bindings for ``tvm``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from typing import TYPE_CHECKING

from stubgen import ffi

if TYPE_CHECKING:
    from . import codegen as codegen
    from . import runtime as runtime
else:
    __getattr__ = ffi.submodules(__name__, "codegen", "runtime")

# isort: on
# stubgen checksum: d229483b
# tvm-ffi-stubgen(end)
