"""Keeps the imports that hand-written code needs, and drops those that only served upstream."""

from __future__ import annotations

import ast
import copy
import re
from collections.abc import Collection, Mapping, Sequence

from stubgen.blocks import outline
from stubgen.blocks.document import TOOL
from stubgen.codegen.identifiers import last_part
from stubgen.codegen.inventory import Inventory
from stubgen.codegen.names.files import RUNTIME, ModulePath
from stubgen.migrate import origins
from stubgen.migrate.editing import EditedFile, empty_block, import_directive, last_line

_ALIAS = "_stubgen_"  # before a name of the run time, in a file that has a use for `ffi`


def run_time_name(file: EditedFile, name: str) -> str:
    """How code in the file names something of the run time, wherever the package has that.

    The import section supplies the name, so that no hand-written line says where the run time is.
    """
    names = file.names
    imported = origins.imported_names(file.document).get("ffi", "")
    if imported == RUNTIME or imported.endswith("_stubgen.ffi"):
        return f"ffi.{name}"
    from_star = "*" in names.by_hand and "ffi" in names.outline.read
    is_taken = imported or "ffi" in names.taken or from_star or file.may_generate_ffi
    return f"{_ALIAS}{name}" if is_taken else f"ffi.{name}"


def move_type_maps(file: EditedFile, inventory: Inventory, classes: Mapping[str, str]) -> None:
    """``classes`` gives the name of the package's class for a type key."""
    for key, (name, line) in file.document.directives.type_map.items():
        is_own_class = classes.get(key) == last_part(name)
        is_upstreams = origins.is_upstream(name) or name.startswith("ffi.")
        is_known = key in inventory.types or inventory.mentions(key)
        if is_known and not (is_own_class or is_upstreams):
            continue
        if not (is_own_class or is_upstreams):
            cause = f"the type map of {key!r} is gone, since the libraries use no such type key"
            file.note(line, cause, "map a type key instead, if the annotations need it")
        skips = [f"{file.indent(line)}# {TOOL}(object): {key}(skip)"]
        file.replace_lines(line, line, *skips * (file.document.directives.skipped.get(key) == line))


def share_from_root(root: EditedFile, edited: Sequence[EditedFile]) -> None:
    """Start the package's ``__init__.py`` with an import section, if modules below need one.

    They then share one index of classes, and look for an installed library in the top folder.
    """
    is_needed = root in edited or any(file.path.parent != root.path.parent for file in edited)
    if root.names.has_section or not is_needed:
        return
    body = root.document.tree.body
    opening = [node for node in body[:1] if outline.is_docstring(node)]
    opening += filter(outline.is_future_import, body)
    if opening:
        root.insert(last_line(opening[-1]) + 1, "", *empty_block("import-section"))
    elif body:
        root.insert(outline.first_line(body[0]), *empty_block("import-section"), "")
    root.add_import_section()


def names_taken_from(files: Sequence[EditedFile]) -> set[tuple[ModulePath | None, str | None]]:
    """Each module with a name that some file imports from it."""
    return {
        (file.names.locate("." * node.level + (node.module or "")), item.name)
        for file in files
        for node in ast.walk(file.document.tree)
        if isinstance(node, ast.ImportFrom)
        for item in node.names
    }


def settle_imports(
    file: EditedFile, taken: Collection[tuple[ModulePath | None, str | None]]
) -> None:
    """Run after the edits of the code are committed, when it is known what that still reads."""
    used = file.names.outline.read | {*(outline.listed_names(file.document.tree) or ())}
    used |= {name for module, name in taken if module == file.names.module and name}
    if (file.names.module, "*") not in taken:
        _remove_imports(file, outline.outline_of(file.original.tree).read - used)
    if file.was_upstreams:
        _settle_directives(file, used)
    file.commit()

    undefined = file.names.outline.read - file.names.by_hand.keys()
    aliases = sorted(name for name in undefined if name.startswith(_ALIAS))
    directives = [import_directive(f"ffi.{name.removeprefix(_ALIAS)}", name) for name in aliases]
    for name, alias, is_run in origins.section_imports(file.original):
        if alias in used - file.names.by_hand.keys() - {"TYPE_CHECKING", "annotations"}:
            ours = origins.counterpart(name) if origins.is_upstream(name) and not is_run else None
            name = f"ffi.{last_part(ours)}" if ours and _is_top_level(ours) else name
            directives.append(import_directive(name, alias, not is_run))
    has_code = any(b.kind not in ("export", "__all__") for b in file.document.blocks)
    gained = undefined - outline.outline_of(file.original.tree).read
    if directives or has_code or gained:
        file.add_import_section()
        file.insert(file.names.section_line, *dict.fromkeys(directives))
        file.commit()


def _is_top_level(name: str) -> bool:
    return last_part(name) in origins.run_time_names("")


def _settle_directives(file: EditedFile, used: Collection[str]) -> None:
    for item in file.document.directives.imports:
        target, alias = origins.directive_target(item), origins.directive_alias(item)
        if not origins.is_upstream(target):
            continue
        ours = origins.counterpart(target) if item.type_checking_only else None
        name = f"ffi.{last_part(ours)}" if ours and _is_top_level(ours) else target
        kept = [import_directive(name, alias, item.type_checking_only)] if alias in used else []
        if kept and name == item.name:
            continue
        for line in _repeats(file, item.line):
            file.replace_lines(line, line, *(file.indent(line) + text for text in kept))


def _repeats(file: EditedFile, first: int) -> list[int]:
    """The lines that say the same as this one. Upstream repeats a directive at each use."""
    lines = file.document.source.decode(file.document.encoding)
    wanted = file.line(first).strip()
    return [n for n, text in enumerate(re.split(r"\r\n|\r|\n", lines), 1) if text.strip() == wanted]


def _remove_imports(file: EditedFile, unused: Collection[str]) -> None:
    """Only imports of upstream's package go, and only those whose last use was just removed."""
    whole: list[ast.stmt] = []
    for node in ast.walk(file.document.tree) if unused else ():
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        bound = outline.outline_of(ast.Module([node], [])).imports
        gone = [
            name
            for name, item in zip(node.names, bound, strict=True)
            if item.alias in unused and origins.is_upstream(item.symbol.module)
        ]
        if len(gone) == len(node.names):
            whole.append(node)
        elif all(map(file.has_own_lines, gone)):
            for name in gone:
                file.remove_lines(name.lineno, last_line(name))
        else:
            shorter = copy.copy(node)
            shorter.names = [name for name in node.names if name not in gone]
            file.replace_node(node, ast.unparse(shorter))
    if whole:
        file.remove_statements(whole)
