"""NumPy."""

from __future__ import annotations

import functools
import sys
from typing import Any

from ..engine.values.producers import Producer
from ..engine.values.scalars import unpack_dtype


@functools.cache
def _dtype_with_bits(bits: int) -> Any:
    return sys.modules["numpy"].dtype(str(unpack_dtype(bits.to_bytes(4, sys.byteorder))))


class NumpyArrays(Producer):
    packages = ("numpy",)
    has_no_streams = True

    def allocate(self, example: Any, shape: tuple[int, ...], dtype: int) -> Any:
        return sys.modules["numpy"].empty(shape, _dtype_with_bits(dtype))

    def empty_in_place(self, array: Any) -> None:
        array.__setstate__((1, (0,), array.dtype, False, b""))
