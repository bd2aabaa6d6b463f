"""Spotting, before it is loaded, a library that would abort the process.

TVM FFI aborts when a global function or a type is registered twice, and it does so inside
`dlopen`, where nothing can be caught.
"""

from __future__ import annotations

import filecmp
import os
from contextlib import suppress

from ..platform import CORE_LIBRARY, LibraryFile, library_stem, loaded_libraries, loaded_path
from .trial import trial_load_in_child

_REGISTERING_SYMBOLS = (
    "TVMFFIFunctionSetGlobal",
    "TVMFFIFunctionSetGlobalFromMethodInfo",
    "TVMFFITypeRegisterMetadata",
    "TVMFFITypeRegisterAttr",
)
_REMEDY = "use only one of them in a process"


def may_register(file: LibraryFile) -> bool:
    """Whether the library can add to the registry."""
    return any(map(file.mentions, _REGISTERING_SYMBOLS))


def name_of(file: LibraryFile) -> str:
    """The name by which other libraries ask for this one."""
    return file.soname or os.path.basename(file.path)


def same_content(first: str, second: str) -> bool:
    try:
        return os.path.samefile(first, second) or filecmp.cmp(first, second, shallow=False)
    except OSError:
        return False


def dependencies(file: LibraryFile) -> list[LibraryFile]:
    """The library and all that it brings along by its own search path, less libtvm_ffi."""
    found = {os.path.realpath(file.path): file}
    queue = [file]
    for current in queue:
        for name in current.needed:
            paths = (os.path.realpath(os.path.join(d, name)) for d in current.search_path)
            path = next(filter(os.path.isfile, paths), None)
            if path and name != CORE_LIBRARY and path not in found:
                found[path] = LibraryFile(path)
                queue.append(found[path])
    return queue


def check_for_second_core(family: list[LibraryFile]) -> None:
    """Raise if the library brings a libtvm_ffi of its own, which a repair tool has renamed."""
    library, *needed = family
    for file in needed:
        if (library_stem(os.path.basename(file.path)) or "").startswith("tvm_ffi-"):
            raise OSError(
                f"cannot load {library.path}: it needs {file.path}, a second copy of libtvm_ffi, "
                "which would abort the process; repair its wheel again with "
                f"`--exclude {CORE_LIBRARY}`"
            )


def check_soname_conflicts(family: list[LibraryFile]) -> None:
    """Raise if a needed library is loaded from other files: the loader would pick that one."""
    library, *needed = family
    for file in filter(may_register, needed):
        other = loaded_path(name_of(file))
        if other and not same_content(other, file.path):
            raise OSError(
                f"cannot load {library.path}: it needs {file.path}, which clashes with "
                f"{other}, already loaded; {_REMEDY}"
            )


def _libraries_that_matter(family: list[LibraryFile]) -> list[str]:
    """The loaded libraries that can register names, and those that they or `family` need."""
    files = []
    for path in loaded_libraries():
        with suppress(OSError):  # it has been deleted or replaced since
            files.append(LibraryFile(path))
    # On Windows a library is asked for by its file's name, in any case.
    by_name = {os.path.basename(file.path).lower(): file for file in files}
    by_name |= {name_of(file): file for file in files}
    wanted = [*family, *filter(may_register, files)]
    for file in wanted:
        wanted += {by_name[name] for name in file.needed if name in by_name} - set(wanted)
    return [file.path for file in files if file in wanted and file.soname != CORE_LIBRARY]


def check_by_trial(family: list[LibraryFile]) -> None:
    """Raise if loading the first of `family` kills a child that has what this process has."""
    file = family[0]
    output = trial_load_in_child(file.path, _libraries_that_matter(family))
    if output is None:
        return
    lines = output.splitlines()
    reason = next((line for line in lines if "possible causes" in line), lines[-1])
    reason = reason.partition(", possible causes")[0].strip()
    if not any(word in reason for word in ("already registered", "Overriding", "Duplicate")):
        raise OSError(
            f"cannot load {file.path}: it would abort the process ({reason}); "
            "load what it needs first, or fix its static initialisers"
        )
    other = loaded_path(name_of(file))
    raise OSError(
        f"cannot load {file.path}: it clashes with {other or 'a library'}, already loaded, and "
        f"would abort the process ({reason}); {_REMEDY}"
    )
