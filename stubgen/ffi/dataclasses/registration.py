"""Adding a type to libtvm_ffi's registry, from which nothing can ever be taken out again.

The library makes, copies and destroys the objects by itself, so their deleter runs no Python.
"""

from __future__ import annotations

import ctypes
import functools
import itertools
import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ..engine.current import BARE, call_core, engine, own
from ..engine.values.scope import Scope
from ..native import abi
from ..native.core import api
from ..native.errors import check
from ..native.free_threading import guarded
from ..native.loading.libraries import LOADING, note_python_registration
from ..native.memory import CELL_SIZE, MEMORY, byte_array, holds_object, pointer_at, unpack_cell
from ..native.platform import fork_safe_lock
from ..native.raw_calls import find_global
from ..objects.layouts import fully_reflected
from ..objects.reflection import FieldInfo, TypeInfo, find_type, type_at

# The size and alignment of a field, by the tag that says how it is stored.
_STORAGE = {
    abi.kTVMFFIAny: (CELL_SIZE, 8),
    abi.kTVMFFIObject: (8, 8),
    abi.kTVMFFIInt: (8, 8),
    abi.kTVMFFIFloat: (8, 8),
    abi.kTVMFFIBool: (1, 1),
    abi.kTVMFFIOpaquePtr: (8, 8),
    abi.kTVMFFIDataType: (4, 2),
    abi.kTVMFFIDevice: (8, 4),
}
_NUMBERED = "#"  # comes before the number that tells a changed definition from the first
_swapping = fork_safe_lock()


class FieldPlan(NamedTuple):
    name: str
    tag: int
    schema: dict[str, Any]
    flags: int
    has_default: bool
    doc: str | None


class Plan(NamedTuple):
    """What the registry is told of a type. Definitions with equal plans can share one type."""

    parent: TypeInfo
    structural_kind: int
    fields: list[FieldPlan]
    methods: dict[str, tuple[bool, dict[str, Any]]]  # whether it is static, and its schema
    hooks: set[str]  # the type attributes that are Python functions
    constants: dict[str, object]  # the other type attributes


Targets = dict[tuple[str, str], Callable[..., Any]]
"""The Python behind a type, by role ("set", "default", "method" or "hook") and name."""


class _Registered(NamedTuple):
    origin: str  # the full name of the class
    plan: Plan
    targets: Targets


_registered: dict[str, _Registered] = {}


def family(key: str) -> str:
    """The key that all definitions of one class asked for."""
    return key.partition(_NUMBERED)[0]


def is_defined_here(key: str) -> bool:
    return key in _registered


def check_key(key: object, origin: str) -> None:
    """Raise unless the class called `origin` may have this key."""
    if not isinstance(key, str):
        raise TypeError(f"a type key is a string, not {type(key).__name__}")
    if not key or not key.isprintable() or set(key) & {_NUMBERED, '"', "\\"}:
        raise ValueError(f"{key!r} cannot be a type key; use a dotted name such as 'demo.Point'")
    holder = _registered[key].origin if key in _registered else "other code"
    if find_type(key) and holder != origin:
        raise ValueError(
            f"the type key {key!r} is already registered, by {holder}; give {origin} another one"
        )


def check_parent(parent: TypeInfo) -> None:
    """Raise unless a subtype is safe. Its objects start as zeros, with no C++ constructor run."""
    if parent.key in _registered or parent.tag == abi.kTVMFFIObject:
        return
    holders = [field for field in parent.all_fields if holds_references(field)]
    is_enum = any(each.key == "ffi.Enum" for each in parent.lineage)  # entries are never freed
    if parent.attribute("__ffi_type_final__"):
        reason = "it is final"
    elif not fully_reflected(parent):
        reason = "it has C++ members that are not registered as fields"
    elif parent.limits_subtypes:
        reason = "its library has fixed the number of its subtypes"
    elif odd := [field.name for field in parent.all_fields if not _is_managed(field)]:
        reason = f"only C++ can make and destroy its field {odd[0]!r}"
    elif len({field.offset for field in holders}) < len(holders) and not is_enum:
        reason = "two of its fields are the same C++ member"
    else:
        return
    raise TypeError(f"cannot derive from {parent.key}: {reason}; hold one in a field instead")


