"""What a header's macros stand for. A second parse lets clang expand and evaluate them."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from stubgen.readers import clang
from stubgen.readers.clang import Cursor, CursorKind, Type, TypeKind, Unit
from stubgen.schema.c import model as c

_PRELUDE = """\
#define stubgen_quote(...) #__VA_ARGS__
#define stubgen_expand(...) stubgen_quote(__VA_ARGS__)
"""
# One line for each question, so that an error's line says which has no answer.
_QUESTIONS = """\
enum {{ stubgen_value_{0} = ({0}) }}; _Static_assert(sizeof({0}) <= 8, "");
const char* stubgen_text_{0} = stubgen_expand({0});
__typeof__(({0})) stubgen_other_{0} = ({0});
enum {{ stubgen_bits_{0} = (__INTPTR_TYPE__)({0}) }};
"""
_NOT_IN_A_CONSTANT = {"{", "}", ";"} | {
    f"__{name}__"  # these depend on where, when or by which compiler they are used
    for name in (
        *("LINE", "COUNTER", "INCLUDE_LEVEL", "FILE", "FILE_NAME", "BASE_FILE"),
        *("DATE", "TIME", "TIMESTAMP", "VERSION", "clang_version"),
    )
}
_WRAPPERS = (CursorKind.PAREN_EXPR, CursorKind.UNEXPOSED_EXPR)


class Macros(NamedTuple):
    integers: dict[str, int]
    renames: dict[str, str]  # those that expand to another identifier
    literals: list[c.Real | c.Text]
    addresses: dict[str, int]  # those that cast a number to a pointer


def evaluate(
    names: Iterable[str], definitions: Mapping[str, Cursor], parse_after: Callable[[str], Unit]
) -> Macros:
    """Ask about ``names``, in code that ``parse_after`` places after the headers."""
    verdicts: dict[str, bool] = {}
    safe = [name for name in names if _is_one_expression(name, definitions, verdicts)]
    unit = parse_after(_PRELUDE + "".join(map(_QUESTIONS.format, safe)))
    failed = {error.location.line for error in clang.errors(unit)}
    answers: dict[str, dict[str, Cursor]] = {"value": {}, "text": {}, "other": {}, "bits": {}}
    for cursor in unit.cursor.get_children():
        place = cursor.location
        if place.file is None or place.file.name != unit.spelling or place.line in failed:
            continue
        is_enum = clang.kind(cursor) == CursorKind.ENUM_DECL
        for answer in cursor.get_children() if is_enum else [cursor]:
            if match := re.fullmatch(r"stubgen_(value|text|other|bits)_(.+)", answer.spelling):
                answers[match[1]][match[2]] = answer

    macros = Macros({name: each.enum_value for name, each in answers["value"].items()}, {}, [], {})
    for name, variable in answers["text"].items():
        text = _initial_value(variable).spelling[1:-1]
        if text.isidentifier() and text != name:
            macros.renames[name] = text
    for name, variable in answers["other"].items():
        value, kind = _initial_value(variable), clang.kind(variable.type.get_canonical())
        if kind in (TypeKind.FLOAT, TypeKind.DOUBLE):  # Python has no wider number
            if (number := clang.number_of(variable)) is not None:
                macros.literals.append(c.Real(name, repr(number)))
        elif clang.kind(value) == CursorKind.STRING_LITERAL:
            if (content := _bytes_of(value)) is not None:
                macros.literals.append(c.Text(name, content.decode("latin-1")))
        elif kind == TypeKind.POINTER and name in answers["bits"]:
            macros.addresses[name] = answers["bits"][name].enum_value
    return macros


def variables_for(names: Iterable[str]) -> str:
    """Code that declares a variable with the value of each macro."""
    return "".join(f"__typeof__(({name})) stubgen_other_{name} = ({name});\n" for name in names)


def types_in(top_level: Iterable[Cursor]) -> dict[str, Type]:
    """The type of each macro, in a unit that ends with the code of `variables_for`."""
    variables = (cursor for cursor in top_level if clang.kind(cursor) == CursorKind.VAR_DECL)
    return {
        variable.spelling.removeprefix("stubgen_other_"): _initial_value(variable).type
        for variable in variables
        if variable.spelling.startswith("stubgen_other_")
    }


def _initial_value(variable: Cursor) -> Cursor:
    """The expression after the equals sign, less parentheses and implicit casts."""
    *_, value = variable.get_children()
    while clang.kind(value) in _WRAPPERS and (inner := list(value.get_children())):
        value = inner[-1]
    return value


def _bytes_of(literal: Cursor) -> bytes | None:
    """None for a wide string. Clang spells a literal with escapes that Python has too."""
    spelling = literal.spelling.removeprefix("u8")
    return ast.literal_eval(f"b{spelling}") if spelling.startswith('"') else None


def _is_one_expression(
    name: str, definitions: Mapping[str, Cursor], verdicts: dict[str, bool]
) -> bool:
    """Whether the macro can be asked about without derailing the questions after it."""
    if name not in verdicts:
        verdicts[name] = True  # a macro does not expand inside itself
        words = [token.spelling for token in definitions[name].get_tokens()][1:]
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
