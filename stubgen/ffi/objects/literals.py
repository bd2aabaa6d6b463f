"""Python numbers beside the expressions of an IR, which take their neighbour's dtype."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from ..engine.current import Handle
from ..engine.values.rules import RULES, Kind
from ..engine.values.scalars import DataType
from ..engine.wrappers import Parameters
from ..native import abi

Maker = tuple[Any, ...]
"""The name of a global function that makes a constant, and what follows its dtype and value."""

# The greatest magnitude that becomes zero. A float that is too large is the maker's to refuse.
_VANISHING = {"float16": 2.0**-25, "bfloat16": 2.0**-134, "float32": 2.0**-150}


def as_number(value: object) -> int | float | None:
    """The number that native code would get for the value, as for a scalar of NumPy."""
    if isinstance(value, Handle):
        return None
    if isinstance(value, (int, float)):
        return value
    kind, convert = RULES[type(value)][:2]
    return as_number(convert(value)) if kind == Kind.STAND_IN else None


class Literals:
    """How the constants of one class are made. It is that class's ``_literals_``."""

    def __init__(
        self, find: Callable[[str], Any], paths: Sequence[str], integer: Maker, real: Maker
    ) -> None:
        self._find = functools.cache(find)
        self._paths = [path.split(".") for path in paths]
        self._integer, self._real = integer, real

    def is_value(self, item: object) -> bool:
        """Whether it has a dtype of its own, unlike a tensor or a function."""
        return _follow(item, self._paths[0]) is not None

    def beside(self, neighbour: object, operand: object) -> object:
        """The operand, or a constant for it if it is a number and the neighbour has a dtype."""
        number = operand if type(operand) is int else as_number(operand)
        if number is None or (element := _element(self._dtype_of(neighbour))) is None:
            return operand
        if refusal := element.refusal(number):
            maker = (self._real if isinstance(number, float) else self._integer)[0]
            raise refusal(
                f"a number takes the dtype of the operand beside it, but {element.dtype} cannot "
                f"hold {number!r}; convert that operand to a dtype that can, or make a constant of "
                f"such a dtype with {maker}"
            )
        maker = self._real if element.python is float else self._integer
        return self._find(maker[0])(element.dtype, element.python(number), *maker[1:])

    def true_quotient(self, result: object) -> object:
        """The result of ``/``, which in Python never rounds to an integer."""
        element = _element(_follow(result, self._paths[0]))
        if element and element.python is not float:
            raise TypeError(
                f"`/` on {element.dtype} would drop the fraction; write `//` to round down, "
                "or convert an operand to a float dtype first"
            )
        return result

    def _dtype_of(self, neighbour: object) -> DataType | None:
        for path in self._paths:
            if dtype := _follow(neighbour, path):
                return dtype
        if not hasattr(type(neighbour), "__chandle__"):  # it may be a dtype itself, as in a cast
            with suppress(TypeError, ValueError):
                return DataType(neighbour)
        return None


def _follow(item: object, path: Sequence[str]) -> DataType | None:
    for field in path:
        item = getattr(item, field, None)
    if isinstance(item, DataType):
        return item
    return DataType(item) if isinstance(item, str) else None  # as an object of upstream's has it


class _Element:
    """The numbers that one lane of a dtype holds."""

    def __init__(self, dtype: DataType) -> None:
        self.dtype = dtype.with_lanes(1)
        self.python: Any = float if dtype.is_float else int
        self._whole = bool if dtype.is_bool else int
        lowest = -(2 ** (dtype.bits - 1)) if dtype.code == abi.kDLInt else 0
        self._lowest, self._end = lowest, lowest + 2**dtype.bits

    def refusal(self, number: float) -> type[Exception] | None:
        """The class of the error, if the number is not one of them."""
        if self.python is float:
            return ValueError if 0 < abs(number) <= _VANISHING.get(self.dtype, 0) else None
        if not isinstance(number, self._whole):
            return TypeError
        return None if self._lowest <= number < self._end else OverflowError


@functools.cache
def _element(dtype: DataType | None) -> _Element | None:
    is_number = dtype and (dtype.is_integer or dtype.is_float or dtype.is_bool)
    return _Element(dtype) if dtype and is_number else None


def with_operands(function: Any, names: Sequence[str], find: Callable[[], Literals]) -> Any:
    """A wrapper whose parameters of these names are each other's neighbours."""

    @functools.cache
    def prepared() -> tuple[Parameters, list[int], Literals]:
        parameters = Parameters(inspect.unwrap(function))
        return parameters, [*map(parameters.names.index, names)], find()

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        parameters, positions, literals = prepared()
        for position in positions:
            if position >= len(args) or not isinstance(args[position], Handle):
                break
        else:  # there is no number among them
            return function(*args, **kwargs)
        is_in_order = not kwargs and len(args) > max(positions)
        values = list(args if is_in_order else parameters.in_order(args, kwargs))
        for neighbour in positions:
            if as_number(values[neighbour]) is None:
                for position in positions:
                    if position != neighbour:
                        values[position] = literals.beside(values[neighbour], values[position])
                break
        return function(*values)

    return functools.update_wrapper(wrapper, function)
