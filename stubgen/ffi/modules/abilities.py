"""Whether a library can be unloaded safely, judged by the symbols that it takes from others."""

from __future__ import annotations

import functools
import os
from typing import NamedTuple

from ..native import platform
from ..native.platform import symbols


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# TVM FFI functions that keep no pointer into their caller.
_HARMLESS = _names("""
    TVMFFIAnyViewToOwnedAny TVMFFIBacktrace TVMFFIBigIntFromByteArray TVMFFIBytesFromByteArray
    TVMFFIBigIntGetContentByteArray TVMFFIDataTypeFromString TVMFFIDataTypeToString
    TVMFFIEnvCheckSignals TVMFFIEnvGetDLPackManagedTensorAllocator TVMFFIEnvGetStream
    TVMFFIEnvSetStream TVMFFIEnvTensorAlloc TVMFFIErrorCreate TVMFFIErrorMoveFromRaised
    TVMFFIErrorCreateWithCauseAndExtraContext TVMFFIErrorSetRaised TVMFFIErrorSetRaisedFromCStr
    TVMFFIErrorSetRaisedFromCStrParts TVMFFIFunctionCall TVMFFIGetTypeInfo TVMFFIGetVersion
    TVMFFIHandleDeinitOnce TVMFFIHandleInitOnce TVMFFIObjectDecRef TVMFFIObjectIncRef
    TVMFFIStringFromByteArray TVMFFITensorToDLPack TVMFFITensorToDLPackVersioned
    TVMFFIGetTypeAttrColumn
    """)
# Ways to make an object whose deleter, code or data lies in the library.
_MAKING = _names("""
    TVMFFIFunctionCreate TVMFFIGetCustomAllocator TVMFFIObjectCreateOpaque
    TVMFFITensorCreateUnsafeView TVMFFITensorFromDLPack TVMFFITensorFromDLPackVersioned
    """)
# Ways to find a function that nobody passed in.
_FINDING = _names("TVMFFIEnvModLookupFromImports TVMFFIFunctionGetGlobal TVMFFITypeKeyToIndex")
_RUNTIME = platform.library_file_names("tvm_runtime")[0]


class Abilities(NamedTuple):
    """Of a library and the dependencies that would be unloaded with it."""

    registers: bool
    """It can leave pointers to itself in TVM FFI's tables."""
    makes_objects: bool
    """It can make objects whose deleter, code or data lies in it."""
    acts_unseen: bool
    """It can run, or be called, outside the calls that are made to it."""


class _Symbols(NamedTuple):
    needed: tuple[str, ...]
    imports: frozenset[str]


def _symbols_of(file: platform.LibraryFile) -> _Symbols:
    # A kernel reaches some functions through slots, which are named after them.
    slots = {name[2:] for name in file.defined_data() if name.startswith("__TVM")}
    return _Symbols(tuple(file.needed), frozenset(file.undefined_symbols() | slots))


@functools.lru_cache(maxsize=64)
def _symbols_at(path: str, *version: int) -> _Symbols:
    return _symbols_of(platform.LibraryFile(path))


def _starts_threads(imports: frozenset[str]) -> bool:
    return any(map(symbols.STARTING_THREADS.fullmatch, imports))


def _family_imports(file: platform.LibraryFile) -> frozenset[str]:
    """Also keeps those dependencies for good that other libraries rely on or that run threads."""
    own = _symbols_of(file)
    imports, queue = own.imports, list(own.needed)
    for name in queue:
        if name == platform.CORE_LIBRARY or symbols.SYSTEM_LIBRARY.fullmatch(name):
            continue
        path = platform.loaded_path(name) or name
        if name == _RUNTIME:
            platform.never_unload(path)
            continue
        status = os.stat(path)
        found = _symbols_at(path, status.st_ino, status.st_mtime_ns)
        if _starts_threads(found.imports):
            platform.never_unload(path)  # the idle threads of OpenMP, say, sleep in its code
        imports |= found.imports
        queue += [needed for needed in found.needed if needed not in queue]
    return imports


def assess(file: platform.LibraryFile, handle: int) -> Abilities:
    """Judge the library that is open as `handle`. What is not known counts against it."""
    try:
        imports = _family_imports(file)
    except OSError:  # the file of a dependency has gone since it was loaded
        return Abilities(registers=True, makes_objects=True, acts_unseen=True)
    makes = any(name in _MAKING or symbols.ALLOCATING.fullmatch(name) for name in imports)
    unlisted = imports - _HARMLESS - _MAKING - _FINDING
    registers = any(n.startswith("TVMFFI") or symbols.TVM_CXX.fullmatch(n) for n in unlisted)
    unseen = _starts_threads(imports) or any(map(symbols.ACTING_LATER.fullmatch, imports))
    # An error of its own making can linger in the thread pool that ran the task.
    unseen |= makes and imports >= {"TVMBackendParallelLaunch", "TVMFFIErrorSetRaised"}
    return Abilities(
        # Some global functions register, or store, what they are given.
        registers=registers or (makes and bool(imports & _FINDING)),
        makes_objects=makes,
        acts_unseen=unseen or any(_from_unjudged_library(name, handle) for name in unlisted),
    )


def _from_unjudged_library(name: str, handle: int) -> bool:
    """Whether a symbol comes from a library that was not judged, by way of the global scope."""
    if name.startswith("TVMBackend") or platform.find_symbol(handle, name):
        return False
    return bool(platform.find_symbol(None, name)) and not symbols.is_standard_symbol(name)
