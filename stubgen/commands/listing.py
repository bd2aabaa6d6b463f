"""The `list` command: each key of the schemas, where it is bound, and how well."""

from __future__ import annotations

import fnmatch
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from stubgen.blocks.document import Document
from stubgen.codegen.identifiers import namespace_of
from stubgen.codegen.inventory import types_used_by
from stubgen.codegen.names import Names
from stubgen.codegen.pipeline import settle_names
from stubgen.codegen.types.hints import unknown_names
from stubgen.commands.discovery import Discovery
from stubgen.config import load_config
from stubgen.problems import Problem, StubgenError, did_you_mean, display_path, raise_any
from stubgen.schema.catalog import Catalog, load_catalog
from stubgen.schema.forms.type_text import format_type
from stubgen.schema.layout import layout_of
from stubgen.schema.makers import makers_of
from stubgen.schema.model import Constructor, Field, Function, Method, ObjectType


class Row(NamedTuple):
    key: str
    kind: str  # "type", "function" or "export"
    places: tuple[tuple[Path, str], ...]  # each file that binds it, with the Python name
    notes: tuple[str, ...]


def run(pattern: str | None) -> None:
    """``pattern`` is a shell pattern for the whole key, or else a part of one."""
    config = load_config()
    if not config.present:
        remedy = "run this inside a project that has one, or start a project with `init`"
        raise StubgenError(Problem(config.path, 1, "there is no [tool.stubgen] table", remedy))
    discovery = Discovery()
    targets = discovery.targets([])
    raise_any(discovery.problems)
    rows: list[Row] = []
    for schemas in dict.fromkeys(target.schemas for target in targets):
        packages = [target.documents for target in targets if target.schemas == schemas]
        rows += _rows(load_catalog(*schemas), packages)
    named = [target.schemas.names for target in targets]
    if None not in named:  # schemas that no package reads have keys too
        used = {name for names in named for name in names or ()}
        for stem in sorted({path.stem for path in config.schemas.glob("*.json")} - used):
            if not stem.endswith(".schema"):
                rows += _rows(load_catalog(config.schemas, [stem]), [])
    shown = sorted({row for row in rows if _matches(row.key, pattern)})
    if pattern and not shown:
        remedy = did_you_mean(pattern, (row.key for row in rows)) + "run `list` for all keys"
        print(f"no key matches {pattern!r}; {remedy}")
        return
    width = min(max((len(row.key) for row in shown), default=0), 48)
    for row in shown:
        places = ", ".join(f"{display_path(path)}:{name}" for path, name in row.places)
        state = f"bound as {places}" if places else "not bound"
        print(f"{row.key:{width}}  {row.kind:8}  {'; '.join([state, *row.notes])}")
    bound = sum(bool(row.places) for row in shown)
    print(f"{bound} of {len(shown)} bound")


def _matches(key: str, pattern: str | None) -> bool:
    return pattern is None or pattern in key or fnmatch.fnmatchcase(key, pattern)


def _rows(catalog: Catalog, packages: Iterable[Sequence[Document]]) -> list[Row]:
    """A row for all that the libraries add, and for the built-in keys that are bound."""
    places: dict[tuple[str, str], list[tuple[Path, str]]] = {}
    left_out: dict[str, str] = {}
    for documents in packages:
        names = settle_names(catalog, documents)
        for kind, key, path, name in _bound(names):
            places.setdefault((kind, key), []).append((path, name))
        for key, binding in names.bindings.items():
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


def _bound(names: Names) -> Iterator[tuple[str, str, Path, str]]:
    for key, binding in names.bindings.items():
        if binding.block.line:
            yield "type", key, binding.file.path, binding.name
            if names.inventory.is_constructor(key):
                yield "function", key, binding.file.path, f"{binding.name}.__init__"
            for method in names.inventory.types[key].methods:
                if function_name := method.attachment and method.attachment.function:
                    member = f"{binding.name}.{method.name}"
                    yield "function", function_name, binding.file.path, member
    for file in names.files:
        for block in file.blocks:
            for function, name in file.functions.get(block.name, ()):
                if block.kind == "module":
                    name = ".".join(filter(None, [file.classes.get(block.name), name]))
                    builds = names.inventory.catalog.libraries[block.argument].builds
                    for library in (block.argument, *builds):
                        yield "export", f"{library}:{function.name}", file.path, name
                else:
                    yield "function", function.name, file.path, name


def _notes(catalog: Catalog, item: ObjectType | Function) -> Iterator[str]:
    if isinstance(item, Function):
        if item.signature is None:
            yield "it has no signature, so it takes and returns Any"
        steps = catalog.plugins(item.library, item.plugins) if item.plugins else []
        if steps:
            yield f"its first call also loads {', '.join(step.libraries[-1] for step in steps)}"
        if item.metadata:
            yield f"its metadata is left out: {', '.join(item.metadata)}"
    elif item.is_integer_enum:
        yield f"{'a source' if item.is_in_source else 'an overlay'}'s enum for integers"
    else:
        layout = layout_of(catalog.lineage(item.key))
        yield "mirrored" if layout.mirrored else f"opaque: {layout.reason}"
        groups = item.fields, item.methods, item.entries
        if skipped := [member.name for group in groups for member in group if member.skip]:
            yield f"an overlay skips {', '.join(skipped)}"
        yield from _member_notes(item)
        if item.constructor and item.constructor.kind == "automatic":
            yield from _automatic_notes(
                catalog, item, item.constructor.incomplete, not layout.mirrored
            )
    refs = types_used_by(item)
    for name in sorted({name for ref in refs for name in unknown_names(ref, catalog.types)}):
        yield f"the unknown type {name} becomes Any"


def _member_notes(item: ObjectType) -> Iterator[str]:
    callables: list[tuple[str, Method | Constructor]] = []
    callables += [(method.name, method) for method in item.methods if not method.attachment]
    if item.constructor and item.constructor.kind == "explicit":
        callables.insert(0, ("its constructor", item.constructor))
    for name, one in callables:
        each = (", ".join(format_type(p.type) for p in o.signature.params) for o in one.overloads)
        if one.overloads:
            yield f"{name} has {len(one.overloads)} overloads: ({'), ('.join(each)})"
        elif one.signature is None:
            yield f"{name} has no signature, so it takes Any"
    members: list[Field | Method] = [*item.fields, *item.methods]
    for member in members:
        if member.metadata:
            yield f"the metadata of {member.name} is left out: {', '.join(member.metadata)}"


def _automatic_notes(
    catalog: Catalog, item: ObjectType, is_incomplete: bool, hides_members: bool
) -> Iterator[str]:
    if is_incomplete:
        makers = dict(makers_of(item.key, catalog.types, catalog.functions))
        remedy = f", so use {' or '.join(makers)}" if makers else ""
        yield f"its constructor is refused for leaving a hidden member unset{remedy}"
    elif hides_members:
        yield "its constructor leaves any hidden members at their C++ defaults"
