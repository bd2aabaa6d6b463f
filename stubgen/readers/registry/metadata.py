"""Reads types and signatures from the JSON metadata that the registry attaches to its entries."""

from __future__ import annotations

import json
from collections.abc import Container
from typing import Any

from stubgen.schema.forms.type_text import MAX_NESTING, VALUE_TYPES
from stubgen.schema.model import ANY, Param, Signature, TypeRef


def type_in(metadata: str, keys: Container[str] = ()) -> TypeRef:
    """The type that the metadata states, or Any. Raises ValueError past the nesting limit.

    A name that is neither built in nor among the type ``keys`` gives way to its fallback, if any.
    """
    return type_of(_table(metadata).get("type_schema"), keys)


def type_of(schema: Any, keys: Container[str] = ()) -> TypeRef:
    """The type that a type schema stands for, whether that is JSON text or parsed already."""
    return _type(_table(schema) if isinstance(schema, str) else schema, keys, 0)


def other_keys(metadata: str) -> tuple[str, ...]:
    """What the library has attached besides the type."""
    return tuple(sorted(_table(metadata).keys() - {"type_schema"}))


def _table(text: str) -> dict[str, Any]:
    try:
        table = json.loads(text)
    except ValueError:
        return {}  # libraries may put anything there, or nothing
    return table if isinstance(table, dict) else {}


def signature_in(
    metadata: str, keys: Container[str] = (), *, has_receiver: bool = False
) -> Signature | None:
    """The signature that the metadata states, less the receiver, or None."""
    function = type_in(metadata, keys)
    if not function.args:
        return None
    returns, *params = function.args
    return Signature(tuple(map(Param, params[has_receiver:])), returns)


def _type(node: Any, keys: Container[str], depth: int) -> TypeRef:
    if depth > MAX_NESTING:
        raise ValueError(f"a type is nested deeper than the limit of {MAX_NESTING}; simplify it")
    match node:
        case {"type": str(name), "fallback": other} if name not in VALUE_TYPES and name not in keys:
            return _type(other, keys, depth + 1)
        case {"type": "std::function" as name, "args": [returns, list(params)]}:  # until 0.1.14
            args = [returns, *params]
        case {"type": "std::array" as name, "args": [item, int(length)]}:
            args = [item, {"type": str(length)}]
        case {"type": str(name), "named_args": {"return": [returns], "params": list(params)}}:
            args = [returns, *params]
        case {"type": str(name), "args": list(args)}:  # for a function: its result, its parameters
            pass
        case {"type": str(name)}:
            args = []
        case _:
            return ANY
    return TypeRef(name, tuple(_type(arg, keys, depth + 1) for arg in args))
