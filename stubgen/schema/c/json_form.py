"""The JSON form of a C header's schema. Its keys are the model's field names."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from stubgen.problems import raise_any
from stubgen.schema.c import model as c
from stubgen.schema.c.declared_names import DeclaredNames
from stubgen.schema.forms.data_file import FORMAT, DataFile
from stubgen.schema.forms.description import JSON_FILE, PLATFORM
from stubgen.schema.forms.json_writer import json_text
from stubgen.schema.forms.kinds import (
    FLAG,
    INTEGER,
    INVALID,
    TEXT,
    Kind,
    choice,
    either,
    list_of,
    table,
)
from stubgen.schema.forms.positions import Keys
from stubgen.schema.forms.type_text import MAX_NESTING

_LONG_LISTS = ("members", "constants")  # written last, with a line for each item
_TAGS: dict[Any, str] = {}  # of each record of the model; see `_tagged`


def _text(noun: str, test: Callable[[str], object]) -> Kind:
    return Kind(noun, {"type": "string"}, lambda value: type(value) is str and bool(test(value)))


def _count(noun: str, test: Callable[[int], bool]) -> Kind:
    schema = {"type": "integer", "minimum": 0}
    return Kind(noun, schema, lambda n: type(n) is int and 0 <= n < 2**63 and test(n))


def _is_name(text: str) -> bool:
    return text.replace("$", "_").isidentifier()


def _take_type(source: DataFile, value: Any, keys: Keys) -> Any:
    if isinstance(value, dict) and sum(type(key) is str for key in keys[1:]) > MAX_NESTING:
        source.report(keys, f"a type is nested deeper than the limit of {MAX_NESTING}")
        return INVALID
    return _TYPE_FORMS.read(source, value, keys)


# Types hold types, so this stands in for `_TYPE_FORMS`, which is made of it.
_TYPE = Kind("a type", {"$ref": "#/$defs/c_type"}, lambda value: True, _take_type)
_NAME = _text("a C name", _is_name)
_NUMBER = re.compile(r"-?(inf|nan|[0-9]+(\.[0-9]*)?(e[-+]?[0-9]+)?)")
_COUNT = _count("a count", lambda number: True)
_FIELDS: dict[str, Kind] = {
    **dict.fromkeys(("doc", "symbol"), TEXT),
    **dict.fromkeys(("size", "offset", "length", "bit_offset"), _COUNT),
    **dict.fromkeys(("const", "variadic", "signed", "union"), FLAG),
    "type": _TYPE,
    "value": INTEGER,
    "digits": _text("a number in quotes", _NUMBER.fullmatch),
    "text": _text("Latin-1 text", lambda text: max(text, default="") <= "\xff"),
    "incomplete": _NAME,
    "width": _count("a width of 1 or more", lambda number: number > 0),
    "alignment": _count("a power of two", lambda number: number.bit_count() == 1),
    "params": list_of(_TYPE),
    "param_names": list_of(_text("a C name", lambda text: not text or _is_name(text))),
}
_IGNORED = {"function": {"buffers": (list_of(_COUNT), "Format 2 repeats `const` here.")}}


def _tagged(tag: str, record: Any, first: Kind = _NAME, **lists: Kind) -> Kind:
    """A table whose first key says what it is, and holds the record's first field.

    Examples are {"pointer": "char"} and {"record": "DLTensor", ...}.
    """
    _TAGS[record] = tag
    kinds = _FIELDS | lists
    members = {tag: (first, "")} | {name: (kinds[name], "") for name in record._fields[1:]}
    required = [name for name in members if name not in record._field_defaults]
    kind = table(f"c_{tag}", members | _IGNORED.get(tag, {}), required, marks=[tag])
    return kind.then(
        lambda source, values, keys: record(
            values[tag], **{name: values[name] for name in record._fields[1:] if name in values}
        )
    )


_TYPE_FORMS = either(
    TEXT,
    _tagged("pointer", c.Pointer, _TYPE),
    _tagged("array", c.Array, _TYPE),
    _tagged("returns", c.Prototype, _TYPE),
    _tagged("foreign", c.Foreign, TEXT),
    noun="a type's name, or a table with 'pointer', 'array', 'returns' or 'foreign'",
)
_CONSTANT = _tagged("constant", c.Constant)
_NULL = Kind("null", {"type": "null"}, lambda value: value is None)
_MEMBER = either(_tagged("member", c.Member, either(_NAME, _NULL)), _tagged("bits", c.BitField))
_DECLARATION = either(
    _CONSTANT,
    _tagged("enum", c.Enum, constants=list_of(_CONSTANT)),
    _tagged("typedef", c.Typedef),
    _tagged("record", c.Record, members=list_of(_MEMBER)),
    _tagged("real", c.Real),
    _tagged("string", c.Text),
    _tagged("address", c.Address),
    noun="a table with 'constant', 'enum', 'typedef', 'record', 'real', 'string' or 'address'",
)
HEADER = table(
    "c_header",
    {
        **JSON_FILE,
        "kind": (choice("c"), "It is the schema of a C header."),
        "platform": PLATFORM,
        "declarations": (list_of(_DECLARATION), "As in C, each comes before its uses."),
        "functions": (list_of(_tagged("function", c.Function)), "The functions."),
    },
    required=["format", "kind", "declarations", "functions"],
)
TYPE_DEFINITIONS = {"c_type": _TYPE_FORMS.schema, **_TYPE_FORMS.definitions}  # for `_TYPE`


def read_header(source: DataFile) -> c.Header:
    """The header that a schema file describes. Raises all the problems of one stage at once."""
    data = HEADER.read(source, source.data, ())
    raise_any(source.problems)
    header = c.Header(data["declarations"], data["functions"])
    declared = DeclaredNames(header.declarations)
    for key, items in header._asdict().items():
        for index, item in enumerate(items):
            for fault in declared.declare(item)[:1]:
                source.report((key, index), fault)
    raise_any(source.problems)
    return header


def to_json(header: c.Header) -> dict[str, Any]:
    return {"format": FORMAT, "kind": "c"} | {k: _encode(v) for k, v in header._asdict().items()}


def header_text(header: c.Header, platform: str | None = None) -> str:
    """The text of a schema file, with one line for each member, enumerator or function."""
    lists = ("declarations", "functions", *_LONG_LISTS)
    data = to_json(header) | ({"platform": platform} if platform else {})
    return json_text(data, lambda keys: not keys or keys[-1] in lists) + "\n"


def _encode(value: Any) -> Any:
    if type(value) in _TAGS:
        first, *others = value._fields
        return {_TAGS[type(value)]: _encode(getattr(value, first))} | {
            key: _encode(getattr(value, key))
            for key in sorted(others, key=_LONG_LISTS.__contains__)
            if getattr(value, key) != value._field_defaults.get(key, ...)
        }
    return [_encode(item) for item in value] if isinstance(value, tuple) else value
