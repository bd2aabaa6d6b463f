"""Array, Shape and List, as the sequences of `collections.abc`."""

from __future__ import annotations

import functools
import operator
import sys
from collections.abc import Iterable, Iterator, MutableSequence, Sequence
from typing import Any, Self, SupportsIndex, TypeVar, overload

from ..engine.current import CORE, HANDLES, Handle, call_keeping_gil, sped_up
from ..native import abi, upstream_forms
from ..native.memory import HEADER_SIZE, int64s_at, span_at
from ..objects.attributes import is_subclass
from ..objects.comparison import beside, is_handle, without_nan
from ..objects.functions import core
from ..objects.parts import items
from ..objects.references import shallow_copy
from ..objects.scopes import ANY_PACKAGE
from .containers import LOCK, SCALARS, Container, sped_up_change

_T = TypeVar("_T")
_T_co = TypeVar("_T_co", covariant=True)


class _Sequence(Container, Sequence[_T_co]):
    @sped_up("fill", ANY_PACKAGE)
    def __init__(self, items: Iterable[_T_co] = ()) -> None:
        self._share_(call_keeping_gil(CORE[self._type_.key], ANY_PACKAGE, *items))

    def _items(self) -> list[_T_co]:
        return items(self, self._scope_)

    def _parts(self) -> list[Any]:
        """The items, in a form that passes back as the very same native values."""
        return items(self, HANDLES)

    @property
    def _has_upstreams_form_(self) -> bool:
        return self._scope_.module in upstream_forms.PACKAGES

    def _position(self, index: SupportsIndex) -> int:
        position, length = operator.index(index), len(self)
        if not -length <= position < length:
            raise IndexError(f"{type(self).__name__} index out of range")
        return position % length

    def _item(self, index: SupportsIndex) -> Any:
        return self._call("GetItem", self._position(index))

    def __iter__(self) -> Iterator[_T_co]:
        return iter(self._items())

    def __reversed__(self) -> Iterator[_T_co]:
        return reversed(self._items())

    @sped_up("sequence_contains")
    def __contains__(self, value: object) -> bool:
        return value in self._items()

    def index(self, value: Any, start: SupportsIndex = 0, stop: SupportsIndex | None = None) -> int:
        return self._items().index(value, start, sys.maxsize if stop is None else stop)

    @overload
    def __getitem__(self, index: SupportsIndex) -> _T_co: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    @sped_up("sequence_item", upstream_forms.PACKAGES)
    def __getitem__(self, index: SupportsIndex | slice) -> Any:
        if not isinstance(index, slice):
            return self._item(index)
        if self._has_upstreams_form_:
            return (tuple if isinstance(self, Shape) else list)(self._items()[index])
        return self._like(self._parts()[index])

    def __add__(self, other: Iterable[Any]) -> Self:
        return self._like([*self, *other])

    def __radd__(self, other: list[Any] | tuple[Any, ...]) -> Any:
        """A list or a tuple, as the left side is."""
        if self._has_upstreams_form_ and isinstance(self, Array):
            return self._like([*other, *self])
        kind = next((kind for kind in (list, tuple) if isinstance(other, kind)), None)
        return kind((*other, *self)) if kind else NotImplemented

    def _compare(self, relation: Any, other: object) -> Any:
        other = beside(self, other)
        if isinstance(other, list | tuple) or (is_handle(other) and isinstance(other, Sequence)):
            return relation(self._items(), list(other))
        return NotImplemented

    @sped_up("sequences_equal")
    def __eq__(self, other: object) -> bool:
        return self.same_as(other) or self._compare(operator.eq, other)

    __lt__ = functools.partialmethod(_compare, operator.lt)
    __le__ = functools.partialmethod(_compare, operator.le)
    __gt__ = functools.partialmethod(_compare, operator.gt)
    __ge__ = functools.partialmethod(_compare, operator.ge)

    @sped_up("sequence_hash")
    def __hash__(self) -> int:
        return hash(tuple(without_nan(self._items())))

    def __reduce__(self) -> tuple[Any, ...]:
        plain = self._items()  # objects need the library's form, which keeps what they share
        if not is_subclass(type(self)) and SCALARS.issuperset(map(type, plain)):
            return type(self), (plain,)
        return super().__reduce__()


class Array(_Sequence[_T_co]):
    """An immutable sequence. It equals a list or a tuple with equal items."""

    _type_ = core.type("ffi.Array")
    _tag_ = abi.kTVMFFIArray


