"""The child process behind `reader.read_registry`: see `main`.

It loads only libtvm_ffi itself; each trial of the other libraries has a process of its own.
"""

from __future__ import annotations

import ctypes
import functools
import json
import os
import pickle
import site
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from stubgen.ffi.native.core import open_core
from stubgen.ffi.native.loading.clashes import dependencies, may_register
from stubgen.ffi.native.loading.libraries import initialise, load_library
from stubgen.ffi.native.locate import builds_of, locate, split_package
from stubgen.ffi.native.platform import (
    CORE_LIBRARY,
    DEFAULT_PLATFORM,
    LibraryFile,
    library_stem,
    platform_name,
    suppress_core_dumps,
)
from stubgen.problems import Problem, StubgenError
from stubgen.readers.registry import reflect
from stubgen.readers.registry.load_order import LoadOrder, Step
from stubgen.readers.registry.reader import NotLoadable, ending
from stubgen.readers.registry.trials import Work, run_trial
from stubgen.schema.model import Function, Library, Schema


class _File(NamedTuple):
    location: str  # PACKAGE:NAME or an absolute path
    binary: LibraryFile
    initialiser: str | None

    def load(self) -> ctypes.CDLL:
        library = load_library(self.binary.path)
        if self.initialiser:
            initialise(library, self.initialiser)
        return library


def read(libraries: Sequence[str], initialisers: Mapping[str, str]) -> Schema:
    try:
        open_core()
    except OSError as error:
        raise StubgenError(_problem(libraries[0], error)) from None
    files = _find_files(libraries, initialisers)
    if not files:
        return reflect.schema(dict.fromkeys(reflect.registrations()), {}, [])
    try:
        return _read_loaded(files)
    except StubgenError as error:
        lacks_need = all(p.remedy.startswith("install what it needs") for p in error.problems)
        if not lacks_need or any(may_register(file.binary) for file in files.values()):
            raise
        failure = NotLoadable(*error.problems)
        failure.outline = Schema({name: _outline(name, files) for name in files}, {}, {})
        raise failure from None


def _outline(name: str, files: Mapping[str, _File]) -> Library:
    location, binary, _ = files[name]
    exports = tuple(Function(export, library=name) for export in binary.exported_functions())
    needs = tuple(_linked(files[name], files))
    return Library(name, location, needs, exports, platform=_platform())


def _platform() -> str | None:
    return None if platform_name() == DEFAULT_PLATFORM else platform_name()


def _read_loaded(files: Mapping[str, _File]) -> Schema:
    def trial(order: Sequence[str]) -> tuple[list[Step], StubgenError | None]:
        chosen = [files[name] for name in order]
        return _in_trial(functools.partial(_load_in_steps, chosen), chosen)

    plan = LoadOrder({name: _linked(file, files) for name, file in files.items()}, trial)
    providers = {added: name for name, step in plan.steps().items() for added in step.added}

    needs = {name: tuple(plan.needs(name)) for name in plan.order}
    reflecting = functools.partial(_load_and_reflect, files, needs, providers)
    results, failure = _in_trial(reflecting, [files[name] for name in plan.order])
    if failure:
        raise failure
    schema: Schema = results[-1]
    return schema


def _load_and_reflect(
    files: Mapping[str, _File], needs: Mapping[str, tuple[str, ...]], providers: reflect.Providers
) -> Iterator[Any]:
    found = {}
    for name in needs:
        location, binary, _ = files[name]
        exports = reflect.exports(files[name].load(), binary, name)
        found[name] = Library(name, location, needs[name], exports, platform=_platform())
        yield None
    yield reflect.schema(providers, found, [files[name].binary.path for name in needs])


def _find_files(libraries: Sequence[str], initialisers: Mapping[str, str]) -> dict[str, _File]:
    """The libraries other than libtvm_ffi, by name, each once."""
    files: dict[str, _File] = {}
    problems = []
    for library in sorted(libraries, key=lambda text: (not split_package(text), text)):
        # A committed project may name another platform's file. It is recorded as it was named.
        built = (
            None
            if split_package(library)
            else next(filter(os.path.isfile, builds_of(library)), None)
        )
        try:
            binary = LibraryFile(locate(built or library))
        except OSError as error:
            problems.append(_problem(library, error))
            continue
        if binary.soname == CORE_LIBRARY or any(
            os.path.samefile(f.binary.path, binary.path) for f in files.values()
        ):
            continue
        file_name = os.path.basename(binary.path)
        name = library_stem(file_name) or file_name.removeprefix("lib") or file_name
        if name in files:
            cause = f"this library and {files[name].location} are both named {name}"
            remedy = "dump each into a schema of its own or, for builds of one source, give only --source"
            problems.append(Problem(library, 1, cause, remedy))
        named = os.path.abspath(library) if built else binary.path
        location = library if split_package(library) else _portable(named, binary.path, name)
        files[name] = _File(location, binary, initialisers.get(name))
    if problems:
        raise StubgenError(*problems)
    return files


def _portable(named: str, path: str, name: str) -> str:
    """``PACKAGE:NAME`` for a file in an installed package: the way there differs by machine."""
    file = Path(path).parent.resolve() / Path(path).name
    for root in (*site.getsitepackages(), site.getusersitepackages()):
        with suppress(ValueError, OSError):
            spelling = f"{file.relative_to(Path(root).resolve()).parts[0]}:{name}"
            if file.samefile(locate(spelling)):
                return spelling
    return str(Path(named).parent.resolve() / Path(named).name)


def _linked(file: _File, files: Mapping[str, _File]) -> list[str]:
    """The named libraries that the dynamic loader brings along with this one."""
    needed = {soname for binary in dependencies(file.binary) for soname in binary.needed}
    return [
        name
        for name, (_, binary, _) in files.items()
        if binary.soname in needed or os.path.normcase(os.path.basename(binary.path)) in needed
    ]


def _load_in_steps(files: Sequence[_File]) -> Iterator[Step]:
    before = reflect.registrations()
    for file in files:
        file.load()
        after = reflect.registrations()
        yield Step(after - before, reflect.foundations(after - before))
        before = after


def _in_trial(work: Work, files: Sequence[_File]) -> tuple[list[Any], StubgenError | None]:
    """What `work` yields, once after each file and perhaps once more, and why it stopped early."""
    results, end, status, output = run_trial(work)
    if isinstance(end, StopIteration):
        return results, None
    library = files[min(len(results), len(files) - 1)].location
    if end is not None:
        return results, StubgenError(_problem(library, end))
    cause = f"the process that loaded {library} {ending(status, output)}"
    remedy = "name all that it needs with --lib, and no library that registers the same names"
    return results, StubgenError(Problem(library, 1, cause, remedy))


def _problem(library: str, error: Exception) -> Problem:
    # The messages of `stubgen.ffi` end with their remedy.
    cause, _, remedy = " ".join(str(error).split()).rpartition("; ")
    return Problem(library, 1, cause or remedy, remedy if cause else "check the library")


def main(answer: str, initialisers: str, *libraries: str) -> None:
    """Write the schema, or the error, to the file `answer`."""
    suppress_core_dumps()  # trials are expected to abort, and inherit this
    result: Schema | StubgenError
    try:
        result = read(libraries, json.loads(initialisers))
    except StubgenError as error:
        result = error
    Path(answer).write_bytes(pickle.dumps(result))
