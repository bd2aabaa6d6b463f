"""What stands behind the private names of upstream's that TVM uses."""

from __future__ import annotations

from enum import IntEnum
from typing import Any

from ..engine.current import call_core
from ..engine.values.scalars import Device
from ..native import abi, upstream_forms
from ..objects.registered_classes import TypeRecord, live_type_of, register_object
from ..objects.scopes import ANY_PACKAGE
from .tensors import Tensor


class DataTypeCode(IntEnum):
    """The values of `DataType.code`."""

    INT = abi.kDLInt
    UINT = abi.kDLUInt
    FLOAT = abi.kDLFloat
    HANDLE = abi.kDLOpaqueHandle
    BFLOAT = abi.kDLBfloat
    BOOL = abi.kDLBool
    Float8E3M4 = abi.kDLFloat8_e3m4
    Float8E4M3 = abi.kDLFloat8_e4m3
    Float8E4M3B11FNUZ = abi.kDLFloat8_e4m3b11fnuz
    Float8E4M3FN = abi.kDLFloat8_e4m3fn
    Float8E4M3FNUZ = abi.kDLFloat8_e4m3fnuz
    Float8E5M2 = abi.kDLFloat8_e5m2
    Float8E5M2FNUZ = abi.kDLFloat8_e5m2fnuz
    Float8E8M0FNU = abi.kDLFloat8_e8m0fnu
    Float6E2M3FN = abi.kDLFloat6_e2m3fn
    Float6E3M2FN = abi.kDLFloat6_e3m2fn
    Float4E2M1FN = abi.kDLFloat4_e2m1fn
    BCOMPLEX = abi.kDLBcomplex


def set_device_class(cls: type[Device]) -> None:
    """Give this class to the devices that native code and `device` give."""
    if not issubclass(cls, Device):
        raise TypeError(f"{cls.__name__} is no Device; derive it from stubgen.ffi.Device")
    upstream_forms.device_class = cls


def set_tensor_class(cls: type[Tensor]) -> None:
    register_object("ffi.Tensor")(cls)


def type_record(type_key: str) -> TypeRecord:
    return TypeRecord(live_type_of(type_key))


def MakeObjectFromPackedArgs(type_key: str, *names_and_values: object) -> Any:
    return call_core("ffi.MakeObjectFromPackedArgs", ANY_PACKAGE, type_key, *names_and_values)


def load_torch_c_dlpack_extension() -> None:
    """Upstream compiles an extension for old releases of torch. This run time needs none."""
