"""The commands `update` and `check`: one comparison, then a write or a report."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from stubgen.blocks.document import TOOL
from stubgen.blocks.writing import Change, Copy, remove_leftovers, write_all
from stubgen.bundle import compare as bundle
from stubgen.codegen.compare import Revision, hand_edits
from stubgen.codegen.formatting import changes_for
from stubgen.codegen.pipeline import find_revisions
from stubgen.commands.diffs import print_diff
from stubgen.commands.discovery import Discovery, SchemaSet, Target
from stubgen.config import Config, black_settings, load_config
from stubgen.problems import Problem, display_path, gathering, raise_any
from stubgen.schema.catalog import Catalog, load_catalog, schema_files

_Found = list[tuple[Target, list[Revision]]]  # each package with its files that are out of date


def update(
    paths: Sequence[Path],
    schemas: Path | None,
    force: bool,
    dumps: Mapping[Path, str] = {},
    first: Sequence[Change | Copy] = (),
) -> None:
    """`refresh` has new `dumps` and other changes, to be made with the blocks or not at all."""
    problems: list[Problem] = []
    found = _find_revisions(Discovery(schemas), paths, schemas, problems, dumps)
    revisions = [revision for _, of_package in found for revision in of_package]
    packages = [target.settings for target, _ in found]
    bundles = bundle.differences(packages)
    edits = hand_edits(revisions) + [edit for stale in bundles for edit in stale.hand_edits()]
    raise_any(problems if force else problems + edits)
    changes = _changes(found) + [change for stale in bundles for change in stale.changes]
    for target, _ in found:
        remove_leftovers(target.root, below=True)
    write_all([*first, *changes])
    for folder, _, _ in bundles:
        print(f"updated {display_path(folder)} (the run time)")
    for notice in bundle.imports_of_stubgen(packages):
        print(notice, file=sys.stderr)
    for document, stale, _ in revisions:
        print(f"updated {display_path(document.path)} ({_counted(len(stale), 'block')})")
    if not (revisions or bundles):
        _report_up_to_date(found)


def check(
    paths: Sequence[Path],
    schemas: Path | None,
    diff: bool,
    live: Callable[[Path, tuple[str, ...] | None, Config], list[Problem]] | None = None,
) -> bool:
    """Report what is stale, and return whether nothing is.

    `live` tells how the named schemas of a folder differ from new dumps.
    """
    problems: list[Problem] = []
    discovery = Discovery(schemas)
    found = _find_revisions(discovery, paths, schemas, problems)
    revisions = [revision for _, of_package in found for revision in of_package]
    for document, stale, _ in revisions:
        for block in stale:
            print(block.problem(document))
    raise_any(problems)
    if diff:
        for change in _changes(found):
            print_diff(change)
    packages = [target.settings for target, _ in found]
    differences = {p for stale in bundle.differences(packages) for p in stale.problems()}
    differences.update(map(_all_left_alone, discovery.upstream_packages()))
    for notice in () if revisions else bundle.imports_of_stubgen(packages):
        print(notice, file=sys.stderr)
    if live:
        configs = {target.schemas: target.config for target, _ in found}
        if not configs:
            config = load_config()
            configs[SchemaSet(schemas or config.schemas, None)] = config
        for (folder, names), config in configs.items():
            differences.update(live(folder, names, config))
    for difference in sorted(differences):
        print(difference)
    if not (revisions or differences):
        _report_up_to_date(found)
    return not (revisions or differences)


def _find_revisions(
    discovery: Discovery,
    paths: Sequence[Path],
    schemas: Path | None,
    problems: list[Problem],
    pending: Mapping[Path, str] = {},
) -> _Found:
    """`pending` holds the text of dumps that are not written yet."""

    @functools.cache
    def catalog_of(folder: Path, names: tuple[str, ...] | None) -> Catalog:
        own = {path: text for path, text in pending.items() if path.parent == folder}
        return load_catalog(folder, names, own)

    targets = discovery.targets(paths)
    for notice in dict.fromkeys([*discovery.notices, *_unread_overlays(targets)]):
        print(notice, file=sys.stderr)
    problems += discovery.problems
    broken = {problem.path for problem in problems}
    if schemas and not targets and not os.path.isdir(schemas):
        problems.append(Problem(schemas, 1, "no such folder", "name the schemas' folder"))
    found = []
    for target in targets:
        with gathering(problems):
            catalog, wanted = catalog_of(*target.schemas), target.selected - broken
            checksums = target.config.checksum
            revisions = find_revisions(catalog, target.documents, checksums, target.settings)
            found.append((target, [r for r in revisions if r.document.path in wanted]))
    return found


def _all_left_alone(package: Path) -> Problem:
    cause = f"nothing was checked, since all of this package's bindings are {TOOL}'s"
    remedy = "run `ffi-stubgen migrate`; if you had, stop your build from running that (STUB_DIR)"
    return Problem(package, 1, cause, remedy)


def _changes(found: _Found) -> list[Change]:
    changes, problems = list[Change](), list[Problem]()
    for target, revisions in found:
        with gathering(problems):
            changes += changes_for(revisions, black_settings(target.root)) if revisions else []
    raise_any(problems)
    return changes


def _report_up_to_date(found: _Found) -> None:
    count = sum(len(target.selected) for target, _ in found)
    print(f"{_counted(count, 'file')} up to date" if count else "found no blocks to generate")


def _unread_overlays(targets: Sequence[Target]) -> Iterator[Problem]:
    """`init` names a package's schemas, so an overlay under another name would go unread."""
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


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
