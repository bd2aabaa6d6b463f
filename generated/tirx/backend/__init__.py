"""Bindings for ``tirx.backend``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from typing import TYPE_CHECKING

from stubgen import ffi

if TYPE_CHECKING:
    from . import cuda as cuda
    from . import trn as trn
else:
    __getattr__ = ffi.submodules(__name__, "cuda", "trn")

# isort: on
# stubgen checksum: 5c709f3e
# tvm-ffi-stubgen(end)
