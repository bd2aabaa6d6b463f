"""Tells which base classes a plain import can fetch, whichever module is imported first."""

from __future__ import annotations

from collections.abc import Iterator

from stubgen.codegen.naming.module import Module
from stubgen.codegen.naming.package import Package


class ImportOrder:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._runs: dict[Module, set[Module]] = {module: set() for module in package.modules}
        self._reached: dict[Module, set[Module]] = {}
        for key, binding in package.bindings.items():
            ancestors = package.inventory.ancestors(key)
            if ancestors and (base := package.bindings.get(package.nearest_class(ancestors))):
                self._runs[binding.module].update(self._run_by(binding.module, base.module.parts))
        for module in package.modules:
            for parts, _ in _written_imports(module):
                self._runs[module].update(self._run_by(module, parts))

        root = package.by_parts.get(())
        # The root can lend its `_package` only to modules that are imported after it is made.
        if root and root.has_section:
            early = [parts for parts, line in _written_imports(root) if line <= root.section_line]
            root = None if any(self._run_by(root, parts) for parts in early) else root
        self.root = root if root and root.has_section else None

    def is_safe(self, importer: Module, home: Module) -> bool:
        """Whether ``home`` has run to its end by the time that an import of it returns."""
        if importer is home or importer is self.root:
            return False
        return importer not in self._reachable_from(home)

    def _run_by(self, importer: Module, parts: tuple[str, ...]) -> list[Module]:
        """The module and the packages above it, less those that started before the importer."""
        prefixes = (parts[:length] for length in range(len(parts) + 1))
        fresh = (prefix for prefix in prefixes if prefix != importer.parts[: len(prefix)])
        return [self._package.by_parts[p] for p in fresh if p in self._package.by_parts]

    def _reachable_from(self, start: Module) -> set[Module]:
        if start not in self._reached:
            seen, pending = {start}, [start]
            while pending:
                fresh = self._runs[pending.pop()] - seen
                seen |= fresh
                pending += fresh
            self._reached[start] = seen
        return self._reached[start]


def _written_imports(module: Module) -> Iterator[tuple[tuple[str, ...], int]]:
    yield from module.imported_by_hand()
    for block in module.blocks:
        if block.kind == "export":
            yield (*module.folder, *block.argument.split(".")), block.line
