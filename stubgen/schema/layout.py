"""Whether a structure can mirror the memory of an object type, and with which fields."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from stubgen.schema.model import Field, ObjectType

HEADER_SIZE = 24
HEADER_ALIGNMENT = 8


class Layout(NamedTuple):
    """Mirrored, with every field after the header in offset order, or opaque with a reason.

    Mirrored fields have an offset, a size and an alignment. Inherited and skipped ones are there.
    """

    fields: tuple[Field, ...] = ()
    size: int | None = None
    reason: str | None = None  # why it is opaque: a clause such as "its size is not registered"

    @property
    def mirrored(self) -> bool:
        return self.reason is None


def layout_of(lineage: Sequence[ObjectType]) -> Layout:
    """The layout of the last of these types, which follows all its ancestors."""
    size = lineage[-1].size
    if size is None:
        return Layout(reason="its size is not registered")
    placed: dict[tuple[int, int], Field] = {}
    for field in (field for owner in lineage for field in owner.fields):
        if field.offset is None or field.size is None:
            return Layout(reason=f"the place of the field {field.name} is not known")
        # A second name for the same bytes, such as `ffi.IntEnum.value`, is left out.
        placed.setdefault((field.offset, field.size), field)

    fields: dict[str, Field] = {}
    ancestor_sizes = [owner.size for owner in lineage[:-1] if owner.size]
    end, widest = HEADER_SIZE, HEADER_ALIGNMENT
    for (offset, length), field in sorted(placed.items()):
        alignment = field.alignment or min(length & -length, HEADER_ALIGNMENT)
        if field.name in fields:
            return Layout(reason=f"two of its fields are named {field.name}")
        if offset < end:
            return Layout(reason=f"the field {field.name} overlaps another")
        if offset % alignment:
            return Layout(reason=f"the field {field.name} is not aligned")
        # A child's first field may follow its parent's tail padding or sit in it.
        after_parent = offset in ancestor_sizes and offset == round_up(end, widest)
        if offset != round_up(end, alignment) and not after_parent:
            return Layout(reason=f"it has a hidden member before the field {field.name}")
        fields[field.name] = field if field.alignment else field._replace(alignment=alignment)
        end, widest = offset + length, max(widest, alignment)
    if size != round_up(end, widest):
        return Layout(reason=f"it has hidden members or a vtable ({size - end} of {size} bytes)")
    return Layout(tuple(fields.values()), size)


def round_up(offset: int, alignment: int) -> int:
    return -(-offset // alignment) * alignment
