"""The TVM FFI object system at run time. Importing it loads no library; the first use does."""

import importlib
from typing import TYPE_CHECKING

from .abi import DLDataType, DLDevice
from .abi import TVMFFIObject as ObjectHeader
from .backend import ACCELERATED
from .constructors import DEFAULT, adopt
from .declarations import native
from .decode import UNCHANGED
from .errors import Error, NotRegisteredError, StaleBindingsWarning
from .fields import Field
from .functions import Function, convert, get_global_func, register_global_func, remove_global_func
from .libraries import load_library
from .memory import AnyCell
from .objects import ObjectRef, structural_equal, structural_hash, type_key, use_count
from .packages import Package, submodules
from .scalars import DataType, Device

if TYPE_CHECKING:
    from .builtin import (
        AccessPath,
        AccessStep,
        EnumState,
        Module,
        StructuralKey,
        StructuralMutator,
        StructuralVisitor,
        VisitErrorContext,
        VisitInterrupt,
    )
    from .enums import Enum, IntEnum, StrEnum
    from .mappings import Dict, Map
    from .sequences import Array, List, Shape
    from .tensors import ObjectLike, Tensor, TensorLike, from_dlpack
else:

    def __getattr__(name):
        # Imported on demand: few programs need them all, and they would add a tenth to start-up.
        if name in __all__:
            module = importlib.import_module(f".{_HOMES.get(name, 'builtin')}", __name__)
            return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__


_HOMES = {
    **dict.fromkeys(("Array", "List", "Shape"), "sequences"),
    **dict.fromkeys(("Dict", "Map"), "mappings"),
    **dict.fromkeys(("Enum", "IntEnum", "StrEnum"), "enums"),
    **dict.fromkeys(("ObjectLike", "Tensor", "TensorLike", "from_dlpack"), "tensors"),
}

__all__ = [
    "ACCELERATED",
    "DEFAULT",
    "UNCHANGED",
    "AccessPath",
    "AccessStep",
    "AnyCell",
    "Array",
    "DLDataType",
    "DLDevice",
    "DataType",
    "Device",
    "Dict",
    "Enum",
    "EnumState",
    "Error",
    "Field",
    "Function",
    "IntEnum",
    "List",
    "Map",
    "Module",
    "NotRegisteredError",
    "ObjectHeader",
    "ObjectLike",
    "ObjectRef",
    "Package",
    "Shape",
    "StaleBindingsWarning",
    "StrEnum",
    "StructuralKey",
    "StructuralMutator",
    "StructuralVisitor",
    "Tensor",
    "TensorLike",
    "VisitErrorContext",
    "VisitInterrupt",
    "adopt",
    "convert",
    "from_dlpack",
    "get_global_func",
    "load_library",
    "native",
    "register_global_func",
    "remove_global_func",
    "structural_equal",
    "structural_hash",
    "submodules",
    "type_key",
    "use_count",
]
