"""The ``[enums]`` tables, which give names to the values of integer fields and parameters."""

from __future__ import annotations

import re
from collections.abc import Iterable

from stubgen.problems import did_you_mean
from stubgen.schema import model
from stubgen.schema.forms.positions import Keys, label
from stubgen.schema.overlay.overlay_file import Overlay


def declare_enums(overlay: Overlay) -> None:
    enums = overlay.draft.enums
    for key, table in overlay.data.get("enums", {}).items():
        keys = ("enums", key)
        enum = enums.get(key, model.ObjectType(key, is_integer_enum=True))
        if table.pop("override", False):
            overlay.draft.overriding.add(key)
        if not (enum.entries or "entries" in table) and overlay.source.is_sound((*keys, "entries")):
            overlay.report(keys, f"{label(keys)} has no 'entries'", "add `entries = { NAME = 0 }`")
        written = [model.EnumEntry(*pair) for pair in table.pop("entries", {}).items()]
        for entry in written:
            if enum.is_in_source and key not in overlay.draft.overriding:
                _check_against(overlay, enum, entry, (*keys, "entries", entry.name))
        enums[key] = enum._replace(entries=_joined(enum, written), **table)


def is_known(overlay: Overlay, key: str, keys: Keys) -> bool:
    enums = overlay.draft.enums
    if key not in enums and overlay.draft.complete:
        remedy = f"{did_you_mean(key, enums)}declare it under [enums]"
        overlay.report(keys, f"no schema or overlay has the enum {key!r}", remedy)
    return key in enums


def restate(overlay: Overlay, source_key: str, key: str, keys: Keys) -> None:
    """The overlay has put the enum `key` where the source has another, so the two are one."""
    draft = overlay.draft
    stated, written = draft.enums[source_key], draft.enums[key]
    if draft.restated.get(source_key, source_key) == key:
        return
    if written.is_in_source or source_key in draft.restated:
        overlay.report_contradiction(keys, f"the source has the enum {source_key} here, not {key}")
        return
    for entry in () if key in draft.overriding else written.entries:
        _check_against(overlay, stated, entry, keys)
    entries, doc = _joined(stated, written.entries), written.doc or stated.doc
    draft.enums[key] = written._replace(entries=entries, doc=doc, is_in_source=True)
    draft.restated[source_key] = key


def _check_against(
    overlay: Overlay, enum: model.ObjectType, entry: model.EnumEntry, keys: Keys
) -> None:
    values = {_loosely(each.name): each.value for each in enum.entries}
    stated = values.get(_loosely(entry.name))
    if stated is None:
        overlay.report_contradiction(keys, f"the source's {enum.key} has no entry {entry.name}")
    elif stated != entry.value:
        cause = f"the overlay's {entry.name} is {entry.value}, but in the source it is {stated}"
        overlay.report_contradiction(keys, cause)


def _joined(
    enum: model.ObjectType, written: Iterable[model.EnumEntry]
) -> tuple[model.EnumEntry, ...]:
    """An overlay's entry takes the place of the source's, with its own spelling."""
    entries = {entry.name: entry for entry in enum.entries}
    spellings = {_loosely(name): name for name in entries if enum.is_in_source}
    for entry in written:
        is_listed = entry.name in entries
        entries[entry.name if is_listed else spellings.get(_loosely(entry.name), entry.name)] = (
            entry
        )
    return tuple(entries.values())


def _loosely(name: str) -> str:
    """The same for ``kFastGelu`` and ``FAST_GELU``."""
    return re.sub("^k(?=[A-Z])|_", "", name).upper()


def check_keys(overlay: Overlay) -> None:
    draft = overlay.draft
    for key in overlay.data.get("enums", {}):
        if key in draft.types or key in draft.functions:
            cause = f"{key} is the name of a type or a function too"
            overlay.report(("enums", key), cause, "give the enum another name")
