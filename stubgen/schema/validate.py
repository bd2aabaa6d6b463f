"""Checks that merged schemas make sense as a whole: libraries, inheritance and offsets."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter

from stubgen.problems import did_you_mean
from stubgen.schema.draft import Draft
from stubgen.schema.forms.data_file import DataFile
from stubgen.schema.forms.positions import label
from stubgen.schema.layout import HEADER_SIZE
from stubgen.schema.model import Field, ObjectType

MAX_ANCESTORS = 100
MAX_TYPE_SIZE = 2**31 - 1  # the ABI holds it in an int32


def validate(draft: Draft, sources: Iterable[DataFile]) -> None:
    """Report each fault to the file that it came from."""
    _check_libraries(draft, sources)
    for key in draft.enums.keys() & (draft.types.keys() | draft.functions.keys()):
        if ("enums", key) in draft.origins:
            cause = f"the enum {key} has the name of a type or a function in another schema"
            draft.report(("enums", key), (), cause, "dump their libraries together")
    for key, item in draft.types.items():
        ancestors = _ancestors(draft, item)
        if ancestors is not None:
            _check_size(draft, item, ancestors)
            _check_fields(draft, item, ancestors)
        for group in ("fields", "entries"):
            seen = set()
            for index, member in enumerate(getattr(item, group)):
                if member.name in seen:
                    cause = f"{key} has two {group} named {member.name}"
                    draft.report(("types", key), (group, index), cause, "keep one of the two")
                seen.add(member.name)


def _check_libraries(draft: Draft, sources: Iterable[DataFile]) -> None:
    for source in sources:
        for name, keys in source.libraries_named:
            if name not in draft.libraries and draft.complete:
                hint = did_you_mean(name, draft.libraries)
                remedy = f"{hint}give its `location` under `libraries`"
                source.report(keys, f"unknown library {name!r}", remedy)
    providers = {item.library for item in draft.types.values()}
    providers |= {item.library for item in draft.functions.values()}
    for name, library in draft.libraries.items():
        keys = ("libraries", name)
        is_sound = draft.origins[keys][0].is_sound(keys)
        if name in providers and not library.location and is_sound:
            cause = f"{label(keys)} has no 'location', but provides types or global functions"
            draft.report(keys, (), cause, "give its `location`")
    try:
        TopologicalSorter({name: item.needs for name, item in draft.libraries.items()}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        cause = f"libraries need each other: {' -> '.join(cycle)}"
        remedy = "remove one of the `needs`, or list it under `plugins` if it can load afterwards"
        draft.report(("libraries", cycle[0]), ("needs",), cause, remedy)


def _ancestors(draft: Draft, item: ObjectType) -> list[ObjectType] | None:
    """The ancestors, nearest first, or None if the chain is broken. Each break is reported once."""

    def report(cause: str, remedy: str) -> None:
        draft.report(("types", item.key), ("parent",), cause, remedy)

    chain: dict[str, ObjectType] = {}
    parent = item.parent
    while parent is not None:
        if parent == item.key:
            if all(item.key < key for key in chain):
                cycle = " -> ".join([item.key, *chain, item.key])
                report(f"inheritance cycle: {cycle}", "give one of them another parent")
            return None
        if parent not in draft.types or parent in chain:
            if not chain and draft.complete:
                remedy = f"{did_you_mean(parent, draft.types)}dump or declare it too"
                report(f"the parent {parent!r} of {item.key} is in no schema", remedy)
            return None
        if len(chain) > MAX_ANCESTORS:
            return None
        chain[parent] = draft.types[parent]
        parent = chain[parent].parent
    if len(chain) > MAX_ANCESTORS:
        cause = f"{item.key} has more ancestors than the limit of {MAX_ANCESTORS}"
        report(cause, "flatten the hierarchy")
        return None
    return list(chain.values())


def _check_size(draft: Draft, item: ObjectType, ancestors: list[ObjectType]) -> None:
    least = next((ancestor.size for ancestor in ancestors if ancestor.size), HEADER_SIZE)
    if item.size is not None and not least <= item.size <= MAX_TYPE_SIZE:
        cause = f"the size {item.size} of {item.key} is out of range"
        remedy = f"give the size with all that it inherits, from {least} to {MAX_TYPE_SIZE} bytes"
        draft.report(("types", item.key), ("size",), cause, remedy)


def _check_fields(draft: Draft, item: ObjectType, ancestors: list[ObjectType]) -> None:
    placed: list[tuple[int, int, int, Field]] = []  # start, own index or -1 if inherited, end
    for index, field in enumerate(item.fields):
        if fault := next(_faults(field, item), None):
            _report_field(draft, item, index, *fault)
        elif field.offset is not None and field.size and not field.overlaps:
            placed.append((field.offset, index, field.offset + field.size, field))
    if not placed:
        return
    placed += [
        (field.offset, -1, field.offset + field.size, field)
        for ancestor in ancestors
        for field in ancestor.fields
        if field.offset is not None and field.size
    ]
    placed.sort(key=lambda entry: entry[:2])
    _, last_index, reach, last = placed[0]
    for start, index, end, field in placed[1:]:
        if start < reach and max(index, last_index) >= 0:
            other = last if index > last_index else field
            cause = f"overlaps the field {other.name} ({other.size} bytes at {other.offset})"
            remedy = "correct its offset and size, or set `overlaps` for an alias or a union"
            _report_field(draft, item, max(index, last_index), cause, remedy)
        if end > reach:
            last_index, reach, last = index, end, field


def _faults(field: Field, owner: ObjectType) -> Iterator[tuple[str, str]]:
    if field.alignment and field.alignment.bit_count() != 1:
        yield f"has the alignment {field.alignment}", "give a power of two"
    if field.offset is None:
        return
    if field.size is None:
        yield "has an offset but no size", "give both or neither"
    elif field.offset + field.size > (limit := owner.size or MAX_TYPE_SIZE):
        cause = f"is out of range: it ends at byte {field.offset + field.size} of {limit}"
        yield cause, "correct its offset, its size or the type's size"


def _report_field(draft: Draft, item: ObjectType, index: int, cause: str, remedy: str) -> None:
    keys = ("types", item.key)
    name = item.fields[index].name
    # A dump lists the fields, and an overlay has a table of them.
    member = name if draft.origins[keys][0].is_toml else index
    if draft.origins[keys][0].is_sound((*keys, "fields", member, "size")):
        cause = f"the field {name} of {item.key} {cause}"
        draft.report(keys, ("fields", member, "offset"), cause, remedy)
