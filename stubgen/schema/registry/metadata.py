"""Reads types and signatures from the JSON metadata that the registry attaches to its entries."""

from __future__ import annotations

import json
from typing import Any

from stubgen.schema.forms.type_text import MAX_NESTING
from stubgen.schema.model import ANY, Param, Signature, TypeRef


def type_in(metadata: str) -> TypeRef:
    """The type that the metadata states, or Any. Raises ValueError past the nesting limit."""
    try:
        node = json.loads(metadata)["type_schema"]
        node = json.loads(node) if isinstance(node, str) else node
    except (ValueError, KeyError, TypeError):
        return ANY  # libraries may put anything there, or nothing
    return _type(node, 0)


def signature_in(metadata: str, *, has_receiver: bool = False) -> Signature | None:
    """The signature that the metadata states, less the receiver, or None."""
    function = type_in(metadata)
    if not function.args:
        return None
    returns, *params = function.args
    return Signature(tuple(map(Param, params[has_receiver:])), returns)


def _type(node: Any, depth: int) -> TypeRef:
    if depth > MAX_NESTING:
        raise ValueError(f"a type is nested deeper than the limit of {MAX_NESTING}; simplify it")
    match node:
        case {"type": str(name), "named_args": {"return": [returns], "params": list(params)}}:
            args = [returns, *params]
        case {"type": str(name), "args": list(args)}:  # for a function: its result, its parameters
            pass
        case {"type": str(name)}:
            args = []
        case _:
            return ANY
    return TypeRef(name, tuple(_type(arg, depth + 1) for arg in args))
