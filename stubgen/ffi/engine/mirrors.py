"""Python lists and dicts that are given for a `List` or a `Dict`, which native code may change.

They arrive as an Array or a Map, of which C++ would change a copy that nobody sees. So the call
gets a List or a Dict in its place, and afterwards what has changed is written back. C++ would
also copy a native List or Dict that has items of another type, such as 1 for a float. That is
refused, since others may share it. So is an item that only C++ can make into an object.
"""

from __future__ import annotations

import array
import functools
import operator
import reprlib
from collections.abc import Callable, Mapping, MutableMapping, MutableSequence, Sequence
from itertools import chain, cycle, repeat
from typing import Any, NamedTuple

from ..native import abi
from ..native.memory import CELL_SIZE, HEADER_SIZE, MEMORY, header_at, span_at, unpack_cell
from ..native.raw_calls import type_keys
from .current import BARE, HANDLES, Handle, call_core, call_keeping_gil
from .values.access import undeclared
from .values.decode import borrow, decode_all, decode_borrowed
from .values.scalars import DataType, Device
from .values.scope import Scope
from .values.signatures import parameter_types
from .wording import CopyError
from .wrappers import SHARED_DEFAULTS

_CHANGEABLE = ("ffi.List", "ffi.Dict")
_KINDS = {
    abi.kTVMFFIList: "ffi.List",
    abi.kTVMFFIArray: "ffi.Array",
    abi.kTVMFFIDict: "ffi.Dict",
    abi.kTVMFFIMap: "ffi.Map",
}
_TAGS = {name: tag for tag, name in _KINDS.items()}
_TAGS |= dict.fromkeys(("Tuple", "std::tuple", "std::vector"), abi.kTVMFFIArray)
_TAGS |= dict.fromkeys(("std::map", "std::unordered_map"), abi.kTVMFFIMap)
_SEQUENCES = (abi.kTVMFFIArray, abi.kTVMFFIList)
_CHOICES = ("Optional", "std::optional", "Variant", "std::variant")
# C++ would convert such items itself, but in a copy of the container. The first is their own type.
_CONVERSIONS: dict[type, dict[str, Callable[[Any], object]]] = {
    int: {"int": int, "float": float, "bool": bool},
    bool: {"bool": bool, "int": int, "float": float},
    float: {"float": float},
    str: {"ffi.String": str, "DataType": DataType, "Device": Device},
}
_ITEM_TAGS = {
    int: {abi.kTVMFFIInt},
    bool: {abi.kTVMFFIBool},
    float: {abi.kTVMFFIFloat},
    str: {abi.kTVMFFISmallStr, abi.kTVMFFIStr},
}


def watch_containers(function: Any, *metadata: str) -> Any:
    """Give the function what it needs for its signatures, and return it."""
    has_any = any("ffi.List" in text or "ffi.Dict" in text for text in metadata)
    if has_any and (types := _changeable_parameters(metadata)):
        choices = [choice for node in types.values() for choice in _choices(node)]
        bits = {1 << tag % 64 for choice in choices for tag in _suspects(choice)}
        function._mirror_ = functools.partial(_mirror, types), sum(bits)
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


def _choices(node: Any) -> list[Any]:
    if node.get("type") not in _CHOICES:
        return [node]
    return [choice for each in node.get("args", ()) for choice in _choices(each)]


def _container_for(node: Any, tag: int, is_native: bool) -> Any:
    """The choice for a container: a native one's own type, or else one that may change."""
    fitting = [
        each
        for each in _choices(node)
        if each.get("type") in _TAGS and (_TAGS[each["type"]] in _SEQUENCES) == (tag in _SEQUENCES)
    ]
    own = [each for each in fitting if is_native and _TAGS[each["type"]] == tag]
    if not own and (changeable := next(filter(_may_change, fitting), None)):
        return changeable
    first, *others = own or fitting or [None]
    return first if all(each == first for each in others) else None  # C++ chooses by the items


def _conversion(kind: type, node: Any) -> Callable[[Any], object] | None:
    table, names = _CONVERSIONS.get(kind, {}), [each.get("type") for each in _choices(node)]
    if next(iter(table), None) in names:
        return None
    return next((table[name] for name in names if name in table), None)


@functools.cache
def _is_class(name: str) -> bool:
    """Whether a library has defined this type, and so perhaps a conversion to it."""
    return not name.startswith("ffi.") and name in type_keys()


def _class_for(kind: type, node: Any) -> str | None:
    """The class into which C++ would have to make a number, a string or a container (`list`)."""
    names = [str(each.get("type")) for each in _choices(node)]
    own = _TAGS if kind is list else _CONVERSIONS.get(kind)
    if own is None or {"Any", "ffi.Object", *own}.intersection(names):
        return None
    return next(filter(_is_class, names), None)


def _takes_shape(node: Any) -> bool:
    names = {each.get("type") for each in _choices(node)}
    return "ffi.Shape" in names and names.isdisjoint(_TAGS)


def _suspects(container: Any) -> set[int]:
    """The tags of the items that C++ might convert in a container of this type."""
    found: set[int] = set()
    for node in container.get("args", ()):
        for kind, tags in _ITEM_TAGS.items():
            if _conversion(kind, node) or _class_for(kind, node):
                found.update(tags)
        is_nested = any(each.get("type") in _TAGS for each in _choices(node))
        if is_nested or _takes_shape(node) or _class_for(list, node):
            found.update(_KINDS)
    return found


