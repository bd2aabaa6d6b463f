"""Collects a file's directives, in the earlier spelling and in that of TVM FFI 0.1.16."""

from __future__ import annotations

import keyword
import re

from stubgen.blocks.document import Directives, Import, MappedType
from stubgen.blocks.markers import Marker, MarkerError
from stubgen.problems import did_you_mean

# For each subject of the newer spelling: its options, and whether each takes a value.
_OPTIONS = {
    "import": {"type_checking_only": False, "alias": True},
    "object": {"ty_map": True, "skip": False},
    "file": {"prefix": True},
}


class DirectiveReader:
    def __init__(self) -> None:
        self._imports: dict[Import, int] = {}
        self._type_map: dict[str, MappedType] = {}
        self._prefixes: dict[str, int] = {}
        self._skipped: dict[str, int] = {}

    def result(self) -> Directives:
        imports = tuple(item._replace(line=line) for item, line in self._imports.items())
        return Directives(imports, self._type_map, self._prefixes, self._skipped)

    def add(self, marker: Marker, line: int) -> None:
        if marker.subject in _OPTIONS:
            self._add_with_options(marker, line)
        elif marker.subject == "prefix":
            self._add_prefix(marker.payload, line)
        elif marker.subject == "ty-map":
            key, arrow, name = (part.strip() for part in marker.payload.partition("->"))
            if not (key and arrow and name):
                raise MarkerError("malformed ty-map", "write it as 'type.Key -> module.Class'")
            self._add_mapping(key, name, line)
        else:
            name, flag, alias = (part.strip() for part in f"{marker.payload};;".split(";")[:3])
            if flag.lower() not in ("", "true", "false") or marker.payload.count(";") > 2:
                remedy = "write it as 'module.Name', or 'module.Name;True;Alias'"
                raise MarkerError("malformed import-object", remedy)
            self._add_import(name, flag.lower() == "true", alias or None, line)

    def _add_with_options(self, marker: Marker, line: int) -> None:
        target, options = _split_options(marker)
        if marker.subject == "import":
            self._add_import(target, "type_checking_only" in options, options.get("alias"), line)
        elif marker.subject == "file" and target != "mod":
            raise MarkerError(f"unknown target {target!r}", "write it as 'mod(prefix = NAME)'")
        if "prefix" in options:
            self._add_prefix(options["prefix"], line)
        if "ty_map" in options:
            self._add_mapping(target, options["ty_map"], line)
        if "skip" in options:
            self._skipped.setdefault(target, line)

    def _add_import(self, name: str, checking_only: bool, alias: str | None, line: int) -> None:
        _require_dotted_name(name)
        if alias is not None and not _is_name(alias):
            raise MarkerError(f"the alias {alias!r} is not a Python name", "choose another")
        self._imports.setdefault(Import(name, checking_only, alias), line)

    def _add_mapping(self, key: str, name: str, line: int) -> None:
        _require_dotted_name(name)
        first = self._type_map.setdefault(key, MappedType(name, line))
        if first.name != name:
            cause = f"line {first.line} already maps {key!r} to {first.name}"
            raise MarkerError(cause, "remove one of the two")

    def _add_prefix(self, prefix: str, line: int) -> None:
        self._prefixes.setdefault(prefix.rstrip("."), line)


def _split_options(marker: Marker) -> tuple[str, dict[str, str]]:
    found = re.fullmatch(r"([^\s()]+)\s*(?:\(([^()]*)\))?", marker.payload)
    if found is None:
        remedy = "write it as 'TARGET(flag, option = value)'"
        raise MarkerError(f"malformed {marker.subject} directive", remedy)
    known = _OPTIONS[marker.subject]
    options: dict[str, str] = {}
    for item in filter(str.strip, (found[2] or "").split(",")):
        name, equals, value = (part.strip() for part in item.partition("="))
        if name not in known:
            remedy = f"{did_you_mean(name, known)}use {' or '.join(known)}"
            raise MarkerError(f"unknown option {name!r}", remedy)
        if known[name] and not value:
            raise MarkerError(f"{name} needs a value", f"write it as '{name} = VALUE'")
        if equals and not known[name]:
            raise MarkerError(f"{name} takes no value", f"write just '{name}'")
        if options.setdefault(name, value) != value:
            raise MarkerError(f"{name} is given twice", "keep one")
    return found[1], options


def _is_name(word: str) -> bool:
    return word.isidentifier() and not keyword.iskeyword(word)


def _require_dotted_name(name: str) -> None:
    if not all(map(_is_name, name.lstrip(".").split("."))):
        raise MarkerError(f"{name!r} is not a dotted Python name", "write it as 'module.Name'")
