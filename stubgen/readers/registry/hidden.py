"""Finds the automatic constructors whose objects would crash the library when it uses them.

Such a constructor sets only the reflected fields. A hidden number or vector is then merely zero
or empty, but a hidden object reference is null, and C++ follows it without a check. All three are
zero bytes, and only the destructor shows which is which: it releases a reference.
"""

from __future__ import annotations

import ctypes
import faulthandler
import functools
import signal
from collections.abc import Iterator

from stubgen.ffi.engine.current import BARE, call_keeping_gil
from stubgen.ffi.native.loading.libraries import load_library
from stubgen.ffi.objects import reflection
from stubgen.readers.registry.trials import run_trial
from stubgen.schema.layout import HEADER_SIZE
from stubgen.schema.makers import is_made_from_more
from stubgen.schema.model import Schema

_WORD = ctypes.sizeof(ctypes.c_void_p)
_DECOY_COUNT = 1000  # of references; too many for the decoy to be freed
_SECONDS = 5  # for a destructor. One that takes longer leaves its type in doubt
_TIMED_OUT = 1  # the status with which faulthandler ends the process


def with_incomplete_constructors(schema: Schema, paths: list[str]) -> Schema:
    """Marks those that leave a reference null in a type that the library makes from more.

    A null reference alone proves nothing, for it may be optional, or a cache.
    A type whose trial hangs is marked too, since nothing shows that it is safe.
    """
    suspects = []
    for key, item in schema.types.items():
        live = reflection.find_type(key)
        if not (live and item.constructor and item.constructor.kind == "automatic"):
            continue
        words = _hidden_words(live)
        if key in schema.functions or not words:
            continue
        if is_made_from_more(key, schema.types, schema.functions):
            suspects += [(key, offset) for offset in words]
    types = dict(schema.types)
    while suspects:
        incomplete, end, status, _ = run_trial(functools.partial(_try_words, paths, suspects))
        # The first of the others is the word at which the trial ended.
        others = [(key, offset) for key, offset in suspects if key not in incomplete]
        if others and end is None and status == _TIMED_OUT:
            incomplete.append(others[0][0])
        for key in incomplete:
            if constructor := types[key].constructor:
                types[key] = types[key]._replace(constructor=constructor._replace(incomplete=True))
        suspects = [(key, offset) for key, offset in others[1:] if key not in incomplete]
    return schema._replace(types=types)


def _hidden_words(live: reflection.TypeInfo) -> list[int]:
    spans = [(field.offset, field.offset + field.size) for field in live.all_fields]
    offsets = range(HEADER_SIZE, (live.size or 0) - _WORD + 1, _WORD)
    return [at for at in offsets if not any(a < at + _WORD and at < b for a, b in spans)]


def _try_words(paths: list[str], suspects: list[tuple[str, int]]) -> Iterator[str]:
    """The keys whose word is a reference. Any other word may damage the heap, so it is the last."""
    for path in paths:
        load_library(path)
    # The library's own handlers would print a backtrace, which takes long.
    for number in (signal.SIGSEGV, signal.SIGABRT):
        signal.signal(number, signal.SIG_DFL)
    found = set()
    for key, offset in suspects:
        if key not in found:
            faulthandler.dump_traceback_later(_SECONDS, exit=True)
            if not _is_null_reference(key, offset):
                return
            found.add(key)
            yield key


def _is_null_reference(key: str, offset: int) -> bool:
    """Whether an empty object releases a decoy that is put there. Anything else may crash."""
    live = reflection.find_type(key)
    assert live is not None
    decoy = (ctypes.c_uint64 * 8)(_DECOY_COUNT)  # an object's header starts with its count
    empty = call_keeping_gil(live.attribute("__ffi_new__"), BARE)
    word = ctypes.c_size_t.from_address(empty._handle_ + offset)
    if word.value:
        return False
    word.value = ctypes.addressof(decoy)
    del empty
    return bool(decoy[0] == _DECOY_COUNT - 1)