def _immutable(name: str, self: Array[Any]) -> None:
    raise AttributeError(
        f"'Array' object has no attribute {name!r}, since it is immutable, and a Python list is "
        "stored as one; store an ffi.List instead, or assign a new sequence"
    )


for _name in ("append", "extend", "insert"):  # unseen by `hasattr` and by type checkers
    setattr(Array, _name, property(functools.partial(_immutable, _name)))


class Shape(_Sequence[int]):
    """An immutable sequence of 64-bit integers."""

    _type_ = core.type("ffi.Shape")
    _tag_ = abi.kTVMFFIShape

    def _items(self) -> list[int]:
        return int64s_at(*span_at(self._handle_ + HEADER_SIZE)).tolist()

    _parts = _items

    def _item(self, index: SupportsIndex) -> int:
        return self._items()[index]

    def __len__(self) -> int:
        return span_at(self._handle_ + HEADER_SIZE)[1]

    def __add__(self, other: Iterable[Any]) -> Any:
        return (*self, *other) if self._has_upstreams_form_ else super().__add__(other)

    def __repr__(self) -> str:
        is_tuple = self._is_constructed_ and self._has_upstreams_form_
        return repr(tuple(self)) if is_tuple else super().__repr__()


class List(_Sequence[_T], MutableSequence[_T]):
    """A mutable sequence, shared with native code. Iteration goes over a snapshot."""

    _type_ = core.type("ffi.List")
    _tag_ = abi.kTVMFFIList
    __hash__ = None  # type: ignore[assignment]

    def __copy__(self) -> Self:
        return shallow_copy(self, self._like(self._parts()))

    def _item(self, index: SupportsIndex) -> Any:
        with LOCK:
            return super()._item(index)

    def _to_add(self, value: object) -> object:
        is_watched = getattr(self, "_watcher_", None)
        return items(self._fitted([value]), HANDLES)[0] if is_watched else self._native(value)

    @overload
    def __setitem__(self, index: SupportsIndex, value: _T) -> None: ...
    @overload
    def __setitem__(self, index: slice, value: Iterable[_T]) -> None: ...
    @sped_up_change("list_set")
    def __setitem__(self, index: SupportsIndex | slice, value: Any) -> None:
        if isinstance(index, slice):
            self._replace(index, self._fitted(value))
            return
        value = self._to_add(value)
        with LOCK:
            _removed = self[index]
            self._change("SetItem", self._position(index), value)

    @sped_up_change("list_delete")
    def __delitem__(self, index: SupportsIndex | slice) -> None:
        if isinstance(index, slice):
            self._replace(index, None)
        else:
            self.pop(index)

    def _replace(self, index: slice, values: Handle | None) -> None:
        """Assign to a slice, or with None delete it."""
        with LOCK:
            start, stop, step = index.indices(len(self))
            _removed = self[index]
            if step != 1:
                whole = self._parts()
                if values is None:
                    del whole[index]
                else:
                    whole[index] = items(values, HANDLES)
                start, stop, values = 0, len(self), self._like(whole)
            if values is None:
                self._change("EraseRange", start, max(start, stop))
            else:
                self._change("ReplaceSlice", start, max(start, stop), values)

    @sped_up_change("list_insert")
    def insert(self, index: SupportsIndex, value: _T) -> None:
        native, rest = self._to_add(value), slice(operator.index(index), None)
        with LOCK:
            self._change("Insert", rest.indices(len(self))[0], native)

    @sped_up_change("list_append")
    def append(self, value: _T) -> None:
        native = self._to_add(value)
        with LOCK:
            self._change("Append", native)

    @sped_up_change("list_extend")
    def extend(self, values: Iterable[_T]) -> None:
        added = self._fitted(values)
        with LOCK:
            end = len(self)
            self._change("ReplaceSlice", end, end, added)

    @sped_up_change("list_pop")
    def pop(self, index: SupportsIndex = -1) -> _T:
        with LOCK:
            item: _T = self._change("Pop", self._position(index))
        return item

    def remove(self, value: _T) -> None:
        with LOCK:
            _removed = self.pop(self.index(value))

    @sped_up_change("list_reverse")
    def reverse(self) -> None:
        with LOCK:
            self._change("Reverse")

    @sped_up_change("list_clear")
    def clear(self) -> None:
        del self[:]
