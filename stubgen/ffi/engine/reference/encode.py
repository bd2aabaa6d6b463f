"""From Python values to cells. A callable becomes a native function that calls back here."""

from __future__ import annotations

import functools
import struct
from collections.abc import Callable, Sequence
from typing import Any

from ... import abi
from ...core import api, as_pointer, hot
from ...values import dlpack
from ...values.decode import borrow, decode_borrowed
from ...values.errors import check, new_error, new_handle
from ...values.functions import NO_DELETER, SafeCall, c_function, call_with_cells, core_handle
from ...values.memory import (
    CELL_SIZE,
    MEMORY,
    holds_object,
    new_result,
    pack_cell,
    unpack_cell,
    unpack_cells,
)
from ...values.producers import empty_in_place
from ...values.rules import MAX_NESTING, RULES, Kind, too_deep
from ...values.scope import Scope
from .handles import Handle, own
from .keepalive import callbacks, tie, tied
from .surroundings import Surroundings


class Frame(list[object]):
    """The temporary objects that a call's cells point to. Keep it until the call returns."""

    scope: Scope  # for the arguments of any callback that is passed
    containers: tuple[object, ...] = ()  # those being converted, outermost first
    callbacks: tuple[Callback, ...] = ()
    surroundings: Surroundings | None = None  # from the first tensor on

    def keep(self, tag: int, handle: int) -> bytes:
        """Take over a reference, and give its cell."""
        self.append(own(handle))
        return pack_cell(tag, handle)

    def keep_cell(self, cell: bytes) -> bytes:
        tag, bits = unpack_cell(cell)
        if holds_object(tag):
            self.append(own(bits))
        return cell


def new_frame(scope: Scope) -> Frame:
    frame = Frame()
    frame.scope = scope
    return frame


def encode(value: object, frame: Frame, lend: int = 0) -> bytes:
    """The cell for a value. It borrows from the value and from the frame."""
    if type(value) is int and -(2**63) <= value < 2**63:
        return pack_cell(abi.kTVMFFIInt, value)
    kind, function, producer, _, _, _ = RULES[type(value)]
    if producer:
        frame.surroundings = frame.surroundings or Surroundings(producer)
        if kind == Kind.TENSOR:
            cell, owner = tensors().encode(value, producer, frame.surroundings, lend)
            frame.append(owner)
            return cell  # type: ignore[no-any-return]
    if kind == Kind.CELL:
        if isinstance(value, Handle) and value._as_argument_:
            producer, allocator, stream = value._as_argument_()
            call = frame.surroundings = frame.surroundings or Surroundings(producer)
            call.allocator, call.stream = call.allocator or allocator, call.stream or stream
        return function(value)  # type: ignore[no-any-return]
    if kind == Kind.NEW_CELL:
        return frame.keep_cell(function(value))
    return _ENCODERS[kind](value, function, frame)


def encode_all(values: Sequence[object], frame: Frame) -> bytes:
    if len(values) > 8 and (kinds := set(map(type, values))) in ({int}, {float}):
        try:
            return _pack_numbers(values, kinds.pop())
        except struct.error:
            pass  # an integer past 64 bits
    return b"".join([encode(value, frame) for value in values])


def _pack_numbers(values: Sequence[object], kind: type) -> bytes:
    tag, code = (abi.kTVMFFIInt, "q") if kind is int else (abi.kTVMFFIFloat, "d")
    cells = bytearray(pack_cell(tag, 0) * len(values))
    packed = struct.pack(f"{len(values)}{code}", *values)
    memoryview(cells).cast("q")[1::2] = memoryview(packed).cast("q")
    return bytes(cells)


def _stand_in(value: object, convert: Callable[[Any], object], frame: Frame) -> bytes:
    frame.append(convert(value))
    return encode(frame[-1], frame)


def _container(factory: str, value: object, items_of: Any, frame: Frame) -> bytes:
    outer = frame.containers
    if len(outer) >= MAX_NESTING:
        raise too_deep([*outer, value])
    frame.containers = (*outer, value)
    items = items_of(value)  # a copy, which no other thread can change
    cells = encode_all(items, frame)
    frame.containers = outer
    return frame.keep_cell(call_with_cells(core_handle(factory), cells)[:])


@functools.cache
def tensors() -> Any:
    """The module `capsules`, which a program needs only once it passes a tensor."""
    from . import capsules

    return capsules


def _opaque(value: object, unwrap: Any, frame: Frame) -> bytes:
    held = unwrap(value) if unwrap else value
    tag = abi.kTVMFFIOpaquePyObject
    handle = new_handle(api.TVMFFIObjectCreateOpaque, id(held), tag, NO_DELETER)
    tie(handle, held)
    return frame.keep(tag, handle)


def _exception(value: BaseException, unused: None, frame: Frame) -> bytes:
    carrier = unpack_cell(_opaque(value, None, frame))[1]
    return frame.keep(abi.kTVMFFIError, new_error(value, carrier))


class Callback:
    """Tied to a native function that calls Python."""

    def __init__(self, target: Callable[..., Any], scope: Scope) -> None:
        self.target, self.scope = target, scope


def _callable(value: Callable[..., Any], unused: None, frame: Frame) -> bytes:
    # With no resource and no deleter, the function's own handle is what `_run_callback` gets.
    out = new_result()
    check(hot.make_function(None, _callback_entry(), None, out))
    handle = unpack_cell(out)[0]
    frame.callbacks += (Callback(value, frame.scope),)
    tie(handle, frame.callbacks[-1])
    callbacks.add(handle)
    return frame.keep(abi.kTVMFFIFunction, handle)


@functools.cache
def _callback_entry() -> Any:
    return as_pointer(c_function(SafeCall, _run_callback, set_raised))


def _run_callback(handle: int, args: int, count: int, result: int) -> int:
    callback = tied(handle)[0]
    frame, values, lent, borrowers = new_frame(callback.scope), [], [], []
    try:
        for tag, bits in unpack_cells(MEMORY[args : args + count * CELL_SIZE]):
            if tag == abi.kTVMFFIInt:
                values.append(bits)
            elif tag == abi.kTVMFFIDLTensorPtr and bits:
                lent.append(dlpack.view_of(bits))
                frame.append(own(lent[-1]))
                values.append(borrow(lent[-1], frame.scope))
                borrowers.append(values[-1])
            else:
                values.append(decode_borrowed(tag, bits, frame.scope))
        value = callback.target(*values)
        cell = encode(value, frame)
    except BaseException:
        for array in borrowers:
            empty_in_place(array)
        raise
    finally:
        for view in lent:
            dlpack.revoke(view)
    tag, bits = unpack_cell(cell)
    if holds_object(tag):
        hot.retain(as_pointer(bits))
    MEMORY[result : result + CELL_SIZE] = cell
    return 0


def set_raised(exception: BaseException) -> None:
    frame = Frame()
    api.TVMFFIErrorSetRaised(unpack_cell(_exception(exception, None, frame))[1])


_ENCODERS: dict[int, Callable[[Any, Any, Frame], bytes]] = {
    Kind.STAND_IN: _stand_in,
    Kind.SEQUENCE: functools.partial(_container, "ffi.Array"),
    Kind.MAPPING: functools.partial(_container, "ffi.Map"),
    Kind.CALLABLE: _callable,
    Kind.EXCEPTION: _exception,
    Kind.OPAQUE: _opaque,
}
