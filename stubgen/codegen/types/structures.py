"""Decides the ``ctypes.Structure`` that mirrors a type's memory."""

from __future__ import annotations

from collections.abc import Mapping

from stubgen.codegen import literals
from stubgen.codegen.types.code import Code, ctypes, ffi
from stubgen.schema.catalog import Catalog
from stubgen.schema.layout import HEADER_ALIGNMENT, HEADER_SIZE, layout_of, round_up
from stubgen.schema.model import Field

_POINTER_SIZE = 8
_CELL_SIZE = 16
_NUMBERS = {("bool", 1): "c_bool", ("float", 4): "c_float", ("float", 8): "c_double"}
_VALUES = {("DataType", 4): ("DLDataType", 2), ("Device", 8): ("DLDevice", 4)}
_CELLS = ("Any", "ffi.String", "ffi.Bytes", "ffi.BigInt")
_BY_VALUE = ("bool", "int", "float", "DataType", "Device")


def describe(catalog: Catalog, key: str, attributes: Mapping[Field, str]) -> tuple[str, list[Code]]:
    """The docstring and the items of ``_fields_``. ``attributes`` has the fields' Python names."""
    layout = layout_of(catalog.lineage(key))
    fields = [("_header_", ffi("ObjectHeader"))]
    by_place = {(field.offset, field.name): name for field, name in attributes.items()}
    end, pads = HEADER_SIZE, 0

    def pad_to(offset: int, alignment: int) -> None:
        nonlocal pads
        if round_up(end, alignment) != offset:
            fields.append((f"_pad{pads}_", (ctypes("c_ubyte"), f" * {offset - end}")))
            pads += 1

    for field in layout.fields:
        offset, size = field.offset or 0, field.size or 0
        ctype, alignment = _ctype(catalog, field, size, offset)
        pad_to(offset, alignment)
        fields.append((by_place[field.offset, field.name], ctype))
        end = offset + size
    pad_to(layout.size or end, HEADER_ALIGNMENT)
    doc = "" if layout.mirrored else literals.docstring(f"The layout is opaque: {layout.reason}.")
    return doc, [(f"({literals.string(name)}, ", ctype, ")") for name, ctype in fields]


def _ctype(catalog: Catalog, field: Field, size: int, offset: int) -> tuple[Code, int]:
    """The field's type and its alignment. Bytes stand for what ctypes has no true type for."""
    kind = field.type.name
    if size and offset % min(size, _POINTER_SIZE) == 0:
        if kind == "int" and size in (1, 2, 4, 8):
            return ctypes(f"c_{'u' * (field.signed is False)}int{8 * size}"), size
        if (kind, size) in _NUMBERS:
            return ctypes(_NUMBERS[kind, size]), size
        if size == _CELL_SIZE and kind in (*_CELLS, "Optional", "Variant") and _is_cell(field):
            return ffi("AnyCell"), _POINTER_SIZE
        if size == _POINTER_SIZE and _is_pointer(catalog, field):
            return ctypes("c_void_p"), _POINTER_SIZE
    if (kind, size) in _VALUES and offset % _VALUES[kind, size][1] == 0:
        name, alignment = _VALUES[kind, size]
        return ffi(name), alignment
    return (ctypes("c_ubyte"), f" * {size}"), 1


def _is_cell(field: Field) -> bool:
    # An optional number may be a std::optional, which has the size of a cell but not its form.
    is_optional = field.type.name == "Optional"
    return not (is_optional and any(arg.name in _BY_VALUE for arg in field.type.args))


def _is_pointer(catalog: Catalog, field: Field) -> bool:
    refs = field.type.args if field.type.name in ("Optional", "Variant") else [field.type]
    return all(ref.name in catalog.types or ref.name in ("void*", "Tuple") for ref in refs)
