"""The values that dumps and overlays write alike: types, parameters, defaults and places."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable, Mapping
from functools import cache
from itertools import pairwise
from typing import Any

from stubgen.schema.forms.data_file import DataFile, Shape, brief
from stubgen.schema.forms.positions import Keys, label
from stubgen.schema.forms.type_text import parse_type
from stubgen.schema.model import ANY, EMPTY_MAP, WIDTHS, Default, Param, Scalar, TypeRef

# The defaults that JSON or TOML cannot spell, written as {"special": NAME}.
SPECIAL_DEFAULTS = {
    "native": Default(literal=False),
    "none": Default(None),
    "inf": Default(math.inf),
    "-inf": Default(-math.inf),
    "nan": Default(math.nan),
}

# A parameter as a table: the form that has room for more than a name and a type.
PARAM: Shape = {"name": str, "type": str, "width": str}

_CHOICES: dict[str | int, tuple[str, ...]] = {
    "kind": ("automatic", "explicit"),
    "lookup": ("cached", "lazy"),
    "width": WIDTHS,
}
_PARAM_NAME = re.compile(r"\s*([\w$]+)\s*:(?!:)")


def read_type(source: DataFile, text: str, keys: Keys) -> TypeRef:
    try:
        return parse_type(text)
    except ValueError as error:
        _report_type(source, text, error, keys)
        return ANY


def read_param(source: DataFile, text: Any, keys: Keys) -> Param:
    """A parameter written as ``type`` or ``name: type``, or as a table."""
    if isinstance(text, dict):
        table = source.table(text, PARAM, keys)
        for key in table.keys() & READERS.keys():
            table[key] = READERS[key](source, table[key], (*keys, key))
        return Param(ANY)._replace(**table)
    try:
        if source.holds(text, str, keys):
            return _parse_param(text)
    except ValueError as error:
        _report_type(source, text, error, keys)
    return Param(ANY)


@cache
def _parse_param(text: str) -> Param:
    named = _PARAM_NAME.match(text)
    return Param(parse_type(text[named.end() :]), named[1]) if named else Param(parse_type(text))


def _report_type(source: DataFile, text: str, error: ValueError, keys: Keys) -> None:
    remedy = "write a type such as 'ffi.Map[ffi.String, Optional[int]]'"
    source.report(keys, f"the type {brief(text)} is malformed: {error}", remedy)


def read_default(source: DataFile, value: Any, keys: Keys) -> Default | None:
    if isinstance(value, Scalar):
        return Default(value)
    if isinstance(value, list) and all(isinstance(item, Scalar) for item in value):
        return Default(tuple(value))
    if value == {}:
        return EMPTY_MAP
    if source.is_toml and isinstance(value, dict) and [*value] == ["function"]:
        is_name = source.holds(value["function"], str, (*keys, "function"))
        return Default(literal=False, function=value["function"]) if is_name else None
    for name, default in SPECIAL_DEFAULTS.items():
        if value == {"special": name}:
            return default
    remedy = "give a number, a string, true, false, a list of those, {}, "
    remedy += f"{'a `function`, ' * source.is_toml}or `special` as {', '.join(SPECIAL_DEFAULTS)}"
    source.report(keys, f"{label(keys)} is {brief(value)}, which cannot be a default", remedy)
    return None


def with_defaults(
    source: DataFile, params: tuple[Param, ...], defaults: Mapping[str, Any], keys: Keys
) -> tuple[Param, ...]:
    """The parameters with the defaults that a table gives them by name."""
    positions = {param.name: index for index, param in enumerate(params)}
    changed = list(params)
    for name, value in defaults.items():
        default = read_default(source, value, (*keys, name))
        if name not in positions:
            cause = f"the default for {name!r} matches no parameter"
            source.report((*keys, name), cause, "name the parameter in `params`, or remove it")
        elif default and not (default.literal or default.function):
            cause = f"the library makes no default for the parameter {name!r}"
            source.report((*keys, name), cause, "give a value")
        else:
            changed[positions[name]] = params[positions[name]]._replace(default=default)
    for earlier, later in pairwise(changed):
        if earlier.default and not later.default:
            cause = f"the parameter {earlier.name!r} has a default, but the next has none"
            source.report(keys, cause, "give defaults to the last parameters only")
    return tuple(changed)


def read_choice(source: DataFile, value: str, keys: Keys) -> str:
    choices = _CHOICES[keys[-1]]
    if value not in choices:
        source.report(keys, f"{label(keys)} is {brief(value)}", f"use {' or '.join(choices)}")
    return value if value in choices else choices[0]


def read_names(source: DataFile, values: list[Any], keys: Keys) -> tuple[str, ...]:
    return tuple(name for i, name in enumerate(values) if source.holds(name, str, (*keys, i)))


def read_location(source: DataFile, location: str, keys: Keys) -> str:
    """A library's location, with a path made absolute."""
    if re.fullmatch(r"[\w.]+:[^/]+", location):  # PACKAGE:NAME
        return location
    if not location or "\0" in location or os.path.isabs(location):
        remedy = "give PACKAGE:NAME, or a path relative to this file"
        source.report(keys, f"{brief(location)} is not a portable location", remedy)
    return os.path.normpath(source.path.parent.resolve() / location)


# For each key whose value is more than plain data, what makes the model's value of it.
READERS: dict[str, Callable[[DataFile, Any, Keys], Any]] = {
    "type": read_type,
    "default": read_default,
    "kind": read_choice,
    "lookup": read_choice,
    "width": read_choice,
    "location": read_location,
    "needs": read_names,
    "plugins": read_names,
    "metadata": read_names,
}
