"""The TVM runtime: memory scopes, tensors and devices."""

# tvm-ffi-stubgen(prefix): runtime
# tvm-ffi-stubgen(import-object): contextlib.suppress
# tvm-ffi-stubgen(import-object): operator.index
# tvm-ffi-stubgen(import-object): stubgen.ffi.builtin.shapes.ShapeLike
# tvm-ffi-stubgen(import-object): stubgen.ffi.builtin.shapes.measure
# tvm-ffi-stubgen(import-object): typing.final
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from collections.abc import Mapping, Sequence
from contextlib import suppress
from operator import index
from typing import Any, ClassVar, Final, final

from stubgen import ffi
from stubgen.ffi.builtin.shapes import ShapeLike, measure

from . import _package

_tvm_runtime = _package.library("tvm_tirx:tvm_runtime")
_tvm_runtime_with_plugins = _package.library("tvm_tirx:tvm_runtime").with_plugin(
    "tvm_tirx:tvm_tirx_compiler", "tvm_tirx:tvm_tirx_llvm_backend_native", optional=True
)
_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
_tvm_tirx_llvm_backend_native = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler", "tvm_tirx:tvm_tirx_llvm_backend_native"
)
# isort: on
# stubgen checksum: 29a1626e
# tvm-ffi-stubgen(end)


@final
class MemoryScope(ffi.Enum):
    # tvm-ffi-stubgen(begin): object/runtime.MemoryScope
    """A kind of memory that storage can lie in, such as global or shared."""

    class Obj(ctypes.Structure):
        _fields_ = (
            ("_header_", ffi.ObjectHeader),
            ("_int_index", ctypes.c_int64),
            ("_str_index", ffi.AnyCell),
        )

    _type_ = _tvm_runtime.type("runtime.MemoryScope")

    global_: ClassVar[MemoryScope] = _type_.entry("global")
    shared: ClassVar[MemoryScope] = _type_.entry("shared")
    shared_dyn: ClassVar[MemoryScope] = _type_.entry("shared.dyn")
    warp: ClassVar[MemoryScope] = _type_.entry("warp")
    local: ClassVar[MemoryScope] = _type_.entry("local")
    tmem: ClassVar[MemoryScope] = _type_.entry("tmem", _tvm_tirx_compiler)
    wmma_matrix_a: ClassVar[MemoryScope] = _type_.entry("wmma.matrix_a", _tvm_tirx_compiler)
    wmma_matrix_b: ClassVar[MemoryScope] = _type_.entry("wmma.matrix_b", _tvm_tirx_compiler)
    wmma_accumulator: ClassVar[MemoryScope] = _type_.entry("wmma.accumulator", _tvm_tirx_compiler)
    mma_matrixA: ClassVar[MemoryScope] = _type_.entry("mma.matrixA", _tvm_tirx_compiler)
    mma_matrixB: ClassVar[MemoryScope] = _type_.entry("mma.matrixB", _tvm_tirx_compiler)
    mma_matrixC: ClassVar[MemoryScope] = _type_.entry("mma.matrixC", _tvm_tirx_compiler)
    global_ddr: ClassVar[MemoryScope] = _type_.entry("global.ddr", _tvm_tirx_compiler)
    global_vtcm: ClassVar[MemoryScope] = _type_.entry("global.vtcm", _tvm_tirx_compiler)
    metal_simdgroup: ClassVar[MemoryScope] = _type_.entry("metal.simdgroup", _tvm_tirx_compiler)
    metal_cooperative_tensor: ClassVar[MemoryScope] = _type_.entry(
        "metal.cooperative_tensor", _tvm_tirx_compiler
    )
    texture: ClassVar[MemoryScope] = _type_.entry("texture", _tvm_tirx_compiler)
    global_texture: ClassVar[MemoryScope] = _type_.entry("global.texture", _tvm_tirx_compiler)
    global_texture_1d: ClassVar[MemoryScope] = _type_.entry("global.texture-1d", _tvm_tirx_compiler)
    global_texture_nchw: ClassVar[MemoryScope] = _type_.entry(
        "global.texture-nchw", _tvm_tirx_compiler
    )
    global_texture_nhwc: ClassVar[MemoryScope] = _type_.entry(
        "global.texture-nhwc", _tvm_tirx_compiler
    )
    global_texture_weight: ClassVar[MemoryScope] = _type_.entry(
        "global.texture-weight", _tvm_tirx_compiler
    )
    trn_sbuf: ClassVar[MemoryScope] = _type_.entry("trn.sbuf", _tvm_tirx_compiler)
    trn_psum: ClassVar[MemoryScope] = _type_.entry("trn.psum", _tvm_tirx_compiler)
    amx_tmm: ClassVar[MemoryScope] = _type_.entry("amx.tmm", _tvm_tirx_llvm_backend_native)
    # stubgen checksum: 1e086caa
    # tvm-ffi-stubgen(end)

    @classmethod
    def register(cls, name: str) -> MemoryScope:
        """Add a scope. A name that is taken raises ValueError."""
        # The lookup loads the compiler for one of its names: it would abort if that were taken.
        try:
            cls[name]
        except KeyError:
            return MemoryScopeRegister(name)
        raise ValueError(
            f"the memory scope {name!r} is already registered; use MemoryScope({name!r})"
        )


