"""Parses one source, as cheaply as its registrations allow."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stubgen.problems import StubgenError
from stubgen.readers import clang
from stubgen.readers.cpp.compile_commands import Command
from stubgen.readers.cpp.doubts import Doubts
from stubgen.readers.cpp.includes import SYSTEM_FOLDERS, Scan, Scanner
from stubgen.readers.cpp.registrations import Registration, registrations
from stubgen.readers.source_files import CUDA_SUFFIXES

HEADERS = Path(__file__).with_name("include")
_STANDARDS = ("-std=gnu++17", "-std=gnu++20", "-std=gnu++23")
_CUDA = ("-xcuda", "--cuda-host-only", "-nocudainc", "-nocudalib")
_CUDA_SYNTAX = re.compile(r"\b__(?:global|device)__\b|<<<")
_NEWER_SYNTAX = re.compile(r"\b(?:concept|requires|consteval|constinit|char8_t|std::span)\b|<=>")
_TOOLKIT_VARIABLES = ("CUDA_HOME", "CUDA_PATH")


class Reading(NamedTuple):
    """What one source gave."""

    registrations: list[Registration]
    cause: str  # its first error, which may hide anything else
    included: list[str]
    missing: list[str]
    errors: int
    may_need_other_standard: bool = False
    is_broken: bool = False  # its own code has an error that no missing header explains


def options_for(command: Command, scan: Scan) -> list[str]:
    """All of libclang's options but the standard."""
    source = scan.texts[0]
    is_cuda = command.is_cuda or command.file.suffix in CUDA_SUFFIXES
    is_cuda = is_cuda or bool(_CUDA_SYNTAX.search(source.raw) and _CUDA_SYNTAX.search(source.code))
    options = [*(_CUDA if is_cuda else ["-xc++"]), "-ferror-limit=0", f"-I{HEADERS}"]
    options += clang.force_include(HEADERS / "prelude.h")
    words = iter(command.options)
    for word in words:
        options += clang.force_include(Path(next(words))) if word == "-include" else [word]
    options += clang.include_options([])
    return options + [f"-idirafter{folder}" for folder in _toolkit_folders(command) if is_cuda]


def read(command: Command, scan: Scan, scanner: Scanner) -> Reading:
    # Most of a compiler's time goes into the bodies of templates, which tell us nothing.
    best = _parse(command, scan, scanner, [_STANDARDS[0], "-fdelayed-template-parsing"])
    has_standard = any(option.startswith("-std=") for option in command.options)
    # Delayed parsing can make a name in valid code ambiguous, so these go without it.
    for standard in _STANDARDS[:1] if has_standard else _STANDARDS[1:]:
        if best.may_need_other_standard:
            best = max(best, _parse(command, scan, scanner, [standard]), key=_worth)
    return best


def _worth(reading: Reading) -> tuple[int, int]:
    return sum(not each.description.cause for each in reading.registrations), -reading.errors


def _parse(command: Command, scan: Scan, scanner: Scanner, standard: list[str]) -> Reading:
    flags = clang.KEEP_GOING | clang.SKIP_INSTANTIATION
    flags |= 0 if scan.has_builders else clang.SKIP_BODIES
    try:
        unit = clang.parse(command.file, [*standard, *options_for(command, scan)], flags=flags)
    except StubgenError as error:  # libclang gave up, or crashed
        return Reading([], str(error.problems[0]), [], [], sys.maxsize, is_broken=True)
    included = list(dict.fromkeys(each.include.name for each in unit.get_includes()))
    seen = set(map(scanner.text, included))
    source, *headers = scan.texts
    own = [
        text for text in headers if text in seen and not str(text.path).startswith(SYSTEM_FOLDERS)
    ]
    given = [
        re.split("[=(]", each)[0] for each in command.values_of("-D") + command.values_of("-U")
    ]
    doubts = Doubts(unit, scanner.text, [source, *own], given, command.is_one_of_many)
    found = list(registrations(unit, doubts, scan.has_builders))

    faulty = {error.file for error in doubts.errors if error.file and not error.in_system_header}
    is_broken = bool(faulty) and not doubts.missing
    if doubts.missing:  # they explain most errors, so only new syntax is worth another parse
        # An error may take a chain of `.def` calls away without a trace.
        is_whole = found and not scan.has_builders and not any(f.description.cause for f in found)
        faulty = {f for f in faulty if not is_whole and _NEWER_SYNTAX.search(scanner.text(f).code)}
    cause = doubts.first_cause()
    if cause.startswith(":"):  # the error is in an option
        cause = f"{command.file}:1:{cause.split(':', 2)[2]}"
    return Reading(
        found, cause, included, doubts.missing, len(doubts.errors), bool(faulty), is_broken
    )


def _toolkit_folders(command: Command) -> Iterator[Path]:
    """The headers of the command's nvcc, or else of the toolkit that the environment names."""
    own, on_path = (shutil.which(name) for name in (command.nvcc or "nvcc", "nvcc"))
    roots = [Path(os.environ[name]) for name in _TOOLKIT_VARIABLES if os.environ.get(name)]
    if own and command.nvcc:
        roots.insert(0, Path(own).resolve().parent.parent)
    if on_path:
        # It may be a script that starts the real one.
        roots += (Path(on_path).resolve().parent.parent, Path("/usr/local/cuda"))
    for root in roots:
        if (root / "include" / "cuda_runtime.h").is_file():
            yield from (root / "include", root / "include" / "cccl")
            return
