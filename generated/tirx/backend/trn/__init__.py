"""Bindings for ``tirx.backend.trn``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from typing import TYPE_CHECKING

from stubgen import ffi

if TYPE_CHECKING:
    from . import transform as transform
else:
    __getattr__ = ffi.submodules(__name__, "transform")

# isort: on
# stubgen checksum: cba37fb8
# tvm-ffi-stubgen(end)
