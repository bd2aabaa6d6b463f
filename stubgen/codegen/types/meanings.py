"""Declares what a plain value stands for: an integer for an enum's entry, an array for a tuple."""

from __future__ import annotations

from collections.abc import Iterable

from stubgen.codegen import literals
from stubgen.codegen.types.code import Code, Reference, ffi
from stubgen.codegen.types.hints import TypeHints
from stubgen.schema import vocabulary
from stubgen.schema.model import Field, Param, Signature, TypeRef


def decorators(
    hints: TypeHints, named: Iterable[tuple[Param | Field, str]], result: Signature | None = None
) -> list[Code]:
    """For the parameters and, if it is given, for a signature's result."""
    places: dict[str, list[str]] = {}
    for slot, name in named:
        if key := hints.bound_enum(slot.enum):
            places.setdefault(key, []).append(name + _steps_to_integer(slot.type))
    if result and (key := hints.bound_enum(result.result_enum)):
        places.setdefault(key, []).append("return")
    made: list[Code] = [
        (Reference("library"), f".enum_at({literals.string(key)}, {_text(each)})")
        for key, each in places.items()
    ]
    if result and (tuples := hints.tuples_in(result.returns, result.result_enum)):
        made.append(ffi(f"tuple_at({_text(f'return{steps}' for steps in tuples)})"))
    return made


def field_options(hints: TypeHints, field: Field) -> list[str]:
    options = []
    if key := hints.bound_enum(field.enum):
        options.append(f"enum={literals.string(key)}")
        if steps := _steps_to_integer(field.type):
            options.append(f"enum_at={_text([f'value{steps}'])}")
    if tuples := hints.tuples_in(field.type, field.enum):
        options.append(f"tuple_at={_text(f'value{steps}' for steps in tuples)}")
    return options


def _steps_to_integer(ref: TypeRef) -> str:
    inner = _steps_to_integer(ref.args[0]) if ref.args else ""
    return "[]" * (ref.name in vocabulary.ARRAYS) + inner


def _text(places: Iterable[str]) -> str:
    return literals.string(" ".join(places))
