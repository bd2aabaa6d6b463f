"""The C++ and CUDA files of a ``compile_commands.json``, with the options that affect parsing."""

from __future__ import annotations

import json
import os
import re
import shlex
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from stubgen.problems import Problem, StubgenError, display_path
from stubgen.readers.source_files import CPP_SUFFIXES, CUDA_SUFFIXES

# All other options are dropped: they may be another compiler's, write files or load plugins.
_FOLDER_OPTIONS = ("-I", "-isystem", "-iquote", "-idirafter", "-isysroot", "--sysroot")
_VALUE_OPTIONS = (*_FOLDER_OPTIONS, "-D", "-U", "-include")
_PLAIN_OPTIONS = ("-std=", "-stdlib=", "-pthread")
# nvcc's long names. It takes a value after `=` or as the next word, and a list with commas.
_NVCC_OPTIONS = {
    "--include-path": "-I",
    "--system-include": "-isystem",
    "--define-macro": "-D",
    "--undefine-macro": "-U",
    "--pre-include": "-include",
    "--std": "-std",
    "--options-file": "-optf",
    "--compiler-options": "-Xcompiler",
    "--x": "-x",
}
_NVCC_LISTS = ("-I", "-isystem", "-D", "-U", "-include")
# MSVC's options, each of which starts with `/` or `-`.
_MSVC = re.compile(r"cl(?:\.exe)?$|^--driver-mode=cl$", re.IGNORECASE)
_MSVC_OPTIONS = {
    "I": "-I",
    "D": "-D",
    "U": "-U",
    "FI": "-include",
    "external:I": "-isystem",
    "imsvc": "-isystem",
}
_MSVC_STANDARDS = {"c++latest": "c++23", "c++23preview": "c++23"}
_CUDA_LANGUAGES = ("cu", "cuda")
_REMEDY = "have the build system write it again"


class Command(NamedTuple):
    file: Path
    options: tuple[str, ...] = ()  # an option and its value are two words
    is_cuda: bool = False  # by the command, whatever the file's name
    nvcc: str = ""
    is_one_of_many: bool = False  # other builds of the file set other macros

    def values_of(self, option: str) -> list[str]:
        return [value for word, value in pairwise(self.options) if word == option]


def read_commands(path: Path, notices: list[Problem]) -> list[Command]:
    """A build writes some files only later. ``notices`` gets those that are not there."""
    absent: list[Path] = []
    try:
        entries = json.loads(path.read_bytes())
        if not isinstance(entries, list):
            raise TypeError("it is not a list")
        commands = [each for entry in entries if (each := _command(entry, path.parent, absent))]
    except (OSError, ValueError, TypeError, RecursionError) as error:
        line = error.lineno if isinstance(error, json.JSONDecodeError) else 1
        cause = f"cannot read the compilation database: {error}"
        raise StubgenError(Problem(path, line, cause, _REMEDY)) from None
    if not commands:
        raise StubgenError(
            Problem(path, 1, "it lists no C++ or CUDA file", "name the sources themselves")
        )
    present = [command for command in commands if command.file.is_file()]
    absent += (command.file for command in commands if not command.file.is_file())
    remedy = f"build first, or {_REMEDY}"
    causes = [f"{display_path(file)} does not exist" for file in dict.fromkeys(absent)]
    if not present:
        raise StubgenError(*(Problem(path, 1, cause, remedy) for cause in causes))
    notices += (Problem(path, 1, f"{cause}, so it is not read", remedy) for cause in causes)
    return present


