"""Decides what the run time has to check in a parameter or a field, because the library would not.

The places are spelt as `stubgen.ffi.engine.checks` reads them.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from stubgen.codegen import literals
from stubgen.schema import vocabulary
from stubgen.schema.model import ANY, ROOT, Field, ObjectType, Param, TypeRef
from stubgen.schema.widths import with_widths

NOT_NONE = "not_none"
Types = Mapping[str, ObjectType]
# The library refuses None for these itself, as it does for containers.
_NEVER_NULL = (*vocabulary.PLAIN, "DataType", "Device", "DLTensor*")


def options(types: Types, named: Iterable[tuple[Param | Field, str]]) -> list[str]:
    """The keyword arguments that declare the checks, such as ``int32="rows sizes[]"``."""
    places: dict[str, list[str]] = {}
    for slot, name in named:
        for kind, steps in checks_of(types, slot):
            places.setdefault(kind, []).append(name + steps)
    return [f"{kind}={literals.string(' '.join(each))}" for kind, each in places.items()]


def checks_of(types: Types, slot: Param | Field) -> Iterator[tuple[str, str]]:
    """The kind of each check, and the steps from the value to the part for which it holds."""
    # A field that is just an integer shows its width to the run time.
    is_known = isinstance(slot, Field) and slot.type.name == "int"
    ref = slot.type if is_known else with_widths(slot.type, slot.width)
    for steps, choices in _places(types, [ref], ""):
        widths = {one.args for one in choices if one.name == "int"}
        if len(widths) == 1 and (width := widths.pop()) and width[0].name != "int64":
            yield width[0].name, steps
        is_forbidden = not steps and slot.nullable is False
        is_meant = not is_forbidden and any(_takes_none(types, one) for one in choices)
        if not is_meant and (slot.is_restated or not all(map(_is_never_null, choices))):
            yield NOT_NONE, steps


def _places(
    types: Types, refs: Sequence[TypeRef], steps: str, converts: bool = True
) -> Iterator[tuple[str, list[TypeRef]]]:
    """A value and each of its parts, with the types that it may have."""
    choices = [choice for ref in refs for choice in _choices(ref)]
    classes = [types[one.name] for one in choices if one.name in types and converts]
    accepted = [ref for item in classes for ref in item.accepts]
    choices += (choice for ref in accepted for choice in _choices(ref))
    yield steps, choices
    if any(_is_anything(types, one) or one.name == ROOT for one in choices):
        return  # any container may be meant for that choice
    # C++ converts in one step, and a class may accept a container of itself.
    converts &= not any(vocabulary.is_container(one) for ref in accepted for one in _choices(ref))
    sequences = [one for one in choices if one.name in vocabulary.SEQUENCES]
    if len(sequences) == 1 and sequences[0].name in vocabulary.TUPLES:
        for index, item in enumerate(sequences[0].args):
            yield from _places(types, [item], f"{steps}[{index}]", converts)
    elif sequences:
        items = [item for one in sequences for item in vocabulary.item_types(one) or (ANY,)]
        yield from _places(types, items, f"{steps}[]", converts)
    if mappings := [(*one.args, ANY, ANY) for one in choices if one.name in vocabulary.MAPPINGS]:
        yield from _places(types, [args[0] for args in mappings], f"{steps}[key]", converts)
        yield from _places(types, [args[1] for args in mappings], f"{steps}[value]", converts)
    if functions := [one for one in choices if one.name in vocabulary.FUNCTIONS]:
        results = [(*one.args, ANY)[0] for one in functions]
        yield from _places(types, results, f"{steps}[result]", converts)


def _choices(ref: TypeRef) -> list[TypeRef]:
    if ref.name not in vocabulary.UNIONS:
        return [ref]
    absent = [TypeRef("None")] * (ref.name in vocabulary.OPTIONALS)
    return [*(choice for arg in ref.args or (ANY,) for choice in _choices(arg)), *absent]


def _is_anything(types: Types, ref: TypeRef) -> bool:
    is_unknown = ref.name not in vocabulary.KNOWN and ref.name not in types
    return is_unknown or ref.name in vocabulary.ANYTHING


def _takes_none(types: Types, ref: TypeRef) -> bool:
    return ref.name in ("None", "void*") or _is_anything(types, ref)


def _is_never_null(ref: TypeRef) -> bool:
    return ref.name in _NEVER_NULL or vocabulary.is_container(ref)
