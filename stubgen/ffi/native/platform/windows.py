"""Windows: its loader and its C heap. It has no global scope for symbols, and no `fork`."""

from __future__ import annotations

import ctypes
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from ctypes import c_char_p, c_int, c_size_t, c_uint32, c_void_p, c_wchar_p
from typing import Any

from ..cdecl import CLibrary, Prototype
from ..locks import ExitSafeLock
from .pe import PeFile, dependency_folders

assert sys.platform == "win32"

FILE_NAMES = ("{}.dll", "lib{}.dll")  # as MSVC and MinGW name them
CUDA_DRIVER = "nvcuda.dll"
LISTS_EXPORTS = "dumpbin /exports"

_SEARCH_DLL_FOLDER, _SEARCH_DEFAULT_FOLDERS, _AS_DATA = 0x100, 0x1000, 0x2
_NO_DIALOGS = 0x8003  # for critical errors, crashes and missing files
_NO_MODULE, _NO_PROCEDURE, _BAD_FORMAT = 126, 127, 193
_CPP_EXCEPTIONS = (0xE06D7363 - 2**32, 0x20474343)  # of MSVC and of MinGW
_LONGEST_PATH = 32768


class _Kernel32(CLibrary):
    LoadLibraryExW = Prototype(lambda: (c_size_t, c_wchar_p, c_void_p, c_uint32))
    FreeLibrary = Prototype(lambda: (c_int, c_size_t))
    GetModuleHandleW = Prototype(lambda: (c_size_t, c_wchar_p))
    GetModuleHandleExW = Prototype(lambda: (c_int, c_uint32, c_wchar_p, c_void_p))
    GetModuleFileNameW = Prototype(lambda: (c_uint32, c_size_t, c_wchar_p, c_uint32))
    GetShortPathNameW = Prototype(lambda: (c_uint32, c_wchar_p, c_wchar_p, c_uint32))
    GetProcAddress = Prototype(lambda: (c_size_t, c_size_t, c_char_p))
    K32EnumProcessModules = Prototype(lambda: (c_int, c_void_p, c_void_p, c_uint32, c_void_p))
    SetErrorMode = Prototype(lambda: (c_uint32, c_uint32))


class _Crt(CLibrary):
    aligned_malloc = Prototype(lambda: (c_size_t, c_size_t, c_size_t), "_aligned_malloc")
    set_abort_behavior = Prototype(lambda: (c_int, c_int, c_int), "_set_abort_behavior")


# These keep the GIL, which guards the registry while a library's initialisers add to it.
_kernel32 = _Kernel32(lambda: ctypes.PyDLL("kernel32", use_last_error=True))
_crt = _Crt(lambda: ctypes.PyDLL("ucrtbase"))


def _module_name(path: str) -> str:
    """The loader takes only backslashes, and adds ".dll" to a name that has no dot."""
    return os.path.normpath(path) + "." * ("." not in os.path.basename(path))


def open_library(path: str) -> int:
    """A new reference to a library. As for ctypes, PATH is not searched for what it needs."""
    flags, folders = _SEARCH_DEFAULT_FOLDERS, []
    if os.path.dirname(path):
        path, flags = os.path.abspath(path), flags | _SEARCH_DLL_FOLDER
        folders = dependency_folders(path)
    folders += filter(os.path.isdir, os.environ.get("STUBGEN_LIBRARY_PATH", "").split(os.pathsep))
    with ExitStack() as added:
        for folder in folders:
            added.enter_context(os.add_dll_directory(os.path.abspath(folder)))
        if handle := _kernel32.LoadLibraryExW(_module_name(path), None, flags):
            return int(handle)
        error = ctypes.WinError(ctypes.get_last_error())
        if error.winerror == _BAD_FORMAT:
            error.strerror = "it, or a DLL that it needs, is not for this processor"
        elif error.winerror in _CPP_EXCEPTIONS:  # the loader does not keep its message
            error.strerror = "an initialiser threw, as it does if another library has its names"
        with suppress(OSError):
            error.strerror = _lacking(PeFile(path), folders) or error.strerror
    raise error


