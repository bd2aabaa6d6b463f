"""Keeps a source that has become unreadable from taking away what an earlier dump had of it."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from stubgen.problems import Problem, StubgenError, display_path
from stubgen.readers.coverage import Entry, callables_of
from stubgen.readers.cpp.findings import Findings, as_problem
from stubgen.schema import model
from stubgen.schema.forms.data_file import DataFile
from stubgen.schema.forms.json_reader import read_schema


def losses(output: Path, schema: model.Schema, found: Findings) -> Iterator[Problem]:
    """A problem for each error that hides something which `output` still has."""
    try:
        dumped = read_schema(DataFile(output))
    except StubgenError:  # there is none, or it is to be replaced because it is damaged
        return
    # Another source may export the same names.
    libraries = {
        name: x for name, x in dumped.libraries.items() if x.location or name in schema.libraries
    }
    earlier = _facts(dumped._replace(libraries=libraries))
    hidden: dict[str, list[Entry]] = {}
    for entry, (arity, facts) in _facts(schema).items():
        arity_then, facts_then = earlier.get(entry, (0, 0))
        is_poorer = facts < facts_then and arity in (0, arity_then)
        if is_poorer and (error := found.error_behind(entry)):
            hidden.setdefault(error, []).append(entry)
    for error, names in hidden.items():
        what = str(names[0]) + f" and {len(names) - 1} more" * (len(names) > 1)
        remedy = (
            f"that hides what {display_path(output)} says of {what}, so correct it, "
            "or delete that file to do without"
        )
        if not all(map(found.places, names)):  # the error may have nothing to do with it
            remedy += "; if you have renamed or removed it, build the library again"
        yield as_problem(error, remedy)


def _facts(schema: model.Schema) -> dict[Entry, tuple[int, int]]:
    """For each entry: its number of parameters, and of things that a source can say of them."""
    counts = {}
    for entry, item in callables_of(schema):
        signatures = model.signatures_of(item)
        params = [param for signature in signatures for param in signature.params]
        stated = [fact for p in params for fact in (p.name, p.default, p.width, p.enum, p.access)]
        stated += (signature.result_enum for signature in signatures)
        types = [*(p.type for p in params), *(signature.returns for signature in signatures)]
        counts[entry] = len(params), sum(map(bool, stated)) + sum(ref != model.ANY for ref in types)
    for key, owner in schema.types.items():
        for field in owner.fields:
            counts[Entry("field", field.name, key)] = 0, bool(field.width) + bool(field.enum)
    return counts
