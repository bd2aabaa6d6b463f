"""Where each key of a JSON or TOML text stands. The standard parsers keep no positions.

Both scanners expect text that the standard parser has accepted, and run only to report a problem.
"""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Iterator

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
    return _TomlScanner(text).document()


class _TomlScanner:
    def __init__(self, text: str) -> None:
        tokens = []
        line = 1
        for token in _TOML_TOKEN.findall(text + "\n"):
            if not token.startswith("#"):
                tokens.append((token, line))
            line += token.count("\n")
        self._tokens = tokens[::-1]
        self._last_index: dict[Keys, int] = {}  # of each array of tables

    def document(self) -> Iterator[tuple[Keys, int]]:
        table: Keys = ()
        while self._tokens:
            if self._skip("["):
                is_array = self._skip("[")
                line = self._tokens[-1][1]
                table = self._dotted_key(())
                if is_array:
                    self._last_index[table] = self._last_index.get(table, -1) + 1
                    table += (self._last_index[table],)
                yield from self._mention(table, line)
            elif not self._skip("\n", "]"):
                yield from self._pair(table)

    def _skip(self, *expected: str) -> bool:
        found = self._tokens[-1][0] in expected
        if found:
            self._tokens.pop()
        return found

    def _dotted_key(self, keys: Keys) -> Keys:
        while True:
            name = self._tokens.pop()[0]
            keys += (tomllib.loads(f"key = {name}")["key"] if name[0] in "\"'" else name,)
            if not self._skip("."):
                return keys
            if keys in self._last_index:
                keys += (self._last_index[keys],)

    @staticmethod
    def _mention(keys: Keys, line: int) -> Iterator[tuple[Keys, int]]:
        return ((keys[: length + 1], line) for length in range(len(keys)))

    def _pair(self, table: Keys) -> Iterator[tuple[Keys, int]]:
        line = self._tokens[-1][1]
        keys = self._dotted_key(table)
        yield from self._mention(keys, line)
        self._skip("=")
        yield from self._value(keys)

    def _value(self, keys: Keys) -> Iterator[tuple[Keys, int]]:
        if self._skip("{"):
            while not self._skip("}"):
                if not self._skip(",", "\n"):
                    yield from self._pair(keys)
        elif self._skip("["):
            index = 0
            while not self._skip("]"):
                if not self._skip(",", "\n"):
                    yield (*keys, index), self._tokens[-1][1]
                    yield from self._value((*keys, index))
                    index += 1
        else:
            while self._tokens[-1][0] not in ("\n", ",", "]", "}"):
                self._tokens.pop()
