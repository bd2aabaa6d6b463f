"""The accelerated engine: the C extension, and what it is handed."""

from __future__ import annotations

import functools
import importlib
import sys
from typing import Any

from .. import abi
from ..core import open_core
from ..free_threading import FREE_THREADED, GUARD
from ..platform import after_fork, find_symbol
from ..values import decode, dlpack, errors, producers, rules
from ..values.functions import core_handle
from ..values.scalars import DataType, Device
from ..values.scope import Scope, Wrapper
from ..values.untraced import break_graph_at
from .prototypes import Body, Parameters, deferred, named_after

_INTERFACE = 4  # as in accelerator.h


def _import_extension() -> Any:
    if FREE_THREADED:  # which would take an abi3 build too, and crash before that could refuse
        from importlib import machinery, util

        found = util.find_spec("._accelerator", __package__)
        if found and not str(found.origin).endswith(machinery.EXTENSION_SUFFIXES[0]):
            raise ImportError(f"{found.origin} was built for a Python that has a GIL")
    return importlib.import_module("._accelerator", __package__)


_c = _import_extension()
if getattr(_c, "INTERFACE", None) != _INTERFACE:
    raise ImportError(f"{_c.__file__} was built from other sources")
after_fork(_c.after_fork)


@functools.cache
def _connect() -> None:
    """The extension links to no TVM library, so it asks for symbols and functions by name."""
    library = open_core()._handle
    _c.connect(
        lambda name: find_symbol(library, name),
        core_handle,
        GUARD,
        {
            "rules": rules.RULES,
            "too_deep": rules.too_deep,
            "data_type": DataType,
            "device": Device,
            "decode_borrowed": decode.decode_borrowed,
            "take_raised": errors.take_raised,
            "new_error": errors.new_error,
            "unusable_capsule": dlpack.unusable_capsule,
            "view_of": dlpack.view_of,
            "empty_in_place": producers.empty_in_place,
            "refuse_for_torch": producers.refuse_for_torch,
            "order_again": producers.order_again,
        },
    )


class _Plan:
    """What a `Bound` needs, worked out only when it is needed."""

    def __init__(self, prototype: Any, resolve: Any) -> None:
        self._prototype, self._resolve = prototype, resolve

    @functools.cached_property
    def in_python(self) -> Any:
        """The same call as a Python function.

        It words the errors for bad arguments, and tools that read a function's code get its code:
        running the prototype's would call nothing.
        """
        return deferred(
            self._prototype,
            lambda p: ([f"return function__({p.arguments()})"], {"function__": self._resolve()}),
        )

    def __call__(self) -> tuple[object, ...]:
        return _plan(Parameters(self._prototype), self._resolve())


def _plan(parameters: Parameters, function: Any, skip: int = 0) -> tuple[object, ...]:
    """What `follow_plan` in bound.c reads. With `skip`, the later parameters go by position."""
    names, required = parameters.names[skip:], object()
    checks = [parameters.checks.get(name) for name in names]
    return (
        function,
        tuple(map(sys.intern, names)),
        tuple(parameters.defaults.get(name, required) for name in names),
        required,
        parameters.positional_only,
        len(names) if skip else parameters.positional,
        parameters.variadic,
        tuple(
            (position, check.is_width, check.lowest, check.highest_plain, check.fitted)
            for position, check in enumerate(checks)
            if check
        ),
    )


class AcceleratedEngine:
    """See `protocol.Engine` for what each member does."""

    handle_class = _c.Handle
    callable_class = _c._CallableHandle

    def __init__(self) -> None:
        self.call, self.tie, self.tied = _c.call, _c.tie, _c.tied
        self.export_tensor, self.is_read_only = _c.export_tensor, _c.is_read_only
        self.close, self.is_busy = _c.close, _c.is_busy

    def wrapper(self, cls: type, tag: int, scope: Scope, layout: Any = None) -> Wrapper:
        _connect()  # the ways into the extension that do not connect start from a handle
        return _c.Wrapper(cls, scope)  # type: ignore[no-any-return]

    def exporter(self, producer: producers.Producer) -> Wrapper | None:
        return _c.exporter(producer.table, producer.is_torch)  # type: ignore[no-any-return]

    def speed_up(self, name: str, function: Any, scope: Scope | None = None) -> Any:
        return named_after(function, break_graph_at(_c.shortcut(name, function, scope)))

    def to_cell(self, value: object, scope: Scope) -> tuple[bytes, object]:
        _connect()
        return _c.to_cell(value, scope)  # type: ignore[no-any-return]

    def import_tensor(self, producer: object, scope: Scope) -> Any:
        _connect()
        return _c.import_tensor(producer, scope)

    def field_descriptor(self, owner: type, name: str, field: Any, info: Any, plain: bool) -> Any:
        by_function = info.has(abi.kTVMFFIFieldFlagBitSetterIsFunctionObj)
        writable = info.has(abi.kTVMFFIFieldFlagBitMaskWritable) and not by_function
        setter = info._setter if writable else 0
        limits = (setter and info.integer_range) or range(-(2**63), 2**63)
        place = info.offset, info.size, info.getter, setter
        is_number = info.static_tag in (abi.kTVMFFIInt, abi.kTVMFFIFloat, abi.kTVMFFIBool)
        return _c.Getter(owner, field, *place, limits[0], limits[-1], is_number)

    def bind(self, prototype: Any, resolve: Any) -> Any:
        return named_after(prototype, break_graph_at(_c.Bound(_Plan(prototype, resolve))))

    def constructor_body(self, parameters: Parameters, function: Any, cls: type, tag: int) -> Body:
        if parameters.checks:  # which are quicker in C
            function = _c.Bound(functools.partial(_plan, parameters, function, skip=1))
        arguments = parameters.arguments(skip=1, checked=False)
        line = f"adopt__({parameters.names[0]}, function__({arguments}))"
        return [line], {"function__": function}
