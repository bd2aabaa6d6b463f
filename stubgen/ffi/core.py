"""The private names of upstream's that TVM uses. `migrate` sends its private modules here."""

from .builtin.private_names import (
    DataTypeCode,
    MakeObjectFromPackedArgs,
    load_torch_c_dlpack_extension,
)
from .builtin.private_names import set_device_class as _set_class_device
from .builtin.private_names import set_tensor_class as _set_class_tensor
from .builtin.private_names import type_record as _lookup_or_register_type_info_from_type_key
from .builtin.tensors import Tensor
from .engine.values.scalars import DataType as dtype
from .engine.values.scalars import Device
from .objects.functions import Function, ObjectConvertible
from .objects.references import ObjectRef as Object

String = str
__object_repr__ = None  # TVM sets it, and upstream no longer reads it

__all__ = [
    "DataTypeCode",
    "Device",
    "Function",
    "MakeObjectFromPackedArgs",
    "Object",
    "ObjectConvertible",
    "String",
    "Tensor",
    "__object_repr__",
    "_lookup_or_register_type_info_from_type_key",
    "_set_class_device",
    "_set_class_tensor",
    "dtype",
    "load_torch_c_dlpack_extension",
]
