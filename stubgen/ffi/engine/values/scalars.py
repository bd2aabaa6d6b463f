"""Data types and devices: small values that travel inside a cell."""

from __future__ import annotations

import functools
import operator
import struct
import sys
from collections.abc import Mapping
from contextlib import suppress
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, SupportsIndex

from ...native import abi, upstream_forms
from ...native.core import api
from ...native.errors import check
from ...native.memory import HEADER_SIZE, byte_array, text_at

_DTYPE = struct.Struct("BBh")
_WIDTHS = {
    abi.kDLInt: (*range(1, 65), 128),
    abi.kDLUInt: (*range(1, 65), 128),
    abi.kDLFloat: (16, 32, 64, 128),
    abi.kDLBfloat: (16,),
}
_FLOAT_CODES = (
    abi.kDLFloat,
    abi.kDLBfloat,
    *range(abi.kDLFloat8_e3m4, abi.kDLFloat4_e2m1fn + 1),
)
# DLPack has these, but the library has no names for them.
_COMPLEX_NAMES = {_DTYPE.pack(abi.kDLComplex, n, 1): f"complex{n}" for n in (32, 64, 128)}


class DataType(str):
    """An element type. It is its own name, so it equals ``"float32"`` and NumPy accepts it."""

    _packed: bytes
    _NUMPY_DTYPE_TO_STR: Mapping[object, str] = MappingProxyType({})  # TVM falls back on `str`

    def __new__(cls, dtype: object) -> DataType:  # noqa: PYI034
        """Take a name, a dtype of NumPy, JAX or torch, or a NumPy scalar type."""
        if type(dtype) is str:
            return _parse_dtype(dtype)
        if isinstance(dtype, DataType):
            return dtype
        if hasattr(type(dtype), "__dlpack_data_type__"):
            return unpack_dtype(bytes(abi.DLDataType(*dtype.__dlpack_data_type__())))  # type: ignore[attr-defined]
        if isinstance(dtype, type) and is_jax_scalar_type(dtype):
            dtype = dtype.dtype  # type: ignore[attr-defined]
        if not getattr(dtype, "isnative", True):
            raise ValueError(f"the dtype {dtype} has a foreign byte order; convert the data first")
        if isinstance(dtype, type) and hasattr(dtype, "itemsize"):
            return _parse_dtype(dtype.__name__)
        if type(dtype).__module__ == "torch":  # such as torch.float4_e2m1fn_x2
            return _parse_dtype(str(dtype).removeprefix("torch.").replace("_x", "x"))
        return _parse_dtype(str(dtype))

    @property
    def code(self) -> int:
        return self._packed[0]

    type_code = code

    @property
    def bits(self) -> int:
        return self._packed[1]

    @property
    def lanes(self) -> int:
        """Negative for a scalable vector."""
        return int(_DTYPE.unpack(self._packed)[2])

    @property
    def itemsize(self) -> int:
        """The bytes of one element, rounded up."""
        if self.lanes < 0:
            raise ValueError(f"{self} is a scalable vector, whose size only the hardware knows")
        return (self.bits * self.lanes + 7) // 8

    @property
    def is_bool(self) -> bool:
        return self.code == abi.kDLBool

    @property
    def is_integer(self) -> bool:
        """Signed or unsigned."""
        return self.code in (abi.kDLInt, abi.kDLUInt)

    @property
    def is_float(self) -> bool:
        """Of any width and format, but not complex."""
        return self.code in _FLOAT_CODES

    @property
    def is_handle(self) -> bool:
        return self.code == abi.kDLOpaqueHandle

    def with_lanes(self, lanes: int) -> DataType:
        """A vector of this many elements of the same type."""
        return DataType.from_dlpack_data_type((self.code, self.bits, lanes))

    @classmethod
    def from_dlpack_data_type(cls, dltype_data_type: tuple[int, int, int]) -> DataType:
        """The type with this code, bits and lanes."""
        code, bits, lanes = dltype_data_type
        if not (0 <= code < 2**8 and 0 <= bits < 2**8 and -(2**15) <= lanes < 2**16):
            raise ValueError(
                f"no dtype has code {code}, {bits} bits and {lanes} lanes; use smaller numbers"
            )
        return unpack_dtype(bytes(abi.DLDataType(code, bits, lanes)))

    @staticmethod
    def is_dtype(arg: object) -> bool:
        """Whether `DataType` takes this."""
        try:
            DataType(arg)
        except ValueError:
            return False
        return True

    def __dlpack_data_type__(self) -> tuple[int, int, int]:
        return self.code, self.bits, self.lanes & 0xFFFF

    def __repr__(self) -> str:
        return f"{'dtype' if upstream_forms.PACKAGES else 'DataType'}({str(self)!r})"

    def __reduce__(self) -> tuple[object, ...]:
        if DataType.is_dtype(name := str(self)) and DataType(name) is self:
            return DataType, (name,)
        return DataType.from_dlpack_data_type, (self.__dlpack_data_type__(),)

    if not TYPE_CHECKING:
        # Upstream passes any str as a string, unless it is an instance of its own dtype.
        @property
        def __class__(self):
            upstream = getattr(sys.modules.get("tvm_ffi"), "dtype", None)
            return _also_deriving_from(upstream) if upstream else type(self)

        @property
        def _tvm_ffi_dtype(self):
            upstream = sys.modules["tvm_ffi"].dtype
            return upstream.from_dlpack_data_type(self.__dlpack_data_type__())._tvm_ffi_dtype


