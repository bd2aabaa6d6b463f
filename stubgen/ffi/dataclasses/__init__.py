"""Native types defined in Python, and the functions of `dataclasses` for every reflected type."""

from dataclasses import KW_ONLY, MISSING

from ..builtin.core_types import EnumState
from ..builtin.enum_entries import EnumAttrMap
from ..objects.references import ObjectRef as Object
from .c_classes import c_class
from .decorator import py_class
from .enum_classes import Enum, IntEnum, StrEnum
from .enum_definition import auto, entry
from .records import asdict, astuple, fields, is_dataclass, replace
from .specifiers import Field, field, init_property, method

__all__ = [
    "KW_ONLY",
    "MISSING",
    "Enum",
    "EnumAttrMap",
    "EnumState",
    "Field",
    "IntEnum",
    "Object",
    "StrEnum",
    "asdict",
    "astuple",
    "auto",
    "c_class",
    "entry",
    "field",
    "fields",
    "init_property",
    "is_dataclass",
    "method",
    "py_class",
    "replace",
]
