"""What a frozen program needs, and PyInstaller cannot see: libraries, and modules loaded later."""

from __future__ import annotations

import ast
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from stubgen.ffi.native.locate import locate, package_folders, split_package
from stubgen.ffi.native.platform import library_stem

_RUN_TIME = "stubgen.ffi"
_LOADERS = ("library", "with_plugin", "load_library", "load_module")


def hook(api: Any) -> None:
    api.add_imports(f"{_RUN_TIME}.engine._accelerator")
    api.add_binaries([(locate("tvm_ffi:tvm_ffi"), "tvm_ffi/lib")])
    for user in api.module_graph.get_code_using(_RUN_TIME):
        if user.startswith("stubgen.") and not user.startswith("stubgen.generated"):
            continue
        # A script or a plain module has no folder of its own.
        file = Path(api.module_graph.find_node(user).filename)
        folder = os.path.join("", *user.split(".")[: None if file.stem == "__init__" else -1])
        api.add_binaries([*_libraries_named_in(file, folder)])
        for root in package_folders(user) if file.stem == "__init__" else ():
            _add_package(api, user, Path(root))


def _add_package(api: Any, name: str, root: Path) -> None:
    """The bindings import the module of a class only when a result needs it."""
    for file in sorted(root.rglob("*")):
        parts = (*name.split("."), *file.parent.relative_to(root).parts)
        if file.suffix == ".py" and b"-stubgen(begin)" in file.read_bytes():
            api.add_imports(".".join((*parts, file.stem)).removesuffix(".__init__"))
            api.add_binaries([*_libraries_named_in(file, os.path.join(*parts))])
        elif library_stem(file.name) and "." not in str(library_stem(file.name)):  # no extension
            api.add_binaries([(str(file), os.path.join(*parts))])


def _libraries_named_in(file: Path, folder: str) -> Iterator[tuple[str, str]]:
    """Each library that the file loads by a literal name, with the folder to put it in."""
    for node in ast.walk(ast.parse(file.read_bytes())) if file.suffix == ".py" else ():
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in _LOADERS:
            for name in (each.value for each in node.args if isinstance(each, ast.Constant)):
                parts = split_package(str(name))
                home = parts[0].replace(".", os.sep) if parts else folder
                with suppress(FileNotFoundError):  # the program says so, if it needs the library
                    yield locate(str(name), str(file.parent)), os.path.join(home, "lib")
