"""The imports pass: spells each reference in the views, and so decides the import sections."""

from __future__ import annotations

from stubgen.blocks.outline import Symbol
from stubgen.codegen import identifiers, literals
from stubgen.codegen.imports.order import ImportOrder
from stubgen.codegen.imports.references import Resolver
from stubgen.codegen.imports.table import spellings
from stubgen.codegen.names import Names
from stubgen.codegen.types.code import Reference, View, ffi, typing
from stubgen.config import PackageSettings

# What the section imports whenever hand-written code uses it without an import of its own.
_ON_DEMAND = {"ffi": ffi(""), "TYPE_CHECKING": typing("TYPE_CHECKING")}
_ANNOTATED_BLOCKS = ("object", "global", "function", "module")


def resolve_references(
    names: Names, views: list[list[View]], settings: PackageSettings
) -> list[list[View]]:
    """The views with text in place of all code, and with the import sections filled in."""
    order = ImportOrder(names)
    pairs = zip(names.files, views, strict=True)
    return [
        _resolve(Resolver(order, file, own, settings.runtime), own, settings) for file, own in pairs
    ]


def _resolve(resolver: Resolver, views: list[View], settings: PackageSettings) -> list[View]:
    # What hand-written code counts on gets its name before any block can take that.
    undefined = resolver.file.outline.read - resolver.file.taken
    resolver.spell([code for name, code in _ON_DEMAND.items() if name in undefined])
    for library in resolver.names.inventory.catalog.libraries:
        if identifiers.library_handle(library) in undefined:
            resolver.spell(Reference("library", library))
    resolver.spell([view.values["base"] for view in views if view.values.get("in_class_body")])
    if resolver.file is resolver.order.package_owner:
        resolver.table.define("package", "_package")
    spelt = [View(view.template, resolver.spell(view.values, view.hidden)) for view in views]
    section = _section(resolver, settings)
    return [section if view.template == section.template else view for view in spelt]


def _section(resolver: Resolver, settings: PackageSettings) -> View:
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
            stand_ins[name] = f'{resolver.spell(typing("ForwardRef"))}("{value}", module=__name__)'
    stand_ins |= {name: f"{package}.base({of})" for name, of in resolver.late_bases.items()}
    deferred = [line for group in table.statements(runtime=False) for line in group]
    for_checkers = [f"from . import {child} as {child}" for child in children] + deferred
    for name, value in sorted(resolver.aliases.items()):
        for_checkers.append(resolver.spell((f"{name}: ", typing("TypeAlias"), f' = "{value}"')))

    guard = table.type_checking() if for_checkers else ""
    imports = table.statements(runtime=True)
    has_annotations = deferred or any(block.kind in _ANNOTATED_BLOCKS for block in file.blocks)
    if has_annotations and file.can_add_future_import():
        imports.insert(0, ["from __future__ import annotations"])
    values = {
        "imports": imports,
        "package": package,
        "package_class": factory,
        "index": [(literals.string(name), literals.strings(index[name])) for name in sorted(index)],
        "tensors_option": settings.tensors_option,
        "guard": guard,
        "for_checkers": for_checkers,
        "stand_ins": stand_ins,
        "libraries": sorted(resolver.libraries.items()),
        "defaults": sorted(resolver.defaults.items()),
    }
    return View("import_section", values)