MemoryScopeObj = MemoryScope.Obj


def empty(
    shape: ShapeLike,
    dtype: object = "float32",
    device: ffi.Device | str = "cpu",
    mem_scope: MemoryScope | str | None = None,
) -> ffi.Tensor:
    """Allocate an uninitialised tensor, in the given scope or the global one."""
    dtype, device = ffi.DataType(dtype), ffi.Device(device)
    lengths, _ = measure(shape, dtype)  # the library takes any shape, even a negative one
    scope = None if mem_scope is None else MemoryScope(mem_scope)
    if not _exists(device):
        raise ValueError(
            f"there is no device {device}; check its driver and its index, or use 'cpu'"
        )
    return TensorAllocWithScope(lengths, dtype, device, scope)


def create_view(
    source: ffi.TensorLike, shape: ShapeLike, dtype: object = None, relative_byte_offset: int = 0
) -> ffi.Tensor:
    """A tensor with another shape and dtype over the storage of `source`, which it keeps alive."""
    tensor = source if isinstance(source, ffi.Tensor) else ffi.from_dlpack(source)
    dtype = tensor.dtype if dtype is None else ffi.DataType(dtype)
    lengths, nbytes = measure(shape, dtype)
    if not tensor.is_contiguous():
        raise ValueError("cannot view a tensor that is not contiguous; copy it first")
    start, end = index(relative_byte_offset), index(relative_byte_offset) + nbytes
    if start < 0 or end > tensor.nbytes:
        raise ValueError(
            f"the view needs bytes {start} to {end} of a tensor that has {tensor.nbytes}; "
            "use a smaller shape or another offset"
        )
    return TensorCreateView(tensor, lengths, dtype, start)


def get_device_attr(device: ffi.Device | str, name: str) -> Any:
    """An attribute such as ``"exist"``, or None when the device does not report it."""
    device = ffi.Device(device)
    if not _exists(device):
        return False if name == "exist" else None
    return GetDeviceAttr(*device.__dlpack_device__(), name)


def _exists(device: ffi.Device) -> bool:
    _try_to_support(device.type)
    return GetDeviceAttr(*device.__dlpack_device__(), "exist") is not False


def enabled(target: str) -> bool:
    """Whether the runtime supports a target, such as ``"cpu"`` or ``"cuda"``."""
    _try_to_support(target)
    return RuntimeEnabled(target)


def num_threads() -> int:
    """The number of threads that run parallel loops."""
    return NumThreads()


def get_cuda_device_count() -> int:
    """The number of CUDA devices. Without CUDA, OSError names the piece that is missing."""
    _require_cuda("runtime.GetCudaDeviceCount")
    return GetCudaDeviceCount()


def get_cuda_free_memory() -> str:
    """The library's report of the free and total bytes on the current CUDA device."""
    _require_cuda("runtime.GetCudaFreeMemory")
    return GetCudaFreeMemory()


def _try_to_support(target: str) -> None:
    if target.startswith("cuda"):
        with suppress(OSError):
            _require_cuda("device_api.cuda")


def _require_cuda(function: str) -> None:
    """Load TVM's CUDA library unless the function is there. Nothing is remembered."""
    _tvm_runtime.load()
    if ffi.get_global_func(function, allow_missing=True) is not None:
        return
    missing = []
    if not _can_load("libcuda.so.1"):
        missing.append("the NVIDIA driver, libcuda.so.1 (install it)")
    if not (_can_load("libcudart.so.13") or _can_load("nvidia:libcudart.so.13")):
        missing.append("the CUDA runtime, libcudart.so.13 (`pip install nvidia-cuda-runtime`)")
    if missing:
        raise OSError(f"cannot load libtvm_runtime_cuda without {' and '.join(missing)}")
    ffi.load_library("tvm_tirx:tvm_runtime_cuda")


def _can_load(library: str) -> bool:
    with suppress(OSError):
        return bool(_package.library(library).load())
    with suppress(OSError):
        return bool(ctypes.CDLL(library))  # the system's own search
    return False


