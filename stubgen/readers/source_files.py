"""The files that `--source` stands for, by language."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stubgen.problems import Problem, raise_any
from stubgen.readers import clang

CPP_SUFFIXES = (".cc", ".cpp", ".cxx", ".c++", ".C")
CUDA_SUFFIXES = (".cu", ".cuh")
_IN_FOLDERS = (*CPP_SUFFIXES, *CUDA_SUFFIXES, ".py")
# A folder with one of these is a virtual environment or a build tree: others' code, or copies.
_NOT_SOURCES = ("pyvenv.cfg", "conda-meta", "CMakeCache.txt")


class SourceFiles(NamedTuple):
    cpp: list[Path]  # with CUDA files and compilation databases
    python: list[Path]


def source_files(locations: clang.Locations) -> SourceFiles:
    """Each location is a file or a folder, given as a path or as ``PACKAGE:PATH``."""
    files: list[Path] = []
    problems = []
    for path in map(clang.resolve_path, locations):
        if path.is_file():
            files.append(path)
        elif not path.is_dir():
            problems.append(Problem(path, 1, "no such file or folder", "correct the path"))
        elif found := sorted(files_below(path)):
            files += found
        else:
            cause = "this folder holds no C++, CUDA or Python source"
            remedy = "name the folder of the sources, a file, or a compile_commands.json"
            problems.append(Problem(path, 1, cause, remedy))
    raise_any(problems)
    distinct = dict.fromkeys(files)
    return SourceFiles(
        [file for file in distinct if file.suffix != ".py"],
        [file for file in distinct if file.suffix == ".py"],
    )


def files_below(root: Path) -> Iterator[Path]:
    for folder, children, names in os.walk(root):
        children[:] = [child for child in children if _may_hold_sources(Path(folder, child))]
        files = (Path(folder, name) for name in names if not name.startswith("."))
        yield from (file for file in files if file.suffix in _IN_FOLDERS and os.path.isfile(file))


def _may_hold_sources(folder: Path) -> bool:
    is_hidden = folder.name.startswith(".")
    return not is_hidden and not any(os.path.exists(folder / mark) for mark in _NOT_SOURCES)
