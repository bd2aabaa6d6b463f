"""The ctypes engine, put together."""

from __future__ import annotations

import _thread
import functools
import operator
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from ... import abi
from ...platform import function_returning_zero
from ...values.memory import HEADER_SIZE, set_pointer_at
from ...values.producers import Producer
from ...values.scope import Scope, Wrapper
from ...values.untraced import untraced
from ..prototypes import Body, Parameters, deferred
from . import calls, handles, keepalive, surroundings
from .encode import Callback, encode, new_frame, set_raised, tensors
from .specialise import call_body

_ENGINE = __name__.rpartition(".reference.")[0]


@functools.cache
def _start() -> None:
    surroundings.install_default_allocator(set_raised)


class _FieldProperty(property):
    def __init__(self, read: Callable[[Any], Any], field: Any) -> None:
        super().__init__(read, field.__set__, field.__delete__)
        self.field: Any = field
        self.__doc__ = field.__doc__


class CtypesEngine:
    """See `protocol.Engine` for what each member does."""

    handle_class: type[Any] = handles.Handle
    callable_class: type[Any] = calls._CallableHandle

    def __init__(self) -> None:
        self.call, self.tie, self.tied = calls.call, keepalive.tie, keepalive.tied

    def wrapper(self, cls: type, tag: int, scope: Scope, layout: Any = None) -> Wrapper:
        _start()  # no call can be made before there is a handle
        return handles.wrapper(cls, tag, scope, layout)

    def exporter(self, producer: Producer) -> Wrapper | None:
        return tensors().exporter(producer)  # type: ignore[no-any-return]

    def speed_up(self, name: str, function: Any, scope: Scope | None = None) -> Any:
        return function

    def field_descriptor(self, owner: type, name: str, field: Any, info: Any, plain: bool) -> Any:
        def through_getter(instance: Any) -> Any:
            if not isinstance(instance, owner):
                return field.__get__(instance)
            return info.read(instance._handle_, instance._scope_)  # type: ignore[attr-defined]

        read = operator.attrgetter(f"_view_.{name}") if plain else through_getter
        return _FieldProperty(read, field)

    def to_cell(self, value: object, scope: Scope) -> tuple[bytes, object]:
        frame = new_frame(scope)
        frame.append(value)
        return encode(value, frame), frame

    def bind(self, prototype: Any, resolve: Callable[[], Any]) -> Any:
        return deferred(prototype, lambda parameters: call_body(parameters, resolve()))

    def constructor_body(self, parameters: Parameters, function: Any, cls: type, tag: int) -> Body:
        instance = parameters.names[0]
        # Most often the new object can go straight into the instance.
        shortcut = (
            f"if tag__ == {tag} and type__({instance}) is cls__"
            f" and not hasattr__({instance}, '_handle_'): wrap__(bits__, {instance}); return"
        )
        lines, names = call_body(parameters, function, 1, f"adopt__({instance}, {{}})", shortcut)
        return lines, names | {"cls__": cls, "wrap__": function._scope_[tag], "hasattr__": hasattr}

    @untraced
    def import_tensor(self, producer: object, scope: Scope) -> Any:
        handle, origin = tensors().import_any(producer)
        scope = scope[origin] if origin else scope
        return scope[abi.kTVMFFITensor](handle)

    def export_tensor(self, tensor: Any, versioned: bool) -> object:
        keepalive.sweep()  # a program that only exports would pile up capsules
        return tensors().export_tensor(tensor._handle_, versioned)

    def is_read_only(self, tensor: Any) -> bool:
        return bool(tensors().is_read_only(tensor._handle_))

    def close(self) -> None:
        # Static destructors and native threads outlive the interpreter, and must not enter it.
        for handle, payload in keepalive.live_ties():
            if isinstance(payload, Callback):
                set_pointer_at(handle + HEADER_SIZE, function_returning_zero())
        surroundings.remove_default_allocator()
        keepalive.close()

    def is_busy(self) -> bool:
        exempt = {_thread.get_ident(), *keepalive.stopped_threads}
        threads = sys._current_frames().items()
        return any(_is_in_engine(frame) for thread, frame in threads if thread not in exempt)


def _is_in_engine(frame: FrameType | None) -> bool:
    while frame and not frame.f_globals.get("__name__", "").startswith(_ENGINE):
        frame = frame.f_back
    return frame is not None
