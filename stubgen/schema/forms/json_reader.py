"""Reads the JSON form of a library schema, which `dump --lib` writes."""

from __future__ import annotations

from typing import Any

from stubgen.schema import model
from stubgen.schema.forms import values
from stubgen.schema.forms.data_file import DataFile, Shape
from stubgen.schema.forms.positions import Keys, label

# The keys of each table, in the order in which they are written. Most are fields of the model.
CALLABLE: Shape = {"params": list, "returns": str, "defaults": dict, "doc": str}
EXPORT = OVERLOAD = CALLABLE
FUNCTION: Shape = {"library": str, **CALLABLE, "metadata": list}
METHOD: Shape = {"name": str, "static": bool, **CALLABLE, "metadata": list, "overloads": list}
CONSTRUCTOR: Shape = {"kind": str, "incomplete": bool, **CALLABLE, "overloads": list}
PARAM = values.PARAM
ENTRY: Shape = {"name": str, "value": int, "library": str}
FIELD: Shape = {
    "name": str,
    "type": str,
    "offset": int,
    "size": int,
    "alignment": int,
    "signed": bool,
    "overlaps": bool,
    "writable": bool,
    "kw_only": bool,
    "init": bool,
    "default": object,
    "doc": str,
    "metadata": list,
}
TYPE: Shape = {
    "library": str,
    "parent": str,
    "size": int,
    "final": bool,
    "doc": str,
    "accepts": list,
    "constructor": dict,
    "fields": list,
    "methods": list,
    "entries": list,
}
LIBRARY: Shape = {"location": str, "platform": str, "needs": list, "exports": dict}
FILE: Shape = {
    "$schema": str,
    "format": int,
    "prefixes": list,
    "libraries": dict,
    "types": dict,
    "functions": dict,
}
SHAPES: dict[Any, Shape] = {
    model.Library: LIBRARY,
    model.ObjectType: TYPE,
    model.Constructor: CONSTRUCTOR,
    model.Field: FIELD,
    model.Method: METHOD,
    model.Overload: OVERLOAD,
    model.EnumEntry: ENTRY,
    model.Function: FUNCTION,
}
GROUPS = {"libraries": model.Library, "types": model.ObjectType, "functions": model.Function}
_MEMBERS = {"fields": model.Field, "methods": model.Method, "entries": model.EnumEntry}


def read_schema(source: DataFile) -> model.Schema:
    """The schema in a file. Faults go to `source.problems`, and the rest is still read."""
    data = source.table(source.data, FILE, ())
    entries: dict[str, Any] = {group: {} for group in GROUPS}
    for group, kind in GROUPS.items():
        for name, item in data.get(group, {}).items():
            entries[group][name] = _read(source, kind, item, (group, name), name)
    prefixes = values.read_names(source, data.get("prefixes", []), ("prefixes",))
    return model.Schema(**entries, prefixes=prefixes)


def _read(source: DataFile, kind: Any, value: Any, keys: Keys, *name: str) -> Any:
    """One table as a record of the model. ``name`` is given where the table's key is its name."""
    shape = EXPORT if keys[2:3] == ("exports",) else SHAPES[kind]
    table = source.table(value, shape, keys)
    for required in kind._fields[len(name) : -len(kind._field_defaults)]:
        if required not in table:
            if isinstance(value, dict) and required not in value:
                source.report(keys, f"{label(keys)} has no {required!r}")
            table[required] = 0 if shape[required] is int else "?"
    for key, item in table.items():
        if key in values.READERS:
            table[key] = values.READERS[key](source, item, (*keys, key))
        elif key in _MEMBERS:
            members = (_read(source, _MEMBERS[key], m, (*keys, key, i)) for i, m in enumerate(item))
            table[key] = tuple(members)
        elif key == "overloads":
            table[key] = _read_overloads(source, item, (*keys, key), "params" in table)
        elif key == "accepts":
            texts = values.read_names(source, item, (*keys, key))
            table[key] = tuple(values.read_type(source, text, (*keys, key)) for text in texts)
        elif key == "constructor":
            table[key] = _read(source, model.Constructor, item, (*keys, key))
        elif key == "exports":
            exports = (_read(source, model.Function, item[n], (*keys, key, n), n) for n in item)
            table[key] = tuple(export._replace(library=name[0]) for export in exports)
    if "params" in shape:
        table["signature"] = _take_signature(source, table, keys)
    elif name == (model.ROOT,) and kind is model.ObjectType:
        table.setdefault("parent", None)
    return kind(*name, **table)


def _read_overloads(
    source: DataFile, items: list[Any], keys: Keys, has_params: bool
) -> tuple[model.Overload, ...]:
    if has_params or len(items) < 2:
        remedy = "give either `params` or at least two `overloads`"
        source.report(keys, f"{label(keys)} is not a choice of signatures", remedy)
        return ()
    overloads = []
    for index, item in enumerate(items):
        place = (*keys, index)
        table = source.table(item, OVERLOAD, place)
        if signature := _take_signature(source, table, place):
            overloads.append(model.Overload(signature, **table))
        elif isinstance(item, dict) and not item.keys() & {"params", "returns", "defaults"}:
            source.report(place, f"{label(place)} has no 'params'")
    return tuple(overloads)


def _take_signature(source: DataFile, table: dict[str, Any], keys: Keys) -> model.Signature | None:
    texts, returns, defaults = (table.pop(key, None) for key in ("params", "returns", "defaults"))
    if texts is None:
        if returns is not None or defaults is not None:
            source.report(keys, f"{label(keys)} has no 'params'")
        return None
    read = [values.read_param(source, text, (*keys, "params", i)) for i, text in enumerate(texts)]
    params = tuple(read)
    if defaults:
        params = values.with_defaults(source, params, defaults, (*keys, "defaults"))
    result = model.ANY if returns is None else values.read_type(source, returns, (*keys, "returns"))
    return model.Signature(params, result)
