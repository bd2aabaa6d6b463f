"""Global functions as special methods and properties, which keep to Python's protocols."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from ..engine.current import Handle
from .built_comparisons import built_comparison

_ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor"
_REFLECTED = {f"__r{name}__" for name in _ARITHMETIC.split()}
_OPERATORS = {f"__{name}__" for name in f"{_ARITHMETIC} lt le gt ge eq ne".split()} | _REFLECTED
_CONVERSIONS: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(("__bool__", "__contains__", "__eq__"), bool),
    **dict.fromkeys(("__str__", "__repr__"), str),
    **dict.fromkeys(("__exit__", "__setitem__", "__delitem__"), lambda result: None),
    "__int__": int,
    "__index__": lambda result: int(operator.index(result)),
    "__float__": float,
    "__hash__": hash,
    "__iter__": iter,
    "__len__": lambda result: result if isinstance(result, int) else len(result),
}


def special_method(
    name: str,
    native_name: str,
    function: Any,
    further: tuple[Any, ...],
    has_literals: bool,
    builds: bool,
) -> Any:
    """The member `name`. `function` gets the operands, and then `further`.

    If it `has_literals`, a number right after the object takes the object's dtype. If it `builds`,
    it is an ``==`` or a ``!=`` that gives an expression.
    """
    finish = _unchanged if builds else _CONVERSIONS.get(name, _unchanged)
    is_reflected = name in _REFLECTED
    divides = has_literals and name in ("__truediv__", "__rtruediv__")
    refusal = f"Mismatched type on argument #{int(not is_reflected)} when calling: `{native_name}("

    def operate(receiver: Any, other: object) -> object:
        if other is None:  # which the library might take for a null reference
            return NotImplemented
        if has_literals and not isinstance(other, Handle):
            other = receiver._literals_.beside(receiver, other)
        operands = (other, receiver) if is_reflected else (receiver, other)
        try:
            result = function(*operands + further)
        except TypeError as error:
            if str(error).startswith(refusal):
                return NotImplemented  # so that Python asks the other operand
            raise
        if divides:
            return receiver._literals_.true_quotient(result)
        return result if finish is _unchanged else finish(result)

    def call(receiver: Any, *operands: object) -> object:
        arguments = [receiver, *(() if name == "__exit__" else operands), *further]
        if has_literals:
            arguments[1] = receiver._literals_.beside(receiver, arguments[1])
        result = function(*arguments)
        return receiver if name == "__enter__" else finish(result)

    if builds:
        return built_comparison(name, operate, has_literals)
    return operate if name in _OPERATORS else call


def _unchanged(result: Any) -> object:
    return result
