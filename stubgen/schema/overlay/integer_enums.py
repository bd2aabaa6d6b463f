"""The ``[enums]`` tables, which give names to the values of integer fields and parameters."""

from __future__ import annotations

from stubgen.schema import model
from stubgen.schema.forms.converters import read_identifier
from stubgen.schema.forms.positions import Keys, label
from stubgen.schema.overlay.overlay_file import Overlay

_TAKEN = {"name", "value", "mro", *dir(int), "is_integer"}  # the last is new in Python 3.12


def declare_enums(overlay: Overlay) -> None:
    enums = overlay.draft.enums
    for key, table in overlay.data.get("enums", {}).items():
        keys = ("enums", key)
        enum = enums.get(key, model.ObjectType(key, is_integer_enum=True))
        entries = {entry.name: entry for entry in enum.entries}
        if not (entries or "entries" in table) and overlay.source.is_sound((*keys, "entries")):
            overlay.report(keys, f"{label(keys)} has no 'entries'", "add `entries = { NAME = 0 }`")
        for name, number in table.pop("entries", {}).items():
            _check_name(overlay, name, (*keys, "entries", name))
            entries[name] = model.EnumEntry(name, number)
        enums[key] = enum._replace(entries=tuple(entries.values()), **table)


def _check_name(overlay: Overlay, name: str, keys: Keys) -> None:
    read_identifier(overlay.source, name, keys)
    if name in _TAKEN or name.startswith("_"):
        cause = f"an enum.IntEnum keeps the name {name!r} for itself"
        overlay.report(keys, cause, "write it in capitals, with no leading underscore")


def check_keys(overlay: Overlay) -> None:
    draft = overlay.draft
    for key in overlay.data.get("enums", {}):
        if key in draft.types or key in draft.functions:
            cause = f"{key} is the name of a type or a function too"
            overlay.report(("enums", key), cause, "give the enum another name")
