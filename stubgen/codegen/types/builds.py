"""The class of a ``module/NAME`` block whose library has no place: one method for each export."""

from __future__ import annotations

from collections.abc import Sequence

from stubgen.codegen import literals
from stubgen.codegen.types import callables
from stubgen.codegen.types.code import Shadowed, View, ffi
from stubgen.codegen.types.hints import TypeHints
from stubgen.schema.model import Function, Signature, TypeRef
from stubgen.schema.vocabulary import FUNCTIONS


def view(hints: TypeHints, library: str, name: str, named: Sequence[tuple[Function, str]]) -> View:
    dumped = hints.inventory.catalog.dumped_libraries.get(library)
    native = {export.name: export.signature for export in (dumped.exports if dumped else ())}
    wrappers = []
    for item, method in named:
        texts = [item.name, *filter(None, [_types(native.get(item.name))])]
        arguments = callables.library_of(item), ", ", ", ".join(map(literals.string, texts))
        binder = ffi("exported"), "(", arguments, ")"
        wrappers.append(callables.function(hints, item, method, binder, has_receiver=True))
    doc = literals.docstring(f"The exports of ``{library}``. Give it a build: a path or a module.")
    values = {"name": name, "base": Shadowed.by((), ffi("Exports")), "doc": doc}
    return View("builds", values | {"wrappers": wrappers}, frozenset(m for _, m in named))


def _types(signature: Signature | None) -> str:
    """As `stubgen.ffi.modules.contradictions` reads them."""
    if signature is None:
        return ""
    params = "; ".join(_spelt(param.type) for param in signature.params)
    return f"{params} -> {_spelt(signature.returns)}".strip()


def _spelt(ref: TypeRef) -> str:
    args = () if ref.name in FUNCTIONS else ref.args
    return f"{ref.name}[{', '.join(map(_spelt, args))}]" if args else ref.name
