"""What follows from a contract: which outputs can be allocated, and what has a gradient."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from stubgen.schema import vocabulary
from stubgen.schema.contracts import notation
from stubgen.schema.contracts.notation import Description, Dimension
from stubgen.schema.model import ROOT, Param, Signature, TypeRef

TENSOR, OBJECT, OTHER = "Tensor", "object", "any"
_KINDS = {
    **dict.fromkeys(vocabulary.TENSORS, TENSOR),
    **{name: plain for name, plain in vocabulary.PLAIN.items() if plain != "bytes"},
    "DataType": "dtype",
    "Device": "device",
    "ffi.Shape": "int[]",
}
_LISTED = (TENSOR, "int", "float", "bool")


def kind_of(ref: TypeRef) -> str:
    """As the run time spells it: such as "Tensor", "float?" or "int[]"."""
    if ref.name in vocabulary.OPTIONALS and ref.args:
        inner = kind_of(ref.args[0])
        return inner if inner == OTHER else inner.removesuffix("?") + "?"
    if ref.name in vocabulary.SEQUENCES and ref.name not in (*vocabulary.TUPLES, "ffi.List"):
        item = kind_of(ref.args[0]) if ref.args else OTHER
        return f"{item}[]" if item in _LISTED else OTHER
    is_object = ref.name not in vocabulary.KNOWN and ref.name != ROOT
    return _KINDS.get(ref.name, OBJECT if is_object else OTHER)


def may_hold_tensors(ref: TypeRef) -> bool:
    if ref.name in vocabulary.FUNCTIONS:
        return False
    if not ref.args and (ref.name in vocabulary.SEQUENCES or ref.name in vocabulary.MAPPINGS):
        return True
    return ref.name in (*vocabulary.TENSORS, "Any", ROOT) or any(map(may_hold_tensors, ref.args))


def has_contract(signature: Signature) -> bool:
    return bool(signature.tensor or any(p.access or p.tensor for p in signature.params))


def description_of(param: Param) -> Description | None:
    return notation.parse(param.tensor)[0] if param.tensor else None


def returned(ref: TypeRef) -> tuple[TypeRef, ...]:
    is_several = ref.name in vocabulary.TUPLES and len(ref.args) > 1
    return () if ref.name == "None" else ref.args if is_several else (ref,)


def results_of(signature: Signature) -> list[tuple[str, Description | None]]:
    """The kind of each value that it returns. The descriptions go to the tensors, in turn."""
    given = iter(notation.parse(signature.tensor) if signature.tensor else ())
    kinds = map(kind_of, returned(signature.returns))
    return [(kind, next(given, None) if kind.startswith(TENSOR) else None) for kind in kinds]


def fixed_names(params: Iterable[Param], descriptions: Iterable[Description]) -> set[str]:
    """The dimensions' names, and "...", whose values follow from such arguments."""
    described = list(descriptions)
    known = {param.name for param in params if param.name and kind_of(param.type) == "int"}
    known.update(each.leading for each in described if each.leading == notation.SHARED)
    dimensions = [one for each in described for one in each.dimensions]
    while found := set(filter(None, (_solved_by(one, known) for one in dimensions))):
        known |= found
    return known


def _solved_by(one: Dimension, known: set[str]) -> str | None:
    """The name whose value a length gives away: the only unknown one, outside any division."""
    if len([name for name in notation.names_in(one) if name not in known]) != 1:
        return None
    if isinstance(one, tuple):
        return None if one[0] == "//" else _solved_by(one[1], known) or _solved_by(one[2], known)
    return str(one)


def allocated(params: Sequence[Param]) -> list[int]:
    """The positions of the `out` parameters whose dtype and shape the other arguments fix."""
    found = [i for i, p in enumerate(params) if p.access == "out" and p.name and p.tensor]
    found = [index for index in found if kind_of(params[index].type) == TENSOR]
    while True:  # one that has to be passed may fix another
        given = [p for i, p in enumerate(params) if i not in found and not p.default]
        described = [d for p in given if kind_of(p.type) == TENSOR and (d := description_of(p))]
        known = fixed_names([p for i, p in enumerate(params) if i not in found], described)
        open_ones = [i for i in found if not _is_fixed(params[i], params, found, known)]
        if not open_ones:
            return found
        found.remove(open_ones[0])


def _is_fixed(out: Param, params: Sequence[Param], outputs: list[int], known: set[str]) -> bool:
    description = description_of(out)
    assert description
    needed = {*notation.names_in(*description.dimensions), *filter(None, [description.leading])}
    if notation.ANY_LENGTH in description.dimensions or not needed <= known:
        return False
    while description and description.like:
        at = [param.name for param in params].index(description.like)
        if at not in outputs:
            return kind_of(params[at].type) in (TENSOR, "dtype")
        description = description_of(params[at])
    return bool(description and len(description.dtypes) == 1)


def may_be_floating(description: Description | None, params: Sequence[Param]) -> bool:
    while description and description.like:
        description = description_of(next(p for p in params if p.name == description.like))
    dtypes = description.dtypes if description else ()
    return not dtypes or any("float" in name or "complex" in name for name in dtypes)
