"""What a block says, however a formatter or an import sorter laid it out."""

from __future__ import annotations

import ast
import re
import zlib
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from stubgen.blocks import source
from stubgen.blocks.document import Block

CHECKSUM_LABEL = "# stubgen checksum:"
_CHECKSUM = re.compile(r"#[ \t]*stubgen checksum:[ \t]*([0-9a-f]{8})\s*")


def statements_of(block: Block, body: str) -> list[ast.stmt] | None:
    """The code of a body, or None if it is not Python."""
    if block.in_list:
        return source.parse_body(f"__all__ = [{body}]", "")
    return source.parse_body(body, block.indent)


def line_in_file(block: Block, line: int) -> int:
    """Where a line of `statements_of` stands."""
    return block.line + line - (2 if block.indent and not block.in_list else 0)


def normal_form(block: Block, body: str) -> Any:
    """Equal for two bodies that differ only in layout. None if the body is not Python."""
    statements = statements_of(block, body)
    try:
        return None if statements is None else _form(statements)
    except RecursionError:
        return None


def checksum(block: Block, body: str) -> str | None:
    """Of the normal form, so a formatter does not change it. None if the body is not Python."""
    form = normal_form(block, body)
    return None if form is None else _digest(form)


def module_checksum(text: str) -> str | None:
    """The same for a whole file, but the words of its comments count too."""
    form = normal_form(Block("c"), text)
    words = sorted(word for found in comments(text) for word in re.findall(r"\w+", found[0]))
    return None if form is None else _digest((form, words))


def _digest(form: Any) -> str:
    return f"{zlib.crc32(ascii(form).encode()):08x}"


def recorded_checksums(body: str) -> list[str]:
    """One as a rule. A merge may leave those of both sides."""
    return [found[1] for comment in comments(body) if (found := _CHECKSUM.fullmatch(comment[0]))]


def comments(body: str) -> Iterator[re.Match[str]]:
    """The real ones: in a string, "# noqa" is text."""
    return (found for found in source.strings_and_comments(body) if found[0][0] == "#")


def _form(node: Any) -> Any:
    """Nested tuples. Empty fields are left out, since each Python version adds some."""
    kind = type(node)
    if kind is ast.Name:
        return node.id
    if kind is ast.Constant:
        return (ascii(node.value),)
    if kind is list:
        if node and isinstance(node[0], ast.stmt):
            return _statements_form(node)
        return tuple(map(_form, node))
    if not isinstance(node, ast.AST):
        return node
    fields = ((name, getattr(node, name, None)) for name in node._fields if name != "ctx")
    return (kind.__name__, *((name, _form(value)) for name, value in fields if value))


def _statements_form(statements: list[Any]) -> tuple[Any, ...]:
    form: list[Any] = []
    for sortable, run in groupby(statements, _is_sortable_import):
        if sortable:
            form.append(tuple(sorted({name for node in run for name in _imported(node)})))
        else:
            form += map(_statement_form, run)
    return tuple(form)


def _statement_form(node: ast.stmt) -> Any:
    match node:
        case ast.Expr(ast.Constant(str(docstring))):
            return ("docstring", " ".join(docstring.split()))
        case ast.Assign([ast.Name("__all__")], ast.List(names)):
            return ("__all__", *sorted(ascii(_form(name)) for name in names))
    return _form(node)


def _is_sortable_import(node: ast.stmt) -> bool:
    if isinstance(node, ast.ImportFrom):
        return node.module != "__future__" and node.names[0].name != "*"
    return isinstance(node, ast.Import)


def _imported(node: ast.Import | ast.ImportFrom) -> list[tuple[str, str, str]]:
    module = "." * node.level + (node.module or "") if isinstance(node, ast.ImportFrom) else ""
    return [(module, alias.name, alias.asname or "") for alias in node.names]
