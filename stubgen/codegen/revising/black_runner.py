"""Gets black's layout for generated code while showing black little of it.

Generated code says the same few things under many names. Black's work splits into the blank lines
between logical lines, which depend only on what kind of line each is, and the layout of each line,
which for one that fits does not depend on its names. So black is asked once about each outline and
each shape of line, and in full only about the lines that it would change.
"""

from __future__ import annotations

import functools
import keyword
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from black import format_str
from black.const import DEFAULT_LINE_LENGTH
from black.mode import Mode, Preview, TargetVersion

from stubgen.blocks.source import blank_strings_and_comments

_SIMPLE_DOCSTRING = re.compile(r'( *)"""\w[^"\\\n]*[\w.]"""\n')
_NUMBER_OR_NAME = re.compile(
    rf"""(?<![\w.])\d[\w.+-]*|\b(?!(?:{"|".join(keyword.kwlist)})\b)([A-Za-z_]\w*+)(?!["'])"""
)
# Black puts two blank lines here, except below a decorator or a module's docstring. So a long
# outline falls into sections, most of which are equal.
_BEFORE_DECORATOR = re.compile(r'(?m)(?<=.\n)(?<!@_\n)(?<!^"""_"""\n)\n+(?=@_\n)')
_DEFINITION = re.compile(r"(?:def|class)\b")
_OTHER_COMPOUND = re.compile(r"(?:if|elif|else|for|while|with|try|except|finally|async|match)\b")


class _Line(NamedTuple):
    """A logical line, and what stands for it in the outline."""

    text: str
    indent: str
    kind: str


def mode_from(settings: Mapping[str, Any]) -> Mode:
    """The mode that a ``[tool.black]`` table asks for."""

    def chosen(key: str, known: Mapping[str, Any]) -> set[Any]:
        names = settings.get(key)
        wanted = {str(name).lower() for name in (names if isinstance(names, list) else [names])}
        return {member for name, member in known.items() if name.lower() in wanted}

    return Mode(
        # Left to itself, black would guess the version from each piece of text.
        target_versions=chosen("target-version", TargetVersion.__members__)
        or {TargetVersion.PY311},
        line_length=int(settings.get("line-length", DEFAULT_LINE_LENGTH)),
        string_normalization=not settings.get("skip-string-normalization"),
        magic_trailing_comma=not settings.get("skip-magic-trailing-comma"),
        preview=bool(settings.get("preview")),
        unstable=bool(settings.get("unstable")),
        enabled_features=chosen("enable-unstable-feature", Preview.__members__),
    )


class Formatter:
    """``Formatter(mode).format(text)`` equals ``black.format_str(text, mode=mode)``."""

    def __init__(self, mode: Mode) -> None:
        self._width = mode.line_length
        self._black = functools.lru_cache(4096)(functools.partial(format_str, mode=mode))

    def format(self, text: str) -> str:
        lines = list(_logical_lines(text))
        if not all(line.kind for line in lines):
            return self._black(text)
        sections = _BEFORE_DECORATOR.split("".join(line.indent + line.kind for line in lines))
        outline = "\n\n".join(map(self._black, sections))
        code = iter([line for line in lines if line.kind != "\n"])
        parts, opens_suite = [], True
        for place in outline.splitlines(keepends=True):
            parts.append(place if place == "\n" else self._laid_out(next(code), opens_suite))
            if place.strip()[:1] not in ("", "#"):
                opens_suite = place.endswith(":\n")
        return "".join(parts)

    def _laid_out(self, line: _Line, is_first: bool) -> str:
        if line.text.isascii() and max(map(len, line.text.split("\n"))) <= self._width:
            shape = _shape(line.text)
            if self._alone(shape, line, is_first) == shape:
                return line.text
        return self._alone(line.text, line, is_first)

    def _alone(self, text: str, line: _Line, is_first: bool) -> str:
        """Format one logical line, with just enough around it to be what it is."""
        above = [f"{' ' * column}class _:\n" for column in range(0, len(line.indent), 4)]
        if not is_first:  # or else a string would pass for a docstring
            above.append(f"{line.indent}_\n")
        below = line.indent + ("def _(): ...\n" if line.kind == "@_\n" else "_\n")
        if line.kind.endswith(":\n"):
            below = f"    {below}"
        result = self._black("".join([*above, text, below])).split("\n")
        return "\n".join(result[len(above) : -2]).strip("\n") + "\n"


def _shape(text: str) -> str:
    """The line with every name and every plain word replaced by the same one."""
    if docstring := _SIMPLE_DOCSTRING.fullmatch(text):
        return f'{docstring[1]}"""x"""\n'
    if "#" in text or "\\" in text:
        return text
    text = re.sub(r'(?<=[ (\[])"[\w.]+"(?=[,)\]\n])', '"x"', text)
    return _NUMBER_OR_NAME.sub(lambda found: "x" if found[1] else found[0], text)


def _logical_lines(text: str) -> Iterator[_Line]:
    """A line that this module does not understand has no kind."""
    code = blank_strings_and_comments(text)
    # Black moves a lone "..." up into the header, so the two count as one line.
    physical = r"( *)(?:.*:\n\1    \.\.\.\n(?!\n*\1 )|.*\n)"
    start = depth = 0
    for found in re.finditer(physical, code):
        depth += sum(map(found[0].count, "([{")) - sum(map(found[0].count, ")]}"))
        if not depth:
            yield _line(text[start : found.end()], code[start : found.end()])
            start = found.end()
    if start < len(text):
        yield _Line(text[start:], "", "")


def _line(text: str, code: str) -> _Line:
    bare = text.lstrip(" ")
    indent = text[: len(text) - len(bare)]
    if bare == "\n":
        return _Line(bare, "", bare)
    kind = "_\n"
    if len(indent) % 4 or bare[0].isspace() or "fmt:" in bare or code.endswith("\\\n"):
        kind = ""
    elif definition := _DEFINITION.match(bare):
        kind = "def _():" if definition[0] == "def" else "class _:"
        if stub := re.search(r":\s+\.\.\.\n\Z", code):
            text, kind = f"{text[: stub.start()]}: ...\n", f"{kind} ...\n"
        else:
            kind = f"{kind}\n" if code.endswith(":\n") else ""
    elif _OTHER_COMPOUND.match(bare) or bare.startswith(("import ", "from ", "...")) or ";" in code:
        kind = ""
    elif bare[0] in "@#":
        kind = f"{bare[0]}_\n"
    elif re.match(r"[A-Za-z]{0,2}['\"]", bare):
        kind = '"""_"""\n' if bare.startswith('"""') and not code.strip("?\n ") else ""
    return _Line(text, indent, kind)
