"""Tensors of a framework: lending, streams, allocation and results. The framework is a double."""

import gc
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stubgen import ffi
from tests.support import ROOT, import_producer, run_python

pytestmark = pytest.mark.portable

CUDA, CUDA_HOST, ROCM, ONE_API = 2, 3, 10, 14


@pytest.fixture
def producer():
    module = import_producer()
    module.set_stream(0x70)
    gc.collect()
    alive = module.counts()["alive"]
    yield module
    gc.collect()
    assert module.counts()["alive"] == alive


def counted(producer, function, *args):
    """How often a call has used each function of the producer's table."""
    before = producer.counts()
    function(*args)
    return {
        k: n - before[k] for k, n in producer.counts().items() if n != before[k] and k != "alive"
    }


class OnlyDLPack:
    """A double of a device tensor whose producer has no C table."""

    def __init__(self, producer, device_type=CUDA):
        self.tensor, self.streams = ffi.from_dlpack(producer.Vector([1.0], device_type)), []

    def __dlpack_device__(self):
        return self.tensor.__dlpack_device__()

    def __dlpack__(self, stream=None, max_version=None):
        self.streams.append(stream)
        return self.tensor.__dlpack__(stream=-1, max_version=max_version)


def test_a_tensor_is_lent_where_the_signature_allows_it(kernels, producer):
    vector = producer.Vector([1.0, 2.0])
    assert counted(producer, kernels.scale, vector, 3.0) == {"loans": 1}
    assert vector.tolist() == [3, 6]
    assert counted(producer, kernels.stream_with, vector, [{"k": vector}]) == {"exports": 2}


def test_methods_lend_and_set_the_stream_too(kernel_package, producer):
    layer, vector = kernel_package("ffi").Layer(), producer.Vector([1.0], CUDA)
    assert counted(producer, layer.forward, vector) == {"loans": 1, "allocations": 1}
    assert layer.stream_of(vector) == 0x70


@pytest.mark.parametrize("table", ["TABLE", "FUTURE_TABLE"])
def test_a_table_may_be_an_address_or_lead_to_an_older_one(kernels, producer, table):
    class Older(producer.Vector):
        __dlpack_c_exchange_api__ = getattr(producer, table)

    assert kernels.stream_of(Older([1.0], CUDA)) == 0x70


def test_the_first_device_tensor_gives_the_stream(kernels, producer):
    host, first, second = (producer.Vector([1.0], *where) for where in [(), (CUDA, 0), (CUDA, 1)])
    assert [kernels.stream_of(vector) for vector in (host, first, second)] == [0, 0x70, 0x71]
    assert kernels.stream_with(host, first) == kernels.stream_with(1, [{"k": first}]) == 0x70
    assert kernels.stream_with(second, first) == ffi.get_raw_stream("cuda:0") == 0


def test_the_former_stream_is_restored_after_errors_and_nested_calls(kernels, producer):
    vector, seen = producer.Vector([1.0], CUDA), []

    def inner(tensor):
        producer.set_stream(0x80)
        seen.extend(
            [ffi.get_raw_stream("cuda"), kernels.stream_of(vector), ffi.get_raw_stream("cuda")]
        )
        raise KeyError

    with ffi.use_raw_stream("cuda", 5):
        with pytest.raises(KeyError):
            kernels.lend(inner, vector)
        with pytest.raises(TypeError):
            kernels.scale(vector, "no number")
        assert (seen, kernels.stream_with(0, 0)) == ([0x70, 0x80, 0x70], 5)
    assert ffi.get_raw_stream(ffi.Device("cuda")) == 0


def test_each_thread_has_its_own_stream(kernels, producer):
    vector, inside = producer.Vector([1.0], CUDA), threading.Barrier(3)

    def work(stream):
        producer.set_stream(stream)
        return kernels.lend(lambda _: (inside.wait(20), ffi.get_raw_stream("cuda"))[1], vector)

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(work, [10, 20, 30])) == [10, 20, 30]


def test_stream_helpers_check_what_they_are_given():
    context = ffi.use_raw_stream("cuda:1", type("Stream", (), {"cuda_stream": 2**63})())
    with context, context:
        assert (ffi.get_raw_stream("cuda:1"), ffi.get_raw_stream("cuda:0")) == (2**63, 0)
    assert ffi.get_raw_stream("cuda:1") == 0
    with pytest.raises(ValueError, match="handle is -1"):
        ffi.use_raw_stream("cuda", -1)


