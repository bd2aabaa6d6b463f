"""The general call: any values in, any value out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

from stubgen.ffi.engine.backend import Handle
from stubgen.ffi.engine.handles import Scope

from .decode import decode
from .encode import encode_all, new_frame
from .invoke import core_function, invoke

cell_of: Callable[[Any], bytes] = attrgetter("_cell_")


def call(function: Handle, args: Sequence[object], scope: Scope) -> Any:
    """Call a native function. `scope` gives the classes of its results."""
    for value in args:
        if not isinstance(value, Handle):
            break
    else:  # only objects, as kernels take: they carry their cells and need no frame
        try:
            cells = b"".join(map(cell_of, args))
        except AttributeError:
            pass  # the general way explains
        else:
            return decode(invoke(function, cells), scope)
    frame = new_frame(scope)
    return decode(invoke(function, encode_all(args, frame)), scope)


def call_core(name: str, scope: Scope, *args: object) -> Any:
    """Call one of libtvm_ffi's own functions."""
    return call(core_function(name), args, scope)


def call_atomically(function: str | Handle, scope: Scope, *args: object) -> Any:
    """The same, keeping the GIL: containers have no lock, so no other thread may run meanwhile."""
    frame = new_frame(scope)
    target = core_function(function) if isinstance(function, str) else function
    return decode(invoke(target, encode_all(args, frame), atomic=True), scope)
