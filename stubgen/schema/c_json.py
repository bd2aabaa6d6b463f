"""The JSON form of a C header's schema. Its keys are the model's field names."""

from __future__ import annotations

import json
import os
import reprlib
from collections.abc import Callable, Mapping
from typing import Any

from stubgen.problems import Problem, StubgenError
from stubgen.schema.c_model import (
    SCALARS,
    VOID,
    Array,
    BitField,
    Constant,
    CType,
    Declaration,
    Enum,
    Foreign,
    Function,
    Header,
    Member,
    Pointer,
    Prototype,
    Record,
    Typedef,
    names_in,
    types_of,
)

FORMAT = 1
MAX_NESTING = 32
# The first key of an object says what it is: {"pointer": "char"}, {"record": "DLTensor", ...}.
_TYPES = {"pointer": Pointer, "array": Array, "returns": Prototype, "foreign": Foreign}
_DECLARATIONS = {"constant": Constant, "enum": Enum, "typedef": Typedef, "record": Record}
_MEMBERS = {"member": Member, "bits": BitField}
_FUNCTIONS = {"function": Function}
_TAGS: dict[Any, str] = {
    model: tag for tag, model in (_TYPES | _DECLARATIONS | _MEMBERS | _FUNCTIONS).items()
}


def to_json(header: Header) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "kind": "c",
        "declarations": _encode(header.declarations),
        "functions": _encode(header.functions),
    }


def header_text(header: Header) -> str:
    """The text of a schema file, with one line for each member, enumerator or function."""

    def spread(items: list[dict[str, Any]], indent: str) -> str:
        lines = ",".join(f"\n{indent}  {line(item, indent + '  ')}" for item in items)
        return f"[{lines}\n{indent}]" if items else "[]"

    def line(item: dict[str, Any], indent: str) -> str:
        for key in item.keys() & {"members", "constants"}:
            others = {name: value for name, value in item.items() if name != key}
            return f'{line(others, indent)[:-1]}, "{key}": {spread(item[key], indent)}}}'
        return json.dumps(item, ensure_ascii=False)

    entries = (
        f'  "{key}": {spread(value, "  ") if isinstance(value, list) else json.dumps(value)}'
        for key, value in to_json(header).items()
    )
    return "{\n" + ",\n".join(entries) + "\n}\n"


def from_json(data: Mapping[str, Any], path: str | os.PathLike[str]) -> Header:
    try:
        if type(data.get("format")) is int and data["format"] > FORMAT:
            cause = f"format {data['format']} is newer than {FORMAT}, which this version reads"
            raise StubgenError(Problem(path, 1, cause, "upgrade ffi-stubgen"))
        _expect(data.get("format") == FORMAT, f'"format": {FORMAT}', data.get("format"))
        _expect_keys(data, {"kind", "declarations", "functions"}, {"format", "$schema"})
        header = Header(
            _list_of(_one_of(_DECLARATIONS))(data["declarations"], 0),
            _list_of(_one_of(_FUNCTIONS))(data["functions"], 0),
        )
        _check_references(header)
    except _Malformed as error:
        remedy = "correct it, or dump the header again"
        raise StubgenError(Problem(path, 1, str(error), remedy)) from None
    return header


def _encode(value: Any) -> Any:
    if type(value) in _TAGS:
        first, *others = value._fields
        return {_TAGS[type(value)]: _encode(getattr(value, first))} | {
            key: _encode(getattr(value, key))
            for key in others
            if getattr(value, key) != value._field_defaults.get(key, ...)
        }
    return [_encode(item) for item in value] if isinstance(value, tuple) else value


class _Malformed(Exception):
    pass


_Decoder = Callable[[Any, int], Any]  # takes a value and how deep it lies


def _expect(holds: bool, expected: str, found: Any) -> None:
    if not holds:
        raise _Malformed(f"expected {expected}, found {reprlib.repr(found)}")


def _expect_keys(data: Mapping[str, Any], required: set[str], optional: set[str]) -> None:
    if missing := required - data.keys():
        raise _Malformed(f"the key {min(missing)!r} is missing")
    if unknown := data.keys() - required - optional:
        raise _Malformed(f"the key {min(unknown)!r} is unknown")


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
            _expect_keys(value, set(keys) - set(model._field_defaults), set(keys))
            return model(
                **{
                    field: _DECODERS[key](value[key], depth + 1)
                    for field, key in zip(model._fields, keys, strict=True)
                    if key in value
                }
            )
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
    "width": _plain("a width of 1 or more", lambda v: _is_count(v) and v > 0),
    "alignment": _plain("a power of two", lambda v: _is_count(v) and v.bit_count() == 1),
    "params": _list_of(_type),
    "param_names": _list_of(_plain("a C name", lambda v: v == "" or _is_name(v))),
    "constants": _list_of(_one_of({"constant": Constant})),
    "members": _list_of(_one_of(_MEMBERS)),
}


def _check_references(header: Header) -> None:
    """Every name is declared once, and before its use unless C would allow otherwise."""
    records = {item.name for item in header.declarations if isinstance(item, Record)}
    earlier: dict[str, Declaration] = {}

    def resolved(ctype: CType) -> CType:
        while isinstance(ctype, str) and isinstance(typedef := earlier.get(ctype), Typedef):
            ctype = typedef.type
        return ctype

    def check_value(ctype: CType, user: str) -> None:
        ctype = resolved(ctype)
        if isinstance(ctype, Prototype) or ctype == VOID:
            raise _Malformed(f"{user} holds void or a function by value")
        if isinstance(ctype, str) and ctype not in SCALARS and ctype not in earlier:
            raise _Malformed(f"{user} holds {ctype!r} before its definition")

    def check_parts(ctype: CType, user: str) -> None:
        if isinstance(ctype, Array):
            check_value(ctype.element, user)
            check_parts(ctype.element, user)
        elif isinstance(ctype, Pointer):
            check_parts(ctype.target, user)
        elif isinstance(ctype, Prototype):
            for part in (ctype.returns, *ctype.params):
                check_parts(part, user)
            if VOID in map(resolved, ctype.params):
                raise _Malformed(f"{user} has a parameter of type void")

    def check_types(item: Declaration | Function) -> None:
        for ctype in types_of(item):
            for name in names_in(ctype):
                if name not in records and not isinstance(earlier.get(name), Enum | Typedef):
                    raise _Malformed(f"{item.name} uses {name!r}, which is no earlier type")
            check_parts(ctype, item.name)
            if isinstance(item, Record):
                check_value(ctype, item.name)

    for item in header.declarations:
        check_types(item)
        if isinstance(item, Enum):
            _expect(item.type in SCALARS, f"an integer type for {item.name}", item.type)
        if isinstance(item, Record):
            for member in item.members:
                if isinstance(member, Member) and member.name is None:
                    expected = f"a record as the unnamed member of {item.name}"
                    _expect(member.type in records, expected, member.type)
        for named in (item, *(item.constants if isinstance(item, Enum) else ())):
            if named.name in earlier or named.name in SCALARS or named.name == VOID:
                raise _Malformed(f"{named.name!r} is declared twice")
            earlier[named.name] = named
    seen = set()
    for function in header.functions:
        _expect(isinstance(function.type, Prototype), "a prototype", _encode(function))
        check_types(function)
        if function.name in seen:
            raise _Malformed(f"{function.name!r} is declared twice")
        seen.add(function.name)
