"""Decides the reference class of a type: its base, its members and their annotations."""

from __future__ import annotations

import ast
from typing import NamedTuple

from stubgen.blocks.document import Block
from stubgen.codegen import identifiers, literals
from stubgen.codegen.inventory import ENUM, builtin_class
from stubgen.codegen.names import Names
from stubgen.codegen.names.files import Binding
from stubgen.codegen.names.members import Members
from stubgen.codegen.types import (
    attachments,
    callables,
    checks,
    code,
    meanings,
    overloads,
    patterns,
    structures,
)
from stubgen.codegen.types.callables import Wrapper
from stubgen.codegen.types.code import Code, Reference, View, annotation, ffi, generic, typing
from stubgen.codegen.types.hints import TypeHints
from stubgen.schema.makers import makers_of
from stubgen.schema.model import Attachment, EnumEntry, Field, Method, ObjectType

_OVERRIDE = "  # type: ignore[override, unused-ignore]"
_ORDERINGS = ("__lt__", "__le__", "__gt__", "__ge__")  # which `ffi.ObjectRef` has
_NO_RECEIVER = "  # noqa: PLW0211, RUF100"


class Attribute(NamedTuple):
    name: str
    annotation: Code
    value: Code
    doc: str = ""


def view(hints: TypeHints, key: str) -> View:
    binding = hints.names.bindings[key]
    if hints.inventory.types[key].is_integer_enum:
        return _integer_enum(hints.inventory.types[key], binding.name)
    written = binding.block.owner
    lineage = hints.names.members.lineage(key)
    item, own = lineage[-1]
    ancestors = [ancestor.key for ancestor, _ in lineage[-2::-1]]
    parent, base = _base(hints.names, binding, ancestors)
    # Ancestors below the base have no class, so this one declares their members too.
    declared = _merged([members for _, members in lineage[-1 - ancestors.index(parent) :]])
    all_fields = [pair for _, members in lineage for pair in members.fields]

    groups = [
        [_field(hints, field, name) for field, name in declared.fields],
        [_entry(key, entry, name) for entry, name in declared.entries],
        [_nested(inner, name) for inner, name in declared.nested],
    ]
    wrappers = [] if "__init__" in own.by_hand else _constructor(hints, item, all_fields)
    anything = generic(typing("ClassVar"), typing("Any"))
    if item.literals:
        value = attachments.literals_of(hints, item.literals)
        groups[-1].append(Attribute("_literals_", anything, value))
    for method, name in declared.methods:
        # Python understands None for the others, but would try to call it for `__bool__`.
        if method.attachment == Attachment() and name != "__bool__":
            groups[-1].append(Attribute(name, anything, "None"))
        else:
            wrappers += _method(hints, method, name, declared, all_fields)
    match_args = ""
    # Without its own, a class would get all its fields at run time, and its parent's in mypy.
    if all_fields and "__match_args__" not in own.by_hand and ENUM not in (key, *ancestors):
        match_args = literals.strings(patterns.match_args(hints.inventory, binding, all_fields))
    structure_doc, layout = structures.describe(hints.inventory.catalog, key, dict(all_fields))
    type_arguments = literals.string(key) + ", only_caches=True" * item.only_caches
    values = {
        "in_class_body": written is not None,
        "name": binding.name,
        "base": base,
        "decorator": typing("final") if item.final and not written else "",
        "doc": literals.docstring(_doc(item, binding.block)),
        "native_type": (Reference("library", item.library or ""), f".type({type_arguments})"),
        "structure": binding.structure or "Obj",
        "structure_base": code.ctypes("Structure"),
        "structure_doc": structure_doc,
        "layout": layout,
        # Unannotated, the structure would count as a wrong override of the parent's.
        "structure_annotation": "" if written else generic(typing("ClassVar"), typing("Any")),
        "match_args": match_args,
        "groups": [group for group in groups if group],
        "wrappers": wrappers,
    }
    members = [a.name for group in groups for a in group] + [w.name for w in wrappers]
    return View("object", values, frozenset({"Obj", "_type_", *own.by_hand, *members}))


def _integer_enum(item: ObjectType, name: str) -> View:
    entries = [[identifiers.identifier(entry.name), str(entry.value)] for entry in item.entries]
    values = {
        "decorator": (Reference("library"), f".enum({literals.string(item.key)})"),
        "name": name,
        "base": (Reference("import", "enum"), ".IntEnum"),
        "doc": literals.docstring(item.doc),
        "entries": entries,
    }
    return View("enum", values)


def _doc(item: ObjectType, block: Block) -> str:
    """The class's docstring, unless hand-written code stands where that would."""
    if block.owner:
        first, *below = block.owner.body
        if first.lineno != block.line:
            return ""
        # Once the block is filled, a docstring below it is a mere string, so the block repeats it.
        if (own := ast.get_docstring(ast.Module(below, []))) is not None:
            return own
    return item.doc


