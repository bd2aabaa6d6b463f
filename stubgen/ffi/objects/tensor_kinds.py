"""The setting `tensors`: which kind of array a native tensor comes back as."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterable
from typing import Any, Literal, get_args

from ..engine.current import HANDLES, Handle, engine, own, sped_up
from ..engine.untraced import untraced
from ..engine.values.decode import borrow
from ..engine.values.producers import Producer, producer_of
from ..engine.values.scope import Wrapper
from ..native import abi
from ..native.memory import (
    CELL_SIZE,
    HEADER_SIZE,
    MEMORY,
    header_at,
    span_at,
    unpack_cell,
    unpack_cells,
)
from .parts import VALUES, column, frozen

Tensors = Literal["caller", "ffi", "torch", "jax", "numpy"]
KINDS: tuple[str, ...] = get_args(Tensors)
FRAMEWORK_CLASSES = {"torch": "Tensor", "jax": "Array", "numpy": "ndarray"}
_producer_of = functools.cache(producer_of)

MAY_HOLD_TENSORS = frozenset(
    (abi.kTVMFFITensor, abi.kTVMFFIArray, abi.kTVMFFIList, abi.kTVMFFIMap, abi.kTVMFFIDict)
)


def checked_kind(tensors: str) -> str:
    if tensors not in KINDS:
        raise ValueError(f"tensors is {tensors!r}; use one of {', '.join(map(repr, KINDS))}")
    return tensors


def framework_producer(kind: str) -> Producer | None:
    """None unless the setting names a framework that the program has imported."""
    if kind not in FRAMEWORK_CLASSES or kind not in sys.modules:
        return None
    return _producer_of(getattr(sys.modules[kind], FRAMEWORK_CLASSES[kind]))


def once_imported(kind: str, wrapper: Callable[[], Wrapper]) -> Wrapper:
    """For a framework that is not imported yet. The run time never imports one itself."""

    def wrap(handle: int) -> Any:
        if kind not in sys.modules:
            own(handle)
            raise RuntimeError(f'with tensors="{kind}", a tensor needs {kind}; import it first')
        return wrapper()(handle)

    return wrap


def array_wrapper(producer: Producer, wrap: Wrapper) -> Wrapper | None:
    """What makes the producer's arrays, if anything can. `wrap` makes our own tensors."""
    if direct := engine.exporter(producer):
        return direct
    if (from_dlpack := producer.from_dlpack) is None:
        return None

    @untraced
    def convert(handle: int) -> Any:
        tensor = wrap(handle)
        try:
            return from_dlpack(tensor)
        except (BufferError, RuntimeError, TypeError) as error:
            error.add_note(f'the result is {tensor!r}; to get it as it is, set tensors="ffi"')
            raise

    return convert


@sped_up("holds_tensors")
def holds_tensors(container: Handle) -> bool:
    """Whether a tensor is among a container's values, at any depth."""
    pending, seen = [container], {container._handle_}
    for each in pending:
        each = frozen(each)
        for tag, handle in _value_cells(each):
            if tag == abi.kTVMFFITensor:
                return True
            if tag in MAY_HOLD_TENSORS and handle not in seen:
                seen.add(handle)
                pending.append(borrow(handle, HANDLES))
    return False


def _value_cells(container: Handle) -> Iterable[tuple[int, int]]:
    if header_at(container._handle_)[1] == abi.kTVMFFIMap:
        values = column(container, HANDLES, VALUES)
        return [unpack_cell(value._cell_) for value in values if isinstance(value, Handle)]
    start, length = span_at(container._handle_ + HEADER_SIZE)
    return unpack_cells(MEMORY[start : start + length * CELL_SIZE])
