"""Decides the Python signature of each function, method and constructor."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from stubgen.codegen import identifiers, literals
from stubgen.codegen.types import checks, meanings
from stubgen.codegen.types.code import (
    Code,
    Reference,
    Shadowed,
    annotation,
    builtin,
    ffi,
    generic,
    typing,
)
from stubgen.codegen.types.contracts import Spelling, marked
from stubgen.codegen.types.hints import TensorHints, TypeHints
from stubgen.codegen.types.tensors import following_caller, tensor_hints
from stubgen.schema import vocabulary
from stubgen.schema.contracts import meaning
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


def function(
    hints: TypeHints, item: Function, name: str, bound_by: Code, has_receiver: bool = False
) -> Wrapper:
    """A global function or an export. In the class of a source, an export has a receiver."""
    return wrapper(hints, [bound_by], name, item.signature, item.doc, has_receiver)


def binder(item: Function, is_export: bool) -> Code:
    """The decorator that makes a ``def`` call the function."""
    lazy = ", lazy=True" if item.lookup == "lazy" and not is_export else ""
    call = f".{'export' if is_export else 'function'}({literals.string(item.name)}{lazy})"
    return library_of(item), call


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
    receiver_operand_of: str | None = None,
    is_native_result: bool = False,
) -> Wrapper:
    """With ``is_native_result``, the result is given no tuples and no entries of enums."""
    taken: set[str] = set()
    anything: Code = "*args: ", annotation(typing("Any"))
    result = signature.returns if signature else ANY
    given = [*map(_accepted, signature.params if signature else ())]
    made = meaning.allocated(given) if name != "__init__" else []
    order = [index for index in range(len(given)) if index not in made] + made
    given = [_as_output(given[index]) if index in made else given[index] for index in order]
    types = [param.type for param in given]
    *tensors, in_result = tensor_hints(hints, types, ANY if name == "__init__" else result)
    if made:  # which follow the caller, whatever the package's setting
        *tensors, in_outputs = following_caller(hints, types)
        in_result = in_outputs if hints.follows_caller else in_result
    # Among overloads, a NumPy array may be meant for another one's tensor.
    annotate = hints.taken_by if decorators[0] == typing("overload") else hints.argument
    annotations = [marked(p, annotate(p, each)) for p, each in zip(given, tensors, strict=True)]
    params, names = _params(hints, given, annotations, taken, len(made))
    params = params if signature else [anything]
    if signature and meaning.has_contract(signature):
        spelling = Spelling(signature, [names[order.index(at)] for at in range(len(order))])
        decorators, doc = [*decorators, spelling.decorator()], spelling.documented(doc, order)
    converted = None if is_native_result or name == "__init__" else signature
    named = list(zip(given, names, strict=True))
    decorators = [
        *decorators,
        *checked(hints, named),
        *meanings.decorators(hints, named, converted),
    ]
    decorators += deprecation(signature)
    if by_position and params:
        params = [*(param for param in params if param != "/"), "/"]
    operands = [(param.operand_of, name) for param, name in zip(given, names, strict=True)]
    if has_receiver:
        params.insert(0, receiver := identifiers.claim("self", taken))
        operands.insert(0, (receiver_operand_of, receiver))
    decorators = _with_operands(hints, decorators, operands)
    returns = "None" if name == "__init__" else hints.result(result, in_result)
    if converted:
        returns = hints.returned(result, converted.result_enum, in_result)
    if made and signature:
        returns = _with_outputs(
            hints, [hints.received(in_outputs)] * len(made), signature, in_result
        )
    if hints.tensor_kind == "jax" and signature and name != "__init__":  # whose arrays never change
        params_written = [p for p in signature.params if p.access in ("out", "inout")]
        if len(params_written) > len(made):
            returns = _with_outputs(
                hints, [hints.result(p.type) for p in params_written], signature, in_result
            )
    statement = None if returns == "None" else Shadowed.by(taken, ffi("native()"))
    return Wrapper(
        decorators, name, params, annotation(returns), literals.docstring(doc), statement
    )


def _as_output(param: Param) -> Param:
    return _accepted(param._replace(default=Default(None), nullable=None))


def _with_outputs(
    hints: TypeHints, outputs: list[Code], signature: Signature, tensors: TensorHints
) -> Code:
    """The outputs that a call allocates come before what the function itself returns."""
    items = outputs + [
        hints.returned(ref, signature.result_enum, tensors)
        for ref in meaning.returned(signature.returns)
    ]
    return items[0] if len(items) == 1 else generic(builtin("tuple"), *items)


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
        params.append((f"{name}: ", annotation(hints.argument(field, in_field))))
        if default := field.default:
            is_literal = default.literal and vocabulary.admits(field.type, default.value)
            is_ours = is_literal or default.function
            value = default_value(hints, default, field.enum) if is_ours else ffi("DEFAULT")
            params[-1] = params[-1], " = ", value
    decorators = [decorator, *checked(hints, fields), *meanings.decorators(hints, fields)]
    return Wrapper(decorators, "__init__", params, "None", literals.docstring(doc))


def deprecation(signature: Signature | None) -> list[Code]:
    if signature is None or signature.deprecated is None:
        return []
    return [ffi(f"deprecated({literals.string(signature.deprecated)})")]


def default_value(hints: TypeHints, default: Default, enum: str | None = None) -> Code:
    if key := hints.bound_enum(enum):
        for entry in hints.inventory.types[key].entries:
            if entry.value == default.value:
                return Reference("entry", key, entry)
    if default.function:
        maker = hints.inventory.catalog.functions[default.function]
        return Reference("default", maker.name, library_of(maker))
    return literals.value(default.value)


def checked(hints: TypeHints, named: Iterable[tuple[Param | Field, str]]) -> list[Code]:
    """The decorator that declares the parameters' checks, if they have any."""
    options = checks.options(hints.inventory.types, named)
    return [ffi(f"checked({', '.join(options)})")] if options else []


