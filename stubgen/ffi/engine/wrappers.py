"""Functions that stand for a generated `def`, which is called their prototype."""

from __future__ import annotations

import copy
import functools
import inspect
import re
import warnings
from collections.abc import Callable
from typing import Any

from .checks import Check, check_at, read_checks
from .meanings import converter
from .untraced import tell_torch, untraced
from .wording import reword

Resolve = Callable[[], Any]
"""Finds the function behind a wrapper, loading its library if need be."""
Adopt = Callable[[Any, Any], None]
"""For an ``__init__``: takes the instance, and what the function made of the other arguments."""
ContractPlan = Callable[[], tuple["Parameters", Any, tuple[object, ...]]]
"""Gives the parameters, the native function, and what `unpack_contract` in contract.c reads."""
SHARED_DEFAULTS: dict[int, object] = {}
"""The lists and dicts that are defaults, by id. No call may change them."""
_TAKES_ARRAY = re.compile(r"\w+\.(?:Ints|Floats)Like(?: \| None)?")


def unmangled(name: str, class_name: str) -> str:
    """Undo what Python does to ``__name`` inside a class body."""
    prefix = "_" + class_name.lstrip("_")
    return name.removeprefix(prefix) if name.startswith(prefix + "__") else name


def _text(annotation: object) -> str:
    """An annotation as it was written, whether or not its module keeps annotations as text."""
    return annotation.__name__ if isinstance(annotation, type) else str(annotation)


class Parameters:
    """The parameters of a prototype."""

    def __init__(self, prototype: Any) -> None:
        tell_torch()  # this is a first call, before which the program may have imported it
        self.prototype, code = prototype, prototype.__code__
        owner = ["", *prototype.__qualname__.split(".")][-2]
        written = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        self.names = [unmangled(name, owner) if owner else name for name in written]
        self._written = dict(zip(self.names, written, strict=True))
        self.annotations = [_text(prototype.__annotations__.get(name, "")) for name in written]
        self.variadic = bool(code.co_flags & inspect.CO_VARARGS)
        self.positional_only, self.positional = code.co_posonlyargcount, code.co_argcount
        last_first = self.names[: code.co_argcount][::-1], (prototype.__defaults__ or ())[::-1]
        self.defaults = dict(zip(*last_first, strict=False))
        for name, default in (prototype.__kwdefaults__ or {}).items():
            self.defaults[self.names[written.index(name)]] = default
        SHARED_DEFAULTS.update(
            {id(v): v for v in self.defaults.values() if type(v) in (list, dict)}
        )
        self.checks: dict[int, Check] = {}  # by position
        declared = getattr(prototype, "_checks_", {})
        checks, result_enum = read_checks(prototype.__qualname__, declared), None
        for find_enum, place in getattr(prototype, "_enum_at_", ()):
            if place == "return":
                result_enum = find_enum()
                continue
            check_at(checks, place).find_enum = find_enum
            # The source may give a default that is no entry. Entries pass quickest as integers.
            if isinstance(default := self.defaults.get(place), int):
                entry = find_enum()(default)
                self.defaults[place] = int(entry) if entry in [*find_enum()] else entry
        self.finish = converter(getattr(prototype, "_tuple_at_", ""), result_enum)
        # The positions where a NumPy array stands for its numbers, and is no tensor.
        self.arrays = [at for at, a in enumerate(self.annotations) if _TAKES_ARRAY.fullmatch(a)]
        for name, check in checks.items():
            if name not in self.names:
                raise ValueError(
                    f"{prototype.__qualname__} has a check for {name!r}, which is none of its "
                    "parameters; run `ffi-stubgen update`"
                )
            self.checks[self.names.index(name)] = check
        self.checks = dict(sorted(self.checks.items()))

    def by_position(self, names: list[str]) -> Parameters:
        """The same parameters in another order, with none that needs its keyword."""
        other = copy.copy(self)
        other.names, other.positional_only, other.positional = names, 0, len(names)
        other.checks = {names.index(self.names[at]): check for at, check in self.checks.items()}
        other.arrays = [names.index(self.names[at]) for at in self.arrays]
        return other

    def in_order(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
        """A call's arguments by position, with the defaults filled in."""
        if not kwargs and len(args) == self.positional == len(self.names):
            return args
        given, rest = min(len(args), self.positional), args[self.positional :]
        values = self.defaults | kwargs
        if (
            (rest and not self.variadic)
            or not kwargs.keys() <= set(self.names[max(given, self.positional_only) :])
            or not values.keys() >= set(self.names[given:])
        ):
            # The call does not fit, and Python says why.
            self.prototype(*args, **{self._written.get(k, k): v for k, v in kwargs.items()})
            raise TypeError(f"{self.prototype.__qualname__}() does not take {min(kwargs)!r}")
        return (*args[:given], *map(values.__getitem__, self.names[given:]), *rest)

    def fitted(self, position: int, value: Any) -> Any:
        """What to pass for one parameter that has a check, unless that raises."""
        if self.checks[position].is_idle_for(value):
            return value
        subject = f"{self.prototype.__qualname__}() argument {self.names[position]!r}"
        return self.checks[position].fitted(subject, value)

    def checked(self, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
        """What to pass for the arguments that `in_order` gave, unless a check raises."""
        values = list(arguments)
        for position in self.arrays:
            if hasattr(type(values[position]), "__array_interface__"):
                values[position] = values[position].tolist()
        for position in self.checks:
            values[position] = self.fitted(position, values[position])
        return tuple(values)

    def finished(self, result: Any) -> Any:
        """What to return for the native function's result."""
        if self.finish is None or result is None or result is NotImplemented:
            return result
        return self.finish(result)


def warn_of_deprecation(prototype: Any) -> None:
    """From a wrapper, at the line that has called it."""
    message = f"{prototype.__qualname__} is deprecated: {prototype.__deprecated__}"
    warnings.warn(message.removesuffix(": "), DeprecationWarning, stacklevel=3)


def python_wrapper(prototype: Any, resolve: Resolve, adopt: Adopt | None = None) -> Any:
    """A function like `prototype` that passes its checked arguments on, all by position.

    `resolve` gives the function that takes them, on the first call.
    """
    prepared: tuple[Parameters, Any] | None = None
    is_deprecated = hasattr(prototype, "__deprecated__")

    @untraced
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        nonlocal prepared
        if prepared is None:
            prepared = Parameters(prototype), resolve()
        parameters, function = prepared
        args = parameters.in_order(args, kwargs)
        if is_deprecated:
            warn_of_deprecation(prototype)
        if parameters.checks or parameters.arrays:
            args = parameters.checked(args)
        try:
            value = function(*args[1:]) if adopt else function(*args)
        except (TypeError, ValueError) as error:
            first = int(bool(adopt))
            reword(error, prototype, parameters.names[first:], args[first:])
            raise
        return adopt(args[0], value) if adopt else parameters.finished(value)

    return functools.update_wrapper(wrapper, prototype)
