"""The ``[enums]`` tables, which give names to the values of integer fields and parameters."""

from __future__ import annotations

from stubgen.schema import model
from stubgen.schema.forms.positions import Keys, label
from stubgen.schema.overlay import shapes
from stubgen.schema.overlay.overlay_file import Overlay

_TAKEN = {"name", "value", "mro", *dir(int), "is_integer"}  # the last is new in Python 3.12


def declare_enums(overlay: Overlay) -> None:
    enums = overlay.draft.enums
    for key, value in overlay.data.get("enums", {}).items():
        keys = ("enums", key)
        table = overlay.table(value, shapes.ENUM, keys)
        enum = enums.get(key, model.ObjectType(key, is_integer_enum=True))
        entries = {entry.name: entry for entry in enum.entries}
        written = table.pop("entries", {})
        if not (written or entries) and isinstance(value, dict) and "entries" not in value:
            overlay.report(keys, f"{label(keys)} has no 'entries'", "add `entries = { NAME = 0 }`")
        for name, number in written.items():
            place = (*keys, "entries", name)
            if _is_entry(overlay, name, number, place):
                entry = model.EnumEntry(name, number)
                if entries.setdefault(name, entry) != entry:
                    overlay.report(place, f"two overlays disagree on {label(place)}", "keep one")
        enums[key] = enum._replace(entries=tuple(entries.values()), **table)


def _is_entry(overlay: Overlay, name: str, number: object, keys: Keys) -> bool:
    if name in _TAKEN or name.startswith("_"):
        cause = f"an enum.IntEnum keeps the name {name!r} for itself"
        overlay.report(keys, cause, "write it in capitals, with no leading underscore")
        return False
    return overlay.check_identifier(name, keys) and overlay.source.holds(number, int, keys)


def check_keys(overlay: Overlay) -> None:
    draft = overlay.draft
    for key in overlay.data.get("enums", {}):
        if key in draft.types or key in draft.functions:
            cause = f"{key} is the name of a type or a function too"
            overlay.report(("enums", key), cause, "give the enum another name")
