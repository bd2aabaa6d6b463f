"""Map and Dict, as the mappings of `collections.abc`."""

from __future__ import annotations

import functools
from collections.abc import (
    ItemsView,
    Iterable,
    Iterator,
    Mapping,
    MutableMapping,
    Sequence,
    ValuesView,
)
from contextlib import suppress
from itertools import chain
from operator import methodcaller
from typing import Any, Self, TypeVar, overload

from ..engine.current import BARE, CORE, HANDLES, Handle, call_core, call_keeping_gil, sped_up
from ..engine.values.decode import borrow
from ..engine.values.rules import RULES, Kind
from ..native import abi
from ..objects.attributes import is_subclass
from ..objects.comparison import without_nan
from ..objects.functions import convert, core
from ..objects.parts import KEYS, VALUES, column, frozen
from ..objects.references import ObjectRef, shallow_copy
from ..objects.scopes import ANY_PACKAGE
from .containers import LOCK, SCALARS, Container, sped_up_change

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


def _is_found_natively(key: object) -> bool:
    """The library compares other keys by identity, and each conversion gives them a new one."""
    return type(key) in SCALARS or (isinstance(key, ObjectRef) and not isinstance(key, Container))


def _require_lasting(key: object) -> None:
    """Refuse a key of which each conversion makes another object, so that nothing could find it."""
    kind = RULES[type(key)][0]
    if kind in (Kind.CALLABLE, Kind.TENSOR) or (isinstance(key, type) and callable(convert(key))):
        raise TypeError(
            f"a {type(key).__name__} cannot be a key, as it becomes another native object each "
            "time; convert it once with ffi.convert, and use the result as the key"
        )
    for item in key if isinstance(key, tuple | list) else ():
        _require_lasting(item)


def _typed(key: object) -> object:
    """What to compare for a converted key: 1 and True are two keys, also inside a tuple."""
    if isinstance(key, tuple | Container) and isinstance(key, Sequence):
        return tuple(map(_typed, key))
    return (type(key), key) if type(key) in SCALARS else key


def _are_one_key(left: object, right: object) -> bool:
    """As in a dict, the hashes go first: the ``==`` of an expression may have no answer."""
    with suppress(TypeError):  # Python cannot hash one
        if hash(left) != hash(right):
            return False
    return left is right or bool(_typed(left) == _typed(right))


def _as_key(key: object) -> object:
    if _is_found_natively(key):
        return key
    converted = convert(key)
    _require_lasting(key)
    return converted


def _with_shared_keys(pairs: Iterable[tuple[Any, Any]]) -> Iterator[tuple[Any, Any]]:
    """The pairs, with one native object for keys that are equal, so that the later one wins."""
    first: dict[object, object] = {}
    for key, value in pairs:
        if not _is_found_natively(key := _as_key(key)):
            with suppress(TypeError):  # Python cannot hash it
                native = call_core("ffi.ArrayGetItem", HANDLES, (key,), 0)
                key = first.setdefault(_typed(key), native)
        yield key, value


class _Mapping(Container, Mapping[_K, _T_co]):
    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.__getitem__ is not _Mapping.__getitem__:  # which our own readers would pass by
            for name in "get", "items", "values":
                if getattr(cls, name) is getattr(_Mapping, name):
                    setattr(cls, name, getattr(Mapping, name))

    @sped_up("fill", ANY_PACKAGE)
    def __init__(self, items: Mapping[_K, _T_co] | Iterable[tuple[_K, _T_co]] = ()) -> None:
        pairs = items.items() if isinstance(items, Mapping) else _with_shared_keys(items)
        parts = chain.from_iterable(pairs)
        self._share_(call_keeping_gil(CORE[self._type_.key], ANY_PACKAGE, *parts))

    def _stored(self, key: object) -> object:
        """What to give the library for a key. A tuple or an opaque value takes a search."""
        if _is_found_natively(key := _as_key(key)):
            return key
        if isinstance(key, Container) and self._call("Count", key):
            return key
        for stored in column(self, HANDLES, KEYS):
            if isinstance(stored, Handle):
                other = borrow(stored._handle_, ANY_PACKAGE)
                if not _is_found_natively(other) and _are_one_key(other, key):
                    return stored
        return self._native(key)

    def _find(self, stored_key: object) -> Any:
        """The value under a key that `_stored` gave, or `_NO_DEFAULT`."""
        value = self._call("GetItemOrMissing", stored_key)
        absent = isinstance(value, Handle) and value._handle_ == _absent()._handle_
        return _NO_DEFAULT if absent else value

    @sped_up("mapping_item")
    def __getitem__(self, key: _K) -> _T_co:
        value: _T_co = self._find(self._stored(key))
        if value is _NO_DEFAULT:
            raise KeyError(key)
        return value

    @overload
    def get(self, key: _K, /) -> _T_co | None: ...
    @overload
    def get(self, key: _K, default: _T_co | _Default) -> _T_co | _Default: ...
    @sped_up("mapping_get")
    def get(self, key: _K, default: Any = None) -> Any:
        value = self._find(self._stored(key))
        return default if value is _NO_DEFAULT else value

    @sped_up("mapping_contains")
    def __contains__(self, key: object) -> bool:
        return bool(self._call("Count", self._stored(key)))

    def __iter__(self) -> Iterator[_K]:
        # This scope gives a tensor as itself. As a framework's array, it would be another key.
        return iter(column(self, self._scope_[None], KEYS))

    def _pairs(self) -> list[tuple[_K, _T_co]]:
        now, scope = frozen(self), self._scope_
        return list(zip(column(now, scope[None], KEYS), column(now, scope, VALUES), strict=True))

    def items(self) -> ItemsView[_K, _T_co]:
        return _Items(self)

    def values(self) -> ValuesView[_T_co]:
        return _Values(self)

    @sped_up("mappings_equal")
    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        return self.same_as(other) or _same_pairs(self._pairs(), list(other.items()))

    @sped_up("mapping_hash")
    def __hash__(self) -> int:
        keys, values = column(self, self._scope_[None], KEYS), column(self, self._scope_, VALUES)
        pairs = zip(without_nan(keys), without_nan(values), strict=True)
        return sum(map(hash, pairs)) % 2**64

    def __reduce__(self) -> tuple[Any, ...]:
        pairs = self._pairs()  # objects need the library's form, which keeps what they share
        is_plain = SCALARS.issuperset(map(type, chain.from_iterable(pairs)))
        if not is_subclass(type(self)) and is_plain:
            return type(self), (pairs,)
        return super().__reduce__()


