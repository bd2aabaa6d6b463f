"""One Python file of the package, as it changes from step to step, and the notes about it."""

from __future__ import annotations

import ast
import difflib
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from stubgen.blocks import source
from stubgen.blocks.document import TOOL, Block, text_of
from stubgen.blocks.reading import is_upstream_output, parse_any_file
from stubgen.blocks.scanning import Scanner
from stubgen.codegen.guard import find_edit
from stubgen.codegen.names.files import MarkedFile
from stubgen.codegen.placement.arrangement import Arrangement
from stubgen.problems import Problem

# Until 0.1.5, upstream's import section had another name.
_OLD_SECTION = re.compile(rb"(?m)^([ \t]*# " + TOOL.encode() + rb"\(begin\): import)(?=[ \t]*\r?$)")
_MARKER = rb"^[ \t]*# " + TOOL.encode()
_OBJECT_BLOCK = re.compile(
    rb"(?ms)%b\(begin\): (object/\S+)[ \t]*\r?\n(\s*# fmt: off.*?)%b\(end\)[^\n]*\n?"
    % (_MARKER, _MARKER)
)


class Splice(NamedTuple):
    """New lines above a line, or in place of some from there on."""

    line: int
    new: Sequence[str]
    replaced: int = 0


class Replacement(NamedTuple):
    """New code in place of a statement or an expression."""

    node: ast.stmt | ast.expr
    code: str


class EditedFile:
    """Its code changes through `replace`, and its markers through `splice`."""

    def __init__(self, path: Path, on_disk: bytes | None) -> None:
        self.path, self.on_disk = path, on_disk
        self.may_generate_ffi = False  # a block may define a name `ffi`, which hides the run time
        self.notes: list[Problem] = []  # for a person, at the lines of `document`
        self._load(_without_twins(_OLD_SECTION.sub(rb"\1-section", on_disk or b"")))
        if not self.document.blocks and _OLD_SECTION.search(on_disk or b""):
            self._load(on_disk or b"")  # it was no marker
        self.original = self.document
        self.was_upstreams = any(map(is_upstream_output, self.document.blocks))
        scanner = Scanner(path, "".join(self.lines))
        scanner.scan()
        self.is_skipped = scanner.skip_file

    def _load(self, data: bytes) -> None:
        self.document = parse_any_file(self.path, data, from_upstream=True)
        self.names = MarkedFile(self.document)
        self.lines = source.split_lines(data.decode(self.document.encoding))

    def _change_to(self, text: str) -> None:
        data = text.encode(self.document.encoding)
        if data != self.document.source:
            self.notes = moved(self.notes, self.document.source, data)
            self._load(data)

    def typed_into_blocks(self) -> Iterator[Problem]:
        """What would be lost with upstream's output. The names in ``__all__`` are carried over."""
        for block in self.document.blocks if self.was_upstreams else ():
            is_carried_over = block.kind == "__all__"
            if not is_carried_over and (edit := find_edit(self.document, block, "")):
                cause = f"the block {block.name} {edit.state}"
                yield Problem(self.path, edit.line, cause, "move the edit outside the markers")

    def _span(self, node: ast.stmt | ast.expr) -> slice:
        def offset(line: int, size: int) -> int:  # `ast` counts columns in bytes of UTF-8
            column = len(self.lines[line - 1].encode()[:size].decode())
            return sum(map(len, self.lines[: line - 1])) + column

        end = offset(node.end_lineno or 0, node.end_col_offset or 0)
        return slice(offset(node.lineno, node.col_offset), end)

    def code_of(self, node: ast.stmt) -> str:
        return "".join(self.lines)[self._span(node)]

    def separator(self, node: ast.stmt) -> str:
        """What goes between statements that stand in place of this one."""
        indent = self.indent(node.lineno)
        starts_line = len(indent) == node.col_offset
        return self._line_end + indent if starts_line else "; "

    @property
    def _line_end(self) -> str:
        found = source.LINE_END.search("".join(self.lines[:1]))
        return found[0] if found else "\n"

    def replace(self, replacements: Iterable[Replacement]) -> None:
        text = "".join(self.lines)
        spans = [(self._span(node), code) for node, code in replacements]
        for span, code in sorted(spans, key=lambda pair: -pair[0].start):
            text = text[: span.start] + code + text[span.stop :]
        self._change_to(text)

    def splice(self, splices: Iterable[Splice]) -> None:
        lines, line_end = [*self.lines], self._line_end
        for line, new, replaced in sorted(splices, reverse=True):
            if new and line > len(lines) > 0 and lines[-1][-1] not in "\r\n":
                lines[-1] += line_end
            lines[line - 1 : line - 1 + replaced] = [text + line_end for text in new]
        self._change_to("".join(lines))

    def add_import_section(self) -> None:
        arrangement = Arrangement(self.document)
        arrangement.add_import_section()
        self._change_to("".join(map(text_of, arrangement.result().pieces)))

    def note(self, line: int, cause: str, remedy: str) -> None:
        self.notes.append(Problem(self.path, line, cause, remedy))

    def indent(self, number: int) -> str:
        line = self.lines[number - 1]
        return line[: len(line) - len(line.lstrip(" \t"))]


def _without_twins(data: bytes) -> bytes:
    """Two of upstream's blocks for one type would be an error. Their classes work without markers."""
    names = [found[1] for found in _OBJECT_BLOCK.finditer(data)]
    return _OBJECT_BLOCK.sub(lambda found: found[2 if names.count(found[1]) > 1 else 0], data)


def line_after(block: Block) -> int:
    return block.line + source.count_line_ends(block.body) + 2


def empty_block(name: str) -> list[str]:
    return [f"# {TOOL}(begin): {name}", f"# {TOOL}(end)"]


def moved(problems: Sequence[Problem], before: bytes, after: bytes) -> list[Problem]:
    """The problems at the lines of `after` that correspond to their lines in `before`."""
    if not problems:
        return []
    old, new = before.splitlines(), after.splitlines()
    changes = difflib.SequenceMatcher(None, old, new).get_opcodes()

    def new_index(index: int) -> int:
        for kind, start, end, new_start, new_end in changes:
            if start <= index < end and kind == "equal":
                return new_start + index - start
            if start <= index < end:
                closest = difflib.get_close_matches(old[index], new[new_start:new_end], 1, 0)
                return new.index(closest[0], new_start) if closest else new_start
        return index

    return [problem._replace(line=new_index(problem.line - 1) + 1) for problem in problems]
