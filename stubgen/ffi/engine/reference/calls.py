"""The general call: any values in, any value out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

from ... import abi
from ...core import as_pointer, hot
from ...values.decode import decode
from ...values.errors import take_raised
from ...values.functions import require_stack
from ...values.memory import holds_object, new_result, unpack_cell, unpack_cells
from ...values.scope import Scope
from ...values.untraced import untraced
from .encode import encode, encode_all, new_frame
from .handles import Handle, own
from .keepalive import callbacks, sweep, watched

cell_of: Callable[[Any], bytes] = attrgetter("_cell_")


@untraced
def call(function: Handle, args: Sequence[object], scope: Scope, keep_gil: bool = False) -> Any:
    cells = surroundings = None
    for value in args:
        if not isinstance(value, Handle) or value._as_argument_:
            break
    else:  # only objects, as kernels take: they carry their cells and need no frame
        try:
            cells = b"".join(map(cell_of, args))
        except AttributeError:
            pass  # the general way explains
    if cells is None:
        frame, lendable = new_frame(scope), function._lendable_
        if lendable:
            cells = b"".join([encode(v, frame, lendable >> i & 1) for i, v in enumerate(args)])
        else:
            cells = encode_all(args, frame)
        if surroundings := frame.surroundings:
            scope = scope[surroundings.origin]
            for callback in frame.callbacks:
                callback.scope = scope
    if function._watcher_:
        _show_arguments(function._watcher_, cells)
    if callbacks:
        require_stack()
    result, enter = new_result(), hot.call_keeping_gil if keep_gil else hot.call
    try:
        if surroundings:
            failed = surroundings.around(
                enter, as_pointer(function._handle_), cells, len(args), result
            )
        else:
            failed = enter(as_pointer(function._handle_), cells, len(args), result)
    except SystemError as error:
        raise interruption(error) from None
    if failed:
        raise failure()
    if function._watcher_:
        _drop_ignored_error()
    value = decode(result, scope)
    if watched:
        sweep()
    return value


def _show_arguments(watcher: Callable[[int], None], cells: bytes) -> None:
    for tag, handle in unpack_cells(cells):
        if holds_object(tag) and tag not in (abi.kTVMFFIStr, abi.kTVMFFIBytes, abi.kTVMFFITensor):
            watcher(handle)


def _drop_ignored_error() -> None:
    ignored = new_result()
    hot.take_error(ignored)
    if handle := unpack_cell(ignored)[0]:
        own(handle)


def failure() -> BaseException:
    """The exception of a call that has failed."""
    error = take_raised()
    if watched:
        sweep(everything=error.__traceback__ is not None)  # a callback's, which is still tied
    return error


def interruption(error: SystemError) -> BaseException:
    """What a signal handler raised inside a native call; ctypes reports it as a SystemError."""
    if error.__cause__ is None:
        return error
    take_raised()  # the placeholder that the native side threw
    return error.__cause__


class _CallableHandle(Handle):
    """See `protocol.CallableHandle`."""

    __slots__ = ()

    @untraced
    def __call__(self, *args: Any) -> Any:
        return call(self, args, self._scope_)

    __call__.__qualname__ = "Function.__call__"  # as users know it, in errors