def test_a_producer_without_a_table_is_told_the_stream(kernels, producer):
    plain, rocm, other = (
        OnlyDLPack(producer),
        OnlyDLPack(producer, ROCM),
        producer.Vector([1.0], CUDA),
    )
    kernels.stream_of(plain), kernels.stream_of(rocm)
    with ffi.use_raw_stream("cuda", 9):
        assert kernels.stream_of(plain) == 9
        ffi.from_dlpack(plain)
    kernels.stream_with(other, plain)
    assert (plain.streams, rocm.streams) == ([1, 9, 9, 0x70], [0])
    kernels.stream_with([plain], other)  # which decides the stream only afterwards
    assert plain.streams[-1] == 0x70


def test_a_producer_may_state_its_stream_in_upstreams_way(kernels, producer):
    class Stating(OnlyDLPack):
        def __tvm_ffi_env_stream__(self):
            return 33

    assert kernels.stream_of(Stating(producer)) == 33


def test_kernels_allocate_with_the_callers_framework(kernels, producer):
    assert counted(producer, kernels.doubled, producer.Vector([1.0], CUDA))["allocations"] == 1
    assert counted(producer, kernels.doubled, np.ones(2, "f")) == {}


@pytest.mark.parametrize("shape", [(), (0,), (3,), (2, 5, 7)])
def test_without_a_framework_they_get_aligned_host_memory(kernels, shape):
    with ThreadPoolExecutor(1) as pool:  # any thread has the allocator
        tensor = pool.submit(kernels.empty, shape, "int16", ffi.cpu()).result()
    assert (tensor.shape, tensor.dtype, tensor.data_ptr() % 64) == (shape, "int16", 0)
    np.from_dlpack(tensor)[...] = 7
    assert tensor.is_contiguous() and (np.from_dlpack(tensor) == 7).all()


@pytest.mark.parametrize(
    ("shape", "device", "error", "words"),
    [
        ((2,), "cuda", RuntimeError, "pass a tensor of one"),
        ((-2, -3), "cpu", ValueError, "negative"),
        ((2**62, 4), "cpu", MemoryError, "cannot allocate"),
    ],
)
def test_what_cannot_be_allocated_raises(kernels, shape, device, error, words):
    with pytest.raises(error, match=words):
        kernels.empty(shape, "float32", ffi.Device(device))


@pytest.fixture(params=["double", "numpy", "ffi"])
def vector(request, producer):
    array = np.array([1, 2], "f")
    make = {
        "double": lambda: producer.Vector([1.0, 2.0], CUDA),
        "ffi": lambda: ffi.from_dlpack(array),
    }
    return make.get(request.param, lambda: array)


def values(tensor):
    return (np.from_dlpack(tensor) if isinstance(tensor, ffi.Tensor) else tensor).tolist()


def test_results_are_the_kind_of_array_that_went_in(for_caller, vector):
    x, seen = vector(), []
    results = [for_caller.doubled(x), for_caller.visit(lambda y: seen.append(y) or y, x)]
    groups = for_caller.double_all({"a": [x, np.ones(1, "f")]})
    results += [*seen, groups["a"][0], groups["a"][:1][0], next(iter(dict(groups)["a"]))]
    results += [group[0] for group in (*groups.values(), dict(groups.items())["a"])]
    assert [(type(result), values(result)) for result in results] == [(type(x), [2, 4])] * 8
    assert type(groups["a"][1]) is type(x)
    assert for_caller.lend(lambda y: [type(y) is type(x), values(y)], x) == [True, [1, 2]]
    assert type(for_caller.empty((2,), "float32", ffi.cpu())) is ffi.Tensor


def test_a_returned_container_counts_as_the_tensors_in_it(for_caller, producer):
    groups = for_caller.double_all({"a": [producer.Vector([1.0], CUDA)]})
    producer.set_stream(0x90)
    assert for_caller.stream_with(groups, 0) == for_caller.stream_with(0, [groups["a"]]) == 0x90
    again = for_caller.double_all(groups)["a"][0]
    assert (type(again), again.tolist()) == (producer.Vector, [4])


def test_a_failed_callback_leaves_no_array_over_lent_memory(for_caller, route, producer):
    seen = []
    with pytest.raises(ZeroDivisionError):
        for_caller.lend_scratch(lambda array: seen.append(array[1:2]) or 1 / 0, np.ones(1, "f"))
    with pytest.raises(ZeroDivisionError):
        pinned = producer.Vector([1.0], CUDA_HOST)
        route("numpy").lend_scratch(lambda array: seen.append(array) or 1 / 0, pinned)
    assert [(type(each), each.tolist()) for each in seen] == [(np.ndarray, [1]), (np.ndarray, [])]


