"""From Python values to cells. A callable becomes a native function that calls back here."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Callable
from typing import Any

from ...native import abi
from ...native.core import api
from ...native.errors import new_error, new_handle
from ...native.memory import CELL_SIZE, MEMORY, holds_object, pack_cell, unpack_cell, unpack_cells
from ...native.raw_calls import NO_DELETER, SafeCall, c_function, call_with_cells, core_handle
from ..values.access import Use
from ..values.decode import decode_borrowed
from ..values.loans import Loan, lend, take_back
from ..values.read_only import refuse_read_only
from ..values.rules import MAX_NESTING, RULES, Kind, too_deep
from ..values.scope import Scope
from . import capsules
from .handles import Handle, own
from .surroundings import Surroundings
from .ties import tie


class Frame(list[object]):
    """The temporary objects that a call's cells point to. Keep it until the call returns."""

    containers: tuple[object, ...] = ()  # those being converted, outermost first
    callbacks: tuple[Callback, ...] = ()
    surroundings: Surroundings | None = None  # from the first tensor on
    use = Use.READ  # of the tensors being converted
    vouched: tuple[int, ...] = ()  # the handles of what has been declared as an input

    def __init__(self, scope: Scope) -> None:
        self.scope = scope  # for the arguments of any callback that is passed

    def keep(self, tag: int, handle: int) -> bytes:
        """Take over a reference, and give its cell."""
        self.append(own(handle))
        return pack_cell(tag, handle)

    def keep_cell(self, cell: bytes) -> bytes:
        tag, bits = unpack_cell(cell)
        if holds_object(tag):
            self.append(own(bits))
        return cell


def encode(value: object, frame: Frame, may_lend: int = 0) -> bytes:
    """The cell for a value. It borrows from the value and from the frame."""
    kind, function, producer = RULES[type(value)][:3]
    if isinstance(value, Handle) and value._as_argument_:
        producer, allocator, stream, pending = value._as_argument_()
        call = frame.surroundings = frame.surroundings or Surroundings(producer)
        call.allocator, call.stream = call.allocator or allocator, call.stream or stream
        call.pending += [pending] if pending else []
    if producer:
        frame.surroundings = frame.surroundings or Surroundings(producer)
        if kind == Kind.TENSOR:
            producer.admit(value, frame.use)
            cell, owner = capsules.encode(value, producer, frame.surroundings, may_lend)
            frame.append(owner)
            return cell
    if kind == Kind.CELL:
        return function(value)  # type: ignore[no-any-return]
    if kind == Kind.NEW_CELL:
        return frame.keep_cell(function(value))
    return _ENCODERS[kind](value, function, frame)


def _stand_in(value: object, convert: Callable[[Any], object], frame: Frame) -> bytes:
    frame.append(convert(value))
    return encode(frame[-1], frame)


def _declared(value: object, parts: Callable[[Any], tuple[object, int]], frame: Frame) -> bytes:
    outer = frame.use
    inner, frame.use = parts(value)
    cell = encode(inner, frame)
    if frame.use == Use.READ:
        frame.vouched += (unpack_cell(cell)[1],)
    frame.use = outer
    return cell


def _container(factory: str, value: object, items_of: Any, frame: Frame) -> bytes:
    outer = frame.containers
    if len(outer) >= MAX_NESTING:
        raise too_deep([*outer, value])
    frame.containers = (*outer, value)
    items = items_of(value)  # a copy, which no other thread can change
    cells = b"".join([encode(item, frame) for item in items])
    frame.containers = outer
    return frame.keep_cell(call_with_cells(core_handle(factory), cells))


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
    callback = Callback(value, frame.scope)
    handle = new_handle(api.TVMFFIFunctionCreate, id(callback), _callback_entry(), NO_DELETER)
    tie(handle, callback)
    frame.callbacks += (callback,)
    return frame.keep(abi.kTVMFFIFunction, handle)


@functools.cache
def _callback_entry() -> Any:
    return abi.TVMFFISafeCallType(c_function(SafeCall, _run_callback, set_raised))


def _run_callback(address: int, args: int, count: int, result: int) -> int:
    callback = ctypes.cast(address, ctypes.py_object).value
    loans: list[Loan] = []
    cell = None
    try:
        cell, _owner = _result_of(callback, MEMORY[args : args + count * CELL_SIZE], loans)
    finally:
        if loans:
            take_back(loans, cell is None, capsules.release_unused_capsules)
    tag, bits = unpack_cell(cell)
    if holds_object(tag):
        api.TVMFFIObjectIncRef(bits)
    MEMORY[result : result + CELL_SIZE] = cell
    return 0


def _result_of(callback: Callback, cells: Any, loans: list[Loan]) -> tuple[bytes, object]:
    """A cell and what keeps it valid. The arguments are dropped when this returns."""
    frame = Frame(callback.scope)
    values = [
        (
            lend(loans, bits, frame.scope)
            if tag == abi.kTVMFFIDLTensorPtr and bits
            else decode_borrowed(tag, bits, frame.scope)
        )
        for tag, bits in unpack_cells(cells)
    ]
    value = callback.target(*values)
    cell = encode(value, frame)
    if capsules.READ_ONLY_MARKS:
        refuse_read_only(cell, frame.vouched, capsules.is_read_only, is_call=False)
    return cell, (value, frame)


def set_raised(exception: BaseException) -> None:
    frame = Frame(Scope())
    api.TVMFFIErrorSetRaised(unpack_cell(_exception(exception, None, frame))[1])


_ENCODERS: dict[int, Callable[[Any, Any, Frame], bytes]] = {
    Kind.STAND_IN: _stand_in,
    Kind.SEQUENCE: functools.partial(_container, "ffi.Array"),
    Kind.MAPPING: functools.partial(_container, "ffi.Map"),
    Kind.CALLABLE: _callable,
    Kind.EXCEPTION: _exception,
    Kind.OPAQUE: _opaque,
    Kind.DECLARED: _declared,
}
