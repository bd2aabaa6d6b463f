"""Where each key of a JSON or TOML text stands. The standard parsers keep no positions.

Both scanners expect text that the standard parser has accepted, and run only to report a problem
or to edit a file.
"""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator

Keys = tuple[str | int, ...]

_STRING = r'"(?:[^"\\]|\\.)*+"'
_JSON_TOKEN = re.compile(rf"\n|{_STRING}|[\[\]{{}},:]|[^\s\[\]{{}},:]+")
_TOML_TOKEN = re.compile(
    r'\n|#[^\n]*|"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}|' + r"'''.*?'{3,5}|"
    rf"{_STRING}|'[^']*'|[\[\]{{}},=.]|[^\s\[\]{{}},=.#]+",
    re.DOTALL,
)


def json_positions(text: str) -> Iterator[tuple[Keys, int]]:
    """Each member and array item with its line. A repeated key comes as often as it is written."""
    keys: list[str | int] = []
    line = 1
    previous = ""
    for token in _JSON_TOKEN.findall(text):
        if token == "\n":
            line += 1
            continue
        if token in ("]", "}"):
            keys.pop()
        elif previous in ("[", "{", ","):
            last = keys[-1]
            keys[-1] = last + 1 if isinstance(last, int) else json.loads(token)
            yield tuple(keys), line
        if token in ("[", "{"):
            keys.append(-1 if token == "[" else "")
        previous = token


def toml_positions(text: str) -> Iterator[tuple[Keys, int]]:
    """Each table, key and array item with its line, as often as it is mentioned."""
    tokens, line = [], 1
    for token in _TOML_TOKEN.findall(text + "\n"):
        if not token.startswith("#"):
            tokens.append((token, line))
        line += token.count("\n")
    tokens.reverse()
    last_index: dict[Keys, int] = {}  # of each array of tables

    def skip(*expected: str) -> bool:
        return tokens[-1][0] in expected and bool(tokens.pop())

    def dotted_key(keys: Keys) -> Keys:
        name = tokens.pop()[0]
        keys += (tomllib.loads(f"key = {name}")["key"] if name[0] in "\"'" else name,)
        if not skip("."):
            return keys
        return dotted_key((*keys, last_index[keys]) if keys in last_index else keys)

    def mention(keys: Keys) -> Iterator[tuple[Keys, int]]:
        return ((keys[: length + 1], tokens[-1][1]) for length in range(len(keys)))

    def assignment(table: Keys) -> Iterator[tuple[Keys, int]]:
        yield from mention(keys := dotted_key(table))
        skip("=")
        yield from value(keys)

    def value(keys: Keys) -> Iterator[tuple[Keys, int]]:
        if skip("{"):
            while not skip("}"):
                yield from () if skip(",", "\n") else assignment(keys)
        elif skip("["):
            index = 0
            while not skip("]"):
                if not skip(",", "\n"):
                    yield (*keys, index), tokens[-1][1]
                    yield from value((*keys, index))
                    index += 1
        else:
            while tokens[-1][0] not in ("\n", ",", "]", "}"):
                tokens.pop()

    table: Keys = ()
    while tokens:
        if skip("["):
            is_array, table = skip("["), dotted_key(())
            if is_array:
                last_index[table] = last_index.get(table, -1) + 1
                table += (last_index[table],)
            yield from mention(table)
        elif not skip("\n", "]"):
            yield from assignment(table)


def line_of(positions: Iterable[tuple[Keys, int]]) -> Callable[[Keys], int]:
    """A look-up of a key's first line or, if the text lacks the key, of the table around it."""
    lines = dict(reversed([((), 1), *positions]))
    return lambda keys: next(lines[keys[:n]] for n in range(len(keys), -1, -1) if keys[:n] in lines)


def label(keys: Keys) -> str:
    """A place in a file, as in ``types."a.B".fields[2]``."""
    text = ""
    for key in keys:
        if isinstance(key, int):
            text += f"[{key}]"
        else:
            text += f".{key}" if key.isidentifier() else f".{json.dumps(key, ensure_ascii=False)}"
    return text.removeprefix(".") or "the file"
