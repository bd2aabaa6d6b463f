"""Taking one native object apart, and making its like of the parts. All of it, or TypeError."""

from __future__ import annotations

import ctypes
import functools
import inspect
from itertools import chain
from typing import Any

from ..engine.current import BARE, Handle
from ..engine.values.decode import borrow
from ..engine.values.scope import Scope
from ..native import RUN_TIME, abi
from ..native.memory import HEADER_SIZE, int64s_at, span_at
from . import attributes, json_graphs, padding
from .layouts import fully_reflected
from .parts import MAPPINGS, SEQUENCES, call, items, pairs
from .reflection import TypeInfo, find_type, type_of
from .tensor_contents import contents_of, tensor_from

CONTAINERS = (*SEQUENCES, *MAPPINGS, "ffi.Shape")
_OWN_FORM = "__data_to_json__"
_SUPPLY = "give the class a __getstate__ and a __setstate__"
is_plain = functools.cache(fully_reflected)


@functools.cache
def is_enum(live: TypeInfo) -> bool:
    return any(each.key == "ffi.Enum" for each in live.ancestors)


@functools.cache
def goes_by_fields(live: TypeInfo) -> bool:
    """Whether its parts are each field's name and value in turn."""
    is_special = live.key in (*CONTAINERS, "ffi.Tensor")
    return not (is_special or is_enum(live) or live.attribute(_OWN_FORM) is not None)


def parts_of(native: Handle, scope: Scope) -> list[Any]:
    """The values that `made_of` takes. Native objects among them are bare."""
    live = type_of(native)
    if live.key in SEQUENCES:
        return items(native)
    if live.key in MAPPINGS:
        return list(chain.from_iterable(pairs(native)))
    if live.tag == abi.kTVMFFIShape:
        return int64s_at(*span_at(native._handle_ + HEADER_SIZE)).tolist()
    if live.tag == abi.kTVMFFITensor:
        return contents_of(native, scope)
    if is_enum(live):
        return [json_graphs.write(native)]
    if (own_form := live.attribute(_OWN_FORM)) is not None:
        return [call(own_form, native)]
    require_whole(native, scope)
    maker_of_empty(live)
    names = [field.name for field in live.all_fields]
    parts = list(chain.from_iterable(zip(names, field_values(native), strict=True)))
    if is_plain(live) and padding.gaps(live) and not _sizes_with_only_caches(native, scope):
        parts += padding.NAME, padding.read(native)
    return parts


def made_of(key: str, parts: list[Any]) -> Any:
    if key in CONTAINERS:
        return call(key, *parts)
    if key == "ffi.Tensor":
        return tensor_from(*parts)
    if (live := find_type(key)) is None:
        raise TypeError(f"no loaded library has the type {key}; load its library first")
    if is_enum(live):
        return json_graphs.read(parts[0], BARE)
    if goes_by_fields(live):
        has_hidden = parts[-2:-1] == [padding.NAME]
        made = call("ffi.MakeObjectFromPackedArgs", key, *(parts[:-2] if has_hidden else parts))
        if has_hidden:
            padding.write(made, *parts[-1])
        return made
    return call("ffi.FromJSONGraph", {"root_index": 0, "nodes": [{"type": key, "data": parts[0]}]})


def field_values(native: Handle) -> list[Any]:
    """As the setters take them."""
    values = []
    for field in type_of(native).all_fields:
        value = field.read(native._handle_, BARE)
        if isinstance(value, ctypes.c_void_p):
            require_null(native, field.name, value)
            value = None
        is_unsigned = field.static_tag == abi.kTVMFFIInt and value >= 2**63
        values.append(value - 2**64 if is_unsigned else value)
    return values


def require_null(native: Handle, field: str, pointer: ctypes.c_void_p) -> None:
    if pointer.value:
        raise TypeError(f"the field {type_of(native).key}.{field} is a raw pointer; {_SUPPLY}")


def require_whole(native: Handle, scope: Scope) -> None:
    """Raise unless its fields are all of its state."""
    live = type_of(native)
    if live.tag == abi.kTVMFFIFunction:
        raise TypeError(f"a native function has no stored form; where a field holds one, {_SUPPLY}")
    if not is_plain(live):
        excused = _sizes_with_only_caches(native, scope)
        if not (excused and fully_reflected(live, max(excused))):
            raise TypeError(
                f"{live.key} has C++ members that are not registered as fields; {_SUPPLY}, or, "
                f'if they hold no state, say `only_caches = true` under [types."{live.key}"] in an overlay'
            )


def _sizes_with_only_caches(native: Handle, scope: Scope) -> list[int]:
    """Of its type and of each ancestor, where an overlay lets a copy leave out hidden members."""
    classes = type(borrow(native._handle_, scope)).__mro__
    types = [vars(cls)["_type_"] for cls in classes if "_type_" in vars(cls)]
    return [each.live().size or 0 for each in types if each.only_caches]


@functools.cache
def maker_of_empty(live: TypeInfo) -> Any:
    if (function := live.attribute("__ffi_new__")) is None:
        raise TypeError(
            f"the library cannot make an empty {live.key} to fill; {_SUPPLY}, or give its C++ "
            "class a default constructor"
        )
    return function


def speaks_for_itself(native: Handle, scope: Scope, *methods: str) -> Any:
    """Its Python instance, if that has state of its own or a program wrote one of the methods."""
    if (instance := attributes.recall(native)) is not None:
        return instance
    return borrow(native._handle_, scope) if class_speaks(native, scope, *methods) else None


def class_speaks(native: Handle, scope: Scope, *methods: str) -> bool:
    """Whether a program wrote one of the methods for its class."""
    if type_of(native).tag < abi.kTVMFFIStaticObjectEnd:
        return False
    return has_own(type(borrow(native._handle_, scope)), *methods)


def has_own(cls: type, *methods: str) -> bool:
    """Whether a program wrote one of the methods for this class."""
    functions = (getattr(cls, name, None) for name in methods)
    return any(inspect.isfunction(each) and not _is_ours(each) for each in functions)


def _is_ours(function: Any) -> bool:
    return bool(function.__module__.startswith(f"{RUN_TIME}."))
