"""What the packages make of each key in a catalog, and why."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from stubgen.blocks.document import Document
from stubgen.codegen.naming.names import namespace_of
from stubgen.codegen.naming.package import Package
from stubgen.codegen.planning.inventory import types_used_by
from stubgen.codegen.views.type_hints import unknown_names
from stubgen.problems import StubgenError
from stubgen.schema.catalog import Catalog
from stubgen.schema.layout import layout_of
from stubgen.schema.model import Function, ObjectType


class Row(NamedTuple):
    key: str
    kind: str  # "type", "function" or "export"
    places: tuple[tuple[Path, str], ...]  # each file that binds it, with the Python name
    notes: tuple[str, ...]


def coverage(catalog: Catalog, packages: Iterable[Sequence[Document]]) -> list[Row]:
    """A row for all that the libraries add, and for the built-in keys that are bound."""
    places: dict[tuple[str, str], list[tuple[Path, str]]] = {}
    left_out: dict[str, str] = {}
    for documents in packages:
        package = Package(catalog, documents)
        if package.problems:
            raise StubgenError(*package.problems)
        for kind, key, path, name in _bound(package):
            places.setdefault((kind, key), []).append((path, name))
        for key, binding in package.bindings.items():
            if not binding.block.line:
                left_out[key] = "`update` will add its block"
        for document in documents:
            left_out.update(dict.fromkeys(document.directives.skipped, "a directive skips it"))

    def row(kind: str, key: str, item: ObjectType | Function, block: str) -> Row:
        found = tuple(places.get((kind, key), ()))
        reason = "an overlay skips it" if item.skip else f"no file has the block {block}"
        notes = [] if found else [left_out.get(key, reason) if kind == "type" else reason]
        return Row(key, kind, found, (*notes, *_notes(catalog, item)))

    rows = [row("type", key, item, f"object/{key}") for key, item in catalog.types.items()]
    for name, function in catalog.functions.items():
        rows.append(row("function", name, function, f"global/{namespace_of(name)}"))
    for name, library in catalog.libraries.items():
        rows += [row("export", f"{name}:{f.name}", f, f"module/{name}") for f in library.exports]
    return [row for row in rows if row.places or row.key not in catalog.builtin]


def _bound(package: Package) -> Iterator[tuple[str, str, Path, str]]:
    for key, binding in package.bindings.items():
        if binding.block.line:
            yield "type", key, binding.module.path, binding.name
            if package.inventory.is_constructor(key):
                yield "function", key, binding.module.path, f"{binding.name}.__init__"
    for module in package.modules:
        for block in module.blocks:
            for function, name in module.functions.get(block.name, ()):
                if block.kind == "module":
                    yield "export", f"{block.argument}:{function.name}", module.path, name
                else:
                    yield "function", function.name, module.path, name


def _notes(catalog: Catalog, item: ObjectType | Function) -> Iterator[str]:
    if isinstance(item, Function):
        if item.signature is None:
            yield "it has no signature, so it takes and returns Any"
    else:
        layout = layout_of(item.key, catalog)
        yield "mirrored" if layout.mirrored else f"opaque: {layout.reason}"
        skipped = [
            m.name for group in (item.fields, item.methods, item.entries) for m in group if m.skip
        ]
        if skipped:
            yield f"an overlay skips {', '.join(skipped)}"
    refs = types_used_by(item)
    for name in sorted({name for ref in refs for name in unknown_names(ref, catalog.types)}):
        yield f"the unknown type {name} becomes Any"
