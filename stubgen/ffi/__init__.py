"""The TVM FFI object system at run time. Importing it loads no library; the first use does."""

import importlib
import sys
from typing import TYPE_CHECKING

from .abi import DLDataType, DLDevice
from .abi import TVMFFIObject as ObjectHeader
from .classes import scopes as _scopes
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
from .engine import ACCELERATED, why_not_accelerated
from .loading.libraries import load_library
from .values.decode import UNCHANGED
from .values.errors import Error, NotRegisteredError, StaleBindingsWarning, register_error
from .values.memory import AnyCell
from .values.scalars import DataType, Device

if TYPE_CHECKING:
    from .builtin.core_types import (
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
    from .builtin.enums import Enum, IntEnum, StrEnum
    from .builtin.hints import DataTypeLike, DeviceLike, IntLike, ObjectLike, TensorLike, TensorT
    from .builtin.mappings import Dict, Map
    from .builtin.sequences import Array, List, Shape
    from .builtin.streams import StreamContext, get_raw_stream, use_raw_stream, use_torch_stream
    from .builtin.tensors import Tensor, from_dlpack
else:

    def __getattr__(name):
        # Imported on demand: few programs need them all, and they would add a tenth to start-up.
        if name in __all__:
            module = importlib.import_module(f".builtin.{_HOMES.get(name, 'core_types')}", __name__)
            return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__


_HOMES = {
    **dict.fromkeys(("Array", "List", "Shape"), "sequences"),
    **dict.fromkeys(("Dict", "Map"), "mappings"),
    **dict.fromkeys(("Enum", "IntEnum", "StrEnum"), "enums"),
    **dict.fromkeys(("Tensor", "from_dlpack"), "tensors"),
    **dict.fromkeys(("DataTypeLike", "DeviceLike", "IntLike", "ObjectLike"), "hints"),
    **dict.fromkeys(("TensorLike", "TensorT"), "hints"),
    **dict.fromkeys(
        ("StreamContext", "get_raw_stream", "use_raw_stream", "use_torch_stream"), "streams"
    ),
}
# Asking for a built-in class by name imports its module, which registers it.
_scopes.import_built_in = lambda name: getattr(sys.modules[__name__], name, None)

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
    "DataTypeLike",
    "Device",
    "DeviceLike",
    "Dict",
    "Enum",
    "EnumState",
    "Error",
    "Field",
    "Function",
    "IntEnum",
    "IntLike",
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
    "StreamContext",
    "StructuralKey",
    "StructuralMutator",
    "StructuralVisitor",
    "Tensor",
    "TensorLike",
    "TensorT",
    "VisitErrorContext",
    "VisitInterrupt",
    "adopt",
    "convert",
    "from_dlpack",
    "get_global_func",
    "get_raw_stream",
    "lazy_module",
    "load_library",
    "native",
    "register_error",
    "register_global_func",
    "remove_global_func",
    "structural_equal",
    "structural_hash",
    "submodules",
    "type_key",
    "use_count",
    "use_raw_stream",
    "use_torch_stream",
    "why_not_accelerated",
]
