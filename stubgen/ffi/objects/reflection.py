"""The live registry: the types and functions that the loaded libraries have registered."""

from __future__ import annotations

import ctypes
import functools
import re
from typing import Any

from ..engine.current import (
    BARE,
    HANDLES,
    Handle,
    call,
    call_core,
    call_keeping_gil,
    engine,
    own,
)
from ..engine.mirrors import watch_containers
from ..engine.values.decode import borrow, decode, decode_all, decode_borrowed
from ..engine.values.scope import Scope
from ..engine.values.signatures import lendable_parameters
from ..native import abi
from ..native.core import api, has_big_integers
from ..native.errors import check, new_handle
from ..native.free_threading import guarded
from ..native.memory import (
    CELL_SIZE,
    HEADER_SIZE,
    MEMORY,
    byte_array,
    pack_cell,
    pointer_at,
    span_at,
    text_at,
    unpack_cell,
)
from ..native.raw_calls import find_global, take_text, type_keys

INT64_RANGE = range(-(2**63), 2**63)
UINT64_RANGE = range(2**64)

# These keep the GIL, so that two Python threads never read and write one field at once.
_FieldAccess = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
_QUERY_ONLY = -2
_known_keys: set[str] = set()
# Before 0.1.13, the two fields of `ffi.Enum` had the same places but other names.
_EARLY_ENUM_FIELDS = {"_value": "_int_index", "_name": "_str_index"}


def _text(record: Any, member: str) -> str:
    return text_at(ctypes.addressof(record) + getattr(type(record), member).offset)


class FieldInfo:
    """A reflected field. `metadata` is JSON text."""

    def __init__(self, record: Any) -> None:
        self.name, self.doc = _text(record, "name"), _text(record, "doc")
        self.metadata = _text(record, "metadata")
        self.flags: int = record.flags
        self.size: int = record.size
        self.alignment: int = record.alignment
        self.offset: int = record.offset
        self.static_tag: int = record.field_static_type_index
        self.getter = pointer_at(ctypes.addressof(record) + abi.TVMFFIFieldInfo.getter.offset)
        self._get = guarded(_FieldAccess(self.getter))
        self._setter: int = record.setter or 0
        self._default = bytes(record.default_value_or_factory)

    def has(self, flag: int) -> bool:
        return bool(self.flags & flag)

    def default(self, scope: Scope = BARE) -> Any:
        """The default value, or its factory. Without a scope, an object is a bare `Handle`."""
        return decode_borrowed(*unpack_cell(self._default), scope)

    def read(self, handle: int, scope: Scope) -> Any:
        if self.static_tag == abi.kTVMFFIInt and self.integer_range == UINT64_RANGE:
            return pointer_at(handle + self.offset)  # the getter refuses half of the values
        return self._through_getter(handle, scope)

    def _through_getter(self, handle: int, scope: Scope) -> Any:
        result = abi.TVMFFIAny()
        check(self._get(handle + self.offset, ctypes.byref(result)))
        return decode(result, scope)

    def write(self, handle: int, value: object, scope: Scope) -> None:
        address = handle + self.offset
        if not self._setter:
            raise AttributeError(f"the library gives no way to set the field {self.name!r}")
        if self.has(abi.kTVMFFIFieldFlagBitSetterIsFunctionObj):
            call(borrow(self._setter, BARE), scope, ctypes.c_void_p(address), value)
            return
        # Holding the old value puts its destructor after the setter, where the GIL is released.
        # A new object's references are still null, which some getters crash on.
        is_empty = self.static_tag == abi.kTVMFFIInt or (self.size == 8 and not pointer_at(address))
        _old = None if is_empty else self._through_getter(handle, HANDLES)
        cell, _owner = engine.to_cell(value, scope, is_kept=True)
        check(guarded(_FieldAccess(self._setter))(address, cell))

    @functools.cached_property
    def has_typed_items(self) -> bool:
        """Whether it is a C++ List or Dict whose code takes the types of the items on trust."""
        if not self._setter or self.has(abi.kTVMFFIFieldFlagBitSetterIsFunctionObj):
            return False
        names = re.findall(r'"type":"([^"]*)"', self.metadata.replace("\\", ""))
        is_changeable = self.size == 8 and names[:1] in (["ffi.List"], ["ffi.Dict"])
        return is_changeable and any(name != "Any" for name in names[1:])

    def converted(self, value: object, scope: Scope) -> Handle:
        """What such a field would hold for a value. The setter is run on scratch memory."""
        scratch = ctypes.c_void_p()
        cell, _owner = engine.to_cell(value, scope)
        check(_FieldAccess(self._setter)(ctypes.byref(scratch), cell))
        return own(scratch.value or 0)

    @functools.cached_property
    def integer_range(self) -> range | None:
        """What an integer or optional integer field can hold; None for other fields.

        The registry gives neither width nor sign, so they are tried on scratch memory.
        """
        optional = '"Optional","args":[{"type":"int"}]}"' in self.metadata.replace("\\", "")
        if self.static_tag != abi.kTVMFFIInt and not (
            optional and self.metadata.count("args") == 1
        ):
            return None
        if not self._setter or self.has(abi.kTVMFFIFieldFlagBitSetterIsFunctionObj):
            return INT64_RANGE
        scratch = ctypes.create_string_buffer(self.size)
        base = ctypes.addressof(scratch) - self.offset

        def keeps(value: int) -> bool:
            check(_FieldAccess(self._setter)(scratch, pack_cell(abi.kTVMFFIInt, value)))
            return bool(self._through_getter(base, BARE) == value)

        try:
            bits = next((bits for bits in (8, 16, 32) if not keeps(2**bits)), 64)
            return range(-(2 ** (bits - 1)), 2 ** (bits - 1)) if keeps(-1) else range(2**bits)
        except OverflowError:  # -1 has become a value that does not cross the ABI as int64
            return UINT64_RANGE if self.static_tag == abi.kTVMFFIInt else range(2**63)
        except (ValueError, TypeError, RuntimeError):
            return INT64_RANGE  # a setter that checks its values needs no help


