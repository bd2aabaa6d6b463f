"""Bindings for ``codegen.llvm``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from typing import TYPE_CHECKING

from stubgen import ffi

if TYPE_CHECKING:
    from . import canonicalize_target as canonicalize_target
else:
    __getattr__ = ffi.submodules(__name__, "canonicalize_target")

# isort: on
# stubgen checksum: d5897f5e
# tvm-ffi-stubgen(end)