@pytest.mark.posix
def test_ctrl_c_leaves_no_stream_behind():
    code = """
        import pytest, signal, sys
        from stubgen import ffi
        ffi.ACCELERATED or sys.settrace(None)  # in a finaliser's tracer, a signal is not ours to guard
        from tests.support import TESTING_LIB, import_producer
        ffi.load_library(TESTING_LIB)
        producer, nop = import_producer(), ffi.get_global_func("testing.nop")
        producer.set_stream(7)
        vector = producer.Vector([1.0], 2)
        nop(vector)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        for _ in range(500):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, 0.0003)
                while True:
                    nop(vector)
            assert ffi.get_raw_stream("cuda") == 0
        """
    run_python(code, cwd=ROOT)


def test_with_the_setting_ffi_they_are_ours(kernels, vector):
    x = vector()
    results = kernels.doubled(x), kernels.double_all({"a": [x]})["a"][0]
    assert {*map(type, results)} == {ffi.Tensor}
    assert kernels.visit(lambda y: type(y) is ffi.Tensor, x)


def test_a_result_is_no_copy_and_fields_stay_ours(kernel_package, producer):
    layer = kernel_package(None).Layer()
    assert layer.forward(producer.Vector([1.0])).data_ptr() == layer.last.data_ptr()
    assert layer.forward(np.ones(2, "f")).ctypes.data == layer.last.data_ptr()
    assert type(layer.last) is ffi.Tensor


def test_a_read_only_array_comes_back_read_only(testing):
    testing.nop()
    echo = ffi.get_global_func("testing.echo")
    fixed = ffi.as_input(np.frombuffer(bytes(8)))
    assert not echo(fixed).flags.writeable and echo(np.ones(1)).flags.writeable
    with pytest.raises(ValueError, match="use one of 'caller', 'ffi', 'torch'"):
        ffi.get_global_func("testing.echo", tensors="cupy")


def test_a_tensor_that_a_call_made_brings_its_stream_to_the_next(kernels, producer):
    made = kernels.doubled(producer.Vector([1.0], CUDA))
    groups = kernels.double_all({"a": [made]})
    on_host = kernels.second(made, producer.Vector([1.0]))
    producer.set_stream(0)
    again = kernels.doubled(made)
    for value in made, again, groups, groups["a"][0], [{"k": made}], ffi.Array([made]):
        assert kernels.stream_with(0, value) == 0x70
    assert (again.device, kernels.stream_with(on_host, 0)) == (ffi.cuda(), 0)


def test_an_ffi_tensor_on_a_stream_gives_ffi_tensors(for_caller, producer):
    ours = ffi.from_dlpack(producer.Vector([1.0], CUDA))
    result = for_caller.doubled(ours)
    assert (type(result), for_caller.stream_of(result)) == (ffi.Tensor, 0x70)


def test_streams_that_cannot_be_ordered_are_refused(kernels, producer):
    made = kernels.doubled(producer.Vector([1.0], ROCM))
    producer.set_stream(0x90)
    assert kernels.stream_of(made) == 0x70
    with pytest.raises(BufferError, match="another stream"):
        kernels.stream_with(made, producer.Vector([1.0], ROCM))


def test_a_null_stream_counts_only_where_it_is_the_default_one(kernels, producer):
    producer.set_stream(0)
    with ffi.use_raw_stream("oneapi", 9), ffi.use_raw_stream("cuda", 9):
        assert [kernels.stream_of(producer.Vector([1.0], d)) for d in (ONE_API, CUDA)] == [9, 0]


def test_a_returned_container_without_tensors_decides_nothing(testing, producer):
    second = ffi.convert(lambda first, second: second)
    for plain in [1, [2]], {"a": {"b": 1}}:
        assert type(second(second(np.ones(1), plain), producer.Vector([1.0]))) is producer.Vector
    assert (
        type(second(second(np.ones(1), {"a": [np.ones(1)]}), producer.Vector([1.0]))) is np.ndarray
    )


def test_a_fixed_kind_holds_for_every_tensor(route, kernel_package, producer):
    kernels, layer = route("numpy"), kernel_package("numpy").Layer()
    x, seen = producer.Vector([1.0]), []
    results = [
        kernels.doubled(x),
        kernels.doubled(ffi.from_dlpack(x)),
        layer.forward(x),
        layer.last,
    ]
    kernels.visit(seen.append, x)
    results += [*seen, kernels.double_all({"a": [x]})["a"][0]]
    assert [(type(result), result.tolist()) for result in results] == [(np.ndarray, [2])] * 6
    assert type(kernels.empty((2,), "float32", ffi.device("cpu"))) is np.ndarray


