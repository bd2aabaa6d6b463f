"""Text and values from a schema, spelt so that they stay text and values in Python source."""

from __future__ import annotations

import re
import textwrap

from stubgen.blocks.document import TOOL
from stubgen.schema.model import LiteralValue

_LONG_LINE, _WRAP_AT = 88, 77
_MARKER_HASH = re.compile(rf"#(?=\s*{TOOL})", re.IGNORECASE)


def string(text: str) -> str:
    return '"' + _escaped(text).replace('"', '\\"') + '"'


def strings(texts: list[str]) -> str:
    """A tuple of strings."""
    return value(tuple(texts))


def value(item: LiteralValue) -> str:
    if isinstance(item, tuple):
        return f"({', '.join(map(value, item))}{',' if len(item) == 1 else ''})"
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
    if first.endswith(":") and rest and rest[0].startswith(" "):
        # Tools take away the indentation that all lines after the first have in common.
        lines = ["", first, *rest]
    lines = [part for line in lines for part in _wrapped(line.rstrip())]
    body = "\n".join(map(_escaped, lines))
    body = body.replace('"""', '\\"\\"\\"')
    if len(lines) > 1:
        body += "\n"
    # A space keeps a quote apart from the delimiter.
    opening, closing = " " * body.startswith('"'), " " * body.endswith('"')
    return f'"""{opening}{body}{closing}"""'


def _wrapped(line: str) -> list[str]:
    """Black leaves a docstring's lines as long as they are. Indented ones may be code."""
    if len(line) <= _LONG_LINE or line.startswith(" "):
        return [line]
    return textwrap.wrap(line, _WRAP_AT, break_long_words=False, break_on_hyphens=False)


def _escaped(text: str) -> str:
    text = text.replace("\\", "\\\\")
    if not text.isprintable():
        text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    # Tools that read markers line by line would take this one for real.
    return _MARKER_HASH.sub(r"\\x23", text) if "#" in text else text
