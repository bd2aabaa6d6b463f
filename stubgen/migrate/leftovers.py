"""Finds what is left for a person in a migrated file."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable, Iterator

from stubgen.blocks.document import Document
from stubgen.codegen.names.files import RUNTIME, MarkedFile
from stubgen.migrate import origins
from stubgen.problems import Problem

# Members of upstream's objects that ours do not have.
_MEMBERS = {
    "__c_ffi_init__": "write self.__ffi_init__(...)",
    "__ffi_shallow_copy__": "use copy.copy",
    "id_": "use __chandle__",
}


def leftovers(document: Document, run_time: str) -> Iterator[Problem]:
    """``run_time`` is how an import in the file spells ``stubgen.ffi``."""
    path = document.path
    for line, name in _imports(document):
        if origins.is_upstream(name):
            cause = f"{name} is imported, so upstream's run time is still loaded"
            yield Problem(path, line, cause, "keep it, or see upstream's names in the manual")
        elif run_time != RUNTIME and name.partition(".")[0] == "stubgen":
            cause = f"{name} is imported, but the package now carries its own run time"
            yield Problem(path, line, cause, f"write `from {run_time[:-4]} import ffi`")
    for node in ast.walk(document.tree):
        if isinstance(node, ast.Attribute) and node.attr in _MEMBERS:
            cause = f"our objects have no {node.attr}"
            yield Problem(path, node.end_lineno or node.lineno, cause, _MEMBERS[node.attr])


def packages_of_bases(documents: Iterable[Document]) -> Iterable[Problem]:
    """One note for each other package that a registered class derives from."""
    notes: dict[str, Problem] = {}
    for document in documents:
        for node in ast.walk(document.tree):
            if isinstance(node, ast.ClassDef) and (base := _foreign_parent(document, node)):
                package = base.partition(".")[0]
                cause = f"{node.name} derives from {base}, so {package} has to move too"
                remedy = f"run `migrate` on the folder of {package}, if you have not yet"
                notes.setdefault(package, Problem(document.path, node.lineno, cause, remedy))
    return notes.values()


def _imports(document: Document) -> Iterator[tuple[int, str]]:
    for item in document.directives.imports:
        yield item.line, item.name
    for node, items in origins.import_statements(document):
        for each in items:
            yield node.lineno, origins.joined(each.runs)


def _foreign_parent(document: Document, node: ast.ClassDef) -> str | None:
    """The first base of a registered class, if another package has that."""
    marks = "".join(map(ast.unparse, node.decorator_list))
    parts = origins.dotted_parts(node.bases[0]) if node.bases else []
    if not (parts and any(word in marks for word in ("register_object", "c_class", "_REG_OBJ"))):
        return None
    name = origins.imported_names(document).get(parts[0], ".")
    is_known = name.partition(".")[0] in ("ffi", "stubgen", *sys.stdlib_module_names)
    return None if is_known or MarkedFile(document).locate(name) else ".".join([name, *parts[1:]])
