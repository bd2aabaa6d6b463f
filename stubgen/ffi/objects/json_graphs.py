"""Writing and reading JSON graphs of any depth.

The library recurses, and overflows its stack at about two thousand levels. It does remember the
nodes that it has done, so it gets a deep graph as an array of all nodes, the innermost first.
"""

from __future__ import annotations

import functools
import itertools
import json
from collections.abc import Callable, Iterable
from typing import Any

from ..engine.current import BARE, Handle, call_core
from ..engine.values.scope import Scope
from ..native import abi
from .parts import MAPPINGS, SEQUENCES, call, items, pairs
from .reflection import FieldInfo, TypeInfo, find_type, type_of

_SHALLOW = 32  # this many levels fit the stack of any thread
# Fields of these types hold their value. All others hold the number of a node.
_INLINE = (abi.kTVMFFINone, abi.kTVMFFIBool, abi.kTVMFFIInt, abi.kTVMFFIFloat, abi.kTVMFFIDataType)


def write(value: object, metadata: object = None) -> str:
    holder = call("ffi.Array", value)  # makes native containers of Python's
    objects = {holder._handle_: holder}

    def children(handle: int) -> list[int]:
        found = {p._handle_: p for p in _parts(objects[handle]) if isinstance(p, Handle)}
        objects.update(found)
        return list(found)

    order, is_deep = innermost_first(holder._handle_, children, objects)
    if not is_deep:
        return str(call("ffi.ToJSONGraphString", items(holder)[0], metadata))
    flat = [objects[handle] for handle in order[:-1]]  # the last is the holder
    graph = dict(pairs(call("ffi.ToJSONGraph", flat, metadata)))
    *nodes, array = items(graph["nodes"])
    root = items(dict(pairs(array))["data"])[-1]
    return str(call("ffi.json.Stringify", graph | {"root_index": root, "nodes": nodes}, None))


def read(text: str, scope: Scope, find: Callable[[str], TypeInfo | None] = find_type) -> Any:
    """`find` gives the type for a key."""
    graph = json.loads(text, strict=False)
    nodes = graph.get("nodes") if isinstance(graph, dict) else None
    is_deep = False
    # The library reports what is of the wrong form.
    if isinstance(nodes, list) and isinstance(graph.get("root_index"), int):
        type_for = functools.cache(find)
        references = {
            number: _references(type_for(node["type"]), node.get("data"))
            for number, node in enumerate(nodes)
            if isinstance(node, dict) and isinstance(node.get("type"), str)
        }
        # Older releases of the library read beyond the list.
        for number in itertools.chain([graph["root_index"]], *references.values()):
            if not 0 <= number < len(nodes):
                raise ValueError(f"the JSON graph has no node {number}; write the text again")
        cycle = "node {} of the JSON graph contains itself; write the text again".format
        order, is_deep = _ordered(graph["root_index"], lambda n: references.get(n, ()), cycle)
    if not is_deep:
        return call_core("ffi.FromJSONGraphString", scope, text)
    parsed = items(call("ffi.MapGetItem", call("ffi.json.Parse", text), "nodes"))
    array = {"type": "ffi.Array", "data": order}
    made = call("ffi.FromJSONGraph", {"root_index": len(parsed), "nodes": [*parsed, array]})
    return call_core("ffi.ArrayGetItem", scope, made, len(order) - 1)


def innermost_first(
    root: int, children: Callable[[int], Iterable[int]], objects: dict[int, Handle]
) -> tuple[list[int], bool]:
    """`_ordered` for handles. `objects` has each one's object by the time it is met."""

    def cycle(handle: int) -> str:
        return f"it holds a cycle through {type_of(objects[handle]).key}; break that first"

    return _ordered(root, children, cycle)


def _ordered(
    root: int, children: Callable[[int], Iterable[int]], cycle: Callable[[int], str]
) -> tuple[list[int], bool]:
    """Each node after its children, and whether they lie too deep for the library to follow."""
    done: dict[int, None] = {}
    path = {root: iter(children(root))}
    is_deep = False
    while path:
        child = next(next(reversed(path.values())), None)
        if child is None:
            done[path.popitem()[0]] = None
        elif child in path:
            raise ValueError(cycle(child))
        elif child not in done:
            path[child] = iter(children(child))
            is_deep = is_deep or len(path) > _SHALLOW
    return list(done), is_deep


def _parts(owner: Handle) -> list[object]:
    """What the library goes through to write an object."""
    live = type_of(owner)
    if live.key in MAPPINGS:
        return [part for pair in pairs(owner) for part in pair]
    if live.key in SEQUENCES:
        return items(owner, BARE)
    return [field.read(owner._handle_, BARE) for field in _node_fields(live, "__data_to_json__")]


@functools.cache
def _node_fields(live: TypeInfo, hook: str) -> list[FieldInfo]:
    """The fields that hold the number of a node, unless the type has its own form."""
    has_own_form = live.attribute(hook) is not None
    return [] if has_own_form else [f for f in live.all_fields if f.static_tag not in _INLINE]


def _references(live: TypeInfo | None, data: object) -> list[int]:
    found = []
    if live and live.key in SEQUENCES + MAPPINGS and isinstance(data, list):
        found = data
    elif live and isinstance(data, dict):
        found = [data.get(field.name) for field in _node_fields(live, "__data_from_json__")]
    return [item for item in found if isinstance(item, int)]
