"""The kinds of value that a file is described with.

A kind reads a value, reporting what is wrong with it, and holds the JSON Schema that says the same.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from stubgen.problems import did_you_mean
from stubgen.schema.forms.data_file import DataFile, brief
from stubgen.schema.forms.positions import Keys, label

Converter = Callable[[DataFile, Any, Keys], Any]

INVALID: Any = object()  # stands for a value whose fault has been reported


class Kind(NamedTuple):
    noun: str  # such as "a string"
    schema: dict[str, Any]
    fits: Callable[[Any], bool]  # whether a value is meant as one, whatever is wrong inside it
    take: Converter = lambda source, value, keys: value  # reads a value that fits
    definitions: Mapping[str, Any] = MappingProxyType({})  # what its schema refers to, by name
    remedy: str | None = None
    members: Members = MappingProxyType({})  # of a table

    def read(self, source: DataFile, value: Any, keys: Keys) -> Any:
        """The value at these keys of the file, checked and converted, or else INVALID."""
        if self.fits(value):
            return self.take(source, value, keys)
        source.report(keys, f"{label(keys)} is {brief(value)}, not {self.noun}", self.remedy)
        return INVALID

    def then(self, convert: Converter) -> Kind:
        """This kind, with each valid value passed through a function that may find more faults."""

        def take(source: DataFile, value: Any, keys: Keys) -> Any:
            value = self.take(source, value, keys)
            return INVALID if value is INVALID else convert(source, value, keys)

        return self._replace(take=take)


Members = Mapping[str, tuple[Kind, str]]  # for each key of a table, its kind and what it means

TEXT = Kind("a string", {"type": "string"}, lambda value: type(value) is str)
INTEGER = Kind("an integer", {"type": "integer"}, lambda value: type(value) is int)
FLAG = Kind("true or false", {"type": "boolean"}, lambda value: type(value) is bool)


def at_least(least: int, remedy: str | None = None) -> Kind:
    noun, schema = f"an integer of {least} or more", {"type": "integer", "minimum": least}
    return Kind(noun, schema, lambda value: type(value) is int and value >= least, remedy=remedy)


def choice(*choices: object) -> Kind:
    remedy = f"use {' or '.join(map(str, choices))}"
    return Kind("one of its choices", {"enum": choices}, choices.__contains__, remedy=remedy)


def list_of(kind: Kind) -> Kind:
    """It is read as a tuple. Positions count, so one invalid item makes all of it invalid."""

    def take(source: DataFile, value: list[Any], keys: Keys) -> Any:
        items = [kind.read(source, item, (*keys, index)) for index, item in enumerate(value)]
        source.is_whole &= INVALID not in items
        return INVALID if INVALID in items else tuple(items)

    schema = {"type": "array", "items": kind.schema}
    return Kind("a list", schema, lambda value: type(value) is list, take, kind.definitions)


def map_of(kind: Kind) -> Kind:
    """A table whose keys are names of the user's. It is read without its invalid items."""

    def take(source: DataFile, value: dict[str, Any], keys: Keys) -> Any:
        items = {name: kind.read(source, item, (*keys, name)) for name, item in value.items()}
        source.is_whole &= INVALID not in items.values()
        return {name: item for name, item in items.items() if item is not INVALID}

    schema = {"type": "object", "additionalProperties": kind.schema}
    return Kind("a table", schema, lambda value: type(value) is dict, take, kind.definitions)


def table(
    title: str, members: Members, required: Collection[str] = (), marks: Collection[str] = ()
) -> Kind:
    """A table with known keys. It is read without its invalid members, unless they are required.

    Where several kinds of table can stand, it is the one that is meant if it has one of `marks`.
    """

    def fits(value: Any) -> bool:
        return type(value) is dict and not (marks and value.keys().isdisjoint(marks))

    def take(source: DataFile, value: dict[str, Any], keys: Keys) -> Any:
        valid = {}
        for name, member in value.items():
            if name not in members:
                remedy = f"{did_you_mean(name, members)}use one of {', '.join(members)}"
                if source.is_toml and keys and isinstance(member, dict):
                    remedy += f', or write a name that holds a dot in quotes: "{keys[-1]}.{name}"'
                source.report((*keys, name), f"unknown key {brief(name)} in {label(keys)}", remedy)
            elif (item := members[name][0].read(source, member, (*keys, name))) is not INVALID:
                valid[name] = item
        lacking = [name for name in required if name not in valid]
        for name in lacking:
            source.is_whole = False
            if name not in value:
                source.report(keys, f"{label(keys)} has no {name!r}")
        return INVALID if lacking else valid

    schema = {"type": "object", "additionalProperties": False}
    if required:
        schema["required"] = [*required]
    schema["properties"] = {
        name: kind.schema | {"description": doc} if doc else kind.schema
        for name, (kind, doc) in members.items()
    }
    definitions = {title: schema} | _definitions(kind for kind, _ in members.values())
    noun = f"a table with {' or '.join(map(repr, marks))}" if marks else "a table"
    return Kind(noun, {"$ref": f"#/$defs/{title}"}, fits, take, definitions, members=members)


def either(*kinds: Kind, noun: str = "", remedy: str | None = None) -> Kind:
    """The first of several kinds that fits."""

    def fits(value: Any) -> bool:
        return any(kind.fits(value) for kind in kinds)

    def take(source: DataFile, value: Any, keys: Keys) -> Any:
        return next(kind for kind in kinds if kind.fits(value)).take(source, value, keys)

    noun = noun or " or ".join(kind.noun for kind in kinds)
    schema = {"anyOf": [kind.schema for kind in kinds]}
    return Kind(noun, schema, fits, take, _definitions(kinds), remedy)


def _definitions(kinds: Iterable[Kind]) -> dict[str, Any]:
    return {title: schema for kind in kinds for title, schema in kind.definitions.items()}
