"""What a loaded library is able to do, judged by the symbols that it takes from others."""

from __future__ import annotations

import ctypes
import functools
import os
from typing import NamedTuple

from stubgen.ffi.loading.elf import ElfFile
from stubgen.ffi.loading.linker import dlclose, dlopen, loaded_path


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
    aligned_alloc calloc malloc memalign mmap mmap64 posix_memalign realloc reallocarray valloc
    """)
_OPERATOR_NEW = ("_Znw", "_Zna")
# Ways to find a function that nobody passed in.
_FINDING = _names("TVMFFIEnvModLookupFromImports TVMFFIFunctionGetGlobal TVMFFITypeKeyToIndex")
_STARTING_THREADS = frozenset(("pthread_create", "thrd_create", "timer_create"))
_STD_THREAD = "_ZNSt6thread15_M_start_thread"
# Other ways to have code run after a call has returned, or to hide what is called.
_UNACCOUNTABLE = _names("""
    dlopen dlsym dlvsym on_exit pthread_key_create sigaction signal tss_create
    """)

_SYSTEM = _names("""
    libasan libc libc++ libc++abi libdl libgcc_s libm libmvec libpthread librt libstdc++
    libtvm_ffi libubsan
    """)
_RUNTIME = "libtvm_runtime.so"

# Never raises, and keeps the GIL as `dlopen` does. The null handle searches the global scope.
dlsym = ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.c_void_p, ctypes.c_char_p)(
    ("dlsym", ctypes.pythonapi)
)


class Abilities(NamedTuple):
    """Of a library and the dependencies that would be unloaded with it."""

    registers: bool
    """It can leave pointers to itself in TVM FFI's tables."""
    makes_objects: bool
    acts_unseen: bool
    """It can run, or be called, outside the calls that are made to it."""


class _Symbols(NamedTuple):
    needed: tuple[str, ...]
    imports: frozenset[str]


def _symbols_of(elf: ElfFile) -> _Symbols:
    # A kernel reaches some functions through slots, which are named after them.
    slots = {name[2:] for name in elf.defined_data() if name.startswith("__TVM")}
    return _Symbols(tuple(elf.needed), frozenset(elf.undefined_symbols() | slots))


@functools.lru_cache(maxsize=64)
def _symbols_at(path: str, *version: int) -> _Symbols:
    return _symbols_of(ElfFile(path))


def _starts_threads(imports: frozenset[str]) -> bool:
    return any(name in _STARTING_THREADS or name.startswith(_STD_THREAD) for name in imports)


def _keep_dependency(path: str) -> None:
    dlclose(dlopen(path, os.RTLD_NOLOAD | os.RTLD_NODELETE))


def _family_imports(elf: ElfFile) -> frozenset[str]:
    """Also keeps those dependencies for good that other libraries rely on or that run threads."""
    own = _symbols_of(elf)
    imports, queue = own.imports, list(own.needed)
    for name in queue:
        if name.partition(".so")[0] in _SYSTEM or name.startswith("ld-linux"):
            continue
        path = loaded_path(name) or name
        if name == _RUNTIME:
            _keep_dependency(path)
            continue
        status = os.stat(path)
        symbols = _symbols_at(path, status.st_ino, status.st_mtime_ns)
        if _starts_threads(symbols.imports):
            _keep_dependency(path)  # the idle threads of a pool such as OpenMP's sleep in its code
        imports |= symbols.imports
        queue += [needed for needed in symbols.needed if needed not in queue]
    return imports


def assess(elf: ElfFile, handle: int) -> Abilities:
    """Judge the library that is open as `handle`. What is not known counts against it."""
    try:
        imports = _family_imports(elf)
    except OSError:  # the file of a dependency has gone since it was loaded
        return Abilities(registers=True, makes_objects=True, acts_unseen=True)
    makes = any(name in _MAKING or name.startswith(_OPERATOR_NEW) for name in imports)
    unlisted = imports - _HARMLESS - _MAKING - _FINDING
    # "3tvm" is the C++ namespace in a mangled name.
    registers = any(name.startswith("TVMFFI") or "3tvm" in name for name in unlisted)
    unseen = _starts_threads(imports) or bool(imports & _UNACCOUNTABLE)
    # An error of its own making can linger in the thread pool that ran the task.
    unseen |= makes and imports >= {"TVMBackendParallelLaunch", "TVMFFIErrorSetRaised"}
    return Abilities(
        # Some global functions register, or store, what they are given.
        registers=registers or (makes and bool(imports & _FINDING)),
        makes_objects=makes,
        acts_unseen=unseen or any(_from_stranger(name, handle) for name in unlisted),
    )


def _from_stranger(name: str, handle: int) -> bool:
    """Whether a symbol comes from a library that was not judged, by way of the global scope."""
    symbol = os.fsencode(name)
    if name.startswith("TVMBackend") or dlsym(handle, symbol) or not dlsym(None, symbol):
        return False
    return not dlsym(_standard_libraries(), symbol)


@functools.cache
def _standard_libraries() -> int:
    """A handle that finds libm and libc, which kernels use without naming them."""
    return dlopen("libm.so.6", os.RTLD_LOCAL)
