"""A C library, like `ctypes.CDLL`, that is unloaded when nothing refers to it any more."""

from __future__ import annotations

import ctypes
import os
from typing import TYPE_CHECKING, Any, NoReturn, Self

from ..ffi.modules.mapping import Mapping, open_mapping

if TYPE_CHECKING:
    from _ctypes import CFuncPtr
else:
    CFuncPtr = ctypes._CFuncPtr


class CFunction(CFuncPtr):
    """A ctypes function that keeps its library loaded. Set `argtypes` and `restype` as usual."""

    _flags_ = ctypes.CDLL._func_flags_
    _restype_ = ctypes.c_int
    __name__: str
    _mapping: Mapping


class SharedLibrary:
    """A path or ``PACKAGE:NAME``, whose functions come by item or by attribute.

    All who open one file share its code and data. Each has its own function objects, and
    closes only its own reference.

    A bare file name means the current folder and then ``STUBGEN_LIBRARY_PATH``, but not the
    system's folders. Without ``-fno-gnu-unique``, rebuilt C++ runs on its first build's static
    variables, and loading it gives a RuntimeWarning.
    """

    # Mangled names leave every ordinary one to the library's functions.
    __opened: tuple[Mapping, dict[str, CFunction]] | None = None
    __path = "the library"

    def __init__(self, path: str | os.PathLike[str]) -> None:
        mapping = open_mapping(path)
        self.__path = mapping.path
        self.__opened = mapping, {}

    def __getitem__(self, symbol: str) -> CFunction:
        if (opened := self.__opened) is None:
            raise ValueError(f"{self.__path} has been closed; open it again")
        mapping, cache = opened
        if symbol in cache:
            return cache[symbol]
        if symbol not in mapping.functions:
            raise mapping.missing(symbol, mapping.functions)
        # By address: one that ctypes looks up by name refers to itself, which is a cycle.
        function = CFunction(mapping.address(symbol))
        function.__name__, function._mapping = symbol, mapping
        return cache.setdefault(symbol, function)

    def __getattr__(self, symbol: str) -> CFunction:
        if symbol.startswith("__") and symbol.endswith("__"):
            raise AttributeError(symbol)
        return self[symbol]

    def __contains__(self, symbol: object) -> bool:
        opened = self.__opened
        return opened is not None and symbol in opened[0].functions

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        """Give up this reference. Functions that are still held keep working."""
        self.__opened = None

    def __reduce__(self) -> NoReturn:
        raise TypeError("a SharedLibrary cannot be pickled or copied; pass its path instead")

    def __repr__(self) -> str:
        return f"<{'' if self.__opened else 'closed '}SharedLibrary {self.__path}>"

    __iter__: Any = None  # or `__getitem__` would be tried with numbers
