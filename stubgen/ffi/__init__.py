"""The TVM FFI object system at run time. Importing it loads no library; the first use does."""

import importlib
import sys
from typing import TYPE_CHECKING

from .abi import DLDataType, DLDevice
from .abi import TVMFFIObject as ObjectHeader
from .classes import scopes as _scopes
from .classes.constructors import DEFAULT, adopt
from .classes.declarations import checked, native
from .classes.fields import Field
from .classes.functions import (
    Function,
    ObjectConvertible,
    convert,
    convert_func,
    get_global_func,
    register_global_func,
    remove_global_func,
)
from .classes.lazy_modules import lazy_module, submodules
from .classes.objects import ObjectRef, type_key, use_count
from .classes.packages import Package
from .engine import ACCELERATED, why_not_accelerated
from .loading.libraries import load_library
from .values.decode import UNCHANGED
from .values.errors import (
    Error,
    MissingFunctionError,
    NotRegisteredError,
    StaleBindingsWarning,
    register_error,
)
from .values.memory import AnyCell
from .values.scalars import DataType, Device

Object = ObjectRef
dtype = DataType

if TYPE_CHECKING:
    from . import access_path as access_path
    from . import container as container
    from . import dataclasses as dataclasses
    from . import error as error
    from . import module as module
    from . import registry as registry
    from . import serialization as serialization
    from . import stream as stream
    from . import structural as structural
    from .builtin.core_types import EnumState, VisitErrorContext
    from .builtin.devices import DLDeviceType, cpu, cuda, device
    from .builtin.enums import Enum, IntEnum, StrEnum
    from .builtin.graphs import StructuralKey, structural_equal, structural_hash
    from .builtin.hints import DataTypeLike, DeviceLike, IntLike, ObjectLike, TensorLike, TensorT
    from .builtin.mappings import Dict, Map
    from .builtin.modules import Module, system_lib
    from .builtin.paths import AccessPath, AccessStep, get_first_structural_mismatch
    from .builtin.sequences import Array, List, Shape
    from .builtin.streams import StreamContext, get_raw_stream, use_raw_stream, use_torch_stream
    from .builtin.tensors import Tensor, from_dlpack
    from .builtin.visitors import (
        DefRegionKind,
        StructuralMutator,
        StructuralVisitor,
        VisitInterrupt,
    )
    from .dataclasses import method
    from .module import load_module
    from .registry import get_global_func_metadata, init_ffi_api, list_global_func_names
    from .structural import (
        InplaceMode,
        WalkOrder,
        WalkResult,
        structural_map,
        structural_mutate,
        structural_visit,
        structural_walk,
    )

    # Not in `__all__`: `import *` would replace Python's own `bool`.
    bool = int8 = int16 = int32 = int64 = uint8 = uint16 = uint32 = uint64 = DataType("")
    float16 = float32 = float64 = bfloat16 = bcomplex32 = DataType("")
    float8_e3m4 = float8_e4m3 = float8_e4m3b11fnuz = float8_e4m3fn = float8_e4m3fnuz = DataType("")
    float8_e5m2 = float8_e5m2fnuz = float8_e8m0fnu = float6_e2m3fn = float6_e3m2fn = DataType("")
    float4_e2m1fn = float4_e2m1fnx2 = DataType("")
else:

    def __getattr__(name):
        # Imported on demand: few programs need them all, and they would slow down the start.
        if name in _SUBMODULES:
            return importlib.import_module(f".{name}", __name__)
        for home, names in _HOMES.items():
            if name in names.split():
                value = getattr(importlib.import_module(home, __name__), name)
                return globals().setdefault(name, value)
        if name.startswith(_DTYPE_PREFIXES) and DataType.is_dtype(name):
            return DataType(name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return {*__all__, *_SUBMODULES}


_SUBMODULES = (
    "access_path",
    "container",
    "dataclasses",
    "error",
    "module",
    "registry",
    "serialization",
    "stream",
    "structural",
)
_DTYPE_PREFIXES = ("bcomplex", "bfloat", "bool", "float", "int", "uint")
_HOMES = {
    ".builtin.core_types": "EnumState VisitErrorContext",
    ".builtin.devices": "DLDeviceType cpu cuda device",
    ".builtin.enums": "Enum IntEnum StrEnum",
    ".builtin.graphs": "StructuralKey structural_equal structural_hash",
    ".builtin.hints": "DataTypeLike DeviceLike IntLike ObjectLike TensorLike TensorT",
    ".builtin.mappings": "Dict Map",
    ".builtin.modules": "Module system_lib",
    ".builtin.paths": "AccessPath AccessStep get_first_structural_mismatch",
    ".builtin.sequences": "Array List Shape",
    ".builtin.streams": "StreamContext get_raw_stream use_raw_stream use_torch_stream",
    ".builtin.tensors": "Tensor from_dlpack",
    ".builtin.visitors": "DefRegionKind StructuralMutator StructuralVisitor VisitInterrupt",
    ".dataclasses": "method",
    ".module": "load_module",
    ".registry": "get_global_func_metadata init_ffi_api list_global_func_names",
    ".structural": """
        InplaceMode WalkOrder WalkResult structural_map structural_mutate structural_visit
        structural_walk
        """,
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
    "DLDeviceType",
    "DataType",
    "DataTypeLike",
    "DefRegionKind",
    "Device",
    "DeviceLike",
    "Dict",
    "Enum",
    "EnumState",
    "Error",
    "Field",
    "Function",
    "InplaceMode",
    "IntEnum",
    "IntLike",
    "List",
    "Map",
    "MissingFunctionError",
    "Module",
    "NotRegisteredError",
    "Object",
    "ObjectConvertible",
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
    "WalkOrder",
    "WalkResult",
    "access_path",
    "adopt",
    "checked",
    "convert",
    "convert_func",
    "cpu",
    "cuda",
    "dataclasses",
    "device",
    "dtype",
    "from_dlpack",
    "get_first_structural_mismatch",
    "get_global_func",
    "get_global_func_metadata",
    "get_raw_stream",
    "init_ffi_api",
    "lazy_module",
    "list_global_func_names",
    "load_library",
    "load_module",
    "method",
    "native",
    "register_error",
    "register_global_func",
    "remove_global_func",
    "serialization",
    "structural",
    "structural_equal",
    "structural_hash",
    "structural_map",
    "structural_mutate",
    "structural_visit",
    "structural_walk",
    "submodules",
    "system_lib",
    "type_key",
    "use_count",
    "use_raw_stream",
    "use_torch_stream",
    "why_not_accelerated",
]
