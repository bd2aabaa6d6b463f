"""The types pass: decides all that each block says, down to its signatures and annotations.

It changes nothing, and returns what the code needs from elsewhere as references: see `code`.
"""

from __future__ import annotations

import ast

from stubgen.blocks import outline
from stubgen.blocks.document import Block
from stubgen.codegen import identifiers, literals
from stubgen.codegen.names import Names
from stubgen.codegen.names.files import MarkedFile
from stubgen.codegen.types import builds, c_block, callables, classes
from stubgen.codegen.types.code import View, ffi
from stubgen.codegen.types.hints import TypeHints
from stubgen.schema.model import ROOT


def describe_blocks(names: Names, tensor_kind: str) -> list[list[View]]:
    """A view for each block of each file. That of an import section is left empty."""
    hints = TypeHints(names, tensor_kind)
    return [[_view(hints, file, block) for block in file.blocks] for file in names.files]


def _view(hints: TypeHints, file: MarkedFile, block: Block) -> View:
    if block.kind == "import-section":
        return View("import_section", {})
    if block.kind == "object" and (alias := file.aliases.get(block.argument)):
        built_in = hints.class_of(block.argument)
        layout = ffi("ObjectHeader") if block.argument == ROOT else (built_in, ".Obj")
        return View("alias", {"pairs": [[alias.name, built_in], [alias.structure, layout]]})
    if block.kind == "object":
        return classes.view(hints, block.argument)
    if block.kind == "__all__":
        by_hand = outline.listed_names(file.document.tree) or []
        public = {name for name in file.generated if not name.startswith("_")} - {*by_hand}
        listed = [*map(literals.string, sorted(public, key=identifiers.listing_order))]
        operator = "" if block.in_list else _operator(file, block)
        return View("all", {"operator": operator, "listed": listed})
    if block.kind == "export":
        return _export(file, block)
    if block.kind == "c":
        return c_block.view(block.argument, hints.inventory.catalog.header(block.argument))
    is_export, named = block.kind == "module", file.functions[block.name]
    if block.name in file.classes:
        return builds.view(hints, block.argument, file.classes[block.name], named)
    wrappers = [callables.function(hints, f, n, callables.binder(f, is_export)) for f, n in named]
    return View("functions", {"wrappers": wrappers})


def _export(file: MarkedFile, block: Block) -> View:
    exported, operator = file.exports[block.name], _operator(file, block)
    unlisted = []
    if any(other.kind == "__all__" for other in file.blocks):  # which lists the public ones
        unlisted, operator = [name for name in exported if name.startswith("_")], ""
    elif operator == "=" and any(map(_starts_all, file.document.tree.body)):
        unlisted, operator = exported, ""  # the hand-written list further down would replace ours
    # Type checkers and linters take `x as x` for a re-export.
    imported = [f"{name} as {name}" if name in unlisted else name for name in exported]
    listed = [*map(literals.string, exported)]
    values = {"module": block.argument, "imported": imported, "operator": operator}
    return View("export", values | {"listed": listed})


def _starts_all(node: ast.stmt) -> bool:
    return outline.assigns_all(node) and not isinstance(node, ast.AugAssign)


def _operator(file: MarkedFile, block: Block) -> str:
    """Whether the block starts ``__all__`` or adds to it."""
    lines = [node.lineno for node in file.document.tree.body if outline.assigns_all(node)]
    if block.kind == "export":
        lines += [b.line for b in file.blocks if file.exports.get(b.name)]
    return "+=" if any(line < block.line for line in lines) else "="
