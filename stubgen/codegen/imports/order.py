"""Tells what a plain import can fetch, whichever module a program imports first."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from pathlib import Path

from stubgen.blocks.outline import outline_of
from stubgen.codegen.names import Names
from stubgen.codegen.names.exports import tree_on_disk
from stubgen.codegen.names.files import MarkedFile, ModulePath
from stubgen.problems import StubgenError


class ImportOrder:
    """The graph of which files an import of each file runs."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.is_importable_by_name = functools.cache(self._is_importable_by_name)
        self._runs: dict[MarkedFile, set[MarkedFile]] = {file: set() for file in names.files}
        self._reached: dict[MarkedFile, set[MarkedFile]] = {}
        for key, binding in names.bindings.items():
            ancestors = names.inventory.ancestors(key)
            if ancestors and (base := names.bindings.get(names.nearest_class(ancestors))):
                self._runs[binding.file].update(self._run_by(binding.file, base.file.module))
        for file in names.files:
            for module, _ in _written_imports(file):
                self._runs[file].update(self._run_by(file, module))

        self.root_ends_first = False  # whether it has run to its end before any other module starts
        self.package_owner = None  # the root, if it makes its `_package` before that
        if root := names.by_module.get(names.root):
            self.root_ends_first = not (self._runs[root] or any(_written_imports(root, True)))
            early = [module for module, line in _written_imports(root) if line <= root.section_line]
            if root.has_section and not any(self._run_by(root, module) for module in early):
                self.package_owner = root

    def is_safe(self, importer: MarkedFile, home: MarkedFile) -> bool:
        """Whether ``home`` has run to its end by the time that an import of it returns."""
        if importer is home or importer is self.package_owner:
            return False
        if home not in self._reached:
            self._reached[home], pending = {home}, [home]
            while pending:
                fresh = self._runs[pending.pop()] - self._reached[home]
                self._reached[home] |= fresh
                pending += fresh
        return importer not in self._reached[home]

    def _is_importable_by_name(self, module: ModulePath) -> bool:
        """Whether ``from PARENT import NAME`` gives the module: the parent may rebind the name."""
        if len(module) <= len(self.names.root):
            return False
        name, parent = module[-1], self.names.by_module.get(module[:-1])
        path = Path(*module[:-1], "__init__.py")
        try:
            written = parent.outline if parent else outline_of(tree_on_disk(path))
        except (SyntaxError, StubgenError):
            return False
        return name not in written.defined or any(i.symbol == (".", name) for i in written.imports)

    def _run_by(self, importer: MarkedFile, module: ModulePath) -> list[MarkedFile]:
        """The module and the packages above it, less those that started before the importer."""
        prefixes = (module[:length] for length in range(len(self.names.root), len(module) + 1))
        fresh = (prefix for prefix in prefixes if prefix != importer.module[: len(prefix)])
        return [*filter(None, map(self.names.by_module.get, fresh))]


def _written_imports(
    file: MarkedFile, conditional: bool = False
) -> Iterator[tuple[ModulePath, int]]:
    """The modules nearby that imports, directives and export blocks may run, each with its line."""
    wanted = [(i.runs, i.line) for i in file.outline.imports if i.always or conditional]
    wanted += [(s, file.section_line) for s, _, i in file.requested if not i.type_checking_only]
    for symbol, line in wanted:
        if module := file.locate(symbol.module):
            yield (*module, symbol.name) if symbol.name else module, line
    for block in file.blocks:
        if block.kind == "export":
            yield (*file.folder, *block.argument.split(".")), block.line
