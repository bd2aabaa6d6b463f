"""Spells references for one file, and notes what its import section then has to provide."""

from __future__ import annotations

import builtins
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

from stubgen.blocks.outline import Symbol
from stubgen.codegen import identifiers, literals
from stubgen.codegen.imports.order import ImportOrder
from stubgen.codegen.imports.table import ImportTable, is_standard, spellings
from stubgen.codegen.inventory import builtin_class
from stubgen.codegen.names.files import RUNTIME, MarkedFile, ModulePath, directive_import
from stubgen.codegen.types.code import Reference, Shadowed, View, builtin, ffi
from stubgen.schema.model import EMPTY_MAP, EnumEntry

Hidden = frozenset[str]  # the names that a class or a function around some code shadows
_NEEDS_NO_QUOTES = {"bool", "bytes", "float", "int", "str", "None"}


class Resolver:
    """Spells the code of one file's views. ``runtime`` is what stands for ``stubgen.ffi``."""

    def __init__(
        self, order: ImportOrder, file: MarkedFile, views: list[View], runtime: Path | None
    ) -> None:
        self.names, self.order, self.file = order.names, order, file
        self.table = ImportTable(file)
        # What the section assigns, each by its name.
        self.libraries: dict[str, str] = {}  # a call of `_package.library`, less `_package.`
        self.defaults: dict[str, str] = {}  # a call of a library's `default`
        self.late_bases: dict[str, str] = {}  # the arguments of `_package.base`
        self.aliases: dict[str, str] = {}  # a type
        self.lazy_modules: dict[str, str] = {}  # a call of `ffi.lazy_module`
        self.lazy_classes: dict[str, str] = {}  # an attribute of one of those

        self._runtime, self._runtime_symbol = RUNTIME, Symbol("stubgen", "ffi")
        if runtime:
            module = runtime.with_suffix("").parts
            self._runtime = file.relative_name(module)
            self._runtime_symbol = self._module_symbol(module)
        has_future = any(i.symbol == ("__future__", "annotations") for i in file.outline.imports)
        self._quotes = not (has_future or file.can_add_future_import())
        self._spelt: dict[tuple[Reference, Hidden], str] = {}
        # A module gets one alias in the whole file, which must not replace what `import *` gave.
        self._not_for_modules = {member for view in views for member in view.hidden}
        self._not_for_modules.update(file.outline.read if "*" in file.by_hand else ())
        for symbol, alias, item in file.requested:
            is_short = item.name.startswith("ffi.") and symbol.module == RUNTIME
            symbol = symbol._replace(module=self._runtime) if is_short else symbol
            self.table.require(symbol, alias, runtime=not item.type_checking_only)

    def spell(self, value: Any, hidden: Hidden = frozenset()) -> Any:
        """Code as text, or a list, dictionary or record of the same form with its code as text."""
        kind = type(value)
        if kind is tuple:
            return "".join([p if type(p) is str else self.spell(p, hidden) for p in value])
        if kind is Reference:
            if (text := self._spelt.get((value, hidden))) is None:
                text = self._spelt[value, hidden] = self._resolve(value, hidden)
            return text
        if kind is Shadowed:
            return self.spell(value.content, value.hidden)
        if kind is dict:
            return {key: self.spell(item, hidden) for key, item in value.items()}
        if not isinstance(value, list | tuple):
            return value
        items = [item if type(item) is str else self.spell(item, hidden) for item in value]
        return items if kind is list else kind(*items)

    def _resolve(self, reference: Reference, hidden: Hidden) -> str:
        kind, name, detail = reference
        match kind:
            case "import":
                return self.table.use(Symbol(detail, name) if detail else Symbol(name), hidden)
            case "foreign":
                return self._lazy_class(Symbol(detail, name), Symbol(detail), detail, hidden)
            case "builtin" if name in hidden or name in self.table.taken:
                return f"{self.table.use(Symbol('builtins'), hidden)}.{name}"
            case "builtin":
                return name
            case "runtime":
                symbol = Symbol(self._runtime, name) if name else self._runtime_symbol
                return self.table.use(symbol, hidden, name=name or "ffi")
            case "library":
                return self._library(name, tuple(detail), hidden)
            case "default":
                return self._default(name, self.spell(detail), hidden)
            case "class":
                binding = self.names.bindings[name]
                return self._class_in(binding.file.module, binding.name, hidden)
            case "entry":
                return self._entry(name, detail, hidden)
            case "base":
                return self._base(name, detail)
            case "mapped":
                return self._mapped(name, hidden)
            case "alias":
                return self._alias(name, self.spell(detail), hidden)
            case "union":
                return " | ".join(dict.fromkeys(self.spell(choice, hidden) for choice in detail))
            case "annotation":
                text: str = self.spell(detail, hidden)
                return f'"{text}"' if self._quotes and text not in _NEEDS_NO_QUOTES else text

    def _entry(self, key: str, entry: EnumEntry, hidden: Hidden) -> str:
        """A default is evaluated at once, so it is a number unless its class is sure to exist."""
        binding, types = self.names.bindings[key], self.names.inventory.types
        earlier = (b for b in binding.file.blocks[: binding.position] if b.kind != "import-section")
        is_first = all(b.argument in types and types[b.argument].is_integer_enum for b in earlier)
        if binding.file is not self.file or not is_first or binding.name in hidden:
            return str(entry.value)
        return f"{binding.name}.{identifiers.identifier(entry.name)}"

    def _alias(self, name: str, value: str, hidden: Hidden) -> str:
        name = self.table.define(("alias", value), name, hidden)
        self.aliases[name] = value
        return name

    def _library(self, name: str, plugins: tuple[str, ...], hidden: Hidden) -> str:
        catalog = self.names.inventory.catalog
        folder = (self.order.package_owner or self.file).path.parent

        def locations(names: Iterable[str]) -> str:
            paths = (catalog.libraries[each].location_from(folder) for each in names)
            return ", ".join(map(literals.string, paths))

        call = f"library({locations(catalog.load_order(name))})"
        if name and (platform := catalog.libraries[name].platform):
            call += f".dumped_on({literals.string(platform)})"
        for libraries, optional in (steps := catalog.plugins(name, plugins)):
            call += f".with_plugin({locations(libraries)}{', optional=True' * optional})"
        for each in (*catalog.load_order(name), *(x for step in steps for x in step.libraries)):
            if export := catalog.libraries[each].initialiser:
                call += f".initialised_by({locations([each])}, {literals.string(export)})"
        handle = identifiers.library_handle(name)
        handle += "_with_plugins" * (steps != catalog.plugins(name))
        handle = self.table.define(("library", call), handle, hidden)
        self.libraries[handle] = call
        return handle

    def _default(self, function: str, library: str, hidden: Hidden) -> str:
        words = identifiers.snake_case(identifiers.last_part(function)).upper()
        words = "EMPTY_MAP" if function == EMPTY_MAP.function else words
        wanted = identifiers.identifier(f"_{words.strip('_')}")
        name = self.table.define(("default", function), wanted, hidden)
        self.defaults[name] = f"{library}.default({literals.string(function)})"
        return name

    def _base(self, key: str, child_key: str) -> str:
        """A base class. One that may not exist yet comes from ``_package.base``."""
        base, child = self.names.bindings[key], self.names.bindings[child_key]
        if base.file is self.file and base.position < child.position:
            return base.name
        is_safe = self.order.is_safe(self.file, base.file)
        symbol = Symbol(self.file.relative_name(base.file.module), base.name)
        if base.file is self.file:
            name = self._alias(f"_{identifiers.capitalised(base.name)}", base.name, frozenset())
        elif child.block.owner:  # the hand-written class has spelt it already
            name = self.table.require(symbol, base.name, is_safe)
        else:
            name = self.table.use(symbol, (), is_safe, origin=self._origin(base.file.module))
        if not is_safe:
            inventory = self.names.inventory
            built_in = builtin_class(next(filter(inventory.is_builtin, inventory.ancestors(key))))
            self.late_bases[name] = self.spell((f"{literals.string(key)}, ", ffi(built_in)))
        return name

    def _mapped(self, key: str, hidden: Hidden) -> str:
        """The type that a ``ty-map`` of this file, or else of the package, gives the key."""
        is_own = key in self.file.document.directives.type_map
        home = self.file if is_own else self.names.mapped_in[key]
        symbol, name = directive_import(home.document.directives.type_map[key].name, None)
        if symbol.name is None and name in vars(builtins):
            return name if name in self.file.by_hand else str(self.spell(builtin(name), hidden))
        if symbol.module == RUNTIME:
            return str(self.spell(ffi(name), hidden))
        if module := home.locate(symbol.module) if symbol.name else home.module:
            return self._class_in(module, name, hidden)
        if is_standard(symbol.module):  # which is there, and cannot import us
            return self.table.use(symbol, hidden, origin=identifiers.last_part(symbol.module))
        outer, _, last = symbol.module.rpartition(".")
        holder = Symbol(outer, last) if outer else Symbol(last)
        return self._lazy_class(symbol, holder, last, hidden)

    def _class_in(self, module: ModulePath, name: str, hidden: Hidden) -> str:
        """A class of one of the package's modules, for an annotation."""
        if module == self.file.module:
            if name in hidden or (hidden and identifiers.is_mangled(name)):
                return self._alias(f"_{identifiers.capitalised(name)}", name, hidden)
            return name
        symbol = Symbol(self.file.relative_name(module), name)
        if module == self.names.root and self.order.root_ends_first:
            return self.table.use(symbol, hidden)
        holder = self._module_symbol(module) if self.order.is_importable_by_name(module) else None
        return self._lazy_class(symbol, holder, self._origin(module), hidden)

    def _lazy_class(
        self, symbol: Symbol, module: Symbol | None, origin: str, hidden: Hidden
    ) -> str:
        """Names a class through a stand-in for its module, which imports that on first use.

        ``module`` is how type checkers import the module; with None they import the class.
        """
        name, table = symbol.name or "", self.table
        # Hand-written annotations may use the class's own name without importing it.
        for spelling in islice(spellings(name, origin), 2):
            if spelling in self.file.outline.read and spelling not in table.taken:
                table.require(symbol, spelling, runtime=False)

        wanted = (module.name or module.module) if module else f"_{origin or 'root'}"
        outer = origin.removesuffix(wanted).rstrip("_")
        if self.file.is_package:  # where a public name could pass for a submodule, or hide one
            wanted = f"_{wanted.lstrip('_')}"
        alias = table.define(("module", symbol.module), wanted, self._not_for_modules, outer)
        anchor = ", __package__" if symbol.module.startswith(".") else ""
        call = f"lazy_module({literals.string(symbol.module)}{anchor})"
        self.lazy_modules[alias] = self.spell(ffi(call))
        if module and not (hidden and identifiers.is_mangled(name)):
            table.needed[module, alias] = False
            return f"{alias}.{name}"
        # The name is private, or `import *` could replace the real class with its stand-in.
        private = table.define(("class", symbol), f"_{name.lstrip('_')}", self._not_for_modules)
        self.lazy_classes[private] = f"{alias}.{name}"
        table.needed[symbol, private] = False  # not by `require`: no base may reuse a stand-in
        return private

    def _module_symbol(self, module: ModulePath) -> Symbol:
        return Symbol(self.file.relative_name(module[:-1]), module[-1])

    def _origin(self, module: ModulePath) -> str:
        return "_".join(module[len(self.names.root) :])
