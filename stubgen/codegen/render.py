"""The generator's entry point: a catalog and one package's documents in, block texts out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from stubgen.blocks.document import Block, Document
from stubgen.codegen.naming.import_order import ImportOrder
from stubgen.codegen.naming.imports import CTYPES
from stubgen.codegen.naming.members import MemberNames
from stubgen.codegen.naming.module import Binding
from stubgen.codegen.naming.package import Package
from stubgen.codegen.naming.scope import Scope
from stubgen.codegen.planning.outline import Symbol
from stubgen.codegen.templates import fill
from stubgen.codegen.views import callables, classes, exports, section
from stubgen.problems import StubgenError
from stubgen.schema.catalog import Catalog
from stubgen.schema.model import ROOT


class Rendered(NamedTuple):
    """A document with the blocks that it should have, and the text of each.

    Blocks that a ``prefix`` adds stand among the pieces with line 0, their two marker lines and
    the blank lines around them; those that it removes are gone.
    """

    document: Document
    texts: tuple[str, ...]  # one for each of `document.blocks`: not indented, lines end in "\n"


def render_package(catalog: Catalog, documents: Sequence[Document]) -> list[Rendered]:
    """Render all the marked documents of one package, or one lone file, in the order given.

    Raises a StubgenError with every problem found.
    """
    if not documents:
        return []
    package = Package(catalog, documents)
    exports.name_exports(package)
    if package.problems:
        raise StubgenError(*package.problems)
    order, members = ImportOrder(package), MemberNames(package)
    scopes = [Scope(package, order, module) for module in package.modules]
    for scope in scopes:
        section.reserve_names(scope)
    return [_render_module(scope, members) for scope in scopes]


def _render_module(scope: Scope, members: MemberNames) -> Rendered:
    document, blocks = scope.module.document, scope.module.blocks
    texts = [""] * len(blocks)
    # Hand-written classes name their bases themselves, so they choose first. The imports go last.
    turns = [2 if b.kind == "import-section" else 0 if b.owner else 1 for b in blocks]
    for index in sorted(range(len(blocks)), key=turns.__getitem__):
        texts[index] = _text(scope, blocks[index], members)
    return Rendered(document, tuple(texts))


def _text(scope: Scope, block: Block, members: MemberNames) -> str:
    module = scope.module
    if block.kind == "import-section":
        return fill("import_section", section=section.import_section(scope))
    if block.kind == "object" and (alias := module.aliases.get(block.argument)):
        return _alias(scope, alias)
    if block.kind == "object":
        cls = classes.reference_class(scope, block.argument, members)
        return fill("object", cls=cls, in_class_body=block.owner is not None)
    if block.kind == "__all__":
        return fill("all", listing=exports.listing(module, block))
    if block.kind == "export":
        return fill("export", export=exports.export(module, block))
    if block.kind == "c":
        return _c_declarations(scope, block.argument)
    is_export = block.kind == "module"
    named = module.functions[block.name]
    wrappers = [callables.function(scope, item, name, is_export) for item, name in named]
    return fill("functions", wrappers=wrappers)


def _alias(scope: Scope, alias: Binding) -> str:
    key = alias.block.argument
    built_in = scope.class_of(key)
    layout = scope.ffi("ObjectHeader") if key == ROOT else f"{built_in}.Obj"
    return fill(
        "alias", name=alias.name, structure=alias.structure, built_in=built_in, layout=layout
    )


def _c_declarations(scope: Scope, name: str) -> str:
    from stubgen.codegen.views import c_block  # most packages have no use for it

    header, imports = scope.package.inventory.catalog.headers[name], scope.module.imports
    ctypes = imports.use(CTYPES) if c_block.needs_ctypes(header) else "ctypes"
    cdecl = imports.use(Symbol("stubgen.ffi", "cdecl")) if c_block.needs_cdecl(header) else "cdecl"
    return c_block.render(name, header, ctypes, cdecl)
