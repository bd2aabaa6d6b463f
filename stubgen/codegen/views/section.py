"""Decides a file's import section, once its other blocks have said what they need."""

from __future__ import annotations

import sys
from typing import NamedTuple

from stubgen.codegen.naming import names
from stubgen.codegen.naming.imports import FFI, Definition
from stubgen.codegen.naming.scope import Scope
from stubgen.codegen.planning.outline import Symbol
from stubgen.codegen.views import literals

_PACKAGE = Definition("package", "")


class PackageIndex(NamedTuple):
    name: str
    factory: str
    modules: list[tuple[str, str]]  # a module and its keys, as literals


class Section(NamedTuple):
    imports: list[list[str]]  # statements, in groups
    package: PackageIndex | None
    guard: str  # TYPE_CHECKING
    for_checkers: list[str]
    for_run_time: list[str]  # in place of those
    libraries: list[str]


def reserve_names(scope: Scope) -> None:
    """Settle what hand-written code and other modules count on, before any block takes a name."""
    module = scope.module
    if "ffi" in module.outline.read and "ffi" not in module.taken:
        module.imports.use(FFI)
    if module is scope.order.root:
        module.imports.define("_package", _PACKAGE)


def import_section(scope: Scope) -> Section:
    module, imports = scope.module, scope.module.imports
    kinds = {definition.kind for definition in imports.defined.values()}
    has_libraries = "library" in kinds or imports.late_bases
    lends_package = module is scope.order.root and _is_package_used(scope)
    package, index = _package(scope) if has_libraries or lends_package else ("", None)

    for_run_time = [f"{name} = {package}.base({of})" for name, of in imports.late_bases.items()]
    children = sorted(child for child in module.children if child not in module.by_hand)
    children = [child for child in children if names.identifier(child) == child]
    if children and "__getattr__" not in module.by_hand:
        arguments = ", ".join(map(literals.string, children))
        for_run_time.insert(0, f"__getattr__ = {scope.ffi('submodules')}(__name__, {arguments})")
    else:
        children = []
    aliases, libraries = [], []
    for name, (kind, value) in sorted(imports.defined.items()):
        if kind == "alias":
            aliases.append(f'{name}: {scope.typing("TypeAlias")} = "{value}"')
        elif kind == "library":
            libraries.append(f"{name} = {package}.library({value})")

    for_checkers = [f"from . import {child} as {child}" for child in children]
    deferred = [item for item, runtime in imports.needed.items() if not runtime]
    for_checkers += [line for group in _statements(deferred) for line in group] + aliases
    guard = _type_checking(scope) if for_checkers or for_run_time else ""
    groups = _statements([item for item, runtime in imports.needed.items() if runtime])
    has_annotations = any(
        b.kind in ("object", "global", "function", "module") for b in module.blocks
    )
    if module.adds_future and (has_annotations or deferred):
        groups.insert(0, ["from __future__ import annotations"])
    return Section(groups, index, guard, for_checkers, for_run_time, libraries)


def _type_checking(scope: Scope) -> str:
    """Type checkers know the flag by its name, so it can have no alias."""
    module, symbol = scope.module, Symbol("typing", "TYPE_CHECKING")
    if "TYPE_CHECKING" in module.taken and not module.imports.has_in_time(symbol):
        return f"{module.imports.use(Symbol('typing'))}.TYPE_CHECKING"
    return module.imports.use(symbol)


def _is_package_used(scope: Scope) -> bool:
    modules = scope.package.modules
    return bool(scope.package.bindings) or any(any(m.functions.values()) for m in modules)


def _package(scope: Scope) -> tuple[str, PackageIndex | None]:
    """The name of the file's `_package`, and its definition unless the root lends it."""
    module, root = scope.module, scope.order.root
    if root and root is not module:
        symbol = Symbol(module.relative_name(()), root.imports.define("_package", _PACKAGE))
        return module.imports.use(symbol), None
    keys: dict[str, list[str]] = {}
    for key, binding in sorted(scope.package.bindings.items()):
        if root or binding.module is not module:
            keys.setdefault(module.relative_name(binding.module.parts), []).append(key)
    modules = [(literals.string(name), literals.strings(keys[name])) for name in sorted(keys)]
    name = module.imports.define("_package", _PACKAGE)
    return name, PackageIndex(name, scope.ffi("Package"), modules)


def _statements(items: list[tuple[Symbol, str]]) -> list[list[str]]:
    """Import statements in the groups and the order of isort."""
    merged: dict[tuple[int, bool, int, str], list[tuple[str, str]]] = {}
    for (module, name), alias in items:
        depth = len(module) - len(module.lstrip("."))
        group = 2 if depth else int(module.partition(".")[0] not in sys.stdlib_module_names)
        merged.setdefault((group, name is not None, -depth, module), []).append(
            (name or module, alias)
        )
    groups: dict[int, list[str]] = {}
    for (group, is_from, _, module), pairs in sorted(merged.items()):
        pairs.sort(key=lambda pair: (names.listing_order(pair[0]), pair[1]))
        spelt = [name if name == alias else f"{name} as {alias}" for name, alias in pairs]
        if is_from:
            groups.setdefault(group, []).append(f"from {module} import {', '.join(spelt)}")
        else:
            groups.setdefault(group, []).extend(f"import {text}" for text in spelt)
    return list(groups.values())
