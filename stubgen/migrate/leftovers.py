"""Finds what is left for a person in a migrated file."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from pathlib import Path

from stubgen.blocks.document import Document
from stubgen.codegen.identifiers import last_part
from stubgen.codegen.names.files import MarkedFile
from stubgen.migrate import origins
from stubgen.problems import Problem

_REMEDIES = {
    "register_object": "name the type's library with --lib and give the class an object/ block",
    "c_class": "name the type's library with --lib and give the class an object/ block",
    "init_ffi_api": "use a global/ block, or ffi.init_ffi_api",
    "load_lib_module": 'use ffi.load_module("PACKAGE:NAME")',
    "load_lib_ctypes": 'use ffi.load_library("PACKAGE:NAME")',
}
# Members of upstream's objects that ours do not have.
_MEMBERS = {
    "__init_handle_by_constructor__": "write ffi.adopt(self, f(...))",
    "__c_ffi_init__": "write self.__ffi_init__(...)",
    "__ffi_shallow_copy__": "use copy.copy",
    "__tvm_ffi_type_info__": "use ffi.type_key or ffi.dataclasses.fields",
    "_move": "pass the object itself",
    "is_": "use same_as",
    "id_": "use __chandle__",
}


def leftovers(document: Document, bundle: Path | None) -> Iterator[Problem]:
    """``bundle`` is the package's own copy of the run time, if it has one."""
    path = document.path
    ours = MarkedFile(document).relative_name(bundle.parent.parts) if bundle else "stubgen"
    for line, name in _imports(document):
        if origins.is_upstream(name):
            cause = f"{name} is imported, so upstream's run time is still loaded"
            if name == origins.UPSTREAM:
                yield Problem(path, line, cause, f"write `from {ours} import ffi as {name}`")
            elif counterpart := origins.counterpart(name):
                module, _, last = f"{ours}.ffi.{counterpart}".rpartition(".")
                yield Problem(path, line, cause, f"import {last} from {module}")
            else:
                yield Problem(path, line, cause, _remedy(name))
        elif bundle and name.partition(".")[0] == "stubgen":
            cause = f"{name} is imported, but the package now carries its own run time"
            yield Problem(path, line, cause, f"write `from {ours} import ffi`")

    imported = origins.imported_names(document)
    for node in _outside_annotations(document.tree):
        parts = origins.dotted_parts(node) if isinstance(node, ast.expr) else []
        is_read = isinstance(getattr(node, "ctx", None), ast.Load)
        if parts and is_read and origins.is_upstream(imported.get(parts[0], "")):
            name = ".".join([imported[parts[0]], *parts[1:]])
            cause = f"{name} belongs to upstream's run time, which this package's classes have left"
            yield Problem(path, node.lineno, cause, _remedy(name))  # type: ignore[attr-defined]
        elif isinstance(node, ast.Attribute) and node.attr in _MEMBERS:
            cause = f"the generated classes have no {node.attr}"
            yield Problem(path, node.end_lineno or node.lineno, cause, _MEMBERS[node.attr])


def _remedy(name: str) -> str:
    if last_part(name) in _REMEDIES:
        return _REMEDIES[last_part(name)]
    if counterpart := origins.counterpart(name):
        return f"use ffi.{counterpart}"
    return "see the table of upstream's names in the manual, or keep it"


def _imports(document: Document) -> Iterator[tuple[int, str]]:
    for item in document.directives.imports:
        if not item.name.startswith("ffi."):
            yield item.line, item.name
    for node, items in origins.import_statements(document):
        for each in items:
            yield node.lineno, ".".join(filter(None, each.runs))


def _outside_annotations(tree: ast.Module) -> Iterator[ast.AST]:
    """Every node that runs, less the parts of a dotted name."""
    pending: list[ast.AST] = [tree]
    while pending:
        yield (node := pending.pop())
        if not (isinstance(node, ast.expr) and origins.dotted_parts(node)):
            hint = getattr(node, "annotation", None) or getattr(node, "returns", None)
            pending += [child for child in ast.iter_child_nodes(node) if child is not hint]