# tvm-ffi-stubgen(begin): object/runtime.FunctionInfo
class FunctionInfoObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("name", ffi.AnyCell),
        ("arg_types", ctypes.c_void_p),
        ("launch_param_tags", ctypes.c_void_p),
        ("arg_extra_tags", ctypes.c_void_p),
        ("cuda_launch_fields", ctypes.c_void_p),
        ("cuda_kernel_attrs", ctypes.c_void_p),
    )


@final
class FunctionInfo(ffi.ObjectRef):
    _type_ = _tvm_runtime.type("runtime.FunctionInfo")
    Obj: ClassVar[Any] = FunctionInfoObj
    __match_args__ = (
        "name",
        "arg_types",
        "launch_param_tags",
        "arg_extra_tags",
        "cuda_launch_fields",
        "cuda_kernel_attrs",
    )

    name: Final[str] = _type_.field("name")
    arg_types: Final[ffi.Array[ffi.DataType]] = _type_.field("arg_types")
    launch_param_tags: Final[ffi.Array[str]] = _type_.field("launch_param_tags")
    arg_extra_tags: Final[ffi.Array[int]] = _type_.field("arg_extra_tags")
    cuda_launch_fields: Final[ffi.Array[str]] = _type_.field("cuda_launch_fields")
    cuda_kernel_attrs: Final[ffi.Map[str, int]] = _type_.field("cuda_kernel_attrs")

    @_type_.constructor("automatic")
    def __init__(
        self,
        name: str,
        arg_types: Sequence[ffi.DataTypeLike],
        launch_param_tags: Sequence[str],
        arg_extra_tags: ffi.IntsLike,
        cuda_launch_fields: Sequence[str] = ffi.DEFAULT,
        cuda_kernel_attrs: Mapping[str, ffi.IntLike] = ffi.DEFAULT,
    ) -> None: ...


# stubgen checksum: d02fecec
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/runtime.TensorMemoryPool
class TensorMemoryPoolObj(ctypes.Structure):
    """The layout is opaque: its size is not registered."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


class TensorMemoryPool(ffi.ObjectRef):
    _type_ = _tvm_runtime.type("runtime.TensorMemoryPool")
    Obj: ClassVar[Any] = TensorMemoryPoolObj


# stubgen checksum: 00a45802
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/runtime
@_tvm_tirx_compiler.function("runtime.CSourceModuleCreate")
def CSourceModuleCreate(
    code: str, fmt: str, func_names: Sequence[str] | None, const_vars: Sequence[str] | None
) -> ffi.Module:
    """A module that carries C source to be compiled on export."""
    ffi.native()


@_tvm_runtime.function("runtime.DeviceSetStream")
def DeviceSetStream(device: ffi.DeviceLike, stream: ffi.IntLike) -> None:
    """Make a stream the device's current one."""


@_tvm_runtime.function("runtime.DeviceStreamCreate")
def DeviceStreamCreate(device: ffi.DeviceLike) -> int:
    """Create a stream on the device and return its handle."""
    ffi.native()


@_tvm_runtime.function("runtime.DeviceStreamFree")
def DeviceStreamFree(device: ffi.DeviceLike, stream: ffi.IntLike) -> None:
    """Release a stream that was created on the device."""


@_tvm_runtime.function("runtime.DeviceStreamSync")
def DeviceStreamSync(device: ffi.DeviceLike, stream: ffi.IntLike) -> None:
    """Wait until the work queued on a stream is done."""


@_tvm_runtime.function("runtime.DeviceStreamSyncFromTo")
def DeviceStreamSyncFromTo(
    device: ffi.DeviceLike, source: ffi.IntLike, destination: ffi.IntLike
) -> None:
    """Make one stream wait for the work queued on another."""


@_tvm_runtime.function("runtime.GetCudaDeviceCount", lazy=True)
def GetCudaDeviceCount() -> int:
    """The number of CUDA devices."""
    ffi.native()


@_tvm_runtime.function("runtime.GetCudaFreeMemory", lazy=True)
def GetCudaFreeMemory() -> str:
    """A sentence that gives the free and total bytes of the current CUDA device."""
    ffi.native()


@_tvm_runtime.function("runtime.GetDeviceAttr")
def GetDeviceAttr(device_type: ffi.IntLike, device_id: ffi.IntLike, name: str) -> Any:
    """A device's attribute, or None if it does not report it."""
    ffi.native()


@_tvm_runtime.function("runtime.LoadMetaDataFromJSON")
def LoadMetaDataFromJSON(json: str) -> ffi.Map[str, FunctionInfo]:
    """Parse the descriptions of kernels, by name."""
    ffi.native()