def holds_references(field: FieldInfo) -> bool:
    """Whether the library's deleter takes the field for a cell or a pointer to an object."""
    return field.static_tag == abi.kTVMFFIAny or field.static_tag >= abi.kTVMFFIStaticObjectBegin


def _is_managed(field: FieldInfo) -> bool:
    if not holds_references(field):
        return field.static_tag in _STORAGE
    if "std::" in field.metadata:
        return False
    if field.static_tag != abi.kTVMFFIAny:
        return field.size == 8
    # Before 0.1.13, an optional number was a `std::optional`, with its flag after its value,
    # and the library's deleter took every field with this tag for a whole cell.
    if field.size == CELL_SIZE:
        none = (ctypes.c_int64 * 2)(abi.kTVMFFINone, 1)
        is_optional = '"type":"Optional"' in field.metadata.replace("\\", "")
        return not is_optional or field.read(ctypes.addressof(none) - field.offset, BARE) is None
    is_reference = not re.search(r"Optional\W+args\W+type\W+(int|float)\b", field.metadata)
    return field.size == 8 and is_reference and find_type("ffi.EnumState") is not None


def register(
    key: str, origin: str, plan: Plan, targets: Targets, *, scope: Scope, doc: str, is_given: bool
) -> TypeInfo:
    """The type for a definition. `is_given` says that the program chose the key.

    A class that is defined again takes over its earlier type if that still fits. If not, it gets
    a new type with a numbered key, which it must not if somebody may rely on the key.
    """
    is_local = "<locals>" in origin and not is_given  # each call of its function makes another
    with LOADING:
        check_key(key, origin)
        numbered = (f"{key}{_NUMBERED}{number}" for number in itertools.count(2))
        for candidate in itertools.chain([key], numbered):
            earlier, live = _registered.get(candidate), find_type(candidate)
            if live is None:
                break
            if earlier and earlier.plan == plan and not is_local:
                earlier.targets.update(targets)
                return live
            if is_given:
                raise ValueError(
                    f"the type key {key!r} is already registered with other fields, methods or "
                    f"options, which cannot change; give {origin} a new key, or restart Python"
                )
        entry = _Registered(origin, plan, targets)
        live = _add(candidate, entry, scope, doc)
        _registered[candidate] = entry
        return live


def _add(key: str, entry: _Registered, scope: Scope, doc: str) -> TypeInfo:
    def call(target: tuple[str, str], *args: object) -> object:
        return entry.targets[target](*args)

    # All that can fail comes before the first change to the registry.
    plan = entry.plan
    functions = {t: engine.to_cell(functools.partial(call, t), scope) for t in entry.targets}
    attributes = {name: engine.to_cell(value, scope) for name, value in plan.constants.items()}
    attributes |= {name: functions["hook", name] for name in plan.hooks}

    note_python_registration()
    depth = len(plan.parent.lineage)
    tag = api.TVMFFITypeGetOrAllocIndex(byte_array(key), -1, depth, 0, True, plan.parent.tag)
    end = plan.parent.size or 0
    for field in plan.fields:
        setter, default = functions["set", field.name][0], functions["default", field.name][0]
        end = _add_field(tag, field, end, setter, default)
    size = end + -end % 8
    metadata = abi.TVMFFITypeMetadata(
        doc=(_doc := byte_array(doc)), total_size=size, structural_eq_hash_kind=plan.structural_kind
    )
    check(api.TVMFFITypeRegisterMetadata(tag, metadata))
    if _has_early_names():
        call_core("ffi.MakeFFINew", BARE, tag, size)
        call_core("ffi.RegisterAutoInit", BARE, tag)
    else:
        call_core("ffi._PyClassRegisterTypeAttrColumns", BARE, tag, size)
    for name, (is_static, schema) in plan.methods.items():
        texts = _texts(name, entry.targets["method", name].__doc__, schema)
        flags = abi.kTVMFFIFieldFlagBitMaskIsStaticMethod * is_static
        function = abi.TVMFFIAny.from_buffer_copy(functions["method", name][0])
        check(api.TVMFFITypeRegisterMethod(tag, abi.TVMFFIMethodInfo(*texts, flags, function)))
    for name, (cell, _owner) in attributes.items():
        set_attribute(tag, name, cell)
    return type_at(tag)


