"""The inventory pass: indexes a catalog's types and functions the way that blocks ask for them."""

from __future__ import annotations

from collections.abc import Iterable

from stubgen.codegen.identifiers import last_part, namespace_of
from stubgen.schema.catalog import Catalog
from stubgen.schema.model import (
    ROOT,
    Constructor,
    Function,
    Method,
    ObjectType,
    TypeRef,
    signatures_of,
)

ENUM = "ffi.Enum"
# The types that libraries derive from, whose classes in `stubgen.ffi` are partly hand-written.
PARTLY_HAND_WRITTEN = (ROOT, ENUM, "ffi.IntEnum", "ffi.StrEnum", "ffi.Module")


class Inventory:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.types = catalog.types
        self.types_in: dict[str, list[str]] = {}
        self.functions_in: dict[str, list[Function]] = {}
        for key in sorted(catalog.types):
            self.types_in.setdefault(namespace_of(key), []).append(key)
        for name, function in sorted(catalog.functions.items()):
            self.functions_in.setdefault(namespace_of(name), []).append(function)

    def has_type(self, key: str) -> bool:
        return key in self.types and not self.types[key].skip

    def is_builtin(self, key: str) -> bool:
        """Whether ``stubgen.ffi`` has the type's class."""
        return key in self.catalog.builtin

    def needs_binding(self, key: str) -> bool:
        return self.has_type(key) and not self.is_builtin(key)

    def is_enum(self, key: str) -> bool:
        return ENUM in self.ancestors(key)

    def is_constructor(self, name: str) -> bool:
        """Whether the global function is the constructor of the type with the same key."""
        return name in self.types and name in self.catalog.functions and not self.is_enum(name)

    def mentions(self, name: str) -> bool:
        """Whether some field or signature uses the type name, registered or not."""
        exports = [item for library in self.catalog.libraries.values() for item in library.exports]
        pending = [ref for item in self.types.values() for ref in types_used_by(item)]
        for function in (*self.catalog.functions.values(), *exports):
            pending += types_used_by(function)
        while pending and pending[-1].name != name:
            pending += pending.pop().args
        return bool(pending)

    def ancestors(self, key: str) -> list[str]:
        """The nearest comes first."""
        return [ancestor.key for ancestor in self.catalog.lineage(key)[-2::-1]]

    def parents_first(self, keys: Iterable[str]) -> list[str]:
        """Sorted by name, with each family together below its head."""
        wanted = set(keys)
        return sorted(
            wanted, key=lambda k: [t.key for t in self.catalog.lineage(k) if t.key in wanted]
        )


def builtin_class(key: str) -> str:
    """The name in ``stubgen.ffi`` of a built-in type's class."""
    return "ObjectRef" if key == ROOT else last_part(key)


def types_used_by(item: ObjectType | Function) -> list[TypeRef]:
    callables: list[Function | Method | Constructor]
    if isinstance(item, Function):
        refs, callables = [], [item]
    else:
        refs = [*(field.type for field in item.fields), *item.accepts]
        callables = [*item.methods, *filter(None, [item.constructor])]
    for signature in (each for one in callables for each in signatures_of(one)):
        refs += [signature.returns, *(param.type for param in signature.params)]
    return refs
