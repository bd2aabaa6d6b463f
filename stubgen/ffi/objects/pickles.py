"""Native objects as things that `pickle` can write: one node for each, the innermost first."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from typing import Any

from ..engine.current import Handle
from ..engine.values.scope import Scope
from . import states
from .json_graphs import innermost_first
from .reflection import type_of

_METHODS = ("__reduce_ex__", "__reduce__", "__getstate__")


class Call:
    """Pickles as the result of a call."""

    def __init__(self, function: Callable[..., Any], *args: object) -> None:
        self.reduced = function, args

    def __reduce__(self) -> tuple[Any, ...]:
        return self.reduced


class _Node(Call):
    def __init__(self, native: Handle) -> None:
        self.native = native  # which keeps its address taken


# A pickler holds the nodes that it has written. So while it runs, each native object has one node,
# and what two Python objects share natively stays shared.
_nodes: weakref.WeakValueDictionary[int, _Node] = weakref.WeakValueDictionary()


def nodes_of(root: Handle, scope: Scope, call_for: Callable[[str, list[Any]], Call]) -> list[Any]:
    """The last is that of `root`. In this order, `pickle` need not recurse.

    `call_for` is given a type's key and an object's parts.
    """
    objects, parts = {root._handle_: root}, dict[int, list[Any]]()
    written: dict[int, Any] = {}

    def children(handle: int) -> list[int]:
        native = objects[handle]
        instance = None if native is root else states.speaks_for_itself(native, scope, *_METHODS)
        if instance is not None:
            written[handle] = instance
            return []
        parts[handle] = states.parts_of(native, scope)
        found = {part._handle_: part for part in parts[handle] if isinstance(part, Handle)}
        objects.update(found)
        return list(found)

    order, _ = innermost_first(root._handle_, children, objects)
    for handle in order:
        if handle not in written:
            node = written[handle] = _nodes.setdefault(handle, _Node(objects[handle]))
            given = [written[p._handle_] if isinstance(p, Handle) else p for p in parts[handle]]
            node.reduced = call_for(type_of(node.native).key, given).reduced
    return [written[handle] for handle in order]
