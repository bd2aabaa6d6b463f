"""Decides the members that an overlay makes of global functions and fields."""

from __future__ import annotations

from collections.abc import Sequence

from stubgen.codegen import literals
from stubgen.codegen.types import callables, meanings
from stubgen.codegen.types.callables import Wrapper
from stubgen.codegen.types.code import (
    Code,
    Reference,
    Shadowed,
    annotation,
    builtin,
    ffi,
    generic,
    joined,
    typing,
)
from stubgen.codegen.types.hints import TypeHints
from stubgen.schema import vocabulary
from stubgen.schema.model import (
    ANY,
    Attachment,
    Field,
    Literals,
    Method,
    Signature,
    TypeRef,
)
from stubgen.schema.special_members import BUILT_COMPARISON, SPECIALS, Special

_NATIVE = Shadowed.by({"self", "other"}, ffi("native()"))


def literals_of(hints: TypeHints, declared: Literals) -> Code:
    """The value of a class's ``_literals_``."""
    functions = hints.inventory.catalog.functions
    arguments: list[Code] = [*map(literals.string, declared.paths)]
    for keyword, name in ("integer", declared.integer), ("real", declared.real):
        signature = functions[name].signature
        defaults = filter(None, (p.default for p in (signature.params[2:] if signature else ())))
        further = [callables.default_value(hints, default) for default in defaults]
        arguments.append(
            (f"{keyword}=(", joined([literals.string(name), *further]), ")" if further else ",)")
        )
    return callables.library_of(functions[declared.integer]), ".literals(", joined(arguments), ")"


def wrapper(
    hints: TypeHints, method: Method, attachment: Attachment, fields: Sequence[tuple[Field, str]]
) -> Wrapper:
    """`fields` are all that the class has, with their Python names."""
    name, signature, special = method.name, method.signature, SPECIALS.get(method.name)
    special = BUILT_COMPARISON if attachment.builds else special
    if attachment.function is None and attachment.field is None:
        return _without_source(name, attachment)
    if attachment.function is None:
        field, attribute = next(pair for pair in fields[::-1] if pair[0].name == attachment.field)
        return _field_reader(hints, method, field, attribute)
    function = hints.inventory.catalog.functions[attachment.function]
    decorators = [builtin("staticmethod")] * method.static
    decorators += [builtin("property")] * attachment.is_property
    if special or attachment.further:
        further = [callables.default_value(hints, default) for default in attachment.further]
        arguments = [literals.string(function.name), *further]
        arguments += ["lazy=True"] * (function.lookup == "lazy")
        arguments += ["literals=True"] * bool(attachment.operand_of)
        arguments += ["builds=True"] * attachment.builds
        decorators.append((callables.library_of(function), ".special(", joined(arguments), ")"))
    else:
        decorators.append(callables.binder(function, is_export=False))
    if special and signature:
        return _special(hints, decorators, method, signature, special)
    return callables.wrapper(
        hints,
        decorators,
        name,
        signature,
        method.doc,
        has_receiver=not method.static,
        receiver_operand_of=attachment.operand_of,
    )


def _without_source(name: str, attachment: Attachment) -> Wrapper:
    """The hash or the truth that any object has, or else the refusal of a truth."""
    statement: Code
    if name == "__hash__":
        statement = "return ", ffi("ObjectRef.__hash__(self)")
    elif attachment.is_plain:
        statement = "return True"
    else:
        text = attachment.refusal or "to test for a missing one, write `is None`"
        message = literals.string(f"this object is neither true nor false; {text}")
        statement = "raise ", builtin("TypeError"), f"({message})"
    returns = annotation(builtin("int" if name == "__hash__" else "bool"))
    return Wrapper([], name, ["self"], returns, "", Shadowed.by({"self"}, statement))


def _special(
    hints: TypeHints, decorators: list[Code], method: Method, signature: Signature, special: Special
) -> Wrapper:
    name = method.name
    if special.is_operator:
        operand = signature.params[0]._replace(name="other", nullable=False)
        signature = signature._replace(params=(operand,))
    made = callables.wrapper(
        hints,
        decorators,
        name,
        signature,
        method.doc,
        has_receiver=True,
        by_position=True,
        is_native_result=bool(special.result),
    )
    if special.is_operator:  # the run time answers None with NotImplemented, so that is no error
        operand = operand._replace(type=TypeRef("Optional", (operand.type,)), nullable=None)
        named, converted = [(operand, "other")], None if special.result else signature
        declared = [*callables.checked(hints, named), *meanings.decorators(hints, named, converted)]
        made = made._replace(decorators=[*decorators, *declared, *callables.deprecation(signature)])
    if name in ("__eq__", "__ne__"):
        made = made._replace(params=["self", ("other: ", annotation(builtin("object")))])
    elif name == "__exit__":
        made = made._replace(params=["self", ("*exception: ", annotation(builtin("object")))])
    if special.result == "None":
        return made._replace(returns="None", statement=None)
    if special.result:
        returns = _result(hints, special, signature.returns)
        return made._replace(returns=returns, statement=made.statement or _NATIVE)
    return made


def _field_reader(hints: TypeHints, method: Method, field: Field, attribute: str) -> Wrapper:
    special = SPECIALS[method.name]
    value: Code = f"self.{attribute}"
    kind = vocabulary.PLAIN.get(field.type.name)
    conversion = "int" if (special.result, kind) == ("len", "int") else special.result
    if conversion != kind or field.enum:
        value = builtin(conversion), "(", value, ")"
    statement = Shadowed.by({"self"}, ("return ", value))
    returns = _result(hints, special, field.type)
    return Wrapper([], method.name, ["self"], returns, literals.docstring(method.doc), statement)


def _result(hints: TypeHints, special: Special, source: TypeRef) -> Code:
    if special.result == "Self":
        return annotation(typing("Self"))
    if special.result != "iter":
        return annotation(builtin("int" if special.result in ("len", "hash") else special.result))
    items = source.args[:1] if source.name in vocabulary.MAPPINGS else vocabulary.item_types(source)
    items = (TypeRef("int"),) if source.name == "ffi.Shape" else items
    item = hints.result(TypeRef("Variant", items or (ANY,)))
    return annotation(generic(Reference("import", "Iterator", "collections.abc"), item))
