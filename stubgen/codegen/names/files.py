"""One marked file: its place among the modules, and the names that are in use in it."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stubgen.blocks import outline
from stubgen.blocks.document import Block, Document
from stubgen.blocks.outline import Symbol
from stubgen.codegen.inventory import builtin_class
from stubgen.codegen.placement.arrangement import section_line
from stubgen.problems import Problem
from stubgen.schema.model import Function

# A module, as the parts of its absolute path without ".py" or "/__init__.py".
ModulePath = tuple[str, ...]
RUNTIME = "stubgen.ffi"


class Binding(NamedTuple):
    """The class that stands for a type key."""

    file: MarkedFile
    name: str
    structure: str  # the module-level structure; a class-body block has none
    block: Block
    position: int  # among the file's blocks


class MarkedFile:
    """A document and its names. The names pass fills in what the blocks define."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.path = document.path
        self.blocks = document.blocks
        self.is_package = self.path.stem == "__init__"
        self.folder: ModulePath = self.path.parent.parts
        self.module = self.folder if self.is_package else (*self.folder, self.path.stem)
        self.has_section = any(block.kind == "import-section" for block in self.blocks)
        self.section_line = section_line(document)
        self.outline = outline.outline_of(document.tree)
        # What `import-object` directives ask for: a symbol, its name here, and the directive.
        imports = document.directives.imports
        self.requested = [(*directive_import(item.name, item.alias), item) for item in imports]
        self.by_hand = {alias: item.line for _, alias, item in reversed(self.requested)}
        self.by_hand |= self.outline.defined  # every hand-written name, with its first line

        self.children: list[str] = []  # the marked modules directly below a package
        self.functions: dict[str, list[tuple[Function, str]]] = {}  # by the name of their block
        self.exports: dict[str, list[str]] = {}  # likewise
        self.classes: dict[str, str] = {}  # likewise: the class, if its functions are methods
        self.aliases: dict[str, Binding] = {}  # by key: second names of built-in classes
        self.generated: list[str] = []  # every module-level name that the blocks define
        self.taken = set(self.by_hand)
        if self.is_package:  # importing a submodule overwrites the attribute of that name
            self.taken.update(_submodules_on_disk(self.path.parent))

    @functools.cached_property
    def absolute_name(self) -> str:
        """The dotted name, as far up as there are ``__init__.py`` files."""
        top = len(self.folder)
        while top > 1 and os.path.isfile(os.path.join(*self.folder[:top], "__init__.py")):
            top -= 1
        return ".".join(self.module[top:])

    def can_add_future_import(self) -> bool:
        """Whether the import section may postpone annotations: only what comes first can."""
        above = [node for node in self.document.tree.body if node.lineno < self.section_line]
        above = above[1:] if above and outline.is_docstring(above[0]) else above
        return all(map(outline.is_future_import, above)) and "annotations" not in self.taken

    def problem(self, line: int, cause: str, remedy: str) -> Problem:
        return Problem(self.path, line or self.document.prefix_line, cause, remedy)

    def relative_name(self, module: ModulePath) -> str:
        """How a relative import in this file spells a module."""
        shared = len(common_start(self.folder, module))
        return "." * (1 + len(self.folder) - shared) + ".".join(module[shared:])

    def locate(self, dotted_name: str) -> ModulePath | None:
        """The module that an import in this file means; None if it is in another top package."""
        parts = tuple(filter(None, dotted_name.split(".")))
        if dots := len(dotted_name) - len(dotted_name.lstrip(".")):
            return self.folder[: len(self.folder) + 1 - dots] + parts
        own = self.absolute_name.split(".")
        return self.module[: -len(own)] + parts if parts[0] == own[0] else None


def common_start(first: ModulePath, second: ModulePath) -> ModulePath:
    while second[: len(first)] != first:
        first = first[:-1]
    return first


def directive_import(name: str, alias: str | None) -> tuple[Symbol, str]:
    """What ``import-object`` imports, and under which name."""
    dots = name[: len(name) - len(name.lstrip("."))]
    module, _, attribute = name.lstrip(".").rpartition(".")
    if not dots and module == "ffi":  # upstream's short name for its own package
        return Symbol(RUNTIME, builtin_class(name)), alias or attribute
    symbol = Symbol(dots + module, attribute) if dots or module else Symbol(attribute)
    return symbol, alias or attribute


def _submodules_on_disk(folder: Path) -> Iterator[str]:
    for entry in os.scandir(folder) if os.path.isdir(folder) else ():
        if entry.name.endswith(".py"):
            yield entry.name.removesuffix(".py")
        elif entry.is_dir() and os.path.isfile(os.path.join(entry, "__init__.py")):
            yield entry.name
