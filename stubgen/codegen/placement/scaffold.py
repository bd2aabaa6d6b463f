"""Lays out a package for `init`: a module for each namespace, with markers for what is unbound."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from stubgen.blocks import outline
from stubgen.blocks.document import Document, text_of
from stubgen.blocks.reading import UpstreamOutput, parse_any_file, parse_document
from stubgen.blocks.writing import read_existing
from stubgen.codegen import identifiers, literals
from stubgen.codegen.inventory import Inventory
from stubgen.codegen.placement.arrangement import Arrangement
from stubgen.problems import Problem, StubgenError
from stubgen.schema.catalog import Catalog


class _Namespace:
    """What is to be bound directly in one namespace, and the namespaces below it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.types: list[str] = []
        self.functions: list[str] = []
        self.libraries: list[str] = []  # whose exports are bound here
        self.children: dict[str, _Namespace] = {}

    def at(self, key: str) -> _Namespace:
        """The namespace of a key below this one, made on the way."""
        node = self
        for part in key[len(self.name) + bool(self.name) :].split(".")[:-1]:
            name = f"{node.name}.{part}" if node.name else part
            node = node.children.setdefault(part, _Namespace(name))
        return node


class Scaffold:
    """A package's files as they are to be: with all markers, but before the blocks are filled."""

    def __init__(
        self,
        catalog: Catalog,
        directory: Path,
        prefix: str,
        existing: Iterable[Document],
        extend: bool = True,
    ) -> None:
        """Without ``extend``, the files keep just the markers that they have."""
        self.inventory = Inventory(catalog)
        self._documents = {document.path: document for document in existing}
        self.moves: dict[Path, Path] = {}  # a package's new __init__.py -> the module that it was
        self.notices: list[Problem] = []
        marked = self._documents.values()
        self.as_read: dict[Path, bytes | None] = {d.path: d.source for d in marked}  # None: no file
        self._blocks = {block.name for document in marked for block in document.blocks}
        self._prefixes = {prefix for document in marked for prefix in document.directives.prefixes}
        self._skipped = {key for document in marked for key in document.directives.skipped}

        root, below = _Namespace(prefix), f"{prefix}." if prefix else ""
        for key in sorted(catalog.types):
            is_placed_later = catalog.types[key].is_in_source  # beside what uses it
            if key.startswith(below) and self.inventory.needs_binding(key) and not is_placed_later:
                root.at(key).types.append(key)
        for name, function in sorted(catalog.functions.items()):
            if name.startswith(below) and name not in catalog.builtin and not function.skip:
                root.at(name).functions.append(name)
        self._place_exports(root)
        pending = [(root, directory)] if extend else []
        while pending:
            pending += self._plan(*pending.pop(), root)
        self.documents = [self._documents[path] for path in sorted(self._documents)]

    def _place_exports(self, root: _Namespace) -> None:
        """Libraries that would define the same name each get a module of their own."""
        libraries = dict(self.inventory.catalog.libraries)
        bound = {name for name in libraries if f"module/{name}" in self._blocks}
        for shared in [library for library in libraries.values() if library.builds]:
            # Builds that have blocks of their own keep them.
            has_class = shared.name in bound or bound.isdisjoint(shared.builds)
            for name in shared.builds if has_class else [shared.name]:
                libraries.pop(name, None)
        defined = {
            name: {f.rename or f.name for f in x.exports} if x.location else {x.class_name}
            for name, x in libraries.items()
            if x.exports
        }
        counts = Counter(name for names in defined.values() for name in names)
        for name in sorted(defined.keys() - bound):
            clashes = any(counts[each] > 1 for each in defined[name])
            node = root.children.setdefault(name, _Namespace(name)) if clashes else root
            node.libraries.append(name)

    def _plan(
        self, node: _Namespace, stem: Path, root: _Namespace
    ) -> list[tuple[_Namespace, Path]]:
        """Settle the namespace's file, and return where its children go."""
        module, package = stem.with_name(f"{stem.name}.py"), stem / "__init__.py"
        path = origin = package if node is root or node.children or package.exists() else module
        if path == package and node is not root and not package.exists() and module.exists():
            origin = module
        try:
            if (document := self._documents.get(origin)) is None:
                self.as_read[origin] = read_existing(origin)
                document = _unmarked(origin, self.as_read[origin], node, stem)
            if extended := self._extended(document, node, node is root, path):
                self._keep(extended, origin, path)
            elif origin != path:
                cause = f"{node.name} has namespaces below it, but the file is marked skip-file"
                raise StubgenError(Problem(origin, 1, cause, f"move it to {stem.name}/__init__.py"))
        except UpstreamOutput as notice:
            raise StubgenError(*notice.args) from None
        modules = self._child_modules(node, stem, outline.defined_names(document.tree.body))
        return [*zip(node.children.values(), map(stem.joinpath, modules), strict=True)]

    def _keep(self, document: Document, origin: Path, path: Path) -> None:
        self._documents.pop(origin, None)
        self._documents[path] = document
        if origin != path:
            self.moves[path] = origin
            for item in outline.outline_of(document.tree).imports:
                if item.symbol.module.startswith("."):
                    cause = f"{origin.name} has moved here, one level down"
                    remedy = "add a dot to this relative import"
                    self.notices.append(Problem(path, item.line, cause, remedy))

    def _extended(
        self, document: Document, node: _Namespace, is_root: bool, path: Path
    ) -> Document | None:
        """The document with the markers that it lacks; None if it asks to be left alone."""
        arrangement = Arrangement(document)
        if node.children or is_root:
            arrangement.add_import_section()
        unbound = [key for key in node.types if f"object/{key}" not in self._blocks]
        unbound = [key for key in unbound if key not in self._skipped]
        if not node.name or node.name.endswith("."):  # which a prefix cannot spell
            arrangement.add_types(self.inventory, unbound)
        elif unbound and node.name not in self._prefixes:
            arrangement.add_import_section()
            arrangement.add_directive("prefix", node.name)

        loose = [name for name in node.functions if f"function/{name}" not in self._blocks]
        if loose and f"global/{node.name}" not in self._blocks:
            neighbours = self.inventory.functions_in[node.name]
            is_shared = any(item.name in self.inventory.catalog.builtin for item in neighbours)
            if is_shared or node.name.endswith("."):  # a marker drops a namespace's last dot
                for name in loose:
                    arrangement.append_block("function", name)
            else:
                arrangement.append_block("global", node.name)
        for name in node.libraries:
            arrangement.append_block("module", name)

        arranged = arrangement.result()
        if arranged is document and path in self._documents:
            return document
        text = "".join(map(text_of, arranged.pieces))
        return parse_document(path, text.encode(document.encoding))

    def _child_modules(self, node: _Namespace, folder: Path, written: Iterable[str]) -> list[str]:
        """A module gives way to a class or function of its name, unless it was there first."""
        catalog = self.inventory.catalog
        members = [catalog.types[key].rename or identifiers.last_part(key) for key in node.types]
        members += [catalog.functions[f].rename or identifiers.last_part(f) for f in node.functions]
        taken = {*map(identifiers.identifier, members), *written}
        for part in map(identifiers.identifier, node.children):
            if (folder / f"{part}.py").exists() or (folder / part / "__init__.py").exists():
                taken.discard(part)
        return identifiers.claim_all([*node.children], taken)


def _unmarked(path: Path, data: bytes | None, node: _Namespace, stem: Path) -> Document:
    """A file that is new, or that has no markers yet, ready to take markers."""
    if data is None:
        doc = f"Bindings for ``{node.name}``." if node.name else "Bindings for native libraries."
        # Names keep their C++ spelling, which ruff wants lower case in a module's.
        remark = "" if stem.name == stem.name.lower() else "# ruff: noqa: N999, RUF100\n"
        data = f"{remark}{literals.docstring(doc)}\n".encode()
    return parse_any_file(path, data)
