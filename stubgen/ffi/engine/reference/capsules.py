"""Tensors in and out through DLPack capsules, and which of them are read-only."""

from __future__ import annotations

import ctypes
from typing import Any, NamedTuple

from ... import abi
from ...core import api
from ...cpython import c_api, immortal
from ...values import dlpack
from ...values.errors import check, new_handle
from ...values.memory import pointer_at
from .keepalive import DELETER_OFFSET, live_ties, tie, tied, when_unshared

# A capsule keeps a pointer to its name, not a copy.
_LEGACY, _VERSIONED = b"dltensor", b"dltensor_versioned"
_USED = {_LEGACY: b"used_dltensor", _VERSIONED: b"used_dltensor_versioned"}
_MANAGED: dict[bytes, Any] = {
    _LEGACY: abi.DLManagedTensor,
    _VERSIONED: abi.DLManagedTensorVersioned,
}
immortal(_USED)

_object, _void_p, _char_p = ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p
_capsule_new = c_api("PyCapsule_New", _object, _void_p, _char_p, _void_p)
_capsule_is = c_api("PyCapsule_IsValid", ctypes.c_int, _object, _char_p)
_capsule_pointer = c_api("PyCapsule_GetPointer", _void_p, _object, _char_p)
_capsule_rename = c_api("PyCapsule_SetName", ctypes.c_int, _object, _char_p)


class _Mark(NamedTuple):
    """Tied to a tensor, because native tensors have no flag that says who may write."""

    read_only: bool
    addresses: range


_import_deleters: set[int] = set()  # by which an imported tensor is told from a native one
_read_only_seen = False


def _unused_content(capsule: object) -> Any:
    """The managed tensor in a capsule that nobody has taken it from, else None."""
    for name in _VERSIONED, _LEGACY:
        if _capsule_is(_object(capsule), name):
            return _MANAGED[name].from_address(_capsule_pointer(capsule, name))
    return None


def import_tensor(producer: object) -> int:
    """An owned tensor that shares the memory of a DLPack producer or capsule."""
    global _read_only_seen
    capsule = dlpack.capsule_of(producer)
    managed = _unused_content(capsule)
    if managed is None:
        raise dlpack.unusable_capsule(producer, 0)
    versioned = isinstance(managed, abi.DLManagedTensorVersioned)
    if versioned and managed.version.major != dlpack.VERSION[0]:
        raise dlpack.unusable_capsule(producer, managed.version.major)
    # Renamed first: if a signal comes in between, the memory leaks and is not freed twice.
    _capsule_rename(capsule, _USED[_VERSIONED if versioned else _LEGACY])
    make = api.TVMFFITensorFromDLPackVersioned if versioned else api.TVMFFITensorFromDLPack
    handle = new_handle(make, managed, 0, 0)
    _import_deleters.add(pointer_at(handle + DELETER_OFFSET))
    if versioned and managed.flags & abi.DLPACK_FLAG_BITMASK_READ_ONLY:
        _read_only_seen = True
        tie(handle, _Mark(True, _addresses(managed.dl_tensor)))
    return handle


def _addresses(tensor: Any) -> range:
    """The addresses that a tensor's elements span."""
    size = (tensor.dtype.bits * tensor.dtype.lanes + 7) // 8
    shape, start = dlpack.dimensions(tensor, abi.DLTensor.shape), dlpack.start_of(tensor)
    axes = zip(shape, dlpack.strides_of(tensor), strict=True)
    reaches = [(length - 1) * stride * size for length, stride in axes]
    low, high = sum(r for r in reaches if r < 0), sum(r for r in reaches if r > 0)
    return range(start + low, start + high + size)


def _known_read_only(handle: int) -> bool | None:
    """The answer for a tensor that was imported or has been exported; None for any other."""
    for payload in tied(handle):
        if isinstance(payload, _Mark):
            return payload.read_only
    return False if pointer_at(handle + DELETER_OFFSET) in _import_deleters else None


def is_read_only(handle: int) -> bool:
    known = _known_read_only(handle)
    if known is not None or not _read_only_seen:
        return bool(known)
    # A native tensor inside read-only memory is a view of it, unless that memory is itself only
    # a read-only alias of a native tensor that we exported.
    start = dlpack.start_of(dlpack.description_of(handle))
    marks = [payload for _, payload in live_ties() if isinstance(payload, _Mark)]
    return {mark.read_only for mark in marks if start in mark.addresses} == {True}


def export_tensor(handle: int, versioned: bool) -> object:
    read_only = is_read_only(handle)
    if not read_only and _known_read_only(handle) is None:
        tie(handle, _Mark(False, _addresses(dlpack.description_of(handle))))
    name = _VERSIONED if versioned else _LEGACY
    out = ctypes.POINTER(_MANAGED[name])()
    export = api.TVMFFITensorToDLPackVersioned if versioned else api.TVMFFITensorToDLPack
    check(export(handle, out))
    if versioned:
        out.contents.flags = abi.DLPACK_FLAG_BITMASK_READ_ONLY if read_only else 0
    capsule = _capsule_new(out, name, None)  # a destructor would have to be Python code
    when_unshared(capsule, _release_if_unused)
    return capsule


def _release_if_unused(capsule: object) -> None:
    if (managed := _unused_content(capsule)) is not None:
        managed.deleter(managed)
