"""Comparing a binding's structure with the layout that the library really has."""

from __future__ import annotations

import ctypes
from typing import Any

from .. import abi
from ..reflection import FieldInfo, TypeInfo
from ..values.memory import HEADER_SIZE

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


def fully_reflected(live: TypeInfo) -> bool:
    """Whether the fields account for every byte of the object, but for alignment."""
    end = HEADER_SIZE
    for field in sorted(live.all_fields, key=lambda field: field.offset):
        if field.offset - end >= max(field.alignment, 1):
            return False
        end = max(end, field.offset + field.size)
    return live.size is not None and live.size - end < 8
