"""Map and Dict, as the mappings of `collections.abc`."""

from __future__ import annotations

import functools
from collections.abc import ItemsView, Iterable, Iterator, Mapping, MutableMapping, ValuesView
from itertools import chain
from typing import Any, Self, TypeVar

from stubgen.ffi.calling.calls import call, call_atomically, call_core
from stubgen.ffi.calling.scalars import Device
from stubgen.ffi.classes.comparison import hash_all
from stubgen.ffi.classes.functions import core
from stubgen.ffi.classes.objects import ObjectRef
from stubgen.ffi.classes.reflection import BARE
from stubgen.ffi.engine.backend import OWNERS, Handle

from .containers import Container

_K = TypeVar("_K")
_T = TypeVar("_T")
_T_co = TypeVar("_T_co", covariant=True)

_KEY, _VALUE, _ADVANCE = range(3)  # the commands of a native iterator


@functools.cache
def _absent() -> Handle:
    marker: Handle = call_core("ffi.GetInvalidObject", BARE)
    return marker


class _Mapping(Container, Mapping[_K, _T_co]):
    def __init__(self, items: Mapping[_K, _T_co] | Iterable[tuple[_K, _T_co]] = ()) -> None:
        pairs = items.items() if isinstance(items, Mapping) else items
        self._fill(part for key, value in pairs for part in (key, value))

    def __len__(self) -> int:
        return int(self._call("Size"))

    def _frozen(self) -> _Mapping[_K, _T_co]:
        """What to iterate over: a native iterator dangles once its container changes."""
        return self

    def _cursor(self) -> Iterator[Any]:
        """A native iterator, at each entry in turn."""
        frozen = self._frozen()
        cursor = frozen._call("ForwardIterFunctor")
        for _ in range(len(frozen)):
            yield cursor
            cursor(_ADVANCE)

    def _stored(self, key: object) -> object:
        """The key to give the library, which compares objects by identity.

        A tuple, a callable or an opaque value becomes a new object each time that it is passed.
        """
        plain = key is None or isinstance(key, int | float | str | bytes | Device | ObjectRef)
        if isinstance(key, Container) or not plain:
            for cursor in self._cursor():
                if cursor(_KEY) == key:
                    return call(cursor, (_KEY,), OWNERS)
        return key

    def __getitem__(self, key: _K) -> _T_co:
        value: _T_co = self._call("GetItemOrMissing", self._stored(key))
        if isinstance(value, Handle) and value._handle_ == _absent()._handle_:
            raise KeyError(key)
        return value

    def _pairs(self) -> list[tuple[_K, _T_co]]:
        return [(cursor(_KEY), cursor(_VALUE)) for cursor in self._cursor()]

    def __iter__(self) -> Iterator[_K]:
        return iter([cursor(_KEY) for cursor in self._cursor()])

    def items(self) -> ItemsView[_K, _T_co]:
        return _Items(self)

    def values(self) -> ValuesView[_T_co]:
        return _Values(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        return self.same_as(other) or dict(self._pairs()) == dict(other.items())

    def __hash__(self) -> int:
        return hash(frozenset(map(hash_all, self._pairs())))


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
        copied: Map[_K, _T] = call_atomically(_to_map(), self._scope_, self)
        return copied

    def __setitem__(self, key: _K, value: _T) -> None:
        self._refuse_cycle(key, value)
        stored = self._stored(key)
        _removed = self._call("GetItemOrMissing", stored)
        self._call("SetItem", stored, value)

    def __delitem__(self, key: _K) -> None:
        _removed = self[key]
        self._call("Erase", self._stored(key))

    def clear(self) -> None:
        _removed = self._frozen()
        self._call("Clear")

    def __copy__(self) -> Self:
        return self._like(chain(*self._pairs()))


@functools.cache
def _to_map() -> Handle:
    function: Handle = Map._type_.live().attribute("__ffi_convert__")
    return function
