"""Loaded modules and their kernels."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from ...ffi.native import platform
from ...ffi.native.cdecl import MissingSymbolError
from . import abi, arguments, images
from .context import Context, Resource
from .driver import CudaError, api, check
from .images import Parameter

_LOG_BYTES = 1 << 16
_LOG_OPTIONS = (
    abi.CU_JIT_ERROR_LOG_BUFFER,
    abi.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
    abi.CU_JIT_INFO_LOG_BUFFER,
    abi.CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
)
_shared_memory_lock = platform.fork_safe_lock()


def _require_context(context: object) -> None:
    if not isinstance(context, Context):
        raise TypeError(
            f"a module's first argument is a Context, not {type(context).__name__}; "
            "make one with Context(device)"
        )


class Module(Resource):
    """Device code in a context. It is unloaded when it and all its kernels are gone."""

    handle: int
    log: str
    """What the JIT compiler said."""
    _declared: Mapping[str, tuple[Parameter, ...]]

    def __init__(self, *args: object, **keywords: object) -> None:
        raise TypeError("use Module.from_ptx, from_cubin, from_ptx_file or from_cubin_file")

    @classmethod
    def from_ptx(cls, context: Context, ptx: str | bytes) -> Self:
        """Compile and load PTX text."""
        _require_context(context)
        image = images.checked_ptx(ptx)
        return cls._load(context, image, images.declared_parameters(image))

    @classmethod
    def from_cubin(cls, context: Context, cubin: bytes) -> Self:
        """Load a cubin that was built for the context's device."""
        _require_context(context)
        return cls._load(context, images.checked_cubin(cubin), {})

    @classmethod
    def from_ptx_file(cls, context: Context, path: str | os.PathLike[str]) -> Self:
        _require_context(context)
        return cls.from_ptx(context, Path(path).read_bytes())

    @classmethod
    def from_cubin_file(cls, context: Context, path: str | os.PathLike[str]) -> Self:
        _require_context(context)
        return cls.from_cubin(context, Path(path).read_bytes())

    @classmethod
    def _load(
        cls, context: Context, image: bytes, declared: Mapping[str, tuple[Parameter, ...]]
    ) -> Self:
        self, handle = object.__new__(cls), abi.CUmodule()
        self.context, self._declared = context, declared
        logs = [ctypes.create_string_buffer(_LOG_BYTES) for _ in ("error", "info")]
        options = (abi.CUjit_option * len(_LOG_OPTIONS))(*_LOG_OPTIONS)
        # A size travels in place of a pointer, not behind one.
        settings = [word for log in logs for word in (ctypes.addressof(log), len(log))]
        values = (ctypes.c_void_p * len(settings))(*settings)
        with context.guard():
            terminated = ctypes.create_string_buffer(image)
            code = api.cuModuleLoadDataEx(handle, terminated, len(options), options, values)
            self.log = b"\n".join(log.value for log in logs).decode(errors="replace").strip()
            check(code, "load the module", self.log)
            self.handle = handle.value or 0
            self._release_later("a module", lambda: check(api.cuModuleUnload(handle), "unload it"))
        return self

    def get_kernel(self, name: str) -> Kernel:
        """The kernel with this symbol, which is mangled unless it is ``extern "C"``."""
        return Kernel(self, name)


class Kernel(Resource):
    """A function of a module, which it keeps loaded."""

    def __init__(self, module: Module, name: str) -> None:
        if not isinstance(name, str):
            raise TypeError(f"a kernel's name is a str, not {type(name).__name__}")
        if "\0" in name:
            raise ValueError(f"the kernel name {name!r} holds a NUL; remove it")
        self.module, self.context, self.name = module, module.context, name
        handle = abi.CUfunction()
        with self.guard():
            code = api.cuModuleGetFunction(handle, module.handle, name.encode())
            check(code, f"get the kernel {name!r}")
            self.handle = handle.value or 0
            self._parameters = self._find_parameters(module._declared.get(name))

    def _find_parameters(self, declared: tuple[Parameter, ...] | None) -> tuple[Parameter, ...]:
        """The driver's word on count and sizes, with the kinds from the PTX if the two agree."""
        try:
            query = api.cuFuncGetParamInfo
        except MissingSymbolError:
            if declared is None:
                raise CudaError(
                    f"a driver older than CUDA 12.4 cannot tell the parameters of {self.name!r}, "
                    "so no launch could be checked; load the kernel from PTX, or upgrade the driver"
                ) from None
            return declared
        sizes: list[int] = []
        offset, size = ctypes.c_size_t(), ctypes.c_size_t()
        while (code := query(self.handle, len(sizes), offset, size)) == abi.CUDA_SUCCESS:
            sizes.append(size.value)
        if code != abi.CUDA_ERROR_INVALID_VALUE:  # which says that the index is past the last
            check(code, f"get the parameters of {self.name!r}")
        if declared is not None and [parameter.size for parameter in declared] == sizes:
            return declared
        return tuple(map(Parameter, sizes))

    def launch(
        self,
        *args: object,
        grid: int | Iterable[int],
        block: int | Iterable[int],
        shared_memory: int = 0,
        stream: object = None,
    ) -> None:
        """Queue a run and return. `shared_memory` is the dynamic bytes for each block."""
        if len(args) != len(self._parameters):
            raise TypeError(
                f"{self.name} takes {len(self._parameters)} arguments, not {len(args)}; "
                "pass grid and block by keyword"
            )
        shape = arguments.dimensions(grid, "grid") + arguments.dimensions(block, "block")
        shared_memory = arguments.bounded(shared_memory, "shared_memory", 0, 31)
        with self.guard():  # a producer may refuse to export for a device that is not current
            queue, join = arguments.launch_stream(stream, args, self.context)
            _borrowed, buffers = self._pack(args, queue)
            pointers = (ctypes.c_void_p * len(buffers))(*map(ctypes.addressof, buffers))
            if shared_memory:
                self._allow_shared_memory(shared_memory)
            code = api.cuLaunchKernel(
                self.handle, *shape, shared_memory, queue, pointers if buffers else None, None
            )
            check(code, f"launch {self.name} with grid {shape[:3]} and block {shape[3:]}")
            if join:
                join()

    def _pack(self, args: tuple[Any, ...], stream: int) -> tuple[list[object], list[Any]]:
        """The tensors that the arguments point into, and a buffer for each argument."""
        borrowed: list[object] = []
        buffers = []
        for position, (value, parameter) in enumerate(zip(args, self._parameters, strict=True)):
            try:
                if hasattr(value, "__dlpack__") or hasattr(value, "__dlpack_c_exchange_api__"):
                    value = self.context._borrow(value, stream)
                    borrowed.append(value)
                buffers.append(ctypes.create_string_buffer(arguments.pack(value, parameter)))
            except (TypeError, ValueError, OverflowError) as error:
                error.add_note(f"in argument {position} of the kernel {self.name}")
                raise
        return borrowed, buffers

    def _allow_shared_memory(self, size: int) -> None:
        """A kernel has to opt in to more than 48 KiB."""
        attribute, limit = abi.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, ctypes.c_int()
        action = f"give {self.name} {size} bytes of shared memory"
        with _shared_memory_lock:  # so that no thread lowers what another has raised
            check(api.cuFuncGetAttribute(limit, attribute, self.handle), action)
            if size > limit.value:
                check(api.cuFuncSetAttribute(self.handle, attribute, size), action)

    def __repr__(self) -> str:
        return f"<Kernel {self.name} on cuda:{self.context.device.index}>"
