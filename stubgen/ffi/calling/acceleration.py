"""Connecting the accelerator to libtvm_ffi, and to the Python code that it falls back on."""

from __future__ import annotations

from stubgen.ffi.engine.backend import accelerator
from stubgen.ffi.loading.core import api
from stubgen.ffi.loading.linker import address_of

from . import encode, errors
from .decode import decode
from .invoke import find_global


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
        lambda *args: encode.on_demand("callbacks").run(*args),
    )
    accelerator.configure((*map(address_of, functions), find_global("ffi.Array")), hooks)