def _command(entry: Any, base: Path, absent: list[Path]) -> Command | None:
    match entry:
        case {"directory": str(directory), "file": str(file), "arguments": list(words)}:
            pass
        case {"directory": str(directory), "file": str(file), "command": str(line)}:
            words = _split(line)
        case _:
            raise TypeError("an entry lacks `directory`, `file`, or `command` or `arguments`")
    folder = base / directory
    if not file.endswith(CPP_SUFFIXES + CUDA_SUFFIXES):
        return None
    words = list(_expanded(words, folder, absent))
    nvcc = next((word for word in words[:2] if Path(word).stem == "nvcc"), "")  # or after ccache
    if nvcc:
        words = list(_from_nvcc(iter(words), folder, absent))
    elif any(map(_MSVC.search, words[:2])):
        words = list(_from_msvc(word for word in words if word != file))
    languages = [b for a, b in pairwise(words) if a == "-x"] + [
        w[2:] for w in words if w[:2] == "-x"
    ]
    is_cuda = any(language in _CUDA_LANGUAGES for language in languages)
    return Command(folder / file, tuple(_options(iter(words), folder)), is_cuda, nvcc)


def _split(line: str) -> list[str]:
    """On Windows a backslash is part of a path, unless it stands before a quote."""
    return shlex.split(re.sub(r'\\(?!")', "/", line) if os.name == "nt" else line)


def _words_in(response_file: Path, absent: list[Path]) -> list[str]:
    if response_file.suffix == ".modmap":  # CMake writes it during a build, for C++ modules only
        return []
    if not response_file.exists():
        absent.append(response_file)
        # As a missing header, it puts in doubt the macros that it may define.
        return ["-include", str(response_file)]
    data = response_file.read_bytes()
    return _split(data.decode(json.detect_encoding(data)))


def _expanded(words: list[Any], folder: Path, absent: list[Path]) -> Iterator[str]:
    for word in map(str, words):
        if word.startswith("@"):
            yield from _words_in(folder / word[1:], absent)
        elif word != "-Xclang":
            yield word


def _from_msvc(words: Iterator[str]) -> Iterator[str]:
    """MSVC's options as other compilers spell them."""
    for word in words:
        name = word[1:] if word.startswith(("/", "-")) else ""
        if option := next(filter(name.startswith, _MSVC_OPTIONS), None):
            yield from (_MSVC_OPTIONS[option], name.removeprefix(option) or next(words, ""))
        elif name.startswith("std:"):
            standard = name.removeprefix("std:")
            yield f"-std={_MSVC_STANDARDS.get(standard, standard)}"
        else:
            yield word


def _from_nvcc(words: Iterator[str], folder: Path, absent: list[Path]) -> Iterator[str]:
    """nvcc's options as other compilers spell them."""
    for word in words:
        option, equals, value = word.partition("=")
        option = _NVCC_OPTIONS.get(option, option)
        if option in _NVCC_OPTIONS.values():
            value = value if equals else next(words, "")
        elif word.startswith(_NVCC_LISTS):
            option = next(filter(word.startswith, _NVCC_LISTS))
            value = word.removeprefix(option)
        else:
            yield word
            continue
        items = [item.replace("\\,", ",") for item in re.split(r"(?<!\\),", value)]
        if option == "-optf":
            for item in items:
                yield from _from_nvcc(iter(_words_in(folder / item, absent)), folder, absent)
        elif option == "-Xcompiler":
            yield from _from_msvc(part for item in items for part in item.split())
        elif option == "-std":
            yield f"-std={value}"
        else:
            yield from (part for item in items for part in (option, item))


def _options(words: Iterator[str], folder: Path) -> Iterator[str]:
    for word in words:
        option = next((option for option in _VALUE_OPTIONS if word.startswith(option)), None)
        if word.startswith(_PLAIN_OPTIONS):
            yield word
        elif option and word != "-include-pch":
            value = word.removeprefix(option).removeprefix("=") or next(words, "")
            # A forced include that is not in the folder lies on the include path.
            is_local = option == "-include" and (folder / value).exists()
            is_path = is_local or option in _FOLDER_OPTIONS
            yield from (option, str(folder / value) if is_path else value)
            if option == "-isysroot" and sys.platform != "darwin":  # only there does clang heed it
                yield from ("-idirafter", str(folder / value / "usr" / "include"))
