"""The imports pass: spells each reference in the views, and so decides the import sections."""

from __future__ import annotations

from pathlib import Path

from stubgen.blocks import outline
from stubgen.blocks.outline import Symbol
from stubgen.codegen import identifiers, literals
from stubgen.codegen.imports.order import ImportOrder
from stubgen.codegen.imports.references import Resolver
from stubgen.codegen.imports.table import spellings
from stubgen.codegen.names import Names
from stubgen.codegen.names.files import MarkedFile
from stubgen.codegen.types.code import View, ffi, typing

_ON_DEMAND = {"ffi": ffi(""), "TYPE_CHECKING": typing("TYPE_CHECKING")}
_ANNOTATED_BLOCKS = ("object", "global", "function", "module")


def resolve_references(
    names: Names, views: list[list[View]], runtime: Path | None
) -> list[list[View]]:
    """The views with text in place of all code, and with the import sections filled in."""
    order, result = ImportOrder(names), []
    runtime_module = runtime.parent.parts + (runtime.stem,) if runtime else None
    for file, of_file in zip(names.files, views, strict=True):
        adds_future = _can_add_future_import(file)
        postpones = adds_future or any(
            i.symbol == ("__future__", "annotations") for i in file.outline.imports
        )
        members = frozenset().union(*(view.hidden for view in of_file))
        resolver = Resolver(names, order, file, runtime_module, members, quotes=not postpones)
        # What hand-written code counts on gets its name before any block can take that.
        resolver.spell(
            [_ON_DEMAND[name] for name in _ON_DEMAND.keys() & file.outline.read - file.taken]
        )
        if file is order.package_owner:
            resolver.table.define("package", "_package")
        for view in of_file:
            if view.values.get("in_class_body"):
                resolver.spell(view.values["base"])
        spelt = [View(view.template, resolver.spell(view.values, view.hidden)) for view in of_file]
        section = _section(resolver, adds_future)
        result.append([section if view.template == section.template else view for view in spelt])
    return result


def _can_add_future_import(file: MarkedFile) -> bool:
    above = [node for node in file.document.tree.body if node.lineno < file.section_line]
    above = above[1:] if above and outline.is_docstring(above[0]) else above
    return all(map(outline.is_future_import, above)) and "annotations" not in file.taken


def _section(resolver: Resolver, adds_future: bool) -> View:
    names, file, table = resolver.names, resolver.file, resolver.table
    owner = resolver.order.package_owner
    binds_anything = names.bindings or any(any(f.functions.values()) for f in names.files)
    package, factory, index = "", "", dict[str, list[str]]()
    if owner and owner is not file and (resolver.libraries or resolver.late_bases):
        name = next(name for name in spellings("_package") if name not in owner.taken)
        package = table.use(Symbol(file.relative_name(owner.module), name))
    elif resolver.libraries or resolver.late_bases or (owner is file and binds_anything):
        package, factory = table.define("package", "_package"), resolver.spell(ffi("Package"))
        for key, binding in sorted(names.bindings.items()):
            if owner or binding.file is not file:
                index.setdefault(file.relative_name(binding.file.module), []).append(key)

    # What type checkers see, and what stands in for it when the code runs.
    children = [] if "__getattr__" in file.by_hand else sorted({*file.children} - {*file.by_hand})
    children = [child for child in children if identifiers.identifier(child) == child]
    stand_ins = {}
    if children:
        arguments = ", ".join(map(literals.string, children))
        stand_ins["__getattr__"] = resolver.spell(ffi(f"submodules(__name__, {arguments})"))
    stand_ins |= sorted(resolver.lazy_modules.items())
    for name, value in sorted((resolver.aliases | resolver.lazy_classes).items()):
        if name not in resolver.late_bases:
            stand_ins[name] = resolver.spell(
                (typing("ForwardRef"), f'("{value}", module=__name__)')
            )
    stand_ins |= {name: f"{package}.base({of})" for name, of in resolver.late_bases.items()}
    deferred = [line for group in table.statements(runtime=False) for line in group]
    for_checkers = [f"from . import {child} as {child}" for child in children] + deferred
    for name, value in sorted(resolver.aliases.items()):
        for_checkers.append(resolver.spell((f"{name}: ", typing("TypeAlias"), f' = "{value}"')))

    guard, flag = "", Symbol("typing", "TYPE_CHECKING")
    if for_checkers and "TYPE_CHECKING" in table.taken and not table.has_in_time(flag):
        guard = f"{table.use(Symbol('typing'))}.TYPE_CHECKING"  # an alias would mean nothing
    elif for_checkers:
        guard = table.use(flag)
    imports = table.statements(runtime=True)
    if adds_future and (deferred or any(block.kind in _ANNOTATED_BLOCKS for block in file.blocks)):
        imports.insert(0, ["from __future__ import annotations"])
    values = {
        "imports": imports,
        "package": package,
        "package_class": factory,
        "index": [(literals.string(name), literals.strings(index[name])) for name in sorted(index)],
        "guard": guard,
        "for_checkers": for_checkers,
        "stand_ins": stand_ins,
        "libraries": sorted(resolver.libraries.items()),
    }
    return View("import_section", values)
