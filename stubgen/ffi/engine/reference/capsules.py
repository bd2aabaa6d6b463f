"""Tensors in and out through DLPack, and which of them are read-only."""

from __future__ import annotations

import ctypes
import functools
import struct
import sys
import threading
import weakref
from typing import Any

from ...native import abi
from ...native.core import api
from ...native.cpython import Finaliser, c_api, immortal
from ...native.errors import check, new_handle
from ...native.free_threading import FREE_THREADED
from ...native.memory import HEADER_SIZE, MEMORY, int64s_at, pack_cell, pointer_at, unpack_cell
from ..values import dlpack
from ..values.access import Use
from ..values.producers import Producer, producer_of, refuse_for_torch
from ..values.rules import RULES
from ..values.scope import Wrapper
from .handles import own
from .surroundings import Surroundings
from .ties import LOCK, live_ties, payloads_of, tie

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
_python_release = c_api("Py_DecRef", None, _object)


class _Mark:
    """Tied to a tensor, because native tensors have no flag that says who may write."""

    def __init__(self, read_only: bool, addresses: range) -> None:
        self.read_only, self.addresses = read_only, addresses
        if read_only:
            READ_ONLY_MARKS.add(weakref.ref(self, READ_ONLY_MARKS.discard))


READ_ONLY_MARKS: set[weakref.ref[_Mark]] = set()  # most programs have none, and need no search
_given_out: dict[object, int] = {}  # capsules that a consumer may yet take, with their threads
_Deleter = ctypes.PYFUNCTYPE(None, _void_p)


def _unused_content(capsule: object) -> Any:
    """The managed tensor in a capsule that nobody has taken it from, else None."""
    for name in _VERSIONED, _LEGACY:
        if _capsule_is(_object(capsule), name):
            return _MANAGED[name].from_address(_capsule_pointer(capsule, name))
    return None


class _Table:
    """DLPack's C functions of one producer. Those that it lacks are None."""

    def __init__(self, address: int) -> None:
        def function(member: Any) -> Any:
            pointer = pointer_at(address + member.offset)
            return ctypes.PYFUNCTYPE(ctypes.c_int, _void_p, _void_p)(pointer) if pointer else None

        table = abi.DLPackExchangeAPI
        self.export = function(table.managed_tensor_from_py_object_no_sync)
        self.adopt = function(table.managed_tensor_to_py_object_no_sync)
        self.describe = function(table.dltensor_from_py_object_no_sync)


_table_at = functools.cache(_Table)
_unpack_description = struct.Struct("Piii4xP").unpack_from


def encode(value: Any, producer: Producer, call: Surroundings, lend: int) -> tuple[bytes, object]:
    """A tensor's cell and what keeps it valid. Its stream and allocator are noted in `call`."""
    table = _table_at(producer.table) if producer.table else None
    try:
        if lend and table and table.describe:
            lent = abi.DLTensor()
            if not table.describe(id(value), ctypes.byref(lent)):
                _note(value, ctypes.addressof(lent), producer, call)
                return pack_cell(abi.kTVMFFIDLTensorPtr, ctypes.addressof(lent)), lent
        # The function may keep it, and torch's export follows later changes to its shape or data.
        out, stable = _void_p(), value.detach() if producer.is_torch else value
        exported = table and table.export and not table.export(id(stable), ctypes.byref(out))
    except RuntimeError:
        exported = False  # `__dlpack__` says better what is wrong
    if exported:
        handle = _import(abi.DLManagedTensorVersioned.from_address(out.value or 0))
        owner = own(handle)
        _note(value, handle + HEADER_SIZE, producer, call)
    else:
        capsule, stream = producer.export(value, call.stream)
        handle = _import_capsule(capsule, value, producer.is_immutable)
        owner = own(handle)
        if producer.is_immutable:
            tie(handle, producer)
        if not (call.stream or stream or producer.has_no_streams):
            call.exported_early.append((producer, value))
        call.stream, call.allocator = call.stream or stream, call.allocator or producer.allocator
    return pack_cell(abi.kTVMFFITensor, handle), owner


def _note(value: Any, address: int, producer: Producer, call: Surroundings) -> None:
    data, device_type, index, ndim, shape = _unpack_description(MEMORY, address)
    producer.check_values(value, bool(data) or 0 in int64s_at(shape, ndim))
    call.allocator = call.allocator or producer.allocator
    if device_type != abi.kDLCPU and not call.stream:
        call.stream = producer.stream_on(device_type, index)


def import_any(value: object) -> tuple[int, object]:
    """An owned tensor of a producer or a capsule, and its origin if it has a stream."""
    producer = RULES[type(value)][2]
    if producer is None and hasattr(value, "__dlpack__"):  # which its class lacks
        producer = producer_of(type(value))
    if producer is None:
        return _import_capsule(value, value), None
    call = Surroundings(producer)
    producer.admit(value, Use.READ)
    cell, _owner = encode(value, producer, call, 0)
    handle = unpack_cell(cell)[1]
    api.TVMFFIObjectIncRef(handle)
    return handle, call.stream and call.origin


