"""Reads a Python file into a `Document`, or reports all that is wrong with its markers."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from stubgen.blocks import markers, source
from stubgen.blocks.document import TOOL, Block, Directives, Document, text_of
from stubgen.blocks.scanning import Scanner
from stubgen.blocks.writing import read_within
from stubgen.problems import Problem, StubgenError, raise_any

MAX_BYTES = 32 << 20  # of a file that is only searched for markers
_CONFLICT_LINE = re.compile(r"[\r\n](<{7}|>{7})(?!\S)")
_UPSTREAM_BODY = re.compile(r"\s*#\s*fmt:\s*off\b")


class UpstreamOutput(Exception):
    """The file belongs to upstream's generator. The argument is the notice to give."""


class BrokenMarkers(StubgenError):
    """``salvaged`` is a guess at the file, good for finding more problems and never for writing."""

    def __init__(self, problems: list[Problem], salvaged: Document) -> None:
        super().__init__(*problems)
        self.salvaged = salvaged


def read_document(path: Path) -> Document | None:
    """The file at an absolute path; see `parse_document`."""
    data = read_within(path, MAX_BYTES, "split it, or leave it out of the paths")
    return parse_document(path, data)


def parse_document(path: Path, data: bytes, from_upstream: bool = False) -> Document | None:
    """The document, or None when the file has no markers or asks to be skipped.

    A file that holds the output of upstream's generator is read only with ``from_upstream``.
    """
    if not _may_have_markers(path, data):
        return None
    text, encoding = source.decode(path, data)
    scanner = Scanner(path, text)
    scanner.scan()
    if scanner.skip_file or not scanner.marked:
        return None
    for block in scanner.pieces:
        if isinstance(block, Block) and is_upstream_output(block) and not from_upstream:
            cause = f"left alone, because {block.name} holds the output of upstream's {TOOL}"
            remedy = "hand it over with `ffi-stubgen migrate`, or mark it with skip-file"
            raise UpstreamOutput(Problem(path, block.line, cause, remedy))
    raise_any(_conflicts(path, scanner.pieces))  # any marker faults only follow from these
    faults = sorted(scanner.problems)
    try:
        with source.within_limits(path, data):
            pieces, tree = _with_tree(path, [piece for piece in scanner.pieces if piece])
    except StubgenError as error:
        raise StubgenError(*(faults or error.problems)) from None
    document = Document(path, tuple(pieces), scanner.directives, tree, data, encoding)
    if faults:
        raise BrokenMarkers(faults, document)
    return document


def is_upstream_output(block: Block) -> bool:
    return _UPSTREAM_BODY.match(block.body) is not None


def holds_conflict(body: str) -> bool:
    return _CONFLICT_LINE.search("\n" + body) is not None


def _may_have_markers(path: Path, data: bytes) -> bool:
    if b"\0" in data and TOOL.encode() in data.replace(b"\0", b""):
        cause = "the file holds null bytes, as UTF-16 text does, so Python cannot run it"
        raise StubgenError(Problem(path, 1, cause, "save it as UTF-8"))
    # Undecodable bytes count as blanks, so that a latin-1 no-break space hides no marker.
    text = data.decode("utf-8", "replace").replace("\ufffd", " ")
    return any(markers.is_meant_as_marker(found[0]) for found in markers.CANDIDATE.finditer(text))


def _conflicts(path: Path, pieces: list[str | Block]) -> list[Problem]:
    """The merge conflicts that do not lie wholly inside one block."""
    lines = []
    line, is_open = 1, False
    for piece in pieces:
        text = text_of(piece)
        code = text
        if isinstance(piece, str) and holds_conflict(text):
            code = source.blank_strings_and_comments(text)
        opened = None
        for found in _CONFLICT_LINE.finditer("\n" + code):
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


def _with_tree(path: Path, pieces: list[str | Block]) -> tuple[list[str | Block], ast.Module]:
    """Parse the hand-written code, and tell each block which statements are around it."""
    blocks = {piece.line: piece for piece in pieces if isinstance(piece, Block)}
    errors = []
    for in_place_of_all in ("pass", "*(),"):  # a statement, or else items of a list
        try:
            tree = _parse_without_blocks(pieces, in_place_of_all)
            break
        except SyntaxError as failure:
            errors.append(failure)
    else:
        error = max(errors, key=lambda failure: failure.lineno or 1)
        if error.lineno in blocks:
            raise StubgenError(_misplaced(path, error.lineno or 1)) from None
        cause = f"the code outside the blocks is not valid Python ({error.msg})"
        remedy = "correct it, and indent each begin marker like the statements around it"
        raise StubgenError(Problem(path, error.lineno or 1, cause, remedy)) from None
    scopes = dict(_stand_ins(tree))
    raise_any(_misplaced(path, line) for line in blocks if line not in scopes)
    return [p if isinstance(p, str) else p._replace(scope=scopes[p.line]) for p in pieces], tree


def _parse_without_blocks(pieces: list[str | Block], in_place_of_all: str) -> ast.Module:
    def stand_in(block: Block) -> str:
        code = in_place_of_all if block.kind == "__all__" else "pass"
        return f"{block.indent}{code}\n" + "#\n" * (source.count_line_ends(text_of(block)) - 1)

    return source.parse("".join(p if isinstance(p, str) else stand_in(p) for p in pieces))


def _stand_ins(tree: ast.Module) -> Iterator[tuple[int, tuple[ast.stmt, ...]]]:
    """The line and scope of all that could stand for a block."""
    pending: list[tuple[ast.AST, tuple[ast.stmt, ...]]] = [(tree, ())]
    while pending:  # not recursive, because a long elif chain is a deep tree
        node, scope = pending.pop()
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.Pass | ast.Starred):
                yield child.lineno, scope
            elif isinstance(child, ast.stmt):
                pending.append((child, (*scope, child)))
            elif isinstance(child, ast.ExceptHandler | ast.match_case) or (
                isinstance(child, ast.List | ast.Tuple)
                and isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign)
            ):
                pending.append((child, scope))


def _misplaced(path: Path, line: int) -> Problem:
    cause = "no statement can start where this block begins"
    return Problem(path, line, cause, "put the markers between statements, indented like them")


def parse_any_file(path: Path, data: bytes, *, from_upstream: bool = False) -> Document:
    """The file as a document, whether or not it has markers. Only `migrate` reads upstream's."""
    if marked := parse_document(path, data, from_upstream=from_upstream):
        return marked
    text, encoding = source.decode(path, data)
    try:
        with source.within_limits(path, data):
            tree = source.parse(text)
    except SyntaxError as error:
        action = "move" if from_upstream else "add blocks to"
        cause = f"cannot {action} a file that is not valid Python ({error.msg})"
        raise StubgenError(Problem(path, error.lineno or 1, cause, "correct it")) from None
    return Document(path, (text,), Directives([], {}, {}, {}), tree, data, encoding)
