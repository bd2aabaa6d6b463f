"""Reads the JSON form of a library schema, which `dump --lib` writes."""

from __future__ import annotations

from typing import Any

from stubgen.schema.forms.positions import Keys, label
from stubgen.schema.forms.source import Shape, Source
from stubgen.schema.forms.values import (
    read_choice,
    read_default,
    read_location,
    read_names,
    read_param,
    read_type,
    with_defaults,
)
from stubgen.schema.model import (
    ANY,
    ROOT,
    Constructor,
    EnumEntry,
    Field,
    Function,
    Library,
    Method,
    ObjectType,
    Schema,
    Signature,
)

CALLABLE: Shape = {"params": list, "returns": str, "defaults": dict, "doc": str}
EXPORT = CALLABLE
FUNCTION: Shape = {"library": str, **CALLABLE}
METHOD: Shape = {"name": str, "static": bool, **CALLABLE}
CONSTRUCTOR: Shape = {"kind": str, **CALLABLE}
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
    "init": bool,
    "kw_only": bool,
    "default": object,
    "doc": str,
}
TYPE: Shape = {
    "library": str,
    "parent": str,
    "size": int,
    "final": bool,
    "doc": str,
    "constructor": dict,
    "fields": list,
    "methods": list,
    "entries": list,
}
LIBRARY: Shape = {"location": str, "needs": list, "exports": dict}
FILE: Shape = {
    "$schema": str,
    "format": int,
    "prefixes": list,
    "libraries": dict,
    "types": dict,
    "functions": dict,
}
CONSTRUCTOR_KINDS = ("automatic", "explicit")


def read_schema(source: Source) -> Schema:
    """The schema in a file. Faults go to `source.problems`, and the rest is still read."""
    data = source.table(source.data, FILE, ())
    return Schema(
        {name: _library(source, name, value) for name, value in data.get("libraries", {}).items()},
        {key: _type(source, key, value) for key, value in data.get("types", {}).items()},
        {
            name: _function(source, name, value, FUNCTION, ("functions", name))
            for name, value in data.get("functions", {}).items()
        },
        read_names(source, data.get("prefixes", []), ("prefixes",)),
    )


def _table(source: Source, value: Any, shape: Shape, keys: Keys, *required: str) -> dict[str, Any]:
    """The valid members of a table, and placeholders for required ones that it lacks."""
    table = source.table(value, shape, keys)
    for name in required:
        if name not in table:
            if isinstance(value, dict) and name not in value:
                source.report(keys, f"{label(keys)} has no {name!r}")
            table[name] = 0 if shape[name] is int else "?"
    return table


def _library(source: Source, name: str, value: Any) -> Library:
    keys = ("libraries", name)
    table = _table(source, value, LIBRARY, keys, "location")
    exports = (
        _function(source, symbol, export, EXPORT, (*keys, "exports", symbol))
        for symbol, export in table.get("exports", {}).items()
    )
    return Library(
        name,
        read_location(source, table["location"], (*keys, "location")),
        read_names(source, table.get("needs", []), (*keys, "needs")),
        tuple(export._replace(library=name) for export in exports),
    )


def _signature(source: Source, table: dict[str, Any], keys: Keys) -> Signature | None:
    if "params" not in table:
        if "returns" in table or "defaults" in table:
            source.report(keys, f"{label(keys)} has no 'params'")
        return None
    params = tuple(
        [read_param(source, text, (*keys, "params", i)) for i, text in enumerate(table["params"])]
    )
    if "defaults" in table:
        params = with_defaults(source, params, table["defaults"], (*keys, "defaults"))
    if "returns" not in table:
        return Signature(params, ANY)
    return Signature(params, read_type(source, table["returns"], (*keys, "returns")))


def _function(source: Source, name: str, value: Any, shape: Shape, keys: Keys) -> Function:
    table = source.table(value, shape, keys)
    signature = _signature(source, table, keys)
    return Function(name, signature, table.get("doc", ""), table.get("library"))


def _type(source: Source, key: str, value: Any) -> ObjectType:
    keys = ("types", key)
    table = source.table(value, TYPE, keys)
    table.setdefault("parent", None if key == ROOT else ROOT)
    if "constructor" in table:
        table["constructor"] = _constructor(source, table["constructor"], (*keys, "constructor"))
    for group, read in (("fields", _field), ("methods", _method), ("entries", _entry)):
        if group in table:
            members = enumerate(table[group])
            table[group] = tuple([read(source, member, (*keys, group, i)) for i, member in members])
    return ObjectType(key, **table)


def _constructor(source: Source, value: Any, keys: Keys) -> Constructor:
    table = _table(source, value, CONSTRUCTOR, keys, "kind")
    kind = read_choice(source, table["kind"], CONSTRUCTOR_KINDS, (*keys, "kind"))
    return Constructor(kind, _signature(source, table, keys), table.get("doc", ""))


def _field(source: Source, value: Any, keys: Keys) -> Field:
    table = _table(source, value, FIELD, keys, "name", "type")
    table["type"] = read_type(source, table["type"], (*keys, "type"))
    if "default" in table:
        table["default"] = read_default(source, table["default"], (*keys, "default"))
    return Field(**table)


def _method(source: Source, value: Any, keys: Keys) -> Method:
    table = _table(source, value, METHOD, keys, "name")
    signature = _signature(source, table, keys)
    return Method(table["name"], signature, table.get("static", False), table.get("doc", ""))


def _entry(source: Source, value: Any, keys: Keys) -> EnumEntry:
    return EnumEntry(**_table(source, value, ENTRY, keys, "name", "value"))
