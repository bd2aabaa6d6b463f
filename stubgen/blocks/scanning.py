"""Cuts a file's text into verbatim pieces and blocks."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from stubgen.blocks import markers, source
from stubgen.blocks.directives import add_directive
from stubgen.blocks.document import TOOL, Block, Directives
from stubgen.blocks.markers import Marker, MarkerError
from stubgen.problems import Problem


class _Comment(NamedTuple):
    """A comment that is meant as a marker, and the place of its whole line."""

    text: str
    before: str
    start: int
    end: int


class Scanner:
    """Notes each fault and goes on, so that one run reports them all."""

    def __init__(self, path: Path, text: str) -> None:
        self.pieces: list[str | Block] = []
        self.directives = Directives([], {}, {}, {})
        self.problems: list[Problem] = []
        self.marked = self.skip_file = False
        self._path, self._text = path, text
        self._line, self._counted = 1, 0  # the line at an offset; offsets only grow
        self._taken = 0  # how much of the text is in the pieces
        self._open: tuple[Block, _Comment] | None = None
        self._first_lines: dict[str, int] = {}
        self._unreadable = False  # whether the last marker was, and so may have been a begin or end

    def scan(self) -> None:
        position = 0
        while comment := self._next_in_block(position) if self._open else self._next(position):
            self.marked = True
            self._line += source.count_line_ends(self._text, self._counted, comment.start)
            self._counted, position = comment.start, comment.end
            try:
                self._take(comment)
            except MarkerError as error:
                self._report(self._line, *error.args)
        if self._open and not self._unreadable:
            block = self._open[0]
            remedy = f"add '# {TOOL}(end)' after its last line"
            self._report(block.line, f"the block {block.name} is never closed", remedy)
        self._close(len(self._text), len(self._text))
        self.pieces.append(self._text[self._taken :])

    def _take(self, comment: _Comment) -> None:
        after_unreadable, self._unreadable = self._unreadable, True
        marker = markers.parse_marker(comment.text)
        if comment.before.strip():
            raise MarkerError("the marker follows code", "put it on a line of its own")
        self._unreadable = False
        if marker.subject == "begin":
            self._begin(comment, marker, after_unreadable)
        elif marker.subject == "end":
            self._end(comment, after_unreadable)
        elif marker.subject == "skip-file":
            self.skip_file = True
        elif self._open:
            cause = f"the {marker.subject} directive is inside the block {self._open[0].name}"
            raise MarkerError(cause, "move it out, or close the block above it")
        else:
            add_directive(self.directives, marker, self._line)

    def _begin(self, comment: _Comment, marker: Marker, after_unreadable: bool) -> None:
        if self._open and not after_unreadable:
            outer = self._open[0]
            cause = f"a block begins inside {outer.name} of line {outer.line}, which is not closed"
            self._report(self._line, cause, f"blocks do not nest, so add '# {TOOL}(end)' above")
        self._close(comment.start, comment.start)
        self._unreadable = True
        kind, argument = markers.parse_block_name(marker.payload)
        indent = comment.before.rpartition("\f")[2]  # a form feed restarts the column count
        block = Block(kind, argument, self._line, indent)
        self._open, self._unreadable = (block, comment), False
        first = self._first_lines.setdefault(block.name, block.line)
        if first != block.line:
            cause = f"duplicate block {block.name}, first at line {first}"
            raise MarkerError(cause, "remove one of the two")

    def _end(self, comment: _Comment, after_unreadable: bool) -> None:
        if self._open is None and not after_unreadable:
            remedy = f"remove it, or add '# {TOOL}(begin): NAME' above it"
            raise MarkerError("stray end marker with no block to close", remedy)
        self._close(comment.start, comment.end)

    def _close(self, end_marker: int, after: int) -> None:
        if self._open is None:
            return
        (block, begin), text = self._open, self._text
        block = block._replace(
            begin=text[begin.start : begin.end],
            body=text[begin.end : end_marker],
            end=text[end_marker:after],
        )
        is_duplicate = self._first_lines[block.name] != block.line
        blank = "\n" * source.count_line_ends(text, begin.start, after)
        self.pieces += [text[self._taken : begin.start], blank if is_duplicate else block]
        self._open, self._taken = None, after

    def _next(self, position: int) -> _Comment | None:
        """The next marker that is a real comment."""
        for found in source.strings_and_comments(self._text, position):
            if markers.is_meant_as_marker(found[0]):
                return self._comment_at(found.start(), position)
        return None

    def _next_in_block(self, position: int) -> _Comment | None:
        """The same, though the body may be broken so that its quotes mean nothing."""
        assert self._open is not None
        candidates = markers.CANDIDATE.finditer(self._text, position)
        lines = (self._comment_at(found.start(), position) for found in candidates)
        first = next(
            (c for c in lines if markers.is_meant_as_marker(c.text) and not c.before.strip()), None
        )
        real = self._next(position)
        if first is None or (real and real.start <= first.start):
            return real
        block, begin = self._open
        body = self._text[begin.end : real.start if real else None]
        return first if source.parse_body(body, block.indent) is None else real

    def _comment_at(self, offset: int, floor: int) -> _Comment:
        text = self._text
        start = max(text.rfind("\n", floor, offset) + 1, floor)
        start = max(text.rfind("\r", start, offset) + 1, start)
        line_end = source.LINE_END.search(text, offset)
        stop, end = line_end.span() if line_end else (len(text), len(text))
        return _Comment(text[offset:stop], text[start:offset], start, end)

    def _report(self, line: int, cause: str, remedy: str) -> None:
        self.problems.append(Problem(self._path, line, cause, remedy))
