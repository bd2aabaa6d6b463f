"""What the declarations of a ``c/`` block need beyond ctypes."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import Any, NoReturn


class MissingSymbolError(AttributeError):
    """The header declares a function that the library does not define."""


class CLibrary:
    """The functions of a header, in the library that ``load`` returns on first use.

    With ``plain``, parameters take only what ctypes itself allows, so a call runs no Python code.
    """

    def __init__(self, load: Callable[[], ctypes.CDLL], *, plain: bool = False) -> None:
        self._load_, self._plain_ = load, plain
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
        function.restype, *parameters = self._types()
        function.argtypes = parameters if instance._plain_ else [*map(_as_parameter, parameters)]
        vars(instance)[self._name] = function  # later reads no longer reach this descriptor
        return function


def const(pointer: Any) -> Any:
    """A parameter that points to bytes which C only reads. It also takes any contiguous buffer."""
    return _accepting(pointer, _readable)


def _as_parameter(ctype: Any) -> Any:
    """The type, made to take what a C caller could pass and ctypes refuses."""
    if ctype in _subclasses.values():
        return ctype
    if hasattr(ctype, "_restype_"):
        return _accepting(ctype, _no_function)
    if ctype is ctypes.c_char_p:
        return _accepting(ctype, _terminated)
    if getattr(ctype, "_type_", None) in (ctypes.c_char, ctypes.c_byte, ctypes.c_ubyte):
        return _accepting(ctype, _writable)
    return ctype


_subclasses: dict[tuple[type, object], type] = {}


def _accepting(ctype: Any, convert: Callable[[Any], object]) -> type:
    """A subclass of `ctype`, which gives `convert` the arguments that `ctype` refuses."""

    def from_param(value: object) -> object:
        try:
            return ctype.from_param(value)
        except TypeError:
            return value if isinstance(value, ctypes.c_void_p) else convert(value)

    if (ctype, convert) not in _subclasses:
        names = ("_type_", "_flags_", "_restype_", "_argtypes_")  # ctypes wants these repeated
        body = {name: getattr(ctype, name) for name in names if hasattr(ctype, name)}
        body["from_param"] = staticmethod(from_param)
        _subclasses[ctype, convert] = type(ctype)(ctype.__name__, (ctype,), body)
    return _subclasses[ctype, convert]


def _no_function(value: object) -> None:
    if value is not None:
        raise TypeError(
            f"expected None or a C function, not {type(value).__name__}; make one with the "
            "parameter's type from `argtypes`, and keep it for as long as C may call it"
        )


def _view(value: Any) -> memoryview:
    try:
        view = memoryview(value)
    except TypeError:
        view = None
    # A number or a pointer is a buffer too, with no dimensions, but its own bytes are not meant.
    if view is None or not view.ndim:
        raise TypeError(
            f"expected bytes, a buffer or a pointer to bytes, not {type(value).__name__}"
        )
    if not view.c_contiguous:
        raise TypeError("this buffer is not contiguous; pass a contiguous copy")
    return view


def _readable(value: Any) -> object:
    if isinstance(value, bytes | ctypes.c_char_p):
        return value
    view = _view(value)
    # ctypes gives no address of a read-only buffer. It is the first member of a Py_buffer.
    description = (ctypes.c_void_p * 16)()
    ctypes.pythonapi["PyObject_GetBuffer"](ctypes.py_object(view), description, 0)
    pointer = ctypes.c_void_p(description[0])
    ctypes.pythonapi["PyBuffer_Release"](description)
    vars(pointer)["view"] = view  # keeps the memory in place during the call
    return pointer


def _writable(value: Any) -> object:
    view = _view(value)
    if view.readonly:
        raise TypeError("C may write here, and this buffer is read-only; pass a bytearray")
    return _readable(view)


def _terminated(value: Any) -> object:
    """C may read on to a NUL, which a bytearray has after its end and a copy gets."""
    return _readable(value) if isinstance(value, bytearray) else _view(value).tobytes()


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
        self._bytes = slice(offset // 8, (offset + width + 7) // 8)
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
