"""The settings that parameters and fields share: a default, `nullable`, an enum and a width."""

from __future__ import annotations

from typing import TypeVar

from stubgen.schema import vocabulary, widths
from stubgen.schema.contracts.meaning import may_hold_tensors
from stubgen.schema.contracts.notation import says_the_same
from stubgen.schema.forms.positions import Keys
from stubgen.schema.forms.type_text import format_type
from stubgen.schema.model import EMPTY_MAP, Default, Field, Param, TypeRef
from stubgen.schema.overlay import integer_enums
from stubgen.schema.overlay.conversions import NONE, Conversions
from stubgen.schema.overlay.overlay_file import Overlay, Table

Slot = TypeVar("Slot", Param, Field)


class WrittenDefault(Default):
    """A default and its place. It is checked at the end, when all types and functions are known."""

    overlay: Overlay
    keys: Keys
    earlier_type: TypeRef | None  # before the overlay narrowed it; None if the overlay declares it
    stated: Default | None  # the source's, unless the overlay overrides that


def subject(slot: Param | Field) -> str:
    noun = "field" if isinstance(slot, Field) else "parameter"
    return f"the {noun} {slot.name!r}" if slot.name else "the parameter"


def retyped(slot: Slot, ref: TypeRef) -> Slot:
    """What a dump knows besides the type stays, as far as it still makes sense."""
    if ref == slot.type:
        return slot
    width = slot.width if slot.width and widths.suits(slot.width, ref) else None
    enum = slot.enum if vocabulary.holds_enum(ref) else None
    return slot._replace(type=ref, width=width, enum=enum, is_restated=True)


def with_settings(
    overlay: Overlay, slot: Slot, table: Table, before: Slot | None, keys: Keys
) -> Slot:
    """The parameter or field with those of a table's settings that suit its type."""
    table = dict(table)
    default, overrides = table.pop("default", None), table.pop("override", False)

    def refuse(setting: str, cause: str, remedy: str) -> None:
        overlay.report((*keys, setting), cause, remedy)
        del table[setting]

    is_of_type = f"{subject(slot)} is {format_type(slot.type)}"
    if "enum" in table and not vocabulary.holds_enum(slot.type):
        refuse("enum", f"{is_of_type}, so it has no enum", "give that only to an int")
    if "width" in table and not widths.suits(table["width"], slot.type):
        if count := widths.count_integers(slot.type):
            refuse("width", f"{is_of_type}, which has {count} int", "give one width, or one each")
        else:
            refuse("width", f"{is_of_type}, so it has no width", "give that only to an int")
    if "access" in table and not may_hold_tensors(slot.type):
        refuse("access", f"{is_of_type}, so it has no access", "give that only to tensors")
    for key in ("access", "tensor"):
        stated = getattr(slot, key, None)
        if stated and key in table and not overrides and not says_the_same(stated, table[key]):
            cause = f"the source gives {subject(slot)} the {key} {stated!r}, not {table[key]!r}"
            overlay.report_contradiction((*keys, key), cause)
    if "enum" in table and not integer_enums.is_known(overlay, table["enum"], (*keys, "enum")):
        del table["enum"]
    if "enum" in table and has_source_enum(overlay, slot) and not overrides:
        integer_enums.restate(overlay, str(slot.enum), table["enum"], (*keys, "enum"))
    if (
        isinstance(slot.width, str)
        and table.get("width", slot.width) != slot.width
        and not overrides
    ):
        cause = f"the source makes {subject(slot)} {slot.width}, not {table['width']}"
        overlay.report_contradiction((*keys, "width"), cause)
    if table.get("nullable") and not Conversions(overlay.draft).takes(slot.type, NONE):
        refuse("nullable", f"{is_of_type}, for which the library refuses None", "remove `nullable`")
    slot = slot._replace(**table)
    if default:
        return with_default(overlay, slot, default, before, (*keys, "default"), overrides)
    # A dump's default may contradict these two, so it is checked as if it were written here.
    if table.get("nullable") is False and slot.default == Default(None):
        return with_default(overlay, slot, slot.default, before, (*keys, "nullable"))
    if "width" in table and type(slot.default) is Default:
        return with_default(overlay, slot, slot.default, before, (*keys, "width"))
    return slot


def has_source_enum(overlay: Overlay, slot: Param | Field) -> bool:
    return ("enums", slot.enum) in overlay.draft.origins and slot.enum in overlay.draft.enums


def with_default(
    overlay: Overlay,
    slot: Slot,
    default: Default,
    before: Slot | None,
    keys: Keys,
    overrides: bool = False,
) -> Slot:
    if isinstance(slot, Param) and not (default.literal or default.function):
        overlay.report(keys, f"the library makes no default for {subject(slot)}", "give a value")
        return slot
    written = WrittenDefault(*default)
    written.overlay, written.keys = overlay, keys
    written.earlier_type = before.type if before else None
    stated = before.default if before and not overrides else None
    is_known = type(stated) is Default and (stated.literal or stated == EMPTY_MAP)
    written.stated = stated if is_known else None
    return slot._replace(default=written)
