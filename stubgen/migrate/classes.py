"""Takes the classes of native types off upstream's run time."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator, Sequence

from stubgen.blocks import outline
from stubgen.codegen.identifiers import last_part
from stubgen.codegen.inventory import Inventory, builtin_class
from stubgen.migrate.editing import EditedFile, empty_block
from stubgen.migrate.imports import run_time_name
from stubgen.migrate.origins import ClassIn, Origins, dotted_parts, module_level
from stubgen.problems import Problem, raise_any

_REGISTERING = ("register_object", "c_class")
_BEHAVIOURS = ("frozen", "eq", "order", "unsafe_hash")


def declared_classes(files: Sequence[EditedFile], origins: Origins) -> dict[ClassIn, str]:
    """The type key of each class that holds a block or that upstream registers."""
    keys = {}
    for file in files:
        for node in module_level(file.document.tree.body):
            if isinstance(node, ast.ClassDef):
                for decorator in _registrations(ClassIn(file, node), origins):
                    keys[ClassIn(file, node)] = _registered_key(decorator, node.name)
        for block in file.document.blocks:
            if block.kind == "object" and block.owner:
                keys[ClassIn(file, block.owner)] = block.argument
    return keys


def move_classes(declared: dict[ClassIn, str], origins: Origins, inventory: Inventory) -> None:
    """A class that upstream registers for a type outside the schemas stays as it is."""
    moving = {
        found: key
        for found, key in declared.items()
        if inventory.needs_binding(key) and not found.file.is_skipped
    }
    staying = declared.keys() - moving.keys()
    problems: list[Problem] = []
    for found, key in moving.items():
        file, node = found
        registrations = _registrations(found, origins)
        if registrations:
            file.code.remove_decorators(node, registrations)
            _note_lost_options(found, registrations)
            _note_foreign_parent(found, origins, moving.values())
        if not any(block.owner is node for block in file.document.blocks):
            file.code.start_body(node, empty_block(f"object/{key}"))
        if registrations or file.was_upstreams:
            _disable_declarations(found, inventory, key, origins)
            if node.keywords:  # upstream's enums register through `class E(Enum, type_key=...)`
                file.code.remove_keyword(node, "type_key")
        built_in = builtin_class(next(filter(inventory.is_builtin, inventory.ancestors(key))))
        if not node.bases:
            file.code.give_base(node, run_time_name(file, built_in))
        elif [*map(dotted_parts, node.bases)] == [["object"]]:
            file.code.replace(node.bases[0], run_time_name(file, built_in))
        for owner, base in _bases(found, origins, moving.keys(), set()):
            origin = origins.of(owner.file, base)
            name = origins.upstream_name(owner.file, base)
            if origin in staying and _registrations(origin, origins):
                cause = f"{node.name} derives from {ast.unparse(base)}, which stays upstream's"
                remedy = "name that type's library with --lib, or move its file too"
                problems.append(Problem(file.path, node.lineno, cause, remedy))
            elif name and name != "ObjectConvertible" and not owner.file.is_skipped:
                # A base between the class and upstream's may serve types of several kinds.
                ours = built_in if owner == found else "ObjectRef" if name == "Object" else name
                owner.file.code.replace(base, run_time_name(owner.file, ours))
    raise_any(problems)


def _registrations(found: ClassIn, origins: Origins) -> list[ast.expr]:
    return [
        node
        for node in found.node.decorator_list
        if origins.upstream_name(found.file, getattr(node, "func", node)) in _REGISTERING
    ]


def _registered_key(decorator: ast.expr, class_name: str) -> str:
    """Empty if only running the code could tell."""
    if not isinstance(decorator, ast.Call):
        return class_name
    given = [*decorator.args, *(k.value for k in decorator.keywords if k.arg == "type_key")]
    if not given:
        return class_name
    return str(given[0].value) if isinstance(given[0], ast.Constant) else ""


def _note_lost_options(found: ClassIn, decorators: list[ast.expr]) -> None:
    file, node = found
    options = (option for each in decorators for option in getattr(each, "keywords", ()))
    lost = [k.arg for k in options if k.arg in _BEHAVIOURS and ast.unparse(k.value) != "False"]
    if lost:
        cause = f"{node.name} had the options {', '.join(lost)}, which the C++ type now decides"
        remedy = "check that the class behaves as you need, or write its special methods by hand"
        file.note(node.lineno, cause, remedy)


def _disable_declarations(found: ClassIn, inventory: Inventory, key: str, origins: Origins) -> None:
    """What only described a native member to upstream would now replace that member."""
    file, node = found
    item = inventory.types[key]
    members = {member.name for member in (*item.fields, *item.methods, *item.entries)}  # type: ignore[attr-defined]
    in_the_way = [*stubs_for(node.body, {*members, "__init__"})]
    for statement in node.body:
        if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
            names, value = outline.defined_names([statement]).keys(), statement.value
            is_specifier = isinstance(value, ast.Call) and origins.upstream_name(file, value.func)
            if is_specifier in ("field", "entry", "auto") and names & members:
                in_the_way.append(statement)
            elif "__slots__" in names and "__dict__" in ast.unparse(value):
                file.code.replace_statement(statement, "_any_attribute_ = True")
    file.comment_out(in_the_way)


def stubs_for(body: Sequence[ast.stmt], names: Collection[str]) -> Iterator[ast.stmt]:
    """The hand-written ``def`` statements for these names that only type checkers see."""
    for node in body:
        if isinstance(node, ast.If) and last_part(ast.unparse(node.test)) == "TYPE_CHECKING":
            stubs = [s for s in node.body if isinstance(s, ast.FunctionDef) and s.name in names]
            yield from [node] if len(stubs) == len(node.body) and not node.orelse else stubs


def _bases(
    found: ClassIn, origins: Origins, moving: Collection[ClassIn], seen: set[ClassIn]
) -> Iterator[tuple[ClassIn, ast.expr]]:
    """Its bases, and those of the package's plain classes that it derives from."""
    seen.add(found)
    for base in found.node.bases:
        base = base.value if isinstance(base, ast.Subscript) else base
        yield found, base
        origin = origins.of(found.file, base)
        if isinstance(origin, ClassIn) and origin not in moving and origin not in seen:
            yield from _bases(origin, origins, moving, seen)


def _note_foreign_parent(found: ClassIn, origins: Origins, bound: Collection[str]) -> None:
    file, node = found
    own = ("tvm_ffi.", "stubgen.")
    bases = [origins.of(file, base) for base in node.bases]
    foreign = [b for b in bases if isinstance(b, str) and not b.startswith(own) and b not in bound]
    if foreign and len(foreign) == len(bases):
        cause = f"{node.name} derives from {foreign[0]}, and cannot while that is upstream's"
        file.note(node.lineno, cause, "migrate that package too, or derive from ffi.ObjectRef")
