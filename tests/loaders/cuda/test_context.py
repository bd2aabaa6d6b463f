"""Devices, contexts and memory, against the double."""

import copy
import gc
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from stubgen import ffi
from stubgen.loaders import cuda
from stubgen.loaders.cuda import abi
from tests.loaders.cuda.double import CAPTURING, POP, PUSH, RELEASE, SYNC, load_kernel
from tests.loaders.isolation import isolated
from tests.support import ROOT, run_python


@isolated
def test_devices(double):
    assert cuda.Device(np.int8(1)) == cuda.Device(1) != cuda.Device()
    assert repr(cuda.Context(1)) == "Context(Device(index=1))"
    for index in (-1, 2, 2**32):
        with pytest.raises(ValueError, match=r"no CUDA device.*range\(2\)"):
            cuda.Device(index)


@isolated
def test_the_primary_context_is_shared_and_released(double):
    gc.disable()
    first = cuda.Context(cuda.Device(1))
    second = copy.copy(first)
    assert first.handle == second.handle
    assert (double.retained(0), double.retained(1), double.current()) == (0, 2, None)
    del first, second
    assert double.retained(1) == 0


@isolated
def test_guards_nest_and_pop_after_an_error(double):
    outer, inner = cuda.Context(0), cuda.Context(1)
    with outer.guard() as entered:
        assert entered is outer
        with pytest.raises(ZeroDivisionError), inner.guard():
            assert double.current() == inner.handle
            raise ZeroDivisionError
        assert double.current() == outer.handle
    assert double.current() is None

    double.fail(POP, abi.CUDA_ERROR_ILLEGAL_ADDRESS)
    with pytest.raises(ZeroDivisionError), outer.guard():
        raise ZeroDivisionError
    with pytest.raises(cuda.CudaError, match="cannot pop"), outer.guard():
        pass


@isolated
def test_modules_and_kernels_offer_guard_sync_and_version(double):
    kernel = load_kernel("empty", device=1)
    for owner in (kernel, kernel.module, kernel.context):
        assert owner.version == 3021
        with owner.guard():
            assert double.current() == kernel.context.handle
        double.calls()
        owner.sync()
        assert double.calls() == [PUSH, SYNC, POP]
    double.fail(SYNC, abi.CUDA_ERROR_ILLEGAL_ADDRESS)
    with pytest.raises(cuda.CudaError, match="CUDA_ERROR_ILLEGAL_ADDRESS"):
        kernel.sync()
    assert double.current() is None
    double.fail("", 0)


@isolated
def test_tensors_go_there_and_back(double):
    context = cuda.Context(1)
    arrays = [np.arange(24, dtype=dtype).reshape(2, 3, 4) for dtype in ("int8", "float64")]
    for array in (*arrays, arrays[1][1], np.array(3.5, "float16"), np.zeros((0, 2), "bool")):
        tensor = context.upload(array)
        assert type(tensor) is ffi.Tensor and tensor.device == ffi.Device("cuda:1")
        back = np.from_dlpack(context.download(tensor))
        np.testing.assert_array_equal(back, array, strict=True)
    double.calls()
    kept = context.upload(arrays[0])
    calls = [call for call in double.calls() if call not in (PUSH, POP)]
    assert calls == ["cuMemAlloc_v2", "cuMemcpyHtoD_v2", SYNC] and kept.nbytes == 24


@isolated
def test_memory_keeps_its_context_until_the_last_user_is_gone(double):
    gc.disable()
    holder = ffi.convert([ffi.from_dlpack(cuda.Context().empty((2, 3), "int32"))])
    assert holder[0].shape == (2, 3) and "cuMemFree_v2" not in double.calls()
    del holder
    assert double.calls() == [PUSH, CAPTURING, SYNC, "cuMemFree_v2", POP, RELEASE]


@isolated
def test_bad_tensors_are_refused(double):
    context = cuda.Context()
    for shape in (-1, (-2, -3), (2**62, 4), (0, 2**63)):
        with pytest.raises(ValueError, match="shape"):
            context.empty(shape)
    with pytest.raises(cuda.CudaError, match=r"8589934592 bytes: .*_MEMORY \(out of memory\)"):
        context.empty(2**31)
    with pytest.raises(ValueError, match="contiguous"):
        context.upload(np.ones((2, 3)).T)
    with pytest.raises(ValueError, match="is on cuda:0"):
        context.upload(context.empty(1))
    for tensor in (np.ones(1), cuda.Context(1).empty(1)):
        with pytest.raises(ValueError, match="not cuda:0"):
            context.download(tensor)


@isolated
def test_another_thread_can_use_and_drop_a_kernel(double):
    kernels = [load_kernel("empty")]
    with ThreadPoolExecutor(1) as pool:
        pool.submit(lambda: kernels.pop().launch(grid=1, block=1)).result()
    assert double.retained(0) == 0


@isolated
def test_a_forked_child_leaves_the_driver_alone(double):
    kernel = load_kernel("empty")
    double.calls()
    if (child := os.fork()) == 0:
        del kernel
        os._exit(len(double.calls()))
    assert os.waitpid(child, 0)[1] == 0


def test_exit_is_quiet_and_late_handlers_still_work(double):
    code = """
        import atexit
        atexit.register(lambda: print(kernel.launch(grid=1, block=1), context.download(tensor)))
        from tests.loaders.cuda.double import load_kernel
        kernel = load_kernel("empty")
        context = kernel.context
        tensor = context.empty(4)
    """
    done = run_python(code, cwd=ROOT)
    assert done.stderr == "" and "device='cpu:0'" in done.stdout
