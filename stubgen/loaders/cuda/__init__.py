"""CUDA modules and kernels through the driver API. The driver is opened on first use."""

from .context import Context, Device
from .driver import CudaError, CudaUnavailableError
from .module import Kernel, Module

__all__ = ["Context", "CudaError", "CudaUnavailableError", "Device", "Kernel", "Module"]
