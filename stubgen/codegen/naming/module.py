"""One marked file: its place in the package, and the names of what its blocks define."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stubgen.blocks.document import Block, Document
from stubgen.codegen.naming import names
from stubgen.codegen.naming.imports import Imports
from stubgen.codegen.planning import outline
from stubgen.codegen.planning.arrangement import section_line
from stubgen.codegen.planning.inventory import builtin_class
from stubgen.codegen.planning.outline import Symbol
from stubgen.problems import Problem
from stubgen.schema.model import Function

_FUTURE = Symbol("__future__", "annotations")


class Binding(NamedTuple):
    """The class that stands for a type key."""

    module: Module
    name: str
    structure: str  # the module-level structure; a class-body block has none
    block: Block
    position: int  # among the module's blocks


class Module:
    def __init__(self, document: Document, root: Path) -> None:
        self.document = document
        self.path = document.path
        self.blocks = document.blocks
        self.is_package = self.path.stem == "__init__"
        self.folder = self.path.parent.relative_to(root).parts
        self.parts = self.folder if self.is_package else (*self.folder, self.path.stem)
        self.has_section = any(block.kind == "import-section" for block in self.blocks)
        self.section_line = section_line(document)
        self.outline = outline.outline_of(document.tree)

        self.children: list[str] = []  # the marked modules directly below a package
        self.functions: dict[str, list[tuple[Function, str]]] = {}  # by the name of their block
        self.exports: dict[str, list[str]] = {}  # likewise
        self.aliases: dict[str, Binding] = {}  # by key: second names of built-in classes
        self.generated: list[str] = []  # every module-level name that the blocks define
        self.taken = set(self.outline.defined)
        if self.is_package:  # importing a submodule overwrites the attribute of that name
            self.taken.update(_submodules_on_disk(self.path.parent))
        self.imports = Imports(self.taken, self.outline.imports, self.section_line)
        self.by_hand = dict(self.outline.defined)
        for item in document.directives.imports:
            symbol, alias = directive_import(item.name, item.alias)
            self.by_hand.setdefault(alias.partition(".")[0], item.line)
            self.imports.require(symbol, alias, runtime=not item.type_checking_only)

    @functools.cached_property
    def has_future(self) -> bool:
        """Whether hand-written code postpones the evaluation of annotations."""
        return any(item.symbol == _FUTURE for item in self.outline.imports)

    @functools.cached_property
    def adds_future(self) -> bool:
        """Whether the import section can. Ask once every name is settled."""
        above = [node for node in self.document.tree.body if node.lineno < self.section_line]
        above = above[1:] if above and outline.is_docstring(above[0]) else above
        is_first = all(map(outline.is_future_import, above))
        return is_first and "annotations" not in self.taken

    @property
    def quotes_annotations(self) -> bool:
        return not (self.has_future or self.adds_future)

    def problem(self, line: int, cause: str, remedy: str) -> Problem:
        return Problem(self.path, line or self.document.prefix_line, cause, remedy)

    def relative_name(self, parts: tuple[str, ...]) -> str:
        """How an import here spells another module of the package."""
        shared = len(os.path.commonprefix([self.folder, parts]))
        return "." * (1 + len(self.folder) - shared) + ".".join(parts[shared:])

    def absolute_name(self) -> str:
        parts = [] if self.is_package else [self.path.stem]
        for folder in self.path.parents:
            if not os.path.isfile(folder / "__init__.py"):
                break
            parts.insert(0, folder.name)
        return ".".join(parts)

    def imported_by_hand(self) -> Iterator[tuple[tuple[str, ...], int]]:
        """The package's modules that hand-written imports may run, each with its line."""
        wanted = [(item.runs, item.line) for item in self.outline.imports if item.always]
        for item in self.document.directives.imports:
            if not item.type_checking_only:
                wanted.append((directive_import(item.name, item.alias)[0], self.section_line))
        root: list[str] | None = None
        for symbol, line in wanted:
            module = symbol.module.lstrip(".")
            parts = [*filter(None, [*module.split("."), symbol.name])]
            if levels := len(symbol.module) - len(module):
                if levels <= len(self.folder) + 1:
                    yield (*self.folder[: len(self.folder) + 1 - levels], *parts), line
                continue
            if root is None:
                own = self.absolute_name().split(".")
                root = own[: len(own) - len(self.parts)]
            if root and parts[: len(root)] == root:
                yield tuple(parts[len(root) :]), line

    def name_functions(self, block: Block, functions: list[Function]) -> None:
        wanted = []
        for function in functions:
            native = function.name if block.kind == "module" else names.last_part(function.name)
            name = function.rename or native
            # Hand-written code keeps its name and finds the raw wrapper under a private one.
            is_wrapped = names.identifier(name) in self.by_hand
            wanted.append(f"_{names.identifier(name).lstrip('_')}" if is_wrapped else name)
        chosen = names.claim_all(wanted, self.taken)
        self.functions[block.name] = [*zip(functions, chosen, strict=True)]
        self.generated += chosen


def directive_import(name: str, alias: str | None) -> tuple[Symbol, str]:
    """What ``import-object`` imports, and under which name."""
    dots = name[: len(name) - len(name.lstrip("."))]
    module, _, attribute = name.lstrip(".").rpartition(".")
    if not dots and module == "ffi":  # upstream's short name for its own package
        return Symbol("stubgen.ffi", builtin_class(name)), alias or attribute
    symbol = Symbol(dots + module, attribute) if dots or module else Symbol(attribute)
    return symbol, alias or attribute


def _submodules_on_disk(folder: Path) -> Iterator[str]:
    for entry in os.scandir(folder) if os.path.isdir(folder) else ():
        if entry.name.endswith(".py"):
            yield entry.name.removesuffix(".py")
        elif entry.is_dir() and os.path.isfile(os.path.join(entry, "__init__.py")):
            yield entry.name
