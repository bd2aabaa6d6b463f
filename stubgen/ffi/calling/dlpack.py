"""The DLPack exchange: capsules in, capsules out, and who owns the memory meanwhile."""

from __future__ import annotations

import ctypes
import functools
import math
from typing import Any

from stubgen.ffi import abi
from stubgen.ffi.engine.backend import Handle, own
from stubgen.ffi.engine.entry_points import destructor, immortal
from stubgen.ffi.engine.lifetimes import own_deleter, payloads, tie
from stubgen.ffi.engine.memory import HEADER_SIZE, int64s_at, pointer_at
from stubgen.ffi.loading.core import api

from .errors import check, new_handle

VERSION = (1, 0)
READ_ONLY = abi.DLPACK_FLAG_BITMASK_READ_ONLY

# A capsule keeps a pointer to its name, not a copy.
_LEGACY, _VERSIONED = b"dltensor", b"dltensor_versioned"
_USED = {_LEGACY: b"used_dltensor", _VERSIONED: b"used_dltensor_versioned"}
_MANAGED: dict[bytes, Any] = {
    _LEGACY: abi.DLManagedTensor,
    _VERSIONED: abi.DLManagedTensorVersioned,
}
immortal(_USED)


def _python_api(name: str, result: Any, *params: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *params)((name, ctypes.pythonapi))


# Capsules go by address: a destructor must not touch the reference count.
_void_p, _char_p = ctypes.c_void_p, ctypes.c_char_p
_capsule_new = _python_api("PyCapsule_New", ctypes.py_object, _void_p, _char_p, _void_p)
_capsule_is = _python_api("PyCapsule_IsValid", ctypes.c_int, _void_p, _char_p)
_capsule_pointer = _python_api("PyCapsule_GetPointer", _void_p, _void_p, _char_p)
_capsule_rename = _python_api("PyCapsule_SetName", ctypes.c_int, _void_p, _char_p)


def cell_of(handle: int) -> Any:
    """The DLTensor of a tensor object."""
    return abi.DLTensor.from_address(handle + HEADER_SIZE)


def dimensions(tensor: Any, member: Any) -> tuple[int, ...]:
    """The `shape` or `strides` member of a DLTensor."""
    return tuple(int64s_at(pointer_at(ctypes.addressof(tensor) + member.offset), tensor.ndim))


def packed_strides(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def strides_of(tensor: Any) -> tuple[int, ...]:
    if tensor.strides:
        return dimensions(tensor, abi.DLTensor.strides)
    return packed_strides(dimensions(tensor, abi.DLTensor.shape))


def start_of(tensor: Any) -> int:
    return int((tensor.data or 0) + tensor.byte_offset)


def import_tensor(producer: Any) -> int:
    """An owned tensor that shares the memory of a DLPack producer or capsule."""
    capsule = producer
    if hasattr(producer, "__dlpack__"):
        try:
            capsule = producer.__dlpack__(max_version=VERSION)
        except TypeError:  # a producer from before DLPack 1.0
            capsule = producer.__dlpack__()
    name = next((name for name in _MANAGED if _capsule_is(id(capsule), name)), None)
    if name is None:
        raise TypeError(
            f"cannot make a tensor of this {type(producer).__name__}; "
            "pass an object with __dlpack__, or a DLPack capsule that has not been used"
        )
    managed = _MANAGED[name].from_address(_capsule_pointer(id(capsule), name))
    if name is _LEGACY:
        handle = new_handle(api.TVMFFITensorFromDLPack, managed, 0, 0)
    elif managed.version.major == VERSION[0]:
        handle = new_handle(api.TVMFFITensorFromDLPackVersioned, managed, 0, 0)
    else:
        raise BufferError(f"DLPack {managed.version.major} is too new; upgrade stubgen")
    _capsule_rename(id(capsule), _USED[name])
    _import_deleters.add(own_deleter(handle))
    if name is _VERSIONED and managed.flags & READ_ONLY:
        tie(handle, _ReadOnlyRange(managed.dl_tensor))
    return handle


class _ReadOnlyRange:
    """Memory that came in read-only. Native tensors have no such flag, so it is kept here."""

    def __init__(self, tensor: Any) -> None:
        self._ranges = _read_only_ranges  # the global is gone at exit
        self._ranges[id(self)] = _extent(tensor)

    def __del__(self) -> None:
        self._ranges.pop(id(self), None)


_read_only_ranges: dict[int, range] = {}
_import_deleters: set[int] = set()  # by which an imported tensor is told from a view


def _extent(tensor: Any) -> range:
    """The addresses that a tensor's elements span."""
    size = (tensor.dtype.bits * tensor.dtype.lanes + 7) // 8
    axes = zip(dimensions(tensor, abi.DLTensor.shape), strides_of(tensor), strict=True)
    reaches = [(length - 1) * stride * size for length, stride in axes]
    low, high = sum(r for r in reaches if r < 0), sum(r for r in reaches if r > 0)
    return range(start_of(tensor) + low, start_of(tensor) + high + size)


def is_read_only(handle: int) -> bool:
    """Whether a tensor came in read-only, or is a native view into one that did."""
    if any(isinstance(payload, _ReadOnlyRange) for payload in payloads(handle)):
        return True
    if own_deleter(handle) in _import_deleters:
        return False
    start = start_of(cell_of(handle))
    return any(start in extent for extent in list(_read_only_ranges.values()))


def export_tensor(handle: int, *, versioned: bool, read_only: bool) -> object:
    """A capsule that holds a new reference to the tensor."""
    name = _VERSIONED if versioned else _LEGACY
    out = ctypes.POINTER(_MANAGED[name])()
    check(
        (api.TVMFFITensorToDLPackVersioned if versioned else api.TVMFFITensorToDLPack)(handle, out)
    )
    if versioned:
        out.contents.flags = READ_ONLY if read_only else 0
    return _capsule_new(out, name, _capsule_destructor())


@functools.cache
def _capsule_destructor() -> int:
    return destructor(ctypes.CFUNCTYPE(None, ctypes.c_void_p), _release_unused)


def _release_unused(capsule: int) -> None:
    for name, structure in _MANAGED.items():
        if _capsule_is(capsule, name):
            managed = structure.from_address(_capsule_pointer(capsule, name))
            managed.deleter(managed)


def view_of(address: int) -> int:
    """An owned tensor with a copy of a bare DLTensor's description; the memory stays borrowed."""
    prototype = abi.DLTensor.from_buffer_copy(abi.DLTensor.from_address(address))
    prototype.strides = (ctypes.c_int64 * prototype.ndim)(*strides_of(prototype))
    return new_handle(api.TVMFFITensorCreateUnsafeView, _nothing()._handle_, prototype)


@functools.cache
def _nothing() -> Handle:
    """An empty tensor, for views to be of."""
    managed = abi.DLManagedTensor()
    immortal(managed)
    return own(new_handle(api.TVMFFITensorFromDLPack, managed, 0, 0))


def revoke(handle: int) -> None:
    """Empty a view whose lender has taken the memory back."""
    tensor = cell_of(handle)
    tensor.data, tensor.byte_offset, tensor.ndim = None, 0, 1
    ctypes.c_void_p.from_buffer(tensor, abi.DLTensor.shape.offset).value = _ZERO
    ctypes.c_void_p.from_buffer(tensor, abi.DLTensor.strides.offset).value = _ZERO


_zero = ctypes.c_int64()
immortal(_zero)
_ZERO = ctypes.addressof(_zero)
