"""The child process behind `reader.read_registry`: python -m ... ANSWER_FILE LIBRARY...

It loads only libtvm_ffi itself, and forks for each trial of the other libraries.
"""

from __future__ import annotations

import os
import pickle
import re
import resource
import site
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from stubgen.ffi.core import open_core
from stubgen.ffi.loading.clashes import dependencies
from stubgen.ffi.loading.libraries import load_library
from stubgen.ffi.locate import locate, split_package
from stubgen.ffi.platform import CORE_LIBRARY, LibraryFile
from stubgen.problems import Problem, StubgenError
from stubgen.schema.model import Library, Schema
from stubgen.schema.registry import reflect
from stubgen.schema.registry.load_order import LoadOrder, Step
from stubgen.schema.registry.reader import ending


class _File(NamedTuple):
    location: str  # PACKAGE:NAME or an absolute path
    elf: LibraryFile


def read(libraries: Sequence[str]) -> Schema:
    try:
        open_core()
    except OSError as error:
        raise StubgenError(_problem(libraries[0], error)) from None
    files = _find_files(libraries)
    if not files:
        return reflect.schema(dict.fromkeys(reflect.registrations()), {})

    def trial(order: Sequence[str]) -> tuple[list[Step], StubgenError | None]:
        chosen = [files[name] for name in order]
        return _in_fork(lambda: _load_in_steps(chosen), chosen)

    plan = LoadOrder({name: _linked(file, files) for name, file in files.items()}, trial)
    providers = {added: name for name, step in plan.steps().items() for added in step.added}

    def load_and_reflect() -> Iterator[Any]:
        found = {}
        for name in plan.order:
            location, elf = files[name]
            exports = reflect.exports(load_library(elf.path), elf, name)
            found[name] = Library(name, location, tuple(plan.needs(name)), exports)
            yield None
        yield reflect.schema(providers, found)

    results, failure = _in_fork(load_and_reflect, [files[name] for name in plan.order])
    if failure:
        raise failure
    schema: Schema = results[-1]
    return schema


def _find_files(libraries: Sequence[str]) -> dict[str, _File]:
    """The libraries other than libtvm_ffi, by name, each once."""
    files: dict[str, _File] = {}
    problems = []
    for library in sorted(libraries, key=lambda text: (not split_package(text), text)):
        try:
            elf = LibraryFile(locate(library))
        except OSError as error:
            problems.append(_problem(library, error))
            continue
        if elf.soname == CORE_LIBRARY or any(
            os.path.samefile(f.elf.path, elf.path) for f in files.values()
        ):
            continue
        name = re.sub(r"^lib(?=[^.])|\.so(\.[\d.]+)?$", "", os.path.basename(elf.path))
        if name in files:
            cause = f"this library and {files[name].location} are both named {name}"
            problems.append(Problem(library, 1, cause, "dump each into a schema of its own"))
        files[name] = _File(library if split_package(library) else _portable(elf.path, name), elf)
    if problems:
        raise StubgenError(*problems)
    return files


def _portable(path: str, name: str) -> str:
    """``PACKAGE:NAME`` for a file in an installed package: the way there differs by machine."""
    file = Path(path).parent.resolve() / Path(path).name
    for root in (*site.getsitepackages(), site.getusersitepackages()):
        with suppress(ValueError, OSError):
            spelling = f"{file.relative_to(Path(root).resolve()).parts[0]}:{name}"
            if file.samefile(locate(spelling)):
                return spelling
    return str(file)


def _linked(file: _File, files: Mapping[str, _File]) -> list[str]:
    """The named libraries that the dynamic loader brings along with this one."""
    needed = {soname for elf in dependencies(file.elf) for soname in elf.needed}
    return [
        name
        for name, (_, elf) in files.items()
        if elf.soname in needed or os.path.basename(elf.path) in needed
    ]


def _load_in_steps(files: Sequence[_File]) -> Iterator[Step]:
    before = reflect.registrations()
    for file in files:
        load_library(file.elf.path)
        after = reflect.registrations()
        yield Step(after - before, reflect.foundations(after - before))
        before = after


def _in_fork(
    work: Callable[[], Iterator[Any]], files: Sequence[_File]
) -> tuple[list[Any], StubgenError | None]:
    """What `work` yields, once after each file and perhaps once more, and why it stopped early."""
    with tempfile.TemporaryFile() as answers, tempfile.TemporaryFile() as output:
        if (pid := os.fork()) == 0:
            try:
                os.dup2(output.fileno(), 1)
                os.dup2(output.fileno(), 2)
                for result in _until_end(work):
                    pickle.dump(result, answers)
                    answers.flush()
            finally:
                os._exit(1)  # the answers tell how it went; libraries' destructors are not run
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        answers.seek(0)
        output.seek(0)
        results = []
        with suppress(EOFError):
            while True:
                results.append(pickle.load(answers))
        end = results.pop() if results and isinstance(results[-1], Exception) else None
        if isinstance(end, StopIteration):
            return results, None
        library = files[min(len(results), len(files) - 1)].location
        if end is not None:
            return results, StubgenError(_problem(library, end))
        cause = f"the process that loaded {library} {ending(status, output.read())}"
        remedy = "name all that it needs with --lib, and no library that registers the same names"
        return results, StubgenError(Problem(library, 1, cause, remedy))


def _until_end(work: Callable[[], Iterator[Any]]) -> Iterator[Any]:
    try:
        yield from work()
    except Exception as error:  # noqa: BLE001  # a native error may be of any kind
        yield OSError(str(error))  # not all of them can be pickled
    else:
        yield StopIteration()


def _problem(library: str, error: Exception) -> Problem:
    # The messages of `stubgen.ffi` end with their remedy.
    cause, _, remedy = " ".join(str(error).split()).rpartition("; ")
    return Problem(library, 1, cause or remedy, remedy if cause else "check the library")


def main(answer: str, *libraries: str) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # trials are expected to abort
    result: Schema | StubgenError
    try:
        result = read(libraries)
    except StubgenError as error:
        result = error
    Path(answer).write_bytes(pickle.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])
