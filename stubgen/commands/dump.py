"""The `dump` command: writes the schema of libraries, of sources or of C headers."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path

from stubgen.blocks.writing import Change, read_existing, write_all
from stubgen.commands.unbuilt import read_exports
from stubgen.config import Config, Dump, load_config, record
from stubgen.problems import Problem, StubgenError, display_path, gathering, raise_any
from stubgen.readers.c.header import empty_notice, read_headers
from stubgen.readers.coverage import dropped_report, report, unchecked_report
from stubgen.readers.cpp import annotating as cpp
from stubgen.readers.cpp.findings import read_sources
from stubgen.readers.cpp.losses import losses
from stubgen.readers.python import annotating as python
from stubgen.readers.registry.reader import NotLoadable, limit_to, read_registry, unmatched_prefixes
from stubgen.readers.source_files import source_files
from stubgen.schema.c.json_form import header_text
from stubgen.schema.forms.json_writer import schema_text
from stubgen.schema.model import Schema
from stubgen.schema.no_docs import without_docs
from stubgen.schema.overlay.initialisers import initialisers_in
from stubgen.schema.platforms import keeping_platform, this_platform


def run(dump: Dump, output: Path | None, verbose: bool = False) -> None:
    """Write one schema or, without an output, all that the configuration records."""
    config = load_config()
    if output is None:
        dumps, recording = _recorded_dumps(config), []
    else:
        dumps = {output: dump}
        belongs = config.present and output.resolve().is_relative_to(config.root)
        recording = [record(config, dumps=dumps)] if belongs else []
    changes, problems = [], list[Problem]()
    for path, options in dumps.items():
        with gathering(problems):
            before = read_existing(path)
            changes.append(Change(path, before, dump_text(options, path, verbose).encode()))
    raise_any(problems)
    write_all(changes + recording)
    for change in changes:
        state = "is up to date" if change.before == change.after else "written"
        print(f"{display_path(change.path)} {state}")


def dump_text(
    dump: Dump, output: Path, verbose: bool = False, places: Mapping[str, Path] = {}
) -> str:
    """The text that `output` is to hold. Nothing is written; what the sources gave is printed.

    `places` says, by name, where libraries will lie once they have been copied.
    """
    if output.suffix.lower() != ".json":
        remedy = "give a name that ends in .json"
        raise StubgenError(Problem(output, 1, "a dump with this name would not be read", remedy))
    if dump.headers:
        header = read_headers(dump.headers, dump.include_dirs, dump.only, dump.docs, dump.defines)
        if notice := empty_notice(header):
            print(f"{display_path(output)}: {notice}", file=sys.stderr)
        return header_text(header, this_platform())
    schema = schema_of(dump, output, verbose, places)
    if verbose:
        for line in unchecked_report(schema, in_full=True):
            print(line)
    return text_of(schema, dump, output)


def schema_of(
    dump: Dump, output: Path, verbose: bool = False, places: Mapping[str, Path] = {}
) -> Schema:
    """What the libraries and the sources tell, of which either may be missing."""
    if not dump.libs:
        return read_exports(dump, output, verbose)
    schema, failure = read_libraries(dump, output, places)
    if dump.sources:
        schema = with_sources(schema, dump, output, verbose)
    require_types(schema, failure)
    return schema


def require_types(schema: Schema, failure: NotLoadable | None) -> None:
    """Libraries that could not be loaded can be bound only if the sources made up for that."""
    if failure is None:
        return
    if not all(f.signature for library in schema.libraries.values() for f in library.exports):
        remedy = "install what it needs, or give the sources of all its exports with --source"
        raise StubgenError(*(problem._replace(remedy=remedy) for problem in failure.problems))
    for problem in failure.problems:
        print(problem._replace(remedy="it is bound from its sources alone"), file=sys.stderr)


def read_libraries(
    dump: Dump, output: Path, places: Mapping[str, Path] = {}
) -> tuple[Schema, NotLoadable | None]:
    """What the libraries tell about themselves, and why if that is only their exports' names."""
    try:
        schema, failure = read_registry(dump.libs, initialisers_in(output.parent)), None
    except NotLoadable as error:
        if not any(library.exports for library in error.outline.libraries.values()):
            raise
        schema, failure = error.outline, error
    if not (schema.types or schema.functions or any(x.exports for x in schema.libraries.values())):
        cause = "no TVM FFI type or function is registered or exported"
        remedy = (
            "export functions with TVM_FFI_DLL_EXPORT_TYPED_FUNC, or name the library that does; "
            "for a plain C library, use `dump --header`"
        )
        raise StubgenError(Problem(dump.libs[0], 1, cause, remedy))
    raise_any(unmatched_prefixes(schema, dump.prefixes, output))
    libraries = {
        name: library._replace(location=str(places.get(name, library.location)))
        for name, library in schema.libraries.items()
    }
    schema = limit_to(schema._replace(libraries=libraries), dump.prefixes)
    return keeping_platform(output, schema), failure


def text_of(schema: Schema, dump: Dump, output: Path) -> str:
    text = schema_text(schema if dump.docs else without_docs(schema), output.parent)
    if found := re.search(r'"[^"\ud800-\udfff]*+[\ud800-\udfff][^"]*"', text):
        raise StubgenError(Problem(output, 1, f"the name {found[0]!a} is not UTF-8", "rename it"))
    return text


def with_sources(schema: Schema, dump: Dump, output: Path, verbose: bool) -> Schema:
    """C++ goes first, and each reader keeps what the schema says already."""
    files = source_files(dump.sources)
    found = read_sources(files.cpp, dump.include_dirs, dump.defines)
    partly_typed = cpp.partly_typed(schema, found)
    dropped: list[str] = []
    schema = cpp.annotate(schema, found, dropped)
    if files.python:
        unread: list[Problem] = []
        schema = python.annotate(schema, files.python, unread)
        for problem in unread:
            print(problem, file=sys.stderr)
    raise_any(losses(output, schema, found))
    for notice in dict.fromkeys(found.notices):
        print(notice, file=sys.stderr)
    count, *details = report(schema, found.cause, partly_typed, verbose)
    details += dropped_report(dropped)
    if verbose and files.cpp:
        details.append(
            f"C++ sources: {found.parsed} parsed, {found.cached} unchanged since the last dump, "
            f"{found.skipped} with nothing to register"
        )
    print(f"{display_path(output)}: {count}", *details, sep="\n")
    return schema


def _recorded_dumps(config: Config) -> Mapping[Path, Dump]:
    if not config.dumps:
        remedy = "give --lib, --source or --header, and -o; in a project with [tool.stubgen] that is recorded"
        raise StubgenError(config.problem(("stubgen",), "no dump is recorded here", remedy))
    problems = []
    for path, dump in config.dumps.items():
        if bool(dump.libs) == bool(dump.headers) and (dump.libs or not dump.sources):
            key = ("stubgen", "dumps", os.path.relpath(path, config.root).replace(os.sep, "/"))
            cause = f"the dump {path.name} needs either `libs` or `headers`"
            problems.append(config.problem(key, cause, "give one of them, or only `sources`"))
    raise_any(problems)
    return config.dumps
