"""Spotting a library that was compiled for a newer libtvm_ffi than the one that is loaded."""

from __future__ import annotations

import functools

from ..core import open_core, too_old_for
from ..platform import LibraryFile
from ..values.functions import find_global

_ADDED_SYMBOLS = {"TVMFFIBigIntFromByteArray": "0.1.14", "TVMFFIGetCustomAllocator": "0.1.13"}
# Since 0.1.11, registering a type asks for this function. Where it is missing, that aborts.
_ADDED_FUNCTION = "ffi._RegisterFFIInit"


@functools.cache
def _absent_symbols() -> list[str]:
    return [symbol for symbol in _ADDED_SYMBOLS if not hasattr(open_core(), symbol)]


def _needed_release(file: LibraryFile) -> str | None:
    for symbol in filter(file.mentions, _absent_symbols()):
        return _ADDED_SYMBOLS[symbol]
    if file.mentions("TVMFFITypeRegisterMetadata") and not find_global(_ADDED_FUNCTION):
        import mmap  # only 0.1.10 comes this far

        with (
            open(file.path, "rb") as opened,
            mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as content,
        ):
            return "0.1.11" if content.find(_ADDED_FUNCTION.encode()) >= 0 else None
    return None


def check_core_is_new_enough(family: list[LibraryFile]) -> None:
    """Raise OSError if one of these libraries needs what the loaded libtvm_ffi lacks."""
    for file in family if _absent_symbols() else ():
        if release := _needed_release(file):
            raise OSError(
                f"cannot load {file.path}: {too_old_for('it', release)}, "
                "or compile it with the headers of the older release"
            )
