"""Bindings for ``tvm.runtime``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from typing import TYPE_CHECKING

from stubgen import ffi

if TYPE_CHECKING:
    from . import threading as threading
else:
    __getattr__ = ffi.submodules(__name__, "threading")

# isort: on
# stubgen checksum: bf4295dc
# tvm-ffi-stubgen(end)
