"""Bindings for ``tirx.intrinsics``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from typing import TYPE_CHECKING

from stubgen import ffi

if TYPE_CHECKING:
    from . import cuda as cuda
else:
    __getattr__ = ffi.submodules(__name__, "cuda")

# isort: on
# stubgen checksum: db052cd3
# tvm-ffi-stubgen(end)
