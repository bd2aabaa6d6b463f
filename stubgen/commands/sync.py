"""The commands `update` and `check`: one comparison, then a write or a report."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from stubgen.blocks.source import split_lines
from stubgen.blocks.writing import Change, write_all
from stubgen.codegen.compare import Revision, hand_edits
from stubgen.codegen.formatting import changes_for
from stubgen.codegen.pipeline import find_revisions
from stubgen.commands.discovery import Discovery, SchemaSet, Target
from stubgen.config import black_settings, load_config
from stubgen.problems import Problem, StubgenError, display_path
from stubgen.schema.catalog import Catalog, load_catalog, schema_files


class _Survey(NamedTuple):
    """Each package with its files that are out of date, and all that went wrong on the way."""

    packages: list[tuple[Target, list[Revision]]]
    problems: list[Problem]

    @property
    def revisions(self) -> list[Revision]:
        return [revision for _, revisions in self.packages for revision in revisions]

    def raise_problems(self) -> None:
        if self.problems:
            raise StubgenError(*dict.fromkeys(self.problems))

    def changes(self) -> list[Change]:
        changes = []
        for target, revisions in self.packages:
            try:
                changes += changes_for(revisions, black_settings(target.root)) if revisions else []
            except StubgenError as error:
                self.problems.extend(error.problems)
        self.raise_problems()
        return changes

    def report_up_to_date(self) -> None:
        count = sum(len(target.selected) for target, _ in self.packages)
        print(f"{_counted(count, 'file')} up to date" if count else "found no blocks to generate")


def update(paths: Sequence[Path], schemas: Path | None, force: bool) -> None:
    survey = _survey(paths, schemas)
    if not force:
        survey.problems.extend(hand_edits(survey.revisions))
    survey.raise_problems()
    write_all(survey.changes())
    for document, stale, _ in survey.revisions:
        print(f"updated {display_path(document.path)} ({_counted(len(stale), 'block')})")
    if not survey.revisions:
        survey.report_up_to_date()


def check(paths: Sequence[Path], schemas: Path | None, diff: bool, live: bool) -> bool:
    """Report what is stale, and return whether nothing is."""
    survey = _survey(paths, schemas)
    for document, stale, _ in survey.revisions:
        for block, state, edited in stale:
            remedy = f"run `ffi-stubgen update{' --force' if edited else ''}`"
            cause = f"the block {block.name} {state}"
            print(Problem(document.path, block.line or document.prefix_line, cause, remedy))
    survey.raise_problems()
    if diff:
        for revision, change in zip(survey.revisions, survey.changes(), strict=True):
            _print_diff(change, revision.document.encoding)
    fresh = not survey.revisions
    if live:
        from stubgen.commands.live import stale_schemas

        sets = [target.schemas for target, _ in survey.packages]
        sets = sets or [SchemaSet(schemas or load_config().schemas, None)]
        differences = [found for one in dict.fromkeys(sets) for found in stale_schemas(*one)]
        for difference in sorted(set(differences)):
            print(difference)
            fresh = False
    if fresh:
        survey.report_up_to_date()
    return fresh


def _survey(paths: Sequence[Path], schemas: Path | None) -> _Survey:
    discovery = Discovery(schemas)
    targets = discovery.targets(paths)
    for notice in dict.fromkeys([*discovery.notices, *_unread_overlays(targets)]):
        print(notice, file=sys.stderr)
    broken = {problem.path for problem in discovery.problems}
    survey = _Survey([], discovery.problems)
    if schemas and not targets and not os.path.isdir(schemas):
        survey.problems.append(Problem(schemas, 1, "no such folder", "name the schemas' folder"))
    catalogs: dict[SchemaSet, Catalog | None] = {}
    for target in targets:
        try:
            if target.schemas not in catalogs:
                catalogs[target.schemas] = None  # its problems are reported once
                catalogs[target.schemas] = load_catalog(*target.schemas)
            if catalog := catalogs[target.schemas]:
                found = find_revisions(
                    catalog, target.documents, target.config.checksum, target.runtime
                )
                wanted = target.selected - broken
                survey.packages.append((target, [r for r in found if r.document.path in wanted]))
        except StubgenError as error:
            survey.problems.extend(error.problems)
    return survey


def _unread_overlays(targets: Sequence[Target]) -> Iterator[Problem]:
    """`init` names a package's schemas, so an overlay under a new name would silently do nothing."""
    for folder, config in {target.schemas.folder: target.config for target in targets}.items():
        named = [package.schemas for package in config.packages.values()]
        named += [target.schemas.names for target in targets if target.schemas.folder == folder]
        if None in named:
            continue
        read = {name for names in named for name in names or ()}
        for path in schema_files(folder, None, (), []):
            if path.suffix.lower() == ".toml" and path.stem not in read:
                remedy = f"name it after its dump, or add {path.stem!r} to a package's `schemas`"
                yield Problem(path, 1, "no package reads this overlay", remedy)


def _print_diff(change: Change, encoding: str) -> None:
    import difflib

    before, after = (split_lines((data or b"").decode(encoding)) for data in change[1:])
    name = display_path(change.path)
    for line in difflib.unified_diff(before, after, name, name):
        ended = line.endswith(("\n", "\r"))
        print(line, end="" if ended else "\n\\ No newline at end of file\n")


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
