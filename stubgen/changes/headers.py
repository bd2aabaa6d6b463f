"""What has changed in the declarations of a C header."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from stubgen.changes.notes import Note, of_names
from stubgen.schema.c import model

_Declared = model.Declaration | model.Function


def of_header(old: model.Header | None, new: model.Header | None) -> Iterator[Note]:
    return of_names(_by_name(old), _by_name(new), _compare)


def _by_name(header: model.Header | None) -> dict[str, _Declared]:
    items: list[_Declared] = [*header.declarations, *header.functions] if header else []
    items += [each for item in items if isinstance(item, model.Enum) for each in item.constants]
    return {item.name: _bare(item) for item in items if item.name}


def _bare(node: Any) -> Any:
    """Without docs, and without the tags of opaque pointers, which earlier dumps lack."""
    if hasattr(node, "_fields"):
        pairs = zip(node._fields, node, strict=True)
        return node._make("" if key in ("doc", "incomplete") else _bare(v) for key, v in pairs)
    return tuple(map(_bare, node)) if isinstance(node, tuple) else node


def _compare(old: _Declared, new: _Declared) -> Iterator[Note]:
    match old, new:
        case model.Constant(_, before), model.Constant(_, after):
            changed, text = before != after, f"is {after}, where it was {before}"
        case (model.Enum() | model.Function() as first, model.Enum() | model.Function() as second):
            changed, text = first.type != second.type, "has another type"
        case model.Record(), model.Record():
            changed, text = old != new, "has other members or another layout"
        case _:
            changed, text = repr(old) != repr(new), "has another definition"
    if changed:
        yield Note(True, text)