def _lacking(file: PeFile, folders: list[str]) -> str | None:
    """Which DLL cannot be found. The loader does not say."""
    files = [file]
    for user in files:
        for name in user.needed:
            paths = filter(os.path.isfile, (os.path.join(folder, name) for folder in folders))
            if path := next(paths, None):
                files += [PeFile(path)] if all(path != each.path for each in files) else []
            elif not loaded_path(name) and not name.startswith(("api-ms-", "ext-ms-")):
                handle = _kernel32.LoadLibraryExW(name, None, _SEARCH_DEFAULT_FOLDERS | _AS_DATA)
                if not handle:
                    return (
                        f"{os.path.basename(user.path)} needs {name}, which is neither beside it "
                        "nor in a folder of STUBGEN_LIBRARY_PATH or os.add_dll_directory"
                    )
                close_library(handle)
    return None


def close_library(handle: int) -> None:
    _kernel32.FreeLibrary(handle)


def make_global(path: str) -> None:
    """A DLL names the library of each symbol that it uses, so there is nothing to do."""


def never_unload(path: str) -> None:
    _kernel32.GetModuleHandleExW(0, _module_name(path), ctypes.byref(c_size_t()))


def is_missing_symbol(error: OSError) -> bool:
    return False  # no library that is loaded later could supply it


def is_failed_start(error: OSError) -> bool:
    """The loader catches what an initialiser throws, and unmaps all that it has registered."""
    return error.winerror not in (_NO_MODULE, _NO_PROCEDURE, _BAD_FORMAT)


def find_symbol(handle: int | None, name: str) -> int:
    return handle and int(_kernel32.GetProcAddress(handle, os.fsencode(name))) or 0


def loaded_path(name: str) -> str | None:
    handle = _kernel32.GetModuleHandleW(_module_name(name))
    return path_of(handle) if handle else None


def path_of(handle: int) -> str:
    buffer = ctypes.create_unicode_buffer(_LONGEST_PATH)
    _kernel32.GetModuleFileNameW(handle, buffer, _LONGEST_PATH)
    return buffer.value


def loaded_libraries() -> list[str]:
    handles, size = (c_size_t * 0)(), c_uint32(1024)
    while size.value > ctypes.sizeof(handles):
        handles = (c_size_t * (size.value // 8))()
        _kernel32.K32EnumProcessModules(-1, handles, size.value, ctypes.byref(size))
    return list(filter(os.path.isfile, map(path_of, handles[1 : size.value // 8])))


def name_for_core(path: str) -> str:
    """libtvm_ffi garbles all but ASCII, and other names may lead to the same loaded library."""
    short = ctypes.create_unicode_buffer(_LONGEST_PATH)
    _kernel32.GetShortPathNameW(path, short, _LONGEST_PATH)
    for name in filter(None, (path, os.path.basename(path), short.value)):
        if name.isascii() and loaded_path(name) == path:
            return _module_name(name)
    raise OSError(f"TVM FFI cannot open {path} on Windows; give it a path of ASCII characters")


def aligned_alloc(size: int, alignment: int) -> int:
    return int(_crt.aligned_malloc(size, alignment))


def _in_crt(name: str) -> int:
    return find_symbol(_kernel32.GetModuleHandleW("ucrtbase.dll"), name)


def free_function() -> int:
    return _in_crt("_aligned_free")


def function_returning_zero() -> int:
    return _in_crt("_set_errno")


def suppress_core_dumps() -> None:
    _kernel32.SetErrorMode(_NO_DIALOGS)
    _crt.set_abort_behavior(0, 3)  # neither a message box nor an error report


def after_fork(action: Callable[[], object]) -> None:
    pass


def fork_safe_lock(*, delays_fork: bool = False) -> Any:
    return ExitSafeLock()
