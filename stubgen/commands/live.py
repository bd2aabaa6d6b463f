"""`check --live` and `refresh --check`: compares dumps with what they were made from."""

from __future__ import annotations

import contextlib
import io
import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from stubgen.commands import dump
from stubgen.commands.library_files import with_libraries
from stubgen.config import Config, Dump, load_config
from stubgen.problems import Problem, StubgenError, gathering, raise_any
from stubgen.readers import clang
from stubgen.readers.registry.reader import NotLoadable, limit_to, read_registry
from stubgen.schema.c.json_form import header_text, read_header
from stubgen.schema.catalog import is_header, schema_files
from stubgen.schema.difference import differences, written_differences
from stubgen.schema.forms.data_file import DataFile
from stubgen.schema.forms.json_reader import read_schema
from stubgen.schema.forms.json_writer import schema_text
from stubgen.schema.forms.positions import Keys
from stubgen.schema.model import Schema, signatures_of
from stubgen.schema.no_docs import without_docs
from stubgen.schema.overlay.initialisers import initialisers_in
from stubgen.schema.platforms import this_platform, with_layouts_of

_REMEDY = "run `dump` and then `update`"
_FROM_SOURCES = "the parameters' names, order and defaults"
_RECORD = "record its sources by running `dump` with them, in a project with [tool.stubgen]"


def stale_schemas(
    folder: Path,
    names: Iterable[str] | None = None,
    config: Config | None = None,
    built: Mapping[str, Path] = {},
) -> list[Problem]:
    """How the named dumps, or all in the folder, differ from new ones.

    What could not be compared is printed. A dump or a library that cannot be read raises.
    `built` gives, by name, libraries that were just built, to read in place of those named.
    """
    comparison = _Comparison((config or load_config()).dumps, built)
    errors: list[Problem] = []
    sources = []
    for path in schema_files(folder, names, (), errors):
        with gathering(errors):
            sources += [DataFile(path)] if path.suffix.lower() == ".json" else []
    for source in sources:
        with gathering(errors):
            comparison.compare(source)
    raise_any(errors)
    return comparison.stale


