"""The TVM FFI object system at run time. Importing it loads no library; the first use does."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from .abi import DLDataType, DLDevice
from .abi import TVMFFIObject as ObjectHeader
from .backend import ACCELERATED
from .constructors import DEFAULT, adopt
from .containers import Array, Dict, List, Map, Shape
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
from .tensors import Tensor, TensorLike, from_dlpack

# These modules hold generated blocks, which are written in the names above.
# isort: split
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

ObjectLike: TypeAlias = (
    ObjectRef | str | bytes | Sequence[Any] | Mapping[Any, Any] | Callable[..., Any] | TensorLike
)
"""What converts to a native object."""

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
