"""Bindings for ``ffi``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from typing import TYPE_CHECKING

from stubgen import ffi

if TYPE_CHECKING:
    from . import Module as Module
else:
    __getattr__ = ffi.submodules(__name__, "Module")

# isort: on
# stubgen checksum: 4377629e
# tvm-ffi-stubgen(end)
