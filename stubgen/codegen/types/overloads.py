"""Decides the ``@overload`` definitions of a method or constructor with several signatures.

The library runs the first overload that can convert the arguments, whatever names they came by.
"""

from __future__ import annotations

from collections.abc import Sequence

from stubgen.codegen import literals
from stubgen.codegen.types import callables, mismatches
from stubgen.codegen.types.callables import Wrapper
from stubgen.codegen.types.code import Code, Shadowed, annotation, builtin, ffi, typing
from stubgen.codegen.types.hints import TypeHints
from stubgen.schema import vocabulary
from stubgen.schema.model import ROOT, Default, Overload, Param, Signature, TypeRef

# mypy's and pyright's objections to overloads that take some of the same arguments.
_OVERLAP = ["overload-overlap", "overload-cannot-match"]
_ANYTHING = "anything"
_NUMBERS = ("bool", "int", "float")


def wrappers(
    hints: TypeHints,
    native: str | None,
    name: str,
    overloads: Sequence[Overload],
    doc: str,
    is_static: bool,
) -> list[Wrapper]:
    """A definition for each overload, and then the one that the decorator makes callable.

    ``native`` is the method's name in the library. A constructor has none.
    """
    static = [builtin("staticmethod")] if is_static else []
    registered = [overload.signature for overload in overloads]
    signatures = [_declared(hints, registered, place) for place in range(len(registered))]
    # The run time does not learn which overload has run, so it cannot convert results that differ.
    results_differ = len({(each.returns, each.result_enum) for each in signatures}) > 1
    made = []
    for place, (signature, (_, own_doc)) in enumerate(zip(signatures, overloads, strict=True)):
        rivals = [earlier for earlier in signatures[:place] if _may_win(hints, earlier, signature)]
        # A keyword would promise this overload, and one of its rivals could run instead.
        by_position = any(_names(rival) != _names(signature) for rival in rivals)
        decorators = [typing("overload"), *static]
        wrapper = callables.wrapper(
            hints,
            decorators,
            name,
            signature,
            own_doc,
            not is_static,
            by_position,
            is_native_result=results_differ,
        )
        # Checkers object to one that is hidden by an earlier one, or disagrees with a later one.
        later = [other for other in signatures[place + 1 :] if other.returns != signature.returns]
        others = [*signatures[:place], *later]
        overlaps = any(_look_alike(hints, other, signature) for other in others)
        made.append(wrapper._replace(statement=None, ignored=_OVERLAP if overlaps else ()))

    anything = annotation(typing("Any"))
    has_receiver = not is_static and not any("self" in _names(each) for each in signatures)
    params: list[Code] = ["self"] if has_receiver else []
    params += [("*args: ", anything), ("**kwargs: ", anything)]
    options = [] if native is None else [literals.string(native)]
    if places := _places_refusing_none(hints, registered):
        options.append(f"refuses_none={places}")
    decorator = f"_type_.overloaded{'_constructor' * (native is None)}({', '.join(options)})"
    last = Wrapper([*static, decorator], name, params, "None", literals.docstring(doc))
    if name != "__init__":
        body = Shadowed.by({"self", "args", "kwargs"}, ffi("native()"))
        last = last._replace(returns=anything, statement=body)
    return [*made, last]


def _declared(hints: TypeHints, signatures: Sequence[Signature], place: int) -> Signature:
    """The signature with only what reaches it, and with every result that its callers may get."""
    signature = signatures[place]
    params = [*signature.params]
    for earlier in signatures[:place]:
        if _may_win(hints, earlier, signature, with_null=True):
            pairs = zip(earlier.params, params, strict=True)
            params = [_without_none(hints, first, second) for first, second in pairs]
    results = [
        *(one.returns for one in signatures[:place] if _wins_unexpectedly(hints, one, signature)),
        signature.returns,
        *(one.returns for one in signatures[place + 1 :] if _is_mistaken(hints, signature, one)),
    ]
    returns = TypeRef("Variant", (*results,)) if len({*results}) > 1 else signature.returns
    return signature._replace(params=(*params,), returns=returns)


def _without_none(hints: TypeHints, first: Param, second: Param) -> Param:
    if _makes_null(hints, first, second) and second.default == Default(None):
        second = second._replace(default=None)
    if first.default == Default(None):  # its author means it to take None
        return second
    return second._replace(type=mismatches.without_none(hints.inventory, first.type, second.type))


def _makes_null(hints: TypeHints, first: Param, second: Param) -> bool:
    """Whether None for the second parameter may reach the first one as a null reference."""
    is_meant_for_second = mismatches.takes_none(second) and not mismatches.takes_none(first)
    return is_meant_for_second and mismatches.may_be_null(hints.inventory, first.type)


def _places_refusing_none(
    hints: TypeHints, signatures: Sequence[Signature]
) -> list[tuple[int, int]]:
    """Where each overload that takes None may be hidden: an argument count and an index."""
    hidden, reached = set[tuple[int, int]](), set[tuple[int, int]]()
    for place, later in enumerate(signatures):
        rivals = [one for one in signatures[:place] if _may_win(hints, one, later, with_null=True)]
        for index, param in enumerate(later.params):
            if mismatches.takes_none(param):
                is_hidden = any(_makes_null(hints, one.params[index], param) for one in rivals)
                (hidden if is_hidden else reached).add((len(later.params), index))
    return sorted(hidden - reached)


