"""Decides ``__match_args__``, so that ``case Add(a, b)`` binds what ``Add(a, b)`` was given.

The registry does not say which field an argument is stored in. The result stops at the first
parameter for which that is in doubt: a longer pattern then raises TypeError, and binds nothing wrong.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence
from itertools import takewhile

from stubgen.codegen.inventory import Inventory
from stubgen.codegen.types.callables import automatic_parameters
from stubgen.schema.model import ANY, ROOT, Field, ObjectType, Param, TypeRef


def match_args(
    inventory: Inventory,
    item: ObjectType,
    fields: list[tuple[Field, str]],
    written: ast.ClassDef | None,
) -> list[str]:
    """``fields`` are all of the type's, inherited ones first, with their attribute names."""
    attributes = dict(fields)
    inits = [
        node
        for node in (written.body if written else ())
        if isinstance(node, ast.FunctionDef) and node.name == "__init__"
    ]
    stored: Sequence[Field | None]
    if inits:
        arguments = [*inits[-1].args.posonlyargs, *inits[-1].args.args][1:]
        stored = _fields_for(inventory, item, attributes, [Param(ANY, a.arg) for a in arguments])
    elif item.constructor is None:
        stored = [field for field in attributes if not field.skip]
    elif item.constructor.kind == "automatic":
        stored = [field for field, _ in automatic_parameters(fields) if not field.kw_only]
    else:
        signature = item.constructor.signature
        stored = _fields_for(inventory, item, attributes, signature.params if signature else ())
    return [*takewhile(bool, (attributes[f] if f and not f.skip else "" for f in stored))]


def _fields_for(
    inventory: Inventory, item: ObjectType, attributes: dict[Field, str], params: Sequence[Param]
) -> list[Field | None]:
    """The field that each parameter is stored in, or None where that is in doubt."""
    by_name = {
        name.strip("_"): f for f, attribute in attributes.items() for name in (f.name, attribute)
    }
    by_name |= {name: f for f, attribute in attributes.items() for name in (f.name, attribute)}
    named = [
        by_name.get(p.name) or by_name.get(p.name.strip("_")) if p.name else None for p in params
    ]
    # A parameter with a name has said where it goes. One without may go wherever its type fits.
    free = [field for field in attributes if field not in named]
    options = [
        {match} if param.name else {f for f in free if _fits(inventory, param.type, f.type)}
        for param, match in zip(params, named, strict=True)
    ]
    certain = [bool(param.name) or _has_class(inventory, param.type) for param in params]
    # The types also decide where the first parameters repeat a whole list of fields, in order.
    for run in (list(attributes), [field for field in attributes if field in item.fields]):
        first, others = options[: len(run)], options[len(run) :]
        in_order = len(first) == len(run) and all(f in o for f, o in zip(run, first, strict=True))
        if (
            in_order
            and set().union(*first) == set(run)
            and set(run).isdisjoint(set().union(*others))
        ):
            options[: len(run)] = [{field} for field in run]
            certain[: len(run)] = [True] * len(run)
    claims = [field for fields in options for field in fields]
    only = [
        next(iter(o)) if sure and len(o) == 1 else None
        for o, sure in zip(options, certain, strict=True)
    ]
    return [field if claims.count(field) == 1 else None for field in only]


def _fits(inventory: Inventory, given: TypeRef, held: TypeRef) -> bool:
    """Whether a field of the type ``held`` stores a value of the type ``given`` as it is."""
    if given == held or held == TypeRef("Optional", (given,)):
        return True
    return (
        held.name != ROOT
        and given.name in inventory.types
        and held.name in inventory.ancestors(given.name)
    )


def _has_class(inventory: Inventory, ref: TypeRef) -> bool:
    """Whether the type involves a library's own. A lone number or string proves little."""
    return inventory.needs_binding(ref.name) or any(_has_class(inventory, a) for a in ref.args)
