"""Lays out a block with black, as a run over the whole file would, without reading the rest.

Black is slow, so only stale blocks go through it. What it does inside a block depends
on the outside in three ways, which a `Fragment` and `opening_gap` stand in for: the depth, a
definition right below the end marker, and the blank lines above the begin marker.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import dropwhile
from typing import Any, NamedTuple

from stubgen.blocks.source import split_lines
from stubgen.codegen.revising.compare import indented
from stubgen.codegen.revising.parallel import map_in_processes, processors

_DEFINITION = re.compile(r"(?:[ \t]*#[^\r\n]*+(?:\r\n|\r|\n))*+([ \t]*)(?:@|(?:def|class|async)\s)")
_PER_WORKER = 50_000  # characters; for fewer, starting a process costs more than it saves


class Fragment(NamedTuple):
    """Valid Python that is not indented, and its place."""

    text: str
    indent: str
    above_definition: bool


def starts_with_definition(text: str, indent: str) -> bool:
    """Whether a function or class at this indentation comes first, with no blank line above."""
    found = _DEFINITION.match(text)
    return found is not None and found[1] == indent


def opening_gap(above: Sequence[str], body: str, indent: str) -> str:
    """The blank lines that a body needs at its start, given the texts above its begin marker.

    Black wants blank lines above a definition and the comments that touch it, markers included.
    Where they are missing, putting them inside the block keeps black from adding them outside.
    """
    if not starts_with_definition(body, indent):
        return ""
    wanted = 1 if indent else 2
    upwards = (line.strip() for text in reversed(above) for line in reversed(split_lines(text)))
    for blank, line in enumerate(dropwhile(lambda line: line.startswith("#"), upwards)):
        if line:
            opens_suite = indent and line.endswith(":")
            return "" if blank >= wanted or opens_suite else "\n" * wanted
    return ""


def format_fragments(fragments: Sequence[Fragment], settings: Mapping[str, Any]) -> list[str]:
    """Each fragment laid out and indented. ``settings`` is the ``[tool.black]`` table."""
    if not fragments:
        return []
    formatter = _formatter(settings)

    def format_all(share: Sequence[Fragment]) -> list[str]:
        return [_format(fragment, formatter) for fragment in share]

    size = sum(len(fragment.text) for fragment in fragments)
    workers = max(1, min(processors(), size // _PER_WORKER))
    shares = [fragments[first::workers] for first in range(workers)]
    results = [""] * len(fragments)
    for first, done in enumerate(map_in_processes(format_all, shares)):
        results[first::workers] = done
    return results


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


def _format(fragment: Fragment, formatter: Callable[[str], str]) -> str:
    depth = -(-len(fragment.indent.expandtabs(4)) // 4)
    margin = "    " * depth
    head = "".join(f"{'    ' * level}class _:\n" for level in range(depth)) + f"{margin}# begin\n"
    tail = f"{margin}# end\n"
    if fragment.above_definition:
        tail += f"{margin}class _: ...\n"
    elif depth:
        tail += f"{margin}pass\n"  # the text may be nothing but comments
    text = head + indented(fragment.text.lstrip("\n"), margin) + tail
    text = formatter(text)
    body = text[text.index("# begin\n") + len("# begin\n") : text.rindex(f"{margin}# end\n")]
    return body if margin == fragment.indent else re.sub(f"(?m)^{margin}", fragment.indent, body)
