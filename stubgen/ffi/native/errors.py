"""Errors, as they cross between native code and Python."""

from __future__ import annotations

import builtins
import ctypes
import functools
import struct
import sys
from collections.abc import Callable
from typing import Any, TypeVar, overload

from . import abi, upstream_forms
from .core import api, api_without_gil
from .memory import (
    HEADER_SIZE,
    MEMORY,
    byte_array,
    header_at,
    pointer_at,
    python_object_in,
    text_at,
)
from .shared_errors import share_with_upstream

_E = TypeVar("_E", bound=type[BaseException])

# TVMFFIErrorCell: the kind, the message, the backtrace, a function, the cause and the context.
_unpack_error = struct.Struct("PNPNPNPPP").unpack_from

_classes: dict[str, type[BaseException]] = {}
_kinds: dict[type, str] = {}
# Not SystemExit: a library's error must not end the program in silence.
_BUILT_IN: dict[str, type[BaseException]] = {
    name: cls
    for name, cls in vars(builtins).items()
    if isinstance(cls, type) and issubclass(cls, Exception | KeyboardInterrupt)
}
_NOTHING: dict[Any, Any] = {}


class Error(RuntimeError):
    """A native error whose kind, such as ``InternalError``, is no Python exception."""

    def __init__(self, message: str = "", kind: str = "RuntimeError") -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.native_backtrace = ""

    def __str__(self) -> str:
        return self.message if self.kind == "RuntimeError" else f"{self.kind}: {self.message}"


class _PlainError(Error):
    """For code that was written for upstream, which raises a RuntimeError for an unknown kind."""

    def __str__(self) -> str:
        return self.message

    def __reduce__(self) -> tuple[Any, ...]:
        return RuntimeError, self.args


_PlainError.__name__ = "RuntimeError"


class NotRegisteredError(LookupError, ValueError):
    """The loaded libraries have no such function or type."""


class MissingFunctionError(AttributeError, KeyError):
    """A library or module has no function of the name that was asked for."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would quote it


class OutOfRange(OverflowError, TypeError):
    """The library calls this a TypeError, and Python an OverflowError."""

    def __reduce__(self) -> tuple[Any, ...]:
        return OverflowError, self.args


class StaleBindingsWarning(UserWarning):
    """A type's layout in the library is not the one that its binding was generated from."""


@overload
def register_error(name_or_cls: _E) -> _E: ...
@overload
def register_error(name_or_cls: str | None = None) -> Callable[[_E], _E]: ...
@overload
def register_error(name_or_cls: str | None = ..., cls: _E = ...) -> _E: ...
def register_error(name_or_cls: Any = None, cls: Any = None) -> Any:
    """Raise native errors of a kind as `cls`, and give native code that kind for `cls`.

    The kind is the class's name unless one is given. Without a class, this is a decorator.

    The class is called with the message; if that fails, the exception is an `Error`. It is
    registered with an imported ``tvm_ffi`` too, whose classes in turn hold here.
    """
    if isinstance(name_or_cls, type) and cls is None:
        name_or_cls, cls = None, name_or_cls
    if not isinstance(name_or_cls, str | None):
        raise TypeError(f"an error's kind is a str, not {name_or_cls!r}; give the kind first")
    if cls is None:
        return lambda decorated: register_error(name_or_cls, decorated)
    if not (isinstance(cls, type) and issubclass(cls, BaseException)):
        raise TypeError(f"{cls!r} cannot be raised; register a subclass of Exception")
    kind = name_or_cls or cls.__name__
    _classes[kind], _kinds[cls] = cls, kind
    share_with_upstream(kind, cls)
    return cls


def _upstream_table(name: str) -> dict[Any, Any]:
    """One of the tables of upstream's `register_error`, if the program has imported it."""
    core = sys.modules.get("tvm_ffi.core")
    return getattr(core, name, _NOTHING) if core else _NOTHING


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
    out = ctypes.c_void_p()
    api.TVMFFIErrorMoveFromRaised(out)
    if not (handle := out.value):
        return Error("a native function failed without saying why")
    try:
        return to_exception(handle)
    finally:
        api_without_gil.TVMFFIObjectDecRef(handle)


