"""One Python file of the package, and edits to it that leave every other byte as it is."""

from __future__ import annotations

import ast
import difflib
import functools
import itertools
import re
from pathlib import Path
from typing import NamedTuple

from stubgen.blocks import outline, source
from stubgen.blocks.document import TOOL, Block, Directives, Document, text_of
from stubgen.blocks.reading import is_upstream_output, parse_document
from stubgen.blocks.scanning import Scanner
from stubgen.codegen.names.files import MarkedFile
from stubgen.codegen.placement.arrangement import Arrangement
from stubgen.problems import Problem, StubgenError

# Until 0.1.5, upstream's import section had another name.
_OLD_SECTION = re.compile(rb"(?m)^([ \t]*# " + TOOL.encode() + rb"\(begin\): import)(?=[ \t]*\r?$)")
_PRAGMA = re.compile(r"#\s*(noqa|type:|ty:|pyright:|pylint:)")


class Note(NamedTuple):
    """Something for a person, and the content of the file that its line refers to."""

    problem: Problem
    content: bytes


def read_code(path: Path, data: bytes) -> Document:
    """The file as a document, whether or not it has markers, and whichever tool filled them."""
    if marked := parse_document(path, data, from_upstream=True):
        return marked
    text, encoding = source.decode(path, data)
    try:
        with source.within_limits(path, data):
            tree = source.parse(text)
    except SyntaxError as error:
        cause = f"the file is not valid Python ({error.msg})"
        raise StubgenError(Problem(path, error.lineno or 1, cause, "correct it")) from None
    return Document(path, (text,), Directives([], {}, {}, {}), tree, data, encoding)


