"""Compares a package's bundle with the installed run time.

A bundle lists its files with their checksums. That tells a file that somebody edited from one that
an older release wrote, and a file that an older release left behind from one of the user's own.
A Python file has a second checksum, of its code and comments, which a formatter does not change.
"""

from __future__ import annotations

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from stubgen.blocks.normal_form import module_checksum
from stubgen.blocks.walking import python_files
from stubgen.blocks.writing import Change, read_existing
from stubgen.bundle import contents
from stubgen.config import PackageSettings
from stubgen.problems import Problem

_LIST = "checksums.txt"
_ENTRY = re.compile(r"^([0-9a-f]{8}) ((?:\w[\w.-]*/)*\.?\w[\w.-]*)( [0-9a-f]{8})?$", re.MULTILINE)
_IMPORT = re.compile(rb"^[ \t]*(?:from|import)[ \t]+stubgen\b", re.MULTILINE)


class Difference(NamedTuple):
    """How a bundle differs from what it should be."""

    folder: Path
    changes: list[Change]
    edited: list[Path]  # those of the changed files that no release wrote so

    def hand_edits(self) -> list[Problem]:
        cause = "this copy of the run time was edited"
        remedy = "move your change elsewhere, and run `ffi-stubgen update --force`"
        return [Problem(path, 1, cause, remedy) for path in self.edited]

    def problems(self) -> list[Problem]:
        cause = f"the copy of the run time is {'stale' if self.folder.exists() else 'missing'}"
        return self.hand_edits() or [Problem(self.folder, 1, cause, "run `ffi-stubgen update`")]


def differences(packages: Iterable[PackageSettings]) -> list[Difference]:
    """One for each bundle of these packages that is not up to date."""
    return list(filter(None, map(_difference, _folders(packages))))


def _folders(packages: Iterable[PackageSettings]) -> list[Path]:
    return list(filter(None, dict.fromkeys(package.bundle_folder for package in packages)))


def _difference(folder: Path) -> Difference | None:
    listed = read_existing(folder / _LIST)
    text = _with_unix_line_ends(listed or b"").decode(errors="replace")
    recorded: defaultdict[str, set[str]] = defaultdict(set)  # a merge conflict leaves several
    for checksum, name, of_code in _ENTRY.findall(text):
        recorded[name] |= {checksum, of_code} - {""}

    wanted = contents.files()
    changes, edited = [], []
    for name in sorted(wanted.keys() | recorded.keys()):
        change = Change(folder / name, read_existing(folder / name), wanted.get(name))
        if _is_needed(change):
            changes.append(change)
            if change.before is not None and not _is_listed(name, change.before, recorded[name]):
                edited.append(change.path)
    # The list goes last, so that a run that is cut short still knows the old files.
    entries = {name: f"{_checksum(data)} {name}" for name, data in wanted.items()}
    # Parsing every file would slow `check`, and equal bytes are equal code.
    if _ENTRY.sub(r"\1 \2", text).splitlines() != [*entries.values()]:
        lines = (f"{entries[name]}{_code_column(name, data)}\n" for name, data in wanted.items())
        changes.append(Change(folder / _LIST, listed, "".join(lines).encode()))
    return Difference(folder, changes, edited) if changes else None


def _is_needed(change: Change) -> bool:
    if change.before is None or change.after is None:
        return change.before != change.after
    if _with_unix_line_ends(change.before) == _with_unix_line_ends(change.after):
        return False
    held, wanted = (_code_column(change.path.name, data) for data in (change.before, change.after))
    return not held or held != wanted


def _is_listed(name: str, data: bytes, recorded: set[str]) -> bool:
    return _checksum(data) in recorded or _code_column(name, data) in recorded


def _code_column(name: str, data: bytes) -> str:
    """The end of a file's line in the list; nothing unless the file is valid Python."""
    found = name.endswith(".py") and module_checksum(data.decode("utf-8-sig", "replace"))
    return f" {found}" if found else ""


def _checksum(data: bytes) -> str:
    return f"{zlib.crc32(_with_unix_line_ends(data)):08x}"


def _with_unix_line_ends(data: bytes) -> bytes:
    """Git may convert them in a checkout."""
    return data.replace(b"\r\n", b"\n")


def imports_of_stubgen(packages: Iterable[PackageSettings]) -> Iterator[Problem]:
    """The lines in bundled packages that still need the installed stubgen."""
    for folder, path in ((f, path) for f in _folders(packages) for path in python_files(f.parent)):
        data = read_existing(path) or b""
        for found in _IMPORT.finditer(data):
            dots = "." * len(path.relative_to(folder.parent).parts)
            cause = "this package carries its own run time, but this line needs stubgen installed"
            remedy = f"use `from {dots}{folder.name} import ffi`"
            yield Problem(path, data.count(b"\n", 0, found.start()) + 1, cause, remedy)
