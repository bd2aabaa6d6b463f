"""Finds the Python files below a folder, less environments, bundles and what git ignores."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from stubgen.problems import Problem, StubgenError

BUNDLE_FOLDER = "_stubgen"
_NEVER_SOURCES = {".git", ".hg", "__pycache__", "node_modules", "site-packages"}
_SIGNS_OF_AN_ENVIRONMENT = {"pyvenv.cfg", "conda-meta"}


def python_files(top: Path) -> Iterator[Path]:
    """In a fixed order. Links to folders are not followed, and ``top`` may be an ignored one."""
    in_repository = any(os.path.exists(parent / ".git") for parent in top.parents)
    ignored = _ignored(top) if in_repository else set()
    for name, folders, files in os.walk(top, onerror=_refuse):
        folder = Path(name)
        entries = {*folders, *files}
        if is_bundled(folder) or (folder != top and entries & _SIGNS_OF_AN_ENVIRONMENT):
            folders.clear()
            continue
        if ".git" in entries:
            ignored |= _ignored(folder)
        folders[:] = sorted(f for f in folders if f not in _NEVER_SOURCES)
        folders[:] = [f for f in folders if folder / f not in ignored]
        for file in sorted(files):
            path = folder / file
            # An editor's lock file is a dangling link with the same suffix.
            if file.endswith((".py", ".pyi")) and path not in ignored and os.path.isfile(path):
                yield path


def is_bundled(path: Path) -> bool:
    """Whether it lies in a package's copy of the run time, whose markers are not the user's."""
    return (BUNDLE_FOLDER, "ffi") in pairwise(path.parts)


def _refuse(error: OSError) -> None:
    cause = f"cannot list the folder ({error.strerror})"
    remedy = "check its permissions, or leave it out of the paths"
    raise StubgenError(Problem(error.filename, 1, cause, remedy))


def _ignored(folder: Path) -> set[Path]:
    # Inside a hook these describe the top of the repository, and would mislead git below it.
    inherited = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    try:
        done = subprocess.run(
            ["git", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"],
            cwd=folder,
            env={name: value for name, value in os.environ.items() if name not in inherited},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
    except OSError:  # git is not installed
        return set()
    return {folder / os.fsdecode(name) for name in done.stdout.split(b"\0") if name}
