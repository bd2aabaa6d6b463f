"""From a library's name to its file."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator

from .platform import library_file_names

SEARCH_PATH_VARIABLE = "STUBGEN_LIBRARY_PATH"

_DISTRIBUTIONS = {"tvm_ffi": "apache-tvm-ffi", "tvm_tirx": "apache-tvm-tirx", "tvm": "apache-tvm"}


def split_package(library: str) -> tuple[str, str] | None:
    """The two parts of ``PACKAGE:NAME``, or None for a path."""
    package, colon, name = library.partition(":")
    if colon and name and "/" not in name and all(map(str.isidentifier, package.split("."))):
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
    installed package may carry the library beside them instead.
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


def _candidates(library: str, base: str | None) -> Iterator[str]:
    parts = split_package(library)
    if parts is None and base is None:
        yield library  # a caller's own path means that very file
        if os.path.dirname(library):
            return
    names = library_file_names(parts[1]) if parts else [os.path.basename(library)]
    for folder in filter(None, os.environ.get(SEARCH_PATH_VARIABLE, "").split(os.pathsep)):
        yield from (os.path.join(folder, name) for name in names)
    roots = []
    if parts:
        roots = package_folders(parts[0])
    elif base is not None:
        yield os.path.join(base, library)
        roots = [base]
    for root in roots:
        yield from (os.path.join(root, sub, name) for sub in ("lib", "") for name in names)
    for root in roots if parts else ():
        for folder, _, files in sorted(os.walk(root)):
            yield from (os.path.join(folder, name) for name in names if name in files)
