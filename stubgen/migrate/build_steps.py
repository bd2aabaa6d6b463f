"""Finds the steps of a project's build that would run upstream's generator again."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from stubgen.blocks.document import TOOL
from stubgen.problems import Problem

_BUILD_FILE = re.compile(
    r"(?i)CMakeLists\.txt|(GNU)?makefile|setup\.py|noxfile\.py|tox\.ini|.*\.(cmake|sh|ya?ml|toml)"
)
_FOREIGN = {"CMakeCache.txt", "pyvenv.cfg", "conda-meta", ".git"}
_STRING_OR_COMMENT = re.compile(r'(?s)"(?:[^"\\\n]|\\.)*"|#\[(=*)\[.*?\]\1\]|#[^\n]*')
_CONFIGURE = re.compile(r'(?i)\btvm_ffi_configure_target\s*\((?:"[^"]*"|[^")])*')
_STUB_DIR = re.compile(r'\bSTUB_DIR\s+(?:"([^"]*)"|([^\s)]+))')
_COMMAND = re.compile(rf"\b{TOOL}(?![(\w-])|\btvm_ffi\.stub\.cli\b")
_DEFINITION = re.compile(r"(?i)function\s*\(\s*tvm_ffi_configure_target\b")


def overwriting_steps(package: Path, project: Path) -> Iterator[Problem]:
    paths = source_files(_top(package, project))
    for path in (path for path in paths if _BUILD_FILE.fullmatch(path.name)):
        try:
            text = path.read_text(errors="replace")
        except OSError:
            continue
        text = _STRING_OR_COMMENT.sub(_without_comment, text)
        if _DEFINITION.search(text):  # a copy of upstream's own CMake code
            continue
        for call in _CONFIGURE.finditer(text):
            found = _STUB_DIR.search(text, *call.span())
            is_rust = re.search(r'STUB_TARGET\s+"?rust', call[0])
            if found and not is_rust and _may_reach(found[1] or found[2] or "", path, package):
                cause = f"warning: with STUB_DIR, the next build runs {TOOL} over the new bindings"
                remedy = "remove STUB_DIR and the other STUB_ options before you build"
                yield Problem(path, text.count("\n", 0, found.start()) + 1, cause, remedy)
        for found in _COMMAND.finditer(text):
            cause = f"warning: this runs {TOOL}, which would overwrite the new bindings"
            remedy = "run `ffi-stubgen dump` and `ffi-stubgen update` instead"
            yield Problem(path, text.count("\n", 0, found.start()) + 1, cause, remedy)


def _without_comment(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n") if found[0][0] == "#" else found[0]


def _top(package: Path, project: Path) -> Path:
    """The CMake project may start above the Python one, as with python/pyproject.toml."""
    top = project if package.is_relative_to(project) else package.parent
    for folder in (top, *top.parents[:2]):
        if (folder / "CMakeLists.txt").is_file():
            top = folder
        if (folder / ".git").exists():
            return folder
    return top


def source_files(top: Path) -> Iterator[Path]:
    """Also those that git ignores, but none in a build folder, environment or other repository."""
    for name, folders, files in os.walk(top):
        if Path(name) != top and not _FOREIGN.isdisjoint([*folders, *files]):
            folders.clear()
            continue
        visible = (f for f in folders if not f.startswith(".") or f in (".github", ".ci"))
        folders[:] = sorted(f for f in visible if f not in ("node_modules", "site-packages"))
        yield from (Path(name, file) for file in sorted(files) if Path(name, file).is_file())


def _may_reach(folder: str, listfile: Path, package: Path) -> bool:
    """Only a plain path in a CMakeLists.txt can be ruled out."""
    folder = re.sub(r"^\$\{CMAKE_CURRENT_(SOURCE|LIST)_DIR\}", ".", folder)
    if "$" in folder or listfile.suffix.lower() == ".cmake":
        return True
    target = (listfile.parent / folder).resolve()
    return bool(folder) and (package.is_relative_to(target) or target.is_relative_to(package))
