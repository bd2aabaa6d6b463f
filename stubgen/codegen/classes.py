"""Decides the reference class of a type: its base, its members and their annotations."""

from __future__ import annotations

import ast
from typing import NamedTuple

from stubgen.codegen import callables, literals, structures, type_hints
from stubgen.codegen.callables import Wrapper
from stubgen.codegen.inventory import ENUM, builtin_class
from stubgen.codegen.members import MemberNames, Members
from stubgen.codegen.module import Binding
from stubgen.codegen.scope import Scope
from stubgen.schema.model import EnumEntry, Field, Method, ObjectType

# An override may narrow or widen as C++ pleases; mypy objects to only some of those.
_OVERRIDE = "# type: ignore[override, unused-ignore]"


class Attribute(NamedTuple):
    name: str
    annotation: str
    value: str
    doc: str = ""


class Class(NamedTuple):
    name: str
    base: str
    decorators: list[str]
    doc: str
    native_type: str
    structure: structures.Structure
    structure_annotation: str
    match_args: str
    groups: list[list[Attribute]]  # the fields, then the enum entries
    wrappers: list[Wrapper]


def reference_class(scope: Scope, key: str, member_names: MemberNames) -> Class:
    binding = scope.package.bindings[key]
    lineage = member_names.lineage(key)
    own_type, own = lineage[-1]
    written = binding.block.owner
    ancestors = [ancestor.key for ancestor, _ in lineage[-2::-1]]
    base_key, base, decorators = None, scope.builtin("object") if not ancestors else "", []
    if written and ancestors:
        base_key = _written_base(scope, binding, written, ancestors)
    elif ancestors:
        base_key = scope.package.nearest_class(ancestors)
        base = scope.base(base_key, binding.position)
    if own_type.final and not written:
        decorators.append(scope.typing("final"))

    # The members of the ancestors that have no class of their own are declared here.
    declared = [members for _, members in lineage[-1 - _distance(base_key, ancestors) :]]
    fields = [pair for members in declared for pair in members.fields if not pair[0].skip]
    methods = {name: method for members in declared for method, name in members.methods}
    entries = [pair for members in declared for pair in members.entries]
    hidden = {"Obj", *own.by_hand, *methods, *(name for _, name in [*fields, *entries])}
    scope = scope.inside(hidden)

    all_fields = [pair for _, members in lineage for pair in members.fields]
    groups = [
        [_field(scope, field, name) for field, name in fields if name not in own.by_hand],
        [_entry(scope, key, entry, name) for entry, name in entries if name not in own.by_hand],
    ]
    wrappers = [] if "__init__" in own.by_hand else _constructor(scope, own_type, all_fields)
    for name, method in methods.items():
        if name not in own.by_hand:
            wrappers.append(_method(scope, method, name, declared[0]))
    has_patterns = fields and "__match_args__" not in own.by_hand and ENUM not in (key, *ancestors)
    patterns = [name for field, name in all_fields if not field.skip]
    opens_class = not written or written.body[0].lineno == binding.block.line
    return Class(
        binding.name,
        base,
        decorators,
        literals.docstring(own_type.doc.strip() or f"The native type ``{key}``.") * opens_class,
        f"{scope.library(own_type.library)}.type({literals.string(key)})",
        structures.structure(
            scope if written else scope.inside(()),
            key,
            binding.structure or "Obj",
            dict(all_fields),
        ),
        # Unannotated, the structure would count as a wrong override of the parent's.
        "" if written else f"{scope.typing('ClassVar')}[{scope.typing('Any')}]",
        literals.strings(patterns) if has_patterns else "",
        [group for group in groups if group],
        wrappers,
    )


def _distance(base_key: str | None, ancestors: list[str]) -> int:
    return ancestors.index(base_key) if base_key else 0


def _written_base(scope: Scope, binding: Binding, written: ast.ClassDef, keys: list[str]) -> str:
    """The ancestor that a hand-written class derives from, imported if nobody else does."""
    package, module = scope.package, scope.module
    spelt = [base.value if isinstance(base, ast.Subscript) else base for base in written.bases]
    bare = {base.id for base in spelt if isinstance(base, ast.Name)}
    last_names = bare | {base.attr for base in spelt if isinstance(base, ast.Attribute)}
    for key in keys:
        if ancestor := package.bindings.get(key):
            name = ancestor.name
            is_missing = name not in module.by_hand and name not in module.generated
            if name in bare and is_missing:
                is_safe = scope.order.is_safe(module, ancestor.module)
                module.imports.require(scope.symbol_of(ancestor), name, runtime=is_safe)
                if not is_safe:
                    scope.late_base(name, key)
            if name in last_names and (name != binding.name or name not in bare):
                return key
        elif package.inventory.is_builtin(key) and builtin_class(key) in last_names:
            return key
    return package.nearest_class(keys)


def _field(scope: Scope, field: Field, name: str) -> Attribute:
    annotation = exact = type_hints.result(scope, field.type)
    if not field.writable:
        annotation = f"{scope.typing('Final')}[{type_hints.quoted(scope, exact)}]"
    else:
        if (wide := type_hints.parameter(scope, field.type)) != exact:
            annotation = f"{scope.ffi('Field')}[{exact}, {wide}]"
        annotation = type_hints.quoted(scope, annotation)
    value = f"_type_.field({literals.string(field.name)})"
    return Attribute(name, annotation, value, literals.docstring(field.doc))


def _entry(scope: Scope, key: str, entry: EnumEntry, name: str) -> Attribute:
    annotation = f"{scope.typing('ClassVar')}[{type_hints.quoted(scope, scope.class_of(key))}]"
    library = f", {scope.library(entry.library)}" if entry.library else ""
    return Attribute(name, annotation, f"_type_.entry({literals.string(entry.name)}{library})")


def _constructor(scope: Scope, owner: ObjectType, fields: list[tuple[Field, str]]) -> list[Wrapper]:
    # Calling an enum looks an entry up.
    if owner.constructor is None or scope.package.inventory.is_enum(owner.key):
        return []
    kind, signature, doc = owner.constructor
    arguments = literals.string(kind)
    function = scope.package.inventory.catalog.functions.get(owner.key)
    if function and function.library not in (owner.library, None):
        arguments += f", {scope.library(function.library)}"
    decorator = f"_type_.constructor({arguments})"
    if kind == "automatic":
        return [callables.automatic_constructor(scope, decorator, fields, doc)]
    return [callables.wrapper(scope, [decorator], "__init__", signature, doc, has_receiver=True)]


def _method(scope: Scope, method: Method, name: str, topmost: Members) -> Wrapper:
    decorators = [scope.builtin("staticmethod")] if method.static else []
    decorators.append(f"_type_.method({literals.string(method.name)})")
    wrapper = callables.wrapper(
        scope, decorators, name, method.signature, method.doc, has_receiver=not method.static
    )
    if name in topmost.inherited:
        overridden = topmost.inherited[name]
        if overridden is None or overridden._replace(doc="") != method._replace(doc=""):
            return wrapper._replace(remark=_OVERRIDE)
    return wrapper
