"""Changes a file's code with libcst, and keeps its comments and its layout.

libcst is slow, so it is given only the files that change. What is to change is found in the
document's `ast` tree, and a node of that tree stands for libcst's node at the same place.
"""

from __future__ import annotations

import ast
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, cast

from stubgen.blocks import source
from stubgen.blocks.document import Document, text_of
from stubgen.problems import Problem, StubgenError

try:
    import libcst as cst
    from libcst.metadata import MetadataWrapper, PositionProvider
except ModuleNotFoundError:  # it is not installed with us where it would have to be compiled
    _REMEDY = "run `pip install --prefer-binary libcst`"
    raise StubgenError(Problem("ffi-stubgen", 1, "`migrate` needs libcst", _REMEDY)) from None

# Gives the changed node, or for a statement the comment lines that are to stand in its place.
Edit = Callable[[Any], cst.CSTNode | list[str]]
_Item = cst.Arg | cst.ImportAlias

_PRAGMA = re.compile(r"#\s*(noqa|type:|ty:|pyright:|pylint:)")


class Rewrite:
    """Collects edits of one document. A comment that loses its place moves above its statement."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.edits: dict[ast.stmt | ast.expr, list[Edit]] = {}

    def edit(self, node: ast.stmt | ast.expr, change: Edit) -> None:
        """The node has to be of a kind that both trees call by the same name."""
        self.edits.setdefault(node, []).append(change)

    def replace(self, node: ast.expr, code: str) -> None:
        new = cst.parse_expression(code)
        self.edit(node, lambda old: new.with_changes(lpar=old.lpar, rpar=old.rpar))

    def replace_statement(self, node: ast.stmt, code: str) -> None:
        (new,) = cst.ensure_type(cst.parse_statement(code), cst.SimpleStatementLine).body
        self.edit(node, lambda _: new)

    def remove(self, node: ast.stmt, *comments_instead: str) -> None:
        self.edit(node, lambda _: [*comments_instead])

    def remove_imported(self, node: ast.Import | ast.ImportFrom, gone: list[ast.alias]) -> None:
        if gone == node.names:
            self.remove(node)
        elif places := [node.names.index(name) for name in gone]:
            self.edit(node, lambda old: old.with_changes(names=_without(old.names, places)))

    def remove_decorators(self, node: ast.ClassDef, gone: list[ast.expr]) -> None:
        kept = [n for n, decorator in enumerate(node.decorator_list) if decorator not in gone]
        self.edit(node, lambda old: old.with_changes(decorators=[old.decorators[n] for n in kept]))

    def remove_keyword(self, node: ast.ClassDef, name: str) -> None:
        def change(old: cst.ClassDef) -> cst.ClassDef:
            items, count = [*old.bases, *old.keywords], len(old.bases)
            places = [n for n, arg in enumerate(items) if arg.keyword and arg.keyword.value == name]
            kept = _without(items, places)
            return old.with_changes(bases=kept[:count], keywords=kept[count:])

        self.edit(node, change)

    def give_base(self, node: ast.ClassDef, base: str) -> None:
        self.edit(node, lambda old: old.with_changes(bases=[cst.Arg(cst.parse_expression(base))]))

    def start_body(self, node: ast.ClassDef, comments: Sequence[str]) -> None:
        """Put comment lines first in a class, or right after its docstring."""

        def change(old: cst.ClassDef) -> cst.ClassDef:
            suite = old.body
            if isinstance(suite, cst.SimpleStatementSuite):  # `class A: pass`
                line = cst.SimpleStatementLine(suite.body, (), suite.trailing_whitespace)
                return old.with_changes(body=cst.IndentedBlock([line, *_lines(comments)]))
            if ast.get_docstring(node) is not None:
                body = [suite.body[0], *_lines(["", *comments]), *suite.body[1:]]
            else:
                body = [*_lines([*comments, ""]), *suite.body]
            return old.with_changes(body=suite.with_changes(body=body))

        self.edit(node, change)

    def result(self) -> str:
        # A block may be empty or broken, so libcst gets a string of as many lines in its place.
        # With a comma after it, that is both a statement and an item of `__all__ = [...]`.
        text, blocks = "", {}
        for piece in self._document.pieces:
            part = text_of(piece)
            if not isinstance(piece, str):
                line_ends = "".join(source.LINE_END.findall(part.strip()))
                stand_in = f'"""the block of line {piece.line}{line_ends}""",'
                blocks[stand_in] = part.strip()
                part = part.replace(part.strip(), stand_in)
            text += part
        lines = source.split_lines(text)
        edits = {_place(node, lines): changes for node, changes in self.edits.items()}
        try:
            module = cst.parse_module(text).with_changes(has_trailing_newline=text[-1] in "\r\n")
            if module.code != text:  # it drops a few odd blanks, as in `except Error :`
                pairs = itertools.zip_longest(lines, source.split_lines(module.code))
                line = next(n for n, (ours, theirs) in enumerate(pairs, 1) if ours != theirs)
                raise self._refusal(line, "it would change the spacing of this line")
            text = module.visit(_Editor(module, edits)).code
        except cst.ParserSyntaxError as error:
            raise self._refusal(error.raw_line, " ".join(error.message.split())) from None
        except RecursionError:
            raise self._refusal(1, "some code is nested too deeply") from None
        for stand_in, block in blocks.items():
            text = text.replace(stand_in, block)
        return text

    def _refusal(self, line: int, reason: str) -> StubgenError:
        cause = f"libcst cannot edit this file ({reason})"
        remedy = "write that code more plainly, as black would"
        return StubgenError(Problem(self._document.path, line, cause, remedy))


def _place(node: ast.stmt | ast.expr, lines: Sequence[str]) -> tuple[str, int, int]:
    """Two statements of a kind may end together, and two calls or attributes may start together."""
    is_statement = isinstance(node, ast.stmt)
    line = node.lineno if is_statement else node.end_lineno or node.lineno
    size = node.col_offset if is_statement else node.end_col_offset  # in bytes of UTF-8
    return type(node).__name__, line, len(lines[line - 1].encode()[:size].decode())


class _Editor(cst.CSTTransformer):
    def __init__(self, module: cst.Module, edits: dict[tuple[str, int, int], list[Edit]]) -> None:
        self._module, self._edits = module, edits
        self._spans = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
        self._instead: list[str] = []  # of statements that were just removed

    def on_visit(self, node: cst.CSTNode) -> bool:
        """Statements that hold no edit are passed over."""
        if not isinstance(node, cst.BaseStatement):
            return True
        decorators = getattr(node, "decorators", None)
        first = self._spans[decorators[0] if decorators else node].start.line
        last = self._spans[node].end.line
        return any(first <= line <= last for _, line, _ in self._edits)

    def on_leave(self, original: Any, updated: Any) -> Any:
        span = self._spans[original]
        place = span.end if isinstance(original, cst.BaseExpression) else span.start
        for change in self._edits.get((type(original).__name__, place.line, place.column), ()):
            updated = change(updated)
        match updated:
            case [*comments]:
                self._instead += comments
                updated = cst.RemoveFromParent()
            case cst.SimpleStatementLine(body=[]):
                updated = cst.RemoveFromParent()
            case cst.SimpleStatementLine(body=[*_, end]) | cst.SimpleStatementSuite(body=[*_, end]):
                updated = updated.with_deep_changes(end, semicolon=original.body[-1].semicolon)
            case cst.IndentedBlock(body=body) if all(isinstance(n, cst.EmptyLine) for n in body):
                updated = updated.with_changes(body=[*body, cst.parse_statement("pass")])
        is_edited = isinstance(original, cst.BaseStatement) and self.on_visit(original)
        return self._with_comments(original, updated) if is_edited else updated

    def _with_comments(self, original: Any, updated: Any) -> Any:
        """The statement, or what is left of it, below the comments that it has lost."""
        is_gone = isinstance(updated, cst.RemovalSentinel)
        instead, self._instead = _lines(self._instead), []
        before = self._comments([original])
        after = self._comments([*instead, *(original.leading_lines if is_gone else [updated])])
        gained = after - before  # a line that became a comment still ends with the one that it had
        lost = [c for c in (before - after).elements() if not any(g.endswith(c) for g in gained)]
        above = [*original.leading_lines, *_lines(lost), *instead]
        return cst.FlattenSentinel(above) if is_gone else updated.with_changes(leading_lines=above)

    def _comments(self, nodes: Iterable[cst.CSTNode]) -> Counter[str]:
        """All but the pragmas that follow code, as these mean nothing without it."""
        code = "".join(map(self._module.code_for_node, nodes))
        alone = {line.strip() for line in source.split_lines(code)}
        found = (each[0].rstrip() for each in source.strings_and_comments(code))
        return Counter(c for c in found if c[0] == "#" and (c in alone or not _PRAGMA.match(c)))


def _lines(comments: Iterable[str]) -> list[cst.BaseStatement]:
    """libcst prints these among statements too, which spares finding a statement to carry them."""
    lines = [cst.EmptyLine(bool(c), comment=cst.Comment(c) if c else None) for c in comments]
    return cast(list[cst.BaseStatement], lines)


def _without(items: Sequence[_Item], places: Sequence[int]) -> list[_Item]:
    """A comma holds the layout and the comments up to the next item, or to the bracket."""
    kept = [*items]
    for place in reversed(places):
        gone = kept.pop(place)
        if place == 0:
            continue
        previous = kept[place - 1]
        own, next_gap = _line_break(previous), _line_break(gone)
        if own and next_gap:
            empty_lines = [*own.empty_lines, *next_gap.empty_lines]
            gap = next_gap.with_changes(first_line=own.first_line, empty_lines=empty_lines)
            kept[place - 1] = previous.with_changes(comma=cst.Comma(whitespace_after=gap))
        elif place == len(kept) and not (own and own.first_line.comment):
            kept[place - 1] = previous.with_changes(comma=gone.comma)
    return kept


def _line_break(item: _Item) -> cst.ParenthesizedWhitespace | None:
    gap = getattr(item.comma, "whitespace_after", None)
    return gap if isinstance(gap, cst.ParenthesizedWhitespace) else None
