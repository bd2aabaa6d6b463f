"""The values for which the library and a type checker would choose different overloads."""

from __future__ import annotations

from collections.abc import Iterator

from stubgen.codegen.inventory import Inventory
from stubgen.schema import vocabulary
from stubgen.schema.model import ANY, ROOT, Default, Param, TypeRef
from stubgen.schema.vocabulary import admits, item_types

_NULLABLE = (*vocabulary.FUNCTIONS, "ffi.Tensor", ROOT)
_NEVER_NULL = ("ffi.Shape", "ffi.Module", "ffi.Error")
_CONTAINERS = (vocabulary.SEQUENCES, vocabulary.MAPPINGS)
# What the annotation of a parameter lets through, although the library may pass the parameter over.
_LET_THROUGH = {
    "str": {"DataType"},  # which is a subclass of str
    "Device": {"str", "DataType"},
    ROOT: {"str", "bytes", "DataType"},
    "int": {*vocabulary.TENSORS},  # which have __index__
    "DataType": {*vocabulary.TENSORS, "int", "float"},  # NumPy's have an itemsize
    "ffi.Shape": {"bytes"},
    **{name: {"ffi.Module"} for name in vocabulary.FUNCTIONS},  # which is callable
}


def takes_none(param: Param) -> bool:
    """Whether None is meant as an argument, rather than merely convertible to a null reference."""
    is_none = any(choice.name in ("None", "void*") for choice in _choices(param.type))
    return is_none or admits(param.type, None) or param.default == Default(None)


def may_be_null(inventory: Inventory, ref: TypeRef) -> bool:
    """Whether None may become a null reference. The registry does not say so of any class."""
    names = {choice.name for choice in _choices(ref)}
    classes = names - {*vocabulary.KNOWN, *_NEVER_NULL}
    is_class = any(name not in inventory.types or not inventory.is_enum(name) for name in classes)
    return is_class or not names.isdisjoint(_NULLABLE)


def without_none(inventory: Inventory, earlier: TypeRef, later: TypeRef) -> TypeRef:
    """The later type, less each None that the earlier one may take as a null reference."""
    if later.name in vocabulary.UNIONS and later.args:
        args = tuple(without_none(inventory, earlier, arg) for arg in later.args)
        is_hidden = later.name in vocabulary.OPTIONALS and may_be_null(inventory, earlier)
        return args[0] if is_hidden and not admits(earlier, None) else later._replace(args=args)
    for choice in _choices(earlier):
        if _are_containers(choice, later) and choice.args:
            items = TypeRef("Variant", _items(choice))
            args = tuple(without_none(inventory, items, arg) for arg in later.args)
            later = later._replace(args=args)
    return later


def takes_int_as_bool(earlier: TypeRef, later: TypeRef) -> bool:
    """A C++ bool takes any integer, which type checkers do not expect."""
    return any((a.name, b.name) == ("bool", "int") for a, b in _pairs(earlier, later))


def lets_through(earlier: TypeRef, later: TypeRef) -> bool:
    """Whether checkers give the earlier parameter a value that the library gives the later one."""
    for first, second in _pairs(earlier, later):
        kinds = {*_LET_THROUGH.get(_kind(first), ())}
        if first.name in vocabulary.SEQUENCES:  # to a checker, str and bytes are sequences too
            items = TypeRef("Variant", _items(first))
            is_object = ROOT in (choice.name for choice in _choices(items))
            kinds |= {"str", "DataType"} if is_object or admits(items, "") else set()
            kinds |= {"bytes"} if admits(items, 0) else set()
        if _kind(second) in kinds or (kinds and second.name in vocabulary.ANYTHING):
            return True
    return False


def _kind(ref: TypeRef) -> str:
    return vocabulary.PLAIN.get(ref.name, ref.name)


def _choices(ref: TypeRef) -> list[TypeRef]:
    if ref.name in vocabulary.UNIONS:
        return [choice for arg in ref.args for choice in _choices(arg)]
    return [ref]


def _are_containers(first: TypeRef, second: TypeRef) -> bool:
    return any(first.name in names and second.name in names for names in _CONTAINERS)


def _items(ref: TypeRef) -> tuple[TypeRef, ...]:
    """The items of a sequence, or the values of a mapping."""
    return (ref.args[1:] if ref.name in vocabulary.MAPPINGS else item_types(ref)) or (ANY,)


def _pairs(earlier: TypeRef, later: TypeRef) -> Iterator[tuple[TypeRef, TypeRef]]:
    """The types that compete for one value, or for one item of it."""
    for first in _choices(earlier):
        for second in _choices(later):
            if _are_containers(first, second):
                yield from _pairs(*(TypeRef("Variant", _items(one)) for one in (first, second)))
            else:
                yield first, second
