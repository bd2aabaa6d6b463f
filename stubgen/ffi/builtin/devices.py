"""Ways to name a device."""

from enum import IntEnum
from typing import SupportsIndex

from ..engine.values.scalars import Device
from ..native import abi, upstream_forms
from .hints import DeviceLike


class DLDeviceType(IntEnum):
    """DLPack's codes for the kinds of device."""

    kDLCPU = abi.kDLCPU
    kDLCUDA = abi.kDLCUDA
    kDLCUDAHost = abi.kDLCUDAHost
    kDLOpenCL = abi.kDLOpenCL
    kDLVulkan = abi.kDLVulkan
    kDLMetal = abi.kDLMetal
    kDLVPI = abi.kDLVPI
    kDLROCM = abi.kDLROCM
    kDLROCMHost = abi.kDLROCMHost
    kDLExtDev = abi.kDLExtDev
    kDLCUDAManaged = abi.kDLCUDAManaged
    kDLOneAPI = abi.kDLOneAPI
    kDLWebGPU = abi.kDLWebGPU
    kDLHexagon = abi.kDLHexagon
    kDLMAIA = abi.kDLMAIA
    kDLTrn = abi.kDLTrn
    kDLTPU = abi.kDLTPU
    kDLTPUHost = abi.kDLTPUHost
    kDLAscend = abi.kDLAscend


def device(device_type: DeviceLike | int, index: SupportsIndex | None = None) -> Device:
    """The same as `Device`. A name may be followed by options, as in a target, which are ignored."""
    name = device_type.partition(" ")[0] if isinstance(device_type, str) else device_type
    made: Device = (upstream_forms.device_class or Device)(name, index)
    return made


def cpu(index: SupportsIndex = 0) -> Device:
    """A CPU device."""
    return device("cpu", index)


def cuda(index: SupportsIndex = 0) -> Device:
    """A CUDA device."""
    return device("cuda", index)
