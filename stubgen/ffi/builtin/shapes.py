"""Checking a shape before memory is allocated or viewed for it."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from typing import SupportsIndex, TypeAlias

from ..engine.values.scalars import DataType

ShapeLike: TypeAlias = SupportsIndex | Iterable[SupportsIndex]

_MAX_BYTES = 2**60 - 1  # native code counts a tensor's bits in a signed 64-bit integer


def measure(shape: ShapeLike, dtype: DataType) -> tuple[tuple[int, ...], int]:
    """The lengths and the bytes of a packed tensor. ValueError if there can be no such tensor."""
    lengths = tuple(map(operator.index, shape if isinstance(shape, Iterable) else [shape]))
    bits = dtype.bits * dtype.lanes
    if bits <= 0:
        raise ValueError(f"the dtype {str(dtype)!r} has no fixed size; use one such as 'float32'")
    if min(lengths, default=0) < 0:
        raise ValueError(f"the shape {lengths} has a negative length; use 0 or more")
    if math.prod(filter(None, lengths)) * dtype.itemsize > _MAX_BYTES:
        raise ValueError(f"the shape {lengths} is too large: its size overflows; use a smaller one")
    return lengths, (math.prod(lengths) * bits + 7) // 8
