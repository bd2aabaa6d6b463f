"""The import sections and directives: keeps what hand-written code needs, and drops the rest."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence

from stubgen.blocks import outline
from stubgen.blocks.document import TOOL
from stubgen.codegen.identifiers import last_part
from stubgen.codegen.inventory import Inventory
from stubgen.codegen.names.files import RUNTIME, ModulePath
from stubgen.migrate import origins
from stubgen.migrate.editing import EditedFile, Splice, empty_block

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


def drop_type_maps(
    file: EditedFile, inventory: Inventory, classes: Mapping[str, str]
) -> Iterator[Splice]:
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
        yield Splice(line, skips if file.document.directives.skipped.get(key) == line else [], 1)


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
    section = empty_block("import-section")
    if opening:
        root.splice([Splice((opening[-1].end_lineno or 0) + 1, ["", *section])])
    elif body:
        root.splice([Splice(outline.first_line(body[0]), [*section, ""])])
    root.add_import_section()


def names_taken_from(files: Sequence[EditedFile]) -> set[tuple[ModulePath | None, str | None]]:
    """Each module with a name that some file imports from it."""
    return {
        (file.names.locate(item.symbol.module), item.symbol.name)
        for file in files
        for _, items in origins.import_statements(file.document)
        for item in items
    }


def settle_imports(
    file: EditedFile, taken: Collection[tuple[ModulePath | None, str | None]], run_time: str
) -> None:
    """Ask the import section for what the hand-written code reads of upstream's section."""
    used = file.names.outline.read | {*(outline.listed_names(file.document.tree) or ())}
    used |= {name for module, name in taken if module == file.names.module and name}
    if file.was_upstreams:
        file.splice(_settle_directives(file, used, run_time))

    undefined = file.names.outline.read - file.names.by_hand.keys()
    aliases = sorted(name for name in undefined if name.startswith(_ALIAS))
    directives = [_directive(f"ffi.{name.removeprefix(_ALIAS)}", name) for name in aliases]
    for name, alias, is_run in origins.section_imports(file.original):
        if alias in used - file.names.by_hand.keys() - {"TYPE_CHECKING", "annotations"}:
            directives.append(_directive(_wanted_name(name, run_time), alias, not is_run))
    has_code = any(b.kind not in ("export", "__all__") for b in file.document.blocks)
    gained = undefined - outline.outline_of(file.original.tree).read
    if directives or has_code or gained:
        file.add_import_section()
        file.splice([Splice(file.names.section_line, [*dict.fromkeys(directives)])])


def _directive(name: str, alias: str, type_checking_only: bool = False) -> str:
    """In the spelling of TVM FFI 0.1.16."""
    options = ["type_checking_only"] if type_checking_only else []
    options += [f"alias = {alias}"] if alias != last_part(name) else []
    return f"# {TOOL}(import): {name}" + (f"({', '.join(options)})" if options else "")


def _wanted_name(name: str, run_time: str) -> str:
    """What we do not have stays upstream's, and is listed for a person."""
    ours = origins.counterpart(name)
    if ours is None:
        return name
    return f"ffi.{ours}" if ours and "." not in ours else origins.below(run_time, ours)


def _settle_directives(file: EditedFile, used: Collection[str], run_time: str) -> Iterator[Splice]:
    for item in file.document.directives.imports:
        target, alias = origins.directive_target(item), origins.directive_alias(item)
        wanted = _wanted_name(target, run_time)
        if (alias in used and wanted == item.name) or not origins.is_upstream(target):
            continue
        kept = [_directive(wanted, alias, item.type_checking_only)] if alias in used else []
        for number, line in enumerate(file.lines, 1):  # upstream repeats a directive at each use
            if line.strip() == file.lines[item.line - 1].strip():
                yield Splice(number, [file.indent(number) + text for text in kept], 1)
