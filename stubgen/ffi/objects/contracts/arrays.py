"""Looking at, and allocating, the arrays of any producer."""

from __future__ import annotations

import array
import functools
import struct
import sys
from collections.abc import Sequence
from typing import Any

from ...engine.current import BARE, HANDLES, call, call_core, engine, own
from ...engine.values import dlpack
from ...engine.values.decode import borrow
from ...engine.values.producers import Producer
from ...engine.values.rules import RULES
from ...engine.values.scalars import DataType, Device, unpack_device, unpack_dtype
from ...native import abi
from ...native.core import api
from ...native.errors import new_handle
from ...native.memory import unpack_cell
from ..scopes import any_package
from .overlap import Facts

HOST = bytes(abi.DLDevice(abi.kDLCPU, 0))
_DESCRIPTION = struct.Struct("P8siIPPQ")  # a DLTensor


def producer_of_value(value: object) -> Producer | None:
    producer: Producer | None = RULES[type(value)][2]
    return producer


def facts_of(value: Any) -> Facts | None:
    """None if it is no tensor."""
    if not (hasattr(type(value), "__dlpack__") or producer_of_value(value)):
        return None
    cell, _owner = engine.to_cell(value, BARE)
    tag, handle = unpack_cell(cell)
    if tag != abi.kTVMFFITensor:
        return None
    tensor = dlpack.description_of(handle)
    dtype, device = unpack_dtype(bytes(tensor.dtype)), unpack_device(bytes(tensor.device))
    return Facts(
        str(dtype),
        dlpack.dimensions(tensor, abi.DLTensor.shape),
        dlpack.strides_of(tensor),
        f"{device.type}:{device.index}",
        dlpack.start_of(tensor),
        dtype.itemsize,
        engine.is_read_only(borrow(handle, HANDLES)),
    )


def native_empty(shape: Sequence[int], dtype: int, device: bytes) -> int:
    """An owned tensor from the allocator that is set now."""
    lengths = array.array("q", shape)
    fields = _DESCRIPTION.pack(0, device, len(shape), dtype, lengths.buffer_info()[0], 0, 0)
    return new_handle(api.TVMFFIEnvTensorAlloc, abi.DLTensor.from_buffer_copy(fields))


@functools.cache
def packed_dtype(name: str) -> int:
    return int.from_bytes(DataType(name)._packed, sys.byteorder)


def empty(example: Any, shape: Sequence[int], dtype: str, device: str | None) -> Any:
    """An array of the example's kind, on its device unless another is named."""
    producer = producer_of_value(example)
    if producer and not device:
        made = producer.allocate(example, tuple(shape), packed_dtype(dtype))
        if made is not None:
            return made
    facts = facts_of(example)
    place = Device(device or (facts and facts.device) or "cpu")._packed
    # Inside a call that is given the example, its allocator is set and results are of its kind.
    allocate = call_core(
        "ffi.ArrayGetItem",
        BARE,
        [lambda _: own(native_empty(shape, packed_dtype(dtype), place))],
        0,
    )
    return call(allocate, any_package("caller"), example)
