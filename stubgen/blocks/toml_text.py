"""Finds and sets keys in TOML text while keeping every other byte."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

Key = tuple[str, ...]
Value = bool | str | Sequence[str]


class Statement(NamedTuple):
    """A table header or an assignment: its full key, and its place with the final line end."""

    key: Key
    is_header: bool
    start: int
    end: int


def line_of(text: str, key: Key) -> int:
    """The line that comes nearest to defining the key in a valid document."""

    def shared_length(statement: Statement) -> int:
        shared = min(len(key), len(statement.key))
        return shared if key[:shared] == statement.key[:shared] else 0

    best = max(_statements(text), key=shared_length, default=None)
    return text.count("\n", 0, best.start) + 1 if best else 1


def with_value(text: str, key: Key, value: Value | None) -> str:
    """The text with the key set, or removed if the value is None.

    The result is not valid TOML when the key's table is written inline.
    """
    newline = "\r\n" if "\r\n" in text else "\n"
    statements = list(_statements(text))
    line = "" if value is None else _assignment(key[-1], value).replace("\n", newline)
    for statement in statements:
        if statement.key == key:
            remark = _after_value(text[statement.start : statement.end]) if line else ""
            return text[: statement.start] + line + remark + text[statement.end :]
    if not line:
        return text
    if not text.endswith("\n") and text:
        return with_value(text + newline, key, value)
    end = None
    for statement in statements:
        if statement.is_header and end is not None:
            break
        if end is not None or (statement.is_header and statement.key == key[:-1]):
            end = statement.end
    if end is None:
        gap = newline if text and text.split("\n")[-2].strip() else ""
        return text + gap + header(key[:-1]) + newline + line + newline
    return text[:end] + line + newline + text[end:]


def header(table: Key) -> str:
    names = (name if re.fullmatch(r"[\w-]+", name, re.ASCII) else _quoted(name) for name in table)
    return f"[{'.'.join(names)}]"


def _assignment(name: str, value: Value) -> str:
    if isinstance(value, bool):
        return f"{name} = {str(value).lower()}"
    if isinstance(value, str):
        return f"{name} = {_quoted(value)}"
    line = f"{name} = [{', '.join(map(_quoted, value))}]"
    if len(line) <= 100:
        return line
    return f"{name} = [\n" + "".join(f"    {_quoted(item)},\n" for item in value) + "]"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _statements(text: str) -> Iterator[Statement]:
    """A statement is the shortest run of lines that is a document by itself."""
    table: Key = ()
    start = 0
    for line in re.finditer(r"[^\n]*\n|[^\n]+", text):
        chunk = text[start : line.end()]
        data = _parsed(chunk)
        if data is None:
            continue
        if chunk.lstrip().startswith("["):
            table = _only_key(data)
            yield Statement(table, True, start, line.end())
        elif data:
            yield Statement(table + _only_key(data), False, start, line.end())
        start = line.end()


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return None


def _only_key(data: object) -> Key:
    key = []
    while isinstance(data, dict) and len(data) == 1:
        ((name, data),) = data.items()
        key.append(name)
    return tuple(key)


def _after_value(statement: str) -> str:
    """The comment, if any, and the line end that follow an assignment."""
    ends = (found.start() for found in re.finditer(r"[ \t]*(?:#|\r?\n|\Z)", statement))
    return statement[next(end for end in ends if _parsed(statement[:end])) :]
