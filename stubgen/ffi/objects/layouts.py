"""Comparing a binding's structure with the layout that the library really has."""

from __future__ import annotations

import ctypes
from typing import Any

from ..native import abi
from ..native.memory import HEADER_SIZE
from .reflection import FieldInfo, TypeInfo

_SIGNED, _UNSIGNED, _FLOATS = "bhilq", "BHILQ", "fd"


def members(structure: Any) -> dict[str, tuple[int, Any]]:
    """The offset and ctypes type of each field of a structure, less the header and padding."""
    return {
        name: (getattr(structure, name).offset, ctype)
        for name, ctype in getattr(structure, "_fields_", ())
        if name != "_header_" and not (name.startswith("_pad") and name.endswith("_"))
    }


def _holds(ctype: Any, info: FieldInfo) -> bool:
    """Whether reading the field's bytes as `ctype` gives its value."""
    code = getattr(ctype, "_type_", None)
    code = code if isinstance(code, str) else "-"
    if ctypes.sizeof(ctype) != info.size:
        return False
    if info.static_tag == abi.kTVMFFIInt and info.integer_range:
        signed = info.integer_range[0] < 0
        return code in (_SIGNED + _UNSIGNED if info.size == 8 else _SIGNED if signed else _UNSIGNED)
    if info.static_tag == abi.kTVMFFIFloat:
        return code in _FLOATS
    if info.static_tag == abi.kTVMFFIBool:
        return code == "?"
    return code not in _SIGNED + _UNSIGNED + _FLOATS + "?"


def difference(structure: Any, declared: dict[str, str], live: TypeInfo) -> str | None:
    """How the library differs from a binding, if it does.

    `declared` maps the attributes of the class, inherited ones too, to their fields' names.
    """
    mirrored = members(structure)
    fields = {field.name: field for field in live.all_fields}
    for attribute, name in declared.items():
        if name not in fields:
            return f"its field {name!r} is gone"
        if attribute in mirrored:
            offset, ctype = mirrored[attribute]
            if offset != fields[name].offset or not _holds(ctype, fields[name]):
                return f"its field {name!r} has moved or changed its type"
    if not mirrored:
        return None
    spans = {(offset, ctypes.sizeof(ctype)) for offset, ctype in mirrored.values()}
    for field in fields.values():
        if (field.offset, field.size) not in spans:
            return f"its field {field.name!r} is new or has moved"
    if live.size != ctypes.sizeof(structure):
        return f"its size is {live.size}, not {ctypes.sizeof(structure)}"
    return None


def move_fields(structure: Any, declared: dict[str, str], live: TypeInfo) -> Any:
    """The structure as this platform has it, or None if more than places and widths differ.

    The given one is corrected too, for programs that read through it; only its size stays.
    """
    mirrored = members(structure)
    fields = {field.name: field for field in live.all_fields}
    spans = {(field.offset, field.size) for field in fields.values()}
    if len(spans) > len(mirrored) or not fields.keys() >= set(declared.values()):
        return None
    places = []
    for name, (_, ctype) in mirrored.items():
        info = fields.get(declared.get(name, name)) or fields.get(name.removesuffix("_"))
        if info is None or (ctype := _resized(ctype, info)) is None:
            return None
        places.append((info.offset, name, ctype))
    items, end = list(structure._fields_[:1]), HEADER_SIZE
    for offset, name, ctype in sorted(places):
        if offset >= end and not offset % ctypes.alignment(ctype):
            items += [(f"_pad{offset}_", ctypes.c_ubyte * (offset - end)), (name, ctype)]
            end = offset + ctypes.sizeof(ctype)
    moved = type(structure.__name__, (ctypes.Structure,), {"_fields_": items})
    for name in mirrored:  # a field that fits nowhere is left to its getter
        if name in vars(moved):
            setattr(structure, name, vars(moved)[name])
        else:
            delattr(structure, name)
    return moved


def _resized(ctype: Any, info: FieldInfo) -> Any:
    """The type for a field that is a `ctype` on another platform, or None for another kind."""
    if _holds(ctype, info):
        return ctype
    code = getattr(ctype, "_type_", None)
    if code in list(_SIGNED + _UNSIGNED):
        if info.static_tag != abi.kTVMFFIInt or not info.integer_range:
            return None
        return getattr(ctypes, f"c_{'u' * (info.integer_range[0] == 0)}int{8 * info.size}", None)
    is_number = info.static_tag in (abi.kTVMFFIInt, abi.kTVMFFIFloat, abi.kTVMFFIBool)
    if code is ctypes.c_ubyte or not (is_number or code in list(_FLOATS + "?")):
        return ctypes.c_ubyte * info.size
    return None


def fully_reflected(live: TypeInfo, start: int = HEADER_SIZE) -> bool:
    """Whether the fields account for every byte from `start` on, but for alignment."""
    end = start
    for field in sorted(live.all_fields, key=lambda field: field.offset):
        if field.offset - end >= min(max(field.alignment, 1), 8):  # a larger gap may be a pointer
            return False
        end = max(end, field.offset + field.size)
    return live.size is not None and live.size - end < 8