def test_a_fixed_kind_imports_no_framework():
    code = """
        import pytest, sys
        from stubgen import ffi
        from tests.support import TESTING_LIB, import_producer
        ffi.load_library(TESTING_LIB)
        echo = ffi.get_global_func("testing.echo", tensors="numpy")
        vector = import_producer().Vector([1.0])
        held = echo([1, vector])
        assert held[0] == 1 and "numpy" not in sys.modules
        with pytest.raises(RuntimeError, match="needs numpy; import it first"):
            echo(vector)
        import numpy
        assert type(echo(vector)) is type(held[1]) is numpy.ndarray
        """
    run_python(code, cwd=ROOT)


def test_a_result_that_the_framework_lacks_names_the_remedy(for_caller):
    with pytest.raises((BufferError, RuntimeError), match='set tensors="ffi"'):
        for_caller.empty_like(np.ones(2), "bfloat16")


def test_arithmetic_with_our_tensor_names_the_remedy():
    array = np.ones(2)
    ours = ffi.from_dlpack(array)
    assert (ours + array).tolist() == (array + ours).tolist() == [2, 2]
    with pytest.raises(TypeError, match=r"an ffi\.Tensor .* set tensors = "):
        ours * ours


@pytest.mark.parametrize("kind", ["ffi", "caller"])
def test_a_callback_may_keep_a_slice_of_what_it_was_lent_on_the_host(route, kind):
    kernels, seen = route(kind), []
    for value in 1, 2, 3:
        kernels.lend_scratch(lambda y: seen.append(np.from_dlpack(y)[1:2]), np.full(1, value, "f"))
    assert [each.tolist() for each in seen] == [[1], [2], [3]]
    assert values(kernels.lend_scratch(lambda y: y, np.full(1, 4, "f")))[1] == 4


@settings(max_examples=40)
@given(st.tuples(*[st.slices(4)] * 3), st.permutations(range(3)))
def test_a_callbacks_changes_reach_the_lender_and_nothing_else(for_caller, index, axes):
    whole, expected = (np.arange(64).reshape(4, 4, 4) for _ in range(2))
    gaps = np.ones(whole.shape, bool)
    gaps[index] = False

    def change(lent):
        whole[gaps] = -1  # as another thread might
        lent += 100

    for_caller.lend(change, whole[index].transpose(axes))
    assert np.array_equal(whole, np.where(gaps, -1, expected + 100))


def test_changes_that_cannot_be_written_back_are_refused(for_caller):
    x, constant = np.zeros(2), bytes(16)
    with pytest.raises(BufferError, match="original changed too"):
        for_caller.lend(lambda y: (x.fill(1), y.fill(2)), x)
    with pytest.raises(BufferError, match="read-only"):
        for_caller.lend(lambda y: y.fill(2), ffi.as_input(np.frombuffer(constant)))
    assert (x.tolist(), constant) == ([1, 1], bytes(16))


def test_a_callback_cannot_keep_what_it_was_lent_on_a_device(kernels, producer):
    x, seen = producer.Vector([1.0], CUDA), []
    for callback in seen.append, lambda y: y, lambda y: [ffi.from_dlpack(y)]:
        with pytest.raises(BufferError, match="only lent.*keep a copy"):
            kernels.lend_scratch(callback, x)
    assert (seen[0].shape, seen[0].data_ptr()) == ((0,), 0)

    def harmless(y):
        garbage = [y, kernels.second(y, y), y.__dlpack__(stream=-1, max_version=(1, 0))]
        garbage.append(garbage)
        kernels.scale(y, 2.0)

    for _ in range(3):
        kernels.lend(harmless, x)
    assert x.tolist() == [8]


@pytest.mark.parametrize("kind", ["ffi", "caller"])
def test_a_tensor_keeps_its_stream_in_a_field_and_in_a_container(kernel_package, producer, kind):
    package = kernel_package(kind)
    layer, other, items = package.Layer(), package.Layer(), ffi.List()
    layer.forward(producer.Vector([1.0], CUDA))
    producer.set_stream(0x80)
    other.last = made = kernel_package("ffi").doubled(producer.Vector([1.0], CUDA))
    items.append(made)
    del made
    producer.set_stream(0)
    assert [package.stream_of(x) for x in (layer.last, other.last, items[0])] == [0x70, 0x80, 0x80]
