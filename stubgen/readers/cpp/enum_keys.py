"""Gives each enum of the sources a key in the schema, in the namespace of what uses it."""

from __future__ import annotations

from collections.abc import Iterator

from stubgen.readers.coverage import CONSTRUCTOR, Entry
from stubgen.readers.cpp.description import Enum
from stubgen.readers.cpp.findings import Findings
from stubgen.schema import model


def enum_keys(schema: model.Schema, found: Findings) -> dict[Enum, str]:
    """Of several namespaces, the outermost counts. That of exports is their library's name."""
    homes: dict[Enum, str] = {}
    users = sorted(_users(schema), key=lambda u: (u[1].kind == "export", u[0].count("."), u[0]))
    for namespace, entry in users:
        for each in found.places(entry).values():
            for enum in filter(None, [each.enum, *(param.enum for param in each.params or ())]):
                homes.setdefault(enum, namespace)
    keys, taken = {}, {*schema.types, *schema.functions}
    for enum, namespace in sorted(homes.items()):
        *scopes, name = enum.name.split("::")
        rivals = [e for e in homes if homes[e] == namespace and e.name.split("::")[-1] == name]
        if len(rivals) > 1 or namespace + name in taken:
            name = "".join(scope[0].upper() + scope[1:] for scope in scopes[-1:]) + name
        while namespace + name in taken:
            name += "_"
        keys[enum] = namespace + name
        taken.add(keys[enum])
    return keys


def _users(schema: model.Schema) -> Iterator[tuple[str, Entry]]:
    """Each entry after its namespace, which ends in a dot unless it is empty."""
    for name, library in schema.libraries.items():
        yield from ((f"{name}.", Entry("export", export.name)) for export in library.exports)
    for name in schema.functions:
        yield name[: name.rfind(".") + 1], Entry("function", name)
    for key, item in schema.types.items():
        entries = [Entry("method", CONSTRUCTOR, key), Entry("function", key)]
        entries += (Entry("field", field.name, key) for field in item.fields)
        entries += (Entry("static" if m.static else "method", m.name, key) for m in item.methods)
        yield from ((key[: key.rfind(".") + 1], entry) for entry in entries)
