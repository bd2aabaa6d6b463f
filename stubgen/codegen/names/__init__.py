"""The names pass: finds what each block stands for, and gives a Python name to all it defines."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence

from stubgen.blocks.document import Block, Document
from stubgen.codegen import identifiers
from stubgen.codegen.inventory import PARTLY_HAND_WRITTEN, Inventory
from stubgen.codegen.names.bases import wrong_bases
from stubgen.codegen.names.c_names import defined_names
from stubgen.codegen.names.exports import name_exports
from stubgen.codegen.names.files import RUNTIME, Binding, MarkedFile, common_start
from stubgen.codegen.names.members import MemberNames, attribute
from stubgen.problems import Problem, did_you_mean
from stubgen.schema.model import Function, Library

_REDUMP = "dump what has it, check the package's `schemas` in [tool.stubgen], or remove the block"


class Names:
    """A package's files with their names settled. What is wrong with them goes to ``problems``."""

    def __init__(
        self, inventory: Inventory, documents: Sequence[Document], problems: list[Problem]
    ) -> None:
        self.inventory = inventory
        self._problems = problems
        self.files = [MarkedFile(document) for document in documents]
        self.root = functools.reduce(common_start, (file.folder for file in self.files))
        self.by_module = {file.module: file for file in self.files}
        self.bindings: dict[str, Binding] = {}  # by type key
        self.mapped_in = {key: f for f in self.files for key in f.document.directives.type_map}
        for file in self.files:
            if parent := self.by_module.get(file.module[:-1]):
                parent.children.append(file.module[-1])
                parent.taken.add(file.module[-1])
        for file in self.files:
            self._check_directives(file)
            self._name_c_declarations(file)
            self._name_types(file)
        for file in self.files:
            self._name_functions(file)
        problems += wrong_bases(inventory, self.bindings)
        name_exports(self.files, self.by_module, problems)
        self.members = MemberNames(inventory, self.bindings)

    def nearest_class(self, keys: Iterable[str]) -> str:
        """The first of a type's ancestors that has a class, here or in ``stubgen.ffi``."""
        return next(key for key in keys if key in self.bindings or self.inventory.is_builtin(key))

    def _report(self, file: MarkedFile, line: int, cause: str, remedy: str) -> None:
        self._problems.append(file.problem(line, cause, remedy))

    def _unknown(self, file: MarkedFile, block: Block, what: str, known: Iterable[str]) -> None:
        remedy = did_you_mean(block.argument, known) + _REDUMP
        self._report(file, block.line, f"no schema has {what} {block.argument!r}", remedy)

    def _check_directives(self, file: MarkedFile) -> None:
        directives, types = file.document.directives, self.inventory.types
        for key, line in directives.skipped.items():
            if key not in types:
                remedy = did_you_mean(key, types) + "remove the directive"
                self._report(file, line, f"no schema has the skipped type {key!r}", remedy)
        for key, mapped in directives.type_map.items():
            if key not in types and not self.inventory.mentions(key):
                remedy = did_you_mean(key, types) + "remove the directive"
                self._report(file, mapped.line, f"no schema has the mapped type {key!r}", remedy)
        for item in file.outline.imports if file.has_section else ():
            if item.symbol.module == "__future__" and item.line > file.section_line:
                cause = "a __future__ import follows the import-section"
                self._report(file, item.line, cause, "move it above the block")

    def _name_c_declarations(self, file: MarkedFile) -> None:
        headers = self.inventory.catalog.headers
        for block in (block for block in file.blocks if block.kind == "c"):
            if block.argument not in headers:
                self._unknown(file, block, "the C header", headers)
                continue
            declared = defined_names(block.argument, self.inventory.catalog.header(block.argument))
            if clashes := ", ".join([name for name in declared if name in file.taken][:5]):
                cause = f"{block.name} defines {clashes}, which the file defines too"
                self._report(file, block.line, cause, "give the block a file of its own")
            file.taken.update(declared)
            file.generated += declared

    def _name_types(self, file: MarkedFile) -> None:
        types = self.inventory.types
        at_module_level: list[tuple[int, Block]] = []
        for position, block in enumerate(file.blocks):
            if block.kind != "object":
                continue
            key = block.argument
            if key not in types:
                self._unknown(file, block, "the type", types)
            elif types[key].skip:
                remedy = "remove the block, or the overlay's skip"
                self._report(file, block.line, f"an overlay skips the type {key!r}", remedy)
            elif key in self.bindings:
                cause = f"{key} is bound in {self.bindings[key].file.path.name} too"
                self._report(file, block.line, cause, "a package needs one class for each type")
            elif block.owner and self._is_alias(file, key):
                cause = f"{key} has its class in stubgen.ffi, which native types derive from"
                remedy = "move the block to module level, or derive from that class with no block"
                self._report(file, block.line, cause, remedy)
            elif block.owner and types[key].is_integer_enum:
                cause = f"{key} is an enum, whose block makes the whole class"
                self._report(file, block.line, cause, "move the block to module level")
            elif block.owner:
                self.bindings[key] = Binding(file, block.owner.name, "", block, position)
                file.generated.append(block.owner.name)
            else:
                at_module_level.append((position, block))

        keys = [block.argument for _, block in at_module_level]
        wanted = [types[key].rename or identifiers.last_part(key) for key in keys]
        for (_, block), name in zip(
            at_module_level, map(identifiers.identifier, wanted), strict=True
        ):
            if name in file.by_hand:
                cause = f"{block.name} defines {name}, as line {file.by_hand[name]} does by hand"
                remedy = "move the block into that class's body, or rename one of the two"
                self._report(file, block.line, cause, remedy)
        chosen = identifiers.claim_all(wanted, file.taken)
        for (position, block), name in zip(at_module_level, chosen, strict=True):
            if types[block.argument].is_integer_enum:  # which has no structure
                self.bindings[block.argument] = Binding(file, name, "", block, position)
                file.generated.append(name)
                continue
            # The class body names the structure, and would mangle two leading underscores.
            stem = f"_{name.lstrip('_')}" if name.startswith("__") else name
            structure = identifiers.claim(f"{stem}Obj", file.taken)
            bindings = file.aliases if self._is_alias(file, block.argument) else self.bindings
            bindings[block.argument] = Binding(file, name, structure, block, position)
            file.generated += [name, structure]

    def _is_alias(self, file: MarkedFile, key: str) -> bool:
        """Whether the block only names the run time's class, which has hand-written members."""
        return key in PARTLY_HAND_WRITTEN and not file.absolute_name.startswith(f"{RUNTIME}.")

    def _name_functions(self, file: MarkedFile) -> None:
        single = {block.argument for block in file.blocks if block.kind == "function"}
        for block in file.blocks:
            library = self.inventory.catalog.libraries.get(block.argument)
            if block.kind == "module" and library and not library.location:
                self._name_class(file, block, library)
            elif block.kind in ("global", "function", "module"):
                functions = [f for f in self._functions_of(file, block) if not f.skip]
                if block.kind == "global":
                    functions = [f for f in functions if f.name not in single]
                wanted = [_function_name(file, block, function) for function in functions]
                chosen = identifiers.claim_all(wanted, file.taken)
                file.functions[block.name] = [*zip(functions, chosen, strict=True)]
                file.generated += chosen

    def _name_class(self, file: MarkedFile, block: Block, library: Library) -> None:
        name = _beside_hand_written(file, library.class_name)
        if name in file.classes.values():
            cause = f"{block.name} defines {name}, as another block of this file does"
            remedy = f"give it a file of its own, or a `rename` under [libraries.{library.name}]"
            self._report(file, block.line, cause, remedy)
        file.classes[block.name] = name = identifiers.claim(name, file.taken)
        file.generated.append(name)
        exports = [f for f in self._functions_of(file, block) if not f.skip]
        chosen = identifiers.claim_all([f.rename or f.name for f in exports], set(), _method_name)
        file.functions[block.name] = [*zip(exports, chosen, strict=True)]

    def _functions_of(self, file: MarkedFile, block: Block) -> Sequence[Function]:
        inventory, catalog, name = self.inventory, self.inventory.catalog, block.argument
        if block.kind == "module":
            if name in catalog.libraries:
                return [f._replace(library=name) for f in catalog.libraries[name].exports]
            self._unknown(file, block, "the library", catalog.libraries)
        elif block.kind == "function":
            if name in catalog.functions:  # naming one function outweighs an overlay's skip
                return [catalog.functions[name]._replace(skip=False)]
            self._unknown(file, block, "the function", catalog.functions)
        elif name in inventory.functions_in:
            constructors = filter(inventory.is_constructor, inventory.types_in.get(name, ()))
            absorbed = self.bindings.keys() & constructors  # into their classes
            return [f for f in inventory.functions_in[name] if f.name not in absorbed]
        elif name not in inventory.types_in:  # upstream gives a namespace of types an empty block
            self._unknown(file, block, "functions in the namespace", inventory.functions_in)
        return []


def _function_name(file: MarkedFile, block: Block, function: Function) -> str:
    native = function.name if block.kind == "module" else identifiers.last_part(function.name)
    return _beside_hand_written(file, function.rename or native)


def _method_name(name: str) -> str:
    return attribute(f"_{name.lstrip('_')}" if identifiers.is_mangled(name) else name)


def _beside_hand_written(file: MarkedFile, name: str) -> str:
    """Hand-written code keeps its name and finds the generated one under a private one."""
    spelt = identifiers.identifier(name)
    return f"_{spelt.lstrip('_')}" if spelt in file.by_hand else name
