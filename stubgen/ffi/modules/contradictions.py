"""Whether the types in an export's metadata are those that its bindings were made for."""

from __future__ import annotations

import json
import re
from typing import Any

_FUNCTIONS = ("ffi.Function", "std::function")  # whose signature each release spells differently


def contradiction(declared: str, metadata: str) -> str | None:
    """The metadata's types if they differ, in the same form: ``int; ffi.Array[float] -> None``.

    A declared ``Any`` fits all, since it may stand for a type that the source did not show.
    """
    schema = json.loads(json.loads(metadata or "{}").get("type_schema", "{}"))
    named = schema.get("named_args")  # the later of two dialects
    nodes = [*named["return"], *named["params"]] if named else schema.get("args")
    if not (declared and nodes):
        return None
    returns, *params = nodes
    expected = [text for text in re.split("; | ?-> ", declared) if text]
    if len(expected) == len(nodes) and all(
        text in ("Any", _spelt(node), _spelt(node, by_fallback=True))
        for text, node in zip(expected, [*params, returns], strict=True)
    ):
        return None
    return f"{'; '.join(map(_spelt, params))} -> {_spelt(returns)}".strip()


def _spelt(node: Any, by_fallback: bool = False) -> str:
    if not isinstance(node, dict):  # the length of a std::array
        return str(node)
    if by_fallback and "fallback" in node:
        return _spelt(node["fallback"], by_fallback)
    name: str = node["type"]
    args = [] if name in _FUNCTIONS else [_spelt(arg, by_fallback) for arg in node.get("args", ())]
    return f"{name}[{', '.join(args)}]" if args else name
