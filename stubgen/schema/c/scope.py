"""Checks that a header's schema uses its names as C would allow."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from stubgen.schema.c.model import (
    SCALARS,
    VOID,
    Array,
    Constant,
    CType,
    Declaration,
    Enum,
    Function,
    Member,
    Pointer,
    Prototype,
    Record,
    names_in,
    types_of,
)


class Scope:
    """The names declared so far. A record may be named, but not held, before its definition."""

    def __init__(self, declarations: Iterable[Declaration]) -> None:
        self._records = {item.name for item in declarations if isinstance(item, Record)}
        self._names = {VOID, *SCALARS}
        self._functions: set[str] = set()
        self._aliases: dict[str, CType] = {}

    def declare(self, item: Declaration | Function) -> list[str]:
        """Take in the next item, and say what is wrong with it."""
        faults = [f"{item.name} {fault}" for fault in self._faults(item)]
        taken = self._functions if isinstance(item, Function) else self._names
        for named in (item, *(item.constants if isinstance(item, Enum) else ())):
            if named.name in taken:
                faults.append(f"{named.name} is declared twice")
            taken.add(named.name)
        if not isinstance(item, Constant | Record | Function):
            self._aliases[item.name] = self._resolve(item.type)
        return faults

    def _resolve(self, ctype: CType) -> CType:
        return self._aliases.get(ctype, ctype) if isinstance(ctype, str) else ctype

    def _faults(self, item: Declaration | Function) -> Iterator[str]:
        for ctype in types_of(item):
            for name in names_in(ctype):
                if name not in self._records and name not in self._aliases:
                    yield f"uses {name!r}, which is no earlier type"
            yield from self._faults_in(ctype, held=isinstance(item, Record))
        if isinstance(item, Enum) and item.type not in SCALARS:
            yield "has no integer type"
        if isinstance(item, Function) and not isinstance(item.type, Prototype):
            yield "has no prototype"
        for member in item.members if isinstance(item, Record) else ():
            if isinstance(member, Member) and not member.name and member.type not in self._records:
                yield "has an unnamed member that is no record"

    def _faults_in(self, ctype: CType, held: bool = False) -> Iterator[str]:
        if held:
            value = self._resolve(ctype)
            if isinstance(value, Prototype) or value == VOID:
                yield "holds void or a function by value"
            elif isinstance(value, str) and value not in self._names:
                yield f"holds {value!r} before its definition"
        if isinstance(ctype, Array):
            yield from self._faults_in(ctype.element, held=True)
        elif isinstance(ctype, Pointer):
            yield from self._faults_in(ctype.target)
        elif isinstance(ctype, Prototype):
            if VOID in map(self._resolve, ctype.params):
                yield "has a parameter of type void"
            for part in (ctype.returns, *ctype.params):
                yield from self._faults_in(part)
