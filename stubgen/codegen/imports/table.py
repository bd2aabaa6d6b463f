"""The names that one file's import section provides, each chosen so that nothing shadows it."""

from __future__ import annotations

import builtins
import itertools
import sys
from collections.abc import Collection, Hashable, Iterator

from stubgen.blocks.outline import Symbol
from stubgen.codegen.identifiers import is_mangled, listing_order
from stubgen.codegen.names.files import MarkedFile


class ImportTable:
    """Starts with the file's hand-written imports, and reuses those that come early enough."""

    def __init__(self, file: MarkedFile) -> None:
        self.taken = set(file.taken)
        self.needed: dict[tuple[Symbol, str], bool] = {}  # False: for type checkers only
        self._aliases: dict[Hashable, list[str]] = {}
        self._by_hand: dict[tuple[Symbol, str], bool] = {}  # True: it runs above the section
        for item in file.outline.imports:
            self._aliases.setdefault(item.symbol, []).append(item.alias)
            in_time = item.always and item.line < file.section_line
            self._by_hand.setdefault((item.symbol, item.alias), in_time)

    def require(self, symbol: Symbol, alias: str, runtime: bool) -> str:
        """Import the symbol under exactly this name."""
        self._aliases.setdefault(symbol, []).append(alias)
        self.taken.add(alias)
        if (symbol, alias) not in self._by_hand:
            self.needed[symbol, alias] = runtime or self.needed.get((symbol, alias), False)
        return alias

    def use(
        self,
        symbol: Symbol,
        hidden: Collection[str] = (),
        runtime: bool = True,
        name: str = "",
        origin: str = "",
    ) -> str:
        """A name for the symbol that is not ``hidden``. It is imported if need be."""
        for alias in self._aliases.get(symbol, ()):
            comes_too_late = runtime and self._by_hand.get((symbol, alias)) is False
            if not (comes_too_late or alias in hidden or is_mangled(alias)):
                break
        else:
            alias = self._claim(symbol, name or symbol.name or symbol.module, hidden, origin)
        return self.require(symbol, alias, runtime)

    def type_checking(self) -> str:
        """Type checkers know this flag by its name, so it can have no alias."""
        item = Symbol("typing", "TYPE_CHECKING"), "TYPE_CHECKING"
        if item[1] in self.taken and not self._by_hand.get(item, item in self.needed):
            return f"{self.use(Symbol('typing'))}.TYPE_CHECKING"
        return self.use(item[0])

    def define(
        self, what: Hashable, name: str, hidden: Collection[str] = (), origin: str = ""
    ) -> str:
        """A name for something that the section assigns; the same again for the same ``what``."""
        visible = (alias for alias in self._aliases.get(what, ()) if alias not in hidden)
        return next(visible, "") or self._claim(what, name, hidden, origin)

    def statements(self, runtime: bool) -> list[list[str]]:
        """The imports that run, or those for type checkers, in the groups and order of isort."""
        merged: dict[tuple[int, bool, int, str], list[tuple[str, str]]] = {}
        for (module, name), alias in (item for item in self.needed if self.needed[item] == runtime):
            depth = len(module) - len(module.lstrip("."))
            group = 2 if depth else int(not is_standard(module))
            merged.setdefault((group, bool(name), -depth, module), []).append(
                (name or module, alias)
            )
        groups: dict[int, list[str]] = {}
        for (group, is_from, _, module), pairs in sorted(merged.items()):
            pairs.sort(key=lambda pair: (listing_order(pair[0]), pair[1]))
            spelt = [name if name == alias else f"{name} as {alias}" for name, alias in pairs]
            lines = [f"from {module} import {', '.join(spelt)}"]
            groups.setdefault(group, []).extend(
                lines if is_from else map("import {}".format, spelt)
            )
        return list(groups.values())

    def _claim(self, what: Hashable, name: str, hidden: Collection[str], origin: str) -> str:
        free = (a for a in spellings(name, origin) if a not in self.taken and a not in hidden)
        alias = next(alias for alias in free if not is_mangled(alias))
        self.taken.add(alias)
        self._aliases.setdefault(what, []).append(alias)
        return alias


def spellings(name: str, origin: str = "") -> Iterator[str]:
    """Names to try for an import. ``origin`` says where it is from, as in ``ir_Var``."""
    if not hasattr(builtins, name) and name != "annotations":  # which the file may rely on
        yield name
    name = name.lstrip("_")
    if origin:
        yield f"{origin}_{name}"
    yield f"_{name}"
    yield from (f"_{name}{number}" for number in itertools.count(2))


def is_standard(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names
