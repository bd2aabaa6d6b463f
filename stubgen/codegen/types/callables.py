"""Decides the Python signature of each function, method and constructor."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from stubgen.codegen import identifiers, literals
from stubgen.codegen.types.code import Code, Reference, Shadowed, annotation, ffi, typing
from stubgen.codegen.types.hints import TensorHints, TypeHints, admits
from stubgen.codegen.types.tensors import tensor_hints
from stubgen.schema.model import ANY, Default, Field, Function, Param, Signature, TypeRef

# What to call a parameter of such a type when its name is unknown.
_PLACEHOLDERS = {
    "DataType": "dtype",
    "Device": "device",
    "DLTensor*": "tensor",
    "ffi.Tensor": "tensor",
    "ffi.Shape": "shape",
    "ffi.Function": "func",
    "ffi.Module": "module",
}


class Wrapper(NamedTuple):
    """A ``def`` whose decorator supplies the body."""

    decorators: list[Code]
    name: str
    params: list[Code]
    returns: Code
    doc: str
    statement: Shadowed | None = None  # type checkers want one where a result is promised
    ignored: Sequence[str] = ()  # the errors that mypy may report on the line of the name
    first_param_remark: str = ""


def function(hints: TypeHints, item: Function, name: str, is_export: bool) -> Wrapper:
    lazy = ", lazy=True" if item.lookup == "lazy" and not is_export else ""
    call = f".{'export' if is_export else 'function'}({literals.string(item.name)}{lazy})"
    decorator = library_of(item), call
    return wrapper(hints, [decorator], name, item.signature, item.doc, has_receiver=False)


def library_of(item: Function) -> Code:
    return Reference("library", item.library or "", item.plugins)


def wrapper(
    hints: TypeHints,
    decorators: list[Code],
    name: str,
    signature: Signature | None,
    doc: str,
    has_receiver: bool,
    by_position: bool = False,
) -> Wrapper:
    taken: set[str] = set()
    anything: Code = "*args: ", annotation(typing("Any"))
    result = signature.returns if signature else ANY
    given = [*map(_accepted, signature.params if signature else ())]
    *tensors, in_result = tensor_hints(hints, given, ANY if name == "__init__" else result)
    params = _params(hints, signature.params, tensors, taken) if signature else [anything]
    if by_position and params:
        params = [*(param for param in params if param != "/"), "/"]
    if has_receiver:
        params.insert(0, identifiers.claim("self", taken))
    returns = "None" if name == "__init__" else hints.result(result, in_result)
    statement = None if returns == "None" else Shadowed.by(taken, ffi("native()"))
    return Wrapper(
        decorators, name, params, annotation(returns), literals.docstring(doc), statement
    )


def automatic_parameters(fields: Sequence[tuple[Field, str]]) -> list[tuple[Field, str]]:
    """The library takes required fields first, then optional ones, then those by keyword."""
    taken = [(f, name) for f, name in fields if f.init and not (f.skip and f.default)]
    return sorted(taken, key=lambda pair: (pair[0].kw_only, pair[0].default is not None))


def automatic_constructor(
    hints: TypeHints, decorator: Code, fields: Sequence[tuple[Field, str]], doc: str
) -> Wrapper:
    fields = automatic_parameters(fields)
    params: list[Code] = [identifiers.claim("self", {name for _, name in fields})]
    if fields and identifiers.is_mangled(fields[0][1]):
        params.append("/")  # or linters take it for the old spelling of positional-only
    *tensors, _ = tensor_hints(hints, [field.type for field, _ in fields], ANY)
    for (field, name), in_field in zip(fields, tensors, strict=True):
        if field.kw_only and "*" not in params:
            params.append("*")
        params.append((f"{name}: ", annotation(hints.parameter(field.type, in_field))))
        if default := field.default:
            is_literal = default.literal and admits(field.type, default.value)
            value = literals.value(default.value) if is_literal else ffi("DEFAULT")
            params[-1] = params[-1], " = ", value
    return Wrapper([decorator], "__init__", params, "None", literals.docstring(doc))


def _accepted(param: Param) -> TypeRef:
    return TypeRef("Optional", (param.type,)) if param.default == Default(None) else param.type


def _params(
    hints: TypeHints, params: Sequence[Param], tensors: Sequence[TensorHints], taken: set[str]
) -> list[Code]:
    known = iter(identifiers.claim_all([param.name for param in params if param.name], taken))
    placeholders = ["" if param.name else _placeholder(hints, param.type) for param in params]
    texts: list[Code] = []
    positional = 0  # how many are positional-only
    for index, (param, name) in enumerate(zip(params, placeholders, strict=True)):
        if name:
            numbered = f"{name}{index}" if placeholders.count(name) > 1 else name
            name = identifiers.claim(numbered, taken)
            positional = index + 1
        else:
            name = next(known)
            positional += positional == index and identifiers.is_mangled(name)  # as mypy reads it
        texts.append((f"{name}: ", annotation(hints.parameter(_accepted(param), tensors[index]))))
    # Every argument is passed, so only a run of literal defaults at the end can be left out.
    for index in reversed(range(len(params))):
        default = params[index].default
        if default is None or not default.literal:
            break
        texts[index] = *texts[index], f" = {literals.value(default.value)}"
    if positional:
        texts.insert(positional, "/")
    return texts


def _placeholder(hints: TypeHints, ref: TypeRef) -> str:
    """What to call a parameter whose name is unknown. Callers cannot rely on it."""
    while ref.name in ("Optional", "ObjectRValueRef") and ref.args:
        ref = ref.args[0]
    if hints.inventory.needs_binding(ref.name):
        words = identifiers.snake_case(identifiers.last_part(ref.name))
        name = identifiers.identifier(words.strip("_"))
        return name if len(name) > 1 else "arg"
    return _PLACEHOLDERS.get(ref.name, "arg")
