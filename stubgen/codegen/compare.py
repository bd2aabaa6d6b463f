"""The compare pass: finds the stale blocks, however a formatter or import sorter laid them out."""

from __future__ import annotations

import ast
import re
import zlib
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from stubgen.blocks import source
from stubgen.blocks.document import Block, Document
from stubgen.blocks.reading import holds_conflict
from stubgen.problems import Problem

# Comments that another tool acts on. They are in no syntax tree, yet a block needs them.
_PRAGMA = re.compile(r"#\s*((?:type|pyright|isort|ruff|mypy):[^#\r\n]*|noqa[^#\r\n]*)")
_CHECKSUM = re.compile(r"#[ \t]*stubgen checksum:[ \t]*([0-9a-f]{8})\s*\Z")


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


def find_stale_blocks(
    old: Sequence[Document], placed: Sequence[Document], texts: list[list[str]], checksums: bool
) -> list[Revision]:
    """Compare the files as they are with the blocks and texts that they should have."""
    # Until some block has a checksum, the lack of one is no sign of an edit.
    in_use = checksums and any(_recorded_checksum(b) for d in old for b in d.blocks)
    revisions = []
    for before, document, fresh in zip(old, placed, texts, strict=True):
        places = [(i, piece) for i, piece in enumerate(document.pieces) if isinstance(piece, Block)]
        stale, new_texts = [], {}
        for (index, block), text in zip(places, fresh, strict=True):
            wanted = checksums and text.strip() and checksum(block, indented(text, block.indent))
            if not block.line:
                stale.append(Stale(block, "is missing"))
            elif not same_meaning(block, text):
                edited = checksums and _was_edited(block, in_use)
                stale.append(Stale(block, "was edited by hand" if edited else "is stale", edited))
            elif wanted and wanted != _recorded_checksum(block):
                stale.append(Stale(block, "lacks its checksum"))
            else:
                continue
            new_texts[index] = f"{text}# stubgen checksum: {wanted}\n" if wanted else text
        kept = {block.line for _, block in places}
        for block in (block for block in before.blocks if block.line not in kept):
            edited = checksums and _was_edited(block, in_use)
            stale.append(Stale(block, "binds a type that is gone", edited))
        revisions.append(Revision(document, tuple(stale), new_texts))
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


def _was_edited(block: Block, checksums_in_use: bool) -> bool:
    recorded = _recorded_checksum(block)
    if holds_conflict(block.body) or not (recorded or checksums_in_use):
        return False
    actual = checksum(block, block.body)
    return actual is None or actual not in (recorded, checksum(block, ""))


def indented(text: str, indent: str) -> str:
    return re.sub(r"(?m)^(?=.)", indent, text) if indent else text


def same_meaning(block: Block, text: str) -> bool:
    """Whether the block already holds what the freshly rendered text says."""
    if not block.body:
        return not text.strip()
    fresh = indented(text, block.indent)
    held = block.body.replace("\r\n", "\n")
    # Where black only added blank lines, there is no need to parse.
    if _lines(held) == _lines(fresh):
        return True
    form = _normal_form(block, held)
    if form is None or form != _normal_form(block, fresh):
        return False
    return _pragmas(fresh) <= _pragmas(held)


def checksum(block: Block, body: str) -> str | None:
    """Of the normal form, so a formatter does not change it. None if the body is not Python."""
    form = _normal_form(block, body)
    return None if form is None else f"{zlib.crc32(ascii(form).encode()):08x}"


def _recorded_checksum(block: Block) -> str | None:
    found = _CHECKSUM.search(block.body)
    return found[1] if found else None


def _lines(text: str) -> list[str]:
    return list(filter(None, text.split("\n")))


def _pragmas(text: str) -> set[str]:
    """Those in real comments: in a string, "# noqa" is text."""
    comments = (found[0] for found in source.strings_and_comments(text) if found[0][0] == "#")
    return {"".join(pragma.split()) for comment in comments for pragma in _PRAGMA.findall(comment)}


def _normal_form(block: Block, body: str) -> Any:
    if block.in_list:
        statements = source.parse_body(f"__all__ = [\n{body}]", "")
    else:
        statements = source.parse_body(body, block.indent)
    try:
        return None if statements is None else _form(statements)
    except RecursionError:
        return None


def _form(node: Any) -> Any:
    """Nested tuples. Empty fields are left out, since each Python version adds some."""
    kind = type(node)
    if kind is ast.Name:
        return node.id
    if kind is ast.Constant:
        return (ascii(node.value),)
    if kind is list:
        if node and isinstance(node[0], ast.stmt):
            return _statements_form(node)
        return tuple(map(_form, node))
    if not isinstance(node, ast.AST):
        return node
    fields = ((name, getattr(node, name, None)) for name in node._fields if name != "ctx")
    return (kind.__name__, *((name, _form(value)) for name, value in fields if value))


def _statements_form(statements: list[Any]) -> tuple[Any, ...]:
    form: list[Any] = []
    for sortable, run in groupby(statements, _is_sortable_import):
        if sortable:
            form.append(tuple(sorted({name for node in run for name in _imported(node)})))
        else:
            form += map(_statement_form, run)
    return tuple(form)


def _statement_form(node: ast.stmt) -> Any:
    match node:
        case ast.Expr(ast.Constant(str(docstring))):
            return ("docstring", " ".join(docstring.split()))
        case ast.Assign([ast.Name("__all__")], ast.List(names)):
            return ("__all__", *sorted(ascii(_form(name)) for name in names))
    return _form(node)


def _is_sortable_import(node: ast.stmt) -> bool:
    if isinstance(node, ast.ImportFrom):
        return node.module != "__future__" and node.names[0].name != "*"
    return isinstance(node, ast.Import)


def _imported(node: ast.Import | ast.ImportFrom) -> list[tuple[str, str, str]]:
    module = "." * node.level + (node.module or "") if isinstance(node, ast.ImportFrom) else ""
    return [(module, alias.name, alias.asname or "") for alias in node.names]
