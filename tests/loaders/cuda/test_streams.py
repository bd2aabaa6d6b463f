"""Work is ordered between streams, against the doubles of the driver and of a framework."""

import gc

import pytest

from stubgen import ffi
from stubgen.loaders import DsoModule
from tests.loaders.cuda.double import load_kernel
from tests.loaders.cuda.test_module import PLAIN
from tests.loaders.isolation import isolated
from tests.support import compile_library, import_producer

CUDA = 2


def arguments(tensor):
    return (*PLAIN[:3], tensor, *PLAIN[4:])


@isolated
def test_a_consumers_stream_waits_for_the_kernel(double):
    producer, context = import_producer(), load_kernel("empty").context
    ffi.load_library(compile_library("kernels.cc"))
    producer.set_stream(0x70)
    doubled = ffi.get_global_func("kernels.doubled", tensors="ffi")(producer.Vector([1.0], CUDA))
    double_all = ffi.get_global_func("kernels.double_all", tensors="ffi")
    nested = double_all({"a": [producer.Vector([1.0], CUDA)]})["a"][0]

    def waits(tensor, stream):
        tensor.__dlpack__(stream=stream)
        return double.waits()

    assert waits(doubled, 9) == waits(nested, 9) == [(9, 1), (9, 0x70)]
    assert (waits(doubled, None), waits(doubled, -1)) == ([(1, 0x70)], [])
    producer.set_stream(0)
    assert waits(context.empty(2), None) == []
    producer.set_stream(0x70)
    with ffi.use_raw_stream("cuda", 0x70):
        assert waits(doubled, 0x70) == [] and waits(context.empty(2), 2) == [(2, 0x70)]
    assert (double.current(), double.retained(0)) == (None, 1)


@isolated
def test_a_launch_follows_the_same_rules(double):
    producer, kernel = import_producer(), load_kernel("scalars", 1)
    producer.set_stream(0x70)
    theirs, ours = producer.Vector([1.0], CUDA, 1), kernel.context.empty(1)

    def launch(tensor, **options):
        kernel.launch(*arguments(tensor), grid=1, block=1, **options)
        return double.launch()[-1], double.waits()

    assert (launch(theirs), launch(ours)) == ((0x71, []), (0, []))
    assert launch(theirs, stream=9) == (9, [(9, 0x71)])
    with ffi.use_raw_stream("cuda:1", 5):
        assert (launch(ours), launch(theirs)) == ((5, []), (0x71, []))


def made_on(stream):
    """The double of a framework, the kernels, and an ffi.Tensor that one made on its stream."""
    producer = import_producer()
    kernels = DsoModule(compile_library("kernels.cc", "-DEXPORTS_ONLY"), tensors="ffi")
    producer.set_stream(stream)
    return producer, kernels, kernels["doubled"](producer.Vector([1.0], CUDA))


@isolated
def test_a_call_on_another_stream_is_ordered_both_ways(double):
    kernel = load_kernel("scalars")
    producer, kernels, made = made_on(0x70)
    stream_with, both_ways = kernels["stream_with"], [(9, 0x70), (0x70, 9)]
    assert (stream_with(made, 0), double.waits()) == (0x70, [])
    with ffi.use_raw_stream("cuda", 9):
        assert (stream_with([made], 0), double.waits()) == (9, both_ways)
        with pytest.raises(TypeError):
            kernels["scale"](made, "no number")
        assert double.waits() == both_ways
        assert (len(ffi.Array([made])), double.waits()) == (1, [])
    for options, stream, waits in ({}, 0x70, []), ({"stream": 9}, 9, both_ways):
        kernel.launch(*arguments(made), grid=1, block=1, **options)
        assert (double.launch()[-1], double.waits()) == (stream, waits)
    producer.set_stream(9)
    assert (stream_with(made, producer.Vector([1.0], CUDA)), double.waits()) == (9, both_ways)
    # Its results would be allocated for the framework's stream.
    assert (stream_with(made, 0), double.waits()) == (0x70, both_ways[::-1])


@isolated
def test_a_tensor_that_was_made_on_a_raw_stream_passes_to_the_former_one(double):
    context = load_kernel("empty").context
    _, kernels, earlier = made_on(0)
    with ffi.use_raw_stream("cuda", 5):
        with ffi.use_raw_stream("cuda", 9):
            made, groups = context.empty(1), kernels["double_all"]({"a": [earlier]})
            double.waits()
        assert double.waits() == [(5, 9)]
        assert (kernels["stream_of"](made), double.waits()) == (5, [])
    assert double.waits() == [(1, 5)]
    made.__dlpack__(stream=7)
    assert double.waits() == [(7, 1)]
    assert (kernels["stream_with"](made, groups), double.waits()) == (0, [])
    with ffi.use_raw_stream("cuda", 9):
        context.empty(1)
    assert double.waits() == []


@isolated
def test_a_tensor_that_only_a_field_shows_waits_for_the_frameworks_stream(double):
    _context = load_kernel("empty").context
    producer, kernels, _ = made_on(0x70)
    ffi.load_library(compile_library("kernels.cc"))
    layer = ffi.get_global_func("ffi.MakeObjectFromPackedArgs")("kernels.Layer")
    layer.run(producer.Vector([1.0], CUDA))
    assert (kernels["stream_of"](layer.last), double.waits()) == (0, [(1, 0x70), (0x70, 1)])
    layer.last.__dlpack__(stream=9)
    assert double.waits() == [(9, 1), (9, 0x70)]


@isolated
def test_a_capture_survives_exports_and_calls(double):
    _context = load_kernel("empty").context
    producer, kernels, earlier = made_on(0x60)
    producer.set_stream(0x70)
    for blocking in False, True:
        with double.capture(0x70, 0x80, blocking=blocking):
            made = kernels["doubled"](producer.Vector([1.0], CUDA))
            assert kernels["stream_of"](earlier) == 0x70
            made.__dlpack__(stream=0x70), earlier.__dlpack__(stream=0x70), made.__dlpack__()
            assert double.waits() == []
            made.__dlpack__(stream=0x80)
            assert double.waits() == [(0x80, 0x70)]


@isolated
def test_what_is_dropped_during_a_capture_is_released_later(double):
    context = load_kernel("empty").context
    made_on(0x70)
    releases = {"cuMemFree_v2", "cuModuleUnload"}
    for stream, blocking, raw in (0x70, False, 0), (9, False, 9), (5, True, 0):
        dropped = [context.empty(2), load_kernel("empty")]
        double.calls()
        with ffi.use_raw_stream("cuda", raw), double.capture(stream, blocking=blocking):
            dropped.clear()
            gc.collect()
        assert releases.isdisjoint(double.calls())
        context.empty(1) if raw else context.sync()
        assert releases <= {*double.calls()}


@isolated
def test_a_producer_exports_while_the_context_is_current(double):
    kernel, seen = load_kernel("scalars", 1), []
    tensor = kernel.context.empty(1)

    class Picky:
        __dlpack_device__ = staticmethod(tensor.__dlpack_device__)

        def __dlpack__(self, **options):
            seen.append(double.current())
            return tensor.__dlpack__(**options)

    kernel.launch(*arguments(Picky()), grid=1, block=1)
    kernel.context.download(Picky())
    assert seen == [kernel.context.handle] * 2
