"""Python objects that must outlive a native object, and the sweep that lets go of them.

A native deleter may run on any thread, during an exception or at exit, so it must not run Python
code. Instead a tie holds a weak native reference: the object is destroyed at its usual time, but
its header stays readable. After each call and each release, a sweep drops the ties whose objects
have gone.
"""

from __future__ import annotations

import ctypes
import functools
import gc
import operator
from collections.abc import Callable
from itertools import filterfalse, repeat, takewhile
from typing import Any

from ...native import abi
from ...native.cpython import Finaliser, deferring_signals, immortal
from ...native.locks import process_lock

# An object's weak count has two halves. Ties count in the upper one, which native code never
# reaches. The lower one is zero once the object is destroyed and has no other weak reference.
_LOWER_HALF, _UPPER_HALF = 4, 6


class _Tie(ctypes.c_uint16):
    """The lower half of an object's weak count, so it is false when the object has gone."""

    __hash__ = object.__hash__
    handle: int
    payloads: list[Any]
    end: Finaliser


_ties: set[_Tie] = set()
immortal(_ties)
LOCK = process_lock("ties")  # other copies of the run time change the same counts

# Each step of `_sweeps` is one sweep. It is made of built-in functions, as a `Finaliser` needs.
_swept = [_ties]
_snapshots = map(set.copy, takewhile(_swept.__contains__, repeat(_ties)))
_sweeps = map(_ties.difference_update, map(functools.partial(filterfalse, None), _snapshots))
sweep = functools.partial(next, _sweeps, None)


def then_sweep(*steps: Callable[[], object]) -> Callable[[], object]:
    """The action of a `Finaliser` that takes these steps, and then sweeps."""
    return functools.partial(list, map(operator.methodcaller("__call__"), (*steps, sweep)))


def tie(handle: int, payload: object) -> None:
    """Keep `payload` until the native object, to which the caller has a reference, is gone."""
    new, ties = _Tie.from_address(handle + _LOWER_HALF), _Tie.from_address(handle + _UPPER_HALF)
    header = abi.TVMFFIObject.from_address(handle)
    with LOCK:
        if ties and (earlier := payloads_of(handle)):
            earlier.append(payload)
        elif ties or not (new and header.deleter):  # another copy's to free, or never freed
            immortal(payload)
        else:
            new.handle, new.payloads, new.end = handle, [payload], Finaliser()
            ties.value = 1
            _ties.add(new)
            # The deleter's code may lie in a library that a payload keeps loaded.
            free = functools.partial(
                header.deleter, handle, abi.kTVMFFIObjectDeleterFlagBitMaskWeak
            )
            new.end.action = then_sweep(free, new.payloads.clear)
    _sweep_at_full_collections()


def live_ties() -> list[_Tie]:
    return list(filter(None, _ties.copy()))


def stop_sweeping() -> None:
    """With no GIL, Python may stop a daemon thread at exit just as that gets the set's own lock."""
    _swept.clear()


def all_payloads() -> list[object]:
    """Read without that lock."""
    return [each.payloads for each in gc.get_referents(_ties)]


def payloads_of(handle: int) -> list[Any]:
    return next((each.payloads for each in live_ties() if each.handle == handle), [])


@functools.cache
def _sweep_at_full_collections() -> None:
    @deferring_signals
    def on_collection(phase: str, details: dict[str, int]) -> None:
        if phase == "stop" and details["generation"] == 2:
            for _ in _sweeps:  # not a call, after which a signal handler could run
                break

    gc.callbacks.append(on_collection)
