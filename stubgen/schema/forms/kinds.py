"""The kinds of value that a file is described with.

A kind does two things with one description: it reads a value, reporting what is wrong with it, and
it gives the JSON Schema that tells editors the same.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from typing import Any

from stubgen.problems import did_you_mean
from stubgen.schema.forms.data_file import DataFile, brief
from stubgen.schema.forms.positions import Keys, label

JsonSchema = dict[str, Any]
Converter = Callable[[DataFile, Any, Keys], Any]

INVALID: Any = object()  # stands for a value whose fault has been reported


class Kind(ABC):
    noun: str  # such as "a string"
    remedy: str | None = None

    @abstractmethod
    def fits(self, value: Any) -> bool:
        """Whether the value is meant as one of this kind, whatever may be wrong inside it."""

    @abstractmethod
    def json_schema(self, definitions: dict[str, JsonSchema]) -> JsonSchema:
        """The schema. Those of the tables that it refers to are added to `definitions`."""

    def read(self, source: DataFile, value: Any, keys: Keys) -> Any:
        """The value at these keys of the file, checked and converted, or else INVALID."""
        if self.fits(value):
            return self.take(source, value, keys)
        source.report(keys, f"{label(keys)} is {brief(value)}, not {self.noun}", self.remedy)
        return INVALID

    def take(self, source: DataFile, value: Any, keys: Keys) -> Any:
        """Read a value that fits."""
        return value

    def then(self, convert: Converter) -> Kind:
        """This kind, with each valid value passed through a function that may find more faults."""
        return _Converted(self, convert)


Members = Mapping[str, tuple[Kind, str]]  # for each key of a table, its kind and what it means


class Plain(Kind):
    def __init__(
        self, noun: str, schema: JsonSchema, test: Callable[[Any], bool], remedy: str | None = None
    ) -> None:
        self.noun, self._schema, self._test, self.remedy = noun, schema, test, remedy

    def fits(self, value: Any) -> bool:
        return self._test(value)

    def json_schema(self, definitions: dict[str, JsonSchema]) -> JsonSchema:
        return self._schema


TEXT = Plain("a string", {"type": "string"}, lambda value: type(value) is str)
INTEGER = Plain("an integer", {"type": "integer"}, lambda value: type(value) is int)
FLAG = Plain("true or false", {"type": "boolean"}, lambda value: type(value) is bool)


def at_least(least: int, remedy: str | None = None) -> Kind:
    noun, schema = f"an integer of {least} or more", {"type": "integer", "minimum": least}
    return Plain(noun, schema, lambda value: type(value) is int and value >= least, remedy)


def choice(*choices: object) -> Kind:
    remedy = f"use {' or '.join(map(str, choices))}"
    return Plain("one of its choices", {"enum": [*choices]}, choices.__contains__, remedy)


class ListOf(Kind):
    """It is read as a tuple. Positions count, so one invalid item makes all of it invalid."""

    def __init__(self, item: Kind, least: int = 0) -> None:
        self._item, self._least = item, least
        self.noun = f"a list of {least} or more" if least else "a list"

    def fits(self, value: Any) -> bool:
        return type(value) is list and len(value) >= self._least

    def take(self, source: DataFile, value: Any, keys: Keys) -> Any:
        items = [self._item.read(source, item, (*keys, i)) for i, item in enumerate(value)]
        if INVALID in items:
            source.is_whole = False
            return INVALID
        return tuple(items)

    def json_schema(self, definitions: dict[str, JsonSchema]) -> JsonSchema:
        schema: JsonSchema = {"type": "array", "items": self._item.json_schema(definitions)}
        return schema | {"minItems": self._least} if self._least else schema


class MapOf(Kind):
    """A table whose keys are names of the user's. It is read without its invalid items."""

    noun = "a table"

    def __init__(self, item: Kind) -> None:
        self._item = item

    def fits(self, value: Any) -> bool:
        return type(value) is dict

    def take(self, source: DataFile, value: Any, keys: Keys) -> Any:
        items = {name: self._item.read(source, item, (*keys, name)) for name, item in value.items()}
        source.is_whole &= INVALID not in items.values()
        return {name: item for name, item in items.items() if item is not INVALID}

    def json_schema(self, definitions: dict[str, JsonSchema]) -> JsonSchema:
        return {"type": "object", "additionalProperties": self._item.json_schema(definitions)}


