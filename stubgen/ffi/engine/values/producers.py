"""The classes whose instances are tensors, such as ``torch.Tensor``, and how to deal with each."""

from __future__ import annotations

import ctypes
import functools
import sys
from collections.abc import Callable
from typing import Any, TypeAlias

from ...native import abi
from ...native.core import api
from ...native.cpython import c_api
from ...native.cuda_streams import CUDA_DEVICES
from ...native.memory import pointer_at
from .dlpack import VERSION

Stream: TypeAlias = tuple[int, int, int]
"""A device's type and index, and the handle of a stream on it."""
Pending: TypeAlias = tuple[Stream, Stream]
"""For a native tensor: the stream on which it was made, and its framework's current one."""

# What DLPack's `stream` argument calls the default stream, whose handle is null.
DEFAULT_STREAMS = {abi.kDLCUDA: 1, abi.kDLCUDAManaged: 1, abi.kDLROCM: 0}
_TABLE = abi.DLPackExchangeAPI
_CurrentStream = ctypes.PYFUNCTYPE(
    ctypes.c_int, ctypes.c_int, ctypes.c_int32, ctypes.POINTER(ctypes.c_void_p)
)


def current_stream(device_type: int, index: int) -> int:
    """The stream that kernels on this thread see for a device."""
    return int(api.TVMFFIEnvGetStream(device_type, index) or 0)


def _exchange_table(cls: type) -> int:
    """The address of a class's DLPack C function table in a version that we know, or 0."""
    address = getattr(cls, "__dlpack_c_exchange_api__", None) or 0
    if not isinstance(address, int):  # older producers give the address itself
        pointer = c_api("PyCapsule_GetPointer", ctypes.c_size_t, ctypes.py_object, ctypes.c_char_p)
        address = pointer(address, b"dlpack_exchange_api")
    while address:
        header = abi.DLPackExchangeAPIHeader.from_address(address)
        if header.version.major == VERSION[0]:
            break
        address = ctypes.cast(header.prev_api, ctypes.c_void_p).value or 0
    return int(address)


