"""The `dump` command: writes the schema of libraries or of C headers."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from stubgen.blocks.writing import Change, read_existing, write_all
from stubgen.config import Config, Dump, load_config, record
from stubgen.problems import Problem, StubgenError, display_path
from stubgen.schema.forms.json_writer import schema_text
from stubgen.schema.registry.reader import limit_to, read_registry, unmatched_prefixes


def run(dump: Dump | None, output: Path | None) -> None:
    """Write one schema or, with neither argument, all that the configuration records."""
    config = load_config()
    if dump is None or output is None:
        dumps, recording = _recorded_dumps(config), []
    else:
        dumps = {output: dump}
        belongs = config.present and output.resolve().is_relative_to(config.root)
        recording = [record(config, dumps=dumps)] if belongs else []
    changes, problems = [], list[Problem]()
    for path, options in dumps.items():
        try:
            changes.append(Change(path, read_existing(path), _text(options, path).encode()))
        except StubgenError as error:
            problems += error.problems
    if problems:
        raise StubgenError(*problems)
    write_all(changes + recording)
    for change in changes:
        state = "is up to date" if change.before == change.after else "written"
        print(f"{display_path(change.path)} {state}")


def library_schema_text(
    libraries: Sequence[str],
    prefixes: Sequence[str],
    sources: Sequence[str],
    include_dirs: Sequence[str],
    output: Path,
) -> str:
    """The text that `output` is to hold. Nothing is written."""
    schema = read_registry(libraries)
    if not (schema.types or schema.functions or any(x.exports for x in schema.libraries.values())):
        cause = "no TVM FFI type or function is registered or exported"
        raise StubgenError(Problem(libraries[0], 1, cause, "name the library that defines them"))
    if problems := unmatched_prefixes(schema, prefixes, output):
        raise StubgenError(*problems)
    schema = limit_to(schema, prefixes)
    if sources:
        from stubgen.schema.cpp.source import annotate

        schema = annotate(schema, sources, include_dirs)
    text = schema_text(schema, output.parent.resolve())
    if found := re.search(r'"[^"\ud800-\udfff]*+[\ud800-\udfff][^"]*"', text):
        raise StubgenError(Problem(output, 1, f"the name {found[0]!a} is not UTF-8", "rename it"))
    return text


def _recorded_dumps(config: Config) -> Mapping[Path, Dump]:
    if not config.dumps:
        remedy = "give --lib or --header, and -o; in a project with [tool.stubgen] that is recorded"
        raise StubgenError(config.problem(("stubgen",), "no dump is recorded here", remedy))
    problems = [
        config.problem(
            ("stubgen", "dumps", os.path.relpath(path, config.root)),
            f"the dump {path.name} needs either `libs` or `headers`",
            "give exactly one of them",
        )
        for path, dump in config.dumps.items()
        if bool(dump.libs) == bool(dump.headers)
    ]
    if problems:
        raise StubgenError(*problems)
    return config.dumps


def _text(dump: Dump, output: Path) -> str:
    if output.suffix.lower() != ".json":
        remedy = "give a name that ends in .json"
        raise StubgenError(Problem(output, 1, "a dump with this name would not be read", remedy))
    if dump.libs:
        return library_schema_text(
            dump.libs, dump.prefixes, dump.sources, dump.include_dirs, output
        )
    from stubgen.schema.c.header import read_headers
    from stubgen.schema.c.json_form import header_text

    return header_text(read_headers(dump.headers, dump.include_dirs, dump.only, dump.docs))
