"""Finds the automatic constructors whose objects would crash the library when it uses them.

Such a constructor sets only the reflected fields. A hidden number or vector is then merely zero
or empty, but a hidden object reference is null, and C++ follows it without a check. All three are
zero bytes, and only the destructor shows which is which: it releases a reference.
"""

from __future__ import annotations

import ctypes
import os
import signal

from stubgen.ffi import reflection
from stubgen.ffi.engine import BARE, call_keeping_gil
from stubgen.schema.layout import HEADER_SIZE
from stubgen.schema.makers import is_made_from_more
from stubgen.schema.model import Schema

_WORD = ctypes.sizeof(ctypes.c_void_p)
_DECOY_COUNT = 1000  # of references; too many for the decoy to be freed
_SECONDS = 2  # a destructor that waits for something is given up on
_IS_REFERENCE = 7  # the exit status by which a trial says so


def with_incomplete_constructors(schema: Schema) -> Schema:
    """Marks those that leave a reference null in a type that the library makes from more.

    A null reference alone proves nothing, for it may be optional, or a cache.
    """
    types = dict(schema.types)
    for key, item in schema.types.items():
        live = reflection.find_type(key)
        if not (live and item.constructor and item.constructor.kind == "automatic"):
            continue
        words = _hidden_words(live)
        if key in schema.functions or not words:
            continue
        if is_made_from_more(key, schema.types, schema.functions):
            is_incomplete = any(_is_null_reference(live, offset) for offset in words)
            constructor = item.constructor._replace(incomplete=is_incomplete)
            types[key] = item._replace(constructor=constructor)
    return schema._replace(types=types)


def _hidden_words(live: reflection.TypeInfo) -> list[int]:
    spans = [(field.offset, field.offset + field.size) for field in live.all_fields]
    offsets = range(HEADER_SIZE, (live.size or 0) - _WORD + 1, _WORD)
    return [at for at in offsets if not any(a < at + _WORD and at < b for a, b in spans)]


def _is_null_reference(live: reflection.TypeInfo, offset: int) -> bool:
    """Whether an empty object releases a decoy that is put there. Anything else may crash."""
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == _IS_REFERENCE
    status = 0
    try:
        # The library's own handlers would print a backtrace, which takes long.
        for number in (signal.SIGSEGV, signal.SIGABRT, signal.SIGALRM):
            signal.signal(number, signal.SIG_DFL)
        signal.alarm(_SECONDS)
        silence = os.open(os.devnull, os.O_WRONLY)
        os.dup2(silence, 1)
        os.dup2(silence, 2)
        decoy = (ctypes.c_uint64 * 8)(_DECOY_COUNT)  # an object's header starts with its count
        empty = call_keeping_gil(live.attribute("__ffi_new__"), BARE)
        word = ctypes.c_size_t.from_address(empty._handle_ + offset)
        if not word.value:
            word.value = ctypes.addressof(decoy)
            del empty
            status = _IS_REFERENCE if decoy[0] == _DECOY_COUNT - 1 else 0
    finally:
        os._exit(status)
