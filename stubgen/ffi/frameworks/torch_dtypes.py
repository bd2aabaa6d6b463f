"""torch's dtypes by our names for them."""

from __future__ import annotations

import functools
import sys
from typing import Any

from ..engine.values.scalars import unpack_dtype


def name_of(dtype: Any) -> str:
    return str(dtype).removeprefix("torch.").replace("_x", "x")


def named(name: str) -> Any:
    dtype = getattr(sys.modules["torch"], name.replace("fnx", "fn_x"), None)
    if not isinstance(dtype, sys.modules["torch"].dtype):
        raise TypeError(f"this torch has no dtype {name}; pass the output yourself")
    return dtype


@functools.cache
def with_bits(bits: int) -> Any:
    return named(str(unpack_dtype(bits.to_bytes(4, sys.byteorder))))
