"""Following the objects that pass between a library and the rest of the process.

An object that a library made runs the library's code when it is released, and a function also
when it is called. Each object that comes out therefore holds the library. Where one could come
out unseen, the library stays loaded for good.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterator
from typing import Any

from stubgen.ffi import DataType, Device, Function, abi
from stubgen.ffi.calling.calls import call_core
from stubgen.ffi.calling.decode import BY_VALUE
from stubgen.ffi.calling.invoke import core_function, invoke
from stubgen.ffi.classes.reflection import BARE
from stubgen.ffi.classes.scopes import ANY_PACKAGE
from stubgen.ffi.engine.backend import Handle, own, wrapper
from stubgen.ffi.engine.handles import Wrapper
from stubgen.ffi.engine.lifetimes import payloads, tie
from stubgen.ffi.engine.memory import (
    FIRST_OBJECT_TAG,
    HEADER_SIZE,
    header_at,
    int64s_at,
    pack_cell,
    pointer_at,
    span_at,
    unpack_cell,
)
from stubgen.ffi.loading.core import api

from .linking import LinkedLibrary

_PLAIN_TYPES = frozenset((type(None), bool, int, float, str, bytes, DataType, Device))
# Objects that never change, and hand out nothing but what `_children` finds.
_IMMUTABLE = frozenset(
    (*BY_VALUE, abi.kTVMFFIShape, abi.kTVMFFITensor, abi.kTVMFFIArray, abi.kTVMFFIMap)
)
_MUTABLE = frozenset((abi.kTVMFFIList, abi.kTVMFFIDict))
_UNDERSTOOD = _IMMUTABLE | _MUTABLE
_CONTAINERS = _MUTABLE | {abi.kTVMFFIArray, abi.kTVMFFIMap, abi.kTVMFFIError}
_ONE_OWNER = 1 << 32 | 1  # the header's weak and strong counts


class PythonFunction(Function):
    """A native function written in Python. Calls from Python go straight to it."""

    def __init__(self, target: Callable[..., Any]) -> None:
        super().__init__(target)
        self._target = target

    def __call__(self, *args: Any) -> Any:
        return self._target(*args)


def guarded(function: Handle, library: LinkedLibrary) -> Function:
    """One of the library's functions, which holds the library, as do the objects it gives."""
    _hold(function._handle_, library)
    api.TVMFFIObjectIncRef(function._handle_)
    direct: Function = wrapper(Function, abi.kTVMFFIFunction, _Outputs(library))(function._handle_)
    if library.kept or not library.mapping.abilities.makes_objects:
        return direct

    def watched(*args: Any) -> Any:
        if not library.kept and not _inert(args):
            library.keep()
        result = direct(*args)
        _drop_ignored_error()
        return result

    return PythonFunction(watched)


class _Outputs:
    """The scope of a library's function: it sees each result and each argument of a callback."""

    def __init__(self, library: LinkedLibrary) -> None:
        self._library = library

    def __getitem__(self, tag: int) -> Wrapper:
        # Strings and errors are copied into Python values while the call holds the library.
        if tag in BY_VALUE or self._library.kept:
            return ANY_PACKAGE[tag]
        return self._function if tag == abi.kTVMFFIFunction else self._object

    def _function(self, handle: int) -> Function:
        if pointer_at(handle) != _ONE_OWNER:
            self._library.keep()  # its other owners could call it unwatched
        return guarded(own(handle), self._library)

    def _object(self, root: int) -> Any:
        objects = []
        shared = mutable = False
        for handle, tag in _reachable(root):
            # The library can add nothing to a list that it has no way to any more.
            shared |= tag in _CONTAINERS and pointer_at(handle) != _ONE_OWNER
            mutable |= tag in _MUTABLE
            if (shared and mutable) or tag not in _UNDERSTOOD:
                self._library.keep()
                break
            objects.append(handle)
        else:
            for handle in objects:
                _hold(handle, self._library)
        return ANY_PACKAGE[header_at(root)[1]](root)


def _hold(handle: int, library: LinkedLibrary) -> None:
    if not any(payload is library for payload in payloads(handle)):
        tie(handle, library)


def _inert(args: tuple[Any, ...]) -> bool:
    """Whether the arguments give the library nothing to call and nowhere to leave an object."""
    others = [a for a in args if type(a) not in _PLAIN_TYPES and not _is_tensor(a)]
    if not others:
        return True
    converted = call_core("ffi.Array", BARE, *others)
    return all(tag in _IMMUTABLE for _, tag in _reachable(converted._handle_))


def _is_tensor(value: object) -> bool:
    return hasattr(type(value), "__dlpack__")


def _drop_ignored_error() -> None:
    """An error that the library raised and then ignored would wait on this thread."""
    ignored = ctypes.c_void_p()
    api.TVMFFIErrorMoveFromRaised(ignored)
    if ignored.value:
        own(ignored.value)


def _reachable(root: int) -> Iterator[tuple[int, int]]:
    """The handle and type of an object and of all that it contains, parents first."""
    queue, seen = [root], {root}
    for handle in queue:
        tag = header_at(handle)[1]
        yield handle, tag
        children = set(_children(handle, tag)) - seen
        seen |= children
        queue += children


def _children(handle: int, tag: int) -> list[int]:
    body = handle + HEADER_SIZE
    if tag in (abi.kTVMFFIArray, abi.kTVMFFIList):
        start, length = span_at(body)
        words = int64s_at(start, 2 * length).tolist()
        return [
            bits for kind, bits in zip(words[::2], words[1::2], strict=True) if _is_object(kind)
        ]
    if tag in (abi.kTVMFFIMap, abi.kTVMFFIDict):
        return _map_children(pack_cell(tag, handle), "Map" if tag == abi.kTVMFFIMap else "Dict")
    if tag == abi.kTVMFFIError:
        members = (abi.TVMFFIErrorCell.cause_chain, abi.TVMFFIErrorCell.extra_context)
        return list(filter(None, (pointer_at(body + member.offset) for member in members)))
    return []


def _is_object(kind: int) -> bool:
    return bool(kind & 0xFFFFFFFF >= FIRST_OBJECT_TAG)


def _map_children(cell: bytes, kind: str) -> list[int]:
    """In cells, because converting would turn the strings into copies."""
    length = unpack_cell(invoke(core_function(f"ffi.{kind}Size"), cell))[1]
    cursor = own(unpack_cell(invoke(core_function(f"ffi.{kind}ForwardIterFunctor"), cell))[1])
    key_value_advance = [pack_cell(abi.kTVMFFIInt, command) for command in range(3)]
    cells = (unpack_cell(invoke(cursor, command)) for command in key_value_advance * length)
    return [own(bits)._handle_ for tag, bits in cells if _is_object(tag)]
