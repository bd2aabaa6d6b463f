"""Rewrites chains of `.def(...)` calls so that an error in one call costs no other.

clang drops a whole statement for one error in it. So each callable moves into a declaration inside
a lambda of its own, where an error drops only that declaration.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from stubgen.readers.cpp.callees import HELD
from stubgen.readers.cpp.text import DEFINER_CALL, Text, blanked

_LAMBDA = re.compile(r"\+?\s*\[[^\]]*\]\s*([({])")
_OPENING, _CLOSING = "([{", ")]}"
_PUNCTUATION = re.compile(r"->|<<+|[][(){}<>,]")


def repaired(text: Text, errors: Collection[int]) -> str:
    """The text, with its lines in their places. The errors are offsets in it."""
    pieces, done = [], 0
    for start, end, replacement in _edits(text, errors):
        lost_lines = text.raw.count("\n", start, end) - replacement.count("\n")
        pieces += [text.raw[done:start], replacement, "\n" * lost_lines]
        done = end
    return "".join(pieces) + text.raw[done:]


def _edits(text: Text, errors: Collection[int]) -> Iterator[tuple[int, int, str]]:
    position = 0
    while call := DEFINER_CALL.search(text.code, position):
        position = call.end()
        arguments = _arguments(text.code, position)
        if not arguments:
            continue
        position = arguments[-1][1] + 1
        around = range(call.start(), position)
        if any(len({at in around for at in each.bounds}) > 1 for each in text.conditionals):
            continue  # an `#if` would lose its `#endif`
        has_error = [any(start <= at < end for at in errors) for start, end in arguments]
        if has_error[0]:
            yield call.start(), position, blanked(text.raw[call.start() : position])
            continue
        is_constructor = "init" in text.code[slice(*arguments[0])]
        for index, (start, end) in enumerate(arguments[1:], 1):
            start = end - len(text.code[start:end].lstrip())  # a doc comment stays before it
            if index == 1 and not is_constructor:
                yield start, end, _held(text, start, end)
            elif has_error[index]:
                yield start, end, '""'


def _held(text: Text, start: int, end: int) -> str:
    if not (found := _LAMBDA.match(text.code, start, end)):
        return f"[] {{ __STUBGEN_HOLD({HELD}, {text.raw[start:end]}) }}"
    params = _arguments(text.code, found.end()) if found[1] == "(" else []
    written = text.raw[found.end() : params[-1][1]] if params else ""
    lines = "\n" * text.raw.count("\n", start, found.end())
    # Declarations in blocks are all one function if they have one name and the same types.
    return f"[] {{ {lines}void {HELD}_{start}({written}); }}"


def _arguments(code: str, start: int) -> list[tuple[int, int]]:
    """Where each begins and ends, given the offset after `(`. None, if the `(` is never closed."""
    found, depth, angles = [], 0, 0
    for mark in _PUNCTUATION.finditer(code, start):
        if mark[0] in _OPENING:
            depth += 1
        elif depth:
            depth -= mark[0] in _CLOSING
        elif mark[0] in ("<", ">"):
            angles = max(0, angles + (1 if mark[0] == "<" else -1))
        elif mark[0] == ")" or (mark[0] == "," and not angles):
            found.append((start, mark.start()))
            start = mark.end()
            if mark[0] == ")":
                return found
    return []