def _flat(container: Handle) -> Handle:
    """A sequence itself, or an Array of a mapping's keys and values in turn."""
    tag = header_at(container._handle_)[1]
    if tag in _SEQUENCES:
        return container
    kind, found = _KINDS[tag], []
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


def _items(value: Any) -> list[Any]:
    return list(chain.from_iterable(value.items()) if isinstance(value, Mapping) else value)


def _same(these: list[Any], those: list[Any]) -> bool:
    return len(these) == len(those) and all(map(operator.is_, these, those))


def _type_name(native: Any) -> str:
    if not isinstance(native, Handle):
        return type(native).__name__
    return _KINDS.get(header_at(native._handle_)[1], "ffi.Shape")


def _copy_refused(holder: str, item: Any, wanted: str, instead: str) -> CopyError:
    return CopyError(
        f"{holder} holds {reprlib.repr(item)}, which is not exactly the {wanted} that the function "
        f"declares, so C++ would work on a copy; store items of the declared type, or pass {instead}"
    )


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
        if isinstance(self.value, list | dict) and not _same(_items(self.value), self.items):
            raise RuntimeError(
                f"a {type(self.value).__name__} was changed both by a native function and by Python "
                "during the call; pass an ffi.List or an ffi.Dict, which the two can share"
            )
        old = _cells(before)
        places = {cell: at for at, cell in enumerate(old)}
        items = []
        for at, cell in enumerate(_cells(after)):
            place = at if old[at : at + 1] == [cell] else places.get(cell)  # 1 and True may be one
            if place is None:
                items.append(decode_borrowed(*unpack_cell(cell), scope))
            else:
                items.append(self.items[place])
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

    def native_for(self, value: Any, native: Any, node: Any, holder: str = "") -> Any:
        """What to pass for `value`, which has become `native`, where its type is `node`.

        `holder` names the container around it, if any, whose changes the caller would see.
        """
        tag = header_at(native._handle_)[1] if isinstance(native, Handle) else 0
        if tag in _SEQUENCES and _takes_shape(node):
            sizes = decode_all(*span_at(native._handle_ + HEADER_SIZE), HANDLES)
            if all(isinstance(size, int) for size in sizes):
                return call_core("ffi.Shape", BARE, *sizes)
        if holder and (wanted := _class_for(list if tag in _KINDS else type(native), node)):
            raise _copy_refused(holder, value, wanted, "a tuple or an ffi.Map, which cannot change")
        if not tag:
            convert = _conversion(type(native), node)
            return convert(native) if convert else native
        is_native = hasattr(value, "_share_") or tag in (abi.kTVMFFIList, abi.kTVMFFIDict)
        containers = [each for each in _choices(node) if each.get("type") in _TAGS]
        node = tag in _KINDS and _container_for(node, tag, is_native)
        if not node or not isinstance(value, Sequence | Mapping):
            return native
        has_kind = tag == _TAGS[node["type"]]
        if has_kind and not _suspects(node):
            return native
        if id(value) in self and node["type"] in _CHANGEABLE:
            return self[id(value)].native
        items, flat = _items(value), _flat(native)
        parts = given = decode_all(*span_at(flat._handle_ + HEADER_SIZE), HANDLES)
        if node["type"] in _CHANGEABLE and isinstance(value, MutableSequence | MutableMapping):
            holder = f"an {_KINDS[tag]}" if is_native else f"a {type(value).__name__}"
        if (inner := node.get("args")) and len(items) == len(parts):
            # Another container type in a Variant may take the items as they are.
            is_only_choice = all(each == node for each in containers)
            holders = repeat(holder if is_only_choice else "")
            parts = list(map(self.native_for, items, parts, cycle(inner), holders))
        if has_kind and _same(parts, given):
            return native
        if has_kind and node["type"] in _CHANGEABLE:
            at = list(map(operator.is_, parts, given)).index(False)
            raise _copy_refused(holder, items[at], _type_name(parts[at]), "Python's own containers")
        made = call_core(_KINDS[_TAGS[node["type"]]], BARE, *parts)
        if node["type"] in _CHANGEABLE:
            self[id(value)] = _Twin(value, items, made, call_core("ffi.Array", BARE, *parts))
        return made


def _mirror(types: dict[int, Any], args: tuple[Any, ...], cells: bytes) -> tuple[bytes, Any]:
    """See `protocol.Handle._mirror_`."""
    twins, passed, kept = _Twins(), _cells(cells), []
    for place, node in types.items():
        tag, bits = unpack_cell(passed[place]) if place < len(args) else (0, 0)
        if tag in _KINDS and id(args[place]) not in SHARED_DEFAULTS:
            try:
                kept.append(twins.native_for(undeclared(args[place]), borrow(bits, HANDLES), node))
            except CopyError as error:
                error.position = place
                raise
            passed[place] = kept[-1]._cell_

    def write_back(scope: Scope) -> None:
        for twin in twins.values():
            twin.write_back(scope)
        kept.clear()

    return b"".join(passed), write_back