def _take_content(capsule: object) -> Any:
    """A capsule's unused content, which nobody else then gets, unless its version is unknown."""
    with LOCK:
        managed = _unused_content(capsule)
        versioned = isinstance(managed, abi.DLManagedTensorVersioned)
        if managed is not None and not (versioned and managed.version.major != dlpack.VERSION[0]):
            # Renamed first: if a signal comes next, the memory leaks and is not freed twice.
            _capsule_rename(capsule, _USED[_VERSIONED if versioned else _LEGACY])
    return managed


def _import_capsule(capsule: object, source: object, read_only: bool = False) -> int:
    managed = _take_content(capsule)
    if managed is None:
        raise dlpack.unusable_capsule(source, 0)
    versioned = isinstance(managed, abi.DLManagedTensorVersioned)
    if versioned and managed.version.major != dlpack.VERSION[0]:
        raise dlpack.unusable_capsule(source, managed.version.major)
    return _import(managed, read_only)


def _import(managed: Any, read_only: bool = False) -> int:
    # The producer's deleter enters Python, so native code gets a copy that has none.
    copy, release = type(managed).from_buffer_copy(managed), Finaliser()
    if deleter := pointer_at(ctypes.addressof(managed) + type(managed).deleter.offset):
        release.action = functools.partial(_Deleter(deleter), ctypes.addressof(managed))
    copy.deleter = type(copy.deleter)()
    versioned = isinstance(managed, abi.DLManagedTensorVersioned)
    make = api.TVMFFITensorFromDLPackVersioned if versioned else api.TVMFFITensorFromDLPack
    handle = new_handle(make, copy, 0, 0)
    tie(handle, (copy, release))
    if read_only or (versioned and managed.flags & abi.DLPACK_FLAG_BITMASK_READ_ONLY):
        tie(handle, _Mark(True, _addresses(dlpack.description_of(handle))))
    else:
        tie(handle, _Mark(False, range(0)))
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
    return next((p.read_only for p in payloads_of(handle) if isinstance(p, _Mark)), None)


def is_read_only(handle: int) -> bool:
    if (known := _known_read_only(handle)) is not None:
        return known
    # A native tensor inside read-only memory is a view of it, unless that memory is itself only
    # a read-only alias of a native tensor that we exported.
    start = dlpack.start_of(dlpack.description_of(handle))
    marks = [p for each in live_ties() for p in each.payloads if isinstance(p, _Mark)]
    return {mark.read_only for mark in marks if start in mark.addresses} == {True}


def _export(handle: int, versioned: bool) -> Any:
    """A pointer to a managed tensor that holds a new reference."""
    read_only = is_read_only(handle)
    if not read_only and _known_read_only(handle) is None:
        tie(handle, _Mark(False, _addresses(dlpack.description_of(handle))))
    out = ctypes.POINTER(_MANAGED[_VERSIONED if versioned else _LEGACY])()
    export = api.TVMFFITensorToDLPackVersioned if versioned else api.TVMFFITensorToDLPack
    check(export(handle, out))
    if versioned:
        out.contents.flags = abi.DLPACK_FLAG_BITMASK_READ_ONLY if read_only else 0
    return out


def export_tensor(handle: int, versioned: bool) -> object:
    release_unused_capsules()  # a program that only exports would pile them up
    name = _VERSIONED if versioned else _LEGACY
    capsule = _capsule_new(_export(handle, versioned), name, None)  # a destructor would be Python
    _given_out[capsule] = threading.get_ident()
    return capsule


def exporter(producer: Producer) -> Wrapper | None:
    adopt: Any = producer.table and _table_at(producer.table).adopt

    def wrap(handle: int) -> Any:
        _owner, out = own(handle), _void_p()
        if producer.is_torch:
            strides = dlpack.strides_of(dlpack.description_of(handle))
            if (read_only := is_read_only(handle)) or min(strides, default=0) < 0:
                raise refuse_for_torch(read_only)
        if adopt(_export(handle, True), ctypes.byref(out)):
            raise BufferError("the framework cannot take this tensor")
        array = ctypes.cast(out, _object).value
        _python_release(array)  # `out` held a reference
        return array

    return wrap if adopt else None


def release_unused_capsules() -> None:
    """Release the content of the capsules that everybody has dropped and nobody has taken."""
    for capsule in _given_out.copy():
        # With no GIL a count has two parts, which only the object's own thread reads consistently.
        is_foreign = FREE_THREADED and _given_out.get(capsule) != threading.get_ident()
        if is_foreign and threading.active_count() > 1:
            continue
        # These are the references of the two dicts, the loop and the call.
        if sys.getrefcount(capsule) <= 4:
            _given_out.pop(capsule, None)
            if (managed := _take_content(capsule)) is not None:
                managed.deleter(managed)
