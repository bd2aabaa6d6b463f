"""Reads the tables of one overlay, with the checks that all kinds of table share."""

from __future__ import annotations

import keyword
from collections.abc import Iterable
from typing import Any

from stubgen.problems import did_you_mean, display_path
from stubgen.schema import model
from stubgen.schema.draft import Draft
from stubgen.schema.forms import values
from stubgen.schema.forms.data_file import DataFile, Shape, brief
from stubgen.schema.forms.positions import Keys, label
from stubgen.schema.forms.type_text import VALUE_TYPES
from stubgen.schema.overlay import shapes

Table = dict[str, Any]

# What a dump knows better than an overlay, which may state these only where the dump does not.
_MEASURED = frozenset(
    {"parent", "size", "final", "kind", "static", "value"}
    | {"offset", "alignment", "signed", "writable", "init", "kw_only"}
)
_PYTHON_SPELLINGS = {
    "str": "ffi.String",
    "bytes": "ffi.Bytes",
    "list": "ffi.Array",
    "dict": "ffi.Map",
    "Callable": "ffi.Function",
}


class Overlay:
    """One file, and the draft that it changes."""

    def __init__(
        self, draft: Draft, source: DataFile, set_so_far: dict[Keys, tuple[Any, DataFile]]
    ):
        self.draft = draft
        self.source = source
        self.report = source.report
        self.data = source.table(source.data, shapes.FILE, ())
        self._set_so_far = set_so_far  # by any overlay, to find two that disagree
        # What can be dealt with only when every overlay has been applied.
        self.types_written: list[tuple[model.TypeRef, Keys]] = []
        self.attachments: list[tuple[Table, Keys]] = []
        self._plugins_written: list[tuple[str, Keys]] = []

    def table(self, value: Any, shape: Shape, keys: Keys, known: object = None) -> Table:
        """The valid settings of a table about something new or, if given, something `known`."""
        table = self.source.table(value, shape, keys)
        table.pop("declare", None)
        for name, setting in list(table.items()):
            place = (*keys, name)
            earlier, other = self._set_so_far.setdefault(place, (setting, self.source))
            fact = getattr(known, name, None) if name in _MEASURED else None
            adds_up = shape[name] is dict or (name == "params" and type(setting) is dict)
            adds_up |= keys[0] == "parameters"  # each file numbers its own rules
            if fact is not None and fact != setting:
                cause = f"{label(place)} is {brief(setting)}, but the schema says {brief(fact)}"
                self.report(place, cause, "remove it: an overlay cannot change that")
                del table[name]
            elif name == "rename":
                self.check_identifier(setting, place)
            if name in table and other is not self.source and setting != earlier and not adds_up:
                there = f"{display_path(other.path)}:{other.line(place)}"
                cause = f"two overlays disagree on {label(place)}: see {there}"
                self.report(place, cause, "keep one of the two")
        for name in [name for name in table if name in values.READERS]:
            table[name] = values.READERS[name](self.source, table[name], (*keys, name))
        if "type" in table:
            self.types_written.append((table["type"], (*keys, "type")))
        self._plugins_written += [(name, (*keys, "plugins")) for name in table.get("plugins", ())]
        if "library" in table and not self._is_library(table["library"], (*keys, "library")):
            del table["library"]
        return table

    def read_type(self, text: str, keys: Keys) -> model.TypeRef:
        self.types_written.append((found := values.read_type(self.source, text, keys), keys))
        return found

    def applies(self, value: Any, shape: Shape, known: dict[str, Any], keys: Keys) -> bool:
        """Whether a table is about a known entry or declares a new one."""
        if not self.source.holds(value, dict, keys):
            return False
        if keys[-1] in known:
            return True
        if value.get("declare") is True:
            self.draft.origins[keys] = [self.source]
            return True
        remedy = "remove it, or add `declare = true` to bind what no dump has"
        if any(name.startswith(f"{keys[-1]}.") for name in known):
            remedy = "write a name that holds a dot in quotes"
        else:
            self.source.table(value, shape, keys)
        self.report_unmatched(keys, known, remedy)
        return False

    def report_unmatched(self, keys: Keys, known: Iterable[str], remedy: str) -> None:
        if self.draft.complete:
            hint = did_you_mean(str(keys[-1]), known)
            self.report(keys, f"{label(keys)} matches nothing", hint + remedy)

    def check_identifier(self, name: str, keys: Keys) -> bool:
        if name.isidentifier() and not keyword.iskeyword(name):
            return True
        cause = f"{brief(name)} cannot be a name in Python"
        self.report(keys, cause, "choose an identifier that is not a keyword")
        return False

    def check_names(self) -> None:
        """Report the unknown libraries and types that were named since this was last called.

        A library may use type names of its own, but here an unknown one is a typing mistake.
        """
        while self._plugins_written:
            self._is_library(*self._plugins_written.pop(0))
        known = VALUE_TYPES | self.draft.types.keys()
        pending, self.types_written = self.types_written[::-1], []
        while pending:
            (name, args), keys = pending.pop()
            pending += [(argument, keys) for argument in reversed(args)]
            if name not in known and not name.isdecimal():  # the length of a std::array
                meant = _PYTHON_SPELLINGS.get(name, f"ffi.{name}")
                remedy = did_you_mean(meant if meant in known else name, known)
                remedy += "declare the type, or write 'Any'"
                if "|" in name:
                    remedy = "write a union as 'Optional[A]' or 'Variant[A, B]'"
                elif name in self.draft.enums:
                    remedy = f"keep the type 'int', and add `enum = {brief(name)}`"
                self.report(keys, f"no schema has the type {name!r}", remedy)

    def _is_library(self, name: str, keys: Keys) -> bool:
        libraries = self.draft.libraries
        if name in libraries or not self.draft.complete:
            return True
        remedy = f"{did_you_mean(name, libraries)}give its location under [libraries]"
        self.report(keys, f"unknown library {name!r}", remedy)
        return False
