"""All that the run time knows about an operating system. Other layers use only these names.

`posix` and `linux` describe them. Only the modules of the running system are imported.
"""

import os
import sys

if sys.platform == "win32":
    from . import pe
    from . import windows as _loader
    from . import windows as _system

    LibraryFile = pe.PeFile
elif sys.platform == "darwin":
    from . import macho
    from . import macos as _loader
    from . import posix as _system

    LibraryFile = macho.MachOFile
else:
    from . import elf
    from . import linux as _loader
    from . import posix as _system

    LibraryFile = elf.ElfFile

CORE_LIBRARY = _loader.FILE_NAMES[0].format("tvm_ffi")
CUDA_DRIVER = _loader.CUDA_DRIVER
LISTS_EXPORTS = _loader.LISTS_EXPORTS

open_library, close_library = _system.open_library, _system.close_library
make_global, never_unload = _system.make_global, _system.never_unload
is_missing_symbol, is_failed_start = _system.is_missing_symbol, _system.is_failed_start
find_symbol, name_for_core = _system.find_symbol, _system.name_for_core
loaded_path, path_of = _loader.loaded_path, _loader.path_of
loaded_libraries = _loader.loaded_libraries
free_function, function_returning_zero = _system.free_function, _system.function_returning_zero
after_fork, fork_safe_lock = _system.after_fork, _system.fork_safe_lock
suppress_core_dumps = _system.suppress_core_dumps

DEFAULT_PLATFORM = "linux-x86_64"
"""What schemas and bindings were dumped on, unless they name another platform."""


def platform_name() -> str:
    """The system and the processor, which together decide how C++ lays out a class."""
    if sys.platform == "win32":
        return "windows-arm64" if "(ARM64)" in sys.version else "windows-x86_64"
    return f"{sys.platform.replace('darwin', 'macos')}-{os.uname().machine}"


def library_stem(file_name: str) -> str | None:
    """The ``zoo`` of any platform's libzoo.so.1, libzoo.1.dylib or zoo.dll; else None."""
    parts = file_name.split(".")
    while len(parts) > 2 and parts[-1].isdecimal():
        parts.pop()
    if len(parts) < 2 or (extension := parts.pop().lower()) not in ("so", "dylib", "dll"):
        return None
    while extension == "dylib" and len(parts) > 1 and parts[-1].isdecimal():
        parts.pop()
    return ".".join([parts[0].removeprefix("lib") or parts[0], *parts[1:]])


def library_file_names(name: str) -> list[str]:
    """The file names that a library called `name` may have here.

    For the file name of another platform's library, those come first and that name last.
    """
    stem = library_stem(name)
    own = _loader.FILE_NAMES[0].rpartition(".")[2]
    usual = [form.format(stem or name) for form in _loader.FILE_NAMES]
    if own in name.lower().split(".")[1:]:
        # On Windows the name depends on the compiler. Elsewhere another name is another version.
        return list(dict.fromkeys([name, *usual])) if sys.platform == "win32" else [name]
    return usual + [name] * bool(stem)


def allocate_aligned(size: int, alignment: int) -> int:
    """The address of new memory that `free_function` frees. Raises MemoryError."""
    rounded = max(-(-size // alignment), 1) * alignment
    address = _system.aligned_alloc(rounded, alignment) if rounded < 2**63 else 0
    if not address:
        raise MemoryError(f"cannot allocate {size} bytes")
    return address


def usable_cpus() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