@functools.cache
def _has_early_names() -> bool:
    """Whether the functions that complete a type have the names of 0.1.10."""
    return find_global("ffi.MakeFieldGetter") is None


def _texts(name: str, doc: str | None, schema: dict[str, Any]) -> list[Any]:
    """The three members that the records of fields and of methods start with."""
    metadata = json.dumps({"type_schema": json.dumps(schema, separators=(",", ":"))})
    return [byte_array(text) for text in (name, doc or "", metadata)]


def _add_field(tag: int, field: FieldPlan, start: int, setter: bytes, default: bytes) -> int:
    """Register a field at the first place from `start` on that suits it, and return its end."""
    size, alignment = _STORAGE[field.tag]
    offset = start + -start % alignment
    flags = field.flags | abi.kTVMFFIFieldFlagBitSetterIsFunctionObj
    if field.has_default:  # always a factory, so that a later definition can change it
        flags |= abi.kTVMFFIFieldFlagBitMaskHasDefault
        flags |= abi.kTVMFFIFieldFlagBitMaskDefaultFromFactory
    texts = _texts(field.name, field.doc, field.schema)
    record = abi.TVMFFIFieldInfo(*texts, flags, size, alignment, offset)
    make_getter = "ffi.GetFieldGetter" if _has_early_names() else "ffi.MakeFieldGetter"
    record.getter = abi.TVMFFIFieldGetter(call_core(make_getter, BARE, field.tag))
    record.setter = unpack_cell(setter)[1]
    record.default_value_or_factory = abi.TVMFFIAny.from_buffer_copy(default)
    record.field_static_type_index = field.tag
    check(api.TVMFFITypeRegisterField(tag, record))
    return offset + size


def set_attribute(tag: int, name: str, cell: bytes) -> None:
    check(api.TVMFFITypeRegisterAttr(tag, byte_array(name), abi.TVMFFIAny.from_buffer_copy(cell)))


def store(address: int, tag: int, value: object, scope: Scope) -> None:
    """Put a value that has passed its field's check into the field."""
    cell, _owner = engine.to_cell(value, scope)
    new_tag, bits = unpack_cell(cell)
    size = _STORAGE[tag][0]
    if holds_object(new_tag):
        api.TVMFFIObjectIncRef(bits)
    with _swapping:  # or two threads could both release the old value
        if tag == abi.kTVMFFIAny:
            old = pointer_at(address + 8) if holds_object(pointer_at(address)) else 0
        else:
            old = pointer_at(address) if tag == abi.kTVMFFIObject else 0
        content = cell if size == CELL_SIZE else cell[8 : 8 + size]
        guarded(MEMORY.__setitem__)(slice(address, address + size), content)
    if old:
        own(old)


def needs_value(field: FieldInfo) -> bool:
    """Whether a native field is a reference that must not be null: its getter would crash."""
    if field.size != 8 or not holds_references(field):
        return False
    scratch = ctypes.c_void_p()
    try:
        field.write(ctypes.addressof(scratch) - field.offset, None, BARE)
    except (TypeError, ValueError, RuntimeError, AttributeError):
        return True
    return False