def _with_operands(
    hints: TypeHints, decorators: list[Code], named: Sequence[tuple[str | None, str]]
) -> list[Code]:
    """Adds the one that names the parameters among which a number takes its neighbour's dtype."""
    operands = {name: key for key, name in named if key}
    if len(operands) < 2:
        return decorators
    key = next(iter(operands.values()))
    library = Reference("library", hints.inventory.types[key].library or "")
    added = library, f".operands({literals.string(key)}, {literals.string(' '.join(operands))})"
    at = int(decorators[0] == builtin("staticmethod"))  # which has to stay outermost
    return [*decorators[:at], added, *decorators[at:]]


def _accepted(param: Param) -> Param:
    if param.default != Default(None):
        return param
    return param._replace(type=TypeRef("Optional", (param.type,)))


def _params(
    hints: TypeHints,
    params: Sequence[Param],
    annotations: Sequence[Code],
    taken: set[str],
    keyword_only: int,
) -> tuple[list[Code], list[str]]:
    """What stands between the parentheses, and the name of each parameter."""
    known = iter(identifiers.claim_all([param.name for param in params if param.name], taken))
    placeholders = ["" if param.name else _placeholder(hints, param.type) for param in params]
    texts: list[Code] = []
    names = []
    positional = 0  # how many are positional-only
    for index, name in enumerate(placeholders):
        if name:
            numbered = f"{name}{index}" if placeholders.count(name) > 1 else name
            name = identifiers.claim(numbered, taken)
            positional = index + 1
        else:
            name = next(known)
            positional += positional == index and identifiers.is_mangled(name)  # as mypy reads it
        texts.append((f"{name}: ", annotation(annotations[index])))
        names.append(name)
    # Every argument is passed, so only a run of defaults at the end can be left out.
    for index in reversed(range(len(params))):
        default = params[index].default
        if default is None or not (default.literal or default.function):
            break
        texts[index] = *texts[index], " = ", default_value(hints, default, params[index].enum)
    if keyword_only:
        texts.insert(len(texts) - keyword_only, "*")
    if positional:
        texts.insert(positional, "/")
    return texts, names


def _placeholder(hints: TypeHints, ref: TypeRef) -> str:
    """What to call a parameter whose name is unknown. Callers cannot rely on it."""
    while ref.name in ("Optional", "ObjectRValueRef") and ref.args:
        ref = ref.args[0]
    if hints.inventory.needs_binding(ref.name):
        words = identifiers.snake_case(identifiers.last_part(ref.name))
        name = identifiers.identifier(words.strip("_"))
        return name if len(name) > 1 else "arg"
    return _PLACEHOLDERS.get(ref.name, "arg")
