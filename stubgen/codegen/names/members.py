"""Names the fields, methods and enum entries of each type, clear of all that it inherits."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from stubgen.blocks import outline
from stubgen.codegen import identifiers
from stubgen.codegen.inventory import Inventory
from stubgen.codegen.names.files import Binding
from stubgen.schema.model import EnumEntry, Field, Method, ObjectType

# What the classes of `stubgen.ffi` offer by hand, which their descendants must leave alone.
_RESERVED = {
    "ffi.Object": ("Obj", "same_as", "from_address"),  # the last is its structure's
    "ffi.Enum": ("name", "value", "attrs"),
    "ffi.Module": ("kind", "imports", "get_function"),
}


class Members(NamedTuple):
    """A type's own members with their attribute names, and the names that its children inherit."""

    fields: list[tuple[Field, str]]
    methods: list[tuple[Method, str]]
    entries: list[tuple[EnumEntry, str]]
    nested: list[tuple[str, str]]  # the bound keys in the namespace of the same name
    by_hand: frozenset[str]
    inherited: Mapping[str, Method | None]  # by name: the method, or None for any other member
    inheritable: Mapping[str, Method | None]


class MemberNames:
    def __init__(self, inventory: Inventory, bindings: Mapping[str, Binding]) -> None:
        self._inventory = inventory
        self._bindings = bindings
        self._known: dict[str, Members] = {}

    def lineage(self, key: str) -> list[tuple[ObjectType, Members]]:
        """The type after all of its ancestors."""
        result: list[tuple[ObjectType, Members]] = []
        for owner in self._inventory.catalog.lineage(key):
            if owner.key not in self._known:
                self._known[owner.key] = self._name(owner, result)
            result.append((owner, self._known[owner.key]))
        return result

    def _name(self, owner: ObjectType, above: list[tuple[ObjectType, Members]]) -> Members:
        inherited = above[-1][1].inheritable if above else {}
        redeclared = {(f.name, f.offset, f.type) for ancestor, _ in above for f in ancestor.fields}
        fields = [f for f in owner.fields if (f.name, f.offset, f.type) not in redeclared]
        methods = [method for method in owner.methods if not (method.skip or method.attachment)]
        attached = [(method, method.name) for method in owner.methods if method.attachment]
        entries = [entry for entry in owner.entries if not entry.skip]

        overridden: dict[str, str] = {}  # a method's native name -> the attribute that it keeps
        for _, members in above:
            natives = [pair for pair in members.methods if not pair[0].attachment]
            overridden.update((method.name, name) for method, name in natives[::-1])
        # Of two methods with one name, only the first can override.
        firsts = {method.name: method for method in reversed(methods)}
        fresh = [
            m for m in methods if m.rename or m.name not in overridden or m is not firsts[m.name]
        ]
        everything: list[Field | Method | EnumEntry] = [*fields, *fresh, *entries]
        # In its own class, a built-in type's members have the names that its docs give.
        is_builtin = self._inventory.is_builtin(owner.key)
        taken = set() if is_builtin else set(inherited)
        taken.update(name for _, name in attached)  # the overlay has chosen these
        wanted = [member.rename or member.name for member in everything]
        chosen = iter(identifiers.claim_all(wanted, taken, attribute))
        named_fields = [(field, next(chosen)) for field in fields]
        fresh_names = {(method.name, method.static): next(chosen) for method in fresh}
        named_methods = [
            (m, fresh_names.get((m.name, m.static)) or overridden[m.name]) for m in methods
        ] + attached
        named_entries = [(entry, next(chosen)) for entry in entries]
        below = self._inventory.types_in.get(owner.key, ())
        below = [key for key in below if key in self._bindings]
        inner = identifiers.claim_all([*map(identifiers.last_part, below)], taken, attribute)
        nested = [*zip(below, inner, strict=True)]

        binding = self._bindings.get(owner.key)
        written = binding.block.owner if binding else None
        by_hand = frozenset(outline.defined_names(written.body) if written else ())
        inheritable = {**inherited, **dict.fromkeys([*taken - inherited.keys(), *by_hand])}
        inheritable.update(dict.fromkeys(_RESERVED.get(owner.key, ())))
        inheritable.update((name, m) for m, name in named_methods if name not in by_hand)
        return Members(
            named_fields, named_methods, named_entries, nested, by_hand, inherited, inheritable
        )


def attribute(name: str) -> str:
    name = identifiers.identifier(name)
    return f"{name}_" if identifiers.is_special(name, "_") else name  # the run time's own spelling
