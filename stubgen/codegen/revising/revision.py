"""Compares rendered documents with the files, and splices fresh text into the stale blocks."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from stubgen.blocks import source
from stubgen.blocks.document import Block, Document, text_of
from stubgen.blocks.reading import holds_conflict
from stubgen.blocks.writing import Change
from stubgen.codegen.render import Rendered, render_package
from stubgen.codegen.revising import compare, formatting
from stubgen.problems import Problem, StubgenError

if TYPE_CHECKING:
    from stubgen.schema.catalog import Catalog


class Stale(NamedTuple):
    """A block that `update` would change. ``state`` completes "the block NAME ..."."""

    block: Block
    state: str
    edited: bool = False  # by hand, as its checksum shows


class Revision(NamedTuple):
    """A file that is out of date."""

    document: Document  # with the blocks that it should have
    stale: tuple[Stale, ...]
    texts: Mapping[int, str]  # index among the pieces -> what to put there, not yet formatted


def find_revisions(
    catalog: Catalog, documents: Sequence[Document], checksums: bool
) -> list[Revision]:
    """Render one package and return its files that are out of date. Black is not needed."""
    # Until some block has a checksum, the lack of one is no sign of an edit.
    in_use = checksums and any(compare.recorded_checksum(b) for d in documents for b in d.blocks)
    revisions = (
        _revision(document, rendered, checksums, in_use)
        for document, rendered in zip(documents, render_package(catalog, documents), strict=True)
    )
    return [revision for revision in revisions if revision.stale]


def hand_edits(revisions: Sequence[Revision]) -> list[Problem]:
    """The edits that writing these revisions would destroy."""
    cause = "was edited by hand (its checksum does not match)"
    remedy = "move the edit outside the markers, or discard it with `update --force`"
    return [
        Problem(document.path, block.line, f"the block {block.name} {cause}", remedy)
        for document, stale, _ in revisions
        for block, _, edited in stale
        if edited
    ]


def changes_for(revisions: Sequence[Revision], black_settings: Mapping[str, Any]) -> list[Change]:
    """The new content of each file, formatted and known to compile."""
    fragments = {
        (number, index): _fragment(revision, index)
        for number, revision in enumerate(revisions)
        for index, text in revision.texts.items()
        if text.strip() and not _block_at(revision, index).in_list
    }
    formatted = formatting.format_fragments(list(fragments.values()), black_settings)
    bodies = dict(zip(fragments, formatted, strict=True))
    changes, problems = [], list[Problem]()
    for number, revision in enumerate(revisions):
        own = {
            index: bodies.get((number, index))
            or compare.indented(text, _block_at(revision, index).indent)
            for index, text in revision.texts.items()
        }
        try:
            changes.append(_spliced(revision.document, own))
        except StubgenError as error:
            problems += error.problems
    if problems:
        raise StubgenError(*problems)
    return changes


def _revision(old: Document, rendered: Rendered, checksums: bool, in_use: bool) -> Revision:
    document = rendered.document
    places = [(i, piece) for i, piece in enumerate(document.pieces) if isinstance(piece, Block)]
    stale, texts = [], {}
    for (index, block), text in zip(places, rendered.texts, strict=True):
        wanted = None
        if checksums and text.strip():
            wanted = compare.checksum(block, compare.indented(text, block.indent))
        if not block.line:
            stale.append(Stale(block, "is missing"))
        elif not compare.same_meaning(block, text):
            edited = checksums and _was_edited(block, in_use)
            stale.append(Stale(block, "was edited by hand" if edited else "is stale", edited))
        elif wanted and wanted != compare.recorded_checksum(block):
            stale.append(Stale(block, "lacks its checksum"))
        else:
            continue
        texts[index] = text + compare.checksum_comment(wanted) if wanted else text
    kept = {block.line for _, block in places}
    for block in old.blocks:
        if block.line not in kept:
            edited = checksums and _was_edited(block, in_use)
            stale.append(Stale(block, "binds a type that is gone", edited))
    return Revision(document, tuple(stale), texts)


def _was_edited(block: Block, checksums_in_use: bool) -> bool:
    recorded = compare.recorded_checksum(block)
    if holds_conflict(block.body) or not (recorded or checksums_in_use):
        return False
    actual = compare.checksum(block, block.body)
    return actual is None or actual not in (recorded, compare.checksum(block, ""))


def _block_at(revision: Revision, index: int) -> Block:
    block = revision.document.pieces[index]
    assert isinstance(block, Block)
    return block


def _fragment(revision: Revision, index: int) -> formatting.Fragment:
    block, pieces = _block_at(revision, index), revision.document.pieces
    below = ""
    for after in range(index + 1, min(index + 3, len(pieces))):
        if after in revision.texts:
            break  # a stale block makes its own gap
        below += text_of(pieces[after])
    above_definition = formatting.starts_with_definition(below, block.indent)
    return formatting.Fragment(revision.texts[index], block.indent, above_definition)


def _spliced(document: Document, bodies: Mapping[int, str]) -> Change:
    parts: list[str] = []
    for index, piece in enumerate(document.pieces):
        if index in bodies and isinstance(piece, Block):
            body = bodies[index]
            body = formatting.opening_gap(parts, body, piece.indent) + body
            line_end = source.LINE_END.findall(piece.begin)[0]
            piece = piece._replace(body=_encodable(document, piece, body).replace("\n", line_end))
        parts.append(text_of(piece))
    _compile(document, parts)
    return Change(document.path, document.source, "".join(parts).encode(document.encoding))


def _encodable(document: Document, block: Block, body: str) -> str:
    """The body, with escapes in its strings for what the file's encoding lacks."""
    escaped = body.encode(document.encoding, "backslashreplace").decode(document.encoding)
    if escaped != body and compare.checksum(block, escaped) != compare.checksum(block, body):
        cause = f"the block {block.name} holds text that {document.encoding} cannot express"
        raise StubgenError(Problem(document.path, block.line or 1, cause, "save the file as UTF-8"))
    return escaped


def _compile(document: Document, parts: list[str]) -> None:
    """Black accepts some invalid Python, and some faults show only in the whole file."""
    text = "".join(parts)
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text, document.path, "exec", dont_inherit=True)
    except SyntaxError as error:
        line = "".join(source.split_lines(text)[(error.lineno or 1) - 1 :][:1]).strip()
        cause = f"the updated file would not compile ({error.msg}, at {line!r})"
        remedy = "correct the code around the blocks, or move the block that holds that line"
        place = _line_before_update(document, parts, error.lineno or 1)
        raise StubgenError(Problem(document.path, place, cause, remedy)) from None


def _line_before_update(document: Document, parts: list[str], line: int) -> int:
    """Where the user finds it, since the updated text is never written."""
    new_start, growth = 1, 0
    for piece, part in zip(document.pieces, parts, strict=True):
        length = source.count_line_ends(part)
        if line < new_start + length:
            return piece.line if isinstance(piece, Block) and piece.line else max(line - growth, 1)
        new_start += length
        if isinstance(piece, Block) and piece.line:
            growth = new_start - piece.line - source.count_line_ends(text_of(piece))
    return max(line - growth, 1)
