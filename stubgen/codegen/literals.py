"""Text and values from a schema, spelt so that they stay text and values in Python source."""

from __future__ import annotations

import re
import textwrap

from stubgen.blocks.document import TOOL

_MARKER_HASH = re.compile(rf"#(?=\s*{TOOL})", re.IGNORECASE)


def string(text: str) -> str:
    return '"' + _escaped(text).replace('"', '\\"') + '"'


def strings(texts: list[str]) -> str:
    """A tuple of strings."""
    return f"({', '.join(map(string, texts))}{',' if len(texts) == 1 else ''})"


def value(item: bool | float | str | None) -> str:
    if isinstance(item, str):
        return string(item)
    text = repr(item)
    return f'float("{text}")' if text in ("inf", "-inf", "nan") else text.replace("e+", "e")


def docstring(text: str) -> str:
    """The docstring, not indented; nothing for a blank text."""
    first, *rest = text.strip().expandtabs().splitlines() or [""]
    if not first:
        return ""
    lines = [first, *textwrap.dedent("\n".join(rest)).splitlines()]
    body = "\n".join(_escaped(line.rstrip()) for line in lines)
    body = body.replace('"""', '\\"\\"\\"')
    if rest:
        return f'"""{body}\n"""'
    # A space keeps a quote or a backslash apart from the delimiter, as black would have it.
    return f'"""{" " * body.startswith(chr(34))}{body}{" " * body.endswith(chr(34))}"""'


def _escaped(text: str) -> str:
    text = text.replace("\\", "\\\\")
    if not text.isprintable():
        text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    # Tools that read markers line by line would take this one for real.
    return _MARKER_HASH.sub(r"\\x23", text) if "#" in text else text