@_tvm_runtime.function("runtime.MemoryScopeRegister")
def MemoryScopeRegister(name: str) -> MemoryScope:
    """Add a memory scope. A name that is taken is an error."""
    ffi.native()


@_tvm_tirx_compiler.function("runtime.ModuleImportsBlobName")
def ModuleImportsBlobName() -> str:
    """The symbol under which a library embeds its imported modules."""
    ffi.native()


@_tvm_runtime.function("runtime.ModuleLoadStaticLibrary")
def ModuleLoadStaticLibrary(path: str, func_names: Sequence[str]) -> ffi.Module:
    """A module that carries an object file to be linked on export."""
    ffi.native()


@_tvm_tirx_compiler.function("runtime.ModulePackImportsToC")
@ffi.checked(not_none="module")
def ModulePackImportsToC(module: ffi.Module, system_lib: bool, prefix: str) -> str:
    """C source that embeds the module's imports."""
    ffi.native()


@_tvm_tirx_compiler.function("runtime.ModulePackImportsToObjectFile")
@ffi.checked(not_none="module")
def ModulePackImportsToObjectFile(
    module: ffi.Module, system_lib: bool, llvm_target: str, path: str, prefix: str
) -> None:
    """Write an object file that embeds the module's imports."""


@_tvm_tirx_compiler.function("runtime.ModulePackImportsToTensor")
@ffi.checked(not_none="module")
def ModulePackImportsToTensor(module: ffi.Module) -> ffi.Tensor:
    """The module's imports, serialised into a tensor of bytes."""
    ffi.native()


@_tvm_runtime.function("runtime.NumThreads")
def NumThreads() -> int:
    """The number of threads that run parallel loops."""
    ffi.native()


@_tvm_runtime_with_plugins.function("runtime.RuntimeEnabled")
def RuntimeEnabled(target: str) -> bool:
    """Whether support for a target is loaded. An unknown target is an error."""
    ffi.native()


@_tvm_tirx_compiler.function("runtime.SourceModuleCreate")
def SourceModuleCreate(code: str, fmt: str) -> ffi.Module:
    """A module that only holds source text."""
    ffi.native()


@_tvm_runtime.function("runtime.TensorAllocWithScope")
def TensorAllocWithScope(
    shape: ffi.IntsLike,
    dtype: ffi.DataTypeLike,
    device: ffi.DeviceLike,
    mem_scope: MemoryScope | str | None = None,
) -> ffi.Tensor:
    """Allocate an uninitialised tensor. The shape is not checked."""
    ffi.native()


@_tvm_runtime.function("runtime.TensorCopyFromBytes")
@ffi.contract("tensor: Tensor out", "data: other", "nbytes: int")
def TensorCopyFromBytes(
    tensor: ffi.Out[ffi.TensorLike], data: ctypes.c_void_p | None, nbytes: ffi.IntLike
) -> None:
    """Fill a tensor from host memory of the same size.

    Tensors:
        tensor: written
    """


@_tvm_runtime.function("runtime.TensorCopyFromTo")
@ffi.contract("source: Tensor in", "destination: Tensor out")
def TensorCopyFromTo(source: ffi.In[ffi.TensorLike], destination: ffi.Out[ffi.TensorLike]) -> None:
    """Copy one tensor into another of the same size.

    Tensors:
        source: read
        destination: written
    """


@_tvm_runtime.function("runtime.TensorCopyToBytes")
@ffi.contract("tensor: Tensor in", "data: other", "nbytes: int")
def TensorCopyToBytes(
    tensor: ffi.In[ffi.TensorLike], data: ctypes.c_void_p | None, nbytes: ffi.IntLike
) -> None:
    """Copy a tensor into host memory of the same size.

    Tensors:
        tensor: read
    """


@_tvm_runtime.function("runtime.TensorCreateView")
@ffi.contract(
    "source: Tensor in",
    "shape: int[]",
    "dtype: dtype",
    "relative_byte_offset: int",
    returns="Tensor",
)
@ffi.checked(not_none="source")
def TensorCreateView(
    source: ffi.In[ffi.TensorT],
    shape: ffi.IntsLike,
    dtype: ffi.DataTypeLike,
    relative_byte_offset: ffi.IntLike = 0,
) -> ffi.TensorT:
    """A tensor over the storage of another, with a new shape and dtype.

    Tensors:
        source: read
    """
    ffi.native()


@_tvm_runtime.function("runtime.config_threadpool")
def config_threadpool(*args: Any) -> Any:
    """Set the thread pool's affinity mode and size, and optionally its CPUs."""
    ffi.native()


# stubgen checksum: 792b0b4e
# tvm-ffi-stubgen(end)
