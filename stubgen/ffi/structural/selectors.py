"""The callbacks of a traversal: from the classes that they select to native type indices."""

from __future__ import annotations

import ctypes
import functools
import itertools
import types
import typing
from collections.abc import Callable, Sequence
from typing import Any

from ..engine.current import BY_VALUE
from ..engine.values.scalars import DataType, Device
from ..engine.values.scope import Scope
from ..native import abi
from ..objects.functions import convert, in_scope, scope_giving
from ..objects.references import ObjectRef
from ..objects.reflection import find_type
from ..objects.scopes import ANY_PACKAGE

# Long strings and their like are native objects, but do not come to Python as `ObjectRef`.
_NO_OBJECTS_HERE = tuple(BY_VALUE)
_TAGS: dict[object, tuple[int, ...]] = {
    Any: (abi.kTVMFFIAny,),
    object: (abi.kTVMFFIAny,),
    type(None): (abi.kTVMFFINone,),
    bool: (abi.kTVMFFIBool,),
    int: (abi.kTVMFFIInt, abi.kTVMFFIBigInt),
    float: (abi.kTVMFFIFloat,),
    str: (abi.kTVMFFIStr,),
    bytes: (abi.kTVMFFIBytes,),
    DataType: (abi.kTVMFFIDataType,),
    Device: (abi.kTVMFFIDevice,),
    ctypes.c_void_p: (abi.kTVMFFIOpaquePtr,),
    tuple: (abi.kTVMFFIArray,),
    list: (abi.kTVMFFIList,),
    dict: (abi.kTVMFFIDict,),
    Callable: (abi.kTVMFFIFunction,),
    ObjectRef: (abi.kTVMFFIObject,),
}


Entry = tuple[Any, Callable[..., Any]]
"""One class, and the callback that selects it."""
Adapt = Callable[[Callable[..., Any]], Callable[..., Any]]


def _unchanged(function: Callable[..., Any]) -> Callable[..., Any]:
    return function


def entries_of(callbacks: Any, adapt: Adapt = _unchanged) -> list[Entry]:
    """Flatten a callable, a pair of classes and a callable, or a sequence of such pairs."""
    if type(callbacks) is tuple and not callbacks:
        return []
    if callable(callbacks):
        return [(object, adapt(callbacks))]
    if _is_pair(callbacks):
        return [(cls, adapt(callbacks[1])) for cls in _classes(callbacks[0])]
    is_list = isinstance(callbacks, Sequence) and not isinstance(callbacks, str)
    if not (is_list and all(map(_is_pair, callbacks))):
        raise TypeError(
            f"cannot use {callbacks!r} as callbacks; "
            "pass a callable, a tuple (class, callable), or a list of such tuples"
        )
    return [entry for pair in callbacks for entry in entries_of(pair, adapt)]


def _is_pair(value: object) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and callable(value[1])


def _classes(selector: object) -> list[Any]:
    if isinstance(selector, type):
        return [selector]
    origin = typing.get_origin(selector)
    if origin in (typing.Union, types.UnionType):
        selector, origin = typing.get_args(selector), None
    if isinstance(selector, tuple):
        return [cls for member in selector for cls in _classes(member)]
    return [origin or selector]  # items are not looked at: `Array[int]` selects every Array


def _tags_of(cls: Any) -> tuple[int, ...]:
    if isinstance(cls, type) and cls in _TAGS:
        return _TAGS[cls]
    if isinstance(cls, type) and issubclass(cls, ObjectRef):
        if "_type_" in vars(cls):
            return (cls._type_.live().tag,)
        if vars(cls).get("_reflected_"):  # the class of a type with no binding has its key's parts
            live = find_type(f"{cls.__module__}.{cls.__name__}") or find_type(cls.__name__)
            assert live is not None
            return (live.tag,)
    elif isinstance(cls, type) and hasattr(cls, "__dlpack__"):
        return (abi.kTVMFFITensor,)
    raise TypeError(
        f"a callback cannot select {cls!r}, which is no native type; "
        "name a class of the bindings, a built-in one such as int, or object for everything"
    )


def _own_scope(cls: Any) -> Scope | None:
    """The scope in which a value is sure to be an instance of the class that selected it."""
    if cls in _TAGS:
        return None
    if not issubclass(cls, ObjectRef):
        return scope_giving(cls)
    scope: Scope | None = cls._type_.library.classes.scope if "_type_" in vars(cls) else None
    return scope


@functools.lru_cache(256)
def _selection(cls: Any) -> tuple[tuple[int, ...], Scope | None]:
    return _tags_of(cls), _own_scope(cls)


def scope_of(root: object) -> Scope:
    """The classes for results and for the arguments of callbacks: those of the root's package."""
    return root._scope_ if isinstance(root, ObjectRef) and root._is_constructed_ else ANY_PACKAGE


def _checking_class(cls: Any, function: Callable[..., Any], scope: Scope) -> Callable[..., Any]:
    """The root's package may have no class for a type, or another one than was selected."""

    def call(value: object, *rest: object) -> Any:
        if not isinstance(value, cls):
            value = in_scope(value if isinstance(value, ObjectRef) else convert(value), scope)
        return function(value, *rest)

    return call


def native_entries(
    entries: list[Entry],
    scope: Scope,
    unselected: Callable[..., Any],
    adapt: Adapt = _unchanged,
) -> list[tuple[int, Any]]:
    """Type indices with functions, of which the first that matches a value is called.

    `unselected` is a callback that does what the traversal does for a value that has none.
    """
    table: list[tuple[int, Callable[..., Any]]] = []
    selects_objects = False
    for cls, function in entries:
        tags, own = _selection(cls) if isinstance(cls, type) else (_tags_of(cls), None)
        if own is not None and own is not scope:
            function = _checking_class(cls, function, own)
        table += zip(tags, itertools.repeat(function))
        selects_objects |= abi.kTVMFFIObject in tags
    if selects_objects:
        table[:0] = [
            (plain, next((f for tag, f in table if tag in (plain, abi.kTVMFFIAny)), unselected))
            for plain in _NO_OBJECTS_HERE
        ]
    # Each gets a Python function of its own: a native one would not use `scope`.
    return [(tag, adapt(_calling(function))) for tag, function in table]


def _calling(function: Callable[..., Any]) -> Callable[..., Any]:
    return function if isinstance(function, types.FunctionType) else lambda *args: function(*args)
