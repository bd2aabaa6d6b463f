"""Which values the library converts to which types."""

from __future__ import annotations

from stubgen.schema import vocabulary
from stubgen.schema.draft import Draft
from stubgen.schema.model import ANY, ROOT, LiteralValue, TypeRef

NONE = TypeRef("None")

_NUMBERS = {"bool": ("bool", "int"), "int": ("bool", "int"), "float": ("bool", "int", "float")}
_NEVER_NULL = (*vocabulary.PLAIN, "DataType", "Device", "DLTensor*")


def type_of_literal(value: LiteralValue) -> TypeRef:
    if isinstance(value, tuple):
        return TypeRef("ffi.Array", tuple(map(type_of_literal, value)))
    return TypeRef({str: "ffi.String", type(None): "None"}.get(type(value), type(value).__name__))


class Conversions:
    """Unless it is `strict`, a library's class may take anything that is not another class.

    Only `accepts` tells of a C++ conversion, and an overlay need not have listed them all.
    """

    def __init__(self, draft: Draft, strict: bool = True) -> None:
        self._draft = draft
        self._strict = strict

    def takes(self, target: TypeRef, given: TypeRef, converts: bool = True) -> bool:
        """Whether a value of the type `given` can be passed. What is in doubt counts as yes."""
        name, types = target.name, self._draft.types
        if name in vocabulary.ANYTHING or given == ANY:
            return True
        if given.name in vocabulary.UNIONS:
            return all(self.takes(target, choice, converts) for choice in given.args)
        if name in vocabulary.UNIONS:
            is_absent = given == NONE and name in vocabulary.OPTIONALS
            return is_absent or any(self.takes(one, given, converts) for one in target.args)
        if given == NONE:
            return name not in _NEVER_NULL
        kind, given_kind = vocabulary.PLAIN.get(name), vocabulary.PLAIN.get(given.name)
        if kind:
            return given_kind in _NUMBERS.get(kind, (kind,))
        if name in ("DataType", "Device"):
            return given.name == name or given_kind == "str"
        if name in vocabulary.SEQUENCES or name == "ffi.Shape":
            items = TypeRef("int") if name == "ffi.Shape" else TypeRef("Variant", target.args)
            is_sequence = given.name in vocabulary.SEQUENCES or given.name == "ffi.Shape"
            is_untyped = name != "ffi.Shape" and not target.args
            return is_sequence and (is_untyped or all(self.takes(items, a) for a in given.args))
        for family in (vocabulary.MAPPINGS, vocabulary.FUNCTIONS, vocabulary.TENSORS):
            if name in family:
                return given.name in family
        if name not in types:
            return name == given.name or name not in vocabulary.KNOWN
        if name == ROOT:
            return given_kind not in _NUMBERS
        if name in self._draft.lineage(given.name):
            return True
        if converts and any(self.takes(one, given, False) for one in types[name].accepts):
            return True
        return not self._strict and (given_kind is not None or given.name not in types)
