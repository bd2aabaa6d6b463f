"""Python objects that pass through native code untouched."""

from __future__ import annotations

import ctypes

from stubgen.ffi import abi
from stubgen.ffi.engine.backend import Handle, own
from stubgen.ffi.engine.lifetimes import tie
from stubgen.ffi.engine.memory import HEADER_SIZE, pointer_at
from stubgen.ffi.loading.core import api


def box(value: object) -> Handle:
    """A native object that holds `value`. It stores the PyObject*, as upstream's do."""
    out = ctypes.c_void_p()
    if api.TVMFFIObjectCreateOpaque(id(value), abi.kTVMFFIOpaquePyObject, NO_DELETER, out):
        raise MemoryError("TVM FFI could not allocate an opaque object")
    assert out.value
    tie(out.value, value)
    return own(out.value)


def unbox(handle: int) -> object:
    slot = handle + HEADER_SIZE
    return ctypes.py_object.from_address(slot).value if pointer_at(slot) else None


NO_DELETER = ctypes.CFUNCTYPE(None, ctypes.c_void_p)()
