"""Objects as JSON text, in the form that C++ and upstream's ``tvm_ffi`` read too."""

from __future__ import annotations

import functools
import graphlib
import json
from collections.abc import Mapping
from typing import Any

from . import abi
from .builtin.graphs import read_json, write_json
from .classes.scopes import ANY_PACKAGE
from .reflection import TypeInfo, find_type
from .values.errors import NotRegisteredError

__all__ = ["from_json_graph_str", "to_json_graph_str"]

_CONTAINERS = (abi.kTVMFFIArray, abi.kTVMFFIList, abi.kTVMFFIMap, abi.kTVMFFIDict)
# Fields of these types hold their value. All others hold the number of a node.
_INLINE = (abi.kTVMFFINone, abi.kTVMFFIBool, abi.kTVMFFIInt, abi.kTVMFFIFloat, abi.kTVMFFIDataType)


def to_json_graph_str(obj: object, metadata: Mapping[str, Any] | None = None) -> str:
    """A value and all that it refers to as JSON, in which shared objects stay shared."""
    return write_json(obj, metadata)


def from_json_graph_str(json_str: str) -> Any:
    """The value that `to_json_graph_str` wrote. Import the bindings of its types first."""
    graph = json.loads(json_str, strict=False)
    nodes = graph.get("nodes") if isinstance(graph, dict) else None
    if isinstance(nodes, list):  # the library reports what is of the wrong form
        _refuse_cycle(nodes)
    return read_json(json_str)


def _refuse_cycle(nodes: list[Any]) -> None:
    """The library would follow one until its stack overflows."""
    type_for = functools.cache(_loaded_type)
    references = {
        number: _references(type_for(node["type"]), node.get("data"))
        for number, node in enumerate(nodes)
        if isinstance(node, dict) and isinstance(node.get("type"), str)
    }
    try:
        graphlib.TopologicalSorter(references).prepare()
    except graphlib.CycleError as error:
        raise ValueError(
            f"node {error.args[1][0]} of the JSON graph contains itself; write the text again"
        ) from None


def _references(live: TypeInfo, data: object) -> list[int]:
    items = []
    if live.tag in _CONTAINERS and isinstance(data, list):
        items = data
    elif isinstance(data, dict) and live.attribute("__data_from_json__") is None:
        items = [data.get(f.name) for f in live.all_fields if f.static_tag not in _INLINE]
    return [item for item in items if isinstance(item, int)]


def _loaded_type(key: str) -> TypeInfo:
    """Bindings load their library on first use, and this may be it."""
    if find_type(key) is None and (cls := ANY_PACKAGE._find(key)):
        cls._type_.library.load()
    live = find_type(key)
    if live is None:
        raise NotRegisteredError(
            f"the JSON graph has the unknown type {key!r}; import its bindings or load its library"
        )
    return live
