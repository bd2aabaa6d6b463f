"""Names a constructor's parameters after the fields that they fill."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from stubgen.schema.model import ANY, Field, ObjectType, Signature, TypeRef


def field_names(
    item: ObjectType, signature: Signature, types: Mapping[str, ObjectType]
) -> list[str | None]:
    """For each parameter, the field that it must be stored in, or None.

    Order alone proves nothing: ``Range(begin, end)`` may store ``min`` and ``extent``. So the
    parameters must have the types of the fields, and only a type that occurs once gives a name.
    """
    given = [param.type for param in signature.params]
    fields = _all_fields(item, types)
    held = Counter(field.type for field in fields)
    own = [field.type for field in item.fields]
    is_complete = given[: len(own)] == own and Counter(given) <= held
    # A lone number may be a count where the field is a size.
    is_telling = len(given) > 1 or any(_has_class(ref, types) for ref in given)
    if not (is_complete and is_telling):
        return [None] * len(given)
    names = {f.type: f.name.strip("_") for f in fields if held[f.type] == 1 and f.type != ANY}
    return [name if (name := names.get(ref, "")).isidentifier() else None for ref in given]


def _all_fields(item: ObjectType, types: Mapping[str, ObjectType]) -> list[Field]:
    parent = types.get(item.parent or "")
    return [*(_all_fields(parent, types) if parent else ()), *item.fields]


def _has_class(ref: TypeRef, types: Mapping[str, ObjectType]) -> bool:
    return ref.name in types or any(_has_class(argument, types) for argument in ref.args)
