"""The generator's entry point: a catalog and one package's documents in, block texts out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from stubgen.blocks.document import Document

if TYPE_CHECKING:
    from stubgen.schema.catalog import Catalog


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
    raise NotImplementedError