@functools.cache
def _also_deriving_from(upstream: type) -> type:
    return type("DataType", (DataType, upstream), {"__module__": __name__})


def is_jax_scalar_type(cls: type) -> bool:
    """Such as ``jax.numpy.float32``."""
    return type(cls).__name__ == "_ScalarMeta"


@functools.cache
def unpack_dtype(packed: bytes) -> DataType:
    """The data type with the four bytes of this DLDataType."""
    dtype = str.__new__(DataType, _COMPLEX_NAMES.get(packed) or _native_name(packed))
    dtype._packed = packed
    return dtype


def _native_name(packed: bytes) -> str:
    out = abi.TVMFFIAny()
    check(api.TVMFFIDataTypeToString(abi.DLDataType.from_buffer_copy(packed), out))
    if out.type_index == abi.kTVMFFISmallStr:
        return bytes(out)[8 : 8 + out.small_str_len].decode()
    name = text_at(out.v_uint64 + HEADER_SIZE)
    api.TVMFFIObjectDecRef(out.v_uint64)
    return name


@functools.cache
def _parse_dtype(name: str) -> DataType:
    for packed, complex_name in _COMPLEX_NAMES.items():
        if name == complex_name:
            return unpack_dtype(packed)
    raw = abi.DLDataType()
    with suppress(ValueError, RuntimeError):
        check(api.TVMFFIDataTypeFromString(byte_array(name), raw))
        dtype = unpack_dtype(bytes(raw))
        if name.startswith("custom[") and name != dtype:  # the library's name has lost the bits
            dtype = str.__new__(DataType, name)
            dtype._packed = bytes(raw)
        # The library reads "float288" as float32 and "float7" as a type that cannot exist.
        digits = "".join(c if c.isdecimal() else " " for c in name.partition("x")[0]).split()
        as_written = not digits or int(digits[0]) == dtype.bits
        if dtype.code not in _WIDTHS or (as_written and dtype.bits in _WIDTHS[dtype.code]):
            return dtype
    raise ValueError(f"unknown dtype {name!r}; use a name such as 'float32', 'int8' or 'bool'")


_DEVICE_TYPES = {
    "cpu": abi.kDLCPU,
    "cuda": abi.kDLCUDA,
    "cuda_host": abi.kDLCUDAHost,
    "cuda_managed": abi.kDLCUDAManaged,
    "opencl": abi.kDLOpenCL,
    "vulkan": abi.kDLVulkan,
    "metal": abi.kDLMetal,
    "vpi": abi.kDLVPI,
    "rocm": abi.kDLROCM,
    "rocm_host": abi.kDLROCMHost,
    "ext_dev": abi.kDLExtDev,
    "oneapi": abi.kDLOneAPI,
    "webgpu": abi.kDLWebGPU,
    "hexagon": abi.kDLHexagon,
    "maia": abi.kDLMAIA,
    "trn": abi.kDLTrn,
    "tpu": abi.kDLTPU,
    "tpu_host": abi.kDLTPUHost,
    "ascend": abi.kDLAscend,
}
_DEVICE_NAMES = {code: name for name, code in _DEVICE_TYPES.items()}
_DEVICE_TYPES |= {"mps": abi.kDLMetal, "xpu": abi.kDLOneAPI, "wgpu": abi.kDLWebGPU}  # other names
# Until 0.1.12, upstream took these names of targets too, and the forks of TVM rely on that.
_TARGETS = {"llvm": "cpu", "c": "cpu", "test": "cpu", "nvptx": "cuda", "cl": "opencl"}
_DEVICE = struct.Struct("ii")


