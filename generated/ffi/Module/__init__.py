# ruff: noqa: N999, RUF100
"""Bindings for ``ffi.Module``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from typing import TYPE_CHECKING

from stubgen import ffi

if TYPE_CHECKING:
    from . import create as create
    from . import load_from_bytes as load_from_bytes
    from . import load_from_file as load_from_file
else:
    __getattr__ = ffi.submodules(__name__, "create", "load_from_bytes", "load_from_file")

# isort: on
# stubgen checksum: 25a5c3dd
# tvm-ffi-stubgen(end)
