"""Settles which names each ``export/MODULE`` block imports."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from pathlib import Path

from stubgen.blocks import outline, source
from stubgen.blocks.document import Block
from stubgen.blocks.writing import read_existing
from stubgen.codegen import identifiers
from stubgen.codegen.names.files import MarkedFile, ModulePath
from stubgen.problems import Problem, did_you_mean


def name_exports(
    files: Sequence[MarkedFile], by_module: Mapping[ModulePath, MarkedFile], problems: list[Problem]
) -> None:
    """A name that the file has already stays its own. Exports of exports are followed."""
    done: set[MarkedFile] = set()

    def settle(file: MarkedFile) -> None:
        done.add(file)
        for block in (block for block in file.blocks if block.kind == "export"):
            target = by_module.get((*file.folder, *block.argument.split(".")))
            if target and target is not file:
                if target not in done:
                    settle(target)
                offered = _public(target.document.tree, target)
            else:
                offered = _public_on_disk(file, block, problems)
            fresh = sorted(set(offered) - file.taken, key=identifiers.listing_order)
            file.exports[block.name] = fresh
            file.taken.update(fresh)
            file.generated += fresh

    for file in files:
        if file not in done:
            settle(file)


def tree_on_disk(path: Path) -> ast.Module:
    """The code of a file that has no markers. Raises SyntaxError."""
    data = read_existing(path) or b""
    with source.within_limits(path, data):
        return source.parse(source.decode(path, data)[0])


def _public(tree: ast.Module, file: MarkedFile | None) -> list[str]:
    """What ``import *`` is meant to give: the module's ``__all__``, or its public definitions."""
    generated = [name for name in file.generated if name[0] != "_"] if file else []
    listed = outline.listed_names(tree)
    has_block = file is not None and any(block.kind == "__all__" for block in file.blocks)
    if listed is not None or has_block:
        return [*(listed or ()), *(generated if has_block else ())]
    written = outline.outline_of(tree)
    defined = written.defined.keys() - {item.alias for item in written.imports}
    return [*generated, *(name for name in defined if not name.startswith("_"))]


def _public_on_disk(file: MarkedFile, block: Block, problems: list[Problem]) -> list[str]:
    folder = file.path.parent
    stem = folder.joinpath(*block.argument.split("."))
    is_name = all(part.isidentifier() for part in block.argument.split("."))
    for path in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")) if is_name else ():
        if path != file.path and path.is_file():
            try:
                return _public(tree_on_disk(path), None)
            except SyntaxError as error:
                cause = f"cannot export from {path.name}, which is not valid Python ({error.msg})"
                problems.append(file.problem(block.line, cause, "correct that file"))
                return []
    siblings = (path.stem for path in folder.glob("*.py") if path != file.path)
    remedy = did_you_mean(block.argument, siblings) + "create the module, or remove the block"
    cause = f"there is no module {block.argument!r} beside this file to export from"
    problems.append(file.problem(block.line, cause, remedy))
    return []
