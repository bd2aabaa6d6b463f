"""The stream and the allocator that a call's tensors ask for, set for the length of the call."""

from __future__ import annotations

import ctypes
import functools
import operator
from typing import Any

from ...native import abi
from ...native.core import api, api_without_gil, open_core
from ...native.errors import check
from ...native.memory import set_pointer_at
from ...native.platform import allocate_aligned, free_function
from ...native.raw_calls import c_function
from ..values import dlpack
from ..values.producers import Pending, Producer, Stream, current_stream, order_again

_ALIGNMENT = 64  # what compiled kernels and JAX expect
_UNCHANGED = 1  # no allocator lies at this address
_size = ctypes.c_size_t
_Allocator = ctypes.CFUNCTYPE(ctypes.c_int, _size, _size, _size, _size)


@functools.cache
def _set_allocator() -> Any:
    """It takes addresses, where that of `api` takes ctypes functions."""
    prototype = ctypes.PYFUNCTYPE(ctypes.c_int, _size, ctypes.c_int, ctypes.c_void_p)
    return prototype(("TVMFFIEnvSetDLPackManagedTensorAllocator", open_core()))


def _swap_allocator(allocator: int, for_all_threads: bool = False) -> int:
    former = _size()
    _set_allocator()(allocator, for_all_threads, ctypes.byref(former))
    return former.value


class Surroundings:
    """Filled in while a call's arguments are converted, for the call itself to run in."""

    stream: Stream | None = None  # that of the first device tensor whose producer tells
    allocator = 0  # that of the first tensor whose producer has one

    def __init__(self, producer: Producer) -> None:
        self.producer = producer  # of the first tensor
        self.exported_early: list[tuple[Producer, object]] = []
        self.pending: list[Pending] = []

    @property
    def origin(self) -> object:
        """See `Scope`."""
        return (self.producer, self.stream) if self.stream else self.producer

    def around(self, function: Any, *args: object) -> int:
        """Call a C function with the stream and the allocator set, and restore the former ones.

        Ctrl-C may strike after any call, so each is restored by one call in a `finally` of its own.
        """
        if not self.stream and not self.allocator:
            return function(*args)  # type: ignore[no-any-return]
        device = self.stream[:2] if self.stream else None
        # Plain C calls: on a free-threaded Python, those of `api` run Python code first.
        set_stream, set_allocator = api_without_gil.TVMFFIEnvSetStream, _set_allocator()
        if self.stream:
            order_again(self.exported_early, self.stream)
        stream, allocator = device and current_stream(*device), _size(_UNCHANGED)
        try:
            try:
                if self.stream:
                    check(set_stream(*self.stream, None))
                if self.allocator:
                    set_allocator(self.allocator, False, ctypes.byref(allocator))
                return function(*args)  # type: ignore[no-any-return]
            finally:
                if allocator.value != _UNCHANGED:
                    set_allocator(allocator.value, False, None)
        finally:
            if device:
                set_stream(device[0], device[1], stream, None)


def _allocate(prototype: int, out: int, context: int, set_error: int) -> int:
    """A DLPack allocator. One block holds the description, the shape and the data."""
    wanted = abi.DLTensor.from_address(prototype)
    shape = dlpack.dimensions(wanted, abi.DLTensor.shape)
    if wanted.device.device_type != abi.kDLCPU:
        raise RuntimeError(
            "only CPU memory can be allocated without a framework; pass a tensor of one, such as torch"
        )
    if min(shape, default=0) < 0:
        raise ValueError("cannot allocate a tensor with a negative length")
    size = (
        functools.reduce(operator.mul, shape, 1) * wanted.dtype.bits * wanted.dtype.lanes + 7
    ) // 8
    shape_at = ctypes.sizeof(abi.DLManagedTensorVersioned)
    data_at = -(-(shape_at + 8 * len(shape)) // _ALIGNMENT) * _ALIGNMENT
    block = allocate_aligned(data_at + size, _ALIGNMENT)
    ctypes.memset(block, 0, data_at)
    managed = abi.DLManagedTensorVersioned.from_address(block)
    managed.version.major, managed.version.minor = dlpack.VERSION
    set_pointer_at(block + abi.DLManagedTensorVersioned.deleter.offset, free_function())
    made, lengths = managed.dl_tensor, (ctypes.c_int64 * len(shape)).from_address(block + shape_at)
    lengths[:] = list(shape)
    made.data, made.ndim, made.shape = block + data_at, len(shape), lengths
    made.device, made.dtype = wanted.device, wanted.dtype
    set_pointer_at(out, block)
    return 0


_default_allocator = 0


def install_default_allocator(set_raised: Any) -> None:
    """For kernels that allocate in a call whose tensors bring no allocator, unless there is one."""
    global _default_allocator
    if not api.TVMFFIEnvGetDLPackManagedTensorAllocator():
        _default_allocator = c_function(_Allocator, _allocate, set_raised)
        _swap_allocator(_swap_allocator(_default_allocator, for_all_threads=True))


def remove_default_allocator() -> None:
    """At exit, because it is Python code."""
    if _default_allocator:
        _swap_allocator(0, for_all_threads=True)
