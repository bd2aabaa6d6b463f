"""What the five containers share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self, TypeVar

from ..engine.current import CORE, HANDLES, Handle, call_core, call_keeping_gil, sped_up
from ..engine.values.decode import borrow
from ..engine.values.scalars import DataType, Device
from ..native import abi
from ..native.memory import CELL_SIZE, HEADER_SIZE, MEMORY, header_at, span_at, unpack_cells
from ..native.platform import fork_safe_lock
from ..objects.attributes import is_subclass, prepare
from ..objects.functions import convert
from ..objects.parts import KEYS, VALUES, column, frozen
from ..objects.references import ObjectRef, shallow_copy
from ..objects.states import parts_of

_T = TypeVar("_T")
_F = TypeVar("_F", bound=Callable[..., Any])

SCALARS = frozenset((type(None), bool, int, float, str, bytes, DataType, Device))
_SEQUENCES = (abi.kTVMFFIArray, abi.kTVMFFIList)
_CONTAINERS = (*_SEQUENCES, abi.kTVMFFIMap, abi.kTVMFFIDict)

LOCK = fork_safe_lock()
"""Held for each change to a List or a Dict."""

_traversals: dict[Traversal, None] = {}


def sped_up_change(name: str) -> Callable[[_F], _F]:
    return sped_up(name, LOCK.acquire, LOCK.release, _traversals)


class Traversal:
    """While this runs, the Lists and Dicts below `root` refuse to change.

    Native traversals point into their storage, which a callback could otherwise free.
    """

    def __init__(self, root: object, find: Callable[[object], Mapping[int, object]]) -> None:
        self._root = root if isinstance(root, ObjectRef) else convert(root)
        self._find = find
        self._found: Mapping[int, object] | None = None

    def run(self, traverse: Callable[[Any], _T]) -> _T:
        """Call `traverse` with the root as native code sees it."""
        try:  # with a context manager, Ctrl-C could come before `__exit__` has done its work
            with LOCK:
                _traversals[self] = None
            return traverse(self._root)
        finally:
            _traversals.pop(self, None)

    def meets(self, container: Container) -> bool:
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

    _tag_ = 0

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if is_subclass(cls):
            prepare(cls)
            cls._tag_ = 0  # or the accelerator would construct its instances without `_share_`

    @sped_up("length")
    def __len__(self) -> int:
        return int(self._call("Size"))

    def _call(self, name: str, *args: object) -> Any:
        """Call the function for this kind of container, such as ``ffi.MapSize`` for "Size"."""
        return call_keeping_gil(CORE[self._type_.key + name], self._scope_, self, *args)

    def _like(self, items: Iterable[object]) -> Self:
        made: Self = call_keeping_gil(CORE[self._type_.key], self._scope_, *items)
        return made

    def _native(self, value: object) -> object:
        """A scalar, or a bare handle of the object that the value becomes."""
        if type(value) in SCALARS:
            return value
        return call_core(
            "ffi.ArrayGetItem", HANDLES, call_core("ffi.Array", self._scope_, value), 0
        )

    def _fitted(self, parts: Iterable[object]) -> Handle:
        """A container of parts that are to be added, checked if this one was read from a field."""
        added = self._like(parts)
        watcher = getattr(self, "_watcher_", None)
        return watcher(added) if watcher else added

    def _change(self, name: str, *args: object) -> Any:
        """`_call` under `LOCK`, for arguments that `_native` gave."""
        if _traversals and any(each.meets(self) for each in list(_traversals)):
            raise RuntimeError(
                f"this {type(self).__name__} cannot change while it is being traversed; "
                "change a copy, or wait until the traversal has ended"
            )
        # A cycle is never freed, and the library's structural functions crash on one. A container
        # to which only this object refers lies inside nothing, so it needs no search.
        if header_at(self._handle_)[0] > 1 and _is_among(self._handle_, args):
            raise ValueError(f"a {type(self).__name__} cannot contain itself; store a copy")
        return self._call(name, *args)

    def __copy__(self) -> Self:
        if not is_subclass(type(self)):
            return self
        return shallow_copy(self, self._like(parts_of(self, self._scope_)))


def _is_among(target: int, values: Iterable[object]) -> bool:
    """Whether a container is one of the values, or lies in one at any depth."""
    pending, seen = _containers_among(values), set[int]()
    for each in pending:
        if each._handle_ == target:
            return True
        if each._handle_ not in seen:
            seen.add(each._handle_)
            pending += _containers_in(each)
    return False


def _containers_among(values: Iterable[object]) -> list[Handle]:
    return [v for v in values if isinstance(v, Handle) and header_at(v._handle_)[1] in _CONTAINERS]


def _containers_in(container: Handle) -> list[Handle]:
    container = frozen(container)
    if header_at(container._handle_)[1] not in _SEQUENCES:
        parts = column(container, HANDLES, KEYS) + column(container, HANDLES, VALUES)
        return _containers_among(parts)
    start, length = span_at(container._handle_ + HEADER_SIZE)
    cells = unpack_cells(MEMORY[start : start + length * CELL_SIZE])
    return [borrow(bits, HANDLES) for tag, bits in cells if tag in _CONTAINERS]
