"""Decides the reference class of a type: its base, its members and their annotations."""

from __future__ import annotations

import ast
from typing import NamedTuple

from stubgen.blocks.document import Block
from stubgen.codegen.naming.members import MemberNames, Members
from stubgen.codegen.naming.module import Binding
from stubgen.codegen.naming.scope import Scope
from stubgen.codegen.planning.inventory import ENUM, builtin_class
from stubgen.codegen.views import callables, literals, structures, type_hints
from stubgen.codegen.views.callables import Wrapper
from stubgen.schema.model import EnumEntry, Field, Method, ObjectType

# An override may narrow or widen as C++ pleases; mypy objects to only some of those.
_OVERRIDE = "  # type: ignore[override, unused-ignore]"
_NO_RECEIVER = "  # noqa: PLW0211, RUF100"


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
    groups: list[list[Attribute]]  # fields, enum entries, nested classes
    wrappers: list[Wrapper]


def reference_class(scope: Scope, key: str, member_names: MemberNames) -> Class:
    binding = scope.package.bindings[key]
    written = binding.block.owner
    lineage = member_names.lineage(key)
    own_type, own = lineage[-1]
    ancestors = [ancestor.key for ancestor, _ in lineage[-2::-1]]
    base, unbound = _base(scope, binding, ancestors)
    declared = _merged([members for _, members in lineage[-1 - unbound :]])
    attributes = [name for _, name in (*declared.fields, *declared.methods, *declared.entries)]
    body = scope.inside({"Obj", "_type_", *own.by_hand, *attributes, *dict(own.nested).values()})

    groups = [
        [_field(body, field, name) for field, name in declared.fields],
        [_entry(body, key, entry, name) for entry, name in declared.entries],
        [_nested(body, inner, name) for inner, name in declared.nested],
    ]
    all_fields = [pair for _, members in lineage for pair in members.fields]
    wrappers = [] if "__init__" in own.by_hand else _constructor(body, own_type, all_fields)
    wrappers += [_method(body, method, name, declared) for method, name in declared.methods]
    # The run time could supply them, but type checkers refuse positional patterns without.
    patterns = [name for field, name in all_fields if not field.skip] if declared.fields else []
    if "__match_args__" in own.by_hand or ENUM in (key, *ancestors):
        patterns = []
    return Class(
        name=binding.name,
        base=base,
        decorators=[scope.typing("final")] if own_type.final and not written else [],
        doc=literals.docstring(_doc(own_type, binding.block)),
        native_type=f"{body.library(own_type.library)}.type({literals.string(key)})",
        structure=structures.structure(
            body if written else scope, key, binding.structure or "Obj", dict(all_fields)
        ),
        # Unannotated, the structure would count as a wrong override of the parent's.
        structure_annotation="" if written else f"{body.typing('ClassVar')}[{body.typing('Any')}]",
        match_args=literals.strings(patterns) if patterns else "",
        groups=[group for group in groups if group],
        wrappers=wrappers,
    )


def _doc(item: ObjectType, block: Block) -> str:
    """The class's docstring, unless hand-written code stands where that would."""
    if block.owner:
        first, *below = block.owner.body
        if first.lineno != block.line:
            return ""
        # Once the block is filled, a docstring below it is a mere string, so the block repeats it.
        if (own := ast.get_docstring(ast.Module(below, []))) is not None:
            return own
    return item.doc.strip() or f"The native type ``{item.key}``."


def _base(scope: Scope, binding: Binding, ancestors: list[str]) -> tuple[str, int]:
    """The base class, and how many ancestors with no class lie between."""
    if written := binding.block.owner:
        return "", ancestors.index(_written_base(scope, binding, written, ancestors))
    key = scope.package.nearest_class(ancestors)
    return scope.base(key, binding.position), ancestors.index(key)


def _merged(chain: list[Members]) -> Members:
    """What one class declares for a run of types, the last its own, less what is hand-written."""
    own = chain[-1]
    # Lookup is by native name, so of two namesakes only the lower one can be reached.
    fields = {field.name: (field, name) for members in chain for field, name in members.fields}
    methods = {name: (method, name) for members in chain for method, name in members.methods}
    entries = [pair for members in chain for pair in members.entries]
    return own._replace(
        fields=[(f, name) for f, name in fields.values() if not (f.skip or name in own.by_hand)],
        methods=[pair for pair in methods.values() if pair[1] not in own.by_hand],
        entries=[pair for pair in entries if pair[1] not in own.by_hand],
        nested=[pair for pair in own.nested if pair[1] not in own.by_hand],
        inherited=chain[0].inherited,
    )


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


def _nested(scope: Scope, key: str, name: str) -> Attribute:
    annotation = type_hints.quoted(scope, f"{scope.builtin('type')}[{scope.class_of(key)}]")
    value = f"_type_.nested({literals.string(key)})"
    return Attribute(name, f"{scope.typing('ClassVar')}[{annotation}]", value)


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


def _method(scope: Scope, method: Method, name: str, declared: Members) -> Wrapper:
    decorators = [scope.builtin("staticmethod")] if method.static else []
    decorators.append(f"_type_.method({literals.string(method.name)})")
    wrapper = callables.wrapper(
        scope, decorators, name, method.signature, method.doc, has_receiver=not method.static
    )
    if method.static and "".join(wrapper.params[:1]).startswith(("self:", "cls:")):
        wrapper = wrapper._replace(first_param_remark=_NO_RECEIVER)
    if name in declared.inherited:
        overridden = declared.inherited[name]
        if overridden is None or overridden._replace(doc="") != method._replace(doc=""):
            return wrapper._replace(remark=_OVERRIDE)
    return wrapper