def _names(signature: Signature) -> list[str | None]:
    return [param.name for param in signature.params]


def _may_win(
    hints: TypeHints, earlier: Signature, later: Signature, with_null: bool = False
) -> bool:
    """Whether the earlier overload could take arguments that were meant for the later one."""
    if len(earlier.params) != len(later.params):
        return False
    # The run time makes a float of what is given for one, and no integer parameter takes that.
    return all(
        (with_null and _makes_null(hints, first, second))
        or _share_values(hints, first.type, second.type)
        and not (second.type.name == "float" and first.type.name in ("bool", "int"))
        for first, second in zip(earlier.params, later.params, strict=True)
    )


def _wins_unexpectedly(hints: TypeHints, earlier: Signature, later: Signature) -> bool:
    """Whether the library may run the earlier overload where checkers choose the later one."""
    return _may_win(hints, earlier, later) and any(
        mismatches.takes_int_as_bool(first.type, second.type)
        for first, second in zip(earlier.params, later.params, strict=True)
    )


def _is_mistaken(hints: TypeHints, earlier: Signature, later: Signature) -> bool:
    """Whether checkers may choose the earlier overload where the library runs the later one."""
    if len(earlier.params) != len(later.params):
        return False
    pairs = [(a.type, b.type) for a, b in zip(earlier.params, later.params, strict=True)]
    others = [pair for pair in pairs if not mismatches.lets_through(*pair)]
    return others != pairs and all(_share_values(hints, *pair) for pair in others)


def _look_alike(hints: TypeHints, first: Signature, second: Signature) -> bool:
    """Whether a type checker may find a call that fits both."""
    required = max(sum(not p.default for p in each.params) for each in (first, second))
    if required > min(len(first.params), len(second.params)):
        return False
    pairs = zip(first.params[:required], second.params, strict=False)
    # Pyright lets `ffi.IntLike` and its kin pass for anything, as `ffi.builtin.hints` explains.
    return all(
        _share_values(hints, a.type, b.type, as_annotated=True)
        or any(_is_narrowable(hints, param.type) for param in (a, b))
        for a, b in pairs
    )


def _is_narrowable(hints: TypeHints, ref: TypeRef, converts: bool = True) -> bool:
    if vocabulary.PLAIN.get(ref.name) in ("int", "float") or ref.name in ("DataType", "Device"):
        return True
    item = hints.inventory.types.get(ref.name)
    if converts and item and any(_is_narrowable(hints, one, False) for one in item.accepts):
        return True
    return ref.name in vocabulary.UNIONS and any(
        _is_narrowable(hints, a, converts) for a in ref.args
    )


def _share_values(
    hints: TypeHints, first: TypeRef, second: TypeRef, as_annotated: bool = False
) -> bool:
    ours, theirs = (_kinds(hints, ref, as_annotated) for ref in (first, second))
    if _ANYTHING in ours | theirs or ours & theirs:
        return True
    pairs = ((a, b) for one, other in ((ours, theirs), (theirs, ours)) for a in one for b in other)
    inventory = hints.inventory
    return any(a in inventory.types and b in inventory.ancestors(a) for a, b in pairs)


def _kinds(hints: TypeHints, ref: TypeRef, as_annotated: bool, converts: bool = True) -> set[str]:
    """The broad kinds of value that a parameter takes, or that its annotation lets through."""
    name = ref.name
    if as_annotated and name in hints.names.mapped_in:
        return {_ANYTHING}
    if name in vocabulary.UNIONS and ref.args:
        kinds = {kind for one in ref.args for kind in _kinds(hints, one, as_annotated, converts)}
        return kinds | ({"None"} if name in vocabulary.OPTIONALS else set())
    if plain := vocabulary.PLAIN.get(name):
        is_sequence = as_annotated and plain not in _NUMBERS
        return {"number" if plain in _NUMBERS else plain, *["sequence"] * is_sequence}
    if name in vocabulary.SEQUENCES or name == "ffi.Shape":
        return {"sequence"}
    if name in vocabulary.MAPPINGS:
        return {"mapping"}
    if name in vocabulary.FUNCTIONS:
        return {"function"}
    if name in vocabulary.TENSORS:
        return {"tensor"}
    if name in ("DataType", "Device"):
        return {name, "str", *["sequence"] * as_annotated}
    if name in ("None", "void*"):
        return {name, "None"}
    if name == ROOT or name not in hints.inventory.types:
        return {_ANYTHING}
    accepted = hints.inventory.types[name].accepts if converts else ()
    kinds = {kind for one in accepted for kind in _kinds(hints, one, as_annotated, False)}
    lineage = [name, *hints.inventory.ancestors(name)]
    key = hints.names.nearest_class(lineage) if as_annotated else name
    if as_annotated and "ffi.Module" in lineage:  # which is callable
        kinds.add("function")
    return kinds | {_ANYTHING if key == ROOT else key}
