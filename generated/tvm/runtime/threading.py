"""Bindings for ``tvm.runtime.threading``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from stubgen import ffi

from ... import _package

_tvm_runtime = _package.library("tvm_tirx:tvm_runtime")
# isort: on
# stubgen checksum: 7bd60534
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/tvm.runtime.threading
@_tvm_runtime.function("tvm.runtime.threading.set_current_thread_affinity")
def set_current_thread_affinity(shape: ffi.IntsLike, /) -> None: ...


# stubgen checksum: 8c4b3651
# tvm-ffi-stubgen(end)
