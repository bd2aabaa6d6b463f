"""Tells which libraries of one dump are builds of one source, and so share a class."""

from __future__ import annotations

from collections.abc import Iterator

from stubgen.schema.model import Function, Library, Schema


def shared_classes(schema: Schema, name: str) -> Iterator[Library]:
    """For each such group a library without a place, which is named after the dump."""
    providers = {item.library for item in schema.functions.values()}
    providers |= {item.library for item in schema.types.values()}
    plain = [x for x in schema.libraries.values() if x.location and x.name not in providers]
    groups: list[list[Library]] = []
    for library in sorted(plain, key=lambda library: (-len(library.exports), library.name)):
        if group := next((g for g in groups if _is_build_of(library, g[0])), None):
            group.append(library)
        else:
            groups.append([library])
    taken = set(schema.libraries)
    for group in (group for group in groups if len(group) > 1):
        while name in taken:
            name += "_builds"
        taken.add(name)
        known: dict[str, Function] = {}
        for export in (export for library in group for export in library.exports):
            if export.name not in known or known[export.name].signature is None:
                known[export.name] = export._replace(library=name)
        yield Library(name, exports=tuple(known.values()), builds=tuple(x.name for x in group))


def _is_build_of(library: Library, fullest: Library) -> bool:
    """An `#if` may leave some exports out, and a build may have no metadata."""
    others = {export.name: export.signature for export in fullest.exports}
    return bool(library.exports) and all(
        each.name in others and len({each.signature, others[each.name]} - {None}) < 2
        for each in library.exports
    )
