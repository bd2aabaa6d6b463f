"""Writes the JSON form of a library schema: sorted, with one line for each member or function."""

from __future__ import annotations

import json
import math
import os
from pathlib import Path
from typing import Any

from stubgen.schema.forms.source import FORMAT
from stubgen.schema.forms.type_text import format_type
from stubgen.schema.forms.values import in_package
from stubgen.schema.model import (
    Constructor,
    Default,
    EnumEntry,
    Field,
    Function,
    Library,
    Method,
    ObjectType,
    Schema,
    Signature,
)

Table = dict[str, Any]


def schema_text(schema: Schema, folder: Path) -> str:
    """The text of a schema file that will lie in `folder`."""
    libraries = sorted(schema.libraries.items())
    data = _given(
        format=FORMAT,
        prefixes=list(schema.prefixes),
        libraries={name: _library(library, folder) for name, library in libraries},
        types={key: table_of(schema.types[key]) for key in sorted(schema.types)},
        functions={name: table_of(item) for name, item in sorted(schema.functions.items())},
    )
    return _lay_out(data, ()) + "\n"


def table_of(item: ObjectType | Function) -> Table:
    """An entry as its file holds it."""
    if isinstance(item, Function):
        return _given(library=item.library) | _callable(item.signature, item.doc)
    # A global function with the type's key is its constructor; the catalog joins the two.
    own = item.constructor if item.constructor and item.constructor.kind != "function" else None
    return _given(
        library=item.library,
        parent=item.parent,
        size=item.size,
        final=item.final,
        doc=item.doc,
        constructor=own and _constructor(own),
        fields=[_field(field) for field in item.fields],
        methods=[_method(method) for method in item.methods],
        entries=[_entry(entry) for entry in item.entries],
    )


def _given(**members: Any) -> Table:
    """The members, less those that a reader assumes when they are absent."""
    return {name: value for name, value in members.items() if value or type(value) is int}


def _library(library: Library, folder: Path) -> Table:
    location = library.location
    if not in_package(location):
        location = os.path.relpath(location, folder)
        location = location if "/" in location else f"./{location}"
    exports = {item.name: _callable(item.signature, item.doc) for item in sorted(library.exports)}
    return _given(location=location, needs=list(library.needs), exports=exports)


def _callable(signature: Signature | None, doc: str) -> Table:
    if signature is None:
        return _given(doc=doc)
    params = [
        f"{param.name}: {format_type(param.type)}" if param.name else format_type(param.type)
        for param in signature.params
    ]
    defaults = {p.name: _default(p.default) for p in signature.params if p.name and p.default}
    returns = format_type(signature.returns)
    return {"params": params} | _given(returns=returns, defaults=defaults, doc=doc)


def _constructor(constructor: Constructor) -> Table:
    return {"kind": constructor.kind} | _callable(constructor.signature, constructor.doc)


def _method(method: Method) -> Table:
    table = {"name": method.name} | _given(static=method.static)
    return table | _callable(method.signature, method.doc)


def _entry(entry: EnumEntry) -> Table:
    return {"name": entry.name, "value": entry.value} | _given(library=entry.library)


def _field(field: Field) -> Table:
    table: Table = {"name": field.name, "type": format_type(field.type)}
    table |= _given(offset=field.offset, size=field.size, alignment=field.alignment)
    if field.signed is not None:
        table["signed"] = field.signed
    table |= _given(overlaps=field.overlaps, writable=field.writable, kw_only=field.kw_only)
    if not field.init:
        table["init"] = False
    if field.default is not None:
        table["default"] = _default(field.default)
    return table | _given(doc=field.doc)


def _default(default: Default) -> Any:
    if not default.literal:
        return {"special": "native"}
    if isinstance(default.value, float) and not math.isfinite(default.value):
        return {"special": str(default.value)}
    return default.value


def _lay_out(value: Any, keys: tuple[str, ...]) -> str:
    match keys:
        case () | ("libraries" | "types" | "functions",) | ("libraries" | "types", _):
            spread = True
        case ("types", _, "fields" | "methods" | "entries") | ("libraries", _, "exports"):
            spread = True
        case _:
            spread = False
    if not spread or not value:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)
    if isinstance(value, dict):
        opening, closing = "{}"
        lines = [
            f"{json.dumps(name, ensure_ascii=False)}: {_lay_out(member, (*keys, name))}"
            for name, member in value.items()
        ]
    else:
        opening, closing = "[]"
        lines = [_lay_out(member, (*keys, "")) for member in value]
    indent = "\n" + "  " * len(keys)
    return opening + ",".join(f"{indent}  {line}" for line in lines) + indent + closing
