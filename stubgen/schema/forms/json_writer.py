"""Writes the JSON form of a library schema: sorted, with one line for each member or function."""

from __future__ import annotations

import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from stubgen.schema import model
from stubgen.schema.forms import description
from stubgen.schema.forms.data_file import FORMAT
from stubgen.schema.forms.json_reader import GROUPS
from stubgen.schema.forms.positions import Keys
from stubgen.schema.forms.type_text import format_type

_TABLES = {
    model.Library: description.LIBRARY,
    model.ObjectType: description.TYPE,
    model.Constructor: description.CONSTRUCTOR,
    model.Field: description.FIELD,
    model.Method: description.METHOD,
    model.Overload: description.OVERLOAD,
    model.EnumEntry: description.ENTRY,
    model.Function: description.FUNCTION,
    model.Param: description.PARAM,
}


def schema_text(schema: model.Schema, folder: Path) -> str:
    """The text of a schema file that will lie in `folder`."""
    data: dict[str, Any] = {"format": FORMAT, "prefixes": schema.prefixes}
    for group in GROUPS:
        data[group] = {key: table_of(item) for key, item in sorted(getattr(schema, group).items())}
    data["enums"] = {key: _enum_table(enum) for key, enum in sorted(schema.enums.items())}
    for name, library in schema.libraries.items():
        if library.location:
            data["libraries"][name]["location"] = library.location_from(folder)
    return json_text({key: value for key, value in data.items() if value}, _is_spread) + "\n"


def _enum_table(enum: model.ObjectType) -> dict[str, Any]:
    entries = {entry.name: entry.value for entry in enum.entries}
    return {"entries": entries, "doc": enum.doc} if enum.doc else {"entries": entries}


def table_of(item: Any) -> dict[str, Any]:
    """A record of the model as its file holds it: without what a reader assumes."""
    table: dict[str, Any] = {}
    for key in _TABLES[type(item)].members:
        value = getattr(item, key, None)
        if key == "params" and item.signature:
            params, returns, tensor = item.signature[:3]
            result = {"type": _plain(returns), "tensor": tensor} if tensor else _plain(returns)
            table |= {"params": _plain(params), "returns": result}
            if defaults := {p.name: _plain(p.default) for p in params if p.name and p.default}:
                table["defaults"] = defaults
        elif key in ("backward", "result_enum", "deprecated"):
            if (stated := getattr(item.signature, key, None)) is not None:
                table[key] = stated
        elif key == "exports" and value:
            table[key] = {one.name: table_of(one._replace(library=None)) for one in sorted(value)}
        elif isinstance(value, model.Constructor) and value.kind == "function":
            continue  # it is the global function with the type's key; the catalog joins the two
        elif value is not None and (key == "parent" or value != item._field_defaults.get(key)):
            table[key] = _plain(value)
    return table


def json_text(
    value: Any, is_spread: Callable[[Keys], bool], keys: Keys = (), end: str = "\n"
) -> str:
    """JSON with a line for each item of the tables and lists that ``is_spread`` picks by place."""
    spread, is_table = value and is_spread(keys), isinstance(value, dict)
    if not (spread or (is_table and any(is_spread((*keys, key)) for key in value))):
        return json.dumps(value, ensure_ascii=False, allow_nan=False)
    inner = f"{end}  " if spread else end  # a line end and the next line's indentation
    items = []
    for key, item in value.items() if is_table else enumerate(value):
        name = f"{json.dumps(key, ensure_ascii=False)}: " if is_table else ""
        items.append(name + json_text(item, is_spread, (*keys, key), inner))
    text = inner + f",{inner}".join(items) + end if spread else ", ".join(items)
    return f"{{{text}}}" if is_table else f"[{text}]"


def _is_spread(keys: Keys) -> bool:
    match keys:
        case ("types", _, "fields" | "methods" | "entries") | ("libraries", _, "exports"):
            return True
        case ("types", _, "constructor", "overloads") | ("types", _, "methods", _, "overloads"):
            return True
        case () | ("libraries" | "types" | "functions" | "enums",) | ("libraries" | "types", _):
            return True
    return False


def _plain(value: Any) -> Any:
    match value:
        case model.TypeRef():
            return format_type(value)
        case model.Param(ref, name) if table_of(value).keys() <= {"name", "type"}:
            return f"{name}: {format_type(ref)}" if name else format_type(ref)
        case model.Default(function=model.EMPTY_MAP.function):
            return {}
        case model.Default(literal=False):
            return {"special": "native"}
        case model.Default(float(number)) if not math.isfinite(number):
            return {"special": str(number)}
        case model.Default(literal):
            return _plain(literal)
    if type(value) is tuple:
        return [*map(_plain, value)]
    return table_of(value) if type(value) in _TABLES else value
