"""A JSON or TOML file: decoded as people save it, parsed, and able to point at its lines."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

from stubgen.problems import Problem, StubgenError
from stubgen.schema.forms.positions import Keys, json_positions, line_of, toml_positions
from stubgen.schema.model import TypeRef

FORMAT = 3  # each format only adds keys to the one before, so one reader takes all
MAX_BYTES = 64 * 2**20

_KEY_PART = r"""[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+"""


class DataFile:
    """One parsed file. Its readers report into `problems` and go on, to find all in one run."""

    def __init__(self, path: Path, text: str | None = None) -> None:
        self.path = path
        self.problems: list[Problem] = []
        self._faulty: set[Keys] = set()  # the places of the problems, and the tables around them
        self.is_whole = True  # no table or item was left out as invalid
        # What the file refers to, and where. That can be checked only when all files are read.
        self.types_named: list[tuple[TypeRef, Keys]] = []
        self.libraries_named: list[tuple[str, Keys]] = []
        self.is_toml = path.suffix.lower() == ".toml"
        self._repair = "correct it" if self.is_toml else "correct it, or run `dump` again"
        self._text = self._read() if text is None else text
        self.data: dict[str, Any] = self._parse()
        self._check_format()

    @cached_property
    def line(self) -> Callable[[Keys], int]:
        """Gives the line of a key. The text is scanned when the first is asked for."""
        return line_of((toml_positions if self.is_toml else json_positions)(self._text))

    def report(self, keys: Keys, cause: str, remedy: str | None = None) -> None:
        self.problems.append(Problem(self.path, self.line(keys), cause, remedy or self._repair))
        self._faulty.update(keys[: length + 1] for length in range(len(keys)))

    def is_sound(self, keys: Keys) -> bool:
        """Whether nothing was reported at or below a key. One fault should give one message."""
        return keys not in self._faulty

    def _refuse(self, line: int, cause: str, remedy: str | None = None) -> NoReturn:
        raise StubgenError(Problem(self.path, line, cause, remedy or self._repair)) from None

    def _refuse_at(self, pattern: str, cause: str, remedy: str | None = None) -> None:
        if found := re.search(pattern, self._text, re.MULTILINE):
            self._refuse(self._text.count("\n", 0, found.start()) + 1, cause, remedy)

    def _read(self) -> str:
        try:
            if self.path.stat().st_size > MAX_BYTES:
                cause = f"the file is larger than the limit of {MAX_BYTES >> 20} MiB"
                self._refuse(1, cause, "split it, with `dump --prefix`")
            raw = self.path.read_bytes()
        except OSError as error:
            self._refuse(1, f"cannot read the file: {error.strerror}", "make it a readable file")
        try:
            text = raw.decode(json.detect_encoding(raw))
        except UnicodeDecodeError as error:
            line = error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1
            cause = f"the byte {error.object[error.start]:#04x} is not valid {error.encoding}"
            self._refuse(line, cause, "save the file as UTF-8")
        return re.sub(r"\r+\n|\r", "\n", text) if "\r" in text else text

    def _parse(self) -> dict[str, Any]:
        too_deep = "tables and lists are nested too deeply"
        if self.is_toml:  # tomllib takes quadratic time and memory over a long dotted key
            self._refuse_at(rf"(?:^|[\[{{,])(?:{_KEY_PART}\.){{100}}", too_deep)
        try:
            data = tomllib.loads(self._text) if self.is_toml else self._parse_json()
        except RecursionError:
            self._refuse(1, too_deep)
        except ValueError as error:
            remedy = "resolve it" if self.is_toml else "take either side and run `dump` again"
            self._refuse_at(r"^(<{7}|={7}|>{7})( |$)", "unresolved merge conflict", remedy)
            self._refuse_syntax(error)
        if not isinstance(data, dict):
            self._refuse(1, f"the file holds {brief(data)}, not a schema")
        return data

    def _refuse_syntax(self, error: ValueError) -> NoReturn:
        if not self._text.strip():
            self._refuse(1, "the file is empty")
        if isinstance(error, json.JSONDecodeError):
            line, cause = error.lineno, f"invalid JSON: {error.msg} (column {error.colno})"
            # Python 3.13 points at a trailing comma, and earlier versions past it.
            at = error.pos + error.msg.startswith("Illegal trailing comma")
            before, after = self._text[:at].rstrip(), self._text[at:].lstrip()
            if after.startswith(("//", "/*", "#")):
                cause = "invalid JSON: it has no comments"
            elif before.endswith(",") and after.startswith(("}", "]")):
                line, cause = before.count("\n") + 1, "invalid JSON: a trailing comma"
        elif isinstance(error, tomllib.TOMLDecodeError):
            found = re.search(r"at line (\d+)", str(error))
            line = int(found[1]) if found else self._text.rstrip().count("\n") + 1
            cause = f"invalid TOML: {error}"
            rest = self._text.split("\n", line - 1)[-1]  # for faults that an editor does not show
            if re.match(r".*\r(?!\n)", rest):
                self._refuse(line, "TOML allows no lone CR as a line end", "use LF or CRLF")
            if re.match(r".*\xa0", rest):
                self._refuse(line, "TOML allows no no-break space here", "type a plain space")
        else:
            self._refuse_at(r"\d{100}", "a number is too long")
            line, cause = 1, str(error)
        self._refuse(line, cause)

    def _parse_json(self) -> Any:
        repeats = False

        def make_table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
            nonlocal repeats
            table = dict(pairs)
            repeats |= len(table) < len(pairs)
            return table

        data = json.loads(self._text, object_pairs_hook=make_table)
        if repeats:
            self._report_repeats()
        if "\\ud" in self._text or "\\uD" in self._text:
            self._refuse_lone_surrogates()
        return data

    def _report_repeats(self) -> None:
        first_lines: dict[Keys, int] = {}
        repeated: Keys = ()
        for keys, line in json_positions(self._text):
            if keys not in first_lines:
                first_lines[keys] = line
            elif not repeated or keys[: len(repeated)] != repeated:
                repeated = keys
                cause = f"duplicate key {brief(keys[-1])}, first on line {first_lines[keys]}"
                self.problems.append(Problem(self.path, line, cause, "keep one of the two"))

    def _refuse_lone_surrogates(self) -> None:
        escapes = r"\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\."
        for found in re.finditer(escapes, self._text, re.IGNORECASE):
            if found[1]:
                line = self._text.count("\n", 0, found.start()) + 1
                self._refuse(line, f"the escape {found[1]} is half of a character")

    def _check_format(self) -> None:
        number = self.data.get("format", FORMAT if self.is_toml else None)
        if type(number) is int and 1 <= number <= FORMAT:
            return
        line = self.line(("format",))
        if number is None:
            remedy = "run `dump` again, or move the file out of the schema folder"
            self._refuse(line, 'the file has no "format" number, so it is not a schema', remedy)
        if type(number) is int and number > FORMAT:
            cause = f"format {number} is newer than format {FORMAT}, which this version reads"
            self._refuse(line, cause, "upgrade ffi-stubgen")
        self._refuse(line, f"format {brief(number)} is unknown", f"write the integer {FORMAT}")


def brief(value: object) -> str:
    """A value, short enough for a message."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    text = repr(value) if isinstance(value, str) else json.dumps(value, default=str)
    return text if len(text) <= 80 else f"{text[:77]}..."
