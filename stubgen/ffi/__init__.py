"""The TVM FFI object system at run time. Importing it loads no library; the first use does."""

import importlib
import sys
from typing import TYPE_CHECKING

from . import access_path, dataclasses, serialization, structural
from . import container as container
from . import core as core
from . import error as error
from . import module as module
from . import registry as registry
from . import stream as stream
from . import utils as utils
from .access_path import AccessPath, AccessStep
from .builtin.core_types import EnumState, VisitErrorContext
from .builtin.devices import DLDeviceType, cpu, cuda, device
from .builtin.hints import (
    DataTypeLike,
    DeviceLike,
    FloatLike,
    FloatsLike,
    In,
    InOut,
    IntLike,
    IntsLike,
    ObjectLike,
    Out,
    TensorLike,
    TensorT,
)
from .builtin.sequences import Shape
from .builtin.tensors import Tensor, from_dlpack
from .container import Array, Dict, List, Map
from .dataclasses import Enum, IntEnum, StrEnum, method
from .engine.current import ACCELERATED, why_not_accelerated
from .engine.values.access import as_input
from .engine.values.decode import UNCHANGED
from .engine.values.scalars import DataType, Device
from .frameworks import jax as _jax  # noqa: F401
from .frameworks import numpy as _numpy  # noqa: F401
from .frameworks.torch_operators import torch_op
from .module import Module, load_module, system_lib
from .modules.builds import Exports, exported
from .native.abi import DLDataType, DLDevice
from .native.abi import TVMFFIObject as ObjectHeader
from .native.errors import (
    Error,
    MissingFunctionError,
    NotRegisteredError,
    StaleBindingsWarning,
    register_error,
)
from .native.loading.libraries import load_library
from .native.memory import AnyCell
from .objects import pickle_names as _pickle_names
from .objects.constructors import DEFAULT, adopt
from .objects.contracts.slots import contract
from .objects.declarations import checked, native, tuple_at
from .objects.deprecation import deprecated
from .objects.fields import Field
from .objects.functions import Function, ObjectConvertible, convert, convert_func
from .objects.lazy_modules import lazy_module, submodules
from .objects.packages import Package
from .objects.references import ObjectRef, type_key, use_count
from .registry import (
    get_global_func,
    get_global_func_metadata,
    init_ffi_api,
    list_global_func_names,
    register_global_func,
    register_object,
    remove_global_func,
)
from .stream import StreamContext, get_raw_stream, use_raw_stream, use_torch_stream
from .structural import (
    DefRegionKind,
    InplaceMode,
    StructuralKey,
    StructuralMutator,
    StructuralVisitor,
    VisitInterrupt,
    WalkOrder,
    WalkResult,
    get_first_structural_mismatch,
    structural_equal,
    structural_hash,
    structural_map,
    structural_mutate,
    structural_visit,
    structural_walk,
)

Object = ObjectRef
dtype = DataType

if TYPE_CHECKING:
    from . import libinfo as libinfo

    # Not in `__all__`: `import *` would replace Python's own `bool`.
    bool = int8 = int16 = int32 = int64 = uint8 = uint16 = uint32 = uint64 = DataType("")
    float16 = float32 = float64 = bfloat16 = bcomplex32 = DataType("")
    float8_e3m4 = float8_e4m3 = float8_e4m3b11fnuz = float8_e4m3fn = float8_e4m3fnuz = DataType("")
    float8_e5m2 = float8_e5m2fnuz = float8_e8m0fnu = float6_e2m3fn = float6_e3m2fn = DataType("")
    float4_e2m1fn = float4_e2m1fnx2 = DataType("")
else:

    def __getattr__(name):
        if name == "libinfo":  # it needs pathlib, which would slow every program's start
            return importlib.import_module(".libinfo", __name__)
        # Made on demand, because the library parses their names.
        prefixes = ("bcomplex", "bfloat", "bool", "float", "int", "uint")
        if name.startswith(prefixes) and DataType.is_dtype(name):
            return DataType(name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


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
    "Exports",
    "Field",
    "FloatLike",
    "FloatsLike",
    "Function",
    "In",
    "InOut",
    "InplaceMode",
    "IntEnum",
    "IntLike",
    "IntsLike",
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
    "Out",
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
    "as_input",
    "checked",
    "contract",
    "convert",
    "convert_func",
    "cpu",
    "cuda",
    "dataclasses",
    "deprecated",
    "device",
    "dtype",
    "exported",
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
    "register_object",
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
    "torch_op",
    "tuple_at",
    "type_key",
    "use_count",
    "use_raw_stream",
    "use_torch_stream",
    "why_not_accelerated",
]

_pickle_names.publish(sys.modules[__name__], access_path, dataclasses, module, serialization)