class Table(Kind):
    """A table with known keys. It is read without its invalid members, unless they are required.

    Where several kinds of table can stand, it is the one that is meant if it has one of `marks`.
    """

    def __init__(
        self,
        name: str,
        members: Members,
        required: Collection[str] = (),
        marks: Collection[str] = (),
    ) -> None:
        self.name, self.members = name, members
        self._required, self._marks = frozenset(required), marks
        self.noun = f"a table with {' or '.join(map(repr, marks))}" if marks else "a table"

    def fits(self, value: Any) -> bool:
        return type(value) is dict and not (self._marks and value.keys().isdisjoint(self._marks))

    def take(self, source: DataFile, value: Any, keys: Keys) -> Any:
        valid = {}
        for name, member in value.items():
            if name not in self.members:
                self._report_unknown(source, name, member, keys)
            elif (item := self.members[name][0].read(source, member, (*keys, name))) is not INVALID:
                valid[name] = item
        if valid.keys() >= self._required:
            return valid
        for name in sorted(self._required - value.keys()):
            source.report(keys, f"{label(keys)} has no {name!r}")
        source.is_whole = False
        return INVALID

    def _report_unknown(self, source: DataFile, name: str, member: object, keys: Keys) -> None:
        remedy = f"{did_you_mean(name, self.members)}use one of {', '.join(self.members)}"
        if source.is_toml and keys and isinstance(member, dict):
            remedy += f', or write a name that holds a dot in quotes: "{keys[-1]}.{name}"'
        source.report((*keys, name), f"unknown key {brief(name)} in {label(keys)}", remedy)

    def json_schema(self, definitions: dict[str, JsonSchema]) -> JsonSchema:
        if self.name not in definitions:  # entered before its members, which may lead back to it
            schema = definitions[self.name] = {"type": "object", "additionalProperties": False}
            if self._required:
                schema["required"] = sorted(self._required)
            schema["properties"] = {
                name: kind.json_schema(definitions) | ({"description": doc} if doc else {})
                for name, (kind, doc) in self.members.items()
            }
        return {"$ref": f"#/$defs/{self.name}"}


class Either(Kind):
    """The first of several kinds that fits."""

    def __init__(self, *kinds: Kind, noun: str = "", remedy: str | None = None) -> None:
        self.kinds, self.remedy = kinds, remedy
        self.noun = noun or " or ".join(kind.noun for kind in kinds)

    def fits(self, value: Any) -> bool:
        return self._meant(value) is not None

    def take(self, source: DataFile, value: Any, keys: Keys) -> Any:
        return self._meant(value).take(source, value, keys)

    def _meant(self, value: Any) -> Any:
        for kind in self.kinds:
            if kind.fits(value):
                return kind
        return None

    def json_schema(self, definitions: dict[str, JsonSchema]) -> JsonSchema:
        return {"anyOf": [kind.json_schema(definitions) for kind in self.kinds]}


class _Converted(Kind):
    def __init__(self, kind: Kind, convert: Converter) -> None:
        self._kind, self._convert = kind, convert
        self.noun, self.remedy = kind.noun, kind.remedy

    def fits(self, value: Any) -> bool:
        return self._kind.fits(value)

    def take(self, source: DataFile, value: Any, keys: Keys) -> Any:
        value = self._kind.take(source, value, keys)
        return INVALID if value is INVALID else self._convert(source, value, keys)

    def json_schema(self, definitions: dict[str, JsonSchema]) -> JsonSchema:
        return self._kind.json_schema(definitions)
