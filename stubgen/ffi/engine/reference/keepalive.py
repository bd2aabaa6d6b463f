"""Python objects that must outlive a native object, and the sweep that lets go of them.

A native deleter may run on any thread, during an exception or at exit, so it must not run Python
code. Instead we hold a weak native reference: the object is destroyed at its usual time, but its
header stays readable. After each call and each release, a sweep looks for those that have gone.
"""

from __future__ import annotations

import _thread
import ctypes
import functools
import gc
import itertools
import operator
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

from ... import abi
from ...core import as_pointer
from ...cpython import INTERRUPT_LATER, deferring_signals, immortal
from ...free_threading import FREE_THREADED
from ...locks import process_lock
from ...values.memory import pointer_at

DELETER_OFFSET = abi.TVMFFIObject.deleter.offset
# With more entries than this, sweeps are spaced out so that each call pays for only this many.
_ENTRIES_PER_SWEEP = 32
# After this many sweeps in a row that found nothing, most of the quickest calls leave theirs out.
_PATIENCE = 100
_EVERY_CALL = itertools.repeat(True)
# Without a GIL, threads that share an `itertools.cycle` read past its end, but can share a count.
_SOME_CALLS: Iterator[bool] = (
    map(operator.not_, map((31).__and__, itertools.count()))
    if FREE_THREADED
    else itertools.cycle([False] * 31 + [True])
)
_count_at = ctypes.c_uint32.from_address

watched: dict[int, Any] = {}
"""By address, what is false when an entry needs a look, such as an object's live strong count."""
callbacks: set[int] = set()
"""The handles of the tied objects that are functions which call Python."""
pace: list[Iterator[bool]] = [_EVERY_CALL]
"""Its one item says whether the quickest kind of call should sweep this time."""
_entries: dict[int, _Tie | _Loan] = {}
_lock = process_lock("ties")  # other copies of the run time change the same weak counts
_credit = _in_vain = 0
_exiting_thread: int | None = None
stopped_threads: set[int] = set()


@functools.lru_cache(maxsize=64)
def _deleter_at(address: int) -> Any:
    deleter: Any = ctypes.PYFUNCTYPE(None)(address)
    deleter.argtypes = None  # checking them takes half of the call
    return deleter


class _Tie(list[Any]):
    """The payloads of one native object."""

    def is_over(self, handle: int) -> bool:
        return pointer_at(handle) in (0, 1 << 32)  # no references but our weak one

    def finish(self, handle: int) -> None:
        if deleter := pointer_at(handle + DELETER_OFFSET):
            _deleter_at(deleter)(as_pointer(handle), abi.kTVMFFIObjectDeleterFlagBitMaskWeak)


class _Loan:
    """A Python object that was given out, and what to do when nobody else has it any more."""

    def __init__(self, value: object, finish: Callable[[Any], None]) -> None:
        self._value, self._finish, self._unshared = value, finish, object()

    def is_over(self, address: int) -> bool:
        return sys.getrefcount(self._value) == sys.getrefcount(self._unshared)

    def finish(self, address: int) -> None:
        self._finish(self._value)


def tie(handle: int, payload: object) -> None:
    """Keep `payload` until the native object, to which the caller has a reference, is gone."""
    _expect_an_end()
    with _lock:
        entry = _entries.get(handle)
        if isinstance(entry, _Tie):
            entry.append(payload)
            return
        # The upper half of the counter, alone: other threads change the lower half meanwhile.
        _count_at(handle + 4).value += 1
        _entries[handle] = _Tie((payload,))
        watched[handle] = _count_at(handle)


def tied(handle: int) -> list[Any]:
    entry = _entries.get(handle)
    return entry.copy() if isinstance(entry, _Tie) else []


def live_ties() -> list[tuple[int, Any]]:
    """Each payload of an object that has not been destroyed, after the object's handle."""
    with _lock:
        alive = [handle for handle, count in watched.copy().items() if count]
    return [(handle, payload) for handle in alive for payload in tied(handle)]


def when_unshared(value: object, finish: Callable[[Any], None]) -> None:
    """Call `finish(value)` at the first sweep after everybody else has dropped `value`."""
    _expect_an_end()
    with _lock:
        _entries[id(value)] = _Loan(value, finish)
        watched[id(value)] = False


def _expect_an_end() -> None:
    global _in_vain
    _in_vain, pace[0] = 0, _EVERY_CALL
    _sweep_at_full_collections()


def sweep(released: int = 0, everything: bool = False) -> None:
    """Let go of what belonged to objects that are gone. `released` is one that may just have."""
    global _credit, _in_vain
    if _exiting_thread is not None and _thread.get_ident() != _exiting_thread:
        # A finaliser can start a sweep while its thread holds the lock. If the thread stopped
        # now, it would never release the lock, so let it stop at its next sweep.
        if _lock._is_owned():
            return
        stopped_threads.add(_thread.get_ident())
        while True:
            time.sleep(3600)
    _credit += _ENTRIES_PER_SWEEP
    _in_vain += 1
    if _in_vain > _PATIENCE and _exiting_thread is None:
        pace[0] = _SOME_CALLS
    if _credit >= len(watched) or everything:
        _credit = 0
        if FREE_THREADED or not all(watched.values()):  # which only the GIL makes one step
            with _lock:  # or another thread's sweep could free a count that is being read
                gone = [address for address, count in watched.copy().items() if not count]
            _finish(gone)
    elif released in watched:
        _finish([released])


def _finish(addresses: list[int]) -> None:
    for address in addresses:
        with _lock:
            entry = _entries.get(address)
            if entry is None or not entry.is_over(address) or watched.pop(address, None) is None:
                continue
            del _entries[address]
            callbacks.discard(address)
        entry.finish(address)
        del entry  # the payloads go now, outside the lock: their finalisers may do anything


@functools.cache
def _sweep_at_full_collections() -> None:
    @deferring_signals
    def on_collection(phase: str, details: dict[str, int]) -> None:
        try:
            if phase == "stop" and details["generation"] == 2:
                sweep(everything=True)
        except KeyboardInterrupt:  # Python would print it and carry on
            for _ in INTERRUPT_LATER:
                break

    gc.callbacks.append(on_collection)


def close() -> None:
    """From now on, a sweep stops any thread but this one."""
    global _exiting_thread
    immortal(_entries)
    _exiting_thread = _thread.get_ident()
    pace[0] = _EVERY_CALL
    watched[0] = True  # never empty again, so every call and release comes to the sweep
