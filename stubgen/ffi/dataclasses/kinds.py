"""What an annotation means for a field: how it is stored, described and checked."""

from __future__ import annotations

import ctypes
import operator
import types
import typing
from collections import abc
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from ..builtin.enum_entries import EnumType
from ..builtin.mappings import Dict, Map
from ..builtin.sequences import Array, List, Shape
from ..builtin.tensors import Tensor
from ..engine.values.scalars import DataType, Device
from ..native import abi
from ..native.errors import OutOfRange
from ..objects.functions import Function, convert
from ..objects.layout_check import class_with_type, live_type
from ..objects.references import ObjectRef
from ..objects.reflection import INT64_RANGE, type_of
from ..objects.scopes import scope_of
from .registration import family

_SEQUENCES = (list, tuple, Array, List, Shape)
_UNDERSTOOD = {type(None), bool, int, float, str, bytes, list, tuple, dict, DataType, Device}


class Kind(NamedTuple):
    schema: dict[str, Any]  # as the registry describes types
    tag: int  # says how the field is stored
    accept: Callable[[Any], Any]

    def check(self, value: object) -> Any:
        """The value to store, which is `value` itself if it needs no conversion."""
        if type(value) not in _UNDERSTOOD and not isinstance(value, ObjectRef):
            value = convert(value)  # NumPy's scalars, upstream's objects, callables and the like
        return self.accept(value)


def checked(place: str, check: Callable[[Any], Any], value: object) -> Any:
    """`check(value)`, with `place` put before the message if it refuses."""
    try:
        return check(value)
    except TypeError as error:
        cls = OutOfRange if isinstance(error, OverflowError) else TypeError
        raise cls(f"{place}: {error}") from None


def _refusal(expected: str, value: object) -> TypeError:
    return TypeError(
        f"expected {expected}, got {'None' if value is None else type(value).__name__}"
    )


def _int64(value: int) -> int:
    if value not in INT64_RANGE:
        raise OverflowError(f"{value} is outside the range of int64")
    return int(value)


def _simple(name: str, tag: int, cls: type, *others: type, make: Any = None) -> Kind:
    """Takes a `cls`, and makes one of any of the `others`."""

    def accept(value: object) -> object:
        if type(value) in others:
            try:
                return (make or cls)(value)
            except (ValueError, OverflowError) as error:
                refusal = OutOfRange if isinstance(error, OverflowError) else TypeError
                raise refusal(f"expected {cls.__name__}: {error}") from None
        if not isinstance(value, cls):
            raise _refusal(cls.__name__, value)
        return value

    return Kind({"type": name}, tag, accept)


def _any_object(value: object) -> object:
    if value is None or isinstance(value, int | float | DataType | Device | ctypes.c_void_p):
        raise _refusal("an object", value)
    return value


_ANY = Kind({"type": "Any"}, abi.kTVMFFIAny, lambda value: value)
_PLAIN: dict[object, Kind] = {
    Any: _ANY,
    object: _ANY,
    type(None): _simple("None", abi.kTVMFFIAny, type(None)),
    bool: _simple("bool", abi.kTVMFFIBool, bool, int),
    int: _simple("int", abi.kTVMFFIInt, int, int, bool, make=_int64),
    float: _simple("float", abi.kTVMFFIFloat, float, int, bool),
    # Short strings are no objects, so all that could be one needs a whole cell.
    str: _simple("ffi.String", abi.kTVMFFIAny, str, DataType),
    bytes: _simple("ffi.Bytes", abi.kTVMFFIAny, bytes),
    ObjectRef: Kind({"type": "ffi.Object"}, abi.kTVMFFIAny, _any_object),
    DataType: _simple("DataType", abi.kTVMFFIDataType, DataType, str),
    Device: _simple("Device", abi.kTVMFFIDevice, Device, str),
    ctypes.c_void_p: _simple("void*", abi.kTVMFFIOpaquePtr, ctypes.c_void_p, type(None)),
    Shape: _simple("ffi.Shape", abi.kTVMFFIObject, Shape, *_SEQUENCES[:-1]),
    Tensor: _simple("ffi.Tensor", abi.kTVMFFIObject, Tensor),
    **dict.fromkeys((Function, abc.Callable), _simple("ffi.Function", abi.kTVMFFIObject, Function)),
}
_CONTAINERS: dict[object, Any] = {
    **dict.fromkeys((list, List, abc.MutableSequence), List),
    **dict.fromkeys((tuple, Array, abc.Sequence), Array),
    **dict.fromkeys((dict, Dict, abc.MutableMapping), Dict),
    **dict.fromkeys((Map, abc.Mapping), Map),
}


def kind_of(hint: Any) -> Kind:
    """The kind of a resolved annotation. Raises TypeError if native code cannot hold it."""
    origin, args = typing.get_origin(hint) or hint, typing.get_args(hint)
    if hint is None or hint is typing.Final:
        return _PLAIN[type(None) if hint is None else Any]
    if origin is typing.Final or origin is typing.Annotated:
        return kind_of(args[0])
    if isinstance(hint, typing.NewType):
        return kind_of(hint.__supertype__)
    if isinstance(hint, typing.TypeVar):
        return kind_of(hint.__bound__) if isinstance(hint.__bound__, type) else _ANY
    if type(origin).__name__ == "TypeAliasType":
        return kind_of(origin.__value__)
    if origin is typing.Union or origin is types.UnionType:
        return _union(args)
    if origin is typing.Literal:
        return _literal(args)
    if isinstance(origin, type) or origin is Any:
        if origin in _PLAIN:
            return _PLAIN[origin]
        if origin is tuple and (args[-1] is not ... if args else hint == tuple[()]):
            return _sequence(Array, [kind_of(arg) for arg in args], is_tuple=True)
        if origin in _CONTAINERS:
            return _container(_CONTAINERS[origin], [kind_of(a) for a in args if a is not ...])
        if issubclass(origin, ObjectRef):
            return _object(origin)
        if hasattr(origin, "__dlpack__"):
            return _PLAIN[Tensor]
    raise TypeError(f"{hint!r} is no native type; annotate with Any to hold any Python value")


