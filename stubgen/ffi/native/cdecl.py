"""What the declarations of a ``c/`` block need beyond ctypes, as the run time's own use it.

Here a call or an assignment is plain ctypes, and runs no Python code. Users get `checked`.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import Any, NoReturn

CFUNCTYPE = ctypes.CFUNCTYPE
Structure = ctypes.Structure
Union = ctypes.Union


class MissingSymbolError(AttributeError):
    """The header declares a function that the library does not define."""


class CLibrary:
    """The functions of a header, in the library that ``load`` returns on first use."""

    _variadic_: tuple[str, ...] | None = None
    """The functions that take more arguments than they declare. None if that is not known."""

    def __init__(self, load: Callable[[], ctypes.CDLL]) -> None:
        self._load_ = load
        self._library_: ctypes.CDLL | None = None


class Prototype:
    """A C function, bound on first access. ``types`` gives its result and then its parameters."""

    def __init__(self, types: Callable[[], tuple[Any, ...]], symbol: str | None = None) -> None:
        self._types = types
        self._symbol = symbol

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: CLibrary | None, owner: type | None = None) -> Any:
        if instance is None:
            return self
        if instance._library_ is None:
            instance._library_ = instance._load_()
        library, symbol = instance._library_, self._symbol or self._name
        try:
            function = library[symbol]  # unlike an attribute, an item is shared with nobody
        except AttributeError:
            raise MissingSymbolError(
                f"{library._name} does not define {symbol}; "
                "use a version of the library that is as new as its header"
            ) from None
        function = self._typed(function, instance)
        vars(instance)[self._name] = function  # later reads no longer reach this descriptor
        return function

    def _typed(self, function: Any, owner: CLibrary) -> Any:
        function.restype, *function.argtypes = self._types()
        return function


def const(pointer: Any, text: bool = False) -> Any:
    """A pointer to what C only reads."""
    return pointer


def handle(incomplete: str) -> Any:
    """A pointer to a struct that the header names and does not define."""
    return ctypes.c_void_p


class Unsupported:
    """A C function that ctypes would call wrongly."""

    def __init__(self, reason: str) -> None:
        self._reason = reason

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __call__(self, *args: object) -> NoReturn:
        raise NotImplementedError(
            f"{self._name} {self._reason}; call it through a C function that takes a pointer"
        )


class Bits:
    """A little-endian bit-field. Those of ctypes are not always where the compiler puts them."""

    def __init__(self, offset: int, width: int, signed: bool = False) -> None:
        self.start = offset // 8
        self._bytes = slice(self.start, (offset + width + 7) // 8)
        self._shift = offset % 8
        self._mask = (1 << width) - 1
        self._lowest = -(1 << (width - 1)) if signed else 0

    def __get__(self, record: ctypes.Structure | ctypes.Union | None, owner: object = None) -> Any:
        if record is None:
            return self
        value = int.from_bytes(self._storage(record), "little") >> self._shift
        return ((value - self._lowest) & self._mask) + self._lowest

    def __set__(self, record: ctypes.Structure | ctypes.Union, value: int) -> None:
        highest = self._lowest + self._mask
        if not self._lowest <= value <= highest:
            raise OverflowError(f"this bit-field holds {self._lowest} to {highest}, not {value}")
        storage = self._storage(record)
        others = int.from_bytes(storage, "little") & ~(self._mask << self._shift)
        storage[:] = (others | (value & self._mask) << self._shift).to_bytes(len(storage), "little")

    def _storage(self, record: ctypes.Structure | ctypes.Union) -> memoryview:
        return memoryview(record).cast("B")[self._bytes]