class _Comparison:
    def __init__(self, recorded: Mapping[Path, Dump], built: Mapping[str, Path]) -> None:
        self._recorded, self._built = recorded, built
        self.stale: list[Problem] = []

    def compare(self, source: DataFile) -> None:
        options = self._recorded.get(source.path.resolve())
        changes = (self._of_header if is_header(source) else self._of_schema)(source, options)
        self.stale += (Problem(source.path, source.line(k), cause, _REMEDY) for k, cause in changes)

    def _of_header(self, source: DataFile, options: Dump | None) -> Iterator[tuple[Keys, str]]:
        if options is None:
            _say_unknown(source, "the declarations", _RECORD)
        elif source.data.get("platform") != this_platform():
            _say_unknown(source, "the declarations", "check on the platform that dumped them")
        else:
            dumped = json.loads(header_text(read_header(source), this_platform()))
            fresh = dumped
            with self._reading(source, "the declarations", options):
                fresh = json.loads(dump.dump_text(options, source.path))
            yield from written_differences(dumped, fresh)

    def _of_schema(self, source: DataFile, options: Dump | None) -> Iterator[tuple[Keys, str]]:
        dumped = read_schema(source)
        raise_any(source.problems)
        if not dumped.libraries:
            return
        live, failure = self._read_libraries(source, dumped, options)
        annotated = self._with_sources(source, live, options)
        if failure and not annotated:
            raise failure
        _say_untyped(source, live, annotated is not None, failure is not None)
        if options is None and _has_names(dumped):
            _say_unknown(source, _FROM_SOURCES, _RECORD)
        # Whether it is all that `dump` would write.
        is_whole = annotated is not None or (options is not None and not options.sources)
        live = annotated or live
        if options and not options.docs:
            live = without_docs(live)
        named = [*_changes(dumped, live)]
        yield from named
        if is_whole and not named:  # those say more, in better words
            old, new = (_as_written(each, source.path) for each in (dumped, live))
            # Format 1 had no place for the keys of metadata, which change no binding.
            ignored = ("metadata",) if source.data["format"] == 1 else None
            yield from (
                found for found in written_differences(old, new) if found[0][-1:] != ignored
            )

    def _with_sources(self, source: DataFile, live: Schema, options: Dump | None) -> Schema | None:
        """None if none are recorded, or if they are absent."""
        if options and options.sources:
            with self._reading(source, _FROM_SOURCES, options):
                if options.libs:
                    return dump.with_sources(live, options, source.path, verbose=False)
                return dump.schema_of(options, source.path)
        return None

    def _read_libraries(
        self, source: DataFile, dumped: Schema, options: Dump | None
    ) -> tuple[Schema, StubgenError | None]:
        """What they tell, and why if that is only their exports' names."""
        files = [
            str(self._built.get(n, x.location)) for n, x in dumped.libraries.items() if x.location
        ]
        if options and options.libs:
            files = list(with_libraries(options, self._built).libs)
        if not files:
            return dumped, None
        failure = None
        try:
            live = read_registry(files, initialisers_in(source.path.parent))
        except StubgenError as error:
            line = source.line(("libraries",))
            failure = StubgenError(
                *(p._replace(path=source.path, line=line) for p in error.problems)
            )
            if not isinstance(error, NotLoadable):
                raise failure from None
            live = error.outline
        live = limit_to(live, options.prefixes if options else dumped.prefixes)
        return with_layouts_of(dumped, live), failure

    @contextlib.contextmanager
    def _reading(self, source: DataFile, subject: str, options: Dump) -> Iterator[None]:
        """Sources need not be present wherever a library is, but a build has them."""
        try:
            with contextlib.redirect_stdout(io.StringIO()):  # how much was named is for `dump`
                yield
        except StubgenError as error:
            if self._built or _has_all_files(options):
                raise
            print(error, file=sys.stderr)
            _say_unknown(source, subject, "correct what is named above")


def _has_all_files(options: Dump) -> bool:
    locations = *options.sources, *options.headers, *options.include_dirs
    try:
        return all(clang.resolve_path(location).exists() for location in locations)
    except StubgenError:  # it lies in a package that is not installed
        return False


def _say_untyped(source: DataFile, live: Schema, has_sources: bool, is_unloaded: bool) -> None:
    outcome = "were compared with the sources alone" if has_sources else "could not be compared"
    reason, remedy = "records none", "build it with -DTVM_FFI_DLL_EXPORT_INCLUDE_METADATA=1"
    if is_unloaded:
        reason, remedy = "cannot be loaded", "install what it needs"
    for name, library in live.libraries.items():
        untyped = [export.name for export in library.exports if export.signature is None]
        if untyped and library.location:
            cause = f"the types of {', '.join(untyped)} {outcome}, since the library {reason}"
            line = source.line(("libraries", name))
            print(Problem(source.path, line, cause, remedy), file=sys.stderr)


def _say_unknown(source: DataFile, subject: str, remedy: str) -> None:
    print(Problem(source.path, 1, f"could not compare {subject}", remedy), file=sys.stderr)


def _has_names(schema: Schema) -> bool:
    callables: list[Any] = [*schema.functions.values()]
    callables += (export for library in schema.libraries.values() for export in library.exports)
    callables += (m for t in schema.types.values() for m in (*t.methods, t.constructor) if m)
    return any(p.name for each in callables for one in signatures_of(each) for p in one.params)


def _as_written(schema: Schema, path: Path) -> Any:
    """Less the libraries' places, since any build may stand in for the one that was dumped."""
    libraries = {name: x._replace(location="") for name, x in schema.libraries.items()}
    return json.loads(schema_text(schema._replace(libraries=libraries), path.parent))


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
