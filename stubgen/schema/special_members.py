"""The special methods that an overlay can give to a class, and what Python asks of each."""

from __future__ import annotations

from typing import NamedTuple

_ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor"
_NUMBER = ("bool", "int", "float")
UNARY = ("__neg__", "__pos__", "__abs__", "__invert__")


class Special(NamedTuple):
    operands: int = 0  # besides the object itself
    # What it gives: "" is the function's result, and anything else is made of that result.
    result: str = ""
    sources: tuple[str, ...] = ()  # the kinds of value that the result can be made of
    is_operator: bool = False  # it leaves an operand that it cannot take to that operand's class
    is_reflected: bool = False  # the object is the function's second argument


# `__call__` is not here: it is a method like any other.
SPECIALS = {
    **{f"__{name}__": Special(1, is_operator=True) for name in _ARITHMETIC.split()},
    **{f"__r{name}__": Special(1, "", (), True, True) for name in _ARITHMETIC.split()},
    **{f"__{name}__": Special(1, is_operator=True) for name in ("lt", "le", "gt", "ge")},
    **dict.fromkeys(UNARY, Special()),
    "__eq__": Special(1, "bool", ("bool", "int"), is_operator=True),
    "__ne__": Special(1, is_operator=True),
    "__hash__": Special(0, "hash", ("bool", "int", "str")),
    "__bool__": Special(0, "bool", (*_NUMBER, "str", "container")),
    "__int__": Special(0, "int", _NUMBER),
    "__index__": Special(0, "int", ("bool", "int")),
    "__float__": Special(0, "float", _NUMBER),
    "__str__": Special(0, "str", ("str",)),
    "__repr__": Special(0, "str", ("str",)),
    "__len__": Special(0, "len", ("int", "container")),
    "__iter__": Special(0, "iter", ("container",)),
    "__contains__": Special(1, "bool", ("bool", "int")),
    "__getitem__": Special(1),
    "__setitem__": Special(2, "None"),
    "__delitem__": Special(1, "None"),
    "__enter__": Special(0, "Self"),
    "__exit__": Special(0, "None"),
}
BUILT_COMPARISON = Special(1, is_operator=True)  # an `__eq__` or `__ne__` that gives an expression
REFUSABLE = ("__hash__", "__bool__", "__iter__")
PLAIN = ("__hash__", "__bool__")  # which a class can have back as any object has them
