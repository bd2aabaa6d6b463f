"""Reads many sources, and gathers what they say about each entry of a schema."""

from __future__ import annotations

import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from stubgen.problems import Problem, display_path, gathering, raise_any
from stubgen.readers import clang
from stubgen.readers.coverage import Entry
from stubgen.readers.cpp import cache, parsing
from stubgen.readers.cpp.compile_commands import Command, read_commands
from stubgen.readers.cpp.description import Description, agreed
from stubgen.readers.cpp.includes import Scan, Scanner
from stubgen.readers.cpp.registrations import Place

_MAX_THREADS = 8  # each holds a syntax tree of a few hundred megabytes

_DOUBT = re.compile(r"with -[ID]$")  # how the causes end that a missing header or macro leads to
# At the start of a line that does not continue a `#define`.
_EXPORT = re.compile(r"(?<!\\)(?<!\\\r)\n[ \t]*TVM_FFI_DLL_EXPORT_TYPED_FUNC\s*\(\s*(\w+)")


class Findings:
    def __init__(self) -> None:
        self.parsed = self.cached = self.skipped = 0  # numbers of sources
        self._found: defaultdict[Entry, dict[Place, list[Description]]] = defaultdict(dict)
        self._first_error = ""
        self.by_source: defaultdict[Path, Findings] = defaultdict(Findings)  # each one read alone
        self.conditional_exports: dict[str, int] = {}  # the line of each one inside an `#if`
        self.notices: list[Problem] = []  # what could not be read, although the rest was

    def add(self, reading: parsing.Reading) -> None:
        for place, entry, description in reading.registrations:
            self._found[entry].setdefault(place, []).append(description)
        self._first_error = self._first_error or reading.cause
        if reading.is_broken:
            self.notices.append(as_problem(reading.cause, "what it hides is left out"))

    @property
    def has_errors(self) -> bool:
        return bool(self._first_error)

    @property
    def first_error(self) -> str:
        return self._first_error

    @property
    def entries(self) -> Iterable[Entry]:
        return self._found.keys()

    def places(self, entry: Entry) -> dict[Place, Description]:
        """Where it is registered, in order. Of a header's readings, those without errors count."""
        return {
            place: agreed([each for each in readings if not each.cause] or readings)
            for place, readings in sorted(self._found.get(entry, {}).items())
        }

    def description(self, entry: Entry) -> Description:
        return agreed(list(self.places(entry).values()))

    def error_behind(self, entry: Entry) -> str:
        """The error or the unknown macro that hides something of it, if one does."""
        if not self.places(entry):
            return self._first_error
        known = self.description(entry)
        lost = [known.no_enum, *(c for p in known.params or () for c in (p.no_default, p.no_enum))]
        return known.cause or next((cause for cause in lost if _DOUBT.search(cause)), "")

    def cause(self, entry: Entry) -> str:
        """Why it lacks a name or a type; empty if nothing in these sources bears on it."""
        return self._cause(entry).replace(os.path.join(os.getcwd(), ""), "")

    def _cause(self, entry: Entry) -> str:
        places, description = self.places(entry), self.description(entry)
        if not places:
            absent = "not found in the sources; if an `#if` leaves it out, give its macro with -D"
            errors = f"; their first error is {self._first_error}" if self.has_errors else ""
            return absent + errors if self.parsed or self.cached else ""
        if description.cause:
            return description.cause
        if len({each.params for each in places.values()}) > 1:
            first, second = (f"{display_path(file)}:{line}" for file, line, _ in list(places)[:2])
            return f"{first} and {second} differ; give only this library's sources"
        if description.params is None:
            return "the sources do not show the parameters, as with `def_packed` or a variable"
        if not all(param.name for param in description.params):
            return "a parameter has no name in the source"
        return "the source and the library differ in the number of parameters; build it again"


def as_problem(cause: str, remedy: str) -> Problem:
    """Of a cause that starts with its file and line."""
    place = re.fullmatch(r"(.*?):(\d+): (.*)", cause, re.DOTALL)
    assert place, cause
    return Problem(place[1], int(place[2]), place[3], remedy)


def read_sources(
    sources: clang.Locations,
    include_dirs: clang.Locations = (),
    defines: Sequence[str] = (),
    for_all_builds: bool = False,
) -> Findings:
    """A source is a C++ or CUDA file, or a compilation database.

    `for_all_builds` leaves out the defaults and enums that a build's macros could change.
    """
    scanner, findings = Scanner(), Findings()
    problems: list[Problem] = []
    scans = {}
    for command in _commands(
        clang.existing_files(sources), include_dirs, defines, findings.notices
    ):
        command = command._replace(is_one_of_many=for_all_builds)
        with gathering(problems):
            scans[command] = scanner.scan(command)
    raise_any(problems)

    def read(command: Command) -> tuple[parsing.Reading, bool]:
        entry = cache.Entry(command, scans[command], scanner)
        if reading := entry.load():
            return reading, True
        reading = parsing.read(command, scans[command], scanner)
        entry.store(reading)
        return reading, False

    wanted = [command for command, scan in scans.items() if scan.has_exports or scan.has_builders]
    findings.skipped = len(scans) - len(wanted)
    if wanted and sys.platform == "darwin" and not clang.macos_sdk():
        cause, remedy = "no macOS SDK was found", "run `xcode-select --install`, or set SDKROOT"
        findings.notices.append(Problem(wanted[0].file, 1, cause, remedy))
    pool = ThreadPoolExecutor(min(_processors(), _MAX_THREADS))  # libclang frees the GIL
    try:
        for command, (reading, is_cached) in zip(wanted, pool.map(read, wanted), strict=True):
            findings.by_source[command.file].add(reading)
            findings.by_source[command.file].conditional_exports |= _conditional_exports(
                scans[command]
            )
            findings.add(reading)
            findings.cached += is_cached
            findings.parsed += not is_cached
    finally:
        pool.shutdown(cancel_futures=True)
    return findings


def _conditional_exports(scan: Scan) -> dict[str, int]:
    """By the source's text, since libclang shows nothing of a branch that it has not taken."""
    source = scan.texts[0]
    return {
        found[1]: source.raw.count("\n", 0, found.start(1)) + 1
        for found in _EXPORT.finditer(source.code)
        if any(each.holds(found.start(1)) and each.macros for each in source.conditionals)
    }


def _commands(
    paths: Sequence[Path],
    include_dirs: clang.Locations,
    defines: Sequence[str],
    notices: list[Problem],
) -> list[Command]:
    """A file that a database lists is read with the database's options only."""
    given = [word for folder in clang.include_folders(include_dirs) for word in ("-I", str(folder))]
    given += (word for define in defines for word in ("-D", define))
    commands = [
        each
        for path in paths
        if path.suffix.lower() == ".json"
        for each in read_commands(path, notices)
    ]
    listed = {command.file.resolve() for command in commands}
    commands += (
        Command(p) for p in paths if p.suffix.lower() != ".json" and p.resolve() not in listed
    )
    return list(dict.fromkeys(each._replace(options=(*each.options, *given)) for each in commands))


def _processors() -> int:
    is_known = hasattr(os, "sched_getaffinity")
    return len(os.sched_getaffinity(0)) if is_known else os.cpu_count() or 1
