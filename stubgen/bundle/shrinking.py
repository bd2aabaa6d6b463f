"""Makes the run time's source smaller for a wheel, without changing what it does.

Comments go everywhere. Docstrings and annotations stay only where a user of the public names
can meet them, in `help` or through a type checker.
"""

from __future__ import annotations

import ast
import itertools
import re
import tokenize
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

_Definition = ast.FunctionDef | ast.ClassDef


# Spaces go only beside marks that cannot join a neighbour to make another token.
_C_PARTS = re.compile(
    r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|^#.*)|\s*//.*| *([,;(){}?]|[=!]?=) *"""
)


def shrink_c(source: str) -> str:
    lines = (_C_PARTS.sub(r"\1\2", line.strip()) for line in source.splitlines())
    return "".join(f"{line}\n" for line in lines if line)


def shrink_python(sources: Mapping[str, str]) -> dict[str, str]:
    """All modules together, by their paths: one may define what another makes public."""
    trees = {path: ast.parse(source) for path, source in sources.items()}
    public = {name for path, tree in trees.items() for name in _public_names(path, tree)}
    typed = _mentioned_by(public, trees.values())
    for path, tree in trees.items():
        _strip(tree, public, typed)
        _drop_unused_imports(tree)
        _FormatStringsAsWritten(sources[path]).visit(tree)
    return {path: _text_of(tree) for path, tree in trees.items()}


def _public_names(path: str, module: ast.Module) -> list[str]:
    if path == "cdecl.py":  # which the blocks of C headers use
        return [node.name for node in module.body if isinstance(node, _Definition)]
    if path.count("/") and not path.startswith("dataclasses/"):
        return []
    for node in module.body:
        match node:
            case ast.Assign(targets=[ast.Name("__all__")]):
                return list(ast.literal_eval(node.value))
    return []


def _is_private(node: _Definition) -> bool:
    return node.name.startswith("_") and not node.name.endswith("__")


def _mentioned_by(public: set[str], modules: Iterable[ast.Module]) -> set[str]:
    """The public names, and all that their signatures, bases and decorators lead to."""
    mentions: defaultdict[str, set[str]] = defaultdict(set)
    for module in modules:
        for node in _statements(module.body):
            defined = {node.name} if isinstance(node, _Definition) else _names(node, ast.Store)
            for name in defined:
                mentions[name] |= {n for part in _interface(node) for n in _names(part, ast.Load)}
    found, pending = set[str](), list(public)
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            pending += mentions[name]
    return found


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Those of a module or class, with the branches of each `if` in its place."""
    for node in body:
        yield from _statements(node.body + node.orelse) if isinstance(node, ast.If) else [node]


def _interface(node: ast.stmt) -> list[ast.AST]:
    """The parts of a statement that give it its type."""
    if isinstance(node, ast.FunctionDef):
        parts = [*node.decorator_list, node.args, node.returns]
        return [part for part in parts if part]
    if isinstance(node, ast.ClassDef):
        members = (m for m in _statements(node.body) if not _is_private_method(m))
        return [*node.decorator_list, *node.bases, *(p for m in members for p in _interface(m))]
    return [node]


def _is_private_method(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef) and _is_private(node)


def _names(node: ast.AST, use: type[ast.expr_context]) -> set[str]:
    names = (n for n in ast.walk(node) if isinstance(n, ast.Name | ast.Attribute))
    return {n.id if isinstance(n, ast.Name) else n.attr for n in names if isinstance(n.ctx, use)}


def _strip(module: ast.Module, public: set[str], typed: set[str]) -> None:
    keep_types, keep_docs = set[ast.AST](), set[ast.AST]()
    for node in _statements(module.body):
        if isinstance(node, _Definition) and node.name in typed:
            members = _statements(node.body) if isinstance(node, ast.ClassDef) else ()
            visible = {node, *(member for member in members if not _is_private_method(member))}
            keep_types |= visible
            keep_docs |= visible if node.name in public else set()
    for part in ast.walk(module):
        # A decorator may read the annotations, as those of generated bindings do.
        if isinstance(part, ast.FunctionDef) and not (part in keep_types or _is_decorated(part)):
            part.returns = None
            for parameter in ast.walk(part.args):
                if isinstance(parameter, ast.arg):
                    parameter.annotation = None
        if isinstance(part, ast.Module | ast.If | _Definition):
            doc = ast.get_docstring(part) if isinstance(part, _Definition) else None
            part.body = [node for node in part.body if not _is_text(node)]
            if doc and part in keep_docs:
                part.body.insert(0, ast.Expr(ast.Constant(doc)))
            if not (part.body or part is module):
                part.body = [ast.Expr(ast.Constant(...))]


def _is_decorated(function: ast.FunctionDef) -> bool:
    """By anything but the standard library."""
    standard = ("property", "staticmethod", "classmethod", "functools.", "contextlib.")
    return not all(ast.unparse(each).startswith(standard) for each in function.decorator_list)


def _drop_unused_imports(module: ast.Module) -> None:
    """Those from the standard library, which only annotations may have needed."""
    used = _names(module, ast.Load)
    for node in list(module.body):
        if isinstance(node, ast.ImportFrom) and node.module in ("typing", "collections.abc"):
            node.names = [alias for alias in node.names if (alias.asname or alias.name) in used]
            if not node.names:
                module.body.remove(node)


def _is_text(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Constant(str())):
            return True
    return False


class _FormatStringsAsWritten(ast.NodeTransformer):
    """Newer Pythons would print an f-string with nested quotes, which 3.11 cannot read."""

    def __init__(self, source: str) -> None:
        self._lines = source.encode().splitlines()

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.Name:
        lines = self._lines[node.lineno - 1 : node.end_lineno]
        lines[-1] = lines[-1][: node.end_col_offset]
        lines[0] = lines[0][node.col_offset :]
        text = b" ".join(line.strip() for line in lines).decode()
        if ast.dump(ast.parse(text, mode="eval").body) != ast.dump(node):
            raise ValueError(f"line {node.lineno} holds an f-string that cannot be made one line")
        return ast.Name(text)


def _text_of(module: ast.Module) -> str:
    """With tabs, and with no blank line or space that Python can do without."""
    lines = ast.unparse(module).splitlines(keepends=True)
    tokens = list(tokenize.generate_tokens(iter(lines).__next__))
    format_strings = 0  # from 3.12 on, these come in parts
    for before, token in reversed(list(itertools.pairwise(tokens))):
        name = tokenize.tok_name[token.type]
        format_strings += (name == "FSTRING_END") - (name == "FSTRING_START")
        (row, start), (next_row, end) = before.end, token.start
        one_space = row == next_row and end == start + 1
        if name == "NL":
            lines[next_row - 1] = ""
        elif one_space and not format_strings and (_is_mark(before) or _is_mark(token)):
            lines[row - 1] = lines[row - 1][:start] + lines[row - 1][end:]
    text = "".join(lines).removesuffix("\n") + "\n" * bool(lines)
    return re.sub(r"^(    )+", lambda found: "\t" * (len(found[0]) // 4), text, flags=re.MULTILINE)


def _is_mark(token: tokenize.TokenInfo) -> bool:
    return token.type == tokenize.OP and "." not in token.string
