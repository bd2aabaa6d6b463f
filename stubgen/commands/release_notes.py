"""The `diff` command: what has changed for callers since a git revision."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from stubgen.changes import catalogs
from stubgen.changes.notes import Note
from stubgen.commands.history import GitRevision
from stubgen.config import TENSOR_KINDS, load_config, read_settings
from stubgen.problems import Problem, StubgenError, raise_any
from stubgen.schema.catalog import BUILTIN, load_catalog, schema_files


class _Side(NamedTuple):
    """A project at one time."""

    folder: Path  # of its schemas
    packages: Mapping[str, Mapping[str, Any]]  # their tables, by the package's folder

    @property
    def files(self) -> list[Path]:
        return schema_files(self.folder, None, (), [])

    def among(self, names: Iterable[str] | None) -> tuple[str, ...]:
        """Those of the named schemas that it has, or all."""
        stems = {path.stem for path in self.files}
        return tuple(sorted(stems if names is None else stems.intersection(names)))


def run(name: str | None) -> bool:
    """Print the changes as Markdown, and return whether callers are safe from all of them."""
    config = load_config()
    revision = GitRevision(config.root, name)
    new = _Side(config.schemas, _packages(read_settings(config.root)))
    if not new.files:
        remedy = "run this in a project that `init` has made"
        raise StubgenError(Problem(new.folder, 1, "there is no schema here", remedy))
    for table in new.packages.values():
        schema_files(new.folder, table.get("schemas"), (), lacking := list[Problem]())
        raise_any(lacking)
    with tempfile.TemporaryDirectory(prefix="stubgen-") as temporary:
        copy = Path(temporary).resolve()
        places = {copy: f"{revision.name}:"}  # how messages name the copied files
        try:
            notes = set(_compare(_checked_out(revision, copy, places, new), new))
        except StubgenError as error:
            raise StubgenError(*(_in_git(problem, places) for problem in error.problems)) from None

    if not notes:
        print(f"Nothing has changed for callers since {revision.name}.")
    sections = []
    for breaks, title in ((True, "Breaking changes"), (False, "Additions")):
        lines = sorted(
            f"- `{note.subject}`: {note.text}" for note in notes if note.breaks == breaks
        )
        sections += ["\n".join([f"## {title} since {revision.name}\n", *lines])] if lines else []
    print(*sections, sep="\n\n", end="\n" * bool(sections))
    return not any(note.breaks for note in notes)


def _checked_out(revision: GitRevision, copy: Path, places: dict[Path, str], new: _Side) -> _Side:
    if "pyproject.toml" in revision.files_in("."):
        (copy / "pyproject.toml").write_bytes(revision.read("pyproject.toml"))
    settings = read_settings(copy)
    origin = settings.get("schemas") or "schemas"
    (folder := copy / "schemas").mkdir()
    places[folder] = f"{revision.name}:{origin}/"
    # In stubgen's own checkout, the built-in schema lies among the others.
    has_builtin = os.path.realpath(new.folder) == os.path.realpath(BUILTIN.parent)
    for name in revision.files_in(origin):
        if name.lower().endswith((".json", ".toml")) and not (has_builtin and name == BUILTIN.name):
            (folder / name).write_bytes(revision.read(f"{origin}/{name}"))
    return _Side(folder, _packages(settings))


def _packages(settings: Mapping[str, Any]) -> dict[str, Mapping[str, Any]]:
    return {Path(name).as_posix(): table for name, table in settings.get("packages", {}).items()}


def _compare(old: _Side, new: _Side) -> Iterator[Note]:
    """Two packages may bind one name differently, so each is compared by itself."""
    pairs = set()
    # A package that has moved, or has only now got a table, still reads the same schemas.
    before, after = {**new.packages, **old.packages}, {**old.packages, **new.packages}
    for package, table in before.items():
        tables = table, after[package]
        then, now = (each.get("tensors", TENSOR_KINDS[0]) for each in tables)
        if then != now:
            yield Note(True, f"gives tensors as `{now}`, where it was `{then}`", package)
        pairs.add((old.among(tables[0].get("schemas")), new.among(tables[1].get("schemas"))))
    if not pairs:
        pairs.add((old.among(None), new.among(None)))
    read = {name for pair in pairs for names in pair for name in names}
    for stem in {
        path.stem for side in (old, new) for path in side.files if path.suffix == ".json"
    } - read:
        pairs.add((old.among([stem]), new.among([stem])))  # it may serve a single file
    for first, second in sorted(pairs):
        yield from catalogs.compare(
            load_catalog(old.folder, first), load_catalog(new.folder, second)
        )


def _in_git(problem: Problem, places: Mapping[Path, str]) -> Problem:
    path = Path(problem.path)
    return (
        problem._replace(path=places[path.parent] + path.name) if path.parent in places else problem
    )
