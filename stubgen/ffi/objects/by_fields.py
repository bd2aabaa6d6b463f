"""Comparing objects field by field.

The library's ``RecursiveEq`` takes all objects of a type without fields for equal: any two
tensors, functions or Python objects. This keeps its other rules, and leaves plain values to it.
What is equal here is equal there too, so its ``RecursiveHash`` still fits.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

from ..engine.current import BARE, Handle, engine
from ..native import abi
from ..native.memory import unpack_cell
from .layouts import fully_reflected
from .parts import MAPPINGS, SEQUENCES, call, frozen, items, pairs
from .reflection import FieldInfo, TypeInfo, type_of

_Pairs = Iterator[tuple[Any, Any]]
_PLAIN = (type(None), bool, int, float, str, bytes)
_PYTHON_TAGS = (abi.kTVMFFIOpaquePyObject, abi.kTVMFFIError)


def equal(left: Handle, right: Handle) -> bool:
    return _Comparison(is_ordering=False).run(left, right) == 0


def order(left: Handle, right: Handle) -> int:
    """Below zero if `left` comes first, above zero if `right` does, and else zero."""
    return _Comparison(is_ordering=True).run(left, right)


def _is_python(value: object) -> bool:
    if type(value) in _PLAIN or isinstance(value, Handle):
        return False
    return unpack_cell(engine.to_cell(value, BARE)[0])[0] in _PYTHON_TAGS


@functools.cache
def _compared_fields(live: TypeInfo) -> list[FieldInfo] | None:
    """None for a type whose fields do not tell all about an object."""
    if live.tag < abi.kTVMFFIStaticObjectEnd or not fully_reflected(live):
        return None
    return [f for f in live.all_fields if not f.has(abi.kTVMFFIFieldFlagBitMaskCompareOff)]


class _Comparison:
    def __init__(self, *, is_ordering: bool) -> None:
        self._is_ordering = is_ordering
        # The pairs of objects that are being compared, with those of their parts that remain.
        self._path: dict[tuple[int, int], _Pairs] = {}

    def run(self, left: Any, right: Any) -> int:
        path, start = self._path, len(self._path)  # a hook comes back in here
        try:
            result = self._step(left, right)
            while not result and len(path) > start:
                if pair := next(next(reversed(path.values())), None):
                    result = self._step(*pair)
                else:
                    path.popitem()
            return result
        finally:
            while len(path) > start:
                path.popitem()

    def _step(self, left: Any, right: Any) -> int:
        """The result, or zero after putting the parts of both on the path."""
        if not (isinstance(left, Handle) and isinstance(right, Handle)):
            return self._values(left, right)
        place, live = (left._handle_, right._handle_), type_of(left)
        if place[0] == place[1]:
            return 0
        if live is not type_of(right) or live.tag == abi.kTVMFFIShape:
            return self._values(left, right)
        if place in self._path:
            if self._is_ordering:
                raise ValueError(f"cannot order a {live.key} that holds a cycle")
            return 0
        if live.key in SEQUENCES:
            first, second = items(left), items(right)
            self._path[place] = iter([*zip(first, second, strict=False), (len(first), len(second))])
        elif live.key in MAPPINGS:
            if self._is_ordering:
                return 0 if equal(left, right) else self._unordered(live)
            self._path[place] = _matched_values(frozen(left), frozen(right))
        elif (result := self._by_hook(live, left, right)) is not None:
            return result
        elif (fields := _compared_fields(live)) is not None:
            self._path[place] = (
                (f.read(left._handle_, BARE), f.read(right._handle_, BARE)) for f in fields
            )
        else:
            return self._unordered(live)
        return 0

    def _unordered(self, live: TypeInfo) -> int:
        if self._is_ordering:
            raise TypeError(f"cannot order values of {live.key}; give the field compare=False")
        return 1

    def _by_hook(self, live: TypeInfo, left: Handle, right: Handle) -> int | None:
        equality = None if self._is_ordering else live.attribute("__ffi_eq__")
        ordering = live.attribute("__ffi_compare__")
        if equality is None and ordering is None:
            return None
        self._path[left._handle_, right._handle_] = iter(())
        if equality is not None:
            return int(not call(equality, left, right, lambda a, b: self.run(a, b) == 0))
        return int(call(ordering, left, right, self.run))

    def _values(self, left: Any, right: Any) -> int:
        if type(left) is type(right) and type(left) in (bool, int):
            return int(left > right) - int(left < right)
        if _is_python(left) and _is_python(right):
            if left is right or left == right:
                return 0
            if not self._is_ordering or left > right:
                return 1
            if left < right:
                return -1
            raise TypeError(f"cannot order {left!r} and {right!r}: neither comes first")
        if call("ffi.RecursiveEq", left, right):
            return 0
        return -1 if self._is_ordering and call("ffi.RecursiveLt", left, right) else 1


def _matched_values(left: Handle, right: Handle) -> _Pairs:
    """The values under the same keys. Where the keys differ, two values that differ."""
    first, second = pairs(left), pairs(right)
    yield len(first), len(second)
    opaque = [pair for pair in second if _is_python(pair[0])]  # the library would not find these
    for key, value in first:
        if _is_python(key):
            found = next((i for i, (k, _) in enumerate(opaque) if k is key or k == key), None)
            yield (False, True) if found is None else (value, opaque.pop(found)[1])
        elif call("ffi.MapCount", right, key):
            yield value, call("ffi.MapGetItem", right, key)
        else:
            yield False, True