class MethodInfo:
    """A reflected method. `metadata` is JSON text; its signature includes the receiver."""

    def __init__(self, record: Any) -> None:
        self.name, self.doc = _text(record, "name"), _text(record, "doc")
        self.metadata = _text(record, "metadata")
        self.static = bool(record.flags & abi.kTVMFFIFieldFlagBitMaskIsStaticMethod)
        self._cell = bytes(record.method)

    def function(self, scope: Scope) -> Any:
        return watch_containers(decode_borrowed(*unpack_cell(self._cell), scope), self.metadata)


class TypeInfo:
    """A registered type. Its members are read on each request: a library may add some later."""

    def __init__(self, tag: int) -> None:
        self._record = api.TVMFFIGetTypeInfo(tag).contents
        self._fields: list[FieldInfo] = []
        self.tag = tag
        self.key = _text(self._record, "type_key")
        parents = [self._record.type_ancestors[i] for i in range(self._record.type_depth)]
        self.ancestors = [type_at(parent.contents.type_index) for parent in parents]  # root first

    @property
    def lineage(self) -> list[TypeInfo]:
        return [*self.ancestors, self]

    @property
    def fields(self) -> list[FieldInfo]:
        """The type's own fields."""
        if len(self._fields) != self._record.num_fields:
            fields = [FieldInfo(f) for f in self._record.fields[: self._record.num_fields]]
            for field in fields if self.key == "ffi.Enum" else ():
                field.name = _EARLY_ENUM_FIELDS.get(field.name, field.name)
            self._fields = fields
        return self._fields

    @property
    def all_fields(self) -> list[FieldInfo]:
        return [field for info in self.lineage for field in info.fields]

    @property
    def methods(self) -> list[MethodInfo]:
        """Those that the library's author wrote. The headers of 0.1.10 add two of their own."""
        return [
            method
            for method in self._all_methods()
            if method.name != "__ffi_shallow_copy__" and '"auto_init":true' not in method.metadata
        ]

    def _all_methods(self) -> list[MethodInfo]:
        return [MethodInfo(self._record.methods[i]) for i in range(self._record.num_methods)]

    @property
    def size(self) -> int | None:
        metadata = self._record.metadata
        return (metadata.contents.total_size or None) if metadata else None

    @property
    def doc(self) -> str:
        return _text(self._record.metadata.contents, "doc") if self._record.metadata else ""

    @property
    def structural_kind(self) -> int:
        metadata = self._record.metadata
        return int(metadata.contents.structural_eq_hash_kind) if metadata else 0

    @property
    def limits_subtypes(self) -> bool:
        """Whether the type has room for only so many subtypes; one more aborts the process.

        No call tells. The library keeps the flag after the metadata and two 32-bit counts.
        """
        start = ctypes.addressof(self._record.metadata.contents)
        return not MEMORY[start + ctypes.sizeof(abi.TVMFFITypeMetadata) + 8]

    def field(self, name: str) -> FieldInfo | None:
        """An own or inherited field; the most derived one of that name."""
        return next((field for field in reversed(self.all_fields) if field.name == name), None)

    def overloads(self, name: str) -> list[MethodInfo]:
        """The methods of this name in the most derived type that has one."""
        named = ([m for m in info.methods if m.name == name] for info in reversed(self.lineage))
        return next(filter(None, named), [])

    def attribute(self, name: str, scope: Scope = BARE) -> Any:
        """A type attribute such as ``__ffi_init__``, or None. Attributes are not inherited."""
        value = self._stored_attribute(name, scope)
        return self._early_attribute(name, scope) if value is None else value

    def _stored_attribute(self, name: str, scope: Scope) -> Any:
        column = api.TVMFFIGetTypeAttrColumn(byte_array(name))
        row = self.tag - column.contents.begin_index if column else -1
        if row < 0 or row >= column.contents.size:
            return None
        # The column's memory moves when another thread adds a type. Slicing a pointer reads the
        # current address and copies the cell in one C call, so it cannot move in between.
        cells = ctypes.POINTER(ctypes.c_char).from_address(ctypes.addressof(column.contents))
        cell: Any = guarded(cells.__getitem__)(slice(row * CELL_SIZE, (row + 1) * CELL_SIZE))
        return decode_borrowed(*unpack_cell(cell), scope)

    def _early_attribute(self, name: str, scope: Scope) -> Any:
        """A type compiled with the headers of 0.1.10 keeps these two elsewhere, on any release."""
        if name == "__ffi_init__":
            return next((m.function(scope) for m in self._all_methods() if m.name == name), None)
        metadata = self._record.metadata
        if name == "__ffi_new__" and metadata and (creator := metadata.contents.creator):
            return call_core(
                "ffi.ArrayGetItem", scope, [lambda: BARE[self.tag](new_handle(creator))], 0
            )
        return None

    def enum_entries(self) -> list[tuple[str, int]]:
        """The name and number of each entry, in the order of registration."""
        if (state := self.attribute("__ffi_enum__")) is not None:
            entries = _bare_items(_bare_field(state, "entries"))
        elif (by_name := self.attribute("__ffi_enum_entries__")) is not None:  # before 0.1.13
            entries = _bare_values(by_name)
        else:
            return []
        return [(_bare_field(e, "_str_index"), _bare_field(e, "_int_index")) for e in entries]


