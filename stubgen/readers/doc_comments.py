"""Doxygen comments as the plain text of a docstring."""

from __future__ import annotations

import re
import textwrap

from stubgen.schema.contracts.notation import starts_like_one

_OPENING = re.compile(r"//[/!](?!/)<?|/\*[*!](?![*/])<?")
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_COMMAND = re.compile(
    r"^[ \t]*[\\@](\w+)(?:[ \t]?\[[inoutINOUT, ]*\]|\{[.\w]*\})?[ \t]*", re.MULTILINE
)
_SECTIONS = {
    "param": "Args",
    **dict.fromkeys(("return", "returns", "result"), "Returns"),
    **dict.fromkeys(("throw", "throws", "exception"), "Raises"),
    "note": "Note",
    "warning": "Warning",
    **dict.fromkeys(("sa", "see"), "See also"),
}
_PLAIN = ("brief", "short", "details")
_CODE = re.compile(
    r"[ \t]*(?<!\S)[\\@](code|verbatim)\b(?:\{[^}\n]*\})?(.*?)(?:[\\@]end\1\b[ \t]*|\Z)", re.DOTALL
)


def is_leading(comment: str) -> bool:
    """Whether this is a doc comment for what follows it."""
    opening = _OPENING.match(comment)
    return opening is not None and not opening[0].endswith("<")


def plain_text(comments: str) -> str:
    """The text of adjacent comments, with ``\\param`` and the like gathered in sections."""
    text = textwrap.dedent("\n".join(map(_content, _COMMENT.findall(comments))))
    parts: list[str] = []
    sections: dict[str, list[str]] = {}
    pieces = _CODE.split(text)  # prose, and for each block its command, its code and more prose
    for prose, code in zip(pieces[::3], [*pieces[2::3], ""], strict=True):
        parts.append(_prose(prose, sections))
        if code := textwrap.dedent(code).strip("\n").rstrip():
            # A literal block of reStructuredText. Tools would take it for the summary if it led.
            parts += ["" if any(parts) else "Example:", "::", textwrap.indent(code, "    ")]
    for title, entries in sections.items():
        entries = [*filter(None, map(_without_description, entries))]
        if entries := [entry for entry in entries if title != "Args" or " " in entry]:
            parts.append("\n".join([f"{title}:", *(f"    {entry}" for entry in entries)]))
    return "\n\n".join(filter(None, parts))


def _without_description(entry: str) -> str:
    """The schema has a tensor's description apart, where an overlay can change it."""
    found = re.fullmatch(r"(\S+?:?\s+)?\s*`([^`]*)`[ .:,-]*(.*)", entry.strip())
    if not (found and starts_like_one(found[2], is_tensor=False)):
        return entry.strip()
    name = f"{found[1].rstrip(': ')}: " if found[1] else ""
    return found[3] and name + found[3]


def _prose(text: str, sections: dict[str, list[str]]) -> str:
    """The running text. What belongs under a heading is added to ``sections`` instead."""
    prose: list[str] = []
    lines = prose
    for line in text.splitlines():
        command = _COMMAND.match(line)
        if command and command[1] in _SECTIONS:
            lines, rest = sections.setdefault(_SECTIONS[command[1]], []), line[command.end() :]
            named = _SECTIONS[command[1]] in ("Args", "Raises")
            lines.append(re.sub(r"^(\S+?):?\s+", r"\1: ", rest) if named else rest)
        elif command and command[1] in ("tparam", "backward"):  # which say nothing to a caller
            lines = [""]
        elif command and command[1] in _PLAIN:
            lines = prose
            lines.append(line[command.end() :])
        elif lines is prose or not line.strip():
            lines = prose
            lines.append(line.rstrip())
        else:
            lines[-1] += f" {line.strip()}"
    return re.sub(r"\n{3,}", "\n\n", "\n".join(prose)).strip()


def _content(comment: str) -> str:
    opening = _OPENING.match(comment)
    text = comment[opening.end() if opening else 2 :]
    if comment.startswith("//"):
        return text
    first, *others = text.removesuffix("*/").rstrip("* \t").splitlines() or [""]
    if all(line.lstrip().startswith("*") or not line.strip() for line in others):
        others = [line.lstrip()[1:] for line in others]
    return "\n".join([first.strip(), textwrap.dedent("\n".join(others))]).strip("\n")
