"""The inventory pass: indexes a catalog's types and functions the way that blocks ask for them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from stubgen.codegen.identifiers import last_part, namespace_of
from stubgen.schema.catalog import Catalog
from stubgen.schema.model import (
    ROOT,
    Constructor,
    Function,
    Method,
    ObjectType,
    Signature,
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

    def source_enums_in(self, kind: str, argument: str) -> list[str]:
        """The enums of the sources that a block's signatures and fields have."""
        catalog = self.catalog
        items: dict[str, Sequence[ObjectType | Function | None]] = {
            "object": [self.types.get(argument), catalog.functions.get(argument)],
            "function": [catalog.functions.get(argument)],
            "global": self.functions_in.get(argument, []),
            "module": catalog.libraries[argument].exports if argument in catalog.libraries else [],
        }
        bound = (item for item in items.get(kind, ()) if item and not item.skip)
        keys = (key for item in bound for key in _enums_used_by(item) if key)
        return [key for key in keys if key in self.types and self.types[key].is_in_source]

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
    refs = [] if isinstance(item, Function) else [*(f.type for f in item.fields), *item.accepts]
    for signature in _signatures_in(item):
        refs += [signature.returns, *(param.type for param in signature.params)]
    return refs


def _enums_used_by(item: ObjectType | Function) -> Iterator[str | None]:
    if isinstance(item, ObjectType):
        yield from (field.enum for field in item.fields)
    for signature in _signatures_in(item):
        yield from (signature.result_enum, *(param.enum for param in signature.params))


def _signatures_in(item: ObjectType | Function) -> list[Signature]:
    if isinstance(item, Function):
        return signatures_of(item)
    callables: list[Method | Constructor] = [*item.methods, *filter(None, [item.constructor])]
    return [signature for each in callables for signature in signatures_of(each)]
