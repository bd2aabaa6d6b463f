"""From a library's name to its file."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator

from .platform import library_file_names, library_stem

SEARCH_PATH_VARIABLE = "STUBGEN_LIBRARY_PATH"

_CONFIGURATIONS = ("Release", "RelWithDebInfo", "MinSizeRel", "Debug")
_DISTRIBUTIONS = {"tvm_ffi": "apache-tvm-ffi", "tvm_tirx": "apache-tvm-tirx", "tvm": "apache-tvm"}


def split_package(library: str) -> tuple[str, str] | None:
    """The two parts of ``PACKAGE:NAME``, or None for a path."""
    package, colon, name = library.partition(":")
    is_path = "/" in name or "\\" in name or os.path.splitdrive(library)[0]
    if colon and name and not is_path and all(map(str.isidentifier, package.split("."))):
        return package, name
    return None


def package_folders(package: str) -> list[str]:
    """Where an installed package lies, found without importing it or its parents."""
    top, *children = package.split(".")
    for finder in sys.meta_path:
        spec = finder.find_spec(top, None) if hasattr(finder, "find_spec") else None
        if spec is not None:
            return [os.path.join(root, *children) for root in spec.submodule_search_locations or ()]
    return []


def locate(library: str | os.PathLike[str], base: str | None = None) -> str:
    """The file of a path or of ``PACKAGE:NAME``; FileNotFoundError says where it looked.

    Generated bindings give their folder as ``base``: their paths are relative to it, and an
    installed package may carry the library beside them instead. Their path may be that of
    another platform's build.
    """
    library = os.fspath(library)
    tried = []
    for path in _candidates(library, base):
        if os.path.isfile(path):
            return os.path.abspath(path)
        tried.append(os.path.normpath(path))
    remedy = "build it or correct the path"
    if parts := split_package(library):
        package = parts[0]
        remedy = f"install the package that provides {package!r}"
        if package in _DISTRIBUTIONS:
            remedy = f"run `pip install {_DISTRIBUTIONS[package]}`"
    looked = f"looked for {', '.join(dict.fromkeys(tried))}" if tried else "its package is absent"
    raise FileNotFoundError(
        f"cannot find the library {library} ({looked}); "
        f"{remedy}, or name its folder in {SEARCH_PATH_VARIABLE}"
    )


def builds_of(path: str) -> list[str]:
    """Where this platform's build puts the library that some platform's build put at `path`."""
    folder, name = os.path.split(path)
    names = library_file_names(name) if library_stem(name) else [name]
    folders = [folder]
    # Visual Studio and Xcode add a folder for the configuration.
    if names != [name] and os.path.basename(folder) in _CONFIGURATIONS:
        folders.append(os.path.dirname(folder))
    elif names != [name]:
        folders += [os.path.join(folder, each) for each in _CONFIGURATIONS]
    return [os.path.join(folder, name) for name in names for folder in folders]


def _halves_of(folder: str) -> list[str]:
    """A package's folder and its twins: an editable install keeps what it has built elsewhere."""
    halves, parts = [folder], folder.split(os.sep)
    for depth in range(1, len(parts)):
        for end in range(depth + 1, len(parts) + 1):
            package = sys.modules.get(".".join(parts[depth:end]))
            roots = [os.path.abspath(root) for root in getattr(package, "__path__", ())]
            if os.sep.join(parts[:end]) in roots:
                halves += [os.path.join(root, *parts[end:]) for root in roots]
    return list(dict.fromkeys(halves))


def _candidates(library: str, base: str | None) -> Iterator[str]:
    parts = split_package(library)
    if parts is None and base is None:
        yield library  # a caller's own path means that very file
        if os.path.dirname(library):
            return
    name = parts[1] if parts else os.path.basename(library)
    names = library_file_names(name) if parts or (base and library_stem(name)) else [name]
    for folder in filter(None, os.environ.get(SEARCH_PATH_VARIABLE, "").split(os.pathsep)):
        yield from (os.path.join(folder, name) for name in names)
    roots = []
    if parts:
        roots = package_folders(parts[0])
    elif base is not None:
        yield from builds_of(os.path.join(base, library))
        roots = _halves_of(base)
    for root in roots:
        yield from (os.path.join(root, sub, name) for sub in ("lib", "", "bin") for name in names)
    for root in roots:
        is_package = parts or os.path.isfile(os.path.join(root, "__init__.py"))
        for folder, _, files in sorted(os.walk(root)) if is_package else ():
            yield from (os.path.join(folder, name) for name in names if name in files)
