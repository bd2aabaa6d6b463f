"""Makes the model's values of what dumps and overlays write as text: types, defaults and places."""

from __future__ import annotations

import keyword
import math
import os
import re
from typing import Any

from stubgen.problems import Placed
from stubgen.schema.forms.data_file import DataFile, brief
from stubgen.schema.forms.positions import Keys
from stubgen.schema.forms.type_text import parse_type
from stubgen.schema.model import ANY, EMPTY_MAP, Default, Param, Signature, TypeRef

# The defaults that JSON or TOML cannot spell, written as {"special": NAME}.
SPECIAL_DEFAULTS = {
    "native": Default(literal=False),
    "none": Default(None),
    "inf": Default(math.inf),
    "-inf": Default(-math.inf),
    "nan": Default(math.nan),
}

_KEPT_BY_ENUMS = {"name", "value", "mro", *dir(int), "is_integer"}  # the last is new in 3.12
_PARAM_NAME = re.compile(r"\s*([\w$]+)\s*:(?!:)")


def read_type(source: DataFile, text: str, keys: Keys) -> TypeRef:
    try:
        ref = parse_type(text)
    except ValueError as error:
        remedy = "write a type such as 'ffi.Map[ffi.String, Optional[int]]'"
        source.report(keys, f"the type {brief(text)} is malformed: {error}", remedy)
        return ANY
    source.types_named.append((ref, keys))
    return ref


def read_type_key(source: DataFile, key: str, keys: Keys) -> str:
    source.types_named.append((TypeRef(key), keys))
    return key


def read_param(source: DataFile, text: str, keys: Keys) -> Param:
    """A parameter written as ``type`` or ``name: type``."""
    if named := _PARAM_NAME.match(text):
        return Param(read_type(source, text[named.end() :].lstrip(), keys), named[1])
    return Param(read_type(source, text, keys))


def read_default(source: DataFile, value: Any, keys: Keys) -> Default:
    match value:
        case {"special": name}:
            return SPECIAL_DEFAULTS[name]
        case {"function": name}:
            return Default(literal=False, function=name)
        case {}:
            return EMPTY_MAP
    return Default(value)


def read_entries(source: DataFile, entries: dict[str, int], keys: Keys) -> dict[str, int]:
    for name in entries:
        read_identifier(source, name, (*keys, name))
        if name in _KEPT_BY_ENUMS or name.startswith("_"):
            cause = f"an enum.IntEnum keeps the name {name!r} for itself"
            source.report((*keys, name), cause, "write it in capitals, with no leading underscore")
    return entries


def read_library_name(source: DataFile, name: str, keys: Keys) -> str:
    source.libraries_named.append((name, keys))
    return name


def read_location(source: DataFile, location: str, keys: Keys) -> str:
    """A library's location, with a path made absolute."""
    if re.fullmatch(r"[\w.]+:[^/]+", location):  # PACKAGE:NAME
        return location
    if not location or "\0" in location or os.path.isabs(location):
        remedy = "give PACKAGE:NAME, or a path relative to this file"
        source.report(keys, f"{brief(location)} is not a portable location", remedy)
    return os.path.normpath(source.path.parent.resolve() / location)


def read_identifier(source: DataFile, name: str, keys: Keys) -> str:
    if not name.isidentifier() or keyword.iskeyword(name):
        cause = f"{brief(name)} cannot be a name in Python"
        source.report(keys, cause, "choose an identifier that is not a keyword")
    return name


def read_placed(source: DataFile, text: str, keys: Keys) -> Placed:
    return Placed.at(text, lambda: (source.path, source.line(keys)))


def take_result(table: dict[str, Any], known: Signature) -> Signature:
    """The signature with what a table says of its result and its gradients, which is taken out."""
    result = table.pop("returns", {})
    result = result if isinstance(result, dict) else {"type": result}
    return known._replace(
        returns=result.get("type", known.returns),
        tensor=result.get("tensor", known.tensor),
        backward=table.pop("backward", known.backward),
    )
