"""The `migrate` command: moves a package from upstream's generator and run time to ours.

It edits the package's files in memory and hands them to `init`, which fills the blocks. Then
everything is written together.
"""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path

from stubgen.blocks.document import TOOL
from stubgen.blocks.reading import parse_any_file
from stubgen.blocks.writing import Change, write_all
from stubgen.codegen.identifiers import last_part, namespace_of
from stubgen.codegen.inventory import Inventory
from stubgen.codegen.names.files import RUNTIME
from stubgen.commands import init
from stubgen.commands.diffs import print_diff
from stubgen.config import Config, PackageSettings, record
from stubgen.migrate import functions, imports, package, project_files
from stubgen.migrate.build_steps import overwriting_steps
from stubgen.migrate.editing import EditedFile, Splice, line_after, moved
from stubgen.migrate.leftovers import leftovers, packages_of_bases
from stubgen.migrate.origins import UPSTREAM
from stubgen.migrate.public_names import keep_public_names
from stubgen.migrate.released_blocks import release_blocks
from stubgen.migrate.rewriting import move_imports
from stubgen.problems import Problem, StubgenError, display_path, raise_any
from stubgen.schema.catalog import Catalog


def run(request: init.Request, diff: bool) -> None:
    """With ``diff``, show the changes and make none."""
    directory = request.directory.resolve()
    migration = _Migration(directory)
    config = init.config_for(directory)
    request = request._replace(has_blocks=migration.has_blocks)
    if not (request.prefix or config.packages.get(directory)):
        request = request._replace(prefix=migration.prefix or None)
    try:
        # Only the patch goes to standard output, so that it can be saved and applied.
        with contextlib.redirect_stdout(sys.stderr if diff else sys.stdout):
            if request.dump.libs:
                plan = init.plan(request, migration.rewrite)
            else:
                plan = migration.plan_without_library(config, request.bundle)
    except StubgenError as error:
        raise StubgenError(*migration.problems, *map(migration.on_disk, error.problems)) from None
    raise_any(migration.problems)

    steps = [*overwriting_steps(directory, Path.cwd() if config.source is None else config.root)]
    for change in plan.changes:
        needs_us = change.path.name == "pyproject.toml" and not plan.settings.bundle
        outcome = project_files.with_dependency(change) if needs_us else change
        steps += [change, outcome] if isinstance(outcome, Problem) else [outcome]
    changes = [step for step in steps if isinstance(step, Change)]
    left = [*migration.left_for_a_person(plan), *(s for s in steps if isinstance(s, Problem))]

    count = sum(change.before != change.after for change in changes)
    if diff:
        for change in sorted(changes, key=lambda change: change.path):
            print_diff(change)
        print(f"nothing was written (files that would change: {count})", file=sys.stderr)
    else:
        write_all(changes)
        print(f"{display_path(directory)} is migrated (files changed: {count})")
    if left:
        sys.stdout.flush()
        when = ", at the lines that the files would then have" if diff else ""
        print(f"left for you{when}:", *dict.fromkeys(left), sep="\n", file=sys.stderr)


