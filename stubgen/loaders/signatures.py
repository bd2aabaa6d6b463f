"""The signature in a function's metadata, as one line of text."""

from __future__ import annotations

import json
from typing import Any


def signature_text(metadata: str) -> str | None:
    """Such as ``(int, ffi.Array[float]) -> ffi.String``; None if the metadata has no types."""
    schema = json.loads(metadata).get("type_schema")
    return _text(json.loads(schema)) if schema else None


def _text(node: Any) -> str:
    if not isinstance(node, dict):  # such as the length of a std::array
        return str(node)
    named = node.get("named_args", {})  # the later of two dialects
    arguments = node.get("args", [])
    if "return" in named:
        arguments = [*named["return"], *named.get("params", ["..."])]
    name, texts = str(node["type"]), list(map(_text, arguments))
    if not texts:
        return name
    if name in ("ffi.Function", "std::function"):
        return f"({', '.join(texts[1:])}) -> {texts[0]}"
    return f"{name}[{', '.join(texts)}]"
