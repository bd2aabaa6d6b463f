"""One Python file of the package, as it changes from step to step, and the notes about it."""

from __future__ import annotations

import ast
import difflib
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from stubgen.blocks import outline, source
from stubgen.blocks.document import TOOL, Block, Directives, Document, text_of
from stubgen.blocks.reading import is_upstream_output, parse_document
from stubgen.blocks.scanning import Scanner
from stubgen.codegen.guard import find_edit
from stubgen.codegen.names.files import MarkedFile
from stubgen.codegen.placement.arrangement import Arrangement
from stubgen.migrate.rewriting import Rewrite
from stubgen.problems import Problem, StubgenError

# Until 0.1.5, upstream's import section had another name.
_OLD_SECTION = re.compile(rb"(?m)^([ \t]*# " + TOOL.encode() + rb"\(begin\): import)(?=[ \t]*\r?$)")


class Splice(NamedTuple):
    """New lines above a line, or in place of some from there on."""

    line: int
    new: Sequence[str]
    replaced: int = 0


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
    """Its code changes through `code` and then `commit`; its markers through `splice`."""

    def __init__(self, path: Path, on_disk: bytes | None) -> None:
        self.path, self.on_disk = path, on_disk
        self.may_generate_ffi = False  # a block may define a name `ffi`, which hides the run time
        self.notes: list[Problem] = []  # for a person, at the lines of `document`
        self._load(_OLD_SECTION.sub(rb"\1-section", on_disk or b""))
        if not self.document.blocks and self.document.source != (on_disk or b""):
            self._load(on_disk or b"")  # it was no marker
        self.original = self.document
        self.was_upstreams = any(map(is_upstream_output, self.document.blocks))
        scanner = Scanner(path, "".join(self.lines))
        scanner.scan()
        self.is_skipped = scanner.skip_file

    def _load(self, data: bytes) -> None:
        self.document = read_code(self.path, data)
        self.names = MarkedFile(self.document)
        self.lines = source.split_lines(data.decode(self.document.encoding))
        self.code = Rewrite(self.document)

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

    def commit(self) -> None:
        if self.code.edits:
            self._change_to(self.code.result())

    def splice(self, splices: Iterable[Splice]) -> None:
        assert not self.code.edits, "their places would move"
        lines = [*self.lines]
        found = source.LINE_END.search("".join(lines[:1]))
        line_end = found[0] if found else "\n"
        for line, new, replaced in sorted(splices, reverse=True):
            if new and line > len(lines) > 0 and lines[-1][-1] not in "\r\n":
                lines[-1] += line_end
            lines[line - 1 : line - 1 + replaced] = [text + line_end for text in new]
        self._change_to("".join(lines))

    def add_import_section(self) -> None:
        arrangement = Arrangement(self.document)
        arrangement.add_import_section()
        self._change_to("".join(map(text_of, arrangement.result().pieces)))

    def comment_out(self, statements: Iterable[ast.stmt]) -> None:
        for node in statements:
            first = outline.first_line(node)
            indent, lines = self.indent(first), self.lines[first - 1 : node.end_lineno]
            self.code.remove(node, *(f"# {line.removeprefix(indent)}".rstrip() for line in lines))
            cause = "this declaration is now a comment, because it would hide what is generated"
            self.note(first, cause, "delete it, and give any parameter names or docs in an overlay")

    def note(self, line: int, cause: str, remedy: str) -> None:
        self.notes.append(Problem(self.path, line, cause, remedy))

    def indent(self, number: int) -> str:
        line = self.lines[number - 1]
        return line[: len(line) - len(line.lstrip(" \t"))]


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