def to_exception(handle: int) -> BaseException:
    """The Python exception for a native error: the original one if Python raised it."""
    kind, kind_size, text, size, trace, trace_size, _, cause, context = _unpack_error(
        MEMORY, handle + HEADER_SIZE
    )
    if context and (original := _carried_by(context)) is not None:
        if isinstance(original, ctypes.ArgumentError) and "RecursionError" in str(original):
            return RecursionError("maximum recursion depth exceeded")  # ctypes had wrapped it
        return original
    error = _instantiate(
        str(MEMORY[kind : kind + kind_size], "utf-8", "surrogateescape"),
        str(MEMORY[text : text + size], "utf-8", "surrogateescape"),
    )
    backtrace = str(MEMORY[trace : trace + trace_size], "utf-8", "surrogateescape")
    vars(error)["native_backtrace"] = backtrace
    frames = []
    for frame in backtrace.splitlines():
        if frame.endswith(" in ffi_call") or "ffi/engine/accelerator/" in frame:
            break  # the rest is our way into the library, which tells the user nothing
        frames.append(frame)
    if frames:
        error.add_note("Native backtrace (most recent call last):\n" + "\n".join(frames[::-1]))
    if cause:
        error.__cause__ = to_exception(cause)
    return error


def _carried_by(context: int) -> BaseException | None:
    """The Python exception in an error's context, below any contexts that were put over it."""
    while context:
        tag = header_at(context)[1]
        if tag == abi.kTVMFFIOpaquePyObject:
            held = python_object_in(context)
            return _behind_upstream(held) if isinstance(held, BaseException) else None
        offset = _earlier_context_offset(tag)
        context = offset and pointer_at(context + offset)
    return None


@functools.cache
def _earlier_context_offset(tag: int) -> int:
    """A traversal replaces an error's context with its own, which points to the earlier one."""
    info = api.TVMFFIGetTypeInfo(tag).contents
    if text_at(ctypes.addressof(info.type_key)) == "ffi.VisitErrorContext":
        for field in info.fields[: info.num_fields]:
            if text_at(ctypes.addressof(field.name)) == "prev_error_context":
                return int(field.offset)
    return 0


def _upstreams_error(exception: BaseException) -> int:
    """The native error for which upstream made this exception, or 0."""
    error = vars(exception).get("__tvm_ffi_error__")
    return 0 if error is None else int(error.__chandle__())


def _behind_upstream(exception: BaseException) -> BaseException:
    """Upstream's calls raise a likeness of what our callback raised. This gives the real one."""
    handle = _upstreams_error(exception)
    original = _carried_by(_unpack_error(MEMORY, handle + HEADER_SIZE)[-1]) if handle else None
    return exception if original is None else original


def _instantiate(kind: str, message: str) -> BaseException:
    if message == "std::bad_alloc":
        return MemoryError("native code is out of memory")
    if kind == "TypeError" and message.endswith("`int` but got `ffi.BigInt`"):
        return OutOfRange(message)
    cls = (
        _classes.get(kind) or _upstream_table("ERROR_NAME_TO_TYPE").get(kind) or _BUILT_IN.get(kind)
    )
    if cls is None:
        return (_PlainError if upstream_forms.PACKAGES else Error)(message, kind)
    try:
        error: BaseException = cls(message)
    except Exception:  # noqa: BLE001
        return Error(message, kind)  # UnicodeDecodeError and its like want more than a message
    if isinstance(error, Error):
        error.kind = kind
    return error


def _kind_of(exception: BaseException) -> str:
    """The kind of the nearest class that is registered or built in: C++ may know that one."""
    if handle := _upstreams_error(exception):
        return text_at(handle + HEADER_SIZE)
    upstream = _upstream_table("ERROR_TYPE_TO_NAME")
    if isinstance(exception, Error) and getattr(exception, "kind", "") not in ("", "RuntimeError"):
        return exception.kind
    kinds = (
        _kinds.get(cls) or upstream.get(cls) or (cls.__module__ == "builtins" and cls.__name__)
        for cls in type(exception).__mro__
    )
    return str(next(filter(None, kinds)))


def new_error(exception: BaseException, carrier: int) -> int:
    """An owned native error for an exception.

    `carrier` is an opaque object that holds the exception, so that it comes back as itself.
    """
    try:
        message = exception.message if isinstance(exception, Error) else str(exception)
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
    texts = (_kind_of(exception), message, "".join(reversed(frames)))
    arrays = [byte_array(text.encode("utf-8", "backslashreplace")) for text in texts]
    return new_handle(api.TVMFFIErrorCreateWithCauseAndExtraContext, *arrays, None, carrier)
