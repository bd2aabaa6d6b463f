"""Spells, for one place in a module, the names that generated code refers to."""

from __future__ import annotations

import builtins
import os
from collections.abc import Collection
from typing import NamedTuple

from stubgen.codegen.naming import names
from stubgen.codegen.naming.import_order import ImportOrder
from stubgen.codegen.naming.imports import CTYPES, FFI, Definition
from stubgen.codegen.naming.module import Binding, Module, directive_import
from stubgen.codegen.naming.package import Package
from stubgen.codegen.planning.inventory import builtin_class
from stubgen.codegen.planning.outline import Symbol
from stubgen.codegen.views import literals


class Scope(NamedTuple):
    package: Package
    order: ImportOrder
    module: Module
    hidden: Collection[str] = ()  # the members of the class around this place, or the parameters
    converts: bool = True  # whether a parameter here also takes what C++ converts implicitly

    def inside(self, hidden: Collection[str]) -> Scope:
        return Scope(self.package, self.order, self.module, hidden)

    def ffi(self, name: str) -> str:
        return f"{self.module.imports.use(FFI, self.hidden)}.{name}"

    def ctypes(self, name: str) -> str:
        return f"{self.module.imports.use(CTYPES, self.hidden)}.{name}"

    def typing(self, name: str) -> str:
        return self.module.imports.use(Symbol("typing", name), self.hidden)

    def abc(self, name: str) -> str:
        return self.module.imports.use(Symbol("collections.abc", name), self.hidden)

    def builtin(self, name: str) -> str:
        if name in self.hidden or name in self.module.taken:
            return f"{self.module.imports.use(Symbol('builtins'), self.hidden)}.{name}"
        return name

    def alias(self, name: str, value: str) -> str:
        """A name for a type, which only type checkers see."""
        return self.module.imports.define(name, Definition("alias", value), self.hidden)

    def second_name(self, name: str) -> str:
        """An alias of a class of this module, for where its own name would not reach it."""
        return self.alias(f"_{names.capitalised(name)}", name)

    def library(self, name: str | None) -> str:
        """The handle of a library; None is libtvm_ffi."""
        libraries = self.package.inventory.catalog.libraries
        load_order = [*libraries[name].needs, name] if name else []
        folder = (self.order.root or self.module).path.parent
        locations = [_portable(libraries[item].location, folder) for item in load_order]
        handle = "_" + names.identifier(name or "tvm_ffi").strip("_")
        definition = Definition("library", ", ".join(map(literals.string, locations)))
        return self.module.imports.define(handle, definition, self.hidden)

    def class_of(self, key: str) -> str:
        """The class of a key that has one, for an annotation."""
        binding = self.package.bindings.get(key)
        if binding is None:
            return self.ffi(builtin_class(key))
        if binding.module is not self.module:
            return self._imported(binding, runtime=False)
        return self._local(binding.name)

    def base(self, key: str, position: int) -> str:
        """The same, as the base of the class whose block has this position."""
        binding = self.package.bindings.get(key)
        if binding is None:
            return self.ffi(builtin_class(key))
        if binding.module is self.module and binding.position < position:
            return binding.name
        if self.order.is_safe(self.module, binding.module):
            return self._imported(binding, runtime=True)
        if binding.module is self.module:
            name = self.second_name(binding.name)
        else:
            name = self._imported(binding, runtime=False)
        self.late_base(name, key)
        return name

    def late_base(self, name: str, key: str) -> None:
        inventory = self.package.inventory
        builtin = next(filter(inventory.is_builtin, inventory.ancestors(key)))
        arguments = f"{literals.string(key)}, {self.ffi(builtin_class(builtin))}"
        self.module.imports.late_bases[name] = arguments

    def mapped(self, key: str) -> str | None:
        """The type that a ``ty-map`` of this file, or else of the package, gives the key."""
        if key not in self.package.mapped_in:
            return None
        is_own = key in self.module.document.directives.type_map
        home = self.module if is_own else self.package.mapped_in[key]
        target = home.document.directives.type_map[key]
        symbol, name = directive_import(target.name, None)
        if symbol.name is None and name in vars(builtins):
            return name if name in self.module.by_hand else self.builtin(name)
        if symbol.name is None or symbol.module == home.absolute_name():
            if home is self.module:
                return self._local(name)
            symbol = Symbol(self.module.relative_name(home.parts), name)
        elif symbol.module == self.module.absolute_name():
            return self._local(name)
        origin = names.last_part(symbol.module)
        return self.module.imports.use(symbol, self.hidden, runtime=False, origin=origin)

    def symbol_of(self, binding: Binding) -> Symbol:
        return Symbol(self.module.relative_name(binding.module.parts), binding.name)

    def _local(self, name: str) -> str:
        if name in self.hidden or (self.hidden and names.is_mangled(name)):
            return self.second_name(name)
        return name

    def _imported(self, binding: Binding, runtime: bool) -> str:
        origin = "_".join(binding.module.parts)
        return self.module.imports.use(self.symbol_of(binding), self.hidden, runtime, origin)


def _portable(location: str, folder: os.PathLike[str]) -> str:
    if not os.path.isabs(location):
        return location  # PACKAGE:NAME
    path = os.path.relpath(location, os.path.realpath(folder))
    return path if "/" in path else f"./{path}"
