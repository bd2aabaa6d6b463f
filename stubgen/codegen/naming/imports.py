"""Gives every outside name that generated code uses a spelling that nothing shadows."""

from __future__ import annotations

import builtins
import itertools
from collections.abc import Collection, Iterator
from typing import NamedTuple

from stubgen.codegen.naming.names import is_mangled
from stubgen.codegen.planning.outline import HandImport, Symbol

FFI = Symbol("stubgen", "ffi")
CTYPES = Symbol("ctypes")


class Definition(NamedTuple):
    """A name that the import section assigns."""

    kind: str  # "package", "library" or "alias"
    value: str


class Imports:
    """The names that one file's import section has to provide."""

    def __init__(self, taken: set[str], by_hand: list[HandImport], section_line: int) -> None:
        self.taken = taken
        self.needed: dict[tuple[Symbol, str], bool] = {}  # -> whether also when the code runs
        self.defined: dict[str, Definition] = {}
        self.late_bases: dict[str, str] = {}  # name -> the arguments of `_package.base`
        self._aliases: dict[Symbol | Definition, list[str]] = {}
        self._by_hand: dict[tuple[Symbol, str], bool] = {}
        for item in by_hand:
            self._aliases.setdefault(item.symbol, []).append(item.alias)
            in_time = item.always and item.line < section_line
            self._by_hand.setdefault((item.symbol, item.alias), in_time)

    def require(self, symbol: Symbol, alias: str, runtime: bool) -> None:
        """Import under exactly this name, for hand-written code."""
        self._aliases.setdefault(symbol, []).append(alias)
        self.taken.add(alias)
        if (symbol, alias) not in self._by_hand:
            self.needed[symbol, alias] = runtime or self.needed.get((symbol, alias), False)

    def use(
        self, symbol: Symbol, hidden: Collection[str] = (), runtime: bool = True, origin: str = ""
    ) -> str:
        """A name for the symbol. ``origin`` tells it from a namesake, as in ``ir_Var``."""
        for alias in self._aliases.get(symbol, ()):
            if alias in hidden or is_mangled(alias):
                continue
            if (symbol, alias) not in self._by_hand:
                self.needed[symbol, alias] |= runtime
                return alias
            if self._by_hand[symbol, alias] or not runtime:
                return alias
        alias = self._new_alias(symbol, symbol.name or symbol.module, hidden, origin)
        self.needed[symbol, alias] = runtime
        return alias

    def has_in_time(self, symbol: Symbol) -> bool:
        """Whether the import section can already count on the symbol under its own name."""
        item = symbol, symbol.name or symbol.module
        return self._by_hand.get(item, item in self.needed)

    def define(self, name: str, definition: Definition, hidden: Collection[str] = ()) -> str:
        for alias in self._aliases.get(definition, ()):
            if alias not in hidden:
                return alias
        alias = self._new_alias(definition, name, hidden, "")
        self.defined[alias] = definition
        return alias

    def _new_alias(
        self, what: Symbol | Definition, name: str, hidden: Collection[str], origin: str
    ) -> str:
        alias = next(
            alias
            for alias in _spellings(name, origin)
            if not (alias in self.taken or alias in hidden or is_mangled(alias))
        )
        self.taken.add(alias)
        self._aliases.setdefault(what, []).append(alias)
        return alias


def _spellings(name: str, origin: str) -> Iterator[str]:
    if not hasattr(builtins, name) and name != "annotations":  # which the file may rely on
        yield name
    name = name.lstrip("_")
    if origin:
        yield f"{origin}_{name}"
    yield f"_{name}"
    yield from (f"_{name}{number}" for number in itertools.count(2))
