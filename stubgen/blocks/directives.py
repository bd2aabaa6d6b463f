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


def add_directive(found: Directives, marker: Marker, line: int) -> None:
    """Both spellings come down to a target and options, as the newer one writes them."""
    target, options = _split_options(marker) if marker.subject in _OPTIONS else _earlier(marker)
    if marker.subject in ("import", "import-object"):
        _require_dotted_name(target)
        alias = options.get("alias")
        if alias is not None and not _is_name(alias):
            raise MarkerError(f"the alias {alias!r} is not a Python name", "choose another")
        item = Import(target, "type_checking_only" in options, alias, line)
        if item not in (other._replace(line=line) for other in found.imports):
            found.imports.append(item)
    elif marker.subject == "file" and target != "mod":
        raise MarkerError(f"unknown target {target!r}", "write it as 'mod(prefix = NAME)'")
    if "prefix" in options:
        found.prefixes.setdefault(options["prefix"].rstrip("."), line)
    if name := options.get("ty_map"):
        _require_dotted_name(name)
        first = found.type_map.setdefault(target, MappedType(name, line))
        if first.name != name:
            cause = f"line {first.line} already maps {target!r} to {first.name}"
            raise MarkerError(cause, "remove one of the two")
    if "skip" in options:
        found.skipped.setdefault(target, line)


def _earlier(marker: Marker) -> tuple[str, dict[str, str]]:
    if marker.subject == "prefix":
        return "mod", {"prefix": marker.payload}
    if marker.subject == "ty-map":
        key, arrow, name = (part.strip() for part in marker.payload.partition("->"))
        if not (key and arrow and name):
            raise MarkerError("malformed ty-map", "write it as 'type.Key -> module.Class'")
        return key, {"ty_map": name}
    name, flag, alias = (part.strip() for part in f"{marker.payload};;".split(";")[:3])
    if flag.lower() not in ("", "true", "false") or marker.payload.count(";") > 2:
        remedy = "write it as 'module.Name', or 'module.Name;True;Alias'"
        raise MarkerError("malformed import-object", remedy)
    options = {"type_checking_only": ""} if flag.lower() == "true" else {}
    return name, options | {"alias": alias} if alias else options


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
