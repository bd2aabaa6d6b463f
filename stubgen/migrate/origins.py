"""The names that a package's code takes from upstream, and their counterparts in the run time."""

from __future__ import annotations

import ast
import functools
import re
from collections.abc import Iterator
from pathlib import Path

import stubgen
from stubgen.blocks import outline, source
from stubgen.blocks.document import Document, Import
from stubgen.blocks.outline import HandImport, Symbol
from stubgen.blocks.reading import is_upstream_output
from stubgen.codegen.names.exports import tree_on_disk
from stubgen.codegen.names.files import directive_import

UPSTREAM = "tvm_ffi"
_JIT = "tvm_ffi_orcjit"
_IN_CORE = ("_dtype", "_ffi_api", "_optional_torch_c_dlpack")  # upstream's private modules
ImportStatement = ast.Import | ast.ImportFrom
_DTYPE = re.compile(r"bool|(bfloat|float|u?int)\d\w*")


def is_upstream(dotted: str) -> bool:
    return dotted.partition(".")[0] in (UPSTREAM, _JIT)


def dotted_parts(node: ast.expr) -> list[str]:
    """``a.b.c`` as its parts; none for any other kind of expression."""
    if isinstance(node, ast.Attribute) and (outer := dotted_parts(node.value)):
        return [*outer, node.attr]
    return [node.id] if isinstance(node, ast.Name) else []


def imported_names(document: Document) -> dict[str, str]:
    """The dotted name behind each name that the file imports, by hand or through markers."""
    by_hand = [item for _, items in reversed(import_statements(document)) for item in items]
    names = {alias: name for name, alias, _ in section_imports(document)}
    names |= {directive_alias(item): directive_target(item) for item in document.directives.imports}
    return names | {item.alias: joined(item.symbol) for item in by_hand}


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
                yield joined(item.symbol), item.alias, item.always


def directive_alias(item: Import) -> str:
    return directive_import(item.name, item.alias)[1]


def directive_target(item: Import) -> str:
    """To upstream, ``ffi.X`` is its own package. Here it is the run time, if that has an X."""
    if item.name.startswith("ffi.") and item.name[4:] not in run_time_names(""):
        return f"{UPSTREAM}.{item.name[4:]}"
    return joined(directive_import(item.name, item.alias)[0])


def joined(symbol: Symbol) -> str:
    dot = "" if symbol.module.endswith(".") else "."
    return f"{symbol.module}{dot}{symbol.name}" if symbol.name else symbol.module


def below(module: str, name: str) -> str:
    return ".".join(filter(None, (module, name)))


def counterpart(dotted: str) -> str | None:
    """What the run time has for something that is imported from upstream, below ``ffi``."""
    if not is_upstream(dotted):
        return None
    top, *parts = dotted.split(".")
    parts = ["orcjit", *parts] if top == _JIT else parts
    parts[:1] = ["core"] if parts and parts[0] in _IN_CORE else parts[:1]
    match parts:
        case []:
            is_ours = True
        case [name]:
            is_ours = name == "*" or bool(_source_of(name)) or _has("", name)
        case [module, name]:
            is_ours = bool(_source_of(module)) and (name == "*" or _has(module, name))
        case _:
            is_ours = False
    return ".".join(parts) if is_ours else None


def uses_of_module(document: Document, item: HandImport) -> tuple[set[ast.Name], set[ast.Name]]:
    """Where code reads an imported module for something that ours has, and for something else."""
    module = counterpart(joined(item.symbol))
    if module is None or not _source_of(module):
        return set(), set()
    uses, lacking = set[ast.Name](), set[ast.Name]()
    for node in ast.walk(document.tree):
        first, *rest = (isinstance(node, ast.expr) and dotted_parts(node)) or [""]
        if first == item.alias:
            (name,) = (each for each in ast.walk(node) if isinstance(each, ast.Name))
            owner, _, last = below(module, ".".join(rest)).rpartition(".")
            is_lacking = rest and _source_of(owner) and not _has(owner, last)
            (lacking if is_lacking else uses).add(name)
    return uses - lacking, lacking


def _has(module: str, name: str) -> bool:
    is_dtype = not module and _DTYPE.fullmatch(name)
    return bool(is_dtype) or name in ("__file__", "__name__", *run_time_names(module))


@functools.cache
def _source_of(module: str) -> Path | None:
    """The file of a public module. It is read, as the generator imports no run time."""
    stem = Path(stubgen.__file__).parent / "ffi" / module
    paths = (stem / "__init__.py", stem.with_suffix(".py"))
    is_public = module in ("", "dataclasses", "structural") or not stem.is_dir()
    is_named = module == module.lower() and "." not in module  # macOS finds module.py for Module
    return next(filter(Path.is_file, paths), None) if is_public and is_named else None


@functools.cache
def run_time_names(module: str) -> frozenset[str]:
    """All that a public module defines or imports."""
    path = _source_of(module)
    return frozenset(outline.defined_names(tree_on_disk(path).body) if path else ())
