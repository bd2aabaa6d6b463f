"""Adds blocks to a document and removes them, leaving its hand-written text as it is."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from stubgen.blocks import outline, source
from stubgen.blocks.document import TOOL, Block, Document, Kind
from stubgen.codegen.inventory import Inventory
from stubgen.problems import Problem, StubgenError

_END_OF_FILE = 1 << 62


class Arrangement:
    """Pending changes to one document. Places are lines of the file as it was read."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._added: dict[int, list[str | Block]] = {}
        self._removed: set[int] = set()
        self._has_section = any(block.kind == "import-section" for block in document.blocks)
        found = source.LINE_END.search(document.source[:4096].decode("latin-1"))
        self._line_end = found[0] if found else "\n"

    def remove(self, block: Block) -> None:
        self._removed.add(block.line)

    def add_import_section(self) -> None:
        if not self._has_section:
            self._has_section = True
            self._add(section_line(self._document), "import-section")

    def add_types(self, inventory: Inventory, keys: list[str]) -> None:
        """Each goes above its first descendant, or else after the last type."""
        if not keys:
            return
        self.add_import_section()
        blocks = self._document.blocks
        sections = [_line_after(block) for block in blocks if block.kind == "import-section"]
        objects = [block for block in blocks if block.kind == "object"]
        first = _line_after_imports(self._document, *sections)
        last = max([first, *map(_line_after, objects)])
        # An enum of the sources comes first, so that a default can name an entry.
        enums = sorted(key for key in keys if inventory.types[key].is_in_source)
        above = dict.fromkeys(enums, first)
        for block in objects:
            if not block.scope and inventory.has_type(block.argument):
                for ancestor in inventory.ancestors(block.argument):
                    above.setdefault(ancestor, block.line)
        for key in [*enums, *inventory.parents_first({*keys} - {*enums})]:
            self._add(above.get(key, last), "object", key)

    def append_block(self, kind: Kind, argument: str) -> None:
        self.add_import_section()
        self._add(_END_OF_FILE, kind, argument)

    def add_directive(self, subject: str, payload: str) -> None:
        sections = (block for block in self._document.blocks if block.kind == "import-section")
        line = next((block.line for block in sections), section_line(self._document))
        self._check_spelling(payload)
        text = f"# {TOOL}({subject}): {payload}{self._line_end}"
        self._added.setdefault(line, []).insert(0, text)

    def result(self) -> Document:
        if not (self._added or self._removed):
            return self._document
        pending = sorted(self._added.items(), reverse=True)
        pieces: list[str | Block] = []
        for line, piece in (*self._numbered(), (_END_OF_FILE, "")):
            while pending and pending[-1][0] <= line:
                for added in pending.pop()[1]:
                    self._space_before(added, pieces)
                    pieces.append(added)
                if isinstance(piece, Block) or piece.strip():
                    self._space_before(piece, pieces)
            if isinstance(piece, Block) and piece.line in self._removed:
                while pieces and isinstance(pieces[-1], str) and not pieces[-1].strip():
                    pieces.pop()
            elif piece:
                pieces.append(piece)
        return self._document._replace(pieces=tuple(pieces))

    def _add(self, line: int, kind: Kind, argument: str = "") -> None:
        block = Block(kind, argument)
        self._check_spelling(argument)
        begin, end = f"# {TOOL}(begin): {block.name}", f"# {TOOL}(end)"
        block = block._replace(begin=begin + self._line_end, end=end + self._line_end)
        self._added.setdefault(line, []).append(block)

    def _check_spelling(self, name: str) -> None:
        if not name.isprintable() or name != name.strip() or "#" in name:
            cause = f"a marker cannot spell the name {name!r}"
            remedy = "rename it in the library, or skip it in an overlay"
            raise StubgenError(Problem(self._document.path, 1, cause, remedy))

    def _numbered(self) -> Iterator[tuple[int, str | Block]]:
        line = 1
        for piece in self._document.pieces:
            for part in source.split_lines(piece) if isinstance(piece, str) else [piece]:
                yield line, part
                line += 1 if isinstance(part, str) else source.count_line_ends(part.body) + 2

    def _space_before(self, piece: str | Block, pieces: list[str | Block]) -> None:
        """End the last line, and leave the blank lines that black wants above the piece."""
        if not pieces:
            return
        tail = "".join(part if isinstance(part, str) else part.end for part in pieces[-3:])
        is_code = isinstance(piece, Block) and piece.kind != "import-section"
        is_code |= isinstance(piece, str) and not piece.startswith("#")
        follows_directive = isinstance(pieces[-1], str) and pieces[-1].startswith(f"# {TOOL}")
        wanted = 3 if is_code else 1 if follows_directive else 2
        present = source.count_line_ends(tail, len(tail.rstrip()))
        pieces += [self._line_end] * (wanted - present)


def section_line(document: Document) -> int:
    """The line of the import section, or the line above which one would be added."""
    sections = (b.line for b in document.blocks if b.kind == "import-section" and b.line)
    return next(sections, 0) or _line_after_imports(document)


def _line_after(block: Block) -> int:
    """The line after the block, or after the hand-written statement that holds it."""
    line = block.line + source.count_line_ends(block.body) + 2
    if not block.scope:
        return line
    # The tree has one line for a block, so a statement that ends in a block ends later.
    return max(line, (block.scope[0].end_lineno or 0) + 1)


def _line_after_imports(document: Document, start: int = 1) -> int:
    """The line after the docstring, imports and prefix directives that come next."""
    line, limit = start, _END_OF_FILE
    for node in document.tree.body:
        if node.lineno < start:
            continue
        if not (outline.is_docstring(node) or isinstance(node, ast.Import | ast.ImportFrom)):
            limit = outline.first_line(node)
            break
        line = (node.end_lineno or node.lineno) + 1
    directives = [*document.directives.prefixes.values(), *document.directives.skipped.values()]
    line = max([line, *(number + 1 for number in directives if number < limit)])
    return limit if line == 1 else line  # a shebang, a coding line and a licence stay on top
