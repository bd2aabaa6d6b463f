"""Replaces the calls that load a library and that fill a module with its functions."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator

from stubgen.blocks.document import Block
from stubgen.codegen.identifiers import last_part, library_handle
from stubgen.codegen.inventory import Inventory
from stubgen.migrate.classes import stubs_for
from stubgen.migrate.editing import EditedFile, Splice, empty_block, line_after
from stubgen.migrate.imports import run_time_name
from stubgen.migrate.origins import Origins, dotted_parts

_GENERATED_LOADER = "_FFI_LOAD_LIB"


def move_loading(
    file: EditedFile, origins: Origins, libraries: Collection[str], tensors_option: str
) -> None:
    """``LIB`` stays a module of the library, and is now found as the bindings find that."""
    for node in ast.walk(file.document.tree):
        if not isinstance(node, ast.Call):
            continue
        if origins.upstream_name(file, node.func) != "load_lib_module":
            continue
        name = _text_argument(node, 1, "target_name")
        is_generated = dotted_parts(node.func) == [_GENERATED_LOADER]
        if name not in libraries and is_generated and len(libraries) == 1:
            cause = f"this line loaded {name!r}, and now loads the library given with --lib"
            file.note(node.lineno, cause, "check that the two are the same")
            (name,) = libraries
        if name in libraries and library_handle(name) not in file.names.taken:
            option = f", {tensors_option}" if tensors_option else ""
            call = f"{run_time_name(file, 'load_module')}({library_handle(name)}{option})"
            _note_what_is_lost(file, node)
            file.code.replace(node, call)


def _note_what_is_lost(file: EditedFile, call: ast.Call) -> None:
    if folders := _argument(call, 3, "extra_lib_paths"):
        cause = f"this call no longer searches {ast.unparse(folders)}"
        remedy = (
            "install the library inside the package, or name its folder in STUBGEN_LIBRARY_PATH"
        )
        file.note(call.lineno, cause, remedy)
    guards = (node for node in ast.walk(file.document.tree) if isinstance(node, ast.Try))
    if any(call in ast.walk(statement) for node in guards for statement in node.body):
        cause = "a library that cannot be loaded now raises OSError, not RuntimeError"
        file.note(call.lineno, cause, "check the `except` around this call")


def filled_namespaces(file: EditedFile, origins: Origins) -> Iterator[tuple[ast.stmt, str]]:
    """Each ``init_ffi_api(NAMESPACE, __name__)`` at the top level, with its namespace."""
    for node in file.document.tree.body:
        call = node.value if isinstance(node, ast.Expr) else None
        if isinstance(call, ast.Call) and origins.upstream_name(file, call.func) == "init_ffi_api":
            namespace = _text_argument(call, 0, "namespace")
            target = _argument(call, 1, "target_module_name")
            is_here = dotted_parts(target) == ["__name__"] if target else False
            is_here |= not target and namespace == file.names.absolute_name
            if namespace and is_here:
                yield node, namespace.removeprefix("tvm.")


def move_functions(file: EditedFile, origins: Origins, inventory: Inventory) -> None:
    """Each ``init_ffi_api`` gives way to a ``global/`` block."""
    present = {block.argument for block in file.document.blocks if block.kind == "global"}
    namespaces = {block.argument for block in _new_global_blocks(file)}
    for node, namespace in filled_namespaces(file, origins):
        if namespace in present:
            file.code.remove(node)
        elif namespace in inventory.functions_in:
            file.code.remove(node, *empty_block(f"global/{namespace}"))
            present.add(namespace)
            namespaces.add(namespace)
    names = {last_part(f.name) for n in namespaces for f in inventory.functions_in.get(n, ())}
    file.comment_out(stubs_for(file.document.tree.body, names))


def complete_blocks(
    file: EditedFile, inventory: Inventory, bound: Collection[str]
) -> Iterator[Splice]:
    """A ``global/`` block leaves constructors to their classes, but code may call them by name.

    ``bound`` holds the keys of the types that have a class in the package.
    """
    present = {block.argument for block in file.document.blocks if block.kind == "function"}
    for block in _new_global_blocks(file):
        keys = inventory.types_in.get(block.argument, ())
        if not (keys or block.argument in inventory.functions_in or block.body.strip()):
            yield Splice(block.line, [], line_after(block) - block.line)  # it never held anything
        elif not block.scope:
            free = (k for k in keys if k not in present and last_part(k) not in file.names.by_hand)
            wanted = (f"function/{k}" for k in free if k in bound and inventory.is_constructor(k))
            yield Splice(line_after(block), [line for name in wanted for line in empty_block(name)])


def _new_global_blocks(file: EditedFile) -> Iterator[Block]:
    """Those that we have not filled before."""
    for block in file.document.blocks:
        if block.kind == "global" and (file.was_upstreams or not block.body.strip()):
            yield block


def _argument(call: ast.Call, position: int, keyword: str) -> ast.expr | None:
    given = [*call.args[position:], *(k.value for k in call.keywords if k.arg == keyword)]
    return given[0] if given else None


def _text_argument(call: ast.Call, position: int, keyword: str) -> str:
    node = _argument(call, position, keyword)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
