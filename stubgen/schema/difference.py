"""How two descriptions of one type or function differ in what a library can tell about itself."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from stubgen.schema.forms.data_file import brief
from stubgen.schema.forms.json_writer import table_of
from stubgen.schema.forms.positions import Keys, label
from stubgen.schema.model import ANY, Function, ObjectType

_MEMBERS = {"fields": "field", "methods": "method", "entries": "entry"}
_ABSENT = object()  # JSON's null is a default like any other

_NOT_COMPARED = ("defaults", "metadata", "width", "enum", "result_enum", "deprecated", "backward")


class Difference(NamedTuple):
    keys: Keys  # from the entry down to the nearest place that the first description has
    subject: str  # such as "'offset' of the field a"
    first: str
    second: str


def differences(
    first: ObjectType | Function, second: ObjectType | Function, is_export: bool = False
) -> Iterator[Difference]:
    """Parameters' names, widths, defaults and contracts do not count, nor does a doc that only the first has.

    Those come from sources, not from the library, and so may an export's signature that only the
    first has. Metadata changes no binding.
    """
    if isinstance(first, Function) and isinstance(second, Function):
        # Where a library states no signature, its sources may give one.
        if second.signature is None and (is_export or _is_untyped(first)):
            first = first._replace(signature=None)
        elif first.signature is None and _is_untyped(second):
            second = second._replace(signature=None)
    return _compare(table_of(first), table_of(second), (), "")


def written_differences(first: Any, second: Any, keys: Keys = ()) -> Iterator[tuple[Keys, str]]:
    """Every place where the JSON of a dump and that of a new one differ, with a sentence on it."""
    if keys[-1:] == ("params",):
        ours, theirs = _by_name(first), _by_name(second)
        if ours and list(ours) == list(theirs):  # or else the whole lists say it best
            first, second = ours, theirs
    elif _is_named_list(first) and _is_named_list(second):
        ours, theirs = ({item["name"]: item for item in items} for items in (first, second))
        if (len(ours), len(theirs)) == (
            len(first),
            len(second),
        ) and ours != theirs:  # or else only their order differs
            first, second = ours, theirs
    if isinstance(first, dict) and isinstance(second, dict):
        for name in first | second:
            before, after = first.get(name, _ABSENT), second.get(name, _ABSENT)
            yield from written_differences(before, after, (*keys, name))
    elif (old := _written(first)) != (new := _written(second)):
        yield keys, f"{label(keys)} is {old} in the schema but {new} in a new dump"


def _by_name(params: Any) -> dict[str, Any]:
    """Empty unless each parameter has a name of its own."""
    named = {}
    for param in params if isinstance(params, list) else ():
        if isinstance(param, str):
            name, _, ref = param.rpartition(": ")
            param = {"name": name, "type": ref}
        if not param.get("name") or param["name"] in named:
            return {}
        named[param["name"]] = param
    return named


def _is_named_list(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(x, dict) and "name" in x for x in value)


def _written(value: Any) -> str:
    return "absent" if value is _ABSENT else json.dumps(value, ensure_ascii=False)


def _is_untyped(function: Function) -> bool:
    signature = function.signature
    types = {signature.returns, *(param.type for param in signature.params)} if signature else {ANY}
    return types == {ANY}


def _compare(
    first: dict[str, Any], second: dict[str, Any], keys: Keys, owner: str
) -> Iterator[Difference]:
    for name in first | second:
        ours, theirs = first.get(name), second.get(name)
        if name in _MEMBERS:
            yield from _compare_members(ours or [], theirs or [], name)
        elif name == "constructor" and ours and theirs:
            yield from _compare(ours, theirs, (name,), " of the constructor")
        elif name == "overloads" and ours and theirs and len(ours) == len(theirs):
            for index, pair in enumerate(zip(ours, theirs, strict=True)):
                of_overload = f" of overload {index + 1}{owner}"
                yield from _compare(*pair, (*keys, name, index), of_overload)
        elif name in ("params", "returns") and ("overloads" in first) != ("overloads" in second):
            continue  # the difference in the overloads says it all
        elif name == "doc":
            if theirs and theirs != ours:
                yield Difference((*keys, name), f"'doc'{owner}", brief(ours or ""), brief(theirs))
        elif name not in _NOT_COMPARED and _show(name, ours) != _show(name, theirs):
            subject = f"{name!r}{owner}"
            yield Difference((*keys, name), subject, _show(name, ours), _show(name, theirs))


def _compare_members(first: list[Any], second: list[Any], group: str) -> Iterator[Difference]:
    noun = _MEMBERS[group]
    ours = {name: index for index, name in enumerate(_names(first))}
    theirs = dict(zip(_names(second), second, strict=True))
    for name, index in ours.items():
        if name in theirs:
            owner = f" of the {noun} {name}"
            yield from _compare(first[index], theirs[name], (group, index), owner)
        else:
            yield Difference((group, index), f"the {noun} {name}", "present", "absent")
    for name in theirs:
        if name not in ours:
            yield Difference((group,), f"the {noun} {name}", "absent", "present")
    # The automatic constructor takes the fields in their order.
    if group == "fields" and ours.keys() == theirs.keys() and list(ours) != list(theirs):
        yield Difference((group,), "the order of the fields", ", ".join(ours), ", ".join(theirs))


def _names(members: list[Any]) -> list[str]:
    """Two methods share a name if only one of them is static."""
    names: dict[str, None] = {}
    for member in members:
        kind = "static" if member.get("static") else "not static"
        name = member["name"]
        while name in names:
            name += f" ({kind})"
        names[name] = None
    return list(names)


def _show(name: str, value: Any) -> str:
    if value is None:
        return "absent"
    if name == "overloads":
        return " or ".join(_show("params", overload["params"]) for overload in value)
    if name == "params":
        return "(" + ", ".join(map(_type_of, value)) + ")"
    if name == "returns" and isinstance(value, dict):
        value = value["type"]
    return json.dumps(value["kind"] if name == "constructor" else value, ensure_ascii=False)


def _type_of(param: str | dict[str, str]) -> str:
    return param["type"] if isinstance(param, dict) else re.sub(r"^[\w$]+: ", "", param)
