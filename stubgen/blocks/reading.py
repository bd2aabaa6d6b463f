"""Reads a Python file into a `Document`, or reports all that is wrong with its markers."""

from __future__ import annotations

import ast
import codecs
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stubgen.blocks import markers, source
from stubgen.blocks.directives import DirectiveReader
from stubgen.blocks.document import TOOL, Block, Document
from stubgen.blocks.markers import Marker, MarkerError
from stubgen.problems import Problem, StubgenError

MAX_BYTES = 32 << 20
_CONFLICT_LINE = re.compile(r"[\r\n](<{7}|>{7})(?!\S)")
_UPSTREAM_BODY = re.compile(r"\s*#\s*fmt:\s*off\b")


class UpstreamOutput(Exception):
    """The file belongs to upstream's generator. The argument is the notice to give."""


def read_document(path: Path) -> Document | None:
    """The file at an absolute path; see `parse_document`."""
    try:
        with open(path, "rb") as file:
            too_large = file.seek(0, 2) > MAX_BYTES
            file.seek(0)
            data = b"" if too_large else file.read()
    except OSError as error:
        cause = f"cannot read the file ({error.strerror})"
        raise StubgenError(Problem(path, 1, cause, "check its permissions")) from None
    if too_large:
        cause = f"the file is larger than the limit of {MAX_BYTES >> 20} MiB"
        raise StubgenError(Problem(path, 1, cause, "split it, or leave it out of the paths"))
    return parse_document(path, data)


def parse_document(path: Path, data: bytes) -> Document | None:
    """The document, or None when the file has no markers or asks to be skipped."""
    if not _may_have_markers(path, data):
        return None
    text, encoding = source.decode(path, data)
    scanner = _Scanner(path, text)
    scanner.scan()
    if scanner.skip_file or not scanner.marked:
        return None
    for block in scanner.pieces:
        if isinstance(block, Block) and _UPSTREAM_BODY.match(block.body):
            cause = f"left alone, because {block.name} holds the output of upstream's {TOOL}"
            remedy = "empty the file's blocks to hand it over, or mark it with skip-file"
            raise UpstreamOutput(Problem(path, block.line, cause, remedy))
    if conflicts := _conflicts(path, scanner.pieces):
        raise StubgenError(*conflicts)  # the marker faults are only their echo
    if scanner.problems:
        raise StubgenError(*sorted(scanner.problems))
    tree = _parse_hand_written(path, scanner.pieces)
    pieces = _with_scopes(path, scanner.pieces, tree)
    return Document(path, pieces, scanner.directives.result(), tree, data, encoding)


def holds_conflict(body: str) -> bool:
    return _CONFLICT_LINE.search("\n" + body) is not None


def _may_have_markers(path: Path, data: bytes) -> bool:
    if b"\0" in data[:4] or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        if TOOL.encode() in data.replace(b"\0", b""):
            cause = "the file is UTF-16 or UTF-32 text, which Python cannot run"
            raise StubgenError(Problem(path, 1, cause, "save it as UTF-8"))
    # Undecodable bytes count as blanks, so that a latin-1 no-break space hides no marker.
    text = data.decode("utf-8", "replace").replace("\ufffd", " ")
    return any(markers.is_meant_as_marker(found[0]) for found in markers.CANDIDATE.finditer(text))


class _Comment(NamedTuple):
    """A comment that is meant as a marker, and the place of its whole line."""

    text: str
    before: str
    start: int
    end: int

    @property
    def is_end(self) -> bool:
        try:
            return markers.parse_marker(self.text).subject == "end"
        except MarkerError:
            return False


