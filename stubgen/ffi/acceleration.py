"""Connecting the accelerator to libtvm_ffi, and to the Python code that it falls back on."""

from __future__ import annotations

from . import callbacks, encode, errors
from .backend import accelerator
from .core import api
from .decode import decode
from .invoke import find_global
from .linker import address_of


def connect() -> None:
    """Fill the `Native` and `Hooks` structures of accelerator.h, in their order."""
    functions = (
        api.TVMFFIObjectDecRef,
        api.TVMFFIStringFromByteArray,
        api.TVMFFIFunctionCreate,
        api.TVMFFITensorFromDLPackVersioned,
        api.TVMFFIErrorMoveFromRaised,
        api.TVMFFIErrorSetRaisedFromCStr,
    )
    hooks = (
        encode.ENCODERS,
        encode.encode_tensor,
        encode.encode_callable,
        encode.new_frame,
        decode,
        errors.take_raised,
        errors.set_raised,
        callbacks.run,
    )
    accelerator.configure((*map(address_of, functions), find_global("ffi.Array")), hooks)
