"""Shows a change to a file as a unified diff."""

from __future__ import annotations

import difflib

from stubgen.blocks import source
from stubgen.blocks.writing import Change
from stubgen.problems import display_path


def print_diff(change: Change) -> None:
    if change.before == change.after:
        return
    before, after = (_lines(change, content) for content in (change.before, change.after))
    old, new = ("/dev/null" if c is None else display_path(change.path) for c in change[1:])
    for line in difflib.unified_diff(before, after, old, new):
        ended = line.endswith(("\n", "\r"))
        print(line, end="" if ended else "\n\\ No newline at end of file\n")


def _lines(change: Change, content: bytes | None) -> list[str]:
    if change.path.suffix in (".py", ".pyi"):  # which may name its encoding
        return source.split_lines(source.decode(change.path, content or b"")[0])
    return source.split_lines((content or b"").decode(errors="replace"))
