"""Bindings for ``tvm.codegen``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from typing import TYPE_CHECKING

from stubgen import ffi

if TYPE_CHECKING:
    from . import llvm as llvm
else:
    __getattr__ = ffi.submodules(__name__, "llvm")

# isort: on
# stubgen checksum: acc4e3e0
# tvm-ffi-stubgen(end)
