"""Finding the keys that a native map compares by identity, such as tuples and opaque values.

Such a value becomes a new native object each time that it is passed, so the map would never find
it. An index from each key's Python value to its native object does. Callers hold `LOCK`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, Self

from ..classes.functions import convert
from ..classes.objects import ObjectRef
from ..classes.scopes import ANY_PACKAGE
from ..engine import HANDLES, call_keeping_gil, engine
from ..values.memory import HEADER_SIZE, MEMORY, pointer_at
from ..values.scalars import Device
from .containers import Container

KEY, VALUE, _ADVANCE = range(3)  # the commands of a native iterator

_BY_VALUE = (int, float, str, bytes, Device, type(None))
_LARGEST_SCANNED = 16  # a map with more entries keeps its index, and is surely a hash table

# A hash table's layout, which libraries compile in from the header map_base.h.
_SIZE_AT, _NEWEST_AT, _TABLE_BYTES = 8, 48, 56
_BLOCK_ENTRIES, _ENTRY_BYTES = 16, 48


def cursor(mapping: Any) -> Iterator[Any]:
    """A native iterator, at each entry in turn. The map must not change meanwhile."""
    iterator = mapping._call("ForwardIterFunctor")
    for _ in range(len(mapping)):
        yield iterator
        iterator(_ADVANCE)


def key_object(iterator: Any) -> object:
    """The key at an iterator, as the very object that the map holds."""
    return call_keeping_gil(iterator, HANDLES, KEY)


def is_found_natively(key: object) -> bool:
    return isinstance(key, _BY_VALUE) or (
        isinstance(key, ObjectRef) and not isinstance(key, Container)
    )


class _Index:
    def __init__(self) -> None:
        self.hashable: dict[object, object] = {}
        self.others: list[tuple[object, object]] = []
        self.state = b""

    def get(self, key: object) -> object:
        try:
            return self.hashable.get(key)
        except TypeError:
            return next((stored for k, stored in self.others if k is key or k == key), None)

    def add(self, key: object, stored: object) -> None:
        try:
            self.hashable.setdefault(key, stored)
        except TypeError:
            if self.get(key) is None:
                self.others.append((key, stored))

    def remove(self, key: object) -> None:
        try:
            self.hashable.pop(key, None)
        except TypeError:
            self.others = [(k, s) for k, s in self.others if not (k is key or k == key)]


def _state(mapping: Any) -> bytes:
    """Bytes that change when native code adds or removes a key: the table and its newest entry."""
    table = mapping._handle_ + HEADER_SIZE
    if pointer_at(table + _SIZE_AT) <= _LARGEST_SCANNED:
        return b""
    block, slot = divmod(pointer_at(table + _NEWEST_AT), _BLOCK_ENTRIES)
    entry = pointer_at(table) + block * _BLOCK_ENTRIES * (1 + _ENTRY_BYTES)
    entry += _BLOCK_ENTRIES + slot * _ENTRY_BYTES
    return bytes(MEMORY[table : table + _TABLE_BYTES]) + MEMORY[entry : entry + _ENTRY_BYTES]


def _kept_index(mapping: Any) -> _Index | None:
    return next((p for p in engine.tied(mapping._handle_) if isinstance(p, _Index)), None)


def forget(mapping: Any) -> object:
    """Empty the map's index. Returns what it held."""
    index = _kept_index(mapping) or _Index()
    held = index.hashable, index.others
    index.hashable, index.others, index.state = {}, [], b""
    return held


def _current_index(mapping: Any) -> _Index:
    index, state = _kept_index(mapping), _state(mapping)
    if index and state and index.state == state:
        return index
    if index is None:
        index = _Index()
        if state:  # it belongs to the native map, which many Python objects may refer to
            engine.tie(mapping._handle_, index)
    forget(mapping)
    for iterator in cursor(mapping._frozen()):
        key = call_keeping_gil(iterator, ANY_PACKAGE, KEY)
        if not is_found_natively(key):
            index.add(key, key_object(iterator))
    index.state = state
    return index


def _as_read_back(key: object) -> object:
    """The key as the map would give it: a NumPy integer as an int, and a tuple as an Array."""
    return key if is_found_natively(key) else convert(key)


def stored_key(mapping: Any, key: object) -> object:
    """What to give the library for `key`."""
    return Change(mapping, key).stored


class Change:
    """Keeps a map's index current while one key is set or erased, in a ``with`` block."""

    def __init__(self, mapping: Any, key: object, stored: object = None) -> None:
        self._mapping, self._key = mapping, _as_read_back(key)
        self._indexed = not is_found_natively(self._key)
        self._index = _current_index(mapping) if self._indexed else None
        if stored is None and self._index:
            stored = self._index.get(self._key)
            if stored is None:
                stored = _new_object(self._key)
        self.stored = self._key if stored is None else stored

    def __enter__(self) -> Self:
        index = self._index or _kept_index(self._mapping)
        self._index = index if index and index.state == _state(self._mapping) else None
        return self

    def add(self) -> None:
        if self._index and self._indexed:
            self._index.add(self._key, self.stored)

    def remove(self) -> None:
        if self._index and self._indexed:
            self._index.remove(self._key)

    def __exit__(self, error: object, *details: object) -> None:
        if self._index and self._index.state and not error:
            self._index.state = _state(self._mapping)


def _new_object(key: object) -> object:
    holder = call_keeping_gil("ffi.Array", HANDLES, key)
    return call_keeping_gil("ffi.ArrayGetItem", HANDLES, holder, 0)


def with_shared_keys(pairs: Iterable[tuple[object, object]]) -> Iterator[tuple[object, object]]:
    """The pairs, with one native object for keys that are equal, so that the later one wins."""
    index = _Index()
    for key, value in pairs:
        if not is_found_natively(key := _as_read_back(key)):
            index.add(key, _new_object(key))
            key = index.get(key)
        yield key, value