class _Migration:
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self.problems: list[Problem] = []  # that stop the move, once all the others are known too
        self._notes: list[Problem] = []
        self._files = package.read_package(directory, self.problems)
        if not (self.problems or any(map(_uses_a_run_time, self._files))):
            cause = f"{display_path(directory)} has no blocks of {TOOL}, and does not use tvm_ffi"
            remedy = "name the package that does, or start a new one with `ffi-stubgen init`"
            raise StubgenError(Problem(directory, 1, cause, remedy))
        self.has_blocks = any(file.document.blocks for file in self._files)
        self.prefix = package.infer_prefix(directory, self._namespaces())
        inits = package.missing_inits(directory, self._files, self.prefix)
        self._files += [EditedFile(path, None) for path in inits]

    def _namespaces(self) -> Iterator[tuple[Path, str]]:
        for file in self._files:
            for prefix in file.document.directives.prefixes:
                yield file.path, prefix
            for block in file.document.blocks:
                if block.kind in ("object", "function"):
                    yield file.path, namespace_of(block.argument)
                elif block.kind == "global":
                    yield file.path, block.argument

    def plan_without_library(self, config: Config, bundle: bool) -> init.Plan:
        """For a package that compiles its libraries as it runs: only its imports change."""
        if self.has_blocks:
            cause = "this package has blocks, which are filled from its built libraries"
            raise StubgenError(Problem(self._directory, 1, cause, "name them with --lib"))
        settings = config.packages.get(self._directory, PackageSettings(schemas=()))
        changes = [Change(config.path, config.source, config.source)]
        if bundle:
            settings = init.bundled(settings, self._directory, config)
            changes = [record(config, {self._directory: settings})]
        changes += [*_changes(self._move_imports(settings)), *init.bundle_changes(settings)]
        return init.Plan(changes, {}, [], settings)

    def _move_imports(self, settings: PackageSettings) -> list[EditedFile]:
        files = [file for file in self._files if not file.is_skipped]
        self.problems += (problem for file in files for problem in file.typed_into_blocks())
        for file in files:
            file.replace(move_imports(file, _run_time(file, settings)))
        return files

    def rewrite(self, catalog: Catalog, settings: PackageSettings, overlay: Path) -> list[Change]:
        """The package with empty blocks, and with our run time in place of upstream's."""
        files = self._move_imports(settings)
        marked = [file for file in files if file.document.blocks or file.on_disk is None]
        if marked:
            self._move_blocks(files, marked, catalog, settings)
        changes = _changes(files)
        if any(file.was_upstreams for file in files):
            for step in project_files.allow_none(catalog, overlay):
                if isinstance(step, Change):
                    changes.append(step)
                else:
                    self._notes.append(step)
        return changes

    def _move_blocks(
        self,
        files: list[EditedFile],
        marked: list[EditedFile],
        catalog: Catalog,
        settings: PackageSettings,
    ) -> None:
        inventory = Inventory(catalog)
        release_blocks(files, inventory)
        blocks = (block for file in marked for block in file.document.blocks)
        classes = {b.argument: b.owner.name for b in blocks if b.kind == "object" and b.owner}
        has_ffi = any(last_part(key) == "ffi" for key in (*catalog.types, *catalog.functions))
        for file in marked:
            file.may_generate_ffi = has_ffi
            file.replace(functions.move_loading(file, catalog.libraries, settings.tensors_option))
            file.splice(functions.complete_blocks(file, inventory, classes))
            if file.was_upstreams:
                file.splice(imports.drop_type_maps(file, inventory, classes))
                filled = (block for block in file.document.blocks if block.body.strip())
                file.splice(Splice(b.line + 1, [], line_after(b) - b.line - 2) for b in filled)
        taken = imports.names_taken_from(self._files)
        edited = [file for file in marked if file.document.source != file.on_disk]
        for file in files if edited else ():
            if file.path == self._directory / "__init__.py":
                imports.share_from_root(file, edited)
        for file in edited:
            imports.settle_imports(file, taken, _run_time(file, settings))
        keep_public_names(files, catalog)

    def on_disk(self, problem: Problem) -> Problem:
        """A problem in an edited file, at the line that the user can see."""
        for file in self._files:
            if file.path == problem.path and file.on_disk:
                return moved([problem], file.document.source, file.on_disk)[0]
        return problem

    def left_for_a_person(self, plan: init.Plan) -> Iterator[Problem]:
        contents = {change.path: change.after for change in plan.changes}
        yield from self._notes
        documents = []
        for file in self._files:
            content = contents.get(file.path) or file.document.source
            document = file.document
            if content != document.source:
                document = parse_any_file(file.path, content, from_upstream=True)
            found = moved(file.notes, file.document.source, content)
            yield from sorted([*found, *leftovers(document, _run_time(file, plan.settings))])
            documents.append(document)
        yield from packages_of_bases(documents)


def _changes(files: list[EditedFile]) -> list[Change]:
    changes = (Change(file.path, file.on_disk, file.document.source) for file in files)
    return [change for change in changes if change.before != change.after]


def _uses_a_run_time(file: EditedFile) -> bool:
    """Upstream's or, once it has moved, ours."""
    names = "".join(item.symbol.module for item in file.names.outline.imports)
    return bool(file.document.blocks) or UPSTREAM in names or "stubgen" in names


def _run_time(file: EditedFile, settings: PackageSettings) -> str:
    """How an import in the file spells ``stubgen.ffi``."""
    return file.names.relative_name(settings.runtime.parts) if settings.runtime else RUNTIME
