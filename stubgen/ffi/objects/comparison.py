"""What ``==``, ``<`` and `hash` mean for an object, as its native type decides."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Sequence
from typing import Any, TypeGuard

from ..engine.current import BARE, Handle, call_core
from ..engine.values.decode import borrow
from ..native import abi
from . import by_fields
from .layouts import fully_reflected
from .reflection import FieldInfo, TypeInfo, type_of

_PLAIN_KINDS = (abi.kTVMFFISEqHashKindUnsupported, abi.kTVMFFISEqHashKindConstTreeNode)


class _Rules:
    def __init__(self, info: TypeInfo) -> None:
        self.own_order = info.attribute("__ffi_compare__") is not None
        self.own_equality = self.own_order or info.attribute("__ffi_eq__") is not None
        self.own_hash = info.attribute("__ffi_hash__") is not None
        fields = info.all_fields
        # Like a frozen dataclass. IR nodes are not: two variables called "x" are two variables.
        self.is_record = (
            bool(fields)
            and info.structural_kind in _PLAIN_KINDS
            and not info.attribute("__ffi_type_mutable__")
            and not any(field.has(abi.kTVMFFIFieldFlagBitMaskWritable) for field in fields)
            and fully_reflected(info)
        )
        self.compared = [f for f in fields if not f.has(abi.kTVMFFIFieldFlagBitMaskCompareOff)]
        self.hashed = [f for f in self.compared if not f.has(abi.kTVMFFIFieldFlagBitMaskHashOff)]


_rules = functools.cache(_Rules)


def _values(instance: Handle, fields: list[FieldInfo]) -> tuple[Any, ...]:
    scope = instance._scope_[None]  # a framework's array has no truth, and is new at each read
    return tuple(field.read(instance._handle_, scope) for field in fields)


def is_handle(value: object) -> TypeGuard[Handle]:
    """Whether it is an object of this run time, or of another package's copy of it."""
    return isinstance(value, Handle) or hasattr(type(value), "_share_")


def beside(left: Handle, right: Any) -> Any:
    """`right`, with a class of the run time of `left` if it is an object of another one."""
    if isinstance(right, Handle) or not hasattr(type(right), "__chandle__"):
        return right
    return borrow(handle, left._scope_) if (handle := right.__chandle__()) else right


def equal(left: Handle, right: object) -> Any:
    if not isinstance(right := beside(left, right), Handle):
        return NotImplemented
    if left._handle_ == right._handle_:
        return True
    if type_of(left) is not type_of(right):
        return False
    rules = _rules(type_of(left))
    if rules.own_equality:
        return by_fields.equal(left, right)
    return rules.is_record and _values(left, rules.compared) == _values(right, rules.compared)


def hash_of(instance: Handle) -> int:
    rules = _rules(type_of(instance))
    if rules.own_hash and (rules.own_equality or rules.is_record):
        return int(call_core("ffi.RecursiveHash", BARE, instance))
    if rules.own_equality:
        raise TypeError(f"unhashable type: {type_of(instance).key} defines equality but no hash")
    if not rules.is_record:
        return instance._handle_
    return hash(tuple(without_nan(_values(instance, rules.hashed))))


def without_nan(values: Sequence[object]) -> Sequence[object]:
    """What to hash for them: Python hashes NaN by identity, and each read makes another."""
    if float not in set(map(type, values)):
        return values
    return [0 if type(value) is float and math.isnan(value) else value for value in values]


def ordered(relation: str, left: Handle, right: object) -> Any:
    """The relation "lt", "le", "gt" or "ge"; NotImplemented where the type has no order."""
    other = beside(left, right)
    if not isinstance(other, Handle) or type_of(left) is not type_of(other):
        return NotImplemented
    rules = _rules(type_of(left))
    holds = getattr(operator, relation)
    if rules.own_order:
        return holds(by_fields.order(left, other), 0)
    if rules.is_record and not rules.own_equality:
        return holds(_values(left, rules.compared), _values(other, rules.compared))
    return NotImplemented
