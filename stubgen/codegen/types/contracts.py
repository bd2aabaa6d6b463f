"""Spells a contract: as the decorator that `stubgen.ffi.contracts` reads, and for people."""

from __future__ import annotations

import keyword
from collections.abc import Sequence

from stubgen.codegen import identifiers, literals
from stubgen.codegen.types.code import Code, ffi, generic
from stubgen.schema.contracts import meaning, notation
from stubgen.schema.contracts.notation import Description
from stubgen.schema.model import Param, Signature

_USES: dict[str | None, str] = {"in": "read", "out": "written", "inout": "changed in place"}
_MARKS = {"in": "In", "out": "Out", "inout": "InOut"}


def marked(param: Param, hint: Code) -> Code:
    """The annotation, showing the access."""
    return generic(ffi(_MARKS[param.access]), hint) if param.access else hint


class Spelling:
    """One contract in Python's names. `names` has one for each parameter, in native order."""

    def __init__(self, signature: Signature, names: Sequence[str]) -> None:
        self._signature, self._names = signature, names
        self._params = [*map(meaning.description_of, signature.params)]
        self._results = meaning.results_of(signature)
        self._renames = {p.name: n for p, n in zip(signature.params, names, strict=True) if p.name}
        described = filter(None, [*self._params, *(each for _, each in self._results)])
        dimensions = [name for each in described for name in notation.names_in(*each.dimensions)]
        taken = {*names, *(name for name in dimensions if name not in self._renames)}
        for name in dimensions:
            if name not in self._renames and (name in names or keyword.iskeyword(name)):
                self._renames[name] = identifiers.claim(f"{name}_", taken)

    def _text(self, description: Description | None) -> str | None:
        return description and str(description.renamed(self._renames))

    def decorator(self) -> Code:
        arguments = []
        for param, name, described in zip(
            self._signature.params, self._names, self._params, strict=True
        ):
            kind = meaning.kind_of(param.type)
            kind = (
                kind if meaning.may_hold_tensors(param.type) or kind != meaning.OTHER else "other"
            )
            words = kind, param.access, self._text(described)
            arguments.append(literals.string(f"{name}: {' '.join(filter(None, words))}"))
        results = [" ".join(filter(None, (kind, self._text(one)))) for kind, one in self._results]
        if results:
            arguments.append(
                f"returns={literals.value(tuple(results) if results[1:] else results[0])}"
            )
        if self._signature.backward:
            names = [*self._names, *(f"result {n}" for n in range(len(results)))]
            taken = (
                f"grad of {names[~at]}" if at < 0 else names[at]
                for at in self._signature.backward_takes
            )
            call = f"{self._signature.backward}({', '.join(taken)})"
            arguments.append(f"backward={literals.string(call)}")
        return ffi(f"contract({', '.join(arguments)})")

    def documented(self, doc: str, order: Sequence[int]) -> str:
        """The doc with the access and the descriptions, so that an editor shows them."""
        params = self._signature.params
        named = [(self._names[at], _USES.get(params[at].access), self._params[at]) for at in order]
        named += [("result", None, each) for _, each in self._results]
        lines = [
            f"    {name}: {', '.join(filter(None, [use, each and f'``{self._text(each)}``']))}"
            for name, use, each in named
            if use or each
        ]
        return "\n".join([doc.strip() or "A kernel with a contract.", "", "Tensors:", *lines])
