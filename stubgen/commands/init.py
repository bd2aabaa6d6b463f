"""The `init` command: a schema, the configuration and a package, written together or not at all."""

from __future__ import annotations

import keyword
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from stubgen.blocks.document import Document
from stubgen.blocks.reading import parse_document
from stubgen.blocks.writing import Change, read_existing, write_all
from stubgen.bundle import compare as bundle
from stubgen.codegen.compare import Revision, hand_edits
from stubgen.codegen.formatting import changes_for
from stubgen.codegen.identifiers import namespace_of
from stubgen.codegen.pipeline import find_revisions
from stubgen.codegen.placement.scaffold import Scaffold
from stubgen.commands.discovery import Discovery
from stubgen.commands.dump import read_libraries, require_types, schema_of, text_of, with_sources
from stubgen.config import Config, Dump, PackageSettings, black_settings, load_config, record
from stubgen.problems import Problem, StubgenError, display_path, raise_any
from stubgen.readers import project_sources
from stubgen.readers.coverage import unchecked_report
from stubgen.readers.cpp.contracts import WrongContract
from stubgen.schema.catalog import Catalog, load_catalog
from stubgen.schema.model import Schema

_BATCH = 2_000_000  # characters to format between two lines of progress; a few seconds of black


class Request(NamedTuple):
    """The options of `init`. What a second run leaves out is taken from the configuration."""

    directory: Path
    dump: Dump  # without prefixes, which follow from `prefix`
    prefix: str | None = None
    tensors: str | None = None
    bundle: bool = False
    has_blocks: bool = True  # without any, no call is checked, so the sources are of no use


class Plan(NamedTuple):
    """All that `init` would do. Nothing has been written."""

    changes: list[Change]
    moves: Mapping[Path, Path]  # a package's new __init__.py -> the module that it was
    notices: Sequence[Problem]
    settings: PackageSettings


def run(request: Request) -> None:
    """Make the package, or extend it."""
    carry_out(plan(request), request.directory)


def carry_out(planned: Plan, directory: Path) -> None:
    write_all(planned.changes)
    for new, old in planned.moves.items():
        print(f"moved {display_path(old)} to {display_path(new)}")
    for notice in [*planned.notices, *bundle.imports_of_stubgen([planned.settings])]:
        print(notice, file=sys.stderr)
    count = sum(change.before != change.after for change in planned.changes)
    print(f"{display_path(directory.resolve())} is ready (files changed: {count})")


def plan(
    request: Request,
    rewrite: Callable[[Catalog, PackageSettings, Path], list[Change]] | None = None,
) -> Plan:
    """The changes that make the package.

    `rewrite` gives edits to make first, to its files and to the overlay that it is told. The
    package then gets no other new blocks.
    """
    directory = request.directory.resolve()
    _check_directory(directory)
    config = config_for(directory)
    package = config.packages.get(directory, PackageSettings())
    schema = _schema_file(config, directory, package)
    prefix = (request.prefix or package.prefix or "").rstrip(".")
    dump = _completed(request.dump, config.dumps.get(schema, Dump()), prefix)
    names = tuple(dict.fromkeys([*(package.schemas or ()), schema.stem]))
    package = package._replace(
        schemas=names, prefix=prefix or None, tensors=request.tensors or package.tensors
    )
    if request.bundle:
        package = bundled(package, directory, config)
    existing = {document.path: document for document in _marked_files(directory, config)}

    print(f"reading {', '.join([*dump.libs, *map(display_path, dump.sources)])}", flush=True)
    before = read_existing(schema)
    dump, found = _read(dump, schema, config, request.has_blocks)
    text = text_of(found, dump, schema)
    recording = record(config, {directory: package}, {schema: dump})
    catalog = load_catalog(config.schemas, names, {schema: text})
    _check_prefix(prefix, catalog, directory)
    edits = rewrite(catalog, package, schema.with_suffix(".toml")) if rewrite else []
    for edit in edits:
        if edit.path.suffix == ".toml" and edit.after:
            catalog = load_catalog(
                config.schemas, names, {schema: text, edit.path: edit.after.decode()}
            )
        existing.pop(edit.path, None)
        if edit.after is not None and (document := parse_document(edit.path, edit.after)):
            existing[edit.path] = document
    layout = Scaffold(catalog, directory, prefix, existing.values(), extend=rewrite is None)
    types = len(catalog.types.keys() - catalog.builtin)
    functions = len(catalog.functions.keys() - catalog.builtin)
    functions += sum(len(library.exports) for library in catalog.libraries.values())
    print(f"generating bindings (types: {types}, functions: {functions})", flush=True)
    revisions = find_revisions(catalog, layout.documents, config.checksum, package)
    raise_any(hand_edits(revisions))

    on_disk = layout.as_read | {edit.path: edit.before for edit in edits}
    contents = {edit.path: edit.after for edit in edits}
    contents |= {document.path: document.source for document in layout.documents}
    contents |= {change.path: change.after or b"" for change in _formatted(revisions, directory)}
    contents |= dict.fromkeys(layout.moves.values())
    changes = [Change(path, on_disk.get(path), content) for path, content in contents.items()]
    if not (directory / "__init__.py").exists() and not (directory / "py.typed").exists():
        # First, since a second run after a kill would take the package for the user's own.
        changes.insert(0, Change(directory / "py.typed", None, b""))
    changes += [Change(schema, before, text.encode()), recording, *bundle_changes(package)]
    notices = [*layout.notices]
    if existing and directory in config.packages:
        notices += _changed_prefix(directory, config.packages[directory], prefix)
    if not (existing or prefix or rewrite):
        notices += _missing_prefix(directory, _own_part(catalog))
    for line in unchecked_report(_own_part(catalog), in_full=False) if request.has_blocks else ():
        print(line)
    return Plan(changes, layout.moves, notices, package)


