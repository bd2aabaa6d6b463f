"""The settings that parameters and fields share: a default, `nullable`, an enum and a width."""

from __future__ import annotations

from typing import TypeVar

from stubgen.problems import did_you_mean
from stubgen.schema import vocabulary, widths
from stubgen.schema.contracts.meaning import may_hold_tensors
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


def retyped(slot: Slot, ref: TypeRef) -> Slot:
    """What a dump knows besides the type stays, as far as it still makes sense."""
    if ref == slot.type:
        return slot
    width = slot.width if slot.width and widths.suits(slot.width, ref) else None
    return slot._replace(type=ref, width=width, is_restated=True)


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
    if "enum" in table and not vocabulary.is_integer(slot.type):
        refuse("enum", f"{is_of_type}, so it has no enum", "give that only to an int")
    if "width" in table and not widths.suits(table["width"], slot.type):
        if count := widths.count_integers(slot.type):
            refuse("width", f"{is_of_type}, which has {count} int", "give one width, or one each")
        else:
            refuse("width", f"{is_of_type}, so it has no width", "give that only to an int")
    if "access" in table and not may_hold_tensors(slot.type):
        refuse("access", f"{is_of_type}, so it has no access", "give that only to tensors")
    enums = overlay.draft.enums
    if "enum" in table and table["enum"] not in enums and overlay.draft.complete:
        remedy = f"{did_you_mean(table['enum'], enums)}declare it under [enums]"
        refuse("enum", f"no overlay has the enum {table['enum']!r}", remedy)
    if table.get("nullable") and not Conversions(overlay.draft).takes(slot.type, NONE):
        refuse("nullable", f"{is_of_type}, for which the library refuses None", "remove `nullable`")
    slot = slot._replace(**table)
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
