"""Decides the ``ctypes.Structure`` that mirrors a type's memory."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from stubgen.codegen.naming.scope import Scope
from stubgen.codegen.views import literals
from stubgen.schema.layout import HEADER_ALIGNMENT, HEADER_SIZE, layout_of, round_up
from stubgen.schema.model import Field

_POINTER_SIZE = 8
_CELL_SIZE = 16
_NUMBERS = {("bool", 1): "c_bool", ("float", 4): "c_float", ("float", 8): "c_double"}
_VALUES = {("DataType", 4): ("DLDataType", 2), ("Device", 8): ("DLDevice", 4)}
_CELLS = ("Any", "ffi.String", "ffi.Bytes", "ffi.BigInt")
_BY_VALUE = ("bool", "int", "float", "DataType", "Device")


class Structure(NamedTuple):
    name: str
    base: str
    doc: str
    fields: list[tuple[str, str]]  # a string literal and a ctypes type


def structure(scope: Scope, key: str, name: str, attributes: Mapping[Field, str]) -> Structure:
    """``attributes`` has the names that the class gives to its fields."""
    layout = layout_of(key, scope.package.inventory.catalog)
    base = scope.ctypes("Structure")
    scope = scope.inside(())  # the body of a nested class does not see the outer one's names
    fields = [("_header_", scope.ffi("ObjectHeader"))]
    if not layout.mirrored:
        doc = f"The header of ``{key}``.\n\nThe layout is opaque: {layout.reason}."
        return _spelt(name, base, doc, fields)

    by_place = {(field.offset, field.name): text for field, text in attributes.items()}
    end, pads = HEADER_SIZE, 0

    def pad_to(offset: int, alignment: int) -> None:
        nonlocal pads
        if round_up(end, alignment) != offset:
            fields.append((f"_pad{pads}_", f"{scope.ctypes('c_ubyte')} * {offset - end}"))
            pads += 1

    for field in layout.fields:
        offset, size = field.offset or 0, field.size or 0
        ctype, alignment = _ctype(scope, field, size, offset)
        pad_to(offset, alignment)
        fields.append((by_place[field.offset, field.name], ctype))
        end = offset + size
    pad_to(layout.size or end, HEADER_ALIGNMENT)
    return _spelt(name, base, f"Memory layout of ``{key}``.", fields)


def _spelt(name: str, base: str, doc: str, fields: list[tuple[str, str]]) -> Structure:
    entries = [(literals.string(field), ctype) for field, ctype in fields]
    return Structure(name, base, literals.docstring(doc), entries)


def _ctype(scope: Scope, field: Field, size: int, offset: int) -> tuple[str, int]:
    """The field's type and its alignment. Bytes stand for what ctypes has no true type for."""
    kind = field.type.name
    if size and offset % min(size, _POINTER_SIZE) == 0:
        if kind == "int" and size in (1, 2, 4, 8):
            return scope.ctypes(f"c_{'u' * (field.signed is False)}int{8 * size}"), size
        if (kind, size) in _NUMBERS:
            return scope.ctypes(_NUMBERS[kind, size]), size
        if size == _CELL_SIZE and kind in (*_CELLS, "Optional", "Variant") and _is_cell(field):
            return scope.ffi("AnyCell"), _POINTER_SIZE
        if size == _POINTER_SIZE and _is_pointer(scope, field):
            return scope.ctypes("c_void_p"), _POINTER_SIZE
    if (kind, size) in _VALUES and offset % _VALUES[kind, size][1] == 0:
        name, alignment = _VALUES[kind, size]
        return scope.ffi(name), alignment
    return f"{scope.ctypes('c_ubyte')} * {size}", 1


def _is_cell(field: Field) -> bool:
    # An optional number may be a std::optional, which has the size of a cell but not its form.
    is_optional = field.type.name == "Optional"
    return not (is_optional and any(arg.name in _BY_VALUE for arg in field.type.args))


def _is_pointer(scope: Scope, field: Field) -> bool:
    refs = field.type.args if field.type.name in ("Optional", "Variant") else [field.type]
    types = scope.package.inventory.types
    return all(ref.name in types or ref.name in ("void*", "Tuple") for ref in refs)
