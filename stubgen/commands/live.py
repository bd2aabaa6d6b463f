"""`check --live`: compares dumps with the libraries that they were made from."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from stubgen.problems import Problem, StubgenError
from stubgen.schema.catalog import is_header, schema_files
from stubgen.schema.difference import differences
from stubgen.schema.forms.json_reader import read_schema
from stubgen.schema.forms.positions import Keys
from stubgen.schema.forms.source import Source
from stubgen.schema.model import Function, ObjectType, Schema
from stubgen.schema.registry.reader import limit_to, read_registry

_REMEDY = "run `dump` and then `update`"


def stale_schemas(folder: Path, names: Iterable[str] | None = None) -> list[Problem]:
    """How the named dumps, or all in the folder, differ from their libraries.

    A dump or a library that cannot be read raises instead.
    """
    stale: list[Problem] = []
    errors: list[Problem] = []
    for path in schema_files(folder, names, (), errors):
        try:
            if path.suffix.lower() == ".json" and not is_header(source := Source(path)):
                stale += _compare_with_libraries(source)
        except StubgenError as error:
            errors += error.problems
    if errors:
        raise StubgenError(*errors)
    return stale


def _compare_with_libraries(source: Source) -> list[Problem]:
    dumped = read_schema(source)
    if source.problems:
        raise StubgenError(*source.problems)
    if not dumped.libraries:
        return []
    try:
        live = read_registry([library.location for library in dumped.libraries.values()])
    except StubgenError as error:
        line = source.line(("libraries",))
        problems = (problem._replace(path=source.path, line=line) for problem in error.problems)
        raise StubgenError(*problems) from None
    return [
        Problem(source.path, source.line(keys), cause, _REMEDY)
        for keys, cause in _changes(dumped, limit_to(live, dumped.prefixes))
    ]


def _changes(dumped: Schema, live: Schema) -> Iterator[tuple[Keys, str]]:
    for name in sorted(dumped.libraries.keys() & live.libraries.keys()):
        then, now = dumped.libraries[name], live.libraries[name]
        if then.needs != now.needs:
            cause = f"the library {name} now needs {', '.join(now.needs) or 'no other'}"
            yield ("libraries", name, "needs"), cause
        exports = ({export.name: export for export in library.exports} for library in (then, now))
        yield from _entry_changes(("libraries", name, "exports"), "exported function", *exports)
    yield from _entry_changes(("types",), "type", dumped.types, live.types)
    yield from _entry_changes(("functions",), "function", dumped.functions, live.functions)


def _entry_changes(
    keys: Keys,
    noun: str,
    dumped: Mapping[str, ObjectType | Function],
    live: Mapping[str, ObjectType | Function],
) -> Iterator[tuple[Keys, str]]:
    for name in sorted(dumped.keys() | live.keys()):
        if name not in live:
            yield (*keys, name), f"the {noun} {name} is no longer in the libraries"
        elif name not in dumped:
            yield keys, f"the {noun} {name} is in the libraries but not in the schema"
        else:
            for below, subject, then, now in differences(dumped[name], live[name]):
                cause = f"{name}: {subject} is {then} in the schema but {now} in the library"
                yield (*keys, name, *below), cause
