"""The C++ files of a ``compile_commands.json``, each with the options that affect parsing."""

from __future__ import annotations

import json
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from stubgen.problems import Problem, StubgenError
from stubgen.schema import clang

_CPP_SUFFIXES = (".cc", ".cpp", ".cxx", ".c++", ".C")
# All other options are dropped: they may be another compiler's, write files or load plugins.
_FOLDER_OPTIONS = ("-I", "-isystem", "-iquote", "-idirafter", "--sysroot")
_VALUE_OPTIONS = (*_FOLDER_OPTIONS, "-D", "-U", "-include")
_PLAIN_OPTIONS = ("-std=", "-stdlib=", "-pthread")
_REMEDY = "have the build system write it again"


class Command(NamedTuple):
    file: Path
    options: tuple[str, ...] = ()


def read_commands(path: Path) -> list[Command]:
    try:
        entries = json.loads(path.read_bytes())
        if not isinstance(entries, list):
            raise TypeError("it is not a list")
        commands = [command for entry in entries if (command := _command(entry, path.parent))]
    except (OSError, ValueError, TypeError, RecursionError) as error:
        line = error.lineno if isinstance(error, json.JSONDecodeError) else 1
        cause = f"cannot read the compilation database: {error}"
        raise StubgenError(Problem(path, line, cause, _REMEDY)) from None
    if not commands:
        raise StubgenError(Problem(path, 1, "it lists no C++ file", "name the sources themselves"))
    if gone := [command.file for command in commands if not command.file.is_file()]:
        raise StubgenError(*(Problem(path, 1, f"{file} does not exist", _REMEDY) for file in gone))
    return commands


def _command(entry: Any, base: Path) -> Command | None:
    match entry:
        case {"directory": str(directory), "file": str(file), "arguments": list(words)}:
            pass
        case {"directory": str(directory), "file": str(file), "command": str(line)}:
            words = shlex.split(line)
        case _:
            raise TypeError("an entry lacks `directory`, `file`, or `command` or `arguments`")
    folder = base / directory
    if not file.endswith(_CPP_SUFFIXES):
        return None
    return Command(folder / file, tuple(_options(_expanded(words, folder), folder)))


def _expanded(words: list[Any], folder: Path) -> Iterator[str]:
    for word in map(str, words):
        if word.startswith("@"):  # a response file
            yield from shlex.split((folder / word[1:]).read_text())
        elif word != "-Xclang":
            yield word


def _options(words: Iterator[str], folder: Path) -> Iterator[str]:
    for word in words:
        option = next((option for option in _VALUE_OPTIONS if word.startswith(option)), None)
        if word.startswith(_PLAIN_OPTIONS):
            yield word
        elif option and word != "-include-pch":
            value = word.removeprefix(option).removeprefix("=") or next(words, "")
            if option == "-include":
                local = folder / value  # otherwise it lies on the include path
                yield from clang.force_include(local if local.exists() else Path(value))
            else:
                yield from (option, str(folder / value) if option in _FOLDER_OPTIONS else value)
