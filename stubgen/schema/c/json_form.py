"""The JSON form of a C header's schema. Its keys are the model's field names."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Callable, Mapping
from typing import Any

from stubgen.problems import raise_any
from stubgen.schema.c import model as c
from stubgen.schema.c.declared_names import DeclaredNames
from stubgen.schema.forms.data_file import FORMAT, DataFile
from stubgen.schema.forms.json_writer import json_text
from stubgen.schema.forms.type_text import MAX_NESTING

_FILE = {"$schema": str, "format": int, "kind": str, "declarations": list, "functions": list}
_LONG_LISTS = ("members", "constants")  # written last, with a line for each item
# The first key of an object says what it is: {"pointer": "char"}, {"record": "DLTensor", ...}.
_TYPES = {"pointer": c.Pointer, "array": c.Array, "returns": c.Prototype, "foreign": c.Foreign}
_DECLARATIONS = {
    "constant": c.Constant,
    "enum": c.Enum,
    "typedef": c.Typedef,
    "record": c.Record,
    "real": c.Real,
    "string": c.Text,
    "address": c.Address,
}
_MEMBERS = {"member": c.Member, "bits": c.BitField}
_FUNCTIONS = {"function": c.Function}
_TAGS: dict[Any, str] = {
    model: tag for tag, model in (_TYPES | _DECLARATIONS | _MEMBERS | _FUNCTIONS).items()
}


def to_json(header: c.Header) -> dict[str, Any]:
    return {"format": FORMAT, "kind": "c"} | {k: _encode(v) for k, v in header._asdict().items()}


def header_text(header: c.Header) -> str:
    """The text of a schema file, with one line for each member, enumerator or function."""
    lists = ("declarations", "functions", *_LONG_LISTS)
    return json_text(to_json(header), lambda keys: not keys or keys[-1] in lists) + "\n"


def read_header(source: DataFile) -> c.Header:
    """The header that a schema file describes. Raises all the problems of one stage at once."""
    data = source.table(source.data, _FILE, ())
    items = {}
    for key, models in dict[str, Any](declarations=_DECLARATIONS, functions=_FUNCTIONS).items():
        if key not in source.data:
            source.report((), f"the key {key!r} is missing")
        for index, value in enumerate(data.get(key, ())):
            try:
                items[key, index] = _one_of(models)(value, 0)
            except _Malformed as error:
                source.report((key, index), str(error))
    raise_any(source.problems)
    declared = DeclaredNames(items.values())
    for place, item in items.items():
        for fault in declared.declare(item)[:1]:
            source.report(place, fault)
    raise_any(source.problems)
    functions = tuple(item for item in items.values() if isinstance(item, c.Function))
    return c.Header(tuple(items.values())[: len(items) - len(functions)], functions)


def _encode(value: Any) -> Any:
    if type(value) in _TAGS:
        first, *others = value._fields
        return {_TAGS[type(value)]: _encode(getattr(value, first))} | {
            key: _encode(getattr(value, key))
            for key in sorted(others, key=_LONG_LISTS.__contains__)
            if getattr(value, key) != value._field_defaults.get(key, ...)
        }
    return [_encode(item) for item in value] if isinstance(value, tuple) else value


class _Malformed(Exception):
    pass


_Decoder = Callable[[Any, int], Any]  # takes a value and how deep it lies


def _expect(holds: bool, expected: str, found: Any) -> None:
    if not holds:
        raise _Malformed(f"expected {expected}, found {reprlib.repr(found)}")


def _plain(expected: str, holds: Callable[[Any], bool]) -> _Decoder:
    def decode(value: Any, depth: int) -> Any:
        _expect(holds(value), expected, value)
        return value

    return decode


def _list_of(decode_item: _Decoder) -> _Decoder:
    def decode(value: Any, depth: int) -> Any:
        _expect(isinstance(value, list), "a list", value)
        return tuple(decode_item(item, depth) for item in value)

    return decode


def _one_of(models: Mapping[str, Any]) -> _Decoder:
    def decode(value: Any, depth: int) -> Any:
        _expect(depth <= MAX_NESTING, f"at most {MAX_NESTING} levels of nesting", value)
        tag = next((tag for tag in models if isinstance(value, dict) and tag in value), "")
        _expect(tag != "", f"an object with the key {' or '.join(map(repr, models))}", value)
        model = models[tag]
        keys = (tag, *model._fields[1:])
        try:
            if missing := {*keys} - {*model._field_defaults, *value}:
                raise _Malformed(f"the key {min(missing)!r} is missing")
            if unknown := {*value} - {*keys}:
                raise _Malformed(f"the key {min(unknown)!r} is unknown")
            given = ((f, key) for f, key in zip(model._fields, keys, strict=True) if key in value)
            return model(**{field: _DECODERS[key](value[key], depth + 1) for field, key in given})
        except _Malformed as error:
            if not isinstance(value[tag], str) or models is _TYPES:
                raise
            raise _Malformed(f"in {tag} {value[tag]!r}: {error}") from None

    return decode


def _type(value: Any, depth: int) -> Any:
    return value if isinstance(value, str) else _one_of(_TYPES)(value, depth)


def _is_name(value: Any) -> bool:
    return isinstance(value, str) and value.replace("$", "_").isidentifier()


def _is_count(value: Any) -> bool:
    return type(value) is int and 0 <= value < 2**63


def _is_number(value: Any) -> bool:
    pattern = r"-?(inf|nan|[0-9]+(\.[0-9]*)?(e[-+]?[0-9]+)?)"
    return isinstance(value, str) and re.fullmatch(pattern, value) is not None


def _is_latin_1(value: Any) -> bool:
    return isinstance(value, str) and max(value, default="") <= "\xff"


_DECODERS: dict[str, _Decoder] = {
    **dict.fromkeys(("type", "pointer", "array", "returns"), _type),
    **dict.fromkeys((*_DECLARATIONS, *_FUNCTIONS, "bits"), _plain("a C name", _is_name)),
    **dict.fromkeys(("doc", "foreign", "symbol"), _plain("text", lambda v: isinstance(v, str))),
    **dict.fromkeys(("size", "offset", "length", "bit_offset"), _plain("a count", _is_count)),
    **dict.fromkeys(
        ("const", "variadic", "signed", "union"), _plain("a boolean", lambda v: type(v) is bool)
    ),
    "member": _plain("a C name or null", lambda v: v is None or _is_name(v)),
    "value": _plain("an integer", lambda v: type(v) is int),
    "digits": _plain("a number in quotes", _is_number),
    "text": _plain("Latin-1 text", _is_latin_1),
    "buffers": _list_of(_plain("a parameter's index", _is_count)),
    "width": _plain("a width of 1 or more", lambda v: _is_count(v) and v > 0),
    "alignment": _plain("a power of two", lambda v: _is_count(v) and v.bit_count() == 1),
    "params": _list_of(_type),
    "param_names": _list_of(_plain("a C name", lambda v: v == "" or _is_name(v))),
    "constants": _list_of(_one_of({"constant": c.Constant})),
    "members": _list_of(_one_of(_MEMBERS)),
}
