"""The signature in a function's metadata, as one line of text."""

from __future__ import annotations

import json
from typing import Any


def signature_text(metadata: str) -> str | None:
    """Such as ``(int, ffi.Array[float]) -> ffi.String``; None if the metadata has no types."""
    schema = json.loads(metadata).get("type_schema")
    return _text(json.loads(schema)) if schema else None


def _text(node: dict[str, Any]) -> str:
    named = node.get("named_args", {})  # the later of two dialects
    arguments = [*named["return"], *named["params"]] if "return" in named else node.get("args", [])
    name, texts = str(node["type"]), list(map(_text, arguments))
    if not texts:
        return name
    if name == "ffi.Function":
        return f"({', '.join(texts[1:])}) -> {texts[0]}"
    return f"{name}[{', '.join(texts)}]"
