"""Spotting a library that was compiled for a newer libtvm_ffi than the one that is loaded."""

from __future__ import annotations

import functools
import mmap

from ..core import api, open_core, too_old_for
from ..memory import byte_array
from ..platform import LibraryFile
from ..raw_calls import find_global

_ADDED_SYMBOLS = {"TVMFFIBigIntFromByteArray": "0.1.14", "TVMFFIGetCustomAllocator": "0.1.13"}
_REGISTER_TYPE = "TVMFFITypeRegisterMetadata"


@functools.cache
def _absent_symbols() -> list[str]:
    return [symbol for symbol in _ADDED_SYMBOLS if not hasattr(open_core(), symbol)]


@functools.cache
def _absent_names() -> dict[bytes, str]:
    """What newer headers look up by name to register a type. Where it is missing, that aborts."""
    absent = {}
    if not api.TVMFFIGetTypeAttrColumn(byte_array("__ffi_enum__")):
        absent[b"__ffi_enum__\0"] = "0.1.13"
    if not find_global("ffi._RegisterFFIInit"):
        absent[b"ffi._RegisterFFIInit"] = "0.1.11"
    return absent


def _needed_release(file: LibraryFile) -> str | None:
    for symbol in filter(file.mentions, _absent_symbols()):
        return _ADDED_SYMBOLS[symbol]
    if not (file.mentions(_REGISTER_TYPE) and _absent_names()):
        return None
    with open(file.path, "rb") as opened:
        content = mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)
    with content:
        return next((r for name, r in _absent_names().items() if content.find(name) >= 0), None)


def check_core_is_new_enough(family: list[LibraryFile]) -> None:
    """Raise OSError if one of these libraries needs what the loaded libtvm_ffi lacks."""
    for file in family:
        # A plain library must not make libtvm_ffi load.
        is_concerned = any(map(file.mentions, (_REGISTER_TYPE, *_ADDED_SYMBOLS)))
        if is_concerned and _absent_symbols() and (release := _needed_release(file)):
            raise OSError(
                f"cannot load {file.path}: {too_old_for('it', release)}, "
                "or compile it with the headers of the older release"
            )
