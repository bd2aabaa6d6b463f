"""What has changed in one type: its bases, its layout, its members and its entries."""

from __future__ import annotations

from collections.abc import Iterator

from stubgen.changes.notes import Note, about, of_names
from stubgen.changes.signatures import of_callable, of_parameter, of_signature
from stubgen.changes.subtypes import Subtypes
from stubgen.codegen.types.callables import automatic_parameters
from stubgen.schema.catalog import Catalog
from stubgen.schema.forms.type_text import format_type
from stubgen.schema.model import (
    ANY,
    Constructor,
    EnumEntry,
    Field,
    Method,
    ObjectType,
    Param,
    Signature,
    signatures_of,
)

_Member = Field | Method | EnumEntry
_NOUNS = {Field: "a field", Method: "a method", EnumEntry: "an entry"}


class Classes:
    def __init__(self, old: Catalog, new: Catalog) -> None:
        self._old, self._new = old, new
        self._types = Subtypes(new)
        # Headers before 0.1.14 do not say which types are final.
        self._both_record_final = all(
            any(item.final and item.library for item in each.types.values()) for each in (old, new)
        )

    def compare(self, old: ObjectType, new: ObjectType) -> Iterator[Note]:
        before, after = self._old.lineage(old.key), self._new.lineage(new.key)
        if lost := [t.key for t in before[:-1] if t.key not in {each.key for each in after}]:
            yield Note(True, f"no longer derives from `{lost[-1]}`")
        elif old.parent != new.parent:
            yield Note(False, f"now derives from `{new.parent}`")
        if old.final != new.final and self._both_record_final:
            yield Note(new.final, "is now final" if new.final else "is no longer final")
        if old.literals != new.literals:
            yield Note(True, "makes other constants of the numbers beside it")
        if old.only_caches and not new.only_caches:
            yield Note(True, "can no longer be pickled or deeply copied without its hidden members")
        for ref in sorted({*old.accepts} ^ {*new.accepts}):
            when = "no longer" if ref in old.accepts else "also"
            yield Note(ref in old.accepts, f"is {when} made of `{format_type(ref)}` in a call")
        yield from self._layout(old, new)
        yield from self._constructor(before, after)
        # What is only inherited on both sides is told of the ancestor.
        own = _members([old]).keys() | _members([new]).keys()
        ours, theirs = ({n: m for n, m in _members(x).items() if n in own} for x in (before, after))
        yield from of_names(ours, theirs, self._member, lambda member: member.name)

    def _layout(self, old: ObjectType, new: ObjectType) -> Iterator[Note]:
        if _platform(self._old, old) != _platform(self._new, new):
            yield Note(False, "was dumped on another platform, so its layout was not compared")
            return
        places = {f.name: (f.offset, f.size) for f in new.fields if f.offset}
        moved = [f for f in old.fields if f.offset and f.name in places]
        changes = [
            f"`{f.name}` moved or changed size"
            for f in moved
            if (f.offset, f.size) != places[f.name]
        ]
        if old.size and new.size and old.size != new.size:
            changes.insert(0, f"{new.size} bytes, where it had {old.size}")
        if changes:
            yield Note(True, f"has another layout: {'; '.join(changes)}")

    def _constructor(self, old: list[ObjectType], new: list[ObjectType]) -> Iterator[Note]:
        before, after = _usable(old[-1].constructor), _usable(new[-1].constructor)
        if not (before and after):
            if before or after:
                yield Note(bool(before), "removed" if before else "added", "__init__")
            return
        (ours, first), (theirs, second) = _signatures(before, old), _signatures(after, new)
        if len(ours) == len(theirs) == 1:
            notes = [*of_signature(self._types, ours[0], theirs[0], (first, second))]
        else:
            notes = of_callable(self._types, ours, theirs)
        yield from about("__init__", notes)

    def _member(self, old: _Member, new: _Member) -> Iterator[Note]:
        if isinstance(old, Field) and isinstance(new, Field):
            yield from self._field(old, new)
        elif isinstance(old, Method) and isinstance(new, Method):
            if old.static != new.static:
                yield Note(True, "is now static" if new.static else "is no longer static")
            if old.attachment != new.attachment:
                yield Note(True, "is made of another function or field, or in another way")
            yield from of_callable(self._types, signatures_of(old), signatures_of(new))
        elif isinstance(old, EnumEntry) and isinstance(new, EnumEntry):
            if old.value != new.value:
                yield Note(True, f"is {new.value}, where it was {old.value}")
        else:
            yield Note(True, f"is {_NOUNS[type(new)]}, where it was {_NOUNS[type(old)]}")

    def _field(self, old: Field, new: Field) -> Iterator[Note]:
        if old.writable != new.writable:
            yield Note(old.writable, "is now read-only" if old.writable else "can now be assigned")
        change = f"holds `{format_type(new.type)}`, where it held `{format_type(old.type)}`"
        if not self._types.includes(old.type, new.type):
            yield Note(True, change)
        elif old.writable and new.writable:
            yield from of_parameter(
                self._types, *(_param(f)._replace(default=None) for f in (old, new))
            )
        elif old.enum != new.enum:
            yield Note(bool(old.enum), f"is read as `{new.enum or 'int'}`")
        elif not self._types.includes(new.type, old.type):
            yield Note(False, change)


def _members(lineage: list[ObjectType]) -> dict[str, _Member]:
    """By their names in Python. Of two with one name in a class, the second gets an underscore."""
    members: dict[str, _Member] = {}
    for owner in lineage:
        own: dict[str, _Member] = {}
        listed: list[_Member] = [*owner.fields, *owner.methods, *owner.entries]
        for member in (member for member in listed if not member.skip):
            name = member.rename or member.name
            own[f"{name}_" if name in own else name] = member
        members |= own
    return members


def _usable(made: Constructor | None) -> Constructor | None:
    return None if made and made.incomplete else made


def _signatures(made: Constructor, lineage: list[ObjectType]) -> tuple[list[Signature], list[str]]:
    """With the names of the parameters that are keyword-only."""
    if made.kind != "automatic":
        return [one._replace(returns=ANY) for one in signatures_of(made)], []
    fields = automatic_parameters([(f, f.rename or f.name) for t in lineage for f in t.fields])
    params = tuple(_param(field)._replace(name=name) for field, name in fields)
    return [Signature(params, ANY)], [name for field, name in fields if field.kw_only]


def _param(field: Field) -> Param:
    width = field.width
    if field.type.name == "int" and field.size in (1, 2, 4, 8) and field.signed is not None:
        width = f"{'' if field.signed else 'u'}int{8 * field.size}"
    return Param(field.type, None, field.default, width, field.nullable, field.enum)


def _platform(catalog: Catalog, item: ObjectType) -> str | None:
    return catalog.libraries[item.library].platform if item.library else None
