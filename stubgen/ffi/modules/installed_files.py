"""Finding a package's libraries and TVM FFI's own files, by the rules of upstream's ``libinfo``."""

from __future__ import annotations

import ctypes
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import metadata
from pathlib import Path

from ..native.core import open_core
from ..native.loading.libraries import load_library
from ..native.locate import SEARCH_PATH_VARIABLE, locate, package_folders
from ..native.platform import library_file_names, make_global
from .load import load_module
from .members import Module

_LOADER_PATHS = {"win32": ("PATH",), "darwin": ("DYLD_LIBRARY_PATH", "PATH")}


def find_library(
    package: str,
    target_name: str,
    extra_lib_paths: Sequence[Path] | None = None,
    *,
    use_fallback_build_path: bool = True,
    use_env_path: bool = True,
) -> Path:
    """A library of the distribution `package`, else of these folders, else of the usual ones."""
    names, folders = library_file_names(target_name), [*(extra_lib_paths or ())]
    if use_fallback_build_path:
        folders += (Path(root, "lib") for root in package_folders("tvm_ffi"))
    if use_env_path:
        loaders = _LOADER_PATHS.get(sys.platform, ("LD_LIBRARY_PATH", "PATH"))
        for variable in (SEARCH_PATH_VARIABLE, *loaders):
            folders += map(Path, filter(None, os.environ.get(variable, "").split(os.pathsep)))
    for path in [*_recorded(package, names), *(Path(f, name) for f in folders for name in names)]:
        if os.path.isfile(path):
            return path.resolve()
    raise RuntimeError(
        f"cannot find {names[0]} in the distribution {package!r}, nor in "
        f"{', '.join(map(str, folders)) or 'any folder'}; name its folder in extra_lib_paths"
    )


def _recorded(distribution: str, names: Sequence[str]) -> Iterator[Path]:
    for found in metadata.distributions(name=distribution):
        for line in (found.read_text("RECORD") or "").splitlines():
            if os.path.basename(path := line.partition(",")[0]) in names:
                yield Path(str(found.locate_file(path)))


def load_lib_ctypes(
    package: str, target_name: str, mode: str, extra_lib_paths: Sequence[Path] | None = None
) -> ctypes.CDLL:
    """Load a package's library for good. `mode` is "RTLD_LOCAL" or "RTLD_GLOBAL"."""
    if mode not in ("RTLD_LOCAL", "RTLD_GLOBAL"):
        raise ValueError(f"the mode is {mode!r}; use 'RTLD_LOCAL' or 'RTLD_GLOBAL'")
    library = load_library(find_library(package, target_name, extra_lib_paths))
    if mode == "RTLD_GLOBAL":
        make_global(library._name)
    return library


def load_lib_module(
    package: str,
    target_name: str,
    keep_module_alive: bool = True,
    extra_lib_paths: Sequence[Path] | None = None,
) -> Module:
    """A package's library as a module."""
    return load_module(find_library(package, target_name, extra_lib_paths), keep_module_alive)


def load_companion(library: str) -> None:
    """For a module that stands for a library, ``PACKAGE:NAME``, and cannot be imported without."""
    try:
        path = locate(library)
    except FileNotFoundError as error:
        raise ModuleNotFoundError(str(error)) from None
    load_module(path)


def first_that_fits(paths: Iterable[Path], cond: Callable[[Path], bool | Path]) -> str | None:
    """The first real path that passes the test, or the path that the test gives for it."""
    for path in map(Path.resolve, paths):
        if verdict := cond(path):
            return str(verdict if isinstance(verdict, Path) else path)
    return None


def find_libtvm_ffi() -> str:
    """The file of the libtvm_ffi that this process uses."""
    return os.path.realpath(open_core()._name)


def find_include_path() -> str:
    """The folder with the headers of TVM FFI and of DLPack."""
    folders = (Path(root, "include") for root in package_folders("tvm_ffi"))
    if found := first_that_fits(folders, Path.is_dir):
        return found
    raise RuntimeError("cannot find the headers of TVM FFI; run `pip install apache-tvm-ffi`")
