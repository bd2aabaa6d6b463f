"""What has changed in one function, method or constructor."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from stubgen.changes.contracts import as_called, of_contract
from stubgen.changes.notes import Note
from stubgen.changes.subtypes import Subtypes, without_none
from stubgen.schema.forms.type_text import format_type
from stubgen.schema.model import ANY, Default, Field, Param, Signature, TypeRef
from stubgen.schema.widths import with_widths


def of_callable(types: Subtypes, old: Sequence[Signature], new: Sequence[Signature]) -> list[Note]:
    """Each side has all its overloads, or none if it takes anything."""
    if not old:
        return [Note(False, f"now has the signature {_shown(one)}") for one in new]
    if not new:
        is_lost = any(s.returns != ANY or any(p.name for p in s.params) for s in old)
        return [Note(is_lost, "no longer has a signature")]
    if len(old) == len(new) == 1:
        return [*of_signature(types, old[0], new[0])]
    notes, kept = [], set()
    for before in old:
        trials = [[*of_signature(types, before, after)] for after in new]
        if fitting := [i for i, found in enumerate(trials) if not any(n.breaks for n in found)]:
            kept.add(best := min(fitting, key=lambda index: len(trials[index])))
            notes += trials[best]
        else:
            notes.append(Note(True, f"no longer has the overload {_shown(before)}"))
    added = (after for index, after in enumerate(new) if index not in kept)
    return notes + [Note(False, f"has the new overload {_shown(after)}") for after in added]


def of_signature(
    types: Subtypes,
    old: Signature,
    new: Signature,
    by_keyword: Sequence[Collection[str]] = ((), ()),
) -> Iterator[Note]:
    """`by_keyword` names each side's keyword-only parameters, which come last."""
    (old, old_outputs), (new, new_outputs) = as_called(old), as_called(new)
    by_keyword = [*by_keyword[0], *old_outputs], [*by_keyword[1], *new_outputs]
    before, after = _labels(old), _labels(new)
    places = {label: index for index, label in enumerate(after)}
    partners = {index: places[label] for index, label in enumerate(before) if label in places}
    for index, label in enumerate(before[: len(after)]):
        if index in partners or index in partners.values():
            continue
        partners[index] = index  # the same place under another name
        if old.params[index].name:
            yield Note(True, f"{label} is now {after[index]}")
        else:
            yield Note(False, f"{label} is now named {after[index]}")
    by_position = [i for i in partners if old.params[i].name not in by_keyword[0]]
    if any(partners[i] != i or new.params[i].name in by_keyword[1] for i in by_position):
        orders = [_order(side, names) for side, names in zip((old, new), by_keyword, strict=True)]
        yield Note(True, f"the parameters were `({orders[0]})` and are now `({orders[1]})`")
    for index, label in enumerate(before):
        if index in partners:
            notes = of_parameter(types, old.params[index], new.params[partners[index]])
            yield from (n._replace(text=f"{after[partners[index]]} {n.text}") for n in notes)
        else:
            yield Note(True, f"no longer takes {label}")
    for index, param in enumerate(new.params):
        if index not in partners.values():
            is_needed = not (param.default or param.name in new_outputs)
            yield Note(is_needed, f"{'now needs' if is_needed else 'also takes'} {after[index]}")
    yield from of_result(types, old, new)
    yield from of_contract(old, new, partners)


def of_parameter(types: Subtypes, old: Param, new: Param) -> Iterator[Note]:
    before, after = taken_by(old), taken_by(new)
    change = f"takes `{format_type(after)}`, where it took `{format_type(before)}`"
    if not types.takes(after, before):
        yield Note(True, change)
    elif not types.takes(before, after):
        yield Note(False, change)
    yield from _of_default(old.default, new.default)
    yield from of_other_keys(old, new, "type name default width nullable is_restated access tensor")


def of_result(types: Subtypes, old: Signature, new: Signature) -> Iterator[Note]:
    change = f"gives `{format_type(new.returns)}`, where it gave `{format_type(old.returns)}`"
    if not types.includes(old.returns, new.returns):
        yield Note(old.returns.name != "None", change)
    elif not types.includes(new.returns, old.returns):
        yield Note(False, change)
    if old.result_enum != new.result_enum:  # an entry is an integer too
        yield Note(bool(old.result_enum), f"gives `{new.result_enum or 'int'}`")
    if old.deprecated is None and new.deprecated is not None:
        yield Note(False, f"is deprecated: {' '.join(new.deprecated.split())}".removesuffix(": "))
    yield from of_other_keys(
        old, new, "params returns result_enum deprecated tensor backward backward_takes"
    )


def of_other_keys(old: Param | Signature, new: Param | Signature, judged: str) -> Iterator[Note]:
    """A change to a key that nothing above judges counts as a break, so that none goes unsaid."""
    for key, before, after in zip(old._fields, old, new, strict=True):
        if before != after and key not in judged.split():
            yield Note(True, f"has `{key}` {after or 'unset'}, where it was {before or 'unset'}")


def taken_by(slot: Param | Field) -> TypeRef:
    ref = with_widths(slot.type, slot.width)
    if slot.nullable is False:
        return without_none(ref)
    takes_none = slot.nullable or (isinstance(slot, Param) and slot.default == Default(None))
    return TypeRef("Optional", (ref,)) if takes_none and ref.name != "Optional" else ref


def _of_default(old: Default | None, new: Default | None) -> Iterator[Note]:
    if old is None:
        yield from [Note(False, f"now defaults to {_value(new)}")] if new else ()
    elif new is None:
        yield Note(True, f"no longer defaults to {_value(old)}")
    elif old != new and _value(old) != _value(new):  # a NaN does not equal itself
        yield Note(True, f"defaults to {_value(new)}, where it was {_value(old)}")


def _value(default: Default) -> str:
    if default.literal:
        return f"`{default.value!r}`"
    return f"`{default.function}()`" if default.function else "what the library makes"


def _labels(signature: Signature) -> list[str]:
    return [
        f"`{p.name}`" if p.name else f"parameter {i}" for i, p in enumerate(signature.params, 1)
    ]


def _order(signature: Signature, by_keyword: Collection[str]) -> str:
    names = [param.name or "_" for param in signature.params]
    if by_keyword:
        names.insert(len(names) - len(by_keyword), "*")
    return ", ".join(names)


def _shown(signature: Signature) -> str:
    params = (": ".join(filter(None, [p.name, format_type(p.type)])) for p in signature.params)
    return f"`({', '.join(params)}) -> {format_type(signature.returns)}`"
