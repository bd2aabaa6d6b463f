"""From the paths on a command line to packages: their settings and their marked files."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from stubgen.blocks.document import Document
from stubgen.blocks.reading import BrokenMarkers, UpstreamOutput, read_document
from stubgen.blocks.walking import is_bundled, python_files
from stubgen.config import NO_SETTINGS, Config, PackageSettings, load_config, project_folder
from stubgen.problems import Problem, StubgenError, did_you_mean, gathering
from stubgen.schema.catalog import schema_files


class SchemaSet(NamedTuple):
    """The arguments of `load_catalog`."""

    folder: Path
    names: tuple[str, ...] | None


class Target(NamedTuple):
    """A package, or a lone file. Its files are generated together, even if few are asked for."""

    root: Path
    config: Config
    schemas: SchemaSet
    documents: tuple[Document, ...]
    selected: frozenset[Path]
    settings: PackageSettings


class Discovery:
    """Reads each file once, and gathers problems and notices instead of stopping at the first."""

    def __init__(self, schemas: Path | None = None) -> None:
        self.problems: list[Problem] = []
        self.notices: list[Problem] = []
        self._schemas = schemas.resolve() if schemas else None
        self._files = functools.cache(self._walk)
        self._load = functools.cache(self._read_config)
        self._documents: dict[str, Document | None] = {}  # by real path

    def targets(self, paths: Sequence[Path]) -> list[Target]:
        """The packages with marked files among the paths, or among the configured paths."""
        files = [file for path in self._existing(paths) for file in self._files(path)]
        selected: dict[Path, tuple[Config, set[Path]]] = {}
        # Of two names for one file, the one that is no link decides its package.
        for file in sorted(dict.fromkeys(files), key=os.path.islink):
            if (document := self._document(file)) and (config := self._config(file.parent)):
                root = _package_root(document.path, config)
                selected.setdefault(root, (config, set()))[1].add(document.path)
        return [self._target(root, *found) for root, found in selected.items()]

    def upstream_packages(self) -> list[Path]:
        """Of the packages that `targets` met, those in which only upstream's files bind anything."""
        roots = set()
        for notice in list(self.notices):
            file = Path(notice.path)
            if (config := self._config(file.parent)) and (
                root := _package_root(file, config)
            ) != file:
                roots.add(root)
        return [root for root in sorted(roots) if not any(map(self._binds, self._files(root)))]

    def _binds(self, file: Path) -> bool:
        """Upstream's tool may leave a file as it is if that has only imports and exports."""
        if (document := self._document(file)) is None:
            return False
        kinds = {block.kind for block in document.blocks}
        return bool(document.directives.prefixes or kinds - {"import-section", "__all__", "export"})

    def _target(self, root: Path, config: Config, selected: set[Path]) -> Target:
        documents = {}
        for file in sorted({*selected, *self._files(root)}):
            if _package_root(file, config) == root and (document := self._document(file)):
                documents[document.path] = document
        tables = (config.packages[p] for p in (root, *root.parents) if p in config.packages)
        package = next(tables, NO_SETTINGS)
        schemas = self._schema_set(config, package)
        return Target(root, config, schemas, (*documents.values(),), frozenset(selected), package)

    def _schema_set(self, config: Config, package: PackageSettings) -> SchemaSet:
        """A folder other than the configured one is read whole if it lacks a package's schemas."""
        folder = self._schemas or config.schemas
        lacking: list[Problem] = []
        if folder != config.schemas:
            schema_files(folder, package.schemas, (), lacking)
        return SchemaSet(folder, None if lacking else package.schemas)

    def _existing(self, paths: Sequence[Path]) -> Iterable[Path]:
        config = None if paths else load_config()
        if config and not config.present:
            cause = "no PATH was given, and there is no [tool.stubgen] table"
            remedy = "give PATH and --schemas DIR, or start a project with `init`"
            raise StubgenError(Problem(config.path, 1, cause, remedy))
        for path in config.paths if config else paths:
            if os.path.isdir(path):
                yield path.resolve()
            elif os.path.isfile(path):
                yield path.parent.resolve() / path.name
            elif config:
                cause = f"the path {os.path.relpath(path, config.root)!r} does not exist"
                remedy = f"{_nearest(path)}correct or remove it"
                self.problems.append(config.problem(("stubgen", "paths"), cause, remedy))
            else:
                exists = os.path.exists(path)
                cause = "not a file or folder" if exists else "the path does not exist"
                remedy = f"{_nearest(path)}name a Python file or a folder"
                self.problems.append(Problem(path, 1, cause, remedy))

    def _walk(self, path: Path) -> list[Path]:
        files: list[Path] = []
        with gathering(self.problems):
            if not is_bundled(path):
                files += python_files(path) if os.path.isdir(path) else [path]
        return files

    def _document(self, path: Path) -> Document | None:
        real = os.path.realpath(path)
        if real not in self._documents:
            self._documents[real] = None
            try:
                self._documents[real] = read_document(path)
            except UpstreamOutput as notice:
                self.notices += notice.args
            except StubgenError as error:
                self.problems += error.problems
                if isinstance(error, BrokenMarkers):
                    self._documents[real] = error.salvaged
        return self._documents[real]

    def _config(self, folder: Path) -> Config | None:
        """The settings of the file's project, else of the working directory; None if faulty."""
        own = self._load(project_folder(folder))
        if own is None or own.present or self._schemas:
            return own
        here = self._load(project_folder(Path.cwd()))
        return here if here is None or here.present or own.source is None else own

    def _read_config(self, project: Path) -> Config | None:
        with gathering(self.problems):
            return load_config(project)
        return None


def _package_root(file: Path, config: Config) -> Path:
    """The nearest configured package, else the outermost package, else the file itself."""
    root = file
    while root not in config.packages and root != root.parent:
        if not os.path.isfile(root.parent / "__init__.py"):
            break
        root = root.parent
    return root


def _nearest(path: Path) -> str:
    try:
        return did_you_mean(path.name, os.listdir(path.parent))
    except OSError:
        return ""
