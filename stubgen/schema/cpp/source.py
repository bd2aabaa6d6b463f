"""Add what only the C++ sources know to a schema: parameter names and doc comments."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from stubgen.problems import Problem, StubgenError, gathering, raise_any
from stubgen.schema import clang, model
from stubgen.schema.coverage import CONSTRUCTOR, Entry
from stubgen.schema.cpp.callables import Description, agreed
from stubgen.schema.cpp.compile_commands import Command, read_commands
from stubgen.schema.cpp.registrations import Place, Registration, registrations

_MAX_THREADS = 8  # each holds a syntax tree of a few hundred megabytes
_STANDARDS = ("-std=gnu++17", "-std=gnu++20", "-std=gnu++23")
_Callable = TypeVar("_Callable", model.Function, model.Method, model.Constructor, model.Overload)
_Overloadable = TypeVar("_Overloadable", model.Method, model.Constructor)
_Descriptions = Mapping[Entry, Mapping[Place, Sequence[Description]]]


def annotate(
    schema: model.Schema,
    sources: clang.Locations,
    include_dirs: clang.Locations = (),
) -> model.Schema:
    """A source is a C++ file or a compilation database. What the schema says already is kept."""
    found = _read(sources, include_dirs)
    return schema._replace(
        libraries={
            name: library._replace(exports=tuple(_export(item, found) for item in library.exports))
            for name, library in schema.libraries.items()
        },
        types={key: _type(item, found) for key, item in schema.types.items()},
        functions={
            name: _described(item, _agreed(found, Entry("function", name)))
            for name, item in schema.functions.items()
        },
    )


def _read(sources: clang.Locations, include_dirs: clang.Locations) -> _Descriptions:
    includes = clang.include_options(include_dirs)
    commands: list[Command] = []
    for path in clang.existing_files(sources):
        commands += read_commands(path) if path.suffix == ".json" else [Command(path)]

    def read_one(command: Command) -> list[tuple[Place, Registration]]:
        return list(registrations(_parse(command, includes)))

    found: defaultdict[Entry, dict[Place, list[Description]]] = defaultdict(dict)
    problems: list[Problem] = []
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS))  # libclang frees the GIL
    try:
        for job in [pool.submit(read_one, command) for command in dict.fromkeys(commands)]:
            with gathering(problems):
                for place, (entry, description) in job.result():
                    found[entry].setdefault(place, []).append(description)
    finally:
        pool.shutdown(cancel_futures=True)
    raise_any(problems)
    return found


def _agreed(found: _Descriptions, entry: Entry) -> Description:
    return agreed([each for at_place in found.get(entry, {}).values() for each in at_place])


def _parse(command: Command, includes: Sequence[str]) -> clang.Unit:
    """The file under the first standard that it is valid in, unless its command names one."""

    def attempt(*options: str) -> clang.Unit:
        arguments = ["-xc++", *options, *command.options, *includes]
        return clang.parse(command.file, arguments, flags=clang.SKIP_INSTANTIATION)

    # Most of a compiler's time goes into the bodies of templates, which tell us nothing.
    unit = attempt(_STANDARDS[0], "-fdelayed-template-parsing")
    if not clang.errors(unit):  # though delayed parsing can make a name in valid code ambiguous
        return unit
    has_standard = any(option.startswith("-std=") for option in command.options)
    failed = []
    for standard in _STANDARDS[:1] if has_standard else _STANDARDS:
        unit = attempt(standard)
        if not clang.errors(unit):
            return unit
        failed.append(unit)
    nearest = min(failed, key=lambda unit: len(clang.errors(unit)))
    raise StubgenError(*clang.problems_in(nearest, command.file))


def _type(item: model.ObjectType, found: _Descriptions) -> model.ObjectType:
    def doc(entry: Entry) -> str:
        return _agreed(found, entry).doc

    constructor = item.constructor
    if constructor and constructor.kind == "function":
        constructor = _described(constructor, _agreed(found, Entry("function", item.key)))
    elif constructor and constructor.kind == "explicit":
        constructor = _member(constructor, found, Entry("method", CONSTRUCTOR, item.key))
    fields = (f._replace(doc=f.doc or doc(Entry("field", f.name, item.key))) for f in item.fields)
    methods = (
        _member(m, found, Entry("static" if m.static else "method", m.name, item.key))
        for m in item.methods
    )
    return item._replace(
        doc=item.doc or doc(Entry("type", item.key)),
        fields=tuple(fields),
        methods=tuple(methods),
        constructor=constructor,
    )


def _member(item: _Overloadable, found: _Descriptions, entry: Entry) -> _Overloadable:
    """Overloads are registered in the order in which they are written."""
    if not item.overloads:
        return _described(item, _agreed(found, entry))
    places = found.get(entry, {})
    written = [agreed(places[place]) for place in sorted(places)]
    counts = [len(overload.signature.params) for overload in item.overloads]

    def fits(description: Description, count: int) -> bool:
        return description.names is None or len(description.names) == count

    is_one_file = len({file for file, _ in places}) == 1
    if not (is_one_file and len(written) == len(counts) and all(map(fits, written, counts))):
        written = [agreed([each for each in written if fits(each, count)]) for count in counts]
    return item._replace(overloads=tuple(map(_described, item.overloads, written)))


def _export(function: model.Function, found: _Descriptions) -> model.Function:
    """A library built without metadata has no types to give, but the source still has names."""
    description = _agreed(found, Entry("export", function.name))
    if function.signature is None and description.names is not None:
        params = (model.Param(model.ANY),) * len(description.names)
        function = function._replace(signature=model.Signature(params, model.ANY))
    return _described(function, description)


def _described(item: _Callable, description: Description) -> _Callable:
    signature, names = item.signature, description.names
    if signature is not None and names is not None:
        if len(names) != len(signature.params):
            return item  # the library was built from other sources
        pairs = zip(signature.params, names, strict=True)
        params = tuple(param._replace(name=param.name or name) for param, name in pairs)
        item = item._replace(signature=signature._replace(params=params))
    return item._replace(doc=item.doc or description.doc)
