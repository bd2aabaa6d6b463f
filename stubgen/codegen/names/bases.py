"""Checks the bases of the hand-written classes that hold a type's block."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping

from stubgen.codegen.inventory import Inventory, builtin_class
from stubgen.codegen.names.files import Binding, MarkedFile
from stubgen.problems import Problem

_OWN, _UPSTREAM = "stubgen.ffi.", "tvm_ffi."


def wrong_bases(inventory: Inventory, bindings: Mapping[str, Binding]) -> Iterator[Problem]:
    """Only what is surely wrong: a base from elsewhere may be anything."""
    keys = {(binding.file, binding.name): key for key, binding in bindings.items()}
    built_in = {_OWN + builtin_class(k): k for k in inventory.types if inventory.is_builtin(k)}
    for key, binding in bindings.items():
        file, written = binding.file, binding.block.owner
        if written is None or not (ancestors := inventory.ancestors(key)):
            continue
        origins = [_origin(file, base) for base in written.bases]
        origins = [name for name in origins if name != "object" and not name.startswith(_UPSTREAM)]
        bases = [built_in.get(name) or keys.get((file, name)) for name in origins]
        # The class must have all that `stubgen.ffi` gives to the nearest built-in ancestor.
        least = next(filter(inventory.is_builtin, ancestors))
        fitting = ancestors[: ancestors.index(least) + 1]
        is_unrelated = any(base and base not in ancestors for base in bases)
        if is_unrelated or not any(base is None or base in fitting for base in bases):
            spelt = ", ".join(map(ast.unparse, written.bases))
            fault = f"derives from {spelt}" if spelt else "has no base"
            cause = f"the class {written.name} holds {binding.block.name} but {fault}"
            parent = next(k for k in fitting if k in bindings or k == least)
            name = bindings[parent].name if parent in bindings else f"ffi.{builtin_class(parent)}"
            yield file.problem(written.lineno, cause, f"derive it from {name}")


def _origin(file: MarkedFile, base: ast.expr) -> str:
    """The base's dotted name, with what the file imports spelt in full."""
    generic = base.value if isinstance(base, ast.Subscript) else base
    first, dot, rest = ast.unparse(generic).partition(".")
    imported = [(item.symbol, item.alias) for item in file.outline.imports]
    imported += [(symbol, alias) for symbol, alias, _ in file.requested]
    for symbol, alias in imported:
        if alias == first:
            return ".".join(filter(None, [*symbol, rest]))
    if first == "ffi" and first not in file.by_hand:  # the import section supplies it
        return _OWN + rest
    return first + dot + rest