def bundled(package: PackageSettings, directory: Path, config: Config) -> PackageSettings:
    if package.runtime and not package.bundle:
        cause = "this package names a run time of its own, which --bundle would replace"
        raise StubgenError(Problem(config.path, 1, cause, "remove its `runtime` setting"))
    return package.bundled(directory)


def bundle_changes(package: PackageSettings) -> Iterator[Change]:
    for difference in bundle.differences([package]):
        raise_any(difference.hand_edits())
        yield from difference.changes


def _read(dump: Dump, output: Path, config: Config, finds_sources: bool) -> tuple[Dump, Schema]:
    if dump.sources:
        return dump, schema_of(dump, output)
    schema, failure = read_libraries(dump, output)
    if finds_sources:
        dump, schema = _with_sources(schema, dump, output, config)
    require_types(schema, failure)
    return dump, schema


def _with_sources(schema: Schema, dump: Dump, output: Path, config: Config) -> tuple[Dump, Schema]:
    """With no sources given or recorded, the first found that say something of the libraries."""
    libraries = [Path(library).absolute() for library in dump.libs if os.path.isfile(library)]
    # A project may keep its pyproject.toml in a folder beside that of the C++.
    roots = [config.root, *([Path.cwd()] if config.root.is_relative_to(Path.cwd()) else [])]
    for paths, include_dirs in project_sources.candidates(libraries, roots):
        print(f"found sources: {', '.join(map(display_path, paths))}", flush=True)
        folders = dump.include_dirs or tuple(map(str, include_dirs))
        tried = dump._replace(sources=tuple(map(str, paths)), include_dirs=folders)
        try:
            annotated = with_sources(schema, tried, output, verbose=False)
        except WrongContract:  # a kernel that relies on it has no checks of its own
            raise
        except StubgenError as error:  # nobody has asked for these, so they stop nothing
            print(*error.problems, sep="\n", file=sys.stderr)
            annotated = schema
        if annotated != schema:
            return tried, annotated
        print("those sources gave nothing, so they are not recorded; name others with --source")
    return dump, schema


def _own_part(catalog: Catalog) -> Schema:
    """As the overlays have left it, and without what libtvm_ffi itself has."""
    types = {key: item for key, item in catalog.types.items() if key not in catalog.builtin}
    functions = {key: item for key, item in catalog.functions.items() if key not in catalog.builtin}
    return Schema(catalog.libraries, types, functions)


def _changed_prefix(directory: Path, recorded: PackageSettings, prefix: str) -> list[Problem]:
    if (recorded.prefix or "") == prefix:
        return []
    cause = "the prefix has changed, but the blocks that exist stay in their modules"
    remedy = "to lay the package out anew, delete its generated modules and run `init` again"
    return [Problem(directory, 1, cause, remedy)]


