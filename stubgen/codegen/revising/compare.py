"""What a block means, apart from how a formatter or an import sorter laid it out."""

from __future__ import annotations

import ast
import re
import zlib
from itertools import groupby
from typing import Any

from stubgen.blocks import source
from stubgen.blocks.document import Block

# Comments that another tool acts on. They are in no syntax tree, yet a block needs them.
_PRAGMA = re.compile(r"#\s*((?:type|pyright|isort|ruff|mypy):[^#\r\n]*|noqa[^#\r\n]*)")
# A docstring, to pass over; the body "..." on a line of its own; or brackets around indented lines.
_WRAPPED = re.compile(
    r'(?m)^( *+)(?:"""(?s:.*?)"""'
    r"|(?P<stub>def [^\n#]*:)\n\1 +\.\.\.$"
    r"|(?P<head>[^\n#]*+)(?<=[(\[])\n(?P<inside>(?:\1 [^\n#]*+\n)++)\1(?=[)\]]))"
)
_CHECKSUM = re.compile(r"#[ \t]*stubgen checksum:[ \t]*([0-9a-f]{8})\s*\Z")


def indented(text: str, indent: str) -> str:
    return re.sub(r"(?m)^(?=.)", indent, text) if indent else text


def same_meaning(block: Block, text: str) -> bool:
    """Whether the block already holds what the freshly rendered text says."""
    if not block.body:
        return not text.strip()
    fresh = indented(text, block.indent)
    held = block.body.replace("\r\n", "\n")
    # Parsing both would be a third of a `check`, and most blocks are just as black left them.
    if _lines(held) == _lines(fresh) or _lines(_unwrapped(held)) == _lines(_unwrapped(fresh)):
        return True
    form = _normal_form(block, held)
    if form is None or form != _normal_form(block, fresh):
        return False
    return _pragmas(fresh) <= _pragmas(held)


def checksum(block: Block, body: str) -> str | None:
    """Of the normal form, so a formatter does not change it. None if the body is not Python."""
    form = _normal_form(block, body)
    return None if form is None else f"{zlib.crc32(ascii(form).encode()):08x}"


def checksum_comment(value: str) -> str:
    return f"# stubgen checksum: {value}\n"


def recorded_checksum(block: Block) -> str | None:
    found = _CHECKSUM.search(block.body)
    return found[1] if found else None


def _lines(text: str) -> list[str]:
    return list(filter(None, text.split("\n")))


def _unwrapped(text: str) -> str:
    """The same code with the line breaks that black most often adds taken out again."""

    def joined(found: re.Match[str]) -> str:
        if not found["head"]:
            return f"{found[1]}{found['stub']} ..." if found["stub"] else found[0]
        items = [line.strip() for line in found["inside"].split("\n")]
        inside = " ".join(items).rstrip()
        # After a single item, the comma is what makes a tuple.
        has_several = len(items) > 2 and items[0].endswith(",")
        if has_several or re.fullmatch(r"def \w+\(", found["head"]):
            inside = inside.removesuffix(",")
        return found[1] + found["head"] + inside

    return _WRAPPED.sub(joined, text)


def _pragmas(text: str) -> set[str]:
    """Those in real comments: in a string, "# noqa" is text."""
    comments = (found[0] for found in source.strings_and_comments(text) if found[0][0] == "#")
    return {"".join(pragma.split()) for comment in comments for pragma in _PRAGMA.findall(comment)}


def _normal_form(block: Block, body: str) -> Any:
    if block.in_list:
        statements = source.parse_body(f"__all__ = [\n{body}]", "")
    else:
        statements = source.parse_body(body, block.indent)
    try:
        return None if statements is None else _form(statements)
    except RecursionError:
        return None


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
