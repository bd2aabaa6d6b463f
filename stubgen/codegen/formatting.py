"""Lays out a block with black, as a run over the whole file would, without reading the rest.

Black costs 0.4 ms a line, so only stale blocks go through it. What it does inside a block depends
on the outside in three ways, which a `Fragment` and `opening_gap` stand in for: the depth, a
definition right below the end marker, and the blank lines above the begin marker.
"""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from stubgen.blocks.source import split_lines
from stubgen.codegen.compare import indented

if TYPE_CHECKING:
    from black.mode import Mode

_DEFINITION = re.compile(r"(?:[ \t]*#[^\r\n]*+(?:\r\n|\r|\n))*+([ \t]*)(?:@|(?:def|class|async)\s)")
_WORTH_WORKERS = 100_000  # characters; about a second of black


class Fragment(NamedTuple):
    """Valid Python that is not indented, and its place."""

    text: str
    indent: str
    above_definition: bool


def starts_with_definition(text: str, indent: str) -> bool:
    """Whether a function or class at this indentation comes first, with no blank line above."""
    found = _DEFINITION.match(text)
    return found is not None and found[1] == indent


def opening_gap(above: str, body: str, indent: str) -> str:
    """The blank lines that a body needs at its start, given the text above its begin marker.

    Black wants blank lines above a definition and the comments that touch it, markers included.
    Where they are missing, putting them inside the block keeps black from adding them outside.
    """
    if not starts_with_definition(body, indent):
        return ""
    wanted = 1 if indent else 2
    lines = [line.strip() for line in split_lines(above)]
    while lines and lines[-1].startswith("#"):
        lines.pop()
    blank = next((count for count, line in enumerate(reversed(lines)) if line), None)
    if blank is None or blank >= wanted or (indent and lines[-1].endswith(":")):
        return ""
    return "\n" * wanted


def format_fragments(fragments: Sequence[Fragment], settings: Mapping[str, Any]) -> list[str]:
    """Each fragment laid out and indented. ``settings`` is the ``[tool.black]`` table."""
    if not fragments:
        return []
    format_one = functools.partial(_format, mode=_mode(settings))
    workers = min(len(fragments), _processors(), 8)
    if workers < 2 or sum(len(fragment.text) for fragment in fragments) < _WORTH_WORKERS:
        return list(map(format_one, fragments))

    import multiprocessing
    import signal
    from concurrent.futures import ProcessPoolExecutor

    context = multiprocessing.get_context("fork")  # a worker then has black without importing it
    pool = ProcessPoolExecutor(workers, context, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    try:
        return list(pool.map(format_one, fragments, chunksize=8))
    finally:
        pool.shutdown(cancel_futures=True)


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1


def _mode(settings: Mapping[str, Any]) -> Mode:
    from black.const import DEFAULT_LINE_LENGTH
    from black.mode import Mode, Preview, TargetVersion

    def chosen(key: str, known: Mapping[str, Any]) -> set[Any]:
        names = settings.get(key)
        names = names if isinstance(names, list) else [names]
        return {known[name] for name in known if name.lower() in map(str.lower, map(str, names))}

    return Mode(
        # Left to itself, black would guess the version from each fragment.
        target_versions=chosen("target-version", TargetVersion.__members__)
        or {TargetVersion.PY311},
        line_length=int(settings.get("line-length", DEFAULT_LINE_LENGTH)),
        string_normalization=not settings.get("skip-string-normalization"),
        magic_trailing_comma=not settings.get("skip-magic-trailing-comma"),
        preview=bool(settings.get("preview")),
        unstable=bool(settings.get("unstable")),
        enabled_features=chosen("enable-unstable-feature", Preview.__members__),
    )


def _format(fragment: Fragment, mode: Mode) -> str:
    import black

    depth = -(-len(fragment.indent.expandtabs(4)) // 4)
    margin = "    " * depth
    head = "".join(f"{'    ' * level}class _:\n" for level in range(depth)) + f"{margin}# begin\n"
    tail = f"{margin}# end\n"
    if fragment.above_definition:
        tail += f"{margin}class _: ...\n"
    elif depth:
        tail += f"{margin}pass\n"  # the text may be nothing but comments
    text = head + indented(fragment.text.lstrip("\n"), margin) + tail
    text = black.format_str(text, mode=mode)
    body = text[text.index("# begin\n") + len("# begin\n") : text.rindex(f"{margin}# end\n")]
    return body if margin == fragment.indent else re.sub(f"(?m)^{margin}", fragment.indent, body)
