"""Loading, launching and unloading, against the double."""

import copy
import ctypes
import gc
import logging.handlers
import os
import struct
import sys
import types

import numpy as np
import pytest

from stubgen.loaders import cuda
from stubgen.loaders.cuda import abi
from tests.loaders.cuda.double import (
    CAPTURING,
    EXAMPLE,
    KERNELS,
    POP,
    PUSH,
    RELEASE,
    SYNC,
    Double,
    load_kernel,
)
from tests.loaders.isolation import isolated
from tests.support import succeed

SCALARS = struct.Struct("<BhiQfdf16s")
RECORD = bytes(range(16))
PLAIN = (True, -2, -3, 2**40, 2, 0.1, np.float32(1.5), RECORD)
TYPED = (
    ctypes.c_bool(True),
    np.int16(-2),
    ctypes.c_int32(-3),
    ctypes.c_void_p(2**40),
    ctypes.c_float(2),
    np.float64(0.1),
    ctypes.c_float(1.5),
    (ctypes.c_uint8 * 16)(*RECORD),
)


def assert_arrives(double, kernel, arguments):
    kernel.launch(*arguments, grid=1, block=1)
    assert SCALARS.unpack_from(double.parameters()) == (1, -2, -3, 2**40, 2.0, 0.1, 1.5, RECORD)


def test_the_example(double):
    done = succeed(sys.executable, EXAMPLE)
    assert (done.stdout, done.stderr) == ("Double 0: [0.5 1.5 2.5 3.5]\n", "")


@isolated
def test_the_order_of_calls_in_a_kernels_life(double):
    gc.disable()
    kernel = load_kernel("empty", device=1)
    assert double.calls() == [
        *("cuInit", "cuDeviceGetCount", "cuDeviceGet", "cuDevicePrimaryCtxRetain"),
        *(PUSH, "cuModuleLoadDataEx", POP),
        *(PUSH, "cuModuleGetFunction", "cuFuncGetParamInfo", POP),
    ]
    other = cuda.Context(0)
    with other.guard():
        double.calls()
        kernel.launch(grid=1, block=1)
        assert double.calls() == [PUSH, "cuLaunchKernel", POP]
        del kernel
        assert double.calls() == [PUSH, CAPTURING, SYNC, "cuModuleUnload", POP, RELEASE]
        assert double.current() == other.handle


@isolated
def test_ptx_as_text_bytes_and_file(double):
    context, text = cuda.Context(), KERNELS.read_text()
    for ptx in (text, text.encode() + b"\0", "\ufeff" + text.replace("\n", "\r\n")):
        module = cuda.Module.from_ptx(context, ptx)
        assert module.log == "info: 0 bytes gmem"
        assert_arrives(double, module.get_kernel("scalars"), PLAIN)
    assert_arrives(double, load_kernel("scalars"), TYPED)


@isolated
def test_a_cubin_needs_typed_scalars(double, cubin):
    context = cuda.Context()
    from_bytes = cuda.Module.from_cubin(context, bytearray(cubin.read_bytes()))
    for module in (from_bytes, cuda.Module.from_cubin_file(context, cubin)):
        kernel = module.get_kernel("scalars")
        assert_arrives(double, kernel, TYPED)
        with pytest.raises(TypeError, match="does not declare; state it"):
            kernel.launch(*PLAIN, grid=1, block=1)
        with pytest.raises(TypeError, match="takes 1 bytes, but this c_int is a 32-bit"):
            kernel.launch(ctypes.c_int(1), *TYPED[1:], grid=1, block=1)


@isolated
def test_an_older_driver_relies_on_the_ptx(tmp_path):
    double = Double.build(tmp_path, "-DBEFORE_12_4")
    os.environ["STUBGEN_LIBRARY_PATH"] = str(tmp_path)
    assert_arrives(double, load_kernel("scalars"), PLAIN)
    unusual = KERNELS.read_text().replace(".b32 untyped", ".f16x2 untyped")
    with pytest.raises(cuda.CudaError, match="older than CUDA 12.4"):
        cuda.Module.from_ptx(cuda.Context(), unusual).get_kernel("scalars")


@isolated
def test_the_driver_overrules_the_ptx(double):
    ptx = KERNELS.read_text().replace(".u32 count", ".u64 count")
    kernel = cuda.Module.from_ptx(cuda.Context(), ptx).get_kernel("scalars")
    assert_arrives(double, kernel, TYPED)


@isolated
def test_errors_of_loading(double, tmp_path):
    context = cuda.Context()
    with pytest.raises(cuda.CudaError, match="INVALID_PTX\nJIT log:\nline 2; fatal") as caught:
        cuda.Module.from_ptx(context, ".version 7.0\nnonsense")
    assert (caught.value.name, caught.value.log[-10:]) == ("CUDA_ERROR_INVALID_PTX", "'nonsense'")
    del caught
    gc.collect()
    assert "cuModuleUnload" not in double.calls() and double.current() is None
    with pytest.raises(FileNotFoundError, match="absent.ptx"):
        cuda.Module.from_ptx_file(context, tmp_path / "absent.ptx")
    with pytest.raises(TypeError, match="from_ptx"):
        cuda.Module()
    module = cuda.Module.from_ptx_file(context, KERNELS)
    with pytest.raises(cuda.CudaError, match="'absent': CUDA_ERROR_NOT_FOUND"):
        module.get_kernel("absent")
    with pytest.raises(ValueError, match="NUL"):
        module.get_kernel("empty\0tail")
    with pytest.raises(TypeError, match="cannot copy"):
        copy.copy(module)
    double.fail("cuFuncGetParamInfo", abi.CUDA_ERROR_ILLEGAL_ADDRESS)
    with pytest.raises(cuda.CudaError, match="cannot get the parameters"):
        module.get_kernel("scalars")


