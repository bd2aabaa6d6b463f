"""Python callables as native functions."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from stubgen.ffi import abi
from stubgen.ffi.engine.backend import ACCELERATED, accelerator
from stubgen.ffi.engine.entry_points import SafeCall, entry_point
from stubgen.ffi.engine.handles import Scope
from stubgen.ffi.engine.lifetimes import payloads, tie
from stubgen.ffi.engine.memory import CELL_SIZE, FIRST_OBJECT_TAG, MEMORY, int64s_at, unpack_cell
from stubgen.ffi.loading.core import api

from .decode import decode_all
from .dlpack import revoke
from .encode import encode, new_frame
from .errors import new_handle, set_raised
from .opaque import NO_DELETER


def make_function(target: Callable[..., Any], scope: Scope) -> int:
    """An owned native function that calls `target` with arguments of the classes of `scope`."""
    if ACCELERATED:
        return int(accelerator.make_function(target, scope))
    # With no resource and no deleter, the function's own handle is what the callback gets.
    handle = new_handle(api.TVMFFIFunctionCreate, None, _safe_call(), NO_DELETER)
    tie(handle, (target, scope), calls_python=True)
    return handle


def run(target: Callable[..., Any], scope: Scope, args: int, count: int, result: int) -> None:
    """Call `target` with the cells at `args`, and store an owned cell at `result`."""
    values = decode_all(args, count, scope)
    try:
        _store_result(target(*values), scope, result)
    finally:
        for value, tag in zip(values, int64s_at(args, 2 * count)[::2], strict=True):
            if tag == abi.kTVMFFIDLTensorPtr and value is not None:
                revoke(value._handle_)


def _store_result(value: object, scope: Scope, result: int) -> None:
    frame = new_frame(scope)
    cell = encode(value, frame)
    tag, bits = unpack_cell(cell)
    if tag & 0xFFFFFFFF >= FIRST_OBJECT_TAG:
        api.TVMFFIObjectIncRef(bits)
    MEMORY[result : result + CELL_SIZE] = cell


def _call(handle: int, args: int, count: int, result: int) -> int:
    try:
        target, scope = payloads(handle)[0]
        run(target, scope, args, count, result)
        return 0
    except BaseException as error:  # noqa: BLE001
        try:
            set_raised(error)
        except BaseException:  # noqa: BLE001
            # The caller must still learn that the call failed.
            api.TVMFFIErrorSetRaisedFromCStr(b"RecursionError", b"no stack is left for a callback")
        return -1


@functools.cache
def _safe_call() -> Any:
    return abi.TVMFFISafeCallType(entry_point(SafeCall, _call))
