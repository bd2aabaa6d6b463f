"""Parses one source, as cheaply as its registrations allow, and again if errors hid some."""

from __future__ import annotations

import os
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from stubgen.problems import StubgenError
from stubgen.readers import clang
from stubgen.readers.cpp.compile_commands import Command
from stubgen.readers.cpp.doubts import Doubts, Error
from stubgen.readers.cpp.includes import Scan, Scanner, is_system, values_of
from stubgen.readers.cpp.registrations import Registration, registrations
from stubgen.readers.cpp.repairs import repaired
from stubgen.readers.cpp.text import Mention, Text
from stubgen.readers.source_files import CUDA_SUFFIXES

HEADERS = Path(__file__).with_name("include")
_STANDARDS = ("-std=gnu++17", "-std=gnu++20", "-std=gnu++23")
_CUDA = ("-xcuda", "--cuda-host-only", "-nocudainc", "-nocudalib")
_CUDA_SYNTAX = re.compile(r"\b__(?:global|device)__\b|<<<")
_TOOLKIT_VARIABLES = ("CUDA_HOME", "CUDA_PATH")


class Reading(NamedTuple):
    """What one source gave."""

    registrations: list[Registration]
    unseen: dict[str, str]  # names that its text registers but the parser did not see, and why
    cause: str  # its first error, which may hide anything else
    included: list[str]
    missing: list[str]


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
    try:
        return _Parser(command, scan, scanner).read()
    except StubgenError as error:  # libclang gave up, or crashed
        return Reading([], {}, str(error.problems[0]), [], [command.file.name])


class _Attempt(NamedTuple):
    found: list[Registration]
    doubts: Doubts
    included: list[str]
    unseen: list[tuple[Text, Mention]]

    @property
    def losses(self) -> int:
        """How many registrations its errors may have spoilt."""
        spoilt = sum(bool(each.description.cause) for each in self.found)
        return spoilt + len(self.unseen) if self.doubts.errors else 0


class _Parser:
    def __init__(self, command: Command, scan: Scan, scanner: Scanner) -> None:
        self._command, self._scan, self._scanner = command, scan, scanner
        self._options = options_for(command, scan)
        self._own_texts = [scan.texts[0], *(t for t in scan.texts[1:] if not is_system(t))]

    def read(self) -> Reading:
        # Most of a compiler's time goes into the bodies of templates, which tell us nothing.
        options = [_STANDARDS[0], "-fdelayed-template-parsing"]
        best = self._attempt(options)
        has_standard = any(option.startswith("-std=") for option in self._command.options)
        # Delayed parsing can make a name in valid code ambiguous, so these go without it.
        for standard in _STANDARDS[:1] if has_standard else _STANDARDS[1:]:
            if not self._may_need_other_options(best):
                break
            other = self._attempt([standard])
            if _rank(other) < _rank(best):
                best, options = other, [standard]
        found = best.found
        unseen = best.unseen
        if best.losses and self._scan.has_builders:
            mended = self._attempt(options, self._repairs(best.doubts))
            found = _combined(found, mended.found)
            still = {(text.path, mention.name) for text, mention in mended.unseen}
            unseen = [
                (text, mention) for text, mention in unseen if (text.path, mention.name) in still
            ]
        causes = {mention.name: _why_unseen(text, mention, best.doubts) for text, mention in unseen}
        return Reading(found, causes, best.doubts.first_cause(), best.included, best.doubts.missing)

    def _may_need_other_options(self, attempt: _Attempt) -> bool:
        """Missing headers explain most errors, and then only new syntax is worth another parse."""
        errors = attempt.doubts.errors
        if attempt.doubts.missing:
            is_new = any(_NEWER_SYNTAX.search(self._scanner.text(f).code) for f in _files(errors))
            return bool(attempt.losses) and is_new
        return bool(attempt.losses) or any(not error.in_system_header for error in errors)

    def _attempt(self, options: list[str], replaced: Mapping[Path, Text] = {}) -> _Attempt:
        def text_of(file: str) -> Text:
            text = self._scanner.text(file)
            return replaced.get(text.path, text)

        has_bodies = self._scan.has_builders
        flags = clang.KEEP_GOING | clang.SKIP_INSTANTIATION
        unit = clang.parse(
            self._command.file,
            [*options, *self._options],
            flags=flags if has_bodies else flags | clang.SKIP_BODIES,
            replaced={path: text.raw.encode("latin-1") for path, text in replaced.items()},
        )
        included = list(dict.fromkeys(each.include.name for each in unit.get_includes()))
        paths = {self._scan.texts[0].path, *(self._scanner.text(file).path for file in included)}
        texts = [replaced.get(text.path, text) for text in self._own_texts if text.path in paths]
        given = (*values_of("-D", self._command), *values_of("-U", self._command))
        doubts = Doubts(unit, text_of, texts, (re.split("[=(]", each)[0] for each in given))
        found = list(registrations(unit, doubts, has_bodies))
        names = {each.entry.name for each in found}
        mentions = ((t, m) for t in texts if t.has_exports or has_bodies for m in t.mentions)
        unseen = [(text, mention) for text, mention in mentions if mention.name not in names]
        return _Attempt(found, doubts, included, unseen)

    def _repairs(self, doubts: Doubts) -> dict[Path, Text]:
        errors = defaultdict(list)
        for error in (error for error in doubts.errors if error.file):
            errors[self._scanner.text(error.file).path].append(error.offset)
        return {
            text.path: Text(text.path, repaired(text, errors[text.path]).encode("latin-1"))
            for text in self._own_texts
            if any(not mention.is_export for mention in text.mentions)
        }


_NEWER_SYNTAX = re.compile(r"\b(?:concept|requires|consteval|constinit|char8_t|std::span)\b|<=>")


def _files(errors: list[Error]) -> set[str]:
    return {error.file for error in errors if error.file and not error.in_system_header}


def _rank(attempt: _Attempt) -> tuple[int, int]:
    return attempt.losses, len(attempt.doubts.errors)


def _combined(first: list[Registration], mended: list[Registration]) -> list[Registration]:
    """Repairs keep overloads in their order, but cannot follow a local variable."""
    known = {each.entry for each in mended if each.description.params or each.description.doc}
    kept = {each.entry for each in first} - known
    return [each for each in first if each.entry in kept] + [
        each for each in mended if each.entry not in kept
    ]


def _why_unseen(text: Text, mention: Mention, doubts: Doubts) -> str:
    for conditional in text.conditionals:
        if conditional.holds(mention.offset):
            macros = ", ".join(sorted(conditional.macros))
            place = f"{text.path}:{text.line_at(conditional.bounds[0])}"
            return (
                f"{place}: a condition on {macros} leaves it out; give the build's macros with -D"
            )
    place = f"{text.path}:{text.line_at(mention.offset)}"
    return doubts.first_cause() or f"{place}: it is registered in a way that cannot be followed"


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
