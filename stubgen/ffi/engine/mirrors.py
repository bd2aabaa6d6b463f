"""Python lists and dicts that are given for a `List` or a `Dict`, which native code may change.

They arrive as an Array or a Map, of which C++ would change a copy that nobody sees. So the call
gets a List or a Dict in its place, and afterwards what has changed is written back.
"""

from __future__ import annotations

import array
import functools
from collections.abc import Callable, Mapping, MutableMapping, MutableSequence, Sequence
from itertools import chain, cycle
from typing import Any, NamedTuple

from ..native import abi
from ..native.memory import CELL_SIZE, HEADER_SIZE, MEMORY, header_at, span_at, unpack_cell
from .current import BARE, HANDLES, Handle, call_core, call_keeping_gil
from .values.access import undeclared
from .values.decode import borrow, decode_all, decode_borrowed
from .values.scalars import DataType, Device
from .values.scope import Scope
from .values.signatures import parameter_types
from .wrappers import SHARED_DEFAULTS

_CHANGEABLE = ("ffi.List", "ffi.Dict")
_TAGS = {
    "ffi.List": abi.kTVMFFIArray,
    "ffi.Array": abi.kTVMFFIArray,
    "ffi.Dict": abi.kTVMFFIMap,
    "ffi.Map": abi.kTVMFFIMap,
}
_CHOICES = ("Optional", "std::optional", "Variant", "std::variant")
# C++ would convert such items itself, but in a copy of the container.
_CONVERSIONS: dict[str, tuple[tuple[type, ...], Callable[[Any], object]]] = {
    "float": ((int, bool), float),
    "int": ((bool,), int),
    "bool": ((int,), bool),
    "DataType": ((str,), DataType),
    "Device": ((str,), Device),
}


def watch_containers(function: Any, *metadata: str) -> Any:
    """Give the function what it needs for its signatures, and return it."""
    has_any = any("ffi.List" in text or "ffi.Dict" in text for text in metadata)
    if has_any and (types := _changeable_parameters(metadata)):
        function._mirror_ = functools.partial(_mirror, types)
    return function


@functools.cache
def _changeable_parameters(metadata: tuple[str, ...]) -> dict[int, Any]:
    found: dict[int, Any] = {}
    for place, node in chain.from_iterable(enumerate(parameter_types(text)) for text in metadata):
        if _may_change(node):
            found.setdefault(place, {"type": "Variant", "args": []})["args"].append(node)
    return found


def _may_change(node: Any) -> bool:
    name = node.get("type")
    inner = node.get("args", ()) if name in _TAGS or name in _CHOICES else ()
    return name in _CHANGEABLE or any(map(_may_change, inner))


def _choice_for(node: Any, tag: int) -> Any:
    if node.get("type") in _CHOICES:
        return next(filter(None, (_choice_for(each, tag) for each in node["args"])), None)
    return node if _TAGS.get(node.get("type")) == tag and _may_change(node) else None


def _flat(container: Handle) -> Handle:
    """A sequence itself, or an Array of a mapping's keys and values in turn."""
    tag = header_at(container._handle_)[1]
    if tag in (abi.kTVMFFIArray, abi.kTVMFFIList):
        return container
    kind, found = "ffi.Map" if tag == abi.kTVMFFIMap else "ffi.Dict", []
    cursor = call_core(f"{kind}ForwardIterFunctor", BARE, container)
    for _ in range(call_core(f"{kind}Size", BARE, container)):
        found += [call_keeping_gil(cursor, HANDLES, command) for command in range(3)][:2]
    flat: Handle = call_core("ffi.Array", BARE, *found)  # the third command moves on
    return flat


def _content(sequence: Handle) -> bytes:
    start, length = span_at(sequence._handle_ + HEADER_SIZE)
    return bytes(MEMORY[start : start + length * CELL_SIZE])


def _cells(content: bytes) -> list[bytes]:
    return [content[at : at + CELL_SIZE] for at in range(0, len(content), CELL_SIZE)]


class _Twin(NamedTuple):
    value: Any
    items: list[Any]  # of the value, flat
    native: Handle
    before: Handle  # an Array, which keeps the addresses in its cells taken

    def write_back(self, scope: Scope) -> None:
        now = _flat(self.native)
        before, after = _content(self.before), _content(now)
        if before == after or not isinstance(self.value, MutableSequence | MutableMapping):
            return
        kept = dict(zip(_cells(before), self.items, strict=False))
        items = [
            kept[cell] if cell in kept else decode_borrowed(*unpack_cell(cell), scope)
            for cell in _cells(after)
        ]
        if isinstance(self.value, MutableMapping):
            changed = dict(zip(items[::2], items[1::2], strict=True))  # which may fail, so first
            self.value.clear()
            self.value.update(changed)
        elif isinstance(self.value, array.array):  # which may refuse an item, and lacks `clear`
            self.value[:] = array.array(self.value.typecode, items)
        else:
            self.value.clear()
            self.value.extend(items)


class _Twins(dict[int, _Twin]):
    """Those of one call, by the id of the Python container."""

    def native_for(self, value: Any, native: Any, node: Any) -> Any:
        """What to pass for `value`, which has become `native`, where its type is `node`."""
        if not isinstance(native, Handle):
            kinds, convert = _CONVERSIONS.get(node.get("type"), ((), None))
            return convert(native) if convert and type(native) in kinds else native
        node = _choice_for(node, header_at(native._handle_)[1])
        if not node or hasattr(value, "_share_") or not isinstance(value, Sequence | Mapping):
            return native
        if id(value) in self:
            return self[id(value)].native
        items = list(chain.from_iterable(value.items()) if isinstance(value, Mapping) else value)
        flat = _flat(native)
        parts = decode_all(*span_at(flat._handle_ + HEADER_SIZE), HANDLES)
        if (inner := node.get("args")) and len(items) == len(parts):
            parts = list(map(self.native_for, items, parts, cycle(inner)))
        made = call_core(node["type"], BARE, *parts)
        if node["type"] in _CHANGEABLE:
            self[id(value)] = _Twin(value, items, made, call_core("ffi.Array", BARE, *parts))
        return made


def _mirror(types: dict[int, Any], args: tuple[Any, ...], cells: bytes) -> tuple[bytes, Any]:
    """See `protocol.Handle._mirror_`."""
    twins, passed, kept = _Twins(), _cells(cells), []
    for place, node in types.items():
        tag, bits = unpack_cell(passed[place]) if place < len(args) else (0, 0)
        if tag in (abi.kTVMFFIArray, abi.kTVMFFIMap) and id(args[place]) not in SHARED_DEFAULTS:
            kept.append(twins.native_for(undeclared(args[place]), borrow(bits, HANDLES), node))
            passed[place] = kept[-1]._cell_

    def write_back(scope: Scope) -> None:
        for twin in twins.values():
            twin.write_back(scope)
        kept.clear()

    return b"".join(passed), write_back
