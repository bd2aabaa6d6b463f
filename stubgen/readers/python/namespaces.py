"""Python files as scopes: what each module, class and function binds. Nothing is run."""

from __future__ import annotations

import ast
import os
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from stubgen.problems import Problem, StubgenError

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_CLOSED = (*_DEFINITIONS, *_COMPREHENSIONS, ast.Name, ast.Constant)  # no more of this scope inside
_BINDING = (ast.stmt, ast.Name, ast.ExceptHandler, ast.pattern)


class Import(NamedTuple):
    """A name that an import binds: a module or, with `member`, something in it."""

    level: int
    module: str
    member: str | None = None


class Binding(NamedTuple):
    line: int
    value: ast.AST | Import | None  # None where the text does not say, as for a loop variable


class Scope:
    """A module, class or function, without the definitions nested in it."""

    def __init__(self, node: ast.AST, path: Path, parent: Scope | None = None) -> None:
        self.node, self.path, self.parent = node, path, parent
        self.nodes = list(_own_nodes(getattr(node, "body", [])))
        self.bindings: dict[str, list[Binding]] = {}
        self.star_imports: list[Import] = []
        self._children: dict[ast.AST, Scope] = {}
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            for argument in ast.walk(node.args):
                if isinstance(argument, ast.arg):
                    self._bind(argument.arg, node.lineno, None)
        self._collect_bindings()

    def child(self, definition: ast.AST) -> Scope:
        if definition not in self._children:
            self._children[definition] = Scope(definition, self.path, self)
        return self._children[definition]

    def descendants(self) -> Iterator[Scope]:
        """The classes and functions in this scope, at any depth."""
        for node in self.nodes:
            if isinstance(node, ast.ClassDef | ast.FunctionDef):
                yield self.child(node)
                yield from self.child(node).descendants()

    def _bind(self, name: str, line: int, value: ast.AST | Import | None) -> None:
        self.bindings.setdefault(name, []).append(Binding(line, value))

    def _collect_bindings(self) -> None:
        nodes = [node for node in self.nodes if isinstance(node, _BINDING) and not _is_read(node)]
        assigned = {target: value for node in nodes for target, value in assignments(node)}
        declared = {n.target for n in nodes if isinstance(n, ast.AnnAssign) and not n.value}
        for node in nodes:
            match node:
                case ast.Name(name) if node not in declared:
                    self._bind(name, node.lineno, assigned.get(node))
                case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                    self._bind(name, node.lineno, node)
                case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
                    self._bind(name, node.lineno, None)
                case ast.MatchStar(str(name)) | ast.MatchMapping(rest=str(name)):
                    self._bind(name, node.lineno, None)
                case ast.Import(aliases):
                    for alias in aliases:
                        module = alias.name if alias.asname else alias.name.partition(".")[0]
                        self._bind(alias.asname or module, node.lineno, Import(0, module))
                case ast.ImportFrom(source, [ast.alias("*")], level):
                    self.star_imports.append(Import(level, source or ""))
                case ast.ImportFrom(source, aliases, level):
                    for alias in aliases:
                        imported = Import(level, source or "", alias.name)
                        self._bind(alias.asname or alias.name, node.lineno, imported)


def assignments(node: ast.AST) -> list[tuple[ast.expr, ast.expr]]:
    """The targets of a plain assignment, each with the value."""
    match node:
        case ast.Assign(targets, value):
            return [(target, value) for target in targets]
        case ast.AnnAssign(target, _, ast.expr() as value):
            return [(target, value)]
    return []


def last_name(node: ast.AST) -> str:
    """The ``c`` of ``c`` or of ``a.b.c``."""
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


def _is_read(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)


def _own_nodes(body: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """All that runs in the scope itself. What only type checkers see does not."""
    pending = list(body)[::-1]
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, ast.If) and last_name(node.test) == "TYPE_CHECKING":
            pending += reversed(node.orelse)
        elif not isinstance(node, _CLOSED):
            pending += reversed(list(ast.iter_child_nodes(node)))


class Modules:
    """Finds and parses files by the rules of imports, each once."""

    def __init__(self, files: Iterable[Path]) -> None:
        self.files = list(dict.fromkeys(Path(os.path.abspath(file)) for file in files))
        self._roots = list(dict.fromkeys(map(_import_root, self.files)))
        self._parsed: dict[Path, Scope] = {}

    def read(self, path: Path) -> Scope:
        if path not in self._parsed:
            self._parsed[path] = Scope(_parse(path), path)
        return self._parsed[path]

    def find(self, importer: Path, level: int, name: str) -> Path | None:
        """The file of a module, or the folder of a package that has no ``__init__.py``."""
        if level:
            folders = list(importer.parents)[level - 1 : level]
        elif name.partition(".")[0] == "tvm_ffi":
            return None  # its functions are known by name, also where it lies beside the package
        else:
            folders = [_import_root(importer), *self._roots]
        places = (module_at(folder.joinpath(*name.split("."))) for folder in folders)
        return next(filter(None, places), None)


def module_at(place: Path) -> Path | None:
    """The module whose path, short of ``.py`` or ``/__init__.py``, is this."""
    for path in (place / "__init__.py", Path(f"{place}.py")):
        if os.path.isfile(path):
            return path
    return place if os.path.isdir(place) else None


def _import_root(file: Path) -> Path:
    """The folder that holds the file's outermost package."""
    is_package = (os.path.isfile(folder / "__init__.py") for folder in file.parents)
    return next((f for f, inside in zip(file.parents, is_package, strict=True) if not inside), file)


def _parse(path: Path) -> ast.Module:
    line, remedy = 1, "correct it, or leave it out of the sources"
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(path.read_bytes())
    except OSError as error:
        cause, remedy = f"cannot read the file: {error.strerror}", "check the path"
    except SyntaxError as error:
        line, cause = error.lineno or 1, f"this Python cannot parse the file: {error.msg}"
    except ValueError as error:
        cause = f"the file is not Python source: {error}"
    except (RecursionError, MemoryError):
        cause = "the file is nested too deeply to parse"
    raise StubgenError(Problem(path, line, cause, remedy))
