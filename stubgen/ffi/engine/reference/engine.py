"""The ctypes engine, put together."""

from __future__ import annotations

import functools
from typing import Any

from ...native import abi
from ...native.free_threading import FREE_THREADED
from ...native.memory import HEADER_SIZE, set_pointer_at
from ...native.platform import function_returning_zero, parking
from ..untraced import untraced
from ..values.dlpack import description_of
from ..values.read_only import refuse_read_only
from ..values.scope import Scope, Wrapper
from ..wrappers import ContractPlan, python_wrapper
from . import calls, capsules, handles, rearranged, surroundings, ties
from .encode import Callback, Frame, encode, set_raised


@functools.cache
def _start() -> None:
    surroundings.install_default_allocator(set_raised)


class CtypesEngine:
    """See `protocol.Engine` for what each member does."""

    handle_class: type[Any] = handles.Handle
    callable_class: type[Any] = calls.CallableHandle

    def __init__(self) -> None:
        self.call, self.call_keeping_gil = calls.call, calls.call_keeping_gil
        self.tie, self.exporter, self.bind = ties.tie, capsules.exporter, python_wrapper

    def wrapper(self, cls: type, scope: Scope, off_host: Wrapper | None = None) -> Wrapper:
        _start()  # no call can be made before there is a handle
        wrap = functools.partial(handles.wrap, cls, scope)
        if off_host is None:
            return wrap
        return lambda handle: (
            wrap if description_of(handle).device.device_type == abi.kDLCPU else off_host
        )(handle)

    def tied(self, handle: int) -> list[Any]:
        return ties.payloads_of(handle)

    def to_cell(self, value: object, scope: Scope, is_kept: bool = False) -> tuple[bytes, object]:
        frame = Frame(scope)
        frame.append(value)
        cell = encode(value, frame)
        if is_kept and capsules.READ_ONLY_MARKS:
            refuse_read_only(cell, frame.vouched, capsules.is_read_only, is_call=False)
        return cell, frame

    @untraced
    def import_tensor(self, producer: object, scope: Scope) -> Any:
        handle, origin = capsules.import_any(producer)
        scope = scope[origin] if origin else scope
        return scope[abi.kTVMFFITensor](handle)

    def export_tensor(self, tensor: Any, versioned: bool) -> object:
        return capsules.export_tensor(tensor._handle_, versioned)

    def is_read_only(self, tensor: Any) -> bool:
        return capsules.is_read_only(tensor._handle_)

    def kept_objects(self) -> list[object]:
        return ties.all_payloads()

    def close(self) -> None:
        # Static destructors and native threads outlive the interpreter, and must not enter it.
        for tie in ties.live_ties():
            if any(isinstance(payload, Callback) for payload in tie.payloads):
                set_pointer_at(tie.handle + HEADER_SIZE, function_returning_zero())
        surroundings.remove_default_allocator()
        parking.begin()
        if FREE_THREADED:
            ties.stop_sweeping()

    def bind_contract(self, in_python: Any, plan: ContractPlan) -> Any:
        return in_python

    def rearranging(self, function: Any) -> Any:
        return functools.partial(rearranged.call, function)

    def field_descriptor(self, owner: type, field: Any, info: Any) -> Any:
        return field

    def speed_up(self, name: str, function: Any, context: tuple[object, ...]) -> Any:
        return function
