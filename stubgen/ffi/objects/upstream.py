"""Handing objects to upstream's ``tvm_ffi``, in programs that have imported it."""

from __future__ import annotations

import functools
import sys
from typing import Any

from ..engine.current import Handle, set_raised
from ..native.core import api
from ..native.memory import CELL_SIZE, MEMORY, header_at, pack_cell, unpack_cell_at
from ..native.raw_calls import SafeCall, c_function


def to_upstream(instance: Handle) -> object:
    """One of upstream's objects for the same native object."""
    converted = _converter()(instance._handle_)
    # Upstream gives a shape as a tuple, which its own argument protocol then refuses.
    return getattr(converted, "_tvm_ffi_cached_object", converted)


def _object_at(unused: int, args: int, count: int, result: int) -> int:
    handle = unpack_cell_at(MEMORY, args)[1]
    api.TVMFFIObjectIncRef(handle)
    MEMORY[result : result + CELL_SIZE] = pack_cell(header_at(handle)[1], handle)
    return 0


@functools.cache
def _converter() -> Any:
    """An upstream function from an address to the object there; it has no public one."""
    if "tvm_ffi" not in sys.modules:
        raise RuntimeError("only upstream's tvm_ffi takes this form; import it first")
    address = c_function(SafeCall, _object_at, set_raised)
    return sys.modules["tvm_ffi"].Function.__from_extern_c__(address)
