"""Finds and removes the steps of a project's build that would run upstream's generator again."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from stubgen.blocks.document import TOOL
from stubgen.blocks.writing import Change
from stubgen.problems import Problem, display_path

_BUILD_FILE = re.compile(
    r"(?i)CMakeLists\.txt|(GNU)?makefile|setup\.py|noxfile\.py|tox\.ini|.*\.(cmake|sh|ya?ml|toml)"
)
_FOREIGN = {"CMakeCache.txt", "pyvenv.cfg", "conda-meta", ".git"}
_STRING_OR_COMMENT = re.compile(r'(?s)"(?:[^"\\\n]|\\.)*"|#\[(=*)\[.*?\]\1\]|#[^\n]*')
_CONFIGURE = re.compile(r'(?i)\btvm_ffi_configure_target\s*\((?:"[^"]*"|[^")])*')
_STUB_DIR = re.compile(r'\bSTUB_DIR\s+(?:"([^"]*)"|([^\s)]+))')
_OPTION = re.compile(r'\bSTUB_[A-Z]+\s+(?:"[^"]*"|[^\s)]+)')
_UPSTREAMS_BLOCK = re.compile(rb"\(begin\): .*\s+# fmt: off")
_COMMAND = re.compile(rf"\b{TOOL}(?![(\w-])|\btvm_ffi\.stub\.cli\b")
_PROJECT, _PROJECT_FOLDER = re.compile(r"(?i)\bproject\s*\("), "${PROJECT_SOURCE_DIR}"
_DEFINITION = re.compile(r"(?i)function\s*\(\s*tvm_ffi_configure_target\b")


def overwriting_steps(package: Path, project: Path) -> Iterator[Change | Problem]:
    """The changes that take such steps out of CMake files, and the steps that have to stay."""
    paths = source_files(_top(package, project))
    for path in (path for path in paths if _BUILD_FILE.fullmatch(path.name)):
        try:
            data = path.read_bytes()
        except OSError:
            continue
        text = data.decode("latin-1")  # which gives every byte back
        if not _DEFINITION.search(text):  # or it is a copy of upstream's own CMake code
            text = _without_options(text, path, package)
            if text.encode("latin-1") != data:
                yield Change(path, data, text.encode("latin-1"))
            yield from _remaining(_blanked(text), path, package)


def _blanked(text: str) -> str:
    """With spaces in place of the comments."""
    return _STRING_OR_COMMENT.sub(
        lambda found: re.sub(r"[^\n]", " ", found[0]) if found[0][0] == "#" else found[0], text
    )


def _calls(code: str, path: Path, package: Path) -> Iterator[tuple[re.Match[str], int, str]]:
    """Each call that may generate into the package, where its STUB_DIR is, and why that stays."""
    for call in _CONFIGURE.finditer(code):
        found = _STUB_DIR.search(code, *call.span())
        if not found or re.search(r'STUB_TARGET\s+"?rust', call[0]):
            continue
        written = found[1] or found[2] or ""
        folder = re.sub(r"^\$\{CMAKE_CURRENT_(SOURCE|LIST)_DIR\}", ".", written)
        if folder.startswith(_PROJECT_FOLDER) and (project := _project_of(path)):
            folder = folder.replace(_PROJECT_FOLDER, str(project))
        target = (path.parent / folder).resolve()
        if "$" in folder or path.suffix.lower() == ".cmake":
            yield call, found.start(), f"only CMake can tell which folder {written} is"
        elif folder and (package.is_relative_to(target) or target.is_relative_to(package)):
            other = next((p for p in source_files(target) if _is_waiting(p, package)), None)
            yield call, found.start(), f"{display_path(other)} needs it too" if other else ""


def _project_of(path: Path) -> Path | None:
    """The nearest folder whose CMakeLists.txt calls ``project``."""
    for folder in path.parents:
        lists = folder / "CMakeLists.txt"
        if lists.is_file() and _PROJECT.search(_blanked(lists.read_text("latin-1"))):
            return folder
    return None


def _is_waiting(path: Path, package: Path) -> bool:
    """Whether it is a module of another package, with blocks that upstream's tool has filled."""
    is_other = path.suffix == ".py" and not path.is_relative_to(package)
    return is_other and bool(_UPSTREAMS_BLOCK.search(path.read_bytes()))


def _without_options(text: str, path: Path, package: Path) -> str:
    code = _blanked(text)
    calls = (call for call, _, obstacle in _calls(code, path, package) if not obstacle)
    options = [found for call in calls for found in _OPTION.finditer(code, *call.span())]
    for option in reversed(options):
        kept = text[: option.start()].rstrip(" \t")
        above = kept.rstrip("\r\n")
        # Joining the rest to the line above would put it into that line's comment.
        follows_comment = code[: len(above)] != above and code[len(above) - 1] == " "
        text = (text[: option.start()] if follows_comment else above) + text[option.end() :]
    return text


def _remaining(code: str, path: Path, package: Path) -> Iterator[Problem]:
    for _, place, obstacle in _calls(code, path, package):
        cause = f"warning: with STUB_DIR, the next build runs {TOOL} over the new bindings"
        remedy = f"remove STUB_DIR and the other STUB_ options, which stay because {obstacle}"
        yield Problem(path, code.count("\n", 0, place) + 1, cause, remedy)
    for found in _COMMAND.finditer(code):
        cause = f"warning: this runs {TOOL}, which would overwrite the new bindings"
        remedy = "run `ffi-stubgen dump` and `ffi-stubgen update` instead"
        yield Problem(path, code.count("\n", 0, found.start()) + 1, cause, remedy)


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
