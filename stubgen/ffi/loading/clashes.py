"""Spotting, before it is loaded, a library that would abort the process.

TVM FFI aborts when a global function or a type is registered twice, and it does so inside
`dlopen`, where nothing can be caught.
"""

from __future__ import annotations

import os
from collections.abc import Callable

from .core import SONAME
from .elf import ElfFile
from .linker import loaded_path

_REGISTERING_SYMBOLS = (
    "TVMFFIFunctionSetGlobal",
    "TVMFFIFunctionSetGlobalFromMethodInfo",
    "TVMFFITypeRegisterMetadata",
    "TVMFFITypeRegisterAttr",
)
_REHEARSAL_SECONDS = 60
_REMEDY = "use only one of them in a process"


def may_register(elf: ElfFile) -> bool:
    """Whether the library can add to the registry."""
    return any(map(elf.mentions, _REGISTERING_SYMBOLS))


def same_content(first: str, second: str) -> bool:
    import filecmp  # rarely needed

    try:
        return os.path.samefile(first, second) or filecmp.cmp(first, second, shallow=False)
    except OSError:
        return False


def dependencies(elf: ElfFile) -> list[ElfFile]:
    """The library and all that it brings along by its own search path, less libtvm_ffi."""
    found = {os.path.realpath(elf.path): elf}
    queue = [elf]
    for current in queue:
        for name in current.needed:
            paths = (os.path.realpath(os.path.join(d, name)) for d in current.search_path)
            path = next(filter(os.path.isfile, paths), None)
            if path and name != SONAME and path not in found:
                found[path] = ElfFile(path)
                queue.append(found[path])
    return queue


def refuse_namesakes(family: list[ElfFile]) -> None:
    """Raise if a needed library is loaded from other files: the loader would pick that one."""
    library, *needed = family
    for elf in filter(may_register, needed):
        other = loaded_path(elf.soname or os.path.basename(elf.path))
        if other and not same_content(other, elf.path):
            raise OSError(
                f"cannot load {library.path}: it needs {elf.path}, which clashes with "
                f"{other}, already loaded; {_REMEDY}"
            )


def rehearse(elf: ElfFile, load: Callable[[str], object]) -> None:
    """Load the library in a forked child, and raise if that kills the child."""
    import resource
    import signal
    import warnings

    reader, writer = os.pipe()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if child == 0:
        try:
            os.dup2(writer, 1)
            os.dup2(writer, 2)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            for number in (signal.SIGABRT, signal.SIGSEGV, signal.SIGALRM):
                signal.signal(number, signal.SIG_DFL)
            signal.alarm(_REHEARSAL_SECONDS)  # another thread's lock may be stuck in the child
            load(elf.path)
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, errors="replace") as pipe:
        output = pipe.read()
    try:
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    except ChildProcessError:  # the program ignores SIGCHLD, so only the words are left
        status = int("terminate called" in output)
    if status in (0, -signal.SIGALRM):
        return
    lines = output.strip().splitlines() or [f"exit status {status}"]
    reason = next((line for line in lines if "possible causes" in line), lines[-1])
    reason = reason.partition(", possible causes")[0].strip()
    if not any(word in reason for word in ("already registered", "Overriding", "Duplicate")):
        raise OSError(
            f"cannot load {elf.path}: it would abort the process ({reason}); "
            "load what it needs first, or fix its static initialisers"
        )
    other = loaded_path(elf.soname or os.path.basename(elf.path))
    raise OSError(
        f"cannot load {elf.path}: it clashes with {other or 'a library'}, already loaded, and "
        f"would abort the process ({reason}); {_REMEDY}"
    )
