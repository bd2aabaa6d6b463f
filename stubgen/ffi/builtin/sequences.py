"""Array, Shape and List, as the sequences of `collections.abc`."""

from __future__ import annotations

import functools
import operator
import sys
from collections.abc import Iterable, Iterator, MutableSequence, Sequence
from typing import Any, Self, SupportsIndex, TypeVar, overload

from ..classes.comparison import hash_all, is_handle
from ..classes.functions import core
from ..cpython import is_adding_in_place
from ..engine import sped_up
from ..values.decode import decode_all, decode_borrowed
from ..values.memory import CELL_SIZE, HEADER_SIZE, MEMORY, int64s_at, span_at, unpack_cell_at
from .containers import LOCK, Container

_T = TypeVar("_T")
_T_co = TypeVar("_T_co", covariant=True)


def _position(index: SupportsIndex, length: int, owner: object) -> int:
    position = operator.index(index)
    if not -length <= position < length:
        raise IndexError(f"{type(owner).__name__} index out of range")
    return position % length


class _Sequence(Container, Sequence[_T_co]):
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

    def __reversed__(self) -> Iterator[_T_co]:
        return reversed(self._items())

    @overload
    def __getitem__(self, index: SupportsIndex) -> _T_co: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    @sped_up("sequence_item")
    def __getitem__(self, index: SupportsIndex | slice) -> Any:
        return self._like(self._items()[index]) if isinstance(index, slice) else self._item(index)

    def __add__(self, other: Iterable[Any]) -> Self:
        return self._like([*self, *other])

    def __radd__(self, other: list[Any] | tuple[Any, ...]) -> Any:
        """A list or a tuple, as the left side is."""
        if isinstance(other, list):
            # Python asks here for `+=` too, and that has to extend the list itself.
            return NotImplemented if is_adding_in_place(sys._getframe(1)) else other + self._items()
        return other + tuple(self) if isinstance(other, tuple) else NotImplemented

    def _compare(self, relation: Any, other: object) -> Any:
        if not (
            isinstance(other, list | tuple) or (is_handle(other) and isinstance(other, Sequence))
        ):
            return NotImplemented
        return relation(self._items(), list(other))

    def __eq__(self, other: object) -> bool:
        return self.same_as(other) or self._compare(operator.eq, other)

    __lt__ = functools.partialmethod(_compare, operator.lt)
    __le__ = functools.partialmethod(_compare, operator.le)
    __gt__ = functools.partialmethod(_compare, operator.gt)
    __ge__ = functools.partialmethod(_compare, operator.ge)

    def __hash__(self) -> int:
        return hash_all(self)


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

    def __copy__(self) -> Self:
        copied = self._like(())
        copied._call("ReplaceSlice", 0, 0, self)
        return copied

    def _items(self) -> list[_T]:
        return _Sequence._items(self.__copy__())  # no other thread can change the copy

    def _item(self, index: SupportsIndex) -> Any:
        return self._at("GetItem", index)

    def _at(self, name: str, index: SupportsIndex, *args: object) -> Any:
        with LOCK:
            return self._call(name, _position(index, len(self), self), *args)

    @overload
    def __setitem__(self, index: SupportsIndex, value: _T) -> None: ...
    @overload
    def __setitem__(self, index: slice, value: Iterable[_T]) -> None: ...
    def __setitem__(self, index: SupportsIndex | slice, value: Any) -> None:
        if isinstance(index, slice):
            self._change_slice(operator.setitem, index, list(value))
            return
        with LOCK:
            self._refuse_cycle(value)
            _removed = self[index]
            self._at("SetItem", index, value)

    def __delitem__(self, index: SupportsIndex | slice) -> None:
        if isinstance(index, slice):
            self._change_slice(lambda items, where, _: items.__delitem__(where), index, [])
        else:
            self.pop(index)

    def _change_slice(self, change: Any, index: slice, values: list[Any]) -> None:
        """`change` does the same to a Python list, for slices that have a step."""
        with LOCK:
            self._refuse_cycle(values)
            before = self.__copy__()
            start, stop, step = index.indices(len(before))
            if step != 1:
                items = _Sequence._items(before)
                change(items, index, values)
                start, stop, values = 0, len(before), items
            self._call("ReplaceSlice", start, max(start, stop), self._like(values))

    def insert(self, index: SupportsIndex, value: _T) -> None:
        with LOCK:
            self._refuse_cycle(value)
            self._call("Insert", slice(index, None).indices(len(self))[0], value)

    def append(self, value: _T) -> None:
        with LOCK:
            self._refuse_cycle(value)
            self._call("Append", value)

    def extend(self, values: Iterable[_T]) -> None:
        items = list(values)
        with LOCK:
            self._refuse_cycle(items)
            self._call("ReplaceSlice", len(self), len(self), self._like(items))

    def pop(self, index: SupportsIndex = -1) -> _T:
        item: _T = self._at("Pop", index)
        return item

    def remove(self, value: _T) -> None:
        with LOCK:
            _removed = self.pop(self.index(value))

    def reverse(self) -> None:
        with LOCK:
            self._call("Reverse")

    def clear(self) -> None:
        with LOCK:
            _removed = self.__copy__()
            self._call("Clear")
