"""Keeps what each source gave, so that a dump parses only the sources that have changed.

An entry is used only if the options, this reader and every file that went into it are the same.
One that is damaged or cannot be written costs a parse, and nothing else.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import importlib.metadata
import os
import pickle
import sys
from collections.abc import Iterable
from pathlib import Path

from stubgen.problems import StubgenError
from stubgen.readers.cpp.compile_commands import Command
from stubgen.readers.cpp.includes import PATH_VARIABLES, Scan, Scanner
from stubgen.readers.cpp.parsing import Reading, options_for

FOLDER_VARIABLE = "STUBGEN_CACHE_DIR"


class Entry:
    """The cache's place for one source with one set of options."""

    def __init__(self, command: Command, scan: Scan, scanner: Scanner) -> None:
        variables = (os.environ.get(name, "") for name in PATH_VARIABLES)
        options = [*options_for(command, scan), str(command.is_one_of_many)]
        name = _digest([str(command.file), *options, *variables])
        self._path = _folder() / f"{name}.reading"
        self._scanner = scanner
        # The scan is made anew each time, so it notices a header that has come or now hides another.
        scanned = (f"{text.path} {text.digest}" for text in scan.texts)
        self._inputs = _digest([_reader_version(), *scanned])

    def load(self) -> Reading | None:
        with contextlib.suppress(OSError, StubgenError):
            seal, _, payload = self._path.read_bytes().partition(b"\n")
            if seal == self._seal(payload):
                stored: tuple[Reading, str] = pickle.loads(payload)
                reading, state = stored
                return reading if state == self._state_of(reading.included) else None
        return None

    def store(self, reading: Reading) -> None:
        # The scan does not look where the standard library would be, once it is installed.
        if not reading.included or any(name.isidentifier() for name in reading.missing):
            return
        with contextlib.suppress(OSError, StubgenError):
            payload = pickle.dumps((reading, self._state_of(reading.included)))
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.write_bytes(self._seal(payload) + b"\n" + payload)

    def _seal(self, payload: bytes) -> bytes:
        """It fails to match if the entry is damaged or half written, or was made from other inputs."""
        return hashlib.sha256(self._inputs.encode() + payload).hexdigest().encode()

    def _state_of(self, files: Iterable[str]) -> str:
        return _digest(self._scanner.text(file).digest for file in files)


def _folder() -> Path:
    if given := os.environ.get(FOLDER_VARIABLE):
        return Path(given, "sources")
    variable = "LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME"
    return Path(os.environ.get(variable) or os.path.expanduser("~/.cache"), "stubgen", "sources")


@functools.cache
def _reader_version() -> str:
    """The code itself, since a checkout changes without its version number."""
    files = sorted(Path(__file__).parent.parent.rglob("*.py"))
    digests = (hashlib.sha256(file.read_bytes()).hexdigest() for file in files)
    return _digest([importlib.metadata.version("libclang"), *digests])


def _digest(words: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(words).encode(errors="surrogatepass")).hexdigest()