def _base(names: Names, binding: Binding, ancestors: list[str]) -> tuple[str, Code]:
    """The key of the class's base, and the code for it if the import section has to supply it."""
    nearest, own_key = names.nearest_class(ancestors), binding.block.argument
    if (written := binding.block.owner) is None:
        if nearest not in names.bindings:
            return nearest, ffi(builtin_class(nearest))
        return nearest, Reference("base", nearest, own_key)
    spelt = [base.value if isinstance(base, ast.Subscript) else base for base in written.bases]
    bare = {base.id for base in spelt if isinstance(base, ast.Name)}
    last_names = bare | {base.attr for base in spelt if isinstance(base, ast.Attribute)}
    for key in ancestors:
        if ancestor := names.bindings.get(key):
            name, file = ancestor.name, binding.file
            if name in bare and name not in file.by_hand and name not in file.generated:
                return key, Reference("base", key, own_key)
            if name in last_names and (name != binding.name or name not in bare):
                return key, ""
        elif names.inventory.is_builtin(key) and builtin_class(key) in last_names:
            return key, ""
    return nearest, ""


def _merged(chain: list[Members]) -> Members:
    """What one class declares for a run of types, the last its own, less what is hand-written."""
    own = chain[-1]
    # Fields are looked up by native name, so a child's field hides its parent's of that name.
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


def _field(hints: TypeHints, field: Field, name: str) -> Attribute:
    exact, wide = hints.read_from(field), hints.assigned(field)
    if field.writable:
        hint = annotation(exact if wide == exact else generic(ffi("Field"), exact, wide))
    else:
        hint = generic(typing("Final"), annotation(exact))
    options = [literals.string(field.name), *meanings.field_options(hints, field)]
    if field.writable or field.type.name in ("ffi.List", "ffi.Dict"):  # which change in place
        declared = checks.options(hints.inventory.types, [(field, "value")])
        options += (option.replace('="value"', "=True") for option in declared)
    value = f"_type_.field({', '.join(options)})"
    return Attribute(name, hint, value, literals.docstring(field.doc))


def _entry(key: str, entry: EnumEntry, name: str) -> Attribute:
    hint = generic(typing("ClassVar"), annotation(Reference("class", key)))
    library = (", ", Reference("library", entry.library)) if entry.library else ""
    return Attribute(name, hint, (f"_type_.entry({literals.string(entry.name)}", library, ")"))


def _nested(key: str, name: str) -> Attribute:
    hint = annotation(generic(code.builtin("type"), Reference("class", key)))
    return Attribute(
        name, generic(typing("ClassVar"), hint), f"_type_.nested({literals.string(key)})"
    )


def _constructor(
    hints: TypeHints, owner: ObjectType, fields: list[tuple[Field, str]]
) -> list[Wrapper]:
    # Calling an enum looks an entry up.
    if owner.constructor is None or hints.inventory.is_enum(owner.key):
        return []
    kind, signature, doc, several, is_incomplete = owner.constructor
    catalog = hints.inventory.catalog
    if several:
        return overloads.wrappers(hints, None, "__init__", several, doc, is_static=False)
    function = catalog.functions.get(owner.key)
    library: Code = ""
    if function and (function.plugins or function.library not in (None, owner.library)):
        library = ", ", callables.library_of(function)
    decorator: Code = f"_type_.constructor({literals.string(kind)}", library, ")"
    if is_incomplete:
        makers = dict(makers_of(owner.key, catalog.types, catalog.functions))
        decorator = f"_type_.refused_constructor({', '.join(map(literals.string, makers))})"
    if kind == "automatic":
        return [callables.automatic_constructor(hints, decorator, fields, doc)]
    return [callables.wrapper(hints, [decorator], "__init__", signature, doc, has_receiver=True)]


def _method(
    hints: TypeHints, method: Method, name: str, declared: Members, fields: list[tuple[Field, str]]
) -> list[Wrapper]:
    if method.attachment:
        made = [attachments.wrapper(hints, method, method.attachment, fields)]
    elif method.overloads:
        made = overloads.wrappers(
            hints, method.name, name, method.overloads, method.doc, method.static
        )
    else:
        decorators = [code.builtin("staticmethod")] if method.static else []
        decorators.append(f"_type_.method({literals.string(method.name)})")
        has_receiver = not method.static
        made = [
            callables.wrapper(hints, decorators, name, method.signature, method.doc, has_receiver)
        ]
    for index, wrapper in enumerate(made):
        if method.static and any(param[0] in ("self: ", "cls: ") for param in wrapper.params[:1]):
            made[index] = wrapper._replace(first_param_remark=_NO_RECEIVER)
    builds = method.attachment and method.attachment.builds
    if (name in declared.inherited and name != "__bool__") or name in _ORDERINGS or builds:
        overridden = declared.inherited.get(name)
        if overridden is None or overridden._replace(doc="") != method._replace(doc=""):
            # An override may narrow or widen as C++ pleases; mypy objects to only some of those.
            made[-1] = made[-1]._replace(ignored=["override"])
            if method.overloads:  # for those, mypy objects at the first decorator
                first, *others = made[0].decorators
                made[0] = made[0]._replace(decorators=[(first, _OVERRIDE), *others])
    return made
