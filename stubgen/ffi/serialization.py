"""Objects as JSON text, in the form that C++ and upstream's ``tvm_ffi`` read too."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from . import _wait_for_package  # noqa: F401
from .classes import json_graphs
from .classes.scopes import ANY_PACKAGE
from .reflection import TypeInfo, find_type
from .values.errors import NotRegisteredError

__all__ = ["from_json_graph_str", "to_json_graph_str"]


def to_json_graph_str(obj: object, metadata: Mapping[str, Any] | None = None) -> str:
    """A value and all that it refers to as JSON, in which shared objects stay shared."""
    return json_graphs.write(obj, metadata)


def from_json_graph_str(json_str: str) -> Any:
    """The value that `to_json_graph_str` wrote. Import the bindings of its types first."""
    return json_graphs.read(json_str, ANY_PACKAGE, _loaded_type)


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
