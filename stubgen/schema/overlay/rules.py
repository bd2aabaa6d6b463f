"""The ``[[parameters]]`` tables, each of which says one thing about many parameters."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from stubgen.schema.forms.positions import Keys
from stubgen.schema.model import Default, Field, Param, TypeRef
from stubgen.schema.overlay import shapes
from stubgen.schema.overlay.settings import Slot, with_settings
from stubgen.schema.overlay.tables import Overlay, Table
from stubgen.schema.vocabulary import admits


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
            if len(chosen) > 1 or any(other.name == unsaid.get("name") for other in slots):
                unsaid.pop("name", None)
            is_last = all(later.default for later in slots[index + 1 :])
            if slot.skip if isinstance(slot, Field) else not is_last:
                unsaid.pop("default", None)  # a skipped field with a default is not passed at all
            if slot.default == Default(None) and unsaid.get("nullable") is False:
                del unsaid["nullable"]
            slots[index] = with_settings(self._overlay, slot, unsaid, slot, self._keys)

    def check_use(self) -> None:
        if not self._has_matched:
            remedy = "correct its `where`, or remove it"
            self._overlay.report(self._keys, "the rule matches no parameter", remedy)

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
    for index, value in enumerate(overlay.data.get("parameters", [])):
        keys, reported = ("parameters", index), len(overlay.source.problems)
        settings = overlay.table(value, shapes.RULE, keys)
        where = overlay.table(settings.pop("where", {}), shapes.WHERE, (*keys, "where"))
        if "derives_from" in where:
            place = (*keys, "where", "derives_from")
            overlay.types_written.append((TypeRef(where["derives_from"]), place))
        overlay.check_names()
        if len(overlay.source.problems) > reported:
            continue
        if where and settings:
            yield Rule(overlay, where, settings, keys)
        else:
            example = '`where.type = "a.B"` and `nullable = false`'
            overlay.report(
                keys, "the rule lacks a condition or a setting", f"give both, as {example}"
            )


def _passed(ref: TypeRef) -> TypeRef:
    return ref.args[0] if ref.name == "ObjectRValueRef" and ref.args else ref
