"""The accelerated engine: the C extension, and what it is handed."""

from __future__ import annotations

import functools
import importlib.machinery
import importlib.util
import sys
import time
from typing import Any

from ..native import abi, errors
from ..native.core import open_core
from ..native.free_threading import FREE_THREADED, GUARD
from ..native.platform import after_fork, find_symbol
from ..native.raw_calls import core_handle
from .untraced import break_graph_at
from .values import decode, dlpack, loans, producers, read_only, rules, stream_order
from .values.scalars import DataType, Device
from .values.scope import Scope, Wrapper
from .wording import reword
from .wrappers import Adopt, ContractPlan, Parameters, Resolve, python_wrapper

_INTERFACE = 7  # as in accelerator.h


def _import_extension() -> Any:
    if FREE_THREADED:  # which would take an abi3 build too, and crash before that could refuse
        found = importlib.util.find_spec("._accelerator", __package__)
        if found and not str(found.origin).endswith(importlib.machinery.EXTENSION_SUFFIXES[0]):
            raise ImportError(f"{found.origin} was built for a Python that has a GIL")
    return importlib.import_module("._accelerator", __package__)


_c = _import_extension()
if getattr(_c, "INTERFACE", None) != _INTERFACE:
    raise ImportError(f"{_c.__file__} was built from other sources")
after_fork(_c.after_fork)


def _refuse_read_only(cells: bytes, vouched: list[int] | None, is_call: bool) -> None:
    read_only.refuse_read_only(cells, vouched or (), _c.is_read_only_at, is_call)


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
            "lend": loans.lend,
            "take_back": loans.take_back,
            "fork": stream_order.fork,
            "refuse_for_torch": producers.refuse_for_torch,
            "refuse_read_only": _refuse_read_only,
            "order_again": producers.order_again,
        },
    )


class _Plan:
    """What a `Bound` needs, worked out only when it is needed."""

    def __init__(self, prototype: Any, resolve: Resolve, adopt: Adopt | None) -> None:
        self._prototype, self._resolve, self._adopt = prototype, resolve, adopt

    @functools.cached_property
    def in_python(self) -> Any:
        """The same call as a Python function.

        It words the errors for bad arguments, and tools that read a function's code get its code:
        running the prototype's would call nothing.
        """
        return python_wrapper(self._prototype, self._resolve, self._adopt)

    def __call__(self) -> tuple[object, ...]:
        return _planned(Parameters(self._prototype), self._resolve(), (), self._adopt)


class _ContractPlan:
    def __init__(self, in_python: Any, plan: ContractPlan) -> None:
        self.in_python, self._plan = in_python, plan

    def __call__(self) -> tuple[object, ...]:
        return _planned(*self._plan(), None)


def _planned(
    parameters: Parameters, function: Any, contract: tuple[Any, ...], adopt: Adopt | None
) -> tuple[object, ...]:
    """What `follow_plan` in bound.c reads."""
    required, checks = object(), parameters.checks.items()
    # The native function takes no new instance, and has its own order under a contract.
    native = contract[0] if contract else range(bool(adopt), len(parameters.names))
    return (
        function,
        adopt,
        tuple(map(sys.intern, parameters.names)),
        tuple(parameters.defaults.get(name, required) for name in parameters.names),
        required,
        parameters.positional_only,
        parameters.positional,
        parameters.variadic,
        tuple(check.for_accelerator(native.index(position)) for position, check in checks),
        tuple(functools.partial(parameters.fitted, position) for position, _ in checks),
        tuple(parameters.arrays),
        parameters.finish,
        contract[1:],
        lambda error, *values: reword(
            error,
            parameters.prototype,
            [parameters.names[at] for at in native],
            [values[at] for at in native],
        ),
    )


class AcceleratedEngine:
    """See `protocol.Engine` for what each member does."""

    handle_class = _c.Handle
    callable_class = _c._CallableHandle

    def __init__(self) -> None:
        self.call, self.call_keeping_gil, self.tie = _c.call, _c.call_keeping_gil, _c.tie
        self.export_tensor, self.is_read_only = _c.export_tensor, _c.is_read_only
        self.tied = _c.tied

    def wrapper(self, cls: type, scope: Scope, off_host: Wrapper | None = None) -> Wrapper:
        _connect()  # the ways into the extension that do not connect start from a handle
        return _c.Wrapper(cls, scope, off_host)  # type: ignore[no-any-return]

    def exporter(self, producer: producers.Producer) -> Wrapper | None:
        return _c.exporter(producer.table, producer.is_torch)  # type: ignore[no-any-return]

    def to_cell(self, value: object, scope: Scope, is_kept: bool = False) -> tuple[bytes, object]:
        _connect()
        return _c.to_cell(value, scope, is_kept)  # type: ignore[no-any-return]

    def rearranging(self, function: Any) -> Any:
        return _c.rearranging(function)

    def import_tensor(self, producer: object, scope: Scope) -> Any:
        _connect()
        return _c.import_tensor(producer, scope)

    def kept_objects(self) -> list[object]:
        kept: list[object] = _c.kept_objects()
        return kept

    def close(self) -> None:
        # A thread that is on its way in needs nothing but the GIL, so each turn lets one through.
        while _c.close():
            time.sleep(0)

    def field_descriptor(self, owner: type, field: Any, info: Any) -> Any:
        by_function = info.has(abi.kTVMFFIFieldFlagBitSetterIsFunctionObj)
        writable = info.has(abi.kTVMFFIFieldFlagBitMaskWritable) and not by_function
        check = field.check  # of which C makes only the part about None
        setter = info._setter if writable and not (check and (check.parts or check.width)) else 0
        limits = (setter and info.integer_range) or range(-(2**63), 2**63)
        place = info.offset, info.size, info.getter, setter
        is_number = info.static_tag in (abi.kTVMFFIInt, abi.kTVMFFIFloat, abi.kTVMFFIBool)
        watcher = functools.partial(field.fitted_items, info) if info.has_typed_items else None
        return _c.Getter(
            owner, field, *place, limits[0], limits[-1], is_number, bool(check), watcher
        )

    def bind(self, prototype: Any, resolve: Resolve, adopt: Adopt | None = None) -> Any:
        if hasattr(prototype, "__deprecated__"):
            return python_wrapper(prototype, resolve, adopt)
        bound = _c.Bound(_Plan(prototype, resolve, adopt))
        return functools.update_wrapper(break_graph_at(bound), prototype)

    def bind_contract(self, in_python: Any, plan: ContractPlan) -> Any:
        bound = functools.update_wrapper(_c.Bound(_ContractPlan(in_python, plan)), in_python)
        vars(bound)["__wrapped__"] = in_python.__wrapped__
        return bound

    def speed_up(self, name: str, function: Any, context: tuple[object, ...]) -> Any:
        return functools.update_wrapper(_c.shortcut(name, function, context), function)