def _bare_field(owner: Handle, name: str) -> Any:
    field = type_of(owner).field(name)
    assert field is not None
    return field.read(owner._handle_, BARE)


def _bare_items(sequence: Handle) -> list[Any]:
    return decode_all(*span_at(sequence._handle_ + HEADER_SIZE), BARE)


def _bare_values(dictionary: Handle) -> list[Any]:
    at, values = call_core("ffi.DictForwardIterFunctor", BARE, dictionary), []
    for _ in range(call_core("ffi.DictSize", BARE, dictionary)):
        values.append(call_keeping_gil(at, BARE, 1))
        call_keeping_gil(at, BARE, 2)  # moves on
    return values


@functools.cache
def type_at(tag: int) -> TypeInfo:
    """The type with an index that is known to exist; the library aborts on any other."""
    return TypeInfo(tag)


def type_of(owner: Handle) -> TypeInfo:
    return type_at(unpack_cell(owner._cell_)[0])


def find_type(key: str) -> TypeInfo | None:
    look_up = api.TVMFFITypeGetOrAllocIndex
    # An early release aborts on an unknown key. All that have big integers can be asked about one.
    if not has_big_integers() and key not in _known_keys:
        _known_keys.update(type_keys())
        if key not in _known_keys:
            return None
    tag = look_up(byte_array(key), -1, 0, 0, 0, _QUERY_ONLY)
    return type_at(tag) if tag >= 0 else None


def global_metadata(name: str) -> str:
    """The JSON metadata of a global function; empty if it has none."""
    return str(call_core("ffi.GetGlobalFuncMetadata", BARE, name))


def global_function(name: str, scope: Scope) -> Any:
    """A global function as `scope` wraps it, or None."""
    handle = find_global(name)
    function = None if handle is None else scope[abi.kTVMFFIFunction](handle)
    if function is not None:
        try:
            metadata = global_metadata(name)
        except RuntimeError:
            return None  # another thread has just removed it
        function._lendable_ = lendable_parameters(metadata)
        watch_containers(function, metadata)
    return function


def exported_text(address: int) -> str:
    """The text that an exported function without parameters returns, such as its metadata."""
    result = abi.TVMFFIAny()
    check(abi.TVMFFISafeCallType(address)(None, None, 0, result))
    return take_text(bytes(result))
