"""The functions through which a library hands out objects of a type."""

from __future__ import annotations

from collections.abc import Mapping

from stubgen.schema.model import ROOT, Function, ObjectType, Signature, TypeRef, signatures_of

_NOT_OBJECTS = {"Any", "None", "bool", "int", "float", "DataType", "Device", "void*"}
_NOT_OBJECTS |= {"ffi.String", "ffi.Bytes", "std::string", "std::string_view", "const char*"}


def makers_of(
    key: str, types: Mapping[str, ObjectType], functions: Mapping[str, Function]
) -> list[tuple[str, Signature]]:
    """The global functions and static methods that return the type and do not take it.

    One that returns an ancestor counts if its name mentions the type.
    """
    candidates = [(name, s) for name, item in functions.items() for s in signatures_of(item)]
    for method in types[key].methods:
        candidates += [(f"{key}.{method.name}", s) for s in signatures_of(method) if method.static]
    ancestors, short = _lineage(key, types)[1:], key.rpartition(".")[2]

    def makes(name: str, signature: Signature) -> bool:
        made = _bare(signature.returns).name
        if made != key and not (made in ancestors and short in name):
            return False
        return all(_bare(param.type).name != key for param in signature.params)

    return sorted((pair for pair in candidates if makes(*pair)), key=lambda pair: pair[0])


def is_made_from_more(
    key: str, types: Mapping[str, ObjectType], functions: Mapping[str, Function]
) -> bool:
    """Whether the library makes the type from an object that none of its fields could hold."""
    held = {_bare(f.type).name for owner in _lineage(key, types) for f in types[owner].fields}
    given = {
        _bare(param.type).name
        for _, signature in makers_of(key, types, functions)
        for param in signature.params
    }
    return any(held.isdisjoint(_lineage(name, types) or [name]) for name in given - _NOT_OBJECTS)


def _bare(ref: TypeRef) -> TypeRef:
    while ref.name in ("Optional", "std::optional", "ObjectRValueRef", "Expected") and ref.args:
        ref = ref.args[0]
    return ref._replace(name="ffi.Function") if ref.name == "std::function" else ref


def _lineage(key: str, types: Mapping[str, ObjectType]) -> list[str]:
    """The type and its ancestors, as far as they are known and short of the root."""
    keys = []
    while key in types and key != ROOT:
        keys.append(key)
        key = types[key].parent or ROOT
    return keys
