"""How to make ctypes put every member of a C record where the compiler does."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable
from typing import NamedTuple

from stubgen.schema.c import model as c
from stubgen.schema.layout import round_up

# An empty array of one of these raises a record's alignment and adds no bytes.
_ALIGNERS = {
    ctypes.alignment(getattr(ctypes, c.SCALARS[scalar])): scalar
    for scalar in ("long double", "uint64_t", "uint32_t", "uint16_t")
}


class Shape(NamedTuple):
    """The size and alignment of a ctypes type."""

    size: int
    alignment: int
    passable: bool = True  # whether libffi passes it by value as the compiler does


class Filler(NamedTuple):
    """An entry of ``_fields_`` that is no member."""

    type: c.Array


class Layout(NamedTuple):
    entries: tuple[c.Member | Filler, ...]
    shape: Shape
    pack: int | None = None
    opaque: bool = False


class Layouts:
    """The layouts of a header's records."""

    def __init__(self, declarations: Iterable[c.Declaration]) -> None:
        self._aliases: dict[str, c.CType] = {}
        self._layouts: dict[str, Layout] = {}
        for declaration in declarations:
            if isinstance(declaration, c.Record):
                self._layouts[declaration.name] = self._lay_out(declaration)
            elif isinstance(declaration, c.Enum | c.Typedef):
                self._aliases[declaration.name] = self.resolve(declaration.type)

    def __getitem__(self, record: str) -> Layout:
        return self._layouts[record]

    def resolve(self, ctype: c.CType) -> c.CType:
        """The type behind a typedef or an enum."""
        return self._aliases.get(ctype, ctype) if isinstance(ctype, str) else ctype

    def shape(self, ctype: c.CType) -> Shape:
        ctype = self.resolve(ctype)
        if isinstance(ctype, c.Foreign):
            return Shape(ctype.size, 1, passable=False)
        if isinstance(ctype, c.Array):
            size, alignment, passable = self.shape(ctype.element)
            flat = not isinstance(self.resolve(ctype.element), c.Array)  # ctypes unrolls one level
            return Shape(size * ctype.length, alignment, passable and flat and ctype.length > 0)
        if isinstance(ctype, str) and ctype not in c.SCALARS:
            return self._layouts[ctype].shape
        scalar = getattr(ctypes, c.SCALARS[ctype]) if isinstance(ctype, str) else ctypes.c_void_p
        return Shape(ctypes.sizeof(scalar), ctypes.alignment(scalar))

    def _lay_out(self, record: c.Record) -> Layout:
        for pack in (None, min(record.alignment, max(_ALIGNERS)), 1):
            if layout := self._attempt(record, pack):
                return layout
        return Layout((_padding(record.size),), Shape(record.size, 1, False), opaque=True)

    def _attempt(self, record: c.Record, pack: int | None) -> Layout | None:
        """Follow ctypes' placement under ``_pack_``, filling the gaps that it would not leave."""
        entries: list[c.Member | Filler] = []
        end, alignment, passable = 0, 1, True
        for member in record.members:
            if isinstance(member, c.BitField):
                if member.bit_offset + member.width > 8 * record.size:
                    return None
                passable = False
                continue
            shape = self.shape(member.type)
            step = min(shape.alignment, pack or shape.alignment)
            start = 0 if record.union else round_up(end, step)
            if shape.size != member.size or member.offset % step or member.offset < start:
                return None
            if member.offset > start:
                if record.union:
                    return None
                entries.append(_padding(member.offset - end))
            entries.append(member)
            end, alignment = max(end, member.offset + member.size), max(alignment, step)
            # Alone in a record, a long double is returned in an x87 register.
            passable &= shape.passable and shape.alignment <= 8

        if alignment > record.alignment or record.size % record.alignment or end > record.size:
            return None
        if round_up(end, alignment) < record.size:
            entries.append(_padding(record.size - (0 if record.union else end)))
        reachable = min(record.alignment, pack or max(_ALIGNERS))
        if alignment < reachable:
            entries.append(Filler(c.Array(_ALIGNERS[reachable], 0)))
            alignment = reachable
        natural = pack is None and not any(isinstance(entry, Filler) for entry in entries)
        passable &= natural and not record.union and record.size > 0
        return Layout(tuple(entries), Shape(record.size, alignment, passable), pack)


def _padding(size: int) -> Filler:
    return Filler(c.Array("unsigned char", size))
