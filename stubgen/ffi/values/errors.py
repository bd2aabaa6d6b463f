"""Errors, as they cross between native code and Python."""

from __future__ import annotations

import builtins
import ctypes
from collections.abc import Callable
from itertools import takewhile

from .. import abi
from ..core import api, as_pointer, hot
from .memory import (
    HEADER_SIZE,
    byte_array,
    header_at,
    new_result,
    pointer_at,
    python_object_in,
    text_at,
    unpack_cell,
)

_CELL = abi.TVMFFIErrorCell


class Error(RuntimeError):
    """A native error whose kind, such as ``InternalError``, is no Python exception."""

    def __init__(self, message: str = "", kind: str = "RuntimeError") -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.native_backtrace = ""

    def __str__(self) -> str:
        return self.message if self.kind == "RuntimeError" else f"{self.kind}: {self.message}"


class NotRegisteredError(LookupError, ValueError):
    """The loaded libraries have no such function or type."""


class _IntegerTooLarge(OverflowError, TypeError):
    """The library calls this a TypeError, and Python an OverflowError."""


class StaleBindingsWarning(UserWarning):
    """A type's layout in the library is not the one that its binding was generated from."""


def check(status: int) -> None:
    """Raise the error of a C API call that failed."""
    if status:
        raise take_raised()


def new_handle(function: Callable[..., int], *args: object) -> int:
    """The owned handle that a C API function gives through its last parameter."""
    out = ctypes.c_void_p()
    check(function(*args, out))
    assert out.value
    return out.value


def take_raised() -> BaseException:
    """Take the error that a failed call left on this thread."""
    out = new_result()
    hot.take_error(out)
    handle = unpack_cell(out)[0]
    if not handle:
        return Error("a native function failed without saying why")
    try:
        return to_exception(handle)
    finally:
        hot.release(as_pointer(handle))


def to_exception(handle: int) -> BaseException:
    """The Python exception for a native error: the original one if Python raised it."""
    cell = handle + HEADER_SIZE
    context = pointer_at(cell + _CELL.extra_context.offset)
    if context and header_at(context)[1] == abi.kTVMFFIOpaquePyObject:
        original = python_object_in(context)
        if isinstance(original, BaseException):
            return original
    error = _instantiate(text_at(cell + _CELL.kind.offset), text_at(cell + _CELL.message.offset))
    backtrace = text_at(cell + _CELL.backtrace.offset)
    vars(error)["native_backtrace"] = backtrace
    native_frames = takewhile(lambda line: not _is_call_path(line), backtrace.splitlines())
    if frames := "\n".join(reversed(list(native_frames))):
        error.add_note(f"Native backtrace (most recent call last):\n{frames}")
    if cause := pointer_at(cell + _CELL.cause_chain.offset):
        error.__cause__ = to_exception(cause)
    return error


def _is_call_path(frame: str) -> bool:
    """Whether a frame belongs to our way into the library, which tells the user nothing."""
    return frame.endswith(" in ffi_call") or "ffi/engine/accelerator/" in frame


def _instantiate(kind: str, message: str) -> BaseException:
    if message == "std::bad_alloc":
        return MemoryError("native code is out of memory")
    if kind == "TypeError" and message.endswith("`int` but got `ffi.BigInt`"):
        return _IntegerTooLarge(message)
    cls = getattr(builtins, kind, None)
    if isinstance(cls, type) and issubclass(cls, Exception | KeyboardInterrupt):
        try:
            return cls(message)
        except TypeError:
            pass  # UnicodeDecodeError and its like want more than a message
    return Error(message, kind)


def new_error(exception: BaseException, carrier: int) -> int:
    """An owned native error for an exception.

    `carrier` is an opaque object that holds the exception, so that it comes back as itself.
    """
    if isinstance(exception, Error):
        kind, message = exception.kind, exception.message
    else:
        # The nearest built-in class is a kind that C++ and other bindings know.
        kind = next(c.__name__ for c in type(exception).__mro__ if c.__module__ == "builtins")
        try:
            message = str(exception)
        except Exception:  # noqa: BLE001
            message = type(exception).__name__
    frames = []
    traceback = exception.__traceback__
    while traceback:
        code = traceback.tb_frame.f_code
        frames.append(
            f'  File "{code.co_filename}", line {traceback.tb_lineno}, in {code.co_name}\n'
        )
        traceback = traceback.tb_next
    texts = (kind, message, "".join(reversed(frames)))
    arrays = [byte_array(text.encode("utf-8", "backslashreplace")) for text in texts]
    return new_handle(api.TVMFFIErrorCreateWithCauseAndExtraContext, *arrays, None, carrier)
