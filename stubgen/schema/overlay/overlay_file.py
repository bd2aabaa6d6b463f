"""One overlay, with the checks that all kinds of its tables share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from stubgen.problems import did_you_mean, display_path
from stubgen.schema.draft import Draft
from stubgen.schema.forms.data_file import DataFile, brief
from stubgen.schema.forms.description import OVERLAY
from stubgen.schema.forms.positions import Keys, label
from stubgen.schema.forms.type_text import VALUE_TYPES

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
    """One file, and the draft that it changes. Its `data` holds only what is well formed."""

    def __init__(self, draft: Draft, source: DataFile) -> None:
        self.draft = draft
        self.source = source
        self.report = source.report
        self.data: Table = OVERLAY.read(source, source.data, ())

    def agreeing(self, table: Table, known: object, keys: Keys) -> Table:
        """The table without what contradicts the facts that a dump has measured of `known`."""
        agreed = {}
        for name, setting in table.items():
            fact = getattr(known, name, None) if name in _MEASURED else None
            if fact is None or fact == setting:
                agreed[name] = setting
            else:
                place = (*keys, name)
                cause = f"{label(place)} is {brief(setting)}, but the schema says {brief(fact)}"
                self.report(place, cause, "remove it: an overlay cannot change that")
        return agreed

    def report_contradiction(self, keys: Keys, cause: str) -> None:
        remedy = "remove it, since the source is read, or add `override = true` if you mean it"
        self.report(keys, cause, remedy)

    def applies(self, table: Table, known: dict[str, Any], keys: Keys) -> bool:
        """Whether a table is about a known entry or declares a new one. It takes `declare` out."""
        declares = table.pop("declare", False)
        if keys[-1] in known:
            return True
        if declares:
            self.draft.origins[keys] = [self.source]
            return True
        # The rest of a dotted name without quotes has been reported, as an unknown key.
        if self.source.is_sound(keys) or not any(n.startswith(f"{keys[-1]}.") for n in known):
            remedy = "remove it, or add `declare = true` to bind what no dump has"
            self.report_unmatched(keys, known, remedy)
        return False

    def report_unmatched(self, keys: Keys, known: Iterable[str], remedy: str) -> None:
        if self.draft.complete:
            hint = did_you_mean(str(keys[-1]), known)
            self.report(keys, f"{label(keys)} matches nothing", hint + remedy)

    def check_type_names(self) -> None:
        """A library may use type names of its own, but here an unknown one is a typing mistake."""
        known = VALUE_TYPES | self.draft.types.keys()
        pending = self.source.types_named[::-1]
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


def report_disagreements(overlays: Iterable[Overlay]) -> None:
    """Tables add up, and so do the lists at the top of the files. All else has to be the same."""
    first: dict[Keys, tuple[Any, DataFile]] = {}
    for overlay in overlays:
        for keys, setting in _settings_in(overlay.data, ()):
            earlier, other = first.setdefault(keys, (setting, overlay.source))
            if other is not overlay.source and len(keys) > 1 and setting != earlier:
                there = f"{display_path(other.path)}:{other.line(keys)}"
                cause = f"two overlays disagree on {label(keys)}: see {there}"
                overlay.report(keys, cause, "keep one of the two")


def _settings_in(table: Table, keys: Keys) -> Iterator[tuple[Keys, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _settings_in(value, (*keys, name))
        else:
            yield (*keys, name), value
