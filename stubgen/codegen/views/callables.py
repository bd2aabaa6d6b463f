"""Decides the Python signature of each function, method and constructor."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from stubgen.codegen.naming import names
from stubgen.codegen.naming.scope import Scope
from stubgen.codegen.views import literals, type_hints
from stubgen.schema.model import ANY, Field, Function, Param, Signature, TypeRef

_NOTHING = TypeRef("None")
_HINTS = {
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

    decorators: list[str]
    name: str
    params: list[str]
    returns: str
    body: list[str]  # the docstring and the statement, as far as there are any
    remark: str = ""  # a comment for the line of the name
    first_param_remark: str = ""


def function(scope: Scope, item: Function, name: str, is_export: bool) -> Wrapper:
    arguments = literals.string(item.name)
    if item.lookup == "lazy" and not is_export:
        arguments += ", lazy=True"
    decorator = f"{scope.library(item.library)}.{'export' if is_export else 'function'}"
    doc = item.doc.strip() or f"Call ``{item.name}``."
    return wrapper(scope, [f"{decorator}({arguments})"], name, item.signature, doc)


def wrapper(
    scope: Scope,
    decorators: list[str],
    name: str,
    signature: Signature | None,
    doc: str,
    has_receiver: bool = False,
) -> Wrapper:
    taken: set[str] = set()
    if signature is None:
        params = [f"*args: {type_hints.quoted(scope, scope.typing('Any'))}"]
    else:
        params = _params(scope, signature.params, taken)
    if has_receiver:
        params.insert(0, names.claim("self", taken))
    returns = _NOTHING if name == "__init__" else signature.returns if signature else ANY
    annotation = type_hints.quoted(scope, type_hints.result(scope, returns))
    statement = "" if annotation == "None" else scope.inside(taken).ffi("native()")
    return Wrapper(decorators, name, params, annotation, _body(doc, statement))


def automatic_constructor(
    scope: Scope, decorator: str, fields: Sequence[tuple[Field, str]], doc: str
) -> Wrapper:
    """The library takes required fields first, then optional ones, then those by keyword."""
    fields = [(f, name) for f, name in fields if f.init and not (f.skip and f.default)]
    fields.sort(key=lambda pair: (pair[0].kw_only, pair[0].default is not None))
    params = [names.claim("self", {name for _, name in fields})]
    if fields and names.is_mangled(fields[0][1]):
        params.append("/")  # or linters take it for the old spelling of positional-only
    for field, name in fields:
        if field.kw_only and "*" not in params:
            params.append("*")
        params.append(_annotated(scope, name, field.type))
        if default := field.default:
            is_literal = default.literal and type_hints.admits(field.type, default.value)
            value = literals.value(default.value) if is_literal else scope.ffi("DEFAULT")
            params[-1] += f" = {value}"
    return Wrapper([decorator], "__init__", params, "None", _body(doc))


def _body(doc: str, statement: str = "") -> list[str]:
    return [*filter(None, [literals.docstring(doc), statement])] or ["..."]


def _params(scope: Scope, params: Sequence[Param], taken: set[str]) -> list[str]:
    known = iter(names.claim_all([param.name for param in params if param.name], taken))
    hints = [_hint(scope, param.type) if not param.name else "" for param in params]
    counts = Counter(hints)
    texts, positional = [], 0
    for index, (param, hint) in enumerate(zip(params, hints, strict=True)):
        if hint:
            name = names.claim(f"{hint}{index}" if counts[hint] > 1 else hint, taken)
            positional = index + 1
        else:
            name = next(known)
            positional += positional == index and names.is_mangled(name)  # as type checkers read it
        optional = param.default and param.default.literal and param.default.value is None
        texts.append(
            _annotated(scope, name, TypeRef("Optional", (param.type,)) if optional else param.type)
        )
    # Every argument is passed, so only a run of literal defaults at the end can be left out.
    for index in reversed(range(len(params))):
        default = params[index].default
        if default is None or not default.literal:
            break
        texts[index] += f" = {literals.value(default.value)}"
    if positional:
        texts.insert(positional, "/")
    return texts


def _annotated(scope: Scope, name: str, ref: TypeRef) -> str:
    return f"{name}: {type_hints.quoted(scope, type_hints.parameter(scope, ref))}"


def _hint(scope: Scope, ref: TypeRef) -> str:
    """What to call a parameter whose name is unknown. Callers cannot rely on it."""
    while ref.name in ("Optional", "ObjectRValueRef") and ref.args:
        ref = ref.args[0]
    if scope.package.inventory.needs_binding(ref.name):
        hint = names.identifier(names.snake_case(names.last_part(ref.name)).strip("_"))
        return hint if len(hint) > 1 else "arg"
    return _HINTS.get(ref.name, "arg")
