"""A call: any values in, any value out."""

from __future__ import annotations

import ctypes
from typing import Any

from ...native import abi
from ...native.core import api, api_without_gil
from ...native.errors import take_raised
from ...native.memory import holds_object, unpack_cells
from ...native.raw_calls import as_arguments, require_stack
from ..untraced import untraced
from ..values.access import Use
from ..values.decode import decode
from ..values.read_only import refuse_read_only
from ..values.scope import Scope
from ..values.stream_order import fork
from .capsules import READ_ONLY_MARKS, is_read_only, release_unused_capsules
from .encode import Frame, encode
from .handles import Handle, own
from .ties import sweep

_UNWATCHED = (abi.kTVMFFIStr, abi.kTVMFFIBytes, abi.kTVMFFITensor)


@untraced
def call(function: Handle, scope: Scope, /, *args: object) -> Any:
    return _call(True, function, scope, args)


@untraced
def call_keeping_gil(function: Handle, scope: Scope, /, *args: object) -> Any:
    return _call(False, function, scope, args)


def _call(releases_gil: bool, function: Handle, scope: Scope, args: tuple[object, ...]) -> Any:
    enter = (api_without_gil if releases_gil else api).TVMFFIFunctionCall
    frame, result, join, write_back = Frame(scope), abi.TVMFFIAny(), None, None
    try:
        lendable = function._lendable_
        frame.use = Use.UNKNOWN if releases_gil else Use.READ
        cells = b"".join([encode(value, frame, lendable >> i & 1) for i, value in enumerate(args)])
        if releases_gil and READ_ONLY_MARKS:
            refuse_read_only(cells, frame.vouched, is_read_only, is_call=True)
        if around := frame.surroundings:
            if around.pending:
                around.stream, join = fork(around.pending, around.stream, releases_gil)
            scope = scope[around.origin]
            for callback in frame.callbacks:
                callback.scope = scope
        tags = (tag for tag, _ in unpack_cells(cells) if tag not in _UNWATCHED)
        if function._watcher_ and any(map(holds_object, tags)):
            function._watcher_()
        if function._mirror_:
            cells, write_back = function._mirror_[0](args, cells)
        require_stack()
        _enter(enter, frame, function._handle_, *as_arguments(cells), result)
        if function._watcher_:
            _drop_error()
        return decode(result, scope)
    finally:
        if join:
            join()
        if write_back:
            write_back(scope)
        frame.clear()
        release_unused_capsules()
        sweep()


def _enter(enter: Any, frame: Frame, *args: object) -> None:
    try:
        failed = frame.surroundings.around(enter, *args) if frame.surroundings else enter(*args)
    except SystemError as error:
        # This is how ctypes reports what a signal handler raised inside the native call.
        if error.__cause__ is None:
            raise
        _drop_error()  # the placeholder that the native side threw
        raise error.__cause__ from None
    if failed:
        raise take_raised()


def _drop_error() -> None:
    error = ctypes.c_void_p()
    api.TVMFFIErrorMoveFromRaised(error)
    if error.value:
        own(error.value)


class CallableHandle(Handle):
    """See `protocol.CallableHandle`."""

    __slots__ = ()

    @untraced
    def __call__(self, *args: Any) -> Any:
        return call(self, self._scope_, *args)

    __call__.__qualname__ = "Function.__call__"  # as users know it, in errors