def _same_pairs(left: list[tuple[Any, Any]], right: list[tuple[Any, Any]]) -> bool:
    if len(left) != len(right):
        return False
    with suppress(TypeError):  # a key that Python cannot hash
        tables = dict(left), dict(right)
        if len(tables[0]) == len(tables[1]) == len(left):
            return tables[0] == tables[1]
    # Native keys can differ where Python's are equal, as 1 and True do, so match them one by one.
    unmatched = [(_typed(key), value) for key, value in right]
    with suppress(ValueError):
        for key, value in left:
            unmatched.remove((_typed(key), value))
    return not unmatched


class _Items(ItemsView[Any, Any]):
    _mapping: _Mapping[Any, Any]

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        return iter(self._mapping._pairs())

    def __reduce__(self) -> tuple[Any, ...]:
        return methodcaller("items"), (self._mapping,)


class _Values(ValuesView[Any]):
    _mapping: _Mapping[Any, Any]

    def __iter__(self) -> Iterator[Any]:
        return iter(column(self._mapping, self._mapping._scope_, VALUES))

    def __reduce__(self) -> tuple[Any, ...]:
        return methodcaller("values"), (self._mapping,)


class Map(_Mapping[_K, _T_co]):
    """An immutable mapping. Objects are keys by identity, and all else by value."""

    _type_ = core.type("ffi.Map")
    _tag_ = abi.kTVMFFIMap


class Dict(_Mapping[_K, _T], MutableMapping[_K, _T]):
    """A mutable mapping, shared with native code. Iteration goes over a snapshot."""

    _type_ = core.type("ffi.Dict")
    _tag_ = abi.kTVMFFIDict
    __hash__ = None  # type: ignore[assignment]

    @sped_up_change("dict_set")
    def __setitem__(self, key: _K, value: _T) -> None:
        native = self._native(value)
        if getattr(self, "_watcher_", None):
            added = self._fitted((_as_key(key), native))
            [key], [native] = column(added, ANY_PACKAGE, KEYS), column(added, HANDLES, VALUES)
        with LOCK:
            stored = self._stored(key)
            _removed = self._find(stored)
            self._change("SetItem", stored, native)

    @sped_up_change("dict_delete")
    def __delitem__(self, key: _K) -> None:
        self.pop(key)

    @overload
    def pop(self, key: _K, /) -> _T: ...
    @overload
    def pop(self, key: _K, default: _T | _Default) -> _T | _Default: ...
    @sped_up_change("dict_pop")
    def pop(self, key: _K, default: Any = _NO_DEFAULT) -> Any:
        with LOCK:
            stored = self._stored(key)
            if (removed := self._find(stored)) is not _NO_DEFAULT:
                self._change("Erase", stored)
                return removed
        if default is _NO_DEFAULT:
            raise KeyError(key)
        return default

    def popitem(self) -> tuple[_K, _T]:
        """Remove the oldest entry, and return it."""
        with LOCK:
            if not self:
                raise KeyError("the Dict is empty")
            cursor = self._call("ForwardIterFunctor")
            entry = cursor(KEYS), call_keeping_gil(cursor, self._scope_, VALUES)
            self._change("Erase", call_keeping_gil(cursor, HANDLES, KEYS))
        return entry

    def setdefault(self, key: _K, default: Any = None) -> _T:
        with LOCK:
            if (value := self.get(key, _NO_DEFAULT)) is _NO_DEFAULT:
                self[key] = default
                value = self[key]  # a list has become an Array, and changing the list would be lost
        return value

    @sped_up_change("dict_clear")
    def clear(self) -> None:
        with LOCK:
            _removed = frozen(self)
            self._change("Clear")

    def __copy__(self) -> Self:
        return shallow_copy(self, call_keeping_gil(_to_dict(), BARE, frozen(self)))


@functools.cache
def _to_dict() -> Handle:
    function: Handle = Dict._type_.live().attribute("__ffi_convert__")
    return function
