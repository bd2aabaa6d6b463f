"""Checks a default that an overlay gives against the type that it is for."""

from __future__ import annotations

from stubgen.problems import did_you_mean
from stubgen.schema import vocabulary
from stubgen.schema.forms.data_file import brief
from stubgen.schema.forms.type_text import format_type
from stubgen.schema.model import ANY, EMPTY_MAP, Default, Field, Param, TypeRef
from stubgen.schema.overlay.conversions import NONE, Conversions, type_of_literal
from stubgen.schema.overlay.settings import WrittenDefault, subject

Fault = tuple[str, str]  # the cause and the remedy


def checked_default(slot: Param | Field, written: WrittenDefault) -> Default:
    """The default as the model holds it, with an enum's entry as its number."""
    default, fault = Default(*written), None
    if slot.enum and isinstance(name := default.value, str):
        entries = {one.name: one.value for one in written.overlay.draft.enums[slot.enum].entries}
        if name in entries:
            default = Default(entries[name])
        else:
            remedy = f"{did_you_mean(name, entries)}name an entry, or give a number"
            fault = f"the enum {slot.enum} has no entry {name!r}", remedy
    if default.function:
        fault = _fault_of_function(slot, default.function, written)
    elif default.literal and not fault:
        fault = _fault_of_literal(slot, default, written)
    if fault:
        written.overlay.report(written.keys, *fault)
    elif written.stated and not _is_same(default, written.stated):
        cause = f"the default of {subject(slot)} is {_shown(default)} here"
        cause += f", but {_shown(written.stated)} in the source"
        written.overlay.report_contradiction(written.keys, cause)
    return default


def _is_same(first: Default, second: Default) -> bool:
    return first == second or repr(first) == repr(second)  # NaN differs from itself


def _shown(default: Default) -> str:
    value = default.value
    if default.function:
        return f"{default.function}()"
    return "None" if value is None else brief(list(value) if isinstance(value, tuple) else value)


def _fault_of_function(slot: Param | Field, name: str, written: WrittenDefault) -> Fault | None:
    draft = written.overlay.draft
    if name not in draft.functions:
        remedy = f"{did_you_mean(name, draft.functions)}name a global function"
        return f"no schema has the function {name!r}", remedy
    signature = draft.functions[name].signature
    if signature and signature.params:
        return f"{name} cannot make a default, since it takes arguments", "name one that takes none"
    made = signature.returns if signature else TypeRef(name) if name == EMPTY_MAP.function else ANY
    if Conversions(draft).takes(slot.type, made):
        return None
    cause = f"the default is {format_type(made)}, but {subject(slot)} is {format_type(slot.type)}"
    return cause, "give a default of that type"


def _fault_of_literal(
    slot: Param | Field, default: Default, written: WrittenDefault
) -> Fault | None:
    value, draft = default.value, written.overlay.draft
    given = type_of_literal(value)
    if given == NONE and slot.nullable is False:
        return f"{subject(slot)} must not be None, but that is its default", "remove one of the two"
    if isinstance(slot, Param) and isinstance(slot.width, str) and isinstance(value, int):
        bits = int(slot.width.removeprefix("u").removeprefix("int"))
        lowest = 0 if slot.width.startswith("u") else -(2 ** (bits - 1))
        if not lowest <= value < lowest + 2**bits:
            cause = f"{subject(slot)} is {slot.width}, which cannot hold the default {value}"
            return cause, f"give a value from {lowest} to {lowest + 2**bits - 1}"
    # Format 1 had no such checks, so there only what cannot have worked is refused.
    is_strict = written.overlay.data.get("format", 1) > 1
    conversions, earlier = Conversions(draft, is_strict), written.earlier_type
    fits = conversions.takes(slot.type, given)
    if given == NONE or not is_strict:  # the library's own type is what counts at run time
        fits |= conversions.takes(earlier, given) if earlier else given == NONE and not is_strict
    if isinstance(slot, Field) and is_strict:  # the constructor shows no other literal
        fits &= vocabulary.admits(slot.type, value)
    if fits:
        return None
    cause = f"the default is {_shown(default)}, but {subject(slot)} is {format_type(slot.type)}"
    remedy = "give a value of that type"
    if slot.type.name not in vocabulary.KNOWN:
        remedy = "name a function that makes one, as in `{ function = NAME }`"
        if given == NONE:
            remedy += ", or set `nullable = true`"
        elif isinstance(slot, Param):
            remedy += ", or list what C++ converts in the type's `accepts`"
    return cause, remedy