def _container(cls: Any, kinds: list[Kind]) -> Kind:
    count = 1 if cls in _SEQUENCES else 2
    if len(kinds) not in (0, count):
        raise TypeError(f"{cls.__name__} takes {count} type arguments, not {len(kinds)}")
    return (_sequence if count == 1 else _mapping)(cls, kinds or [_ANY] * count)


def _compound(name: str, kinds: Iterable[Kind], tag: int, accept: Callable[[Any], Any]) -> Kind:
    return Kind({"type": name, "args": [kind.schema for kind in kinds]}, tag, accept)


def _sequence(cls: Any, kinds: list[Kind], is_tuple: bool = False) -> Kind:
    def accept(value: Any) -> object:
        if not isinstance(value, _SEQUENCES):
            raise _refusal("a list or a tuple", value)
        given = list(value)
        if is_tuple and len(given) != len(kinds):
            raise TypeError(f"expected {len(kinds)} items, got {len(given)}")
        pairs = enumerate(zip(kinds if is_tuple else kinds * len(given), given, strict=True))
        items = [checked(f"item {i}", kind.check, item) for i, (kind, item) in pairs]
        is_same = isinstance(value, cls) and all(map(operator.is_, items, given))
        return value if is_same else cls(items)

    return _compound("Tuple" if is_tuple else cls._type_.key, kinds, abi.kTVMFFIObject, accept)


def _mapping(cls: Any, kinds: list[Kind]) -> Kind:
    def accept(value: Any) -> object:
        if not isinstance(value, abc.Mapping):
            raise _refusal("a mapping", value)
        pairs, is_same = [], isinstance(value, cls)
        for key, item in value.items():
            new_key = checked("a key", kinds[0].check, key)
            pairs.append((new_key, checked("a value", kinds[1].check, item)))
            is_same = is_same and new_key is key and pairs[-1][1] is item
        return value if is_same else cls(pairs)

    return _compound(cls._type_.key, kinds, abi.kTVMFFIObject, accept)


def _union(hints: tuple[Any, ...]) -> Kind:
    kinds = [kind_of(hint) for hint in hints if hint is not type(None)]
    is_optional = len(kinds) < len(hints)

    def accept(value: object) -> object:
        if value is None and is_optional:
            return None
        if len(kinds) == 1:
            return kinds[0].accept(value)
        results = []
        for kind in kinds:
            with suppress(TypeError):
                results.append(kind.accept(value))
                if results[-1] is value:  # so `float | int` keeps 1 an integer
                    return value
        if not results:
            names = (hint.__name__ if isinstance(hint, type) else str(hint) for hint in hints)
            raise _refusal(" or ".join(names), value)
        return results[0]

    inner = kinds[0] if len(kinds) == 1 else _compound("Variant", kinds, abi.kTVMFFIAny, accept)
    return _compound("Optional", [inner], abi.kTVMFFIAny, accept) if is_optional else inner


def _literal(choices: tuple[Any, ...]) -> Kind:
    classes = tuple(dict.fromkeys(map(type, choices)))

    def accept(value: object) -> object:
        if not any(type(value) is type(choice) and value == choice for choice in choices):
            raise TypeError(f"expected one of {list(choices)}, got {value!r}")
        return value

    return (kind_of(classes[0]) if len(classes) == 1 else _union(classes))._replace(accept=accept)


def _converted(cls: type, value: object) -> object:
    """What the type itself makes of another value, or None."""
    if isinstance(cls, EnumType) and isinstance(value, int | str):
        with suppress(KeyError):
            return cls[value]
    converter = live_type(cls).attribute("__ffi_convert__", scope_of(cls))
    return None if converter is None else converter(value)


def _object(annotated: type) -> Kind:
    cls = class_with_type(annotated)
    if cls in _PLAIN or cls in _CONTAINERS:
        return kind_of(cls)
    key = family(cls._type_.key if "_type_" in vars(cls) else live_type(cls).key)

    def fits(value: object) -> bool:
        # By key, since the object's class may be another package's, or an earlier definition.
        lineage = type_of(value).lineage if isinstance(value, ObjectRef) else ()
        return any(family(each.key) == key for each in lineage)

    def accept(value: object) -> object:
        if isinstance(value, ObjectRef) and not value._is_constructed_:
            raise TypeError(f"this {type(value).__name__} is not constructed yet")
        if fits(value):
            return value
        try:
            made = _converted(cls, value)
        except (TypeError, ValueError, RuntimeError) as error:
            raise TypeError(f"{_refusal(cls.__name__, value)} ({error})") from None
        if not fits(made):
            raise _refusal(cls.__name__, value)
        return made

    return Kind({"type": key}, abi.kTVMFFIObject, accept)
