"""Array, List, Shape, Map and Dict, as the collections of `collections.abc`."""

from __future__ import annotations

import _thread
import functools
import operator
from collections.abc import (
    ItemsView,
    Iterable,
    Iterator,
    Mapping,
    MutableMapping,
    MutableSequence,
    Sequence,
    ValuesView,
)
from typing import Any, Self, SupportsIndex, TypeVar, overload

from .backend import Handle
from .calls import call_core
from .decode import decode_all, decode_borrowed
from .functions import core
from .memory import CELL_SIZE, HEADER_SIZE, MEMORY, int64s_at, span_at, unpack_cell_at
from .objects import ObjectRef
from .reflection import BARE
from .scopes import ANY_PACKAGE

_T = TypeVar("_T")
_K = TypeVar("_K")
_T_co = TypeVar("_T_co", covariant=True)

# Native containers have no lock, and calls release the GIL. This one makes each operation on a
# List or Dict atomic among Python threads, as those on list and dict are.
_lock = _thread.RLock()


def _position(index: SupportsIndex, length: int, owner: object) -> int:
    position = operator.index(index)
    if not -length <= position < length:
        raise IndexError(f"{type(owner).__name__} index out of range")
    return position % length


class _Container(ObjectRef):
    def _call(self, name: str, *args: object) -> Any:
        """Call the function for this kind of container, such as ``ffi.MapSize`` for "Size"."""
        with _lock:
            return call_core(self._type_.key + name, self._scope_, self, *args)

    def _fill(self, items: Iterable[object]) -> None:
        self._share_(call_core(self._type_.key, ANY_PACKAGE, *items))

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        with _lock:
            copied: Self = call_core("ffi.DeepCopy", self._scope_, self)
            return copied


class _Sequence(_Container, Sequence[_T_co]):
    def __init__(self, items: Iterable[_T_co] = ()) -> None:
        self._fill(items)

    def __len__(self) -> int:
        return span_at(self._handle_ + HEADER_SIZE)[1]

    def _items(self) -> list[_T_co]:
        return decode_all(*span_at(self._handle_ + HEADER_SIZE), self._scope_)

    def _item(self, index: SupportsIndex) -> Any:
        cells, length = span_at(self._handle_ + HEADER_SIZE)
        cell = cells + CELL_SIZE * _position(index, length, self)
        return decode_borrowed(*unpack_cell_at(MEMORY, cell), self._scope_)

    def __iter__(self) -> Iterator[_T_co]:
        return iter(self._items())

    @overload
    def __getitem__(self, index: SupportsIndex) -> _T_co: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Any:
        return self._like(self._items()[index]) if isinstance(index, slice) else self._item(index)

    def _like(self, items: Iterable[object]) -> Self:
        made: Self = call_core(self._type_.key, self._scope_, *items)
        return made

    def __add__(self, other: Iterable[Any]) -> Self:
        return self._like([*self, *other])

    def __radd__(self, other: Iterable[Any]) -> Self:
        return self._like([*other, *self])

    def _compare(self, relation: Any, other: object) -> Any:
        if not isinstance(other, list | tuple | _Sequence):
            return NotImplemented
        return relation(self._items(), list(other))

    def __eq__(self, other: object) -> bool:
        return self.same_as(other) or self._compare(operator.eq, other)

    __lt__ = functools.partialmethod(_compare, operator.lt)
    __le__ = functools.partialmethod(_compare, operator.le)
    __gt__ = functools.partialmethod(_compare, operator.gt)
    __ge__ = functools.partialmethod(_compare, operator.ge)

    def __hash__(self) -> int:
        return hash(tuple(self))


class Array(_Sequence[_T_co]):
    """An immutable sequence. It equals a list or a tuple with equal items."""

    _type_ = core.type("ffi.Array")


class Shape(_Sequence[int]):
    """An immutable sequence of 64-bit integers."""

    _type_ = core.type("ffi.Shape")

    def _items(self) -> list[int]:
        return int64s_at(*span_at(self._handle_ + HEADER_SIZE)).tolist()

    def _item(self, index: SupportsIndex) -> int:
        return self._items()[index]


