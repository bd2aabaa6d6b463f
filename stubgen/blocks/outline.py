"""What the hand-written part of a file defines, imports and reads."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Symbol(NamedTuple):
    """Something importable: a name in a module (dotted, perhaps relative), or the module."""

    module: str
    name: str | None = None


class HandImport(NamedTuple):
    symbol: Symbol
    alias: str
    line: int
    always: bool  # not under a condition such as TYPE_CHECKING
    runs: Symbol  # what the statement imports: `import a.b` runs `a.b` but binds `a`


class Outline(NamedTuple):
    defined: dict[str, int]  # name -> the line that first binds it, by an import too
    imports: list[HandImport]
    read: set[str]  # in quoted annotations too


def outline_of(tree: ast.Module) -> Outline:
    top_level = set(tree.body)
    imports = [
        HandImport(symbol, alias, node.lineno, node in top_level, runs)
        for node in _in_scope(tree.body)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for symbol, alias, runs in _imported(node)
    ]
    return Outline(defined_names(tree.body), imports, _read_names(tree))


def defined_names(body: Iterable[ast.stmt]) -> dict[str, int]:
    """The names that the statements bind in their own scope."""
    names: dict[str, int] = {}
    for node in _in_scope(body):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.setdefault(node.name, node.lineno)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for _, alias, _ in _imported(node):
                names.setdefault(alias, node.lineno)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.setdefault(node.id, node.lineno)
    return names


def listed_names(tree: ast.Module) -> list[str] | None:
    """The strings in a hand-written ``__all__``, or None when there is none."""
    statements = [node for node in tree.body if assigns_all(node)]
    if not statements:
        return None
    constants = (n for node in statements for n in ast.walk(node) if isinstance(n, ast.Constant))
    return [constant.value for constant in constants if isinstance(constant.value, str)]


def assigns_all(node: ast.stmt) -> bool:
    is_assignment = isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign)
    return is_assignment and "__all__" in defined_names([node])


def is_future_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.module == "__future__"


def is_docstring(node: ast.stmt) -> bool:
    constant = node.value if isinstance(node, ast.Expr) else None
    return isinstance(constant, ast.Constant) and isinstance(constant.value, str)


def first_line(node: ast.stmt) -> int:
    decorators: list[ast.expr] = getattr(node, "decorator_list", [])
    return decorators[0].lineno if decorators else node.lineno


def _in_scope(body: Iterable[ast.stmt]) -> Iterator[ast.AST]:
    """Every node, in source order, less those in a nested scope."""
    scopes = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda, ast.comprehension)
    pending: list[ast.AST] = [*reversed([*body])]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.AnnAssign) and node.value is None:
            continue  # a bare annotation binds nothing
        yield node
        if not isinstance(node, scopes):
            pending += [*ast.iter_child_nodes(node)][::-1]


def _imported(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[Symbol, str, Symbol]]:
    for item in node.names:
        if isinstance(node, ast.ImportFrom):
            symbol = Symbol("." * node.level + (node.module or ""), item.name)
            yield symbol, item.asname or item.name, symbol
        else:
            named = item.name if item.asname else item.name.partition(".")[0]
            yield Symbol(named), item.asname or named, Symbol(item.name)


def _read_names(tree: ast.Module) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        hint = getattr(node, "annotation", None) or getattr(node, "returns", None)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("cast") and node.args:
            hint = node.args[0]
        if hint:
            names.update(re.findall(r"(?<![\w.])\w+", ast.unparse(hint)))
    return names
