"""`check --live`: compares dumps with the libraries that they were made from."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from stubgen.config import load_config
from stubgen.problems import Problem, StubgenError, gathering, raise_any
from stubgen.readers.registry.reader import limit_to, read_registry
from stubgen.schema.catalog import is_header, schema_files
from stubgen.schema.difference import differences
from stubgen.schema.forms.data_file import DataFile
from stubgen.schema.forms.json_reader import read_schema
from stubgen.schema.forms.positions import Keys
from stubgen.schema.model import Schema
from stubgen.schema.no_docs import without_docs
from stubgen.schema.overlay.initialisers import initialisers_in
from stubgen.schema.platforms import with_layouts_of

_REMEDY = "run `dump` and then `update`"


def stale_schemas(
    folder: Path, names: Iterable[str] | None = None, built: Mapping[str, str] = {}
) -> list[Problem]:
    """How the named dumps, or all in the folder, differ from their libraries.

    A dump or a library that cannot be read raises instead.
    """
    stale: list[Problem] = []
    errors: list[Problem] = []
    for path in schema_files(folder, names, (), errors):
        with gathering(errors):
            if path.suffix.lower() == ".json" and not is_header(source := DataFile(path)):
                stale += _compare_with_libraries(source, built)
    raise_any(errors)
    return stale


def _compare_with_libraries(source: DataFile, built: Mapping[str, str]) -> list[Problem]:
    dumped = read_schema(source)
    raise_any(source.problems)
    if not dumped.libraries:
        return []
    try:
        live = read_registry(
            [built.get(name, x.location) for name, x in dumped.libraries.items()],
            initialisers_in(source.path.parent),
        )
    except StubgenError as error:
        line = source.line(("libraries",))
        problems = (problem._replace(path=source.path, line=line) for problem in error.problems)
        raise StubgenError(*problems) from None
    recorded = load_config().dumps.get(Path(source.path).resolve())
    if recorded and not recorded.docs:
        live = without_docs(live)
    live = with_layouts_of(dumped, limit_to(live, dumped.prefixes))
    return [
        Problem(source.path, source.line(keys), cause, _REMEDY)
        for keys, cause in _changes(dumped, live)
    ]


def _changes(dumped: Schema, live: Schema) -> Iterator[tuple[Keys, str]]:
    groups: list[tuple[Keys, str, Mapping[str, Any], Mapping[str, Any]]] = []
    for name in sorted(dumped.libraries.keys() & live.libraries.keys()):
        old, new = dumped.libraries[name], live.libraries[name]
        if old.needs != new.needs:
            cause = f"the library {name} now needs {', '.join(new.needs) or 'no other'}"
            yield ("libraries", name, "needs"), cause
        first, second = ({f.name: f for f in library.exports} for library in (old, new))
        groups.append((("libraries", name, "exports"), "exported function", first, second))
    groups.append((("types",), "type", dumped.types, live.types))
    groups.append((("functions",), "function", dumped.functions, live.functions))
    for keys, noun, before, after in groups:
        for name in sorted(before.keys() | after.keys()):
            if name not in after:
                yield (*keys, name), f"the {noun} {name} is no longer in the libraries"
            elif name not in before:
                yield keys, f"the {noun} {name} is in the libraries but not in the schema"
            else:
                found = differences(before[name], after[name], is_export=keys[0] == "libraries")
                for below, subject, then, now in found:
                    cause = f"{name}: {subject} is {then} in the schema but {now} in the library"
                    yield (*keys, name, *below), cause
