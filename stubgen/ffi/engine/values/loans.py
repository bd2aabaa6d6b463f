"""The tensors that native code lends to a callback, as bare descriptions that own no memory."""

from __future__ import annotations

import functools
import gc
import weakref
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ...native.core import api
from ...native.cpython import Finaliser
from ...native.memory import header_at
from ..untraced import untraced
from . import dlpack
from .decode import borrow
from .rules import RULES
from .scope import Scope


class Loan:
    """One such tensor. Every array over its memory holds a reference to one native view."""

    def __init__(self, address: int) -> None:
        self._owner, self._view = Finaliser(), dlpack.view_of(address)
        self._owner.action = functools.partial(api.TVMFFIObjectDecRef, self._view)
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

    def revoke(self) -> None:
        dlpack.revoke(self._view)
        if (array := self._array()) is not None and (producer := RULES[type(array)][2]):
            producer.empty_in_place(array)


@untraced
def lend(loans: list[Loan], address: int, scope: Scope) -> Any:
    """The argument for a callback."""
    loans.append(Loan(address))
    return loans[-1].value_in(scope)


@untraced
def take_back(loans: list[Loan], has_failed: bool, tidy: Callable[[], None] | None = None) -> None:
    """When the engine has dropped the arguments. A failure's traceback may keep them, emptied.

    `tidy` releases what the engine would only release later.
    """
    try:
        if not has_failed and any(loan.is_kept for loan in loans):
            gc.collect()  # perhaps only garbage keeps it
            if tidy:
                tidy()
            if any(loan.is_kept for loan in loans):
                raise BufferError(
                    "a callback kept or returned a tensor that native code had only lent to it, as "
                    "a TensorView or a DLTensor*; keep a copy, such as x.clone() or numpy.array(x)"
                )
    finally:
        for loan in loans:
            loan.revoke()