class Producer:
    """One class of tensors. A subclass serves those that derive from a class of its `packages`."""

    packages: tuple[str, ...] = ()
    is_torch = False
    has_no_streams = False
    is_immutable = False  # its arrays are read-only, though DLPack does not say so
    layout = 0  # see frameworks/torch_layout.py

    def __init__(self, cls: type) -> None:
        self.table = 0 if hasattr(cls, "__chandle__") else _exchange_table(cls)
        self.allocator = self._function(_TABLE.managed_tensor_allocator)
        self._cls = cls

    def _function(self, member: Any) -> int:
        return self.table and pointer_at(self.table + member.offset)

    def export(self, value: Any, stream: Stream | None) -> tuple[object, Stream | None]:
        """A capsule from ``__dlpack__``, whose work is ordered before what a kernel will queue.

        `stream` is the call's, if it has one yet. Also returns the producer's own, if it tells.
        """
        options, own = {}, None
        if not self.has_no_streams and hasattr(value, "__dlpack_device__"):
            kind, index = map(int, value.__dlpack_device__())
            if kind != abi.kDLCPU and hasattr(value, "__tvm_ffi_env_stream__"):
                own = kind, index, int(value.__tvm_ffi_env_stream__())
            elif kind in DEFAULT_STREAMS:
                own = self.stream_on(kind, index)
            if kind in DEFAULT_STREAMS:
                known = stream or own
                here = known is not None and known[:2] == (kind, index)
                handle = known[2] if known and here else current_stream(kind, index)
                options["stream"] = handle or DEFAULT_STREAMS[kind]
        try:
            return value.__dlpack__(max_version=VERSION, **options), own
        except TypeError:  # a producer from before DLPack 1.0
            return value.__dlpack__(**options), own

    def stream_on(self, device_type: int, index: int) -> Stream | None:
        """The framework's current stream for a device, if its C table tells."""
        ask, stream = self._function(_TABLE.current_work_stream), ctypes.c_void_p()
        if not ask or _CurrentStream(ask)(device_type, index, stream):
            return None
        # Elsewhere null is no stream: torch gives it for each device that it has no answer for.
        is_stream = stream.value or device_type in DEFAULT_STREAMS
        return (device_type, index, stream.value or 0) if is_stream else None

    def as_argument(self, made_on: Stream | None) -> Brought:
        """What a native container whose items read as this class brings to a call."""
        return self, self.allocator, made_on and self.stream_on(*made_on[:2]), None

    def admit(self, value: Any, use: int, has_contract: bool = False) -> None:
        """For torch: refuse a tensor that the framework has to see in a call, and note a write."""

    def check_values(self, value: Any, has_memory: bool) -> None:
        """Refuse a tensor whose memory does not hold its values. The C table exports those too."""
        if not has_memory:
            raise BufferError(
                f"this {type(value).__name__} has no memory of its own; pass an ordinary tensor"
            )

    @property
    def from_dlpack(self) -> Callable[[Any], Any] | None:
        """The function that makes this kind of array of a tensor, if the framework has one."""
        modules = map(sys.modules.get, self.packages or _packages_of(self._cls))
        return next(filter(None, (getattr(each, "from_dlpack", None) for each in modules)), None)

    @property
    def makes_arrays(self) -> bool:
        return bool(self._function(_TABLE.managed_tensor_to_py_object_no_sync) or self.from_dlpack)

    # These three serve functions with a contract: see objects/contracts/kernels.py.

    @classmethod
    def declare(cls, kernel: Any) -> None:
        """Told of each kernel when it is bound, whether or not the framework is imported."""

    def call_kernel(self, kernel: Any, values: dict[str, Any], places: list[Any]) -> Any:
        """Make the call if the framework has to take part in it; else give NotImplemented."""
        return NotImplemented

    def allocate(self, example: Any, shape: tuple[int, ...], dtype: int) -> Any:
        """A new array on the example's device, or None. `dtype` holds the bits of a DLDataType."""

    def copy_of_lent(self, array: Any) -> Any:
        """A copy to give to a callback, where the framework may still read an array afterwards."""

    def empty_in_place(self, array: Any) -> None:
        """Cut an array off from its memory, if the framework has a way."""


Brought: TypeAlias = tuple[Producer, int, Stream | None, Pending | None]
"""What an argument brings to a call: a kind of array, an allocator, a stream, and work to await."""


class NativeTensors(Producer):
    """Our own tensors, where a call made them on the stream of a framework, `source`."""

    from_dlpack = None

    def __init__(self, source: Producer) -> None:
        super().__init__(object)
        self._source = source

    @staticmethod
    @functools.lru_cache(64)
    def of(source: Producer | None) -> Producer:
        if isinstance(source, NativeTensors):
            return source
        return NativeTensors(source or Producer(object))

    def stream_on(self, device_type: int, index: int) -> Stream | None:
        return self._source.stream_on(device_type, index)

    def as_argument(self, made_on: Stream | None) -> Brought:
        assert made_on
        now = self.stream_on(*made_on[:2]) or made_on
        if now != made_on and made_on[0] not in CUDA_DEVICES:  # the two cannot be ordered
            return self, 0, None, (made_on, made_on)
        return self, self._source.allocator, None, (made_on, now)


def _packages_of(cls: type) -> list[str]:
    return [each.__module__.partition(".")[0] for each in cls.__mro__]


def producer_of(cls: type) -> Producer:
    packages = set(_packages_of(cls))
    adapters = (each for each in Producer.__subclasses__() if packages.intersection(each.packages))
    return next(adapters, Producer)(cls)


def refuse_for_torch(is_read_only: bool) -> BufferError:
    """The error for a result that torch would write to regardless, or would abort on."""
    what = "is read-only" if is_read_only else "has a negative stride"
    return BufferError(f"torch cannot take a tensor that {what}; have the function return a copy")


def order_again(exported: list[tuple[Producer, object]], stream: Stream) -> None:
    """For tensors that were exported before a later argument decided the call's stream."""
    for producer, value in exported:
        producer.export(value, stream)
