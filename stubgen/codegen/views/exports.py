"""Decides the ``__all__`` and ``export/MODULE`` blocks."""

from __future__ import annotations

import ast
from typing import NamedTuple

from stubgen.blocks import source
from stubgen.blocks.document import Block
from stubgen.blocks.writing import read_existing
from stubgen.codegen.naming import names
from stubgen.codegen.naming.module import Module
from stubgen.codegen.naming.package import Package
from stubgen.codegen.planning import outline
from stubgen.codegen.views import literals
from stubgen.problems import did_you_mean


class Listing(NamedTuple):
    """Names for ``__all__``. With no operator they stand inside a hand-written list."""

    operator: str
    names: list[str]


class Export(NamedTuple):
    module: str
    names: list[str]
    listing: Listing | None


def name_exports(package: Package) -> None:
    """Settle what each export block imports. A name that the file has already stays its own."""
    done: set[Module] = set()

    def settle(module: Module) -> None:
        if module in done:
            return
        done.add(module)
        for block in (block for block in module.blocks if block.kind == "export"):
            target = package.by_parts.get((*module.folder, *block.argument.split(".")))
            if target and target is not module:
                settle(target)
                offered = _public(target.document.tree, target)
            else:
                offered = _public_on_disk(package, module, block)
            fresh = sorted(set(offered) - module.taken, key=names.listing_order)
            module.exports[block.name] = fresh
            module.taken.update(fresh)
            module.generated += fresh

    for module in package.modules:
        settle(module)


def listing(module: Module, block: Block) -> Listing:
    by_hand = outline.listed_names(module.document.tree) or []
    public = {name for name in module.generated if not name.startswith("_")} - {*by_hand}
    operator = "" if block.in_list else _operator(module, block)
    return Listing(operator, [*map(literals.string, sorted(public, key=names.listing_order))])


def export(module: Module, block: Block) -> Export:
    exported = module.exports[block.name]
    if any(other.kind == "__all__" for other in module.blocks):
        private = [name for name in exported if name.startswith("_")]
        return Export(block.argument, [_marked(n, n in private) for n in exported], None)
    if outline.listed_names(module.document.tree) is not None and _operator(module, block) == "=":
        # The hand-written list further down would replace ours.
        return Export(block.argument, [_marked(name, True) for name in exported], None)
    added = Listing(_operator(module, block), [*map(literals.string, exported)])
    return Export(block.argument, exported, added)


def _marked(name: str, is_unlisted: bool) -> str:
    """Type checkers and linters take ``x as x`` for a re-export."""
    return f"{name} as {name}" if is_unlisted else name


def _operator(module: Module, block: Block) -> str:
    lines = [node.lineno for node in module.document.tree.body if outline.assigns_all(node)]
    if block.kind == "export":
        lines += [b.line for b in module.blocks if module.exports.get(b.name)]
    return "+=" if any(line < block.line for line in lines) else "="


def _public(tree: ast.Module, module: Module | None) -> list[str]:
    """What ``import *`` is meant to give: the module's ``__all__``, or its public definitions."""
    generated = [name for name in module.generated if name[0] != "_"] if module else []
    listed = outline.listed_names(tree)
    has_block = module is not None and any(block.kind == "__all__" for block in module.blocks)
    if listed is not None or has_block:
        return [*(listed or ()), *(generated if has_block else ())]
    written = outline.outline_of(tree)
    defined = written.defined.keys() - {item.alias for item in written.imports}
    return [*generated, *(name for name in defined if not name.startswith("_"))]


def _public_on_disk(package: Package, module: Module, block: Block) -> list[str]:
    folder = module.path.parent
    stem = folder.joinpath(*block.argument.split("."))
    is_name = all(part.isidentifier() for part in block.argument.split("."))
    for path in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")) if is_name else ():
        if path != module.path and path.is_file():
            try:
                return _public(
                    source.parse(source.decode(path, read_existing(path) or b"")[0]), None
                )
            except SyntaxError as error:
                cause = f"cannot export from {path.name}, which is not valid Python ({error.msg})"
                package.problems.append(module.problem(block.line, cause, "correct that file"))
                return []
    siblings = (path.stem for path in folder.glob("*.py") if path != module.path)
    remedy = did_you_mean(block.argument, siblings) + "create the module, or remove the block"
    cause = f"there is no module {block.argument!r} beside this file to export from"
    package.problems.append(module.problem(block.line, cause, remedy))
    return []
