"""Decides ``__match_args__``, so that ``case Add(a, b)`` binds what ``Add(a, b)`` was given.

The registry does not say which field an argument is stored in. The result stops at the first
parameter for which that is in doubt, so a longer pattern raises TypeError and binds nothing.

A named parameter stands for the field of that name. Leading parameters with the types of all the
fields, in their order, stand for those. Otherwise an object stands for the only field that can hold
it. Names from an overlay, or a hand-written ``__match_args__``, correct that.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence
from itertools import takewhile, zip_longest

from stubgen.codegen.inventory import Inventory
from stubgen.codegen.names.files import Binding
from stubgen.codegen.types.callables import automatic_parameters
from stubgen.schema.model import ANY, ROOT, Field, ObjectType, Param, TypeRef, signatures_of

Fields = list[tuple[Field, str]]  # all of a type's, inherited ones first, with their Python names


def match_args(inventory: Inventory, binding: Binding, fields: Fields) -> list[str]:
    item, written = inventory.types[binding.block.argument], binding.block.owner
    body = written.body if written else []
    methods = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
    if init := methods.get("__init__"):
        params = [Param(ANY, arg.arg) for arg in (*init.args.posonlyargs, *init.args.args)[1:]]
        stored = _stored_in(inventory, item, fields, params)
    elif item.constructor is None:
        stored = [name for field, name in fields if not field.skip]
    elif item.constructor.kind == "automatic":
        stored = [name for field, name in automatic_parameters(fields) if not field.kw_only]
    else:
        each = [
            _stored_in(inventory, item, fields, s.params) for s in signatures_of(item.constructor)
        ]
        # A position counts if all the overloads that reach it agree.
        columns = ({*column} - {None} for column in zip_longest(*each))
        stored = [names.pop() if len(names) == 1 else "" for names in columns]
    readable = {name for field, name in fields if not field.skip}
    return [*takewhile(lambda name: name in readable, stored)]


def _stored_in(
    inventory: Inventory, item: ObjectType, fields: Fields, params: Sequence[Param]
) -> list[str]:
    """The attribute that each parameter is stored in, or "" where that is in doubt."""
    exact = {spelling: name for field, name in fields for spelling in (field.name, name)}
    loose = {spelling.strip("_"): name for spelling, name in exact.items()}
    # A parameter with a name says where it goes. One without may go wherever its type fits.
    spelt = [param.name for param in params]
    found = [exact.get(n) or loose.get(n.strip("_"), "") if n else "" for n in spelt]
    free = {name: field.type for field, name in fields if name not in found}
    options = [
        {name} if param.name else {n for n in free if _fits(inventory, param.type, free[n])}
        for param, name in zip(params, found, strict=True)
    ]
    for index, param in enumerate(params):
        if len(options[index]) == 1 and _has_class(inventory, param.type):
            (found[index],) = options[index]
    # Order decides only if the first parameters repeat all the fields, or all the type's own.
    for run in ([n for _, n in fields], [n for field, n in fields if field in item.fields]):
        first = options[: len(run)]
        repeats = [name for name, fits in zip(run, first, strict=False) if name in fits] == run
        if repeats and all(fits <= set(run) for fits in first):
            found[: len(run)], options[: len(run)] = run, [{name} for name in run]
    return [name if sum(name in names for names in options) == 1 else "" for name in found]


def _fits(inventory: Inventory, given: TypeRef, held: TypeRef) -> bool:
    """Whether a field of the type ``held`` stores a value of the type ``given`` as it is."""
    ancestors = inventory.ancestors(given.name) if given.name in inventory.types else []
    is_alike = held in (given, TypeRef("Optional", (given,)))
    return is_alike or (held.name != ROOT and held.name in ancestors)


def _has_class(inventory: Inventory, ref: TypeRef) -> bool:
    """Whether the type involves a library's own. A lone number or string proves little."""
    return inventory.needs_binding(ref.name) or any(_has_class(inventory, a) for a in ref.args)