class List(_Sequence[_T], MutableSequence[_T]):
    """A mutable sequence, shared with native code. Iteration goes over a snapshot."""

    _type_ = core.type("ffi.List")
    __hash__ = None  # type: ignore[assignment]

    def _items(self) -> list[_T]:
        with _lock:
            return super()._items()

    def _item(self, index: SupportsIndex) -> Any:
        with _lock:
            return super()._item(index)

    def __setitem__(self, index: SupportsIndex | slice, value: Any) -> None:
        with _lock:
            if isinstance(index, slice):
                self._rewrite(operator.setitem, index, list(value))
            else:
                self._call("SetItem", _position(index, len(self), self), value)

    def __delitem__(self, index: SupportsIndex | slice) -> None:
        if isinstance(index, slice):
            self._rewrite(operator.delitem, index)
        else:
            self.pop(index)

    def _rewrite(self, change: Any, *args: object) -> None:
        with _lock:
            items = self._items()
            change(items, *args)
            self._call("ReplaceSlice", 0, len(self), self._like(items))

    def insert(self, index: SupportsIndex, value: _T) -> None:
        with _lock:
            self._call("Insert", slice(index, None).indices(len(self))[0], value)

    def append(self, value: _T) -> None:
        self._call("Append", value)

    def pop(self, index: SupportsIndex = -1) -> _T:
        with _lock:
            item: _T = self._call("Pop", _position(index, len(self), self))
            return item

    def clear(self) -> None:
        self._call("Clear")

    def __copy__(self) -> Self:
        return self._like(self)


@functools.cache
def _absent() -> Handle:
    marker: Handle = call_core("ffi.GetInvalidObject", BARE)
    return marker


class _Mapping(_Container, Mapping[_K, _T_co]):
    def __init__(self, items: Mapping[_K, _T_co] | Iterable[tuple[_K, _T_co]] = ()) -> None:
        pairs = items.items() if isinstance(items, Mapping) else items
        self._fill(part for key, value in pairs for part in (key, value))

    def __len__(self) -> int:
        return int(self._call("Size"))

    def __getitem__(self, key: _K) -> _T_co:
        value: _T_co = self._call("GetItemOrMissing", key)
        if isinstance(value, Handle) and value._handle_ == _absent()._handle_:
            raise KeyError(key)
        return value

    def _pairs(self) -> list[tuple[_K, _T_co]]:
        # A snapshot, because the native iterator dangles once a Dict changes.
        key, value, advance = range(3)
        with _lock:
            length, cursor = len(self), self._call("ForwardIterFunctor")
            return [(cursor(key), cursor(value), cursor(advance))[:2] for _ in range(length)]

    def __iter__(self) -> Iterator[_K]:
        return (key for key, _ in self._pairs())

    def items(self) -> ItemsView[_K, _T_co]:
        return _Items(self)

    def values(self) -> ValuesView[_T_co]:
        return _Values(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        return self.same_as(other) or dict(self._pairs()) == dict(other.items())

    def __hash__(self) -> int:
        return hash(frozenset(self._pairs()))


class _Items(ItemsView[Any, Any]):
    _mapping: _Mapping[Any, Any]

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        return iter(self._mapping._pairs())


class _Values(ValuesView[Any]):
    _mapping: _Mapping[Any, Any]

    def __iter__(self) -> Iterator[Any]:
        return (value for _, value in self._mapping._pairs())


class Map(_Mapping[_K, _T_co]):
    """An immutable mapping. Strings and numbers are keys by value, objects by identity."""

    _type_ = core.type("ffi.Map")


class Dict(_Mapping[_K, _T], MutableMapping[_K, _T]):
    """A mutable mapping, shared with native code. Iteration goes over a snapshot."""

    _type_ = core.type("ffi.Dict")
    __hash__ = None  # type: ignore[assignment]

    def __setitem__(self, key: _K, value: _T) -> None:
        self._call("SetItem", key, value)

    def __delitem__(self, key: _K) -> None:
        with _lock:
            if key not in self:
                raise KeyError(key)
            self._call("Erase", key)

    def clear(self) -> None:
        self._call("Clear")

    def __copy__(self) -> Self:
        parts = (part for pair in self._pairs() for part in pair)
        copied: Self = call_core("ffi.Dict", self._scope_, *parts)
        return copied