class Device:
    """Where a tensor lives: ``Device("cpu")``, ``Device("cuda:1")`` or ``Device("cuda", 1)``."""

    __slots__ = ("_packed",)
    __match_args__ = ("type", "index")
    _packed: bytes
    _DEVICE_TYPE_TO_NAME, _DEVICE_NAME_TO_TYPE = _DEVICE_NAMES, _DEVICE_TYPES  # TVM reads these

    def __init__(self, device: Any, index: SupportsIndex | None = None) -> None:
        """Take a name, a DLPack code, a ``torch.device`` or an object with ``__dlpack_device__``."""
        if type(device) is str and (index is None or type(index) is int):
            self._packed = _pack_named_device(device, index)
        else:
            self._packed = _pack_device(device, index)

    @property
    def type(self) -> str:
        """The name of the kind of device, or its DLPack code if it has no name."""
        code = self.__dlpack_device__()[0]
        return _DEVICE_NAMES.get(code, str(code))

    @property
    def index(self) -> int:
        return self.__dlpack_device__()[1]

    def dlpack_device_type(self) -> int:
        """The DLPack code of the kind of device, as in `DLDeviceType`."""
        return self.__dlpack_device__()[0]

    def __dlpack_device__(self) -> tuple[int, int]:
        code, index = _DEVICE.unpack(self._packed)
        return code, index

    def __eq__(self, other: object) -> bool:
        # By its members, since upstream and each copy of the run time have a class of their own.
        if not hasattr(type(other), "dlpack_device_type"):
            return NotImplemented
        return self.__dlpack_device__() == (other.dlpack_device_type(), other.index)  # type: ignore[attr-defined]

    def __hash__(self) -> int:
        return hash(self.__dlpack_device__())  # as upstream's

    def __str__(self) -> str:
        return f"{self.__device_type_name__()}:{self.index}"

    def __device_type_name__(self) -> str:
        return self.type

    def __repr__(self) -> str:
        if upstream_forms.PACKAGES:
            return f"device(type={self.__device_type_name__()!r}, index={self.index})"
        return f"Device({str(self)!r})"

    def __reduce__(self) -> tuple[object, ...]:
        # Native code can give numbers that the constructor refuses.
        return type(self), ("cpu",), self.__dlpack_device__()

    def __setstate__(self, numbers: tuple[int, int]) -> None:
        self._packed = _DEVICE.pack(*numbers)


def _pack_device(device: Any, index: SupportsIndex | None) -> bytes:
    number = 0
    if type(device).__module__ == "torch":
        device = _name_of_torch_device(device)
    if hasattr(device, "__dlpack_device__"):
        code, number = map(int, device.__dlpack_device__())
    elif isinstance(device, str):
        name, colon, digits = device.partition(":")
        name = _TARGETS.get(name, name) if upstream_forms.PACKAGES else name
        if name not in _DEVICE_TYPES or (colon and not digits.isdecimal()):
            raise ValueError(
                f"unknown device {device!r}; use NAME or NAME:INDEX, "
                f"with one of {', '.join(_DEVICE_TYPES)}"
            )
        code, number = _DEVICE_TYPES[name], int(digits or 0)
    else:
        code = operator.index(device)
    if index is not None:
        number = operator.index(index)
    least = -1 if upstream_forms.PACKAGES else 0  # TVM names a device that does not exist so
    if not (0 < code < 2**31 and least <= number < 2**31):
        raise ValueError(f"no device has type {code} and index {number}; use small positive ones")
    return _DEVICE.pack(code, number)


_pack_named_device = functools.lru_cache(_pack_device)


def _name_of_torch_device(device: Any) -> str:
    torch, kind, index = sys.modules["torch"], device.type, device.index
    if index is None:  # which means torch's current one
        module = getattr(torch, kind, None) if kind in ("cuda", "xpu") else None
        index = module.current_device() if module and module.is_available() else 0
    return f"{'rocm' if kind == 'cuda' and torch.version.hip else kind}:{index}"


def unpack_device(packed: bytes) -> Device:
    """The device with the eight bytes of this DLDevice."""
    device: Device = object.__new__(upstream_forms.device_class or Device)
    device._packed = packed
    return device
