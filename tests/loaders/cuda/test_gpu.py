"""The real driver and a real device. Without them these tests are skipped."""

import re
import sys

import numpy as np
import pytest

from stubgen.loaders import cuda
from tests.loaders.cuda.double import EXAMPLE, load_kernel
from tests.loaders.isolation import isolated
from tests.support import run_python, succeed

# It does not use the loader, whose faults must fail these tests, not skip them.
COUNT_DEVICES = """
    import contextlib, ctypes
    count = ctypes.c_int()
    with contextlib.suppress(OSError):
        driver = ctypes.CDLL("libcuda.so.1")
        driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count))
    print(count.value)
"""


@pytest.fixture(scope="module", autouse=True)
def devices():
    return int(run_python(COUNT_DEVICES).stdout) or pytest.skip("needs a CUDA device")


@isolated
def test_an_empty_kernel():
    kernel = load_kernel("empty")
    kernel.launch(grid=(2, 2), block=32, shared_memory=1024)
    kernel.launch(grid=1, block=1, stream=2)  # the thread's own default stream
    kernel.sync()
    assert kernel.version >= 3010
    with pytest.raises(cuda.CudaError, match="CUDA_ERROR_INVALID_VALUE"):
        kernel.launch(grid=1, block=4096)


@isolated
def test_the_driver_agrees_on_the_parameters():
    kernel = load_kernel("scalars")
    kernel.launch(1, 2, 3, None, 4.0, 5.0, np.int32(6), bytes(16), grid=1, block=1)
    kernel.sync()
    assert [parameter.size for parameter in kernel._parameters] == [1, 2, 4, 8, 4, 8, 4, 16]


def test_a_vector_add():
    assert succeed(sys.executable, EXAMPLE).stdout.endswith(": [0.5 1.5 2.5 3.5]\n")


@isolated
def test_the_jit_log():
    ptx = ".version 7.0\n.target sm_50\n.address_size 64\n.entry k() { nonsense; }"
    with pytest.raises(cuda.CudaError, match="CUDA_ERROR_INVALID_PTX") as caught:
        cuda.Module.from_ptx(cuda.Context(), ptx)
    assert "nonsense" in caught.value.log


@isolated
def test_both_queries_of_the_runtime(devices):
    from stubgen.generated import runtime

    assert runtime.get_cuda_device_count() == cuda.Device.count() == devices
    free, total = map(int, re.findall(r"(\d+) bytes", runtime.get_cuda_free_memory()))
    assert 0 < free <= total
