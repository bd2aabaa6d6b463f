"""Calls a method or constructor that has several signatures.

Native code chooses among them by the number and types of the arguments. It knows no names and no
defaults, so those are applied here, from the ``@overload`` definitions above the wrapper.
"""

from __future__ import annotations

import contextlib
import functools
import operator
import re
import typing
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..engine.meanings import NoSuchEntry
from ..engine.wording import complaint, complaint_in
from ..engine.wrappers import Parameters
from .constructors import realised
from .contracts.kernels import as_declared
from .contracts.slots import Contract

# What an annotation mentions if it may be meant for a value that another overload's check refused.
_TAKES_NONE = re.compile(r"\b(None|Any|object)\b")
_TAKES_NUMBER = re.compile(r"\b(IntLike|FloatLike|float|bool|Any|object)\b")

_TAKES_TEXT = re.compile(r"\b(str|Any|object|\w+Like)\b(?<!IntLike)(?<!FloatLike)")


def overloaded(
    prototype: Any,
    native_name: str,
    resolve: Callable[[], list[Any]],
    refuses_none: Sequence[tuple[int, int]],
    adopt: Callable[[Any, Any], None] | None = None,
) -> Any:
    """A wrapper for the overloads of `prototype`. With `adopt`, it is an ``__init__``.

    `resolve` gives the native functions: one that chooses, or else one for each signature.
    `refuses_none` lists where None would reach an overload that is not meant for it, as a null
    reference: the number of arguments and an index among them, neither counting the receiver.
    """
    overloads = [_Overload(each) for each in typing.get_overloads(prototype)]
    functions, skip = functools.cache(resolve), int(adopt is not None)
    has_receiver = any(overload.has_receiver for overload in overloads)
    needs_binding = any(o.parameters.defaults or o.parameters.checks or o.slots for o in overloads)

    def refuse_none(arguments: tuple[Any, ...]) -> None:
        for count, index in refuses_none:
            if len(arguments) == count + has_receiver and arguments[index - count] is None:
                raise TypeError(
                    f"{prototype.__qualname__} cannot take None as argument {index + 1}, because "
                    "an earlier overload would get it as a null reference; pass a value, or have "
                    "the library register the overload that takes None first"
                )

    def readings(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Iterator[tuple[Any, ...]]:
        passed: list[tuple[_Overload, tuple[Any, ...]]] = []
        objections: list[_Objection] = []
        for overload in overloads if kwargs or needs_binding else ():
            if (arguments := overload.arguments(args, kwargs)) is None:
                continue
            refuse_none(arguments)
            checked = overload.checked(arguments)
            if isinstance(checked, _Objection):
                objections.append(checked)
                if checked.is_about_number:
                    break  # the library would choose this overload, not a wider one after it
            else:
                passed.append((overload, checked))
        for overload, arguments in passed:
            if all(objection.spares(overload, arguments) for objection in objections):
                yield (*as_declared(overload.slots, arguments),) if overload.slots else arguments
        if objections:
            raise objections[0].error
        if not kwargs:
            yield args

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if has_receiver and args and args[0] is None:
            raise TypeError(f"{prototype.__qualname__} cannot be called on None")
        refusals = []
        for arguments in readings(args, kwargs):
            refuse_none(arguments)
            for function in functions():
                try:
                    result = function(*arguments[skip:])
                except TypeError as error:
                    if not _is_refusal(str(error), native_name):
                        raise
                    refusals.append(str(error))
                else:
                    return (
                        adopt(args[0], result)
                        if adopt
                        else overloads[0].parameters.finished(result)
                    )
        message = f"no overload of {prototype.__qualname__} takes these arguments; use one of:"
        lines = _explained(overloads, args, kwargs, "".join(refusals[-1:]), skip)
        raise TypeError("\n".join([message, *lines]))

    functools.update_wrapper(wrapper, prototype)
    wrapper.__doc__ = "\n\n".join(filter(None, [prototype.__doc__, *map(_described, overloads)]))
    return wrapper


def _explained(
    overloads: list[_Overload],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    refusal: str,
    skip: int,
) -> Iterator[str]:
    """Each signature and, if it takes that many arguments with those names, what is wrong."""
    given = {}
    for overload in overloads:
        with contextlib.suppress(TypeError):
            given[overload] = overload.parameters.in_order(args, kwargs)
    for overload in overloads:
        yield f"    {overload}"
        cause = overload.wrong_scalar(given[overload]) if overload in given else ""
        if not cause and [*given] == [overload]:
            names, values = overload.parameters.names[skip:], given[overload][skip:]
            cause = complaint_in(refusal, overload.prototype, names, values)
        if cause:
            yield f"        {cause}"


def _is_refusal(message: str, native_name: str) -> bool:
    """Whether the library has refused this method's arguments, and so has run nothing."""
    cause, _, callee = message.partition(" when calling: `")
    is_ours = callee.replace("`", "(").partition("(")[0].endswith(f".{native_name}")
    return is_ours and cause.startswith(("No matching overload", "Mismatched "))


class _Overload:
    def __init__(self, prototype: Any) -> None:
        self.has_receiver = not isinstance(prototype, staticmethod)
        prototype = getattr(prototype, "__func__", prototype)  # of a static method
        self.prototype, self.parameters = prototype, Parameters(prototype)
        self.slots = Contract(prototype).params if hasattr(prototype, "_contract_") else None

    def arguments(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """All the arguments in their order, or None if the call does not fit this signature."""
        try:
            values = self.parameters.in_order(args, kwargs)
            return tuple(map(_as_annotated, values, self.parameters.annotations))
        except TypeError:
            return None

    def wrong_scalar(self, values: tuple[Any, ...]) -> str:
        parameters = self.parameters
        for name, value, annotation in zip(
            parameters.names, values, parameters.annotations, strict=False
        ):
            try:
                _as_annotated(value, annotation)
            except TypeError:
                return complaint(self.prototype, name, value)
        return ""

    def checked(self, arguments: tuple[Any, ...]) -> tuple[Any, ...] | _Objection:
        values = list(arguments)
        for position in self.parameters.checks:
            try:
                values[position] = self.parameters.fitted(position, values[position])
            except (TypeError, OverflowError, NoSuchEntry) as error:
                return _Objection(error, arguments, position)
        return tuple(values)

    def __str__(self) -> str:
        parameters, texts = self.parameters, []
        for name, annotation in zip(parameters.names, parameters.annotations, strict=True):
            default = f" = {parameters.defaults[name]!r}" if name in parameters.defaults else ""
            texts.append(f"{name}: {annotation}{default}" if annotation else name)
        if parameters.positional_only:
            texts.insert(parameters.positional_only, "/")
        returns = self.prototype.__annotations__.get("return")
        return f"{self.prototype.__name__}({', '.join(texts)}) -> {returns}"


class _Objection:
    """One overload's check has refused an argument."""

    def __init__(self, error: Exception, arguments: tuple[Any, ...], position: int) -> None:
        self.error, self._arguments, self._position = error, arguments, position
        # A string that names no entry may be meant for another overload, and cannot reach this one.
        self._is_about_name = isinstance(error, NoSuchEntry) and isinstance(
            arguments[position], str
        )
        self.is_about_number = not isinstance(error, TypeError) and not self._is_about_name

    def spares(self, overload: _Overload, arguments: tuple[Any, ...]) -> bool:
        """Whether another overload may be tried.

        If that one is not meant for the value, the library would fall back on the one that refused.
        """
        at = self._position
        if len(arguments) != len(self._arguments) or arguments[at] is not self._arguments[at]:
            return True
        wanted = _TAKES_NUMBER if self.is_about_number else _TAKES_NONE
        wanted = _TAKES_TEXT if self._is_about_name else wanted
        return bool(wanted.search(overload.parameters.annotations[at]))


def _as_annotated(value: Any, annotation: str) -> Any:
    """A scalar in the type of its parameter, lest the library choose another overload by it."""
    value = realised(value)
    kind = "" if " " in annotation else annotation.rpartition(".")[2]
    is_number = hasattr(value, "__float__") or hasattr(value, "__index__")
    if kind in ("IntLike", "FloatLike", "float"):
        if not is_number or hasattr(value, "__dlpack__"):  # a tensor of one element is no number
            raise TypeError(annotation)
        return operator.index(value) if kind == "IntLike" else float(value)
    if kind == "str" and not isinstance(value, str):
        raise TypeError(annotation)
    return value


def _described(overload: _Overload) -> str:
    lines = (overload.prototype.__doc__ or "").strip().splitlines()
    return "\n    ".join([str(overload), *map(str.strip, lines)])
