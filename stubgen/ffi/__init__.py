"""The TVM FFI object system at run time. Importing it loads no library; the first use does."""

import importlib
from typing import TYPE_CHECKING

from .abi import DLDataType, DLDevice
from .abi import TVMFFIObject as ObjectHeader
from .calling.decode import UNCHANGED
from .calling.errors import Error, NotRegisteredError, StaleBindingsWarning
from .calling.scalars import DataType, Device
from .classes.constructors import DEFAULT, adopt
from .classes.declarations import native
from .classes.fields import Field
from .classes.functions import (
    Function,
    convert,
    get_global_func,
    register_global_func,
    remove_global_func,
)
from .classes.lazy_modules import lazy_module, submodules
from .classes.objects import ObjectRef, structural_equal, structural_hash, type_key, use_count
from .classes.packages import Package
from .engine.backend import ACCELERATED
from .engine.memory import AnyCell
from .loading.libraries import load_library

if TYPE_CHECKING:
    from .builtin.enums import Enum, IntEnum, StrEnum
    from .builtin.mappings import Dict, Map
    from .builtin.others import (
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
    from .builtin.sequences import Array, List, Shape
    from .builtin.tensors import ObjectLike, Tensor, TensorLike, from_dlpack
else:

    def __getattr__(name):
        # Imported on demand: few programs need them all, and they would add a tenth to start-up.
        if name in __all__:
            module = importlib.import_module(f".builtin.{_HOMES.get(name, 'others')}", __name__)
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
    "lazy_module",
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
