"""What the five containers share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, Self

from ..classes.functions import convert
from ..classes.objects import ObjectRef, deep_copy
from ..classes.scopes import ANY_PACKAGE
from ..engine import call_keeping_gil
from ..platform import fork_safe_lock

_SCALARS = frozenset((type(None), bool, int, float, str, bytes))

LOCK = fork_safe_lock()
"""Held for each change to a List or Dict, and for each look-up that takes several steps."""


_READING = frozenset(("Size", "GetItem", "GetItemOrMissing", "ForwardIterFunctor"))
_traversals: dict[Traversal, None] = {}


class Traversal:
    """While this is entered, the Lists and Dicts below `root` refuse to change.

    Native traversals point into their storage, which a callback could otherwise free.
    """

    def __init__(self, root: object, find: Callable[[object], Mapping[int, object]]) -> None:
        self._root = root if isinstance(root, ObjectRef) else convert(root)
        self._find = find
        self._found: Mapping[int, object] | None = None

    def __enter__(self) -> Any:
        """Gives the root as native code sees it."""
        with LOCK:
            _traversals[self] = None
        return self._root

    def __exit__(self, *exception: object) -> None:
        del _traversals[self]

    def meets(self, container: Container) -> bool:
        with LOCK:
            if self._found is None:  # the search waits until some container is about to change
                self._found = {}  # in case it runs code that changes one
                try:
                    self._found = self._find(self._root)
                except BaseException:
                    self._found = None
                    raise
            return container._handle_ in self._found


class Container(ObjectRef):
    """Native containers have no lock of their own, so their functions run with the GIL kept.

    A change holds on to what it removes until it has released `LOCK`: a destructor may wait for
    another thread.
    """

    def _call(self, name: str, *args: object) -> Any:
        """Call the function for this kind of container, such as ``ffi.MapSize`` for "Size"."""
        if _traversals and name not in _READING and any(t.meets(self) for t in list(_traversals)):
            raise RuntimeError(
                f"this {type(self).__name__} cannot change while it is being traversed; "
                "change a copy, or wait until the traversal has ended"
            )
        return call_keeping_gil(self._type_.key + name, self._scope_, self, *args)

    def _fill(self, items: Iterable[object]) -> None:
        self._share_(call_keeping_gil(self._type_.key, ANY_PACKAGE, *items))

    def _like(self, items: Iterable[object]) -> Self:
        made: Self = call_keeping_gil(self._type_.key, self._scope_, *items)
        return made

    def _refuse_cycle(self, *values: object) -> None:
        """A cycle is never freed, and the library's structural functions crash on one."""
        pending, seen = [value for value in values if type(value) not in _SCALARS], {}
        while pending:
            value = pending.pop()
            if isinstance(value, str | bytes | range) or not isinstance(value, Sequence | Mapping):
                continue
            if self.same_as(value):
                raise ValueError(f"a {type(self).__name__} cannot contain itself; store a copy")
            identity = value._handle_ if isinstance(value, Container) else id(value)
            if identity not in seen:
                seen[identity] = value
                pending += chain(*value.items()) if isinstance(value, Mapping) else value

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        copied: Self = deep_copy(self)
        return copied
