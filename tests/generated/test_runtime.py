"""The hand-written layer of generated/runtime.py, on the real libtvm_runtime."""

import ctypes
import gc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen import ffi
from stubgen.generated import ir, runtime
from stubgen.generated.runtime import MemoryScope, MemoryScopeObj, create_view, empty
from tests.support import ROOT, run_python


def test_memory_scopes():
    shared = MemoryScope("shared")
    assert shared is MemoryScope.shared and shared.name == "shared" and shared in MemoryScope
    assert issubclass(MemoryScope, ffi.Enum) and MemoryScope.__final__
    assert [scope.name for scope in MemoryScope][:3] == ["global", "shared", "shared.dyn"]
    assert issubclass(MemoryScopeObj, ctypes.Structure)
    assert MemoryScopeObj.from_address(shared.__chandle__())._int_index == 1
    assert ir.PtrType(ir.PrimType("float32"), shared).scope is shared


def test_registering_a_scope():
    run_python("""
        import pytest
        from stubgen.generated.runtime import MemoryScope
        mine = MemoryScope.register("mine")
        assert MemoryScope("mine") is mine is list(MemoryScope)[-1]
        for taken in "mine", "shared", "tmem":  # the compiler, not yet loaded, has the last
            with pytest.raises(ValueError, match="already registered"):
                MemoryScope.register(taken)
        assert MemoryScope.tmem.name == "tmem"
        """)


@pytest.mark.parametrize("scope", [None, "global"])
@pytest.mark.parametrize("shape", [(2, 3), [4], (), (0, 5), np.array([2, 2])], ids=str)
def test_empty(shape, scope):
    tensor = empty(shape, np.int16, "cpu", scope)
    assert (tensor.shape, tensor.dtype, str(tensor.device)) == (tuple(shape), "int16", "cpu:0")
    np.from_dlpack(tensor)[...] = 7
    assert np.from_dlpack(tensor).sum() == 7 * np.prod(shape)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (((-2, -3),), "negative"),
        (((2**62, 4),), "overflows"),
        (((2**62, 4, 0),), "overflows"),
        (((2**64,),), "overflows"),
        ((1, "flot32"), "unknown dtype"),
        ((1, "void"), "no fixed size"),
        ((1, "int8", "gpu"), "unknown device"),
        ((1, "int8", "cuda:99"), "no device cuda:99"),
        ((1, "int8", "cpu", "nowhere"), "no entry 'nowhere'"),
        ((1, "int8", "cpu", "shared"), "Unsupported memory scope: shared"),
    ],
)
def test_empty_refuses(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        empty(*arguments)


def test_a_view_shares_storage_and_keeps_it_alive():
    source = empty((2, 4), "int32")
    np.from_dlpack(source)[:] = np.arange(8).reshape(2, 4)
    view = create_view(create_view(source, (7,), relative_byte_offset=4), (2, 2), "uint32", 8)
    np.from_dlpack(view)[0, 0] = 99
    assert np.from_dlpack(source)[0, 3] == 99 and ffi.use_count(source) > 1
    del source
    gc.collect()
    assert np.from_dlpack(view).tolist() == [[99, 4], [5, 6]]


@given(
    st.lists(st.integers(-2, 9) | st.just(2**62), max_size=3),
    st.sampled_from(["int8", "int16", "float64"]),
    st.integers(-8, 72) | st.just(2**64),
)
def test_a_view_exists_exactly_when_numpy_can_make_it(shape, dtype, offset):
    storage = np.arange(64, dtype="uint8")
    try:
        if min([*shape, offset]) < 0:
            raise ValueError  # NumPy gives these a meaning
        expected = np.ndarray(shape, dtype, storage, offset)
    except (ValueError, TypeError, OverflowError):
        with pytest.raises(ValueError):
            create_view(storage, shape, dtype, offset)
    else:
        if 2**62 not in shape:
            view = np.from_dlpack(create_view(storage, shape, dtype, offset))
            assert (view.shape, view.tobytes()) == (expected.shape, expected.tobytes())


def test_views_of_strided_and_read_only_memory():
    array = np.zeros(8)
    with pytest.raises(ValueError, match="not contiguous"):
        create_view(array[::2], (4,))
    array.flags.writeable = False
    assert not np.from_dlpack(create_view(array, (2,), None, 16)).flags.writeable


def test_a_consumer_that_refuses_a_tensor_keeps_its_own_error():
    run_python("""
        import numpy as np, pytest
        from stubgen import ffi
        from stubgen.generated.runtime import empty
        tensor = empty(2, "bfloat16")
        with pytest.raises((BufferError, RuntimeError), match="dtype"):
            np.from_dlpack(tensor)
        ffi.convert(0)  # the ctypes engine sees that a capsule was dropped at its next call
        assert ffi.use_count(tensor) == 1
        """)


def test_device_queries():
    assert runtime.get_device_attr("cpu", "exist") is True
    assert runtime.get_device_attr(ffi.Device("cpu"), "warp_size") is None
    assert runtime.get_device_attr("cuda:99", "exist") is False
    assert runtime.get_device_attr("cuda:99", "warp_size") is None
    assert runtime.enabled("cpu") and not runtime.enabled("vulkan")
    with pytest.raises(ffi.Error, match="nonsense"):
        runtime.enabled("nonsense")


def test_num_threads():
    code = "from stubgen.generated import runtime; print(runtime.num_threads())"
    assert run_python(code, env={"TVM_NUM_THREADS": 2}).stdout == "2\n"


def test_cuda_queries_are_looked_up_at_each_call(tmp_path):
    run_python("""
        import ctypes, pytest
        from stubgen import ffi
        from stubgen.generated import runtime
        try:
            ctypes.CDLL("libcuda.so.1")
        except OSError:
            for query in runtime.get_cuda_device_count, runtime.get_cuda_free_memory:
                with pytest.raises(OSError, match="NVIDIA driver, libcuda.so.1"):
                    query()
        for count in 3, 4:
            ffi.register_global_func("runtime.GetCudaDeviceCount", lambda: count, override=True)
            assert runtime.get_cuda_device_count() == count
        """)


def test_the_checkout_name_gives_the_same_modules():
    code = """
        from generated import runtime
        import generated.tirx.transform, stubgen.generated.tirx.transform
        assert runtime is stubgen.generated.runtime and generated is stubgen.generated
        assert generated.tirx.transform.__spec__.name == "stubgen.generated.tirx.transform"
        """
    run_python(code, cwd=ROOT)
