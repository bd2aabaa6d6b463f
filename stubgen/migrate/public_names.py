"""Keeps the names that upstream's ``__all__`` and ``export/`` blocks gave, and ours would not."""

from __future__ import annotations

import ast
import keyword
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from stubgen.blocks import outline
from stubgen.blocks.document import Block, Document
from stubgen.blocks.reading import is_upstream_output
from stubgen.codegen import identifiers, literals
from stubgen.codegen.names import Names
from stubgen.codegen.names.files import MarkedFile, ModulePath
from stubgen.codegen.pipeline import settle_names
from stubgen.migrate.editing import EditedFile, Splice, line_after
from stubgen.schema.catalog import Catalog


def keep_public_names(files: Sequence[EditedFile], catalog: Catalog) -> None:
    """Such a name is written out beside the block, where it is the maintainer's from then on."""
    by_module = {file.names.module: file for file in files}
    moved = [file for file in files if file.was_upstreams]
    names = _settled(files, catalog)
    for file in moved:
        file.splice(_complete_list(file, names.by_module[file.names.module]))
    # A name that one round adds to a module may be missing from a module that exports that one.
    added: set[tuple[EditedFile, str, str]] = set()
    count = -1
    while count < len(added):
        count, names = len(added), _settled(files, catalog)
        for file in moved:
            file.splice(_complete_exports(file, names, by_module, added))
    for file in files:
        if file.document.source != file.on_disk and file.names.module in names.by_module:
            _note_renamed(file, names)


def _settled(files: Sequence[EditedFile], catalog: Catalog) -> Names:
    return settle_names(catalog, [file.document for file in files if file.document.blocks])


def _listed_before(file: EditedFile, by_module: Mapping[ModulePath, EditedFile]) -> list[str]:
    """The file's ``__all__`` under upstream's tool, as far as reading it can tell."""
    document = file.original
    names = [*(outline.listed_names(document.tree) or ()), *_in_all_block(document)]
    for node in ast.walk(document.tree):
        match node:
            case ast.Call(ast.Attribute(ast.Name("__all__"), "append" | "extend")):
                constants = (n.value for n in ast.walk(node) if isinstance(n, ast.Constant))
                names += [value for value in constants if isinstance(value, str)]
    others = {module: other for module, other in by_module.items() if other is not file}
    for block in document.blocks:
        target = others.get(_exported_module(file, block))
        if target and not _is_assigned_below(document, block):
            names += _listed_before(target, others)
    return names


def _in_all_block(document: Document) -> list[str]:
    bodies = "".join(block.body for block in document.blocks if block.kind == "__all__")
    return re.findall(r"""["'](\w+)["']""", bodies)


def _exported_module(file: EditedFile, block: Block) -> ModulePath:
    return (*file.names.folder, *block.argument.split(".")) if block.kind == "export" else ()


def _is_assigned_below(document: Document, block: Block) -> bool:
    return any(
        outline.assigns_all(node) and not isinstance(node, ast.AugAssign)
        for node in document.tree.body
        if node.lineno > block.line
    )


def _complete_list(file: EditedFile, now: MarkedFile) -> Iterator[Splice]:
    """Our block lists neither ``LIB`` nor a name with a leading underscore."""
    listed = {name for name in now.generated if not name.startswith("_")}
    listed.update(outline.listed_names(file.document.tree) or ())
    for block in file.document.blocks:
        if block.kind == "__all__" and block.in_list:
            missing = _sorted({*_in_all_block(file.original)} - listed)
            kept = [name for name in missing if name in now.taken]
            yield Splice(block.line, [f"{block.indent}{literals.string(n)}," for n in kept])
            for name in (name for name in missing if name not in kept):
                cause = f"{name} was in __all__, but nothing of that name is left"
                file.note(block.line, cause, "name its library with --lib, or define it by hand")


def _complete_exports(
    file: EditedFile,
    names: Names,
    by_module: Mapping[ModulePath, EditedFile],
    added: set[tuple[EditedFile, str, str]],
) -> Iterator[Splice]:
    """Our block skips a name that the file defines too, or that ``__all__.append`` added."""
    now = names.by_module[file.names.module]
    upstreams = {block.name for block in file.original.blocks if is_upstream_output(block)}
    for block in file.document.blocks:
        target = by_module.get(_exported_module(file, block))
        if target is None or block.name not in upstreams:
            continue
        offered = names.by_module.get(target.names.module, target.names).taken
        missing = offered & {*_listed_before(target, by_module)} - {*now.exports[block.name]}
        missing = {name for name in missing if (file, block.name, name) not in added}
        if not (wanted := _sorted(missing)):
            continue
        added.update((file, block.name, name) for name in wanted)
        lines = [f"from .{block.argument} import {name} as {name}" for name in wanted]
        if not _is_assigned_below(file.document, block):
            is_started = now.exports[block.name] or any(
                outline.assigns_all(n) and n.lineno < block.line for n in file.document.tree.body
            )
            items = ", ".join(map(literals.string, wanted))
            lines += ["", f"__all__ {'+=' if is_started else '='} [{items}]"]
        yield Splice(line_after(block), [line and block.indent + line for line in lines])


def _sorted(names: Iterable[str]) -> list[str]:
    return sorted((n for n in names if not keyword.iskeyword(n)), key=identifiers.listing_order)


def _note_renamed(file: EditedFile, names: Names) -> None:
    """Upstream sets attributes, so any name will do for it, and the last one set wins."""
    now = names.by_module[file.names.module]
    for block in file.document.blocks:
        pairs = [(f.name, f.rename, name) for f, name in now.functions.get(block.name, ())]
        if block.kind == "object" and block.argument in names.bindings:
            own = names.members.lineage(block.argument)[-1][1]
            pairs += [(m.name, m.rename, name) for m, name in own.fields]
            pairs += [(m.name, m.rename, name) for m, name in own.methods]
        for native, rename, name in pairs:
            if not rename and name != (before := identifiers.last_part(native)):
                cause = f"the native {before} is called {name} here, as its own name is not free"
                file.note(
                    block.line, cause, "change the code that uses it, or rename it in an overlay"
                )
