"""Pairs all that two catalogs bind, by its name in Python."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from stubgen.changes.classes import Classes
from stubgen.changes.headers import of_header
from stubgen.changes.notes import Note, of_names
from stubgen.changes.signatures import of_callable
from stubgen.changes.subtypes import Subtypes
from stubgen.codegen.identifiers import last_part, namespace_of
from stubgen.codegen.inventory import Inventory
from stubgen.schema.catalog import Catalog
from stubgen.schema.model import Function, ObjectType, signatures_of

_Bound = Function | ObjectType


def compare(old: Catalog, new: Catalog) -> Iterator[Note]:
    classes, types = Classes(old, new), Subtypes(new)

    def of_one(before: _Bound, after: _Bound) -> Iterator[Note]:
        if isinstance(before, ObjectType) and isinstance(after, ObjectType):
            yield from classes.compare(before, after)
        elif isinstance(before, Function) and isinstance(after, Function):
            yield from of_function(types, before, after)
        else:
            yield Note(True, f"is now a {'function' if isinstance(after, Function) else 'class'}")

    yield from of_names(_registered(old), _registered(new), of_one, _native_name)
    yield from of_names(_exports(old), _exports(new), of_one, _native_name)
    for name in old.headers.keys() | new.headers.keys():
        yield from of_header(*(x.header(name) if name in x.headers else None for x in (old, new)))


def of_function(types: Subtypes, old: Function, new: Function) -> Iterator[Note]:
    yield from of_callable(types, signatures_of(old), signatures_of(new))


def _native_name(item: _Bound) -> object:
    return item.key if isinstance(item, ObjectType) else (item.library, item.name)


def _registered(catalog: Catalog) -> dict[str, _Bound]:
    is_constructor = Inventory(catalog).is_constructor
    items: list[tuple[str, _Bound]] = [*catalog.types.items()]
    items += ((name, f) for name, f in catalog.functions.items() if not is_constructor(name))
    return {
        ".".join(filter(None, [namespace_of(key), item.rename or last_part(key)])): item
        for key, item in items
        if not item.skip
    }


def _exports(catalog: Catalog) -> dict[str, _Bound]:
    """A library's name is part of an export's only where it has to tell two apart."""
    builds = {name for library in catalog.libraries.values() for name in library.builds}
    named = [
        (library, ("" if library.location else f"{library.class_name}.") + (f.rename or f.name), f)
        for library in catalog.libraries.values()
        if library.name not in builds
        for f in library.exports
        if not f.skip
    ]
    counts = Counter(name for library, name, _ in named)
    return {
        name if library.location and counts[name] == 1 else f"{library.name}.{name}": export
        for library, name, export in named
    }
