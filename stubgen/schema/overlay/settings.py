"""The settings that parameters and fields share: a default, `nullable`, an enum and a width."""

from __future__ import annotations

from typing import TypeVar

from stubgen.problems import did_you_mean
from stubgen.schema import vocabulary
from stubgen.schema.forms.positions import Keys
from stubgen.schema.forms.type_text import format_type
from stubgen.schema.model import Default, Field, Param, TypeRef
from stubgen.schema.overlay.conversions import NONE, Conversions
from stubgen.schema.overlay.overlay_file import Overlay, Table

Slot = TypeVar("Slot", Param, Field)


class WrittenDefault(Default):
    """A default and its place. It is checked at the end, when all types and functions are known."""

    overlay: Overlay
    keys: Keys
    earlier_type: TypeRef | None  # before the overlay narrowed it; None if the overlay declares it


def subject(slot: Param | Field) -> str:
    noun = "field" if isinstance(slot, Field) else "parameter"
    return f"the {noun} {slot.name!r}" if slot.name else "the parameter"


def with_settings(
    overlay: Overlay, slot: Slot, table: Table, before: Slot | None, keys: Keys
) -> Slot:
    """The parameter or field with those of a table's settings that suit its type."""
    table = dict(table)
    default = table.pop("default", None)

    def refuse(setting: str, cause: str, remedy: str) -> None:
        overlay.report((*keys, setting), cause, remedy)
        del table[setting]

    is_of_type = f"{subject(slot)} is {format_type(slot.type)}"
    for setting in ("enum", "width"):
        if setting in table and not vocabulary.is_integer(slot.type):
            refuse(setting, f"{is_of_type}, so it has no {setting}", "give that only to an int")
    enums = overlay.draft.enums
    if "enum" in table and table["enum"] not in enums and overlay.draft.complete:
        remedy = f"{did_you_mean(table['enum'], enums)}declare it under [enums]"
        refuse("enum", f"no overlay has the enum {table['enum']!r}", remedy)
    if table.get("nullable") and not Conversions(overlay.draft).takes(slot.type, NONE):
        refuse("nullable", f"{is_of_type}, for which the library refuses None", "remove `nullable`")
    slot = slot._replace(**table)
    if isinstance(slot, Param) and slot.width and slot.nullable is False and slot.type.args:
        cause = f"{subject(slot)} has a width and must not be None, but it can have only one check"
        overlay.report(keys, cause, "remove `nullable`")
    if default:
        return with_default(overlay, slot, default, before, (*keys, "default"))
    # A dump's default may contradict these two, so it is checked as if it were written here.
    if table.get("nullable") is False and slot.default == Default(None):
        return with_default(overlay, slot, slot.default, before, (*keys, "nullable"))
    if "width" in table and type(slot.default) is Default:
        return with_default(overlay, slot, slot.default, before, (*keys, "width"))
    return slot


def with_default(
    overlay: Overlay, slot: Slot, default: Default, before: Slot | None, keys: Keys
) -> Slot:
    if isinstance(slot, Param) and not (default.literal or default.function):
        overlay.report(keys, f"the library makes no default for {subject(slot)}", "give a value")
        return slot
    written = WrittenDefault(*default)
    written.overlay, written.keys = overlay, keys
    written.earlier_type = before.type if before else None
    return slot._replace(default=written)
