"""The ``[[parameters]]`` tables, each of which says one thing about many parameters.

A rule skips the places where a setting cannot work. It gives a default only if all later parameters
have one and no automatic constructor is reordered, a name only if that is free and just one
parameter matches, and `access` and `tensor` only to what can hold tensors. It neither refuses None
where that is the default, nor allows it where the library refuses it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from stubgen.schema.contracts.meaning import may_hold_tensors
from stubgen.schema.draft import Draft
from stubgen.schema.forms.positions import Keys
from stubgen.schema.model import Default, Field, Param, TypeRef
from stubgen.schema.overlay.conversions import NONE, Conversions
from stubgen.schema.overlay.overlay_file import Overlay, Table
from stubgen.schema.overlay.settings import Slot, has_source_enum, with_settings
from stubgen.schema.vocabulary import admits, is_container
from stubgen.schema.widths import count_integers


class Rule:
    def __init__(self, overlay: Overlay, where: Table, settings: Table, keys: Keys) -> None:
        self._overlay, self._where, self._settings, self._keys = overlay, where, settings, keys
        self._has_matched = False

    def apply(self, slots: list[Slot], owners: Sequence[str]) -> None:
        """Fill in what is unsaid about the parameters of one signature, or the fields of a type."""
        pattern = self._where.get("of", "*")
        if not any(fnmatchcase(owner, pattern) for owner in owners):
            return
        chosen = [index for index, slot in enumerate(slots) if self._matches(slot, index)]
        self._has_matched |= bool(chosen)
        for index in reversed(chosen):
            slot = slots[index]
            unsaid = {k: v for k, v in self._settings.items() if getattr(slot, k, "") is None}
            if "enum" in self._settings and has_source_enum(self._overlay, slot):
                unsaid["enum"] = self._settings["enum"]  # so that the two are compared
            if isinstance(slot, Field) and not count_integers(slot.type):
                unsaid.pop("width", None)
            if not may_hold_tensors(slot.type):
                unsaid.pop("access", None)
                unsaid.pop("tensor", None)
            if len(chosen) > 1 or any(other.name == unsaid.get("name") for other in slots):
                unsaid.pop("name", None)
            if "default" in unsaid and not self._may_have_default(slots, index, owners[0]):
                del unsaid["default"]
            if slot.default == Default(None) and unsaid.get("nullable") is False:
                del unsaid["nullable"]
            if unsaid.get("nullable") and not self._takes_none(slot.type):
                del unsaid["nullable"]
            slots[index] = with_settings(self._overlay, slot, unsaid, slot, self._keys)

    def check_use(self) -> None:
        if not self._has_matched:
            remedy = "correct its `where`, or remove it"
            self._overlay.report(self._keys, "the rule matches no parameter", remedy)

    def _takes_none(self, ref: TypeRef) -> bool:
        return not is_container(ref) and Conversions(self._overlay.draft).takes(ref, NONE)

    def _may_have_default(self, slots: list[Slot], index: int, owner: str) -> bool:
        slot = slots[index]
        if not isinstance(slot, Field):
            return all(later.default for later in slots[index + 1 :])
        if slot.skip:
            return False  # a skipped field with a default is not passed at all
        own = [each for each in slots if isinstance(each, Field)]
        constructors = _positional_fields(self._overlay.draft, owner, own)
        return all(_keeps_its_place(slot, fields) for fields in constructors)

    def _matches(self, slot: Param | Field, index: int) -> bool:
        where, ref = self._where, _passed(slot.type)
        if "position" in where and (isinstance(slot, Field) or where["position"] != index):
            return False
        if where.get("name", slot.name) != slot.name or where.get("type", ref) != ref:
            return False
        ancestor = where.get("derives_from")
        is_choice = ref.name in ("Variant", "std::variant") and not admits(ref, None)
        lineages = (
            self._overlay.draft.lineage(one.name) for one in (ref.args if is_choice else [ref])
        )
        return ancestor is None or any(ancestor in lineage for lineage in lineages)


def read_rules(overlay: Overlay) -> Iterator[Rule]:
    for index, settings in enumerate(overlay.data.get("parameters", ())):
        keys, where = ("parameters", index), settings.pop("where", {})
        if not overlay.source.is_sound(keys):
            continue
        if where and settings:
            yield Rule(overlay, where, settings, keys)
        else:
            example = '`where.type = "a.B"` and `nullable = false`'
            overlay.report(
                keys, "the rule lacks a condition or a setting", f"give both, as {example}"
            )


def _positional_fields(draft: Draft, owner: str, own: Sequence[Field]) -> Iterator[list[Field]]:
    """What each automatic constructor of the type and its descendants takes by position."""
    for key, item in draft.types.items():
        is_replaced = key in draft.functions and not draft.functions[key].skip
        is_automatic = item.constructor and item.constructor.kind == "automatic" and not is_replaced
        if is_automatic and owner in (lineage := draft.lineage(key)):
            groups = (own if each == owner else draft.types[each].fields for each in lineage[::-1])
            taken = (f for group in groups for f in group if not (f.skip and f.default))
            yield [field for field in taken if field.init and not field.kw_only]


def _keeps_its_place(field: Field, fields: Sequence[Field]) -> bool:
    """Required fields come first, so a new default can move a field behind the others."""
    if field not in fields:
        return True
    index = fields.index(field)
    before, after = fields[:index], fields[index + 1 :]
    return not any(each.default for each in before) and all(each.default for each in after)


def _passed(ref: TypeRef) -> TypeRef:
    return ref.args[0] if ref.name == "ObjectRValueRef" and ref.args else ref
