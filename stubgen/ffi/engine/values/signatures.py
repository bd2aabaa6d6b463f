"""What a call can learn from the signature in a function's metadata."""

from __future__ import annotations

import functools
import json
from typing import Any


def lendable_parameters(metadata: str) -> int:
    """A bit for each of the first 64 parameters that takes a tensor only as ``DLTensor*``.

    Such a function cannot keep the tensor, so it is lent, and no native object is made for it.
    """
    return _parse(metadata) if "DLTensor*" in metadata else 0


def parameter_types(metadata: str) -> list[Any]:
    """Empty if the metadata has no signature."""
    try:
        schema = json.loads(json.loads(metadata)["type_schema"])
        named = schema.get("named_args")  # the later of two dialects
        return list(named["params"] if named else schema["args"][1:])
    except (ValueError, LookupError, TypeError, AttributeError):
        return []


@functools.cache
def _parse(metadata: str) -> int:
    try:
        parameters = parameter_types(metadata)
        return sum(_is_view(node) << place for place, node in enumerate(parameters[:64]))
    except (LookupError, TypeError):
        return 0  # lending is only a saving


def _is_view(node: Any) -> bool:
    if node["type"] in ("Optional", "std::optional"):
        return _is_view(node["args"][0])
    return bool(node["type"] == "DLTensor*")
