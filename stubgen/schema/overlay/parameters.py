"""The last word on every parameter and field: the rules are applied, and the defaults checked."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any, TypeVar

from stubgen.schema import model, vocabulary
from stubgen.schema.draft import Draft
from stubgen.schema.model import Default, Field, Param, Signature, TypeRef
from stubgen.schema.overlay.default_checks import checked_default
from stubgen.schema.overlay.parameter_rules import Rule
from stubgen.schema.overlay.settings import Slot, WrittenDefault, subject

_Callable = TypeVar("_Callable", model.Function, model.Method, model.Constructor)


def settle_parameters(draft: Draft, rules: Sequence[Rule], builtin: Collection[str]) -> None:
    """The rules leave libtvm_ffi's own types and functions alone."""
    for name, function in draft.functions.items():
        draft.functions[name] = _callable(function, () if name in builtin else rules, [name])
    for name, library in draft.libraries.items():
        exports = (_callable(export, rules, [export.name]) for export in library.exports)
        draft.libraries[name] = library._replace(exports=tuple(exports))
    # Children go first: whether a field may get a default depends on the fields that follow it.
    for key in sorted(draft.types, key=lambda key: -len(draft.lineage(key))):
        item = draft.types[key]
        own = () if key in builtin else rules
        draft.types[key] = item._replace(
            fields=_settled(item.fields, own, [key]),
            methods=tuple(_callable(m, own, [key, f"{key}.{m.name}"]) for m in item.methods),
            constructor=item.constructor and _callable(item.constructor, own, [key]),
        )
    for rule in rules:
        rule.check_use()
    if draft.restated:
        _use_restated_enums(draft)


def _use_restated_enums(draft: Draft) -> None:
    """An enum of the sources goes by the overlay's key everywhere."""

    def renamed(node: Any) -> Any:
        if isinstance(node, Default | TypeRef) or not isinstance(node, tuple):
            return node
        if not hasattr(node, "_fields"):
            return tuple(map(renamed, node))
        pairs = zip(node._fields, node, strict=True)
        return type(node)(
            *(
                draft.restated.get(v, v) if k in ("enum", "result_enum") else renamed(v)
                for k, v in pairs
            )
        )

    groups: list[dict[str, Any]] = [draft.functions, draft.libraries, draft.types]
    for group in groups:
        group.update({name: renamed(item) for name, item in group.items()})
    for key in draft.restated:
        del draft.enums[key]


def _callable(item: _Callable, rules: Sequence[Rule], owners: Sequence[str]) -> _Callable:
    def settled(signature: Signature) -> Signature:
        return signature._replace(params=_settled(signature.params, rules, owners))

    if item.signature:
        return item._replace(signature=settled(item.signature))
    if isinstance(item, model.Function) or not item.overloads:
        return item
    overloads = (each._replace(signature=settled(each.signature)) for each in item.overloads)
    return item._replace(overloads=tuple(overloads))


def _settled(
    given: tuple[Slot, ...], rules: Sequence[Rule], owners: Sequence[str]
) -> tuple[Slot, ...]:
    slots = list(given)
    for rule in rules:
        rule.apply(slots, owners)
    for index, slot in enumerate(slots):
        # A field that the library itself makes null by default is meant to hold None.
        is_null = (
            isinstance(slot, Field)
            and type(slot.default) is Default
            and slot.default == Default(None)
        )
        if (slot.nullable or is_null) and not vocabulary.admits(slot.type, None):
            slots[index] = slot = slot._replace(type=TypeRef("Optional", (slot.type,)))
        if isinstance(written := slot.default, WrittenDefault):
            slots[index] = slot._replace(default=checked_default(slot, written))
            # An output may become keyword-only.
            later = [each for each in slots[index + 1 :] if getattr(each, "access", "") != "out"]
            if isinstance(slot, Param) and later and not later[0].default:
                cause = f"{subject(slot)} has a default, but the next has none"
                written.overlay.report(written.keys, cause, "give defaults to the last ones only")
    return tuple(slots)
