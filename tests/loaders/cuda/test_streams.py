"""Work is ordered between streams, against the doubles of the driver and of a framework."""

from stubgen import ffi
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
    doubled = ffi.get_global_func("kernels.doubled")(producer.Vector([1.0], CUDA))
    double_all = ffi.get_global_func("kernels.double_all")
    nested = double_all({"a": [producer.Vector([1.0], CUDA)]})["a"][0]

    def waits(tensor, stream):
        tensor.__dlpack__(stream=stream)
        return double.waits()

    assert waits(doubled, 9) == waits(nested, 9) == [(9, 1), (9, 0x70)]
    assert (waits(doubled, None), waits(doubled, -1)) == ([(1, 0x70)], [])
    assert waits(context.empty(2), None) == []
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
