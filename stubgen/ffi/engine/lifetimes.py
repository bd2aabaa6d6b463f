"""Python objects that native objects keep alive, and what becomes of them at exit."""

from __future__ import annotations

import ctypes
import functools
from typing import Any

from stubgen.ffi import abi
from stubgen.ffi.loading.linker import address_of, libc

from .entry_points import destructor, immortal, shutdown
from .memory import HEADER_SIZE, pointer_at, set_pointer_at

_DELETER_OFFSET = abi.TVMFFIObject.deleter.offset
_Deleter = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int)

# handle -> the object's own deleter, then the payloads
_ties: dict[int, list[Any]] = {}
_python_functions: set[int] = set()


def tie(handle: int, payload: object, *, calls_python: bool = False) -> None:
    """Keep `payload` alive until the native object has been destroyed, on whatever thread."""
    entry = [pointer_at(handle + _DELETER_OFFSET)]
    if shutdown.done:  # no deleter tells us of an object's end now, so its address may be reused
        immortal(payload)
        _ties[handle] = [*entry, payload]
        return
    known = _ties.setdefault(handle, entry)
    known.append(payload)
    if calls_python:
        _python_functions.add(handle)
    if known is entry:
        set_pointer_at(handle + _DELETER_OFFSET, _tied_deleter())


def payloads(handle: int) -> list[Any]:
    """What is tied to a native object, in order."""
    return _ties.get(handle, [])[1:]


def own_deleter(handle: int) -> int:
    """The address of the deleter that an object was made with, tied or not."""
    entry = _ties.get(handle)
    return int(entry[0]) if entry else pointer_at(handle + _DELETER_OFFSET)


@functools.cache
def _tied_deleter() -> int:
    return destructor(_Deleter, _on_delete)


def _on_delete(handle: int, flags: int) -> None:
    entry = _ties[handle]
    # With weak references left, the deleter runs once more, and may still need its payloads.
    if flags & abi.kTVMFFIObjectDeleterFlagBitMaskWeak:
        del _ties[handle]
        _python_functions.discard(handle)
        set_pointer_at(handle + _DELETER_OFFSET, entry[0])
    if entry[0]:
        _Deleter(entry[0])(handle, flags)


def _cut_ties() -> None:
    """Static destructors and native threads outlive the interpreter, and must not enter it."""
    immortal(_ties)
    returns_none = address_of(libc.sched_yield)  # ignores its arguments and returns 0
    for handle, entry in list(_ties.items()):
        if handle in _ties and handle in _python_functions:
            set_pointer_at(handle + HEADER_SIZE, returns_none)
        if handle in _ties:  # another thread may have destroyed it meanwhile
            set_pointer_at(handle + _DELETER_OFFSET, entry[0])


shutdown.actions.append(_cut_ties)
