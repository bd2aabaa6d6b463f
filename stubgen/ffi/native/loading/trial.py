"""Loading a library in a child process first, to see whether that aborts.

The child is a new interpreter, because forking a process that has threads is not safe. It loads
the libraries that this process has loaded, registers stand-ins for any other names that are
registered here, and then loads the library in question.
"""

from __future__ import annotations

import ast
import ctypes
import os
import sys
from contextlib import suppress

from .. import abi, platform
from ..core import api, open_core
from ..errors import check
from ..memory import byte_array, text_at
from ..raw_calls import core_handle, find_global, global_names, type_keys

_READY, _SURVIVED = "[ready]", "[survived]"
_LAST_WORDS = ("terminat", "Error: ", "cannot start")  # of C++, of TVM FFI and of our child
# This copy of the run time, under its folder's name: its parents may be a library's whole package.
_ROOT, _NAME = os.path.split(os.path.abspath(os.path.join(__file__, "../../..")))
_CHILD = (
    "import sys; sys.path.insert(0, sys.argv[1]); "
    f"from {_NAME}.native.loading import trial; trial.main()"
)


def trial_load_in_child(path: str, loaded: list[str]) -> str | None:
    """What the child printed if loading `path` after the libraries `loaded` killed it, else None."""
    if not sys.executable or getattr(sys, "frozen", False):
        return None  # this program has no interpreter to start
    import subprocess  # few programs get here, and it would add a tenth to each one's start

    request = open_core()._name, loaded, global_names(), _lineages(), path
    try:
        child = subprocess.run(
            [sys.executable, "-S", "-P", "-c", _CHILD, _ROOT],
            input=ascii(request).encode(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**os.environ, "STUBGEN_PURE": "1"},
            check=False,
        )
    except (FileNotFoundError, PermissionError):
        return None
    # A program that ignores SIGCHLD gets no exit status, so only the output can tell.
    _, ready, output = child.stdout.decode(errors="replace").partition(_READY)
    if not ready or _SURVIVED in output:
        return None
    output = output.replace("\r", "")
    if child.returncode >= 0 and not any(words in output for words in _LAST_WORDS):
        return f"it exited with status {child.returncode}"
    return output.strip() or f"signal {-child.returncode}"


def _lineages() -> list[list[str]]:
    """For each type that has been described, the keys of its ancestors and its own."""
    lineages, tag = [], ctypes.c_int32()
    for key in type_keys():
        check(api.TVMFFITypeKeyToIndex(byte_array(key), tag))
        info = api.TVMFFIGetTypeInfo(tag).contents
        if info.type_depth and info.metadata and info.metadata.contents.total_size:
            ancestors = [parent.contents for parent in info.type_ancestors[: info.type_depth]]
            lineages.append([*(text_at(ctypes.addressof(a.type_key)) for a in ancestors), key])
    return lineages


def main() -> None:
    """The child."""
    core, loaded, functions, lineages, path = ast.literal_eval(sys.stdin.read())
    platform.suppress_core_dumps()
    platform.open_library(core)
    open_core()
    for library in loaded:
        _try_to_load(library, loaded)
    for name in functions:
        if not find_global(name):
            api.TVMFFIFunctionSetGlobal(byte_array(name), core_handle("ffi.Array"), False)
    for lineage in lineages:
        _describe_type(lineage)
    os.write(1, _READY.encode())
    _try_to_load(path, loaded)
    os.write(1, _SURVIVED.encode())
    os._exit(0)  # the libraries' destructors are not on trial


def _try_to_load(path: str, others: list[str]) -> None:
    """An error that can be caught is left for the parent to meet."""
    try:
        platform.open_library(path)
    except OSError as error:
        if platform.is_failed_start(error):
            os.write(1, f"\nit cannot start: {error}".encode(errors="replace"))
            os._exit(1)
        for other in filter(platform.loaded_path, others):
            platform.make_global(other)
        with suppress(OSError):
            platform.open_library(path)


def _describe_type(lineage: list[str]) -> None:
    """Register a type, given its ancestors' keys and its own, unless a library has."""
    tag = abi.kTVMFFIObject
    for depth, key in enumerate(lineage[1:], start=1):
        tag = api.TVMFFITypeGetOrAllocIndex(byte_array(key), -1, depth, 0, True, tag)
    if not api.TVMFFIGetTypeInfo(tag).contents.metadata:
        size = ctypes.sizeof(abi.TVMFFIObject)
        api.TVMFFITypeRegisterMetadata(tag, abi.TVMFFITypeMetadata(total_size=size))
