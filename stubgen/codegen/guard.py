"""Finds what somebody typed inside a block, before the block is rewritten or removed.

The block's checksum decides. Where it has none, or a merge has mixed two versions of it, the
shapes of its statements do.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from stubgen.blocks import normal_form, source
from stubgen.blocks.document import Block, Document
from stubgen.blocks.reading import holds_conflict
from stubgen.codegen.shapes import Shapes

# The generator writes such comments, and so do the tools that they address.
_FOR_A_TOOL = re.compile(
    r"#\s*(?:noqa\b|(?:type|ty|pyright|mypy|ruff|isort|fmt|pylint|pragma):"
    r"|stubgen checksum:\s*\w*\s*$)"
)
_CONFLICT_MARK = re.compile(r"([<|=>])\1{6}(?!\S)")


class Edit(NamedTuple):
    """``state`` completes "the block NAME ..."."""

    line: int
    state: str


def find_edit(document: Document, block: Block, fresh: str) -> Edit | None:
    """The first edit that would be lost if ``fresh`` took the place of the block's body."""
    if not block.body.strip():
        return None
    is_merged = holds_conflict(block.body)
    # Git cuts by lines, so one side of a conflict may be no Python through nobody's fault.
    versions = [_side(block.body, mark) for mark in "<="] if is_merged else [block.body]
    parsed = [(body, normal_form.statements_of(block, body)) for body in versions]
    readable = [(body, statements) for body, statements in parsed if statements is not None]
    if not readable:
        return Edit(block.line, "was edited by hand, and is not valid Python")

    recorded = normal_form.recorded_checksums(block.body)
    for body, statements in readable:
        actual = normal_form.checksum(block, body)
        # Code that has come to say the right thing, as after a merge, loses nothing.
        if statements and actual not in (*recorded, normal_form.checksum(block, fresh)):
            if line := Shapes(document, block, fresh).first_typed_line(statements):
                return Edit(normal_form.line_in_file(block, line), "was edited by hand here")
            if len(recorded) == 1 and not is_merged:
                return Edit(block.line, "was edited by hand (its checksum does not match)")
        for comment in normal_form.comments(body):
            # A second `#` may start somebody's reason for the first.
            if not all(map(_FOR_A_TOOL.match, re.findall("#[^#]*", comment[0]))):
                line = block.line + 1 + source.count_line_ends(body, 0, comment.start())
                return Edit(line, "was edited by hand (this comment would be lost)")
    return None


def _side(body: str, opening: str) -> str:
    """One side of each conflict: the part below this mark. The other lines become blank."""
    lines, part = [], ">"
    for line in source.split_lines(body):
        mark = _CONFLICT_MARK.match(line)
        # Outside a conflict, a row of "=" is the underline of a heading in a docstring.
        if mark and (part != ">" or mark[1] == "<"):
            line, part = "\n", mark[1]
        lines.append(line if part in (opening, ">") else "\n")
    return "".join(lines)
