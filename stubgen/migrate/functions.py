"""Keeps the library and the constructors that upstream's generated code gave a module."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator

from stubgen.blocks.document import Block
from stubgen.codegen.identifiers import last_part, library_handle
from stubgen.codegen.inventory import Inventory
from stubgen.migrate.editing import EditedFile, Replacement, Splice, empty_block, line_after
from stubgen.migrate.imports import run_time_name


def move_loading(
    file: EditedFile, libraries: Collection[str], tensors_option: str
) -> Iterator[Replacement]:
    """The ``LIB`` that upstream's tool wrote is now found as the bindings find their library."""
    for node in ast.walk(file.document.tree) if file.was_upstreams else ():
        match node:
            case ast.Call(ast.Name("_FFI_LOAD_LIB"), [_, ast.Constant(str(name))], []):
                if name not in libraries and len(libraries) == 1:
                    cause = f"this line loaded {name!r}, and now loads the library given with --lib"
                    file.note(node.lineno, cause, "check that the two are the same")
                    (name,) = libraries
                if name in libraries and library_handle(name) not in file.names.taken:
                    arguments = ", ".join(filter(None, (library_handle(name), tensors_option)))
                    yield Replacement(node, f"{run_time_name(file, 'load_module')}({arguments})")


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
