"""The `list` command: each key of the schemas, where it is bound, and how well."""

from __future__ import annotations

import fnmatch
from collections.abc import Iterator

from stubgen.codegen.coverage import Row, coverage
from stubgen.commands.discovery import Discovery, SchemaSet, Target
from stubgen.config import load_config
from stubgen.problems import Problem, StubgenError, did_you_mean, display_path
from stubgen.schema.catalog import load_catalog


def run(pattern: str | None) -> None:
    """``pattern`` is a shell pattern for the whole key, or else a part of one."""
    config = load_config()
    if not config.present:
        remedy = "run this inside a project that has one, or start a project with `init`"
        raise StubgenError(Problem(config.path, 1, "there is no [tool.stubgen] table", remedy))
    discovery = Discovery()
    targets = discovery.targets([])
    if discovery.problems:
        raise StubgenError(*discovery.problems)
    groups: dict[SchemaSet, list[Target]] = {}
    for target in targets:
        groups.setdefault(target.schemas, []).append(target)

    rows: list[Row] = []
    for schemas, members in groups.items():
        rows += coverage(load_catalog(*schemas), [target.documents for target in members])
    named = [schemas.names for schemas in groups]
    if None not in named:  # schemas that no package reads have keys too
        used = {name for names in named for name in names or ()}
        for stem in sorted({path.stem for path in config.schemas.glob("*.json")} - used):
            if not stem.endswith(".schema"):
                rows += coverage(load_catalog(config.schemas, [stem]), [])
    shown = sorted({row for row in rows if _matches(row.key, pattern)})
    if pattern and not shown:
        remedy = did_you_mean(pattern, (row.key for row in rows)) + "run `list` for all keys"
        print(f"no key matches {pattern!r}; {remedy}")
        return
    print(*_table(shown), sep="\n", end="\n" if shown else "")
    bound = sum(bool(row.places) for row in shown)
    print(f"{bound} of {len(shown)} bound")


def _matches(key: str, pattern: str | None) -> bool:
    return pattern is None or pattern in key or fnmatch.fnmatchcase(key, pattern)


def _table(rows: list[Row]) -> Iterator[str]:
    width = min(max((len(row.key) for row in rows), default=0), 48)
    for row in rows:
        places = ", ".join(f"{display_path(path)}:{name}" for path, name in row.places)
        state = f"bound as {places}" if places else "not bound"
        yield f"{row.key:{width}}  {row.kind:8}  {'; '.join([state, *row.notes])}"
