"""Whether all that one type allows is allowed by another."""

from __future__ import annotations

from collections.abc import Iterator

from stubgen.schema import vocabulary
from stubgen.schema.catalog import Catalog
from stubgen.schema.model import ANY, ROOT, TypeRef

_NONE = TypeRef("None")
_NUMBERS = ("bool", "int", "float")  # each may stand for those after it


class Subtypes:
    """Judges by the classes of one catalog. An integer's width is its type's argument."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def takes(self, wide: TypeRef, narrow: TypeRef) -> bool:
        """Whether a parameter of the first type takes each argument for the second."""
        return self._covers(wide, narrow, is_given=True)

    def includes(self, wide: TypeRef, narrow: TypeRef) -> bool:
        """Whether a result of the second type can be used as one of the first."""
        return self._covers(wide, narrow, is_given=False)

    def _covers(self, wide: TypeRef, narrow: TypeRef, is_given: bool) -> bool:
        if wide == narrow:
            return True
        offered = [*_choices(wide)]
        if is_given:  # C++ converts in one step
            classes = filter(None, (self._catalog.types.get(one.name) for one in offered))
            offered += [one for item in classes for ref in item.accepts for one in _choices(ref)]
        return all(any(self._fits(w, n, is_given) for w in offered) for n in _choices(narrow))

    def _fits(self, wide: TypeRef, narrow: TypeRef, is_given: bool) -> bool:
        outer, inner = _kind(wide, is_given), _kind(narrow, is_given)
        if wide == narrow or outer == "Any":
            return True
        if outer == inner == "int":
            return _holds(wide, narrow)
        if outer in _NUMBERS and inner in _NUMBERS:
            return _NUMBERS.index(outer) >= _NUMBERS.index(inner)
        if outer == inner == "function":
            if not (wide.args and narrow.args):
                return not wide.args
            given = all(map(self.includes, narrow.args[1:], wide.args[1:]))
            returned = wide.args[0] == _NONE or self.takes(wide.args[0], narrow.args[0])
            return len(wide.args) == len(narrow.args) and given and returned
        if outer == inner or (is_given and (outer, inner) == ("Array", "tuple")):
            ours, theirs = _items(wide), _items(narrow)
            ours *= len(theirs) if outer == "Array" else 1
            is_each_covered = all(map(self._covers, ours, theirs, [is_given] * len(ours)))
            return len(ours) == len(theirs) and is_each_covered
        if narrow.name in self._catalog.types:
            return wide.name in (item.key for item in self._catalog.lineage(narrow.name))
        return wide.name == ROOT and inner in ("Array", "List", "Map", "Dict", "tensor")


def _choices(ref: TypeRef) -> Iterator[TypeRef]:
    if ref.name not in vocabulary.UNIONS:
        yield ref
        return
    yield from (choice for arg in ref.args or (ANY,) for choice in _choices(arg))
    if ref.name in vocabulary.OPTIONALS:
        yield _NONE


def without_none(ref: TypeRef) -> TypeRef:
    choices = tuple(choice for choice in _choices(ref) if choice != _NONE)
    return choices[0] if len(choices) == 1 else TypeRef("Variant", choices)


def _kind(ref: TypeRef, is_given: bool) -> str:
    """The same for types that Python cannot tell apart."""
    name = ref.name
    if name in vocabulary.TUPLES or name == "std::array":
        return "tuple" if is_given or name != "std::array" else "Array"
    if name in vocabulary.SEQUENCES or (is_given and name == "ffi.Shape"):
        return "Array" if is_given else vocabulary.SEQUENCES[name]
    if name in vocabulary.MAPPINGS:
        return "Map" if is_given else vocabulary.MAPPINGS[name]
    groups = {"tensor": vocabulary.TENSORS, "function": vocabulary.FUNCTIONS}
    for kind, names in (*groups.items(), ("Any", vocabulary.ANYTHING)):
        if name in names:
            return kind
    return vocabulary.PLAIN.get(name, name)


def _items(ref: TypeRef) -> tuple[TypeRef, ...]:
    if ref.name == "ffi.Shape":
        return (TypeRef("int"),)
    if ref.name == "std::array" and len(ref.args) == 2 and ref.args[1].name.isdigit():
        return ref.args[:1] * min(int(ref.args[1].name), 1024)
    if ref.name in vocabulary.MAPPINGS:
        return ref.args or (ANY, ANY)
    return ref.args or ((ANY,) if ref.name in vocabulary.SEQUENCES else ())


def _holds(wide: TypeRef, narrow: TypeRef) -> bool:
    """A width that only one side knows is no change: the other may have been dumped without it."""
    if not (wide.args and narrow.args):
        return True
    (low, high), (least, most) = _range(wide.args[0].name), _range(narrow.args[0].name)
    return low <= least and most <= high


def _range(width: str) -> tuple[int, int]:
    count = 1 << int(width.lstrip("uint"))
    return (0, count) if width.startswith("u") else (-count // 2, count // 2)
