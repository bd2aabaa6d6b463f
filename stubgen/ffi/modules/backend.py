"""The built-in back end: workspaces and parallel loops for kernels, without libtvm_runtime."""

from __future__ import annotations

import functools
from collections.abc import Callable
from ctypes import CFUNCTYPE, c_char_p, c_int, c_size_t, c_uint64

from ..engine.current import set_raised
from ..native import abi, platform
from ..native.core import api
from ..native.raw_calls import c_function
from . import parallel

WORKSPACE_ALIGNMENT = 64  # what compiled kernels assume

_free = CFUNCTYPE(None, c_size_t)(platform.free_function())


def _allocate(device_type: int, device_id: int, size: int, code: int, bits: int) -> int:
    if device_type != abi.kDLCPU:
        raise RuntimeError(
            f"the built-in back end has no workspaces on device type {device_type}; "
            "load libtvm_runtime before the kernel"
        )
    try:
        return platform.allocate_aligned(size, WORKSPACE_ALIGNMENT)
    except MemoryError:
        raise MemoryError(f"cannot allocate a workspace of {size} bytes") from None


def _release(device_type: int, device_id: int, address: int) -> int:
    _free(address)
    return 0


def _set_last_error(message: bytes | None) -> int:
    """The older ABI has one text, which may start with the kind, as in ``ValueError: ...``."""
    kind, colon, rest = (message or b"").partition(b": ")
    named = colon and kind.isalnum() and kind.endswith(b"Error")
    api.TVMFFIErrorSetRaisedFromCStr(
        *((kind, rest) if named else (b"RuntimeError", kind + colon + rest))
    )
    return 0


_SLOTS: dict[str, tuple[object, Callable[..., int], int]] = {
    # name: prototype, function, the result that means failure
    "__TVMBackendAllocWorkspace": (
        CFUNCTYPE(c_size_t, c_int, c_int, c_uint64, c_int, c_int),
        _allocate,
        0,
    ),
    "__TVMBackendFreeWorkspace": (CFUNCTYPE(c_int, c_int, c_int, c_size_t), _release, -1),
    "__TVMBackendParallelLaunch": (
        CFUNCTYPE(c_int, c_size_t, c_size_t, c_int),
        parallel.launch,
        -1,
    ),
    "__TVMBackendParallelBarrier": (CFUNCTYPE(c_int, c_int, c_size_t), parallel.barrier, -1),
    "__TVMAPISetLastError": (CFUNCTYPE(c_int, c_char_p), _set_last_error, -1),
}


@functools.cache
def filling_for(slot: str) -> int:
    """The address of a C function for a slot. For an unknown one, it raises an error."""

    def refuse() -> int:
        old = slot in ("__TVMFuncCall", "__TVMBackendGetFuncFromEnv")
        remedy = "compile it with a current TVM" if old else "load libtvm_runtime before the kernel"
        raise RuntimeError(f"the kernel called {slot[2:]}, which nothing provides; {remedy}")

    prototype, function, failure = _SLOTS.get(slot) or (CFUNCTYPE(c_int), refuse, -1)
    return c_function(prototype, function, set_raised, failure)
