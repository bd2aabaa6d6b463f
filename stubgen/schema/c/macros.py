"""What a header's macros stand for. A second parse lets clang expand and evaluate them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from stubgen.schema import clang
from stubgen.schema.clang import Cursor, CursorKind, Unit

_PRELUDE = """\
#define stubgen_quote(...) #__VA_ARGS__
#define stubgen_expand(...) stubgen_quote(__VA_ARGS__)
"""
# One line for each question, so that an error's line says which has no answer.
_QUESTIONS = """\
enum {{ stubgen_value_{0} = ({0}) }}; _Static_assert(sizeof({0}) <= 8, "");
const char* stubgen_text_{0} = stubgen_expand({0});
"""
_NOT_IN_A_CONSTANT = {"{", "}", ";", "__LINE__", "__COUNTER__"}


class Macros(NamedTuple):
    integers: dict[str, int]
    renames: dict[str, str]  # those that expand to another identifier


def evaluate(
    names: Iterable[str], definitions: Mapping[str, Cursor], parse_after: Callable[[str], Unit]
) -> Macros:
    """Ask about ``names``, in code that ``parse_after`` places after the headers."""
    verdicts: dict[str, bool] = {}
    safe = [name for name in names if _is_one_expression(name, definitions, verdicts)]
    unit = parse_after(_PRELUDE + "".join(map(_QUESTIONS.format, safe)))
    failed = {error.location.line for error in clang.errors(unit)}
    macros = Macros({}, {})
    for cursor in unit.cursor.get_children():
        place = cursor.location
        if place.file is None or place.file.name != unit.spelling or place.line in failed:
            continue
        for answer in cursor.walk_preorder():
            if clang.kind(answer) == CursorKind.ENUM_CONSTANT_DECL:
                macros.integers[answer.spelling.removeprefix("stubgen_value_")] = answer.enum_value
            elif clang.kind(answer) == CursorKind.STRING_LITERAL:
                name, text = cursor.spelling.removeprefix("stubgen_text_"), answer.spelling[1:-1]
                if text.isidentifier() and text != name and name != cursor.spelling:
                    macros.renames[name] = text
    return macros


def _is_one_expression(
    name: str, definitions: Mapping[str, Cursor], verdicts: dict[str, bool]
) -> bool:
    """Whether the macro can be asked about without derailing the questions after it."""
    if name not in verdicts:
        verdicts[name] = True  # a macro does not expand inside itself
        words = [clang.text_of(token, "spelling") for token in definitions[name].get_tokens()][1:]
        verdicts[name] = _is_balanced(words) and all(
            _is_one_expression(word, definitions, verdicts) for word in words if word in definitions
        )
    return verdicts[name]


def _is_balanced(words: list[str]) -> bool:
    depth = 0
    for word in words:
        depth += (word in ("(", "[")) - (word in (")", "]"))
        if depth < 0 or word in _NOT_IN_A_CONSTANT or (word == "," and depth == 0):
            return False
    return depth == 0