def _missing_prefix(directory: Path, own: Schema) -> list[Problem]:
    """For a new package that would have all its names in ``zoo.zoo``."""
    name, keys = directory.name, [*own.types, *own.functions]
    if not keys or not all(key.startswith(f"{name}.") for key in keys):
        return []
    cause = f"with no prefix, {keys[0]} is bound as {name}.{keys[0]}"
    remedy = (
        f"to have it as {keys[0]}, delete the generated modules and run `init` with --prefix {name}"
    )
    return [Problem(directory, 1, cause, remedy)]


def _completed(dump: Dump, recorded: Dump, prefix: str) -> Dump:
    return dump._replace(
        libs=dump.libs or recorded.libs,
        prefixes=(prefix,) if prefix else (),
        sources=dump.sources or recorded.sources,
        include_dirs=dump.include_dirs or recorded.include_dirs,
        defines=dump.defines or recorded.defines,
        docs=dump.docs and recorded.docs,
    )


def _check_directory(directory: Path) -> None:
    if directory.exists() and not directory.is_dir():
        raise StubgenError(Problem(directory, 1, "this is not a folder", "name another DIR"))
    module = directory.parent / f"{directory.name}.py"
    if module.exists() and not (directory / "__init__.py").exists():
        remedy = f"move it to {directory.name}/__init__.py, or name another DIR"
        raise StubgenError(Problem(module, 1, "the new package would hide this module", remedy))
    if not directory.name.isidentifier() or keyword.iskeyword(directory.name):
        cause = f"Python cannot import a package named {directory.name!r}"
        remedy = "give DIR a name of letters, digits and underscores"
        raise StubgenError(Problem(directory, 1, cause, remedy))


def _check_prefix(prefix: str, catalog: Catalog, directory: Path) -> None:
    """`dump` takes a whole key for a prefix, but stripped of it the key would have no name."""
    keys = [*catalog.types, *catalog.functions]
    if prefix and not any(key.startswith(f"{prefix}.") for key in keys):
        cause = f"the prefix {prefix!r} is a type or function, not a namespace"
        outer = namespace_of(prefix)
        remedy = f"use --prefix {outer}" if outer else "leave the prefix out"
        raise StubgenError(Problem(directory, 1, cause, remedy))


def config_for(directory: Path) -> Config:
    """That of the project around the package; with none, a new one here or else beside it."""
    if (config := load_config(directory, to_be_made=directory)).source is not None:
        return config
    return load_config(Path.cwd() if directory.is_relative_to(Path.cwd()) else directory.parent)


def _schema_file(config: Config, directory: Path, package: PackageSettings) -> Path:
    """The dump that the package has already, or else the one named after it."""
    for name in package.schemas or ():
        dump = config.dumps.get(path := config.schemas / f"{name}.json", Dump())
        if dump.libs or dump.sources:
            return path
    path = config.schemas / f"{directory.name}.json"
    users = [p for p, other in config.packages.items() if path.stem in (other.schemas or ())]
    held = read_existing(path)
    if users and directory not in users:
        cause = f"this schema belongs to the package {display_path(users[0])}"
    elif held is not None and not (b'"format"' in held and b'"libraries"' in held):
        cause = "this file is not a dump of libraries, and `init` would overwrite it"
    else:
        return path
    raise StubgenError(Problem(path, 1, cause, "give DIR another name"))


def _marked_files(directory: Path, config: Config) -> list[Document]:
    if not directory.is_dir():
        return []
    discovery = Discovery()
    targets = discovery.targets([directory])
    raise_any(discovery.problems)
    others = [path for path in config.packages if directory in path.parents]
    return [
        document
        for target in targets
        for document in target.documents
        if document.path in target.selected
        and (document.path.parent == directory or _is_importable(document.path, directory))
        and not any(other in document.path.parents for other in others)
    ]


def _is_importable(path: Path, directory: Path) -> bool:
    folders = path.relative_to(directory).parents[:-1]
    return all((directory / folder / "__init__.py").exists() for folder in folders)


def _formatted(revisions: Sequence[Revision], directory: Path) -> Iterator[Change]:
    settings = black_settings(directory)
    start = size = 0
    for end, revision in enumerate(revisions, 1):
        size += sum(map(len, revision.texts.values()))
        if size >= _BATCH or end == len(revisions):
            yield from changes_for(revisions[start:end], settings)
            print(f"formatting modules ({end} of {len(revisions)} done)", flush=True)
            start, size = end, 0
