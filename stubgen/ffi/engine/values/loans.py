"""The tensors that native code lends to a callback, as bare descriptions that own no memory.

No framework can take back the slices of an array. So on the host the callback gets a copy, whose
changes are written back. We cannot copy a device's memory: that is lent, and must not be kept.
"""

from __future__ import annotations

import functools
import gc
import itertools
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from typing import Any

from ...native import abi
from ...native.core import api
from ...native.cpython import Finaliser
from ...native.memory import MEMORY, header_at
from ..untraced import untraced
from . import dlpack
from .decode import borrow
from .rules import RULES
from .scope import Scope


def _owner_of(handle: int) -> Finaliser:
    owner = Finaliser()
    owner.action = functools.partial(api.TVMFFIObjectDecRef, handle)
    return owner


class Loan:
    """One such tensor. Every array over its memory holds a reference to one native view."""

    def __init__(self, address: int) -> None:
        self._view = dlpack.view_of(address)
        self._owners = [_owner_of(self._view)]
        self._array: Any = lambda: None
        self._is_copied = False

    def value_in(self, scope: Scope) -> Any:
        array = borrow(self._view, scope)
        producer = RULES[type(array)][2]
        if producer and (copy := producer.copy_of_lent(array)) is not None:
            self._is_copied = True
            return copy
        with suppress(TypeError):  # not every class has weak references
            self._array = weakref.ref(array)
        return array

    @property
    def is_kept(self) -> bool:
        return not self._is_copied and header_at(self._view)[0] > 1

    def end(self) -> None:
        dlpack.revoke(self._view)
        if (array := self._array()) is not None and (producer := RULES[type(array)][2]):
            producer.empty_in_place(array)


class _HostLoan(Loan):
    """The callback has only a copy, which it may keep."""

    def value_in(self, scope: Scope) -> Any:
        lent = dlpack.description_of(self._view)
        before, after = dlpack.reach_of(lent)
        self._scope, self._low = scope, dlpack.start_of(lent) - before
        self._former = bytes(MEMORY[self._low : self._low + before + after])
        copy = dlpack.tensor_over_copy(self._former, before, lent)
        self._owners.append(_owner_of(copy))
        self._copy_low = dlpack.start_of(dlpack.description_of(copy)) - before
        return borrow(copy, scope)

    def end(self) -> None:
        former = self._former
        now = bytes(MEMORY[self._copy_low : self._copy_low + len(former)])
        if now == former:
            return
        if getattr(borrow(self._view, self._scope[None]), "read_only", False):
            raise BufferError("a callback changed a read-only tensor; let it change a copy")
        lender = MEMORY[self._low : self._low + len(former)]
        for run in _runs(dlpack.description_of(self._view)):
            if now[run] == former[run]:
                continue
            if bytes(lender[run]) != former[run]:
                raise BufferError(
                    "a callback changed its copy of a TensorView while the original changed too; "
                    "write through only one of them, or pass the callback a Tensor"
                )
            lender[run] = now[run]


def _runs(tensor: Any) -> Iterator[slice]:
    """The unbroken stretches of a tensor's span. The gaps between them are somebody else's."""
    size, spare_bits = divmod(tensor.dtype.bits * tensor.dtype.lanes, 8)
    if spare_bits:  # its elements share bytes
        return iter([slice(None)])
    shape = dlpack.dimensions(tensor, abi.DLTensor.shape)
    steps = (abs(stride) * size for stride in dlpack.strides_of(tensor))
    length, outer = size, list[range]()
    for step, count in sorted(zip(steps, shape, strict=True)):
        if step <= length:
            length += (count - 1) * step
        else:
            outer.append(range(0, count * step, step))
    return (slice(start, start + length) for start in map(sum, itertools.product(*outer)))


@untraced
def lend(loans: list[Loan], address: int, scope: Scope) -> Any:
    """The argument for a callback."""
    lent = abi.DLTensor.from_address(address)
    loan = (_HostLoan if lent.device.device_type == abi.kDLCPU and lent.data else Loan)(address)
    value = loan.value_in(scope)
    loans.append(loan)
    return value


@untraced
def take_back(loans: list[Loan], has_failed: bool, tidy: Callable[[], None] | None = None) -> None:
    """When the engine has dropped the arguments. A failure's traceback may keep them, emptied.

    `tidy` releases what the engine would only release later.
    """
    with ExitStack() as ends:
        for loan in loans:
            ends.callback(loan.end)
        if not has_failed and any(loan.is_kept for loan in loans):
            gc.collect()  # perhaps only garbage keeps it
            if tidy:
                tidy()
            if any(loan.is_kept for loan in loans):
                raise BufferError(
                    "a callback kept or returned a device tensor that native code had only lent to "
                    "it, as a TensorView or a DLTensor*; keep a copy, such as x.clone()"
                )
