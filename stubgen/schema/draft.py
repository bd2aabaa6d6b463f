"""Several schemas on their way to one catalog, with the file that each entry came from."""

from __future__ import annotations

from typing import TypeVar

from stubgen.problems import display_path
from stubgen.schema.builds import shared_classes
from stubgen.schema.difference import differences
from stubgen.schema.forms.data_file import DataFile
from stubgen.schema.forms.json_writer import table_of
from stubgen.schema.forms.positions import Keys
from stubgen.schema.model import Function, Library, ObjectType, Schema

Entry = TypeVar("Entry", ObjectType, Function)

_CHOOSE = "dump both from the same build, or name the schemas of each package in [tool.stubgen]"


class Draft:
    def __init__(self, complete: bool) -> None:
        # With a part that could not be read, nothing can be called missing: it may be in there.
        self.complete = complete
        self.libraries: dict[str, Library] = {}
        self.dumped_libraries: dict[str, Library] = {}  # as they were before any overlay
        self.types: dict[str, ObjectType] = {}
        self.functions: dict[str, Function] = {}
        self.enums: dict[str, ObjectType] = {}  # for integers: the sources' and the overlays'
        self.overriding: set[str] = set()  # the overlays' enums that may contradict the sources
        self.restated: dict[str, str] = {}  # an overlay's key for an enum of the sources
        # By keys such as ("types", "a.B"): the files that hold the entry, the earliest first.
        self.origins: dict[Keys, list[DataFile]] = {}

    def merge(self, schema: Schema, source: DataFile) -> None:
        """Add a dump. An entry that an earlier one holds too has to agree with it."""
        self.complete &= source.is_whole
        for library in (*schema.libraries.values(), *shared_classes(schema, source.path.stem)):
            self._merge_library(library, source)
        for key, item in schema.types.items():
            if (known := self.types.get(key)) and known.entries and item.entries:
                # Any library can add to an enum, so each dump may know other entries and numbers.
                names = {entry.name for entry in known.entries}
                entries = known.entries + tuple(e for e in item.entries if e.name not in names)
                known, item = known._replace(entries=entries), item._replace(entries=entries)
            self.types[key] = self._agreed(known, item, source, ("types", key))
        for name, function in schema.functions.items():
            earlier = self.functions.get(name)
            self.functions[name] = self._agreed(earlier, function, source, ("functions", name))
        for enum in schema.enums.values():
            self._merge_enum(enum, source)

    def _merge_enum(self, enum: ObjectType, source: DataFile) -> None:
        keys = ("enums", enum.key)
        self.origins.setdefault(keys, []).append(source)
        if self.enums.setdefault(enum.key, enum).entries != enum.entries:
            cause = f"two schemas disagree on the entries of {enum.key}: see {self._place(keys)}"
            source.report(keys, cause, _CHOOSE)

    def lineage(self, key: str | None) -> list[str]:
        """A type's key and those of its ancestors, as far as they are known and form no cycle."""
        keys: list[str] = []
        while key is not None and key in self.types and key not in keys:
            keys.append(key)
            key = self.types[key].parent
        return keys

    def report(self, keys: Keys, below: Keys, cause: str, remedy: str) -> None:
        """Report a fault of something in an entry, in the first file that holds the entry."""
        self.origins[keys][0].report((*keys, *below), cause, remedy)

    def _place(self, keys: Keys, below: Keys = ()) -> str:
        source = self.origins[keys][0]
        return f"{display_path(source.path)}:{source.line((*keys, *below))}"

    def _merge_library(self, library: Library, source: DataFile) -> None:
        keys = ("libraries", library.name)
        self.origins.setdefault(keys, []).append(source)
        known = self.libraries.get(library.name, library._replace(exports=()))
        if known.location != library.location:
            cause = f"two schemas disagree on where the library {library.name} is"
            source.report((*keys, "location"), f"{cause}: see {self._place(keys)}", _CHOOSE)
        exports = {export.name: export for export in known.exports}
        for export in library.exports:
            below = (*keys, "exports", export.name)
            exports[export.name] = self._agreed(exports.get(export.name), export, source, below)
        needs = tuple(dict.fromkeys(known.needs + library.needs))
        self.libraries[library.name] = known._replace(needs=needs, exports=(*exports.values(),))
        self.dumped_libraries[library.name] = self.libraries[library.name]

    def _agreed(self, known: Entry | None, item: Entry, source: DataFile, keys: Keys) -> Entry:
        self.origins.setdefault(keys, []).append(source)
        if known is None or known == item:
            return item
        # A library that is only a dependency in one dump may be named in the other.
        item = item._replace(library=known.library)
        is_export = keys[0] == "libraries"
        if is_export and getattr(item, "signature", None) is None:
            return known  # the other dump may have taken a signature from the sources
        below: Keys
        for below, subject, here, there in differences(item, known, is_export):
            if below[-1] not in ("doc", "incomplete"):  # only one may have seen the evidence
                cause = f"two schemas disagree on {keys[-1]}: {subject} is {here} here"
                cause += f" but {there} in {self._place(keys, below)}"
                source.report((*keys, *below), cause, _CHOOSE)
        # Only one of the two may have been dumped with its sources, for names and docs.
        return max(known, item, key=lambda entry: len(str(table_of(entry))))
