"""Python source as the interpreter sees it: its encoding, its lines and its comments."""

from __future__ import annotations

import ast
import codecs
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from stubgen.problems import Problem, StubgenError

# Unlike str.splitlines, Python ends no line at a form feed, U+0085 or U+2028.
LINE_END = re.compile(r"\r\n|\r|\n")
_LINE = re.compile(r"[^\r\n]*+(?:\r\n|\r|\n)|[^\r\n]+")
_CODING = re.compile(
    rb"(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n|\r|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)"
)
# Before Python 3.12, tokenize is slow, and it gives up on the broken code that a block may hold.
_STRING_OR_COMMENT = re.compile(
    r"#[^\r\n]*+"
    + "".join(
        rf"|{q}{q}{q}(?:[^{q}\\]++|\\.|{q}(?!{q}{q}))*+(?:{q}{q}{q})?"
        rf"|{q}(?:[^{q}\\\r\n]++|\\\r\n|\\.)*+{q}?"
        for q in "\"'"
    ),
    re.DOTALL,
)


def split_lines(text: str) -> list[str]:
    """The lines, with their ends."""
    return _LINE.findall(text)


def count_line_ends(text: str, start: int = 0, end: int | None = None) -> int:
    pairs = text.count("\r\n", start, end)
    return text.count("\n", start, end) + text.count("\r", start, end) - pairs


def strings_and_comments(text: str, start: int = 0) -> Iterator[re.Match[str]]:
    """Every string literal and comment from a place that is in neither."""
    return _STRING_OR_COMMENT.finditer(text, start)


def blank_strings_and_comments(text: str) -> str:
    """The text with a question mark for each character of those, so that offsets stay."""
    return _STRING_OR_COMMENT.sub(lambda found: "?" * len(found[0]), text)


def decode(path: Path, source: bytes) -> tuple[str, str]:
    """The text and its encoding. Encoding the text again gives the same bytes."""
    encoding = "utf-8"
    if source.startswith(codecs.BOM_UTF8):
        encoding = "utf-8-sig"
    elif declared := _CODING.match(source):
        encoding = re.sub(r"-(unix|dos|mac)$", "", declared[1].decode())  # as Emacs writes it
    line = 1
    try:
        text = source.decode(encoding)
        if text.encode(encoding) == source:
            return text, encoding
        cause = f"the encoding {encoding} would not give the same bytes back"
    except LookupError:
        cause = f"unknown encoding {encoding!r}"
    except UnicodeError as error:
        line += count_line_ends(source[: getattr(error, "start", 0)].decode("latin-1"))
        cause = f"the file is not valid {encoding.removesuffix('-sig')}"
    remedy = "save it as UTF-8, or name its encoding in a '# coding:' line"
    raise StubgenError(Problem(path, line, cause, remedy))


def parse(text: str) -> ast.Module:
    """Like `ast.parse`, but it warns of nothing and every failure is a SyntaxError."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(text)
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(str(error) or "the code is nested too deeply") from None


def parse_body(body: str, indent: str) -> list[ast.stmt] | None:
    """The statements of a block, or None if they are not Python at that indentation."""
    try:
        if not indent:
            return parse(body).body
        outer, *escaped = parse(f"if 1:\n{indent}pass\n{body}").body
    except SyntaxError:
        return None
    assert isinstance(outer, ast.If)
    return None if escaped or outer.orelse else outer.body[1:]
