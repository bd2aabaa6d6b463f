"""Follows the names in a package's code to where they come from."""

from __future__ import annotations

import ast
import functools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import stubgen
from stubgen.blocks import outline, source
from stubgen.blocks.document import Document, Import
from stubgen.blocks.outline import HandImport, Symbol
from stubgen.blocks.reading import is_upstream_output
from stubgen.codegen.names.exports import tree_on_disk
from stubgen.codegen.names.files import directive_import
from stubgen.migrate.editing import EditedFile

UPSTREAM = "tvm_ffi"
ImportStatement = ast.Import | ast.ImportFrom
_DTYPE = re.compile(r"bool|(bfloat|float|u?int)\d\w*")


class ClassIn(NamedTuple):
    file: EditedFile
    node: ast.ClassDef


class Origins:
    """An origin is a class of the package, or the dotted name of something outside it."""

    def __init__(self, files: Sequence[EditedFile]) -> None:
        self._files = {file.names.module: file for file in files}
        self._imports = {file: imported_names(file.document) for file in files}

    def of(self, file: EditedFile, node: ast.expr) -> ClassIn | str | None:
        parts = dotted_parts(node)
        return self._look_up(file, parts, frozenset()) if parts else None

    def upstream_name(self, file: EditedFile, node: ast.expr) -> str:
        """The last part of the name, if the expression names something of upstream's."""
        origin = self.of(file, node)
        return origin.rpartition(".")[2] if isinstance(origin, str) and is_upstream(origin) else ""

    def _look_up(
        self, file: EditedFile, parts: Sequence[str], seen: frozenset[tuple[EditedFile, str]]
    ) -> ClassIn | str | None:
        first, *rest = parts
        if (file, first) in seen:
            return None
        seen |= {(file, first)}
        for node in module_level(file.document.tree.body):
            match node:
                case ast.ClassDef(name=name) if name == first:
                    return None if rest else ClassIn(file, node)
                case ast.Assign([ast.Name(name)], value) if name == first and dotted_parts(value):
                    return self._look_up(file, [*dotted_parts(value), *rest], seen)
        imports = self._imports[file]
        if first in imports:
            return self._follow(file, ".".join([imports[first], *rest]), seen)
        starred = [i.symbol.module for i in file.names.outline.imports if i.alias == "*"]
        starred += [f".{b.argument}" for b in file.document.blocks if b.kind == "export"]
        for module in starred:
            found = self._follow(file, _joined(Symbol(module, ".".join(parts))), seen)
            if found and (
                file.names.locate(module) or is_upstream(module) and counterpart(str(found))
            ):
                return found
        return None

    def _follow(
        self, file: EditedFile, dotted: str, seen: frozenset[tuple[EditedFile, str]]
    ) -> ClassIn | str | None:
        path = None if is_upstream(dotted) else file.names.locate(dotted)
        if path is None:
            return dotted
        for length in range(len(path) - 1, 0, -1):
            if home := self._files.get(path[:length]):
                return self._look_up(home, path[length:], seen)
        return None


def is_upstream(dotted: str) -> bool:
    return dotted.partition(".")[0] == UPSTREAM


def dotted_parts(node: ast.expr) -> list[str]:
    """``a.b.c`` as its parts; none for any other kind of expression."""
    if isinstance(node, ast.Attribute) and (outer := dotted_parts(node.value)):
        return [*outer, node.attr]
    return [node.id] if isinstance(node, ast.Name) else []


def module_level(body: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements that run in the module's own scope."""
    for node in body:
        yield node
        if isinstance(node, ast.If | ast.Try | ast.With):
            handlers = [s for handler in getattr(node, "handlers", ()) for s in handler.body]
            yield from module_level([*node.body, *getattr(node, "orelse", ()), *handlers])


def imported_names(document: Document) -> dict[str, str]:
    """The dotted name behind each name that the file imports, by hand or through markers."""
    by_hand = [item for _, items in reversed(import_statements(document)) for item in items]
    names = {alias: name for name, alias, _ in section_imports(document)}
    names |= {directive_alias(item): directive_target(item) for item in document.directives.imports}
    return names | {item.alias: _joined(item.symbol) for item in by_hand}


def import_statements(document: Document) -> list[tuple[ImportStatement, list[HandImport]]]:
    """The hand-written imports in all scopes, each with an item for each of its names."""
    nodes = (node for node in ast.walk(document.tree) if isinstance(node, ImportStatement))
    return [(node, outline.outline_of(ast.Module([node], [])).imports) for node in nodes]


def section_imports(document: Document) -> Iterator[tuple[str, str, bool]]:
    """What upstream's import section has: a dotted name, its alias, and whether it is run."""
    for block in document.blocks:
        if block.kind == "import-section" and is_upstream_output(block):
            body = source.parse_body(block.body, block.indent) or []
            for item in outline.outline_of(ast.Module(body, [])).imports:
                yield _joined(item.symbol), item.alias, item.always


def directive_alias(item: Import) -> str:
    return directive_import(item.name, item.alias)[1]


def directive_target(item: Import) -> str:
    """To upstream, ``ffi.X`` is its own package. Here it is the run time, if that has an X."""
    if item.name.startswith("ffi.") and item.name[4:] not in run_time_names(""):
        return f"{UPSTREAM}.{item.name[4:]}"
    return _joined(directive_import(item.name, item.alias)[0])


def _joined(symbol: Symbol) -> str:
    dot = "" if symbol.module.endswith(".") else "."
    return f"{symbol.module}{dot}{symbol.name}" if symbol.name else symbol.module


def counterpart(dotted: str) -> str | None:
    """What the run time has for one of upstream's names, as a name below ``ffi``."""
    _, first, second, *_ = *dotted.split("."), "", ""
    if second in run_time_names(first):
        return f"{first}.{second}"
    name = second if second and (first == "core" or run_time_names(first)) else first
    is_ours = run_time_names(name) or name in run_time_names("") or _DTYPE.fullmatch(name)
    return name if name and is_ours else None


@functools.cache
def run_time_names(submodule: str) -> frozenset[str]:
    """A module's ``__all__``. It is read from the source, as the generator imports no run time."""
    stem = Path(stubgen.__file__).parent / "ffi" / submodule
    for path in (stem / "__init__.py", stem.with_suffix(".py")):
        if submodule == submodule.lower() and path.is_file():  # macOS finds module.py for Module
            return frozenset(outline.listed_names(tree_on_disk(path)) or ())
    return frozenset()
