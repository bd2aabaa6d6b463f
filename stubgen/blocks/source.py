"""Python source as the interpreter sees it: its encoding, its lines and its comments."""

from __future__ import annotations

import ast
import contextlib
import io
import re
import tokenize
import warnings
from collections.abc import Iterator
from pathlib import Path

from stubgen.problems import Problem, StubgenError

# Python needs 300 to 900 times a file's size to parse it.
MAX_PARSED_BYTES = 4 << 20
# Unlike str.splitlines, Python ends no line at a form feed, U+0085 or U+2028.
LINE_END = re.compile(r"\r\n|\r|\n")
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
    return io.StringIO(text, newline="").readlines()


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
    line = 1
    try:
        encoding, _ = tokenize.detect_encoding(iter(source.splitlines(keepends=True)).__next__)
        text = source.decode(encoding)
        if text.encode(encoding) == source:
            return text, encoding
        cause = f"the encoding {encoding} would not give the same bytes back"
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        cause = f"the file is not valid {encoding.removesuffix('-sig')}"
    except (SyntaxError, LookupError, UnicodeError) as error:
        cause = f"the file's encoding is not known ({error})"
    remedy = "save it as UTF-8, or name its encoding in a '# coding:' line"
    raise StubgenError(Problem(path, line, cause, remedy))


@contextlib.contextmanager
def within_limits(path: Path, content: bytes, subject: str = "the file") -> Iterator[None]:
    """Stands around the parsing of a whole file, and refuses one that is too much for it."""
    if len(content) > MAX_PARSED_BYTES:
        cause = f"{subject} is larger than the limit of {MAX_PARSED_BYTES >> 20} MiB"
        raise StubgenError(Problem(path, 1, cause, "split it into several modules"))
    try:
        yield
    except (RecursionError, MemoryError):  # the parser gives the second for deep nesting too
        cause = f"{subject} is too large for the free memory, or nested too deeply to parse"
        remedy = "split it into several modules, or simplify its deepest expression"
        raise StubgenError(Problem(path, 1, cause, remedy)) from None


def parse(text: str) -> ast.Module:
    """Like `ast.parse`, but it warns of nothing, and all invalid text is a SyntaxError."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(text)
        except ValueError as error:  # a null byte, before Python 3.11.4
            raise SyntaxError(str(error)) from None


def parse_body(body: str, indent: str) -> list[ast.stmt] | None:
    """The statements of a block, or None if they are not Python at that indentation.

    Their lines count from 1 or, under an indentation, from 3.
    """
    try:
        if not indent:
            return parse(body).body
        outer, *escaped = parse(f"if 1:\n{indent}pass\n{body}").body
    except (SyntaxError, RecursionError, MemoryError):
        return None
    assert isinstance(outer, ast.If)
    return None if escaped or outer.orelse else outer.body[1:]
