"""Finds the classes whose blocks cannot be filled. `register_object` serves those as they are."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from stubgen.blocks.document import Block
from stubgen.blocks.reading import is_upstream_output
from stubgen.codegen.inventory import Inventory
from stubgen.migrate.editing import EditedFile, Splice, line_after
from stubgen.migrate.origins import dotted_parts
from stubgen.schema.model import ROOT


def release_blocks(files: Sequence[EditedFile], inventory: Inventory) -> None:
    """Take the markers off such a block, which leaves upstream's stubs as hand-written code."""
    counts = Counter(block.argument for file in files for block in _object_blocks(file))
    keys: dict[str, set[str]] = {}  # by the name of a class
    for each in (each for file in files if counts for each in ast.walk(file.document.tree)):
        if isinstance(each, ast.ClassDef):
            keys.setdefault(each.name, set()).update(_named_keys(each, inventory))
    for file in files:
        splices = []
        for block in _object_blocks(file):
            node, key = block.owner, block.argument
            is_registered = node and (node.decorator_list or node.keywords)
            if not (
                node and is_registered and is_upstream_output(block) and key in inventory.types
            ):
                continue
            if obstacle := _obstacle(node, key, inventory, keys, counts[key]):
                cause = f"{node.name} takes its members at run time and has no block, as {obstacle}"
                file.note(
                    node.lineno, cause, "it works as before; keep its stubs up to date by hand"
                )
                splices += [Splice(block.line, [], 1), Splice(line_after(block) - 1, [], 1)]
        file.splice(splices)


def _object_blocks(file: EditedFile) -> Iterator[Block]:
    return (block for block in file.document.blocks if block.kind == "object")


def _named_keys(node: ast.ClassDef, inventory: Inventory) -> set[str]:
    parts = (part for decorator in node.decorator_list for part in ast.walk(decorator))
    return {str(part.value) for part in parts if isinstance(part, ast.Constant)} & {
        *inventory.types
    }


def _obstacle(
    node: ast.ClassDef, key: str, inventory: Inventory, keys: Mapping[str, set[str]], count: int
) -> str:
    ancestors = inventory.ancestors(key)
    if count > 1:
        return f"another class stands for {key} too"
    if any(inventory.is_builtin(each) for each in (key, *ancestors) if each != ROOT):
        return "it extends a class of the run time"
    if all(dotted_parts(base) == ["object"] for base in node.bases):
        return "it has no base"
    for name in (name for base in node.bases for name in dotted_parts(base)[-1:]):
        if keys.get(name) and keys[name].isdisjoint(ancestors):
            return f"its base {name} stands for no ancestor of {key}"
    return ""
