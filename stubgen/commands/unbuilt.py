"""Dumps sources with no library: their exports, for builds that are made later."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path

from stubgen.config import Dump
from stubgen.problems import Problem, StubgenError, display_path, raise_any
from stubgen.readers.coverage import dropped_report, report
from stubgen.readers.cpp import annotating
from stubgen.readers.cpp.exports import library_names, schemas_of_sources
from stubgen.readers.cpp.findings import Findings, read_sources
from stubgen.readers.cpp.losses import losses
from stubgen.readers.source_files import source_files
from stubgen.schema.forms.data_file import DataFile
from stubgen.schema.forms.json_reader import read_schema
from stubgen.schema.model import Schema


def read_exports(dump: Dump, output: Path, verbose: bool) -> Schema:
    """A library without a location for each source that exports something."""
    if dump.prefixes:
        cause = "a prefix selects among what a library registers, and no library is named"
        raise StubgenError(Problem(output, 1, cause, "leave it out, or give --lib"))
    files = source_files(dump.sources).cpp
    found = read_sources(files, dump.include_dirs, dump.defines, for_all_builds=True)
    whole, problems = Schema({}, {}, {}), list[Problem]()
    for outline, own in schemas_of_sources(found):
        schema = annotating.annotate(outline, own, dropped := list[str]())
        problems += losses(output, schema, own)
        partly_typed = annotating.partly_typed(outline, own)
        count, *details = report(schema, own.cause, partly_typed, verbose)
        details += dropped_report(dropped)
        print(f"{display_path(output)}: {', '.join(schema.libraries)}: {count}", *details, sep="\n")
        libraries, enums = {**whole.libraries, **schema.libraries}, {**whole.enums, **schema.enums}
        whole = whole._replace(libraries=libraries, enums=enums)

    unread = dict(_unread(found))
    # Among many sources, one that has never given anything does not stop the others.
    lost = _typed_before(output) if _typed(whole) else unread
    raise_any(problem for name, problem in unread.items() if name in lost)
    raise_any(problems)
    if not whole.libraries:
        raise_any(_switched_off(found))
        cause = "no C++ or CUDA source here exports a function with TVM_FFI_DLL_EXPORT_TYPED_FUNC"
        remedy = "for types and global functions, build the library and name it with --lib"
        raise StubgenError(Problem(dump.sources[0], 1, cause, remedy))
    notices = [*found.notices, *unread.values(), *_registering(found), *_switched_off(found)]
    for problem in dict.fromkeys(notices):
        print(problem, file=sys.stderr)
    return whole


def _unread(found: Findings) -> Iterator[tuple[str, Problem]]:
    for file, name in library_names(found.by_source).items():
        own = found.by_source[file]
        known = map(own.description, own.entries)
        if own.has_errors and all(each.params is None or each.is_cut for each in known):
            cause = f"no export can be read, and the first error is {own.first_error}"
            yield name, Problem(file, 1, cause, "correct that, or leave this source out")


def _registering(found: Findings) -> Iterator[Problem]:
    for file, own in found.by_source.items():
        if any(entry.kind != "export" for entry in own.entries):
            cause = "the types and global functions that this source registers are not bound"
            yield Problem(file, 1, cause, "for those, build it and name it with --lib")


def _switched_off(found: Findings) -> Iterator[Problem]:
    for file, own in found.by_source.items():
        read = {entry.name for entry in own.entries if entry.kind == "export"}
        for name in sorted(own.conditional_exports.keys() - read):
            cause = f"an `#if` leaves out the export {name}"
            yield Problem(
                file, own.conditional_exports[name], cause, "to bind it, give its macro with -D"
            )


def _typed(schema: Schema) -> set[str]:
    return {name for name, x in schema.libraries.items() if any(f.signature for f in x.exports)}


def _typed_before(output: Path) -> set[str]:
    with contextlib.suppress(StubgenError):  # there is no old dump, or it is damaged
        return _typed(read_schema(DataFile(output)))
    return set()