@isolated
def test_a_failure_to_unload_is_logged(double):
    handler = logging.handlers.BufferingHandler(10)
    logging.getLogger("stubgen.loaders.cuda").addHandler(handler)
    for symbol in ("cuModuleUnload", PUSH, SYNC):
        kernel = load_kernel("empty")
        double.fail(symbol, abi.CUDA_ERROR_ILLEGAL_ADDRESS)
        del kernel
        message = handler.buffer.pop().getMessage()
        assert "while releasing a module" in message and "CUDA_ERROR_ILLEGAL_ADDRESS" in message
        assert (double.current(), double.retained(0)) == (None, 0)
        double.fail("", 0)


@isolated
def test_grid_block_shared_memory_and_stream(double):
    kernel = load_kernel("empty")
    kernel.launch(grid=(2, 3, 4), block=[5, 6], shared_memory=128, stream=2**40)
    assert double.launch() == [2, 3, 4, 5, 6, 1, 128, 2**40]
    streams = [types.SimpleNamespace(cuda_stream=9), ctypes.c_void_p(9)]
    for stream in (*streams, types.SimpleNamespace(__cuda_stream__=lambda: (0, 9))):
        kernel.launch(grid=np.int64(7), block=8, stream=stream)
        assert double.launch() == [7, 1, 1, 8, 1, 1, 0, 9]
    assert "cuFuncSetAttribute" not in double.calls()
    for size in (64 << 10, 50 << 10):
        kernel.launch(grid=1, block=1, shared_memory=size)
    assert double.calls().count("cuFuncSetAttribute") == 1
    for options in ({"shared_memory": 1 << 20}, {"block": 2048}):
        with pytest.raises(cuda.CudaError, match="CUDA_ERROR_INVALID_VALUE"):
            kernel.launch(**{"grid": 1, "block": 1, **options})


@isolated
def test_a_wrong_launch_never_reaches_the_driver(double):
    kernel = load_kernel("scalars")
    wrong = [{"grid": grid} for grid in (0, -1, 2**32 + 1, (), (1, 1, 1, 1), 1.0)]
    for options in (*wrong, {"block": (1, 0)}, {"shared_memory": -1}, {"stream": -1}):
        with pytest.raises((ValueError, TypeError)):
            kernel.launch(*PLAIN, **{"grid": 1, "block": 1, **options})
    for arguments in (PLAIN[:-1], (*PLAIN, 1)):
        with pytest.raises(TypeError, match=f"takes 8 arguments, not {len(arguments)}"):
            kernel.launch(*arguments, grid=1, block=1)
    here, elsewhere = kernel.context.empty(1), cuda.Context(1).empty(1)
    for position, value, message in [
        (2, 2**32, "does not fit"),
        (2, here, "takes a 32-bit integer, but this Tensor is a 64-bit"),
        (5, here, "takes a 64-bit float"),
        (3, elsewhere, "is on cuda:1, not cuda:0"),
        (3, np.ones(1), "is on cpu:0"),
        (6, 1, "does not declare"),
    ]:
        arguments = [*PLAIN[:position], value, *PLAIN[position + 1 :]]
        with pytest.raises((TypeError, ValueError, OverflowError), match=message) as caught:
            kernel.launch(*arguments, grid=1, block=1)
        assert caught.value.__notes__ == [f"in argument {position} of the kernel scalars"]
    assert "cuLaunchKernel" not in double.calls()


@isolated
def test_another_librarys_tensor_is_told_the_stream(double):
    kernel = load_kernel("scalars")
    tensor, streams = kernel.context.empty(8), []

    class Producer:
        __dlpack_device__ = staticmethod(tensor.__dlpack_device__)

        def __dlpack__(self, stream=None):
            streams.append(stream)
            return tensor.__dlpack__()

    for stream in (None, 9):
        kernel.launch(*PLAIN[:3], Producer(), *PLAIN[4:], grid=1, block=1, stream=stream)
        assert SCALARS.unpack_from(double.parameters())[3] == tensor.data_ptr()
    assert streams == [1, 9]


@isolated
def test_first_guesses_are_told_the_right_call(double):
    context, ptx = cuda.Context(), KERNELS.read_text()
    with pytest.raises(TypeError, match="use Module.from_ptx"):
        cuda.Module(context, ptx)
    for name in ("from_ptx", "from_cubin", "from_ptx_file", "from_cubin_file"):
        for arguments in ((ptx, context), (context.device, ptx)):
            with pytest.raises(TypeError, match="first argument is a Context"):
                getattr(cuda.Module, name)(*arguments)
    with pytest.raises(TypeError, match="name is a str, not bytes"):
        cuda.Module.from_ptx(context, ptx).get_kernel(b"nothing")
