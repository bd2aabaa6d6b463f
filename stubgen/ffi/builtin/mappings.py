"""Map and Dict, as the mappings of `collections.abc`."""

from __future__ import annotations

import functools
from collections.abc import ItemsView, Iterable, Iterator, Mapping, MutableMapping, ValuesView
from contextlib import suppress
from itertools import chain
from typing import Any, Self, TypeVar, overload

from ..classes.comparison import hash_all
from ..classes.functions import core
from ..engine import BARE, Handle, call_core, call_keeping_gil, sped_up
from . import map_keys
from .containers import LOCK, Container

_K = TypeVar("_K")
_T = TypeVar("_T")
_Default = TypeVar("_Default")
_T_co = TypeVar("_T_co", covariant=True)


class _NoDefault:
    def __repr__(self) -> str:
        return "<no default>"


_NO_DEFAULT: Any = _NoDefault()


@functools.cache
def _absent() -> Handle:
    marker: Handle = call_core("ffi.GetInvalidObject", BARE)
    return marker


class _Mapping(Container, Mapping[_K, _T_co]):
    def __init__(self, items: Mapping[_K, _T_co] | Iterable[tuple[_K, _T_co]] = ()) -> None:
        pairs = items.items() if isinstance(items, Mapping) else items
        self._fill(chain.from_iterable(map_keys.with_shared_keys(pairs)))

    def __len__(self) -> int:
        return int(self._call("Size"))

    def _frozen(self) -> _Mapping[_K, _T_co]:
        """What to iterate over: a native iterator dangles once its container changes."""
        return self

    def _find(self, stored_key: object) -> Any:
        """The value under a key that `map_keys` gave, or `_NO_DEFAULT`."""
        value = self._call("GetItemOrMissing", stored_key)
        absent = isinstance(value, Handle) and value._handle_ == _absent()._handle_
        return _NO_DEFAULT if absent else value

    @sped_up("mapping_item")
    def __getitem__(self, key: _K) -> _T_co:
        value: _T_co
        if map_keys.is_found_natively(key):
            value = self._find(key)
        else:
            with LOCK:
                value = self._find(map_keys.stored_key(self, key))
        if value is _NO_DEFAULT:
            raise KeyError(key)
        return value

    def _entry_at(self, iterator: Any) -> tuple[_K, _T_co]:
        # The iterator's own scope would not know the caller's kind of tensor.
        return iterator(map_keys.KEY), call_keeping_gil(iterator, self._scope_, map_keys.VALUE)

    def _pairs(self) -> list[tuple[_K, _T_co]]:
        return [self._entry_at(iterator) for iterator in map_keys.cursor(self._frozen())]

    def __iter__(self) -> Iterator[_K]:
        return iter([at(map_keys.KEY) for at in map_keys.cursor(self._frozen())])

    def items(self) -> ItemsView[_K, _T_co]:
        return _Items(self)

    def values(self) -> ValuesView[_T_co]:
        return _Values(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        return self.same_as(other) or _same_pairs(self._pairs(), list(other.items()))

    def __hash__(self) -> int:
        return hash(frozenset(map(hash_all, self._pairs())))


def _same_pairs(left: list[tuple[Any, Any]], right: list[tuple[Any, Any]]) -> bool:
    if len(left) != len(right):
        return False
    with suppress(TypeError):  # a key that Python cannot hash
        tables = dict(left), dict(right)
        if len(tables[0]) == len(tables[1]) == len(left):
            return tables[0] == tables[1]
    # Native keys can differ where Python's are equal, as 1 and True do, so match them one by one.
    unmatched = [(type(key), key, value) for key, value in right]
    with suppress(ValueError):
        for key, value in left:
            unmatched.remove((type(key), key, value))
    return not unmatched


class _Items(ItemsView[Any, Any]):
    _mapping: _Mapping[Any, Any]

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        return iter(self._mapping._pairs())


class _Values(ValuesView[Any]):
    _mapping: _Mapping[Any, Any]

    def __iter__(self) -> Iterator[Any]:
        return (value for _, value in self._mapping._pairs())


class Map(_Mapping[_K, _T_co]):
    """An immutable mapping. Objects are keys by identity, and all else by value."""

    _type_ = core.type("ffi.Map")


class Dict(_Mapping[_K, _T], MutableMapping[_K, _T]):
    """A mutable mapping, shared with native code. Iteration goes over a snapshot."""

    _type_ = core.type("ffi.Dict")
    __hash__ = None  # type: ignore[assignment]

    def _frozen(self) -> Map[_K, _T]:
        copied: Map[_K, _T] = call_keeping_gil(_to_map(), self._scope_, self)
        return copied

    def __setitem__(self, key: _K, value: _T) -> None:
        with LOCK:
            self._refuse_cycle(key, value)
            with map_keys.Change(self, key) as change:
                _removed = self._find(change.stored)
                self._call("SetItem", change.stored, value)
                change.add()

    def __delitem__(self, key: _K) -> None:
        self.pop(key)

    @overload
    def pop(self, key: _K, /) -> _T: ...
    @overload
    def pop(self, key: _K, default: _T | _Default) -> _T | _Default: ...
    def pop(self, key: _K, default: Any = _NO_DEFAULT) -> Any:
        with LOCK, map_keys.Change(self, key) as change:
            removed = self._find(change.stored)
            if removed is not _NO_DEFAULT:
                self._call("Erase", change.stored)
                change.remove()
                return removed
        if default is _NO_DEFAULT:
            raise KeyError(key)
        return default

    def popitem(self) -> tuple[_K, _T]:
        """Remove the oldest entry, and return it."""
        with LOCK:
            for at in map_keys.cursor(self):
                key, value = self._entry_at(at)
                with map_keys.Change(self, key, map_keys.key_object(at)) as change:
                    self._call("Erase", change.stored)
                    change.remove()
                return key, value
        raise KeyError("the Dict is empty")

    def setdefault(self, key: _K, default: Any = None) -> _T:
        with LOCK:
            value: _T = super().setdefault(key, default)
        return value

    def clear(self) -> None:
        with LOCK:
            _removed = self._frozen(), map_keys.forget(self)
            self._call("Clear")

    def __copy__(self) -> Self:
        return self._like(chain(*self._pairs()))


@functools.cache
def _to_map() -> Handle:
    function: Handle = Map._type_.live().attribute("__ffi_convert__")
    return function
