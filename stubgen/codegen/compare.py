"""The compare pass: finds the stale blocks, and the hand edits that rewriting them would destroy."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from stubgen.blocks.document import Block, Document
from stubgen.blocks.normal_form import (
    CHECKSUM_LABEL,
    checksum,
    comments,
    normal_form,
    recorded_checksums,
)
from stubgen.codegen.guard import Edit, find_edit
from stubgen.problems import Problem

# Comments that another tool acts on. They are in no syntax tree, yet a block needs them.
_PRAGMA = re.compile(r"#\s*((?:type|pyright|isort|ruff|mypy):[^#\r\n]*|noqa[^#\r\n]*)")


class Stale(NamedTuple):
    """A block that `update` would change. ``state`` completes "the block NAME ..."."""

    block: Block
    state: str
    edit: Edit | None = None

    def problem(self, document: Document) -> Problem:
        line, state = self.edit or (self.block.line or document.prefix_line, self.state)
        remedy = "run `ffi-stubgen update`"
        if self.edit:
            remedy = "move the edit outside the markers, or discard it with `update --force`"
        return Problem(document.path, line, f"the block {self.block.name} {state}", remedy)


class Revision(NamedTuple):
    """A file that is out of date."""

    document: Document  # with the blocks that it should have
    stale: tuple[Stale, ...]
    texts: Mapping[int, str]  # index among the pieces -> what to put there, not yet formatted


def find_stale_blocks(
    old: Sequence[Document], placed: Sequence[Document], texts: list[list[str]], checksums: bool
) -> list[Revision]:
    """Compare the files as they are with the blocks and texts that they should have."""
    revisions = []
    for before, document, fresh in zip(old, placed, texts, strict=True):
        places = [(i, piece) for i, piece in enumerate(document.pieces) if isinstance(piece, Block)]
        stale, new_texts = [], {}
        for (index, block), text in zip(places, fresh, strict=True):
            body = indented(text, block.indent)
            wanted = checksum(block, body) if checksums and text.strip() else None
            if state := _state(block, text, wanted):
                stale.append(Stale(block, state, find_edit(before, block, body)))
                new_texts[index] = f"{text}{CHECKSUM_LABEL} {wanted}\n" if wanted else text
        kept = {block.line for _, block in places}
        for block in (block for block in before.blocks if block.line not in kept):
            stale.append(Stale(block, "binds a type that is gone", find_edit(before, block, "")))
        revisions.append(Revision(document, tuple(stale), new_texts))
    return [revision for revision in revisions if revision.stale]


def hand_edits(revisions: Sequence[Revision]) -> list[Problem]:
    """The edits that writing these revisions would destroy."""
    return [one.problem(document) for document, stale, _ in revisions for one in stale if one.edit]


def _state(block: Block, text: str, wanted_checksum: str | None) -> str:
    """Why the block has to be rewritten; nothing if it does not."""
    if not block.line:
        return "is missing"
    if not same_meaning(block, text):
        return "is stale"
    recorded = recorded_checksums(block.body)
    if wanted_checksum:
        return "" if recorded == [wanted_checksum] else "lacks its checksum"
    return "has a checksum that it should not have" if recorded else ""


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
    form = normal_form(block, held)
    if form is None or form != normal_form(block, fresh):
        return False
    return _pragmas(fresh) <= _pragmas(held)


def _lines(text: str) -> list[str]:
    lines = list(filter(None, text.split("\n")))
    return lines[:-1] if lines and recorded_checksums(lines[-1]) else lines


def _pragmas(text: str) -> set[str]:
    found = (pragma for comment in comments(text) for pragma in _PRAGMA.findall(comment[0]))
    return {"".join(pragma.split()) for pragma in found}
