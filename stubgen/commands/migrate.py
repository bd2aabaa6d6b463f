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
from stubgen.blocks.writing import Change, write_all
from stubgen.codegen.identifiers import last_part, namespace_of
from stubgen.codegen.inventory import Inventory
from stubgen.commands import init
from stubgen.commands.diffs import print_diff
from stubgen.config import PackageSettings, load_config
from stubgen.migrate import classes, functions, imports, package
from stubgen.migrate.build_steps import overwriting_steps
from stubgen.migrate.editing import EditedFile, Splice, line_after, moved, read_code
from stubgen.migrate.leftovers import leftovers
from stubgen.migrate.origins import Origins
from stubgen.migrate.public_names import keep_public_names
from stubgen.problems import Problem, StubgenError, display_path, raise_any
from stubgen.schema.catalog import Catalog


def run(request: init.Request, diff: bool) -> None:
    """With ``diff``, show the changes and make none."""
    directory = request.directory.resolve()
    migration = _Migration(directory)
    config = load_config(directory)
    recorded = config.packages.get(directory)
    if not (request.prefix or recorded):
        request = request._replace(prefix=migration.prefix or None)
    try:
        # Only the patch goes to standard output, so that it can be saved and applied.
        with contextlib.redirect_stdout(sys.stderr if diff else sys.stdout):
            plan = init.plan(request, migration.rewrite)
    except StubgenError as error:
        raise StubgenError(*map(migration.on_disk, error.problems)) from None
    left = [*migration.left_for_a_person(plan)]
    left += overwriting_steps(directory, config.root if config.source is not None else Path.cwd())

    count = sum(change.before != change.after for change in plan.changes)
    if diff:
        for change in sorted(plan.changes, key=lambda change: change.path):
            print_diff(change)
        print(f"nothing was written (files that would change: {count})", file=sys.stderr)
    else:
        write_all(plan.changes)
        print(f"{display_path(directory)} is migrated (files changed: {count})")
    if left:
        sys.stdout.flush()
        when = ", at the lines that the files would then have" if diff else ""
        print(f"left for you{when}:", *dict.fromkeys(left), sep="\n", file=sys.stderr)


class _Migration:
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._files = package.read_package(directory)
        self._origins = Origins(self._files)
        self._classes = classes.declared_classes(self._files, self._origins)
        namespaces = [*self._namespaces()]
        if not namespaces and not any(file.document.blocks for file in self._files):
            cause = f"{display_path(directory)} has no blocks of {TOOL}, and registers nothing"
            remedy = "name the package that has them, or start a new one with `ffi-stubgen init`"
            raise StubgenError(Problem(directory, 1, cause, remedy))
        self.prefix = package.infer_prefix(directory, namespaces)
        inits = package.missing_inits(directory, self._files, self.prefix)
        self._files += [EditedFile(path, None) for path in inits]

    def _namespaces(self) -> Iterator[tuple[Path, str]]:
        for found, key in self._classes.items():
            if key:
                yield found.file.path, namespace_of(key)
        for file in self._files:
            for _, namespace in functions.filled_namespaces(file, self._origins):
                yield file.path, namespace
            for prefix in file.document.directives.prefixes:
                yield file.path, prefix
            for block in file.document.blocks:
                if block.kind in ("object", "function"):
                    yield file.path, namespace_of(block.argument)
                elif block.kind == "global":
                    yield file.path, block.argument

    def rewrite(self, catalog: Catalog, settings: PackageSettings) -> list[Change]:
        """The package with empty blocks, and without the code that ties it to upstream."""
        inventory = Inventory(catalog)
        files = [file for file in self._files if not file.is_skipped]
        raise_any(problem for file in files for problem in file.typed_into_blocks())
        class_names = {key: found.node.name for found, key in self._classes.items()}
        libraries = catalog.libraries.keys()
        has_ffi = any(last_part(key) == "ffi" for key in (*catalog.types, *catalog.functions))
        for file in files:
            file.may_generate_ffi = has_ffi

        classes.move_classes(self._classes, self._origins, inventory)
        for file in files:
            functions.move_loading(file, self._origins, libraries, settings.tensors_option)
            functions.move_functions(file, self._origins, inventory)
        for file in files:
            file.commit()
            file.splice(functions.complete_blocks(file, inventory, class_names))
            if file.was_upstreams:
                file.splice(imports.drop_type_maps(file, inventory, class_names))
                filled = (block for block in file.document.blocks if block.body.strip())
                file.splice(Splice(b.line + 1, [], line_after(b) - b.line - 2) for b in filled)
        taken = imports.names_taken_from(self._files)
        edited = [file for file in files if file.document.source != file.on_disk]
        for file in files if edited else ():
            if file.path == self._directory / "__init__.py":
                imports.share_from_root(file, edited)
        for file in edited:
            imports.settle_imports(file, taken)
        keep_public_names(files, catalog)
        changes = (Change(file.path, file.on_disk, file.document.source) for file in files)
        return [change for change in changes if change.before != change.after]

    def on_disk(self, problem: Problem) -> Problem:
        """A problem in an edited file, at the line that the user can see."""
        for file in self._files:
            if file.path == problem.path and file.on_disk:
                return moved([problem], file.document.source, file.on_disk)[0]
        return problem

    def left_for_a_person(self, plan: init.Plan) -> Iterator[Problem]:
        contents = {change.path: change.after for change in plan.changes}
        bundle = plan.settings.runtime if plan.settings.bundle else None
        for file in self._files:
            content = contents.get(file.path) or file.document.source
            found = moved(file.notes, file.document.source, content)
            yield from sorted([*found, *leftovers(read_code(file.path, content), bundle)])
