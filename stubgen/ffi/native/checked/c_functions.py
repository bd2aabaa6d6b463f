"""ctypes functions that check their arguments, and callbacks whose errors reach the caller."""

from __future__ import annotations

import ctypes
import functools
import sys
import threading
from collections.abc import Callable
from typing import Any

from .. import cdecl
from . import parameters
from .parameters import Address, Converter, Declared


class _Thread(threading.local):
    errors: list[BaseException] | None = None  # of the callbacks of the innermost running call


_thread = _Thread()


class _Checked:
    """Mixed into a class of ctypes functions.

    The checks are not in `from_param`, because ctypes turns all errors there into ArgumentError.
    """

    _result: Declared
    _converters: tuple[Converter, ...]
    _variadic: bool

    def __new__(cls, *source: Any) -> Any:
        if source and callable(source[0]):
            source = (_callback(cls._result.ctype, source[0]), *source[1:])
        return super().__new__(cls, *source)

    def __call__(self: Any, *args: Any) -> Any:
        if not self:
            raise ValueError("this function pointer is NULL; test it before the call")
        # Whoever assigns `argtypes` has taken over.
        values = self._convert(args) if self.argtypes is self._argtypes_ else args
        outer = _thread.errors
        errors = _thread.errors = []
        try:
            result = super().__call__(*values)  # type: ignore[misc]
        finally:
            _thread.errors = outer
        if errors:
            raise errors.pop()
        if type(result) is int and self.restype is ctypes.c_void_p:
            result = Address(result)
            result.incomplete = self._result.incomplete
        return result

    def _convert(self, args: tuple[Any, ...]) -> list[Any]:
        converters, name = self._converters, type(self).__name__
        if (extra := len(args) - len(converters)) < 0 or (extra and not self._variadic):
            count = f"{len(converters)} argument{'s' * (len(converters) != 1)}"
            raise TypeError(f"{name} takes {'at least ' * self._variadic}{count}, not {len(args)}")
        converters += (parameters.variadic,) * extra
        values = []
        try:
            for convert, value in zip(converters, args, strict=True):
                values.append(convert(value))
        except (OverflowError, TypeError) as error:
            kind = OverflowError if isinstance(error, OverflowError) else ctypes.ArgumentError
            raise kind(f"argument {len(values) + 1} of {name}: {error}") from None
        return values


def _checked(name: str, base: Any, types: tuple[Any, ...], variadic: bool) -> Any:
    """A subclass of `base`, for functions whose result and parameters have these types."""
    result, *declared = map(parameters.declared, types)
    body = {
        "_flags_": base._flags_,  # ctypes wants it repeated
        "_restype_": result.ctype,
        "_argtypes_": tuple(each.ctype for each in declared),
        "_result": result,
        "_converters": tuple(map(parameters.converter, declared)),
        "_variadic": variadic,
    }
    return type(base)(name, (_Checked, base), body)


def _callback(restype: Any, function: Callable[..., Any]) -> Callable[..., Any]:
    """After an error, ctypes would carry on, and leave the result for C unset."""
    convert = restype and parameters.stored(restype)

    def fitted(result: Any) -> Any:
        try:
            return restype(convert(result)).value
        except (OverflowError, TypeError) as error:
            name = getattr(function, "__name__", "given to C")
            raise type(error)(
                f"the callback {name} has to return a {restype.__name__}: {error}"
            ) from None

    def call(*args: Any) -> Any:
        try:
            result = function(*args)
            return restype and fitted(result)
        except BaseException as error:  # noqa: BLE001 - it cannot travel through C
            if _thread.errors is None:  # C's own thread, where nobody waits
                sys.excepthook(type(error), error, error.__traceback__)
            elif not _thread.errors:
                _thread.errors.append(error)
            return restype and restype().value

    return call


@functools.cache
def CFUNCTYPE(*types: Any) -> Any:
    """As in ctypes: the type of a pointer to a function, from its result and its parameters."""
    base = ctypes.CFUNCTYPE(*(parameters.declared(each).ctype for each in types))
    return _checked("CFunctionType", base, types, variadic=True)  # as it may be


class Prototype(cdecl.Prototype):
    """A C function, bound on first access. ``types`` gives its result and then its parameters."""

    def _typed(self, function: Any, owner: cdecl.CLibrary) -> Any:
        variadic = owner._variadic_ is None or self._name in owner._variadic_
        checked = _checked(self._name, type(function), self._types(), variadic)
        typed = checked.from_buffer(function)  # which keeps the library open
        typed.__name__ = function.__name__
        return typed