class EditedFile:
    """Edits are collected against `document`, and `commit` makes the next document of them."""

    def __init__(self, path: Path, on_disk: bytes | None) -> None:
        self.path, self.on_disk = path, on_disk
        self.may_generate_ffi = False  # a block may define a name `ffi`, which hides the run time
        self.notes: list[Note] = []
        self._load(on_disk or b"", is_first=True)
        self.original = self.document
        self.was_upstreams = any(map(is_upstream_output, self.document.blocks))
        scanner = Scanner(path, self._text)
        scanner.scan()
        self.is_skipped = scanner.skip_file
        found = source.LINE_END.search(self._text)
        self._line_end = found[0] if found else "\n"

    def _load(self, data: bytes, is_first: bool = False) -> None:
        renamed = _OLD_SECTION.sub(rb"\1-section", data) if is_first else data
        self.document = read_code(self.path, renamed)
        if is_first and renamed != data and not self.document.blocks:  # it was no marker
            self.document = read_code(self.path, data)
        self.names = MarkedFile(self.document)
        self._text = "".join(map(text_of, self.document.pieces))
        self._lines = source.split_lines(self._text)
        self._starts = [0, *itertools.accumulate(map(len, self._lines))]
        self._edits: dict[tuple[int, int, str], None] = {}

    def commit(self) -> None:
        if not self._edits:
            return
        parts, position = [], 0
        for start, end, text in sorted(self._edits, key=lambda edit: edit[:2]):
            assert start >= position, f"overlapping edits in {self.path}"
            parts += [self._text[position:start], text]
            position = end
        content = "".join([*parts, self._text[position:]]).encode(self.document.encoding)
        self.notes = [Note(self._shifted(note), content) for note in self.notes]
        self._load(content)

    def _shifted(self, note: Note) -> Problem:
        """The note at the line that it has once the pending edits are made."""
        problem = moved(note.problem, note.content, self.document.source)
        gained = sum(
            source.count_line_ends(text) - source.count_line_ends(self._text, start, end)
            for start, end, text in self._edits
            if end <= self._starts[problem.line - 1]
        )
        return problem._replace(line=problem.line + gained)

    def add_import_section(self) -> None:
        self.commit()
        arrangement = Arrangement(self.document)
        arrangement.add_import_section()
        text = "".join(map(text_of, arrangement.result().pieces))
        self._load(text.encode(self.document.encoding))

    def note(self, line: int, cause: str, remedy: str) -> None:
        self.notes.append(Note(Problem(self.path, line, cause, remedy), self.document.source))

    def line(self, number: int) -> str:
        return self._lines[number - 1]

    def indent(self, number: int) -> str:
        line = self.line(number)
        return line[: len(line) - len(line.lstrip(" \t"))]

    def start(self, node: ast.AST) -> int:
        return self._offset(node.lineno, node.col_offset)  # type: ignore[attr-defined]

    def end(self, node: ast.AST) -> int:
        return self._offset(node.end_lineno, node.end_col_offset)  # type: ignore[attr-defined]

    def _offset(self, line: int, column: int) -> int:
        """The parser counts columns in bytes of UTF-8."""
        return self._starts[line - 1] + len(self.line(line).encode()[:column].decode())

    def search(self, pattern: str, node: ast.AST) -> re.Match[str]:
        """A match that has to be there, from the start of the node on."""
        found = re.compile(pattern).search(self._text, self.start(node))
        assert found is not None
        return found

    def replace(self, start: int, end: int, text: str) -> None:
        self._edits[start, end, text.replace("\n", self._line_end)] = None

    def replace_node(self, node: ast.expr | ast.stmt, text: str) -> None:
        """Comments inside the node move above it."""
        if self._comments(self.start(node), self.end(node), node.lineno):
            line = self._opening_line(node.lineno)
            self.insert(line, *self._comments(self.start(node), self.end(node), line))
        self.replace(self.start(node), self.end(node), text)

    def _opening_line(self, line: int) -> int:
        """The nearest line, at or above this one, that does not continue the line before it."""
        for node in ast.walk(self.document.tree):
            is_compound = "body" in node._fields or "cases" in node._fields
            if not isinstance(node, ast.stmt) or is_compound:
                continue
            if node.lineno < line <= last_line(node):
                return self._opening_line(node.lineno)
        return line

    def replace_lines(self, first: int, last: int, *lines: str) -> None:
        start, end = self._starts[first - 1], self._starts[last]
        lacks_end = start == len(self._text) and not self._text.endswith(("\n", "\r"))
        opening = "\n" if lacks_end and self._text and lines else ""
        self.replace(start, end, opening + "".join(f"{line}\n" for line in lines))

    def insert(self, above: int, *lines: str) -> None:
        self.replace_lines(above, above - 1, *lines)

    def remove_lines(self, first: int, last: int, *instead: str) -> None:
        """Remove code, but not the comments among it."""
        comments = self._comments(self._starts[first - 1], self._starts[last], first)
        self.replace_lines(first, last, *comments, *instead)

    def _comments(self, start: int, end: int, line: int) -> list[str]:
        found = (each[0] for each in source.strings_and_comments(self._text[start:end]))
        return [self.indent(line) + c for c in found if c[0] == "#" and not _PRAGMA.match(c)]

    def has_own_lines(self, node: ast.stmt | ast.alias) -> bool:
        before = self._text[self._starts[node.lineno - 1] : self.start(node)]
        after = self._text[self.end(node) : self._starts[last_line(node)]]
        return not before.strip() and not after.partition("#")[0].strip().strip(",")

    def remove_statements(self, nodes: list[ast.stmt], keep_as_comments: bool = False) -> None:
        """Take statements out of the code. `pass` is left where Python needs one."""
        suites = (
            getattr(parent, field, None)
            for parent in ast.walk(self.document.tree)
            for field in ("body", "orelse", "finalbody")
            if not isinstance(parent, ast.Module)
        )
        emptied = [s[-1] for s in suites if isinstance(s, list) and s and {*s} <= {*nodes}]
        for node in nodes:
            first, last = outline.first_line(node), last_line(node)
            indent = self.indent(first)
            filler = [f"{indent}pass"] if node in emptied else []
            kept = [
                f"{indent}# {self.line(n).removeprefix(indent)}" for n in range(first, last + 1)
            ]
            kept = [line.rstrip() for line in kept] if keep_as_comments else []
            if not self.has_own_lines(node):
                self.insert(self._opening_line(first), *kept)
                self.replace_node(node, "pass")
            elif kept:
                self.replace_lines(first, last, *kept, *filler)
            else:
                self.remove_lines(first, last, *filler)


def last_line(node: ast.stmt | ast.expr | ast.alias) -> int:
    return node.end_lineno or node.lineno


def end_marker_line(block: Block) -> int:
    return block.line + source.count_line_ends(block.body) + 1


def empty_block(name: str, indent: str = "") -> list[str]:
    return [f"{indent}# {TOOL}(begin): {name}", f"{indent}# {TOOL}(end)"]


def import_directive(name: str, alias: str, type_checking_only: bool = False) -> str:
    """In the spelling of TVM FFI 0.1.16."""
    options = ["type_checking_only"] if type_checking_only else []
    options += [f"alias = {alias}"] if alias != name.rpartition(".")[2] else []
    return f"# {TOOL}(import): {name}" + (f"({', '.join(options)})" if options else "")


def moved(problem: Problem, before: bytes, after: bytes) -> Problem:
    """The problem at the line of `after` that corresponds to its line in `before`."""
    for kind, start, end, new_start, new_end in _differences(before, after):
        if start < problem.line <= end:
            line = new_end - (end - problem.line) if kind == "equal" else new_start + 1
            return problem._replace(line=line)
    return problem


@functools.lru_cache(maxsize=4)
def _differences(before: bytes, after: bytes) -> list[tuple[str, int, int, int, int]]:
    return [*difflib.SequenceMatcher(None, before.splitlines(), after.splitlines()).get_opcodes()]
