"""Objects as JSON text, in the form that C++ and upstream's ``tvm_ffi`` read too."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..native.errors import NotRegisteredError
from ..objects import json_graphs
from ..objects.reflection import TypeInfo, find_type
from ..objects.scopes import ANY_PACKAGE, find_anywhere


def to_json_graph_str(obj: object, metadata: Mapping[str, Any] | None = None) -> str:
    """A value and all that it refers to as JSON, in which shared objects stay shared."""
    return json_graphs.write(obj, metadata)


def from_json_graph_str(json_str: str) -> Any:
    """The value that `to_json_graph_str` wrote. Import the bindings of its types first."""
    return json_graphs.read(json_str, ANY_PACKAGE, _loaded_type)


def _loaded_type(key: str) -> TypeInfo:
    """Bindings load their library on first use, and this may be it."""
    if find_type(key) is None and (cls := find_anywhere(key)):
        cls._type_.library.load()
    live = find_type(key)
    if live is None:
        raise NotRegisteredError(
            f"the JSON graph has the unknown type {key!r}; import its bindings or load its library"
        )
    return live
