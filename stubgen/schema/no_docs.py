"""Takes the docs out of a schema, for `dump --no-docs`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from stubgen.schema.model import Schema


def without_docs(schema: Schema) -> Schema:
    stripped: Schema = _stripped(schema)
    return stripped


def _stripped(node: Any) -> Any:
    """The model is made of named tuples, plain tuples and mappings."""
    if isinstance(node, Mapping):
        return {key: _stripped(value) for key, value in node.items()}
    if hasattr(node, "_fields"):
        pairs = zip(node._fields, node, strict=True)
        return node._make("" if name == "doc" else _stripped(value) for name, value in pairs)
    return tuple(map(_stripped, node)) if isinstance(node, tuple) else node
