"""The format pass: lays out the stale blocks with black and splices them into their files.

Black is slow, so it sees only those blocks, yet the result must be what a run over the whole file
would give. That depends on the outside in three ways: the depth, a definition right below the end
marker, and the blank lines above the begin marker.
"""

from __future__ import annotations

import functools
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from itertools import dropwhile, takewhile
from typing import Any

from stubgen.blocks import source
from stubgen.blocks.document import Block, Document, text_of
from stubgen.blocks.normal_form import checksum, recorded_checksums
from stubgen.blocks.writing import Change
from stubgen.codegen.compare import Revision, indented
from stubgen.problems import Problem, StubgenError, gathering, raise_any

_DEFINITION = re.compile(r"(?:[ \t]*#[^\r\n]*+(?:\r\n|\r|\n))*+([ \t]*)(?:@|(?:def|class|async)\s)")


def changes_for(revisions: Sequence[Revision], black_settings: Mapping[str, Any]) -> list[Change]:
    """The new content of each file, formatted and known to compile."""
    formatter = _formatter(black_settings)
    changes, problems = [], list[Problem]()
    for revision in revisions:
        bodies = {index: _format(revision, index, formatter) for index in revision.texts}
        with gathering(problems):
            changes.append(_spliced(revision.document, bodies))
    raise_any(problems)
    return changes


def _starts_with_definition(text: str, indent: str) -> bool:
    """Whether a function or class at this indentation comes first, with no blank line above."""
    found = _DEFINITION.match(text)
    return found is not None and found[1] == indent


def _opening_gap(above: Sequence[str], body: str, indent: str) -> str:
    """The blank lines that a body needs at its start, given the texts above its begin marker.

    Black wants blank lines above a definition and the comments that touch it, markers included.
    Where they are missing, putting them inside the block keeps black from adding them outside.
    """
    if not _starts_with_definition(body, indent):
        return ""
    wanted = 1 if indent else 2
    upwards = (line.strip() for text in reversed(above) for line in source.split_lines(text)[::-1])
    for blank, line in enumerate(dropwhile(lambda line: line.startswith("#"), upwards)):
        if line:
            opens_suite = indent and line.endswith(":")
            return "" if blank >= wanted or opens_suite else "\n" * wanted
    return ""


def _formatter(settings: Mapping[str, Any]) -> Callable[[str], str]:
    import black  # this takes as long as a whole `check`, which has no use for it

    def chosen(key: str, known: Mapping[str, Any]) -> set[Any]:
        names = settings.get(key)
        wanted = {str(name).lower() for name in (names if isinstance(names, list) else [names])}
        return {member for name, member in known.items() if name.lower() in wanted}

    versions = black.mode.TargetVersion
    mode = black.mode.Mode(
        # Left to itself, black would guess the version from each piece of text.
        target_versions=chosen("target-version", versions.__members__) or {versions.PY311},
        line_length=int(settings.get("line-length", black.const.DEFAULT_LINE_LENGTH)),
        string_normalization=not settings.get("skip-string-normalization"),
        magic_trailing_comma=not settings.get("skip-magic-trailing-comma"),
        preview=bool(settings.get("preview")),
        unstable=bool(settings.get("unstable")),
        enabled_features=chosen("enable-unstable-feature", black.mode.Preview.__members__),
    )
    return functools.partial(black.format_str, mode=mode)


def _format(revision: Revision, index: int, formatter: Callable[[str], str]) -> str:
    """The new body of the block at this index, laid out between stand-ins for its neighbours."""
    pieces, text = revision.document.pieces, revision.texts[index]
    block = pieces[index]
    assert isinstance(block, Block)
    if block.in_list or not text.strip():
        return indented(text, block.indent)
    # A stale block below makes its own gap.
    after = takewhile(lambda i: i not in revision.texts, range(len(pieces))[index + 1 : index + 3])
    below = "".join(text_of(pieces[i]) for i in after)

    depth = -(-len(block.indent.expandtabs(4)) // 4)
    margin = "    " * depth
    head = "".join(f"{'    ' * level}class _:\n" for level in range(depth)) + f"{margin}# begin\n"
    tail = f"{margin}# end\n"
    *code, last = source.split_lines(text)
    if recorded_checksums(last):  # which is to touch the end marker
        text, tail = "".join(code), margin + last + tail
    if _starts_with_definition(below, block.indent):
        tail += f"{margin}class _: ...\n"
    elif depth:
        tail += f"{margin}pass\n"  # the text may be nothing but comments
    # Black goes over a text twice if it changes anything, so supply the gap that it would add.
    gap = "\n\n" if not depth and _starts_with_definition(text, "") else ""
    text = formatter(head + indented(text.lstrip("\n"), margin) + gap + tail)
    body = text[text.index("# begin\n") + len("# begin\n") : text.rindex(f"{margin}# end\n")]
    return body if margin == block.indent else re.sub(f"(?m)^{margin}", block.indent, body)


def _spliced(document: Document, bodies: Mapping[int, str]) -> Change:
    parts: list[str] = []
    for index, piece in enumerate(document.pieces):
        if index in bodies and isinstance(piece, Block):
            body = bodies[index]
            body = _opening_gap(parts, body, piece.indent) + body
            line_end = source.LINE_END.findall(piece.begin)[0]
            piece = piece._replace(body=_encodable(document, piece, body).replace("\n", line_end))
        parts.append(text_of(piece))
    content = "".join(parts).encode(document.encoding)
    # The next run has to be able to read it.
    with source.within_limits(document.path, content, "the updated file"):
        _compile(document, parts)
    return Change(document.path, document.source, content)


def _encodable(document: Document, block: Block, body: str) -> str:
    """The body, with escapes in its strings for what the file's encoding lacks."""
    escaped = body.encode(document.encoding, "backslashreplace").decode(document.encoding)
    if escaped != body and checksum(block, escaped) != checksum(block, body):
        cause = f"the block {block.name} holds text that {document.encoding} cannot express"
        raise StubgenError(Problem(document.path, block.line or 1, cause, "save the file as UTF-8"))
    return escaped


def _compile(document: Document, parts: list[str]) -> None:
    """Black accepts some invalid Python, and some faults show only in the whole file."""
    text = "".join(parts)
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text, document.path, "exec", dont_inherit=True)
    except SyntaxError as error:
        line = "".join(source.split_lines(text)[(error.lineno or 1) - 1 :][:1]).strip()
        cause = f"the updated file would not compile ({error.msg}, at {line!r})"
        remedy = "correct the code around the blocks, or move the block that holds that line"
        place = _line_before_update(document, parts, error.lineno or 1)
        raise StubgenError(Problem(document.path, place, cause, remedy)) from None


def _line_before_update(document: Document, parts: list[str], line: int) -> int:
    """Where the user finds it, since the updated text is never written."""
    new_start, growth = 1, 0
    for piece, part in zip(document.pieces, parts, strict=True):
        length = source.count_line_ends(part)
        if line < new_start + length:
            return piece.line if isinstance(piece, Block) and piece.line else max(line - growth, 1)
        new_start += length
        if isinstance(piece, Block) and piece.line:
            growth = new_start - piece.line - source.count_line_ends(text_of(piece))
    return max(line - growth, 1)
