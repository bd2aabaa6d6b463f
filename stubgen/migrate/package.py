"""Reads the package that is to be migrated, and tells its prefix from its markers."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path

from stubgen.blocks.document import TOOL
from stubgen.blocks.reading import MAX_BYTES
from stubgen.blocks.walking import BUNDLE_FOLDER, python_files
from stubgen.blocks.writing import read_within
from stubgen.codegen.identifiers import last_part
from stubgen.codegen.names.files import common_start
from stubgen.config import load_config
from stubgen.migrate.build_steps import source_files
from stubgen.migrate.editing import EditedFile
from stubgen.migrate.origins import UPSTREAM
from stubgen.problems import Problem, StubgenError, display_path

_BEGIN = f"# {TOOL}(begin)".encode()
_CONCERNS_US = re.compile(rb"tvm_ffi|stubgen|register_object|c_class")


def read_package(directory: Path, problems: list[Problem]) -> list[EditedFile]:
    """The modules, with or without markers, since any of them may use upstream's.

    Those that cannot be moved are left out, and add to ``problems``.
    """
    if not directory.is_dir():
        remedy = f"name the package that {TOOL} generated into"
        raise StubgenError(Problem(directory, 1, "there is no such folder", remedy))
    apart = [path for path in load_config(directory).packages if directory in path.parents]
    apart.append(directory / BUNDLE_FOLDER)

    def is_module(path: Path) -> bool:
        folders = path.relative_to(directory).parts[:-1]  # some have no __init__.py yet
        return all(map(str.isidentifier, folders)) and not any(map(path.is_relative_to, apart))

    paths = [*filter(is_module, python_files(directory))]
    # A project that generates its bindings at each build often keeps them out of git.
    for path in sorted({*filter(is_module, source_files(directory))} - {*paths}):
        if path.suffix == ".py" and _BEGIN in path.read_bytes():
            cause = "git ignores this file, so `update` and `check` would not see its blocks"
            remedy = "take it out of .gitignore; bindings are committed"
            problems.append(Problem(path, 1, cause, remedy))
    files, contents = [], _read_once(paths)
    if not any(TOOL.encode() in data for data in contents.values()):
        # With no blocks, no file's change depends on another, and parsing them all takes long.
        contents = {path: data for path, data in contents.items() if _CONCERNS_US.search(data)}
    for path, data in contents.items():
        try:
            file = EditedFile(path, data)
        except StubgenError as error:
            if TOOL.encode() in data or UPSTREAM.encode() in data:
                problems += error.problems
            continue
        if path.suffix == ".py":
            files.append(file)
        elif file.was_upstreams:
            cause = "upstream's blocks are in a stub file, which would hide the new bindings"
            problems.append(
                Problem(path, 1, cause, "move them into the module, or delete the file")
            )
    return files


def _read_once(paths: Iterable[Path]) -> dict[Path, bytes]:
    """A file that has several names is read under one, which is no link if that can be."""
    names: dict[Path, Path] = {}
    for path in sorted(paths, key=os.path.islink):
        names.setdefault(path.resolve(), path)
    return {path: read_within(path, MAX_BYTES, "split it") for path in names.values()}


def infer_prefix(directory: Path, namespaces: Iterable[tuple[Path, str]]) -> str:
    """The namespace that the package's top folder stands for, given those that its files bind."""
    spelt = [(path, tuple(filter(None, namespace.split(".")))) for path, namespace in namespaces]
    prefix = None
    for path, parts in spelt:
        folders = path.relative_to(directory).parts[:-1]
        if folders and parts[-len(folders) :] == folders and len(parts) > len(folders):
            parts = parts[: -len(folders)]
        prefix = parts if prefix is None else common_start(prefix, parts)
    return ".".join(prefix or ())


def missing_inits(directory: Path, files: Iterable[EditedFile], prefix: str) -> list[Path]:
    """Upstream leaves a folder without ``__init__.py`` if its namespace has only namespaces."""
    marked = [file.path for file in files if file.document.blocks]
    folders = {f for path in marked for f in path.parents if f.is_relative_to(directory)}
    missing = sorted(f / "__init__.py" for f in folders if not (f / "__init__.py").exists())
    below = sorted(folder for folder in folders if folder.parent == directory)
    is_container = below and not any(path.parent == directory for path in marked)
    is_package = directory / "__init__.py" not in missing or last_part(prefix) == directory.name
    if is_container and not is_package:
        cause = "this folder holds packages, and is not one itself"
        remedy = f"name the package, such as {display_path(below[0])}"
        raise StubgenError(Problem(directory, 1, cause, remedy))
    return missing
