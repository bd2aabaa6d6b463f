"""A marked Python file as verbatim text, generated blocks and directives."""

from __future__ import annotations

import ast
from pathlib import Path
from typing import Literal, NamedTuple

TOOL = "tvm-ffi-stubgen"

Kind = Literal["import-section", "__all__", "object", "global", "function", "module", "export", "c"]


class Block(NamedTuple):
    """A pair of markers and what lies between them.

    ``Block(kind, argument)`` is a module-level block that is not in the file yet: its line is 0.
    """

    kind: Kind
    argument: str = ""  # what follows the slash, less upstream's "@module"
    line: int = 0  # of the begin marker
    indent: str = ""
    body: str = ""  # as in the file, with its indentation and line ends
    begin: str = ""  # the two marker lines, verbatim
    end: str = ""
    scope: tuple[ast.stmt, ...] = ()  # the hand-written statements around it, outermost first

    @property
    def name(self) -> str:
        """The block as its begin marker spells it, such as ``object/ir.Expr``."""
        if self.kind in ("import-section", "__all__"):
            return self.kind
        return f"{self.kind}/{self.argument}"

    @property
    def owner(self) -> ast.ClassDef | None:
        """The hand-written class whose body holds the block."""
        if self.scope and isinstance(self.scope[-1], ast.ClassDef):
            return self.scope[-1]
        return None

    @property
    def in_list(self) -> bool:
        """Whether it holds items of a hand-written ``__all__ = [...]``, not statements."""
        assignments = (ast.Assign, ast.AnnAssign, ast.AugAssign)
        return bool(self.scope) and isinstance(self.scope[-1], assignments)


class Import(NamedTuple):
    """An import that hand-written code needs. ``name`` is a module or ``module.attribute``."""

    name: str
    type_checking_only: bool = False
    alias: str | None = None
    line: int = 0


class MappedType(NamedTuple):
    """The dotted name of the Python type that stands for a type key."""

    name: str
    line: int = 0


class Directives(NamedTuple):
    """The one-line markers of a file, whichever way they were spelt."""

    imports: list[Import]
    type_map: dict[str, MappedType]
    prefixes: dict[str, int]  # namespace, without a final dot -> line
    skipped: dict[str, int]  # type key that the prefixes leave out -> line


class Document(NamedTuple):
    """A marked file. Its pieces, in order, are all of its text."""

    path: Path  # absolute
    pieces: tuple[str | Block, ...]
    directives: Directives
    tree: ast.Module  # the hand-written code, with `pass` (in a list, `*()`) for each block
    source: bytes
    encoding: str  # "utf-8-sig" when the file starts with a BOM

    @property
    def blocks(self) -> list[Block]:
        return [piece for piece in self.pieces if isinstance(piece, Block)]

    @property
    def prefix_line(self) -> int:
        """Where to report a block that is not in the file yet: at the directive for it."""
        return min(self.directives.prefixes.values(), default=1)


def text_of(piece: str | Block) -> str:
    return piece if isinstance(piece, str) else piece.begin + piece.body + piece.end