class _Scanner:
    """Cuts the text into pieces, noting faults and going on."""

    def __init__(self, path: Path, text: str) -> None:
        self.pieces: list[str | Block] = []
        self.directives = DirectiveReader()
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
            self.directives.add(marker, self._line)

    def _begin(self, comment: _Comment, marker: Marker, after_unreadable: bool) -> None:
        if self._open and not after_unreadable:
            outer = self._open[0]
            cause = f"a block begins inside {outer.name} of line {outer.line}, which is not closed"
            self._report(self._line, cause, f"blocks do not nest, so add '# {TOOL}(end)' above")
        self._open, self._unreadable = None, True
        kind, argument = markers.parse_block_name(marker.payload)
        indent = comment.before.rpartition("\f")[2]  # a form feed restarts the column count
        block = Block(kind, argument, self._line, indent)
        self._open, self._unreadable = (block, comment), False
        first = self._first_lines.setdefault(block.name, block.line)
        if first != block.line:
            cause = f"duplicate block {block.name}, first at line {first}"
            raise MarkerError(cause, "remove one of the two")

    def _end(self, comment: _Comment, after_unreadable: bool) -> None:
        if self._open is None:
            if after_unreadable:
                return
            remedy = f"remove it, or add '# {TOOL}(begin): NAME' above it"
            raise MarkerError("stray end marker with no block to close", remedy)
        (block, begin), text = self._open, self._text
        block = block._replace(
            begin=text[begin.start : begin.end],
            body=text[begin.end : comment.start],
            end=text[comment.start : comment.end],
        )
        self.pieces += [text[self._taken : begin.start], block]
        self._open, self._taken = None, comment.end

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
        if real is None or first is None or real.start <= first.start:
            return real or first
        block, begin = self._open
        is_sound = source.parse_body(self._text[begin.end : real.start], block.indent) is not None
        return real if is_sound else first

    def _comment_at(self, offset: int, floor: int) -> _Comment:
        text = self._text
        start = max(text.rfind("\n", floor, offset) + 1, floor)
        start = max(text.rfind("\r", start, offset) + 1, start)
        line_end = source.LINE_END.search(text, offset)
        stop, end = line_end.span() if line_end else (len(text), len(text))
        return _Comment(text[offset:stop], text[start:offset], start, end)

    def _report(self, line: int, cause: str, remedy: str) -> None:
        self.problems.append(Problem(self._path, line, cause, remedy))


def _conflicts(path: Path, pieces: list[str | Block]) -> list[Problem]:
    """The merge conflicts that do not lie wholly inside one block."""
    lines = []
    line, is_open = 1, False
    for piece in pieces:
        text = piece if isinstance(piece, str) else piece.begin + piece.body + piece.end
        if isinstance(piece, str) and holds_conflict(text):
            text = _without_strings(text)
        opened = None
        for found in _CONFLICT_LINE.finditer("\n" + text):
            here = line + source.count_line_ends(text, 0, found.start())
            if found[1][0] == "<":
                opened, is_open = here, True
                continue
            if not is_open or (opened and isinstance(piece, str)):
                lines.append(opened or here)
            opened, is_open = None, False
        if opened:
            lines.append(opened)
        line += source.count_line_ends(text)
    remedy = "resolve it by hand; only a conflict wholly inside one block is regenerated"
    return [Problem(path, line, "unresolved merge conflict", remedy) for line in lines]


def _without_strings(text: str) -> str:
    kept, position = [], 0
    for found in source.strings_and_comments(text):
        kept += [text[position : found.start()], " \n" * source.count_line_ends(found[0])]
        position = found.end()
    return "".join(kept) + text[position:]


def _parse_hand_written(path: Path, pieces: list[str | Block]) -> ast.Module:
    def stand_in(block: Block) -> str:
        return f"{block.indent}pass\n" + "#\n" * (source.count_line_ends(block.body) + 1)

    try:
        return source.parse("".join(p if isinstance(p, str) else stand_in(p) for p in pieces))
    except SyntaxError as error:
        line = error.lineno or 1
        if any(isinstance(piece, Block) and piece.line == line for piece in pieces):
            raise StubgenError(_misplaced(path, line)) from None
        cause = f"the code outside the blocks is not valid Python ({error.msg})"
        remedy = "correct it, and indent each begin marker like the statements around it"
        raise StubgenError(Problem(path, line, cause, remedy)) from None


def _with_scopes(
    path: Path, pieces: list[str | Block], tree: ast.Module
) -> tuple[str | Block, ...]:
    scopes = dict(_pass_statements(tree))
    lost = [p.line for p in pieces if isinstance(p, Block) and p.line not in scopes]
    if lost:
        raise StubgenError(*(_misplaced(path, line) for line in lost))
    return tuple(p if isinstance(p, str) else p._replace(scope=scopes[p.line]) for p in pieces if p)


def _pass_statements(tree: ast.Module) -> Iterator[tuple[int, tuple[ast.stmt, ...]]]:
    pending: list[tuple[ast.AST, tuple[ast.stmt, ...]]] = [(tree, ())]
    while pending:  # not recursive, because a long elif chain is a deep tree
        node, scope = pending.pop()
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.Pass):
                yield child.lineno, scope
            elif isinstance(child, ast.stmt):
                pending.append((child, (*scope, child)))
            elif isinstance(child, ast.ExceptHandler | ast.match_case):
                pending.append((child, scope))


def _misplaced(path: Path, line: int) -> Problem:
    cause = "no statement can start where this block begins"
    return Problem(path, line, cause, "put the markers between statements, indented like them")
