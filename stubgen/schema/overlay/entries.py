"""An overlay's tables about libraries, functions, and types with their members."""

from __future__ import annotations

from collections.abc import Callable, Collection
from fnmatch import fnmatchcase
from typing import Any

from stubgen.schema import model
from stubgen.schema.forms.description import CALLABLE_CHANGES
from stubgen.schema.forms.positions import Keys, label
from stubgen.schema.overlay.overlay_file import Overlay, Table
from stubgen.schema.overlay.settings import retyped, with_settings
from stubgen.schema.overlay.signature_changes import changed_callable, changed_overloadable

# Unless a field is a whole Any, these are stored as they are and all else as a reference.
_UNBOXED = frozenset({"int", "float", "bool", "void*", "DataType", "Device"})
_ANY_SIZE = 16


def skip_by_pattern(overlay: Overlay, builtin: Collection[str]) -> None:
    """This comes first, so that an entry's own ``skip = false`` makes an exception."""
    groups: list[dict[str, Any]] = [overlay.draft.functions, overlay.draft.types]
    for index, pattern in enumerate(overlay.data.get("skip", [])):
        found = [(group, name) for group in groups for name in group if fnmatchcase(name, pattern)]
        for group, name in found:
            if name not in builtin:
                group[name] = group[name]._replace(skip=True)
        if not found:
            overlay.report_unmatched(("skip", index), (), "correct the pattern, or remove it")


def apply_entries(overlay: Overlay) -> None:
    for name, table in overlay.data.get("libraries", {}).items():
        _library(overlay, name, table)
    for name, table in overlay.data.get("functions", {}).items():
        _function(
            overlay, overlay.draft.functions, model.Function(name), table, ("functions", name)
        )
    for key, table in overlay.data.get("types", {}).items():
        _type(overlay, key, table)


def _library(overlay: Overlay, name: str, table: Table) -> None:
    draft, keys = overlay.draft, ("libraries", name)
    library = draft.libraries.get(name)
    if library is None and "location" not in table:
        overlay.report_unmatched(keys, draft.libraries, "give its `location`")
        return
    library = library or model.Library(name, "")
    if "rename" in table and table.get("location", library.location):
        cause = f"the library {name} has a location, so it has no class to rename"
        overlay.report((*keys, "rename"), cause, "remove it")
    origins = draft.origins.setdefault(keys, [])
    origins.insert(0 if "needs" in table else len(origins), overlay.source)
    table["needs"] = tuple(dict.fromkeys(library.needs + table.get("needs", ())))
    exports = {export.name: export for export in library.exports}
    for symbol, export in table.get("exports", {}).items():
        declared = model.Function(symbol, library=name)
        _function(overlay, exports, declared, export, (*keys, "exports", symbol))
    table["exports"] = tuple(exports.values())
    draft.libraries[name] = library._replace(**table)


def _function(
    overlay: Overlay,
    known: dict[str, model.Function],
    new: model.Function,
    table: Table,
    keys: Keys,
) -> None:
    """Change one of the `known` functions or exports, or declare it as `new`."""
    if overlay.applies(table, known, keys):
        known[new.name] = changed_callable(overlay, known.get(new.name, new), table, keys)


def _type(overlay: Overlay, key: str, table: Table) -> None:
    types, keys = overlay.draft.types, ("types", key)
    if not overlay.applies(table, types, keys):
        return
    known = types.get(key)
    item = known or model.ObjectType(key)
    table = overlay.agreeing(table, known, keys)
    changes: dict[str, Callable[[Overlay, Any, Table, Keys], Any]]
    changes = {"fields": _field, "methods": _method, "entries": _entry}
    for group, change in changes.items():
        members = list(getattr(item, group))
        names = [member.name for member in members]
        for name, member in table.get(group, {}).items():
            place = (*keys, group, name)
            if known is None:
                members.append(change(overlay, None, member, place))
            elif name in names:
                at = names.index(name)
                # Of two methods with one name, `static` can pick the second.
                if names.count(name) > 1 and group == "methods":
                    at += member.get("static") == (not members[at].static)
                members[at] = change(overlay, members[at], member, place)
            else:
                remedy = "remove it, or move it to the ancestor that has it"
                remedy += ", or name the global `function` to make it of" * (group == "methods")
                overlay.report_unmatched(place, names, remedy)
        table[group] = tuple(members)
    if "constructor" in table:
        table["constructor"] = _constructor(overlay, item, table["constructor"], known is None)
    types[key] = item._replace(**table)


def _field(overlay: Overlay, known: model.Field | None, table: Table, keys: Keys) -> model.Field:
    table = overlay.agreeing(table, known, keys)
    field = known or model.Field(str(keys[-1]), model.ANY)
    ref = table.pop("type", field.type)
    names = {field.type.name, ref.name}
    if known and known.size != _ANY_SIZE and len(names) > 1 and names & _UNBOXED:
        cause = f"the field is stored as {field.type.name}, not as {ref.name}"
        overlay.report((*keys, "type"), cause, "give a type that is stored alike")
    return with_settings(overlay, retyped(field, ref), table, known, keys)


def _method(overlay: Overlay, known: model.Method | None, table: Table, keys: Keys) -> model.Method:
    table = overlay.agreeing(table, known, keys)
    method = known or model.Method(str(keys[-1]))
    return changed_overloadable(overlay, method, table, keys, known is None)


def _entry(
    overlay: Overlay, known: model.EnumEntry | None, table: Table, keys: Keys
) -> model.EnumEntry:
    table = overlay.agreeing(table, known, keys)
    if known is None and "value" not in table and overlay.source.is_sound((*keys, "value")):
        overlay.report(keys, f"{label(keys)} has no 'value'")
    return (known or model.EnumEntry(str(keys[-1]), 0))._replace(**table)


def _constructor(
    overlay: Overlay, item: model.ObjectType, table: Table, declares: bool
) -> model.Constructor | None:
    functions, keys = overlay.draft.functions, ("types", item.key, "constructor")
    if item.key in functions:  # that function is the constructor, so the two stay alike
        for name in [name for name in table if name not in CALLABLE_CHANGES]:
            cause = f"the constructor is the function {item.key}, which has no `{name}`"
            overlay.report((*keys, name), cause, "remove it")
            del table[name]
        functions[item.key] = changed_callable(overlay, functions[item.key], table, keys)
        return item.constructor
    if item.constructor is None and not declares:
        overlay.report_unmatched(keys, (), "remove it: the type has no constructor")
        return None
    table = overlay.agreeing(table, item.constructor, keys)
    constructor = item.constructor or model.Constructor("explicit")
    constructor = changed_overloadable(overlay, constructor, table, keys, item.constructor is None)
    if constructor.incomplete and constructor.kind != "automatic":
        cause = "only an automatic constructor can be incomplete"
        overlay.report((*keys, "incomplete"), cause, "remove it")
    if constructor.kind == "automatic" and model.signatures_of(constructor):
        cause = "an automatic constructor takes its parameters from the fields"
        overlay.report(keys, cause, "rename or narrow the fields instead")
    return constructor
