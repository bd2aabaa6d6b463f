"""Calls a function by a recipe: see values/recipes.py."""

from __future__ import annotations

import array
import ctypes
from collections.abc import Iterable
from typing import Any

from ...native import abi
from ...native.memory import unpack_cells
from ..values import dlpack, recipes
from ..values.decode import decode_borrowed
from . import calls

_CONTRADICTION = "the kernel's result contradicts its contract; correct one of the two"
_NOT_ON_HOST = "a result can be copied only on the CPU; give the kernel an `out` parameter"


def call(function: Any, recipe: Iterable[int], *tensors: Any) -> None:
    scope = function._scope_[None]
    (_, count), *cells = unpack_cells(array.array("q", recipe))

    def argument(tag: int, bits: int) -> object:
        if tag & 0xFFFFFFFF == recipes.LIST:
            return tensors[bits : bits + (tag >> 32)]
        return tensors[bits] if tag == recipes.TENSOR else decode_borrowed(tag, bits, scope)

    value = calls.call(function, tensors[0]._scope_, *(argument(*cell) for cell in cells))
    results = [value] if hasattr(value, "__dlpack__") else value or ()
    if count and len(results) != count:
        raise ValueError(_CONTRADICTION)
    for result, place in zip(results, tensors[len(tensors) - count :], strict=False):
        if dlpack.description_of(place._handle_).device.device_type != abi.kDLCPU:
            raise ValueError(_NOT_ON_HOST)
        looks = [(t.shape, t.dtype, t.device, t.is_contiguous()) for t in (result, place)]
        if looks[0] != looks[1]:
            raise ValueError(_CONTRADICTION)
        ctypes.memmove(place.data_ptr(), result.data_ptr(), place.nbytes)
