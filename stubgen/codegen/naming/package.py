"""Resolves a package's blocks against the schemas and names everything that they define."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from stubgen.blocks.document import Block, Document
from stubgen.codegen.naming import names
from stubgen.codegen.naming.module import Binding, Module
from stubgen.codegen.planning import placement
from stubgen.codegen.planning.bases import wrong_bases
from stubgen.codegen.planning.inventory import EXTENDED, Inventory
from stubgen.problems import Problem, did_you_mean
from stubgen.schema.catalog import Catalog
from stubgen.schema.model import Function

_REDUMP = "dump what has it, check the package's `schemas` in [tool.stubgen], or remove the block"


class Package:
    """The modules with their names settled. What is wrong with them is in ``problems``."""

    def __init__(self, catalog: Catalog, documents: Sequence[Document]) -> None:
        self.inventory = Inventory(catalog)
        self.problems: list[Problem] = []
        self.bindings: dict[str, Binding] = {}
        documents = placement.apply_prefixes(self.inventory, documents, self.problems)
        root = Path(os.path.commonpath([document.path.parent for document in documents]))
        self.modules = [Module(document, root) for document in documents]
        self.by_parts = {module.parts: module for module in self.modules}
        self.mapped_in = {key: m for m in self.modules for key in m.document.directives.type_map}
        for module in self.modules:
            if module.parts and (parent := self.by_parts.get(module.parts[:-1])):
                parent.children.append(module.parts[-1])
                parent.taken.add(module.parts[-1])
        for module in self.modules:
            self.problems += placement.misplaced_blocks(module.document)
            self._check_directives(module)
            self._name_c_declarations(module)
            self._name_types(module)
        for module in self.modules:
            self._name_functions(module)
        self.problems += wrong_bases(self.inventory, self.bindings)

    def nearest_class(self, keys: Iterable[str]) -> str:
        """The first of a type's ancestors that has a class, here or in ``stubgen.ffi``."""
        return next(key for key in keys if key in self.bindings or self.inventory.is_builtin(key))

    def _report(self, module: Module, line: int, cause: str, remedy: str) -> None:
        self.problems.append(module.problem(line, cause, remedy))

    def _unknown(self, module: Module, block: Block, what: str, known: Iterable[str]) -> None:
        remedy = did_you_mean(block.argument, known) + _REDUMP
        self._report(module, block.line, f"no schema has {what} {block.argument!r}", remedy)

    def _check_directives(self, module: Module) -> None:
        directives, types = module.document.directives, self.inventory.types
        for key, line in directives.skipped.items():
            if key not in types:
                remedy = did_you_mean(key, types) + "remove the directive"
                self._report(module, line, f"no schema has the skipped type {key!r}", remedy)
        for key, mapped in directives.type_map.items():
            if key not in types and not self.inventory.mentions(key):
                remedy = did_you_mean(key, types) + "remove the directive"
                self._report(module, mapped.line, f"no schema has the mapped type {key!r}", remedy)
        for item in module.outline.imports if module.has_section else ():
            if item.symbol.module == "__future__" and item.line > module.section_line:
                cause = "a __future__ import follows the import-section"
                self._report(module, item.line, cause, "move it above the block")

    def _name_c_declarations(self, module: Module) -> None:
        headers = self.inventory.catalog.headers
        for block in (block for block in module.blocks if block.kind == "c"):
            from stubgen.codegen.views import c_block  # most packages have no use for it

            if block.argument not in headers:
                self._unknown(module, block, "the C header", headers)
                continue
            declared = c_block.defined_names(block.argument, headers[block.argument])
            if clashes := ", ".join([name for name in declared if name in module.taken][:5]):
                cause = f"{block.name} defines {clashes}, which the file defines too"
                self._report(module, block.line, cause, "give the block a file of its own")
            module.taken.update(declared)
            module.generated += declared

    def _name_types(self, module: Module) -> None:
        types = self.inventory.types
        free: list[tuple[int, Block]] = []
        for position, block in enumerate(module.blocks):
            if block.kind != "object":
                continue
            key = block.argument
            if key not in types:
                self._unknown(module, block, "the type", types)
            elif types[key].skip:
                remedy = "remove the block, or the overlay's skip"
                self._report(module, block.line, f"an overlay skips the type {key!r}", remedy)
            elif key in self.bindings:
                cause = f"{key} is bound in {self.bindings[key].module.path.name} too"
                self._report(module, block.line, cause, "a package needs one class for each type")
            elif block.owner and self._is_alias(module, key):
                cause = f"{key} has its class in stubgen.ffi, which native types derive from"
                remedy = "move the block to module level, or derive from that class with no block"
                self._report(module, block.line, cause, remedy)
            elif block.owner:
                self.bindings[key] = Binding(module, block.owner.name, "", block, position)
                module.generated.append(block.owner.name)
            else:
                free.append((position, block))

        wanted = [types[b.argument].rename or names.last_part(b.argument) for _, b in free]
        for (_, block), name in zip(free, map(names.identifier, wanted), strict=True):
            if name in module.by_hand:
                cause = f"{block.name} defines {name}, as line {module.by_hand[name]} does by hand"
                remedy = "move the block into that class's body, or rename one of the two"
                self._report(module, block.line, cause, remedy)
        chosen = names.claim_all(wanted, module.taken)
        for (position, block), name in zip(free, chosen, strict=True):
            # The class body names the structure, and would mangle two leading underscores.
            stem = f"_{name.lstrip('_')}" if name.startswith("__") else name
            structure = names.claim(f"{stem}Obj", module.taken)
            bindings = module.aliases if self._is_alias(module, block.argument) else self.bindings
            bindings[block.argument] = Binding(module, name, structure, block, position)
            module.generated += [name, structure]

    def _is_alias(self, module: Module, key: str) -> bool:
        """A second class for such a type would lack what the first has by hand."""
        return key in EXTENDED and not module.absolute_name().startswith("stubgen.ffi.")

    def _name_functions(self, module: Module) -> None:
        single = {block.argument for block in module.blocks if block.kind == "function"}
        for block in module.blocks:
            if block.kind in ("global", "function", "module"):
                functions = [f for f in self._functions_of(module, block) if not f.skip]
                if block.kind == "global":
                    functions = [f for f in functions if f.name not in single]
                module.name_functions(block, functions)

    def _functions_of(self, module: Module, block: Block) -> Sequence[Function]:
        inventory, catalog, name = self.inventory, self.inventory.catalog, block.argument
        if block.kind == "module":
            if name in catalog.libraries:
                return [f._replace(library=name) for f in catalog.libraries[name].exports]
            self._unknown(module, block, "the library", catalog.libraries)
        elif block.kind == "function":
            if name in catalog.functions:  # naming one function outweighs an overlay's skip
                return [catalog.functions[name]._replace(skip=False)]
            self._unknown(module, block, "the function", catalog.functions)
        elif name in inventory.functions_in:
            return [
                function
                for function in inventory.functions_in[name]
                if not (function.name in self.bindings and inventory.is_constructor(function.name))
            ]
        else:
            self._unknown(module, block, "functions in the namespace", inventory.functions_in)
        return []
