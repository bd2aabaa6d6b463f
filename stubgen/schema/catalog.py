"""Everything that a package is generated from: its schemas and overlays, merged and checked."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from stubgen.problems import Problem, did_you_mean, gathering, raise_any
from stubgen.schema.c.json_form import read_header
from stubgen.schema.c.model import Header
from stubgen.schema.contracts.backwards import with_sources
from stubgen.schema.contracts.faults import contract_faults
from stubgen.schema.draft import Draft
from stubgen.schema.forms.data_file import DataFile
from stubgen.schema.forms.json_reader import read_schema
from stubgen.schema.model import Constructor, Function, Library, ObjectType
from stubgen.schema.overlay import apply_overlays
from stubgen.schema.validate import validate

BUILTIN = Path(import_module("stubgen.schemas").__path__[0], "ffi.json")


class Plugin(NamedTuple):
    """Libraries to load in one step: a plug-in, after those of its needs that may be missing."""

    libraries: tuple[str, ...]
    optional: bool


class Catalog:
    """The built-in schema and a package's own, with their overlays applied.

    Every parent is in `types`, and there are no cycles. A library's `location` is absolute or
    ``PACKAGE:NAME``, and its `needs` are all that has to be loaded before it, in order. A type
    with a global function of the same name has that function as its constructor. The overlays'
    enums are among the `types`.
    """

    def __init__(
        self, draft: Draft, headers: Mapping[str, DataFile], builtin: Iterable[str]
    ) -> None:
        self.functions: Mapping[str, Function] = draft.functions
        self.types = draft.types | draft.enums
        for key in draft.types.keys() & draft.functions.keys():
            function = draft.functions[key]
            constructor = Constructor("function", function.signature, function.doc)
            self.types[key] = self.types[key]._replace(constructor=constructor)
        self.libraries: Mapping[str, Library] = _with_all_needs(draft.libraries)
        self.dumped_libraries: Mapping[str, Library] = draft.dumped_libraries
        self.headers = headers  # the C headers' schemas by name; `header` decodes one
        self._decoded: dict[str, Header] = {}
        self.builtin = frozenset(builtin)  # the type keys and function names of libtvm_ffi

    def header(self, name: str) -> Header:
        if name not in self._decoded:
            self._decoded[name] = read_header(self.headers[name])
        return self._decoded[name]

    def load_order(self, name: str | None) -> list[str]:
        names = [*self.libraries[name].needs, name] if name else []
        return [each for each in names if self.libraries[each].location]

    def plugins(self, name: str | None, of_function: Iterable[str] = ()) -> list[Plugin]:
        """What to load once a library and its needs are in: their plug-ins, and those of these."""
        loaded, seen = self.load_order(name), set()
        owners = dict.fromkeys([*loaded, *filter(None, [name])])
        wanted = [plugin for each in owners for plugin in self.libraries[each].plugins]
        pending = [(plugin, Plugin((), False)) for plugin in (*wanted, *of_function)]
        steps = []
        while pending:
            plugin, cause = pending.pop(0)
            optional = cause.optional or self.libraries[plugin].optional
            if plugin in loaded or (plugin, optional) in seen:
                continue
            seen.add((plugin, optional))
            # What an optional plug-in asks for is loaded only together with it.
            order = dict.fromkeys([*cause.libraries, *self.load_order(plugin)])
            step = Plugin(tuple(each for each in order if each not in loaded), optional)
            loaded += () if optional else step.libraries
            pending += [(p, step) for each in step.libraries for p in self.libraries[each].plugins]
            steps.append(step)
        return steps

    def lineage(self, key: str) -> list[ObjectType]:
        """The type's ancestors from ``ffi.Object`` down, and then the type itself."""
        chain = [self.types[key]]
        while (parent := chain[-1].parent) is not None:
            chain.append(self.types[parent])
        return chain[::-1]


def load_catalog(
    folder: Path | None,
    names: Iterable[str] | None = None,
    pending: Mapping[Path, str] | None = None,
) -> Catalog:
    """Read the named schemas of a folder, or all of them, and raise all their problems at once.

    `pending` holds the text of dumps in that folder that are not written yet.
    """
    pending = pending or {}
    problems: list[Problem] = []
    sources = [DataFile(BUILTIN)]
    for path in schema_files(folder, names, pending, problems) if folder else ():
        with gathering(problems):
            is_builtin = path.name == BUILTIN.name and path.exists() and path.samefile(BUILTIN)
            if path in pending or not is_builtin:
                sources.append(DataFile(path, pending.get(path)))

    draft = Draft(complete=not problems)
    draft.merge(read_schema(sources[0]), sources[0])
    builtin = [*draft.types, *draft.functions]
    headers, overlays = {}, []
    for source in sources[1:]:
        if source.is_toml:
            overlays.append(source)
        elif is_header(source):
            headers[source.path.stem] = source
        else:
            draft.merge(read_schema(source), source)
    if overlays:
        apply_overlays(draft, overlays, set(builtin))
    validate(draft, sources)
    for source in sources:
        problems += sorted(dict.fromkeys(source.problems), key=lambda problem: problem.line)
    raise_any(problems)
    raise_any(contract_faults(draft.libraries.values(), draft.types.values(), draft.functions))
    _link_backwards(draft)
    return Catalog(draft, headers, builtin)


def _link_backwards(draft: Draft) -> None:
    draft.functions = with_sources(draft.functions)
    for name, library in draft.libraries.items():
        exports = with_sources({export.name: export for export in library.exports})
        draft.libraries[name] = library._replace(exports=tuple(exports.values()))
    for key, item in draft.types.items():
        if any(method.signature and method.signature.backward for method in item.methods):
            linked = with_sources({method.name: method for method in item.methods})
            methods = (
                linked[m.name] if m.signature and m.signature.backward else m for m in item.methods
            )
            draft.types[key] = item._replace(methods=tuple(methods))


def is_header(source: DataFile) -> bool:
    return source.data.get("kind") == "c"


def schema_files(
    folder: Path, names: Iterable[str] | None, pending: Iterable[Path], problems: list[Problem]
) -> list[Path]:
    """The dumps and overlays with the given names, or all that the folder has, sorted."""
    paths = set(pending)
    try:
        paths.update(folder.iterdir())
    except OSError as error:
        if not paths:
            remedy = "name the folder that `dump` writes to, with --schemas or in [tool.stubgen]"
            problems.append(Problem(folder, 1, f"cannot read schemas: {error.strerror}", remedy))
            return []
    found = sorted(
        path
        for path in paths
        if path.suffix.lower() in (".json", ".toml")
        and not path.name.startswith(".")  # such as editors' locks and macOS's "._" files
        and not path.name.endswith((".schema.json", "pyproject.toml"))
    )
    if names is None:
        return found
    wanted = dict.fromkeys(names)
    stems = {path.stem for path in found} | {BUILTIN.stem}
    for name in wanted:
        if name not in stems:
            remedy = f"{did_you_mean(name, stems)}run `dump`, or remove it from [tool.stubgen]"
            problems.append(Problem(folder / f"{name}.json", 1, "there is no such schema", remedy))
    return [path for path in found if path.stem in wanted]


def _with_all_needs(libraries: Mapping[str, Library]) -> dict[str, Library]:
    closed: dict[str, Library] = {}
    graph = {name: library.needs for name, library in libraries.items()}
    for name in TopologicalSorter(graph).static_order():
        needs = (earlier for needed in graph[name] for earlier in (*closed[needed].needs, needed))
        closed[name] = libraries[name]._replace(needs=tuple(dict.fromkeys(needs)))
    return closed
