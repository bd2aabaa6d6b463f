"""Checks that a header's schema uses its names as C would allow."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from stubgen.schema.c import model as c


class DeclaredNames:
    """The names declared so far. Before its definition, a record may only be pointed to."""

    def __init__(self, declarations: Iterable[c.Declaration | c.Function]) -> None:
        self._records = {item.name for item in declarations if isinstance(item, c.Record)}
        self._names = {c.VOID, *c.SCALARS}
        self._functions: set[str] = set()
        self._aliases: dict[str, c.CType] = {}

    def declare(self, item: c.Declaration | c.Function) -> list[str]:
        """Take in the next item, and say what is wrong with it."""
        faults = [f"{item.name} {fault}" for fault in self._faults(item)]
        taken = self._functions if isinstance(item, c.Function) else self._names
        for named in (item, *(item.constants if isinstance(item, c.Enum) else ())):
            if named.name in taken:
                faults.append(f"{named.name} is declared twice")
            taken.add(named.name)
        if isinstance(item, c.Enum | c.Typedef):
            self._aliases[item.name] = self._resolve(item.type)
        return faults

    def _resolve(self, ctype: c.CType) -> c.CType:
        return self._aliases.get(ctype, ctype) if isinstance(ctype, str) else ctype

    def _faults(self, item: c.Declaration | c.Function) -> Iterator[str]:
        for ctype in c.types_of(item):
            for name in c.names_in(ctype):
                if name not in self._records and name not in self._aliases:
                    yield f"uses {name!r}, which is no earlier type"
            yield from self._faults_in(ctype, held=isinstance(item, c.Record))
        if isinstance(item, c.Enum) and item.type not in c.SCALARS:
            yield "has no integer type"
        if isinstance(item, c.Function) and not isinstance(item.type, c.Prototype):
            yield "has no prototype"
        if isinstance(item, c.Address) and not isinstance(self._resolve(item.type), c.Pointer):
            yield "has no pointer type"
        for member in item.members if isinstance(item, c.Record) else ():
            if isinstance(member, c.Member) and not (member.name or member.type in self._records):
                yield "has an unnamed member that is no record"

    def _faults_in(self, ctype: c.CType, held: bool = False) -> Iterator[str]:
        if held:
            value = self._resolve(ctype)
            if isinstance(value, c.Prototype) or value == c.VOID:
                yield "holds void or a function by value"
            elif isinstance(value, str) and value not in self._names:
                yield f"holds {value!r} before its definition"
        if isinstance(ctype, c.Array):
            yield from self._faults_in(ctype.element, held=True)
        elif isinstance(ctype, c.Pointer):
            yield from self._faults_in(ctype.target)
        elif isinstance(ctype, c.Prototype):
            if c.VOID in map(self._resolve, ctype.params):
                yield "has a parameter of type void"
            for part in (ctype.returns, *ctype.params):
                yield from self._faults_in(part)
