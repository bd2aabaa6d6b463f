"""Reads the JSON form of a library schema, which `dump --lib` writes."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from stubgen.schema import model
from stubgen.schema.forms.converters import take_result
from stubgen.schema.forms.data_file import DataFile
from stubgen.schema.forms.description import DUMP
from stubgen.schema.forms.positions import Keys, label

GROUPS = {"libraries": model.Library, "types": model.ObjectType, "functions": model.Function}
_MEMBERS = {
    "fields": model.Field,
    "methods": model.Method,
    "entries": model.EnumEntry,
    "overloads": model.Overload,
}


def read_schema(source: DataFile) -> model.Schema:
    """The schema in a file. Faults go to `source.problems`, and the rest is still read."""
    data = DUMP.read(source, source.data, ())
    entries: dict[str, Any] = {group: {} for group in GROUPS}
    for group, record in GROUPS.items():
        for name, table in data.get(group, {}).items():
            entries[group][name] = _record(source, record, table, (group, name), name)
    enums = {key: _enum(key, table) for key, table in data.get("enums", {}).items()}
    return model.Schema(**entries, prefixes=data.get("prefixes", ()), enums=enums)


def _enum(key: str, table: dict[str, Any]) -> model.ObjectType:
    return model.source_enum(key, table.get("entries", {}).items(), table.get("doc", ""))


def _record(source: DataFile, record: Any, table: dict[str, Any], keys: Keys, *name: str) -> Any:
    """A checked table as a record of the model. ``name`` is given where the table's key is that."""
    if "overloads" in table and ("params" in table or len(table["overloads"]) < 2):
        place, remedy = (*keys, "overloads"), "give either `params` or at least two `overloads`"
        source.report(place, f"{label(place)} is not a choice of signatures", remedy)
    for key, item in table.items():
        if key in _MEMBERS:
            table[key] = tuple(
                _record(source, _MEMBERS[key], member, (*keys, key, index))
                for index, member in enumerate(item)
            )
        elif key == "constructor":
            table[key] = _record(source, model.Constructor, item, (*keys, key))
        elif key == "exports":
            exports = (_record(source, model.Function, item[n], (*keys, key, n), n) for n in item)
            table[key] = tuple(export._replace(library=name[0]) for export in exports)
    if "signature" in record._fields:
        table["signature"] = _take_signature(source, table, keys)
    elif keys == ("types", model.ROOT):
        table.setdefault("parent", None)
    return record(*name, **table)


def _take_signature(source: DataFile, table: dict[str, Any], keys: Keys) -> model.Signature | None:
    empty = model.Signature((), model.ANY)
    has_more = not table.keys().isdisjoint(("returns", "defaults", "backward"))
    listed, defaults = table.pop("params", None), table.pop("defaults", None)
    signature = take_result(table, empty)
    more = {key: table.pop(key, None) for key in ("result_enum", "deprecated")}
    if listed is None:
        if has_more and source.is_sound((*keys, "params")):
            source.report(keys, f"{label(keys)} has no 'params'")
        return None
    params = [model.Param(model.ANY)._replace(**p) if type(p) is dict else p for p in listed]
    if defaults:
        _add_defaults(source, params, defaults, (*keys, "defaults"))
    return signature._replace(params=tuple(params), **more)


def _add_defaults(
    source: DataFile, params: list[model.Param], defaults: Mapping[str, model.Default], keys: Keys
) -> None:
    positions = {param.name: index for index, param in enumerate(params)}
    for name, default in defaults.items():
        if name not in positions:
            cause = f"the default for {name!r} matches no parameter"
            source.report((*keys, name), cause, "name the parameter in `params`, or remove it")
        elif not (default.literal or default.function):
            cause = f"the library makes no default for the parameter {name!r}"
            source.report((*keys, name), cause, "give a value")
        else:
            params[positions[name]] = params[positions[name]]._replace(default=default)
    for earlier, later in pairwise(params):
        if earlier.default and not later.default:
            cause = f"the parameter {earlier.name!r} has a default, but the next has none"
            source.report(keys, cause, "give defaults to the last parameters only")
