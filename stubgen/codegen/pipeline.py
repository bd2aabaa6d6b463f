"""The generator's passes, in their order. Each uses only what those before it returned."""

from __future__ import annotations

from collections.abc import Sequence

from stubgen.blocks.document import Document
from stubgen.codegen import compare, imports, placement, templates, types
from stubgen.codegen.inventory import Inventory
from stubgen.codegen.names import Names
from stubgen.config import NO_SETTINGS, PackageSettings
from stubgen.problems import Problem, raise_any
from stubgen.schema.catalog import Catalog


def find_revisions(
    catalog: Catalog,
    documents: Sequence[Document],
    checksums: bool,
    settings: PackageSettings = NO_SETTINGS,
) -> list[compare.Revision]:
    """Generate one package, or one lone file, and return the files that are out of date.

    Only a command that writes or shows the new text needs the last pass, `formatting.changes_for`.
    """
    if not documents:
        return []
    names = settle_names(catalog, documents)
    views = types.describe_blocks(names, settings.tensor_kind)
    views = imports.resolve_references(names, views, settings)
    texts = [[*map(templates.fill, of_file)] for of_file in views]
    placed = [file.document for file in names.files]
    return compare.find_stale_blocks(documents, placed, texts, checksums)


def settle_names(catalog: Catalog, documents: Sequence[Document]) -> Names:
    """The first three passes. They raise every problem with the markers; the rest cannot fail."""
    problems: list[Problem] = []
    inventory = Inventory(catalog)
    placed = placement.place_blocks(inventory, documents, problems)
    names = Names(inventory, placed, problems)
    raise_any(problems)
    return names
