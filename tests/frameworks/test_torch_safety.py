"""A function with no contract gives autograd and the tracers the right answer, or refuses."""

import ctypes
import sys
import threading

import pytest
import torch
from torch.fx.experimental.proxy_tensor import make_fx
from torch.utils.flop_counter import FlopCounterMode

from stubgen import ffi
from stubgen.ffi.frameworks import torch_layout

GRAD = "this tensor requires grad"


def weight():
    return torch.full((2,), 2.0, requires_grad=True)


@pytest.mark.parametrize(
    "give", [lambda w: w, lambda w: (w * 1)[:1], torch.nn.Parameter, ffi.as_input, ffi.from_dlpack]
)
def test_a_tensor_that_requires_grad_is_refused(for_caller, give):
    with pytest.raises(RuntimeError, match=GRAD):
        for_caller.doubled(give(weight()))


def test_it_is_refused_in_containers_and_on_other_threads(contracts):
    with pytest.raises(RuntimeError, match=GRAD):
        contracts.bare_total([weight()])
    with pytest.raises(RuntimeError, match=GRAD):
        contracts.total_of_map({"x": weight()})
    errors = []

    def call():
        errors.append(pytest.raises(RuntimeError, contracts.bare_cube, weight()))

    with torch.inference_mode():
        (thread := threading.Thread(target=call)).start()
        thread.join()
    assert errors[0].match(GRAD)


def test_a_tangent_is_refused(contracts):
    forward = torch.autograd.forward_ad
    with forward.dual_level(), torch.no_grad():
        assert contracts.bare_cube(torch.ones(1)).tolist() == [1]
        with pytest.raises(RuntimeError, match=GRAD):
            contracts.bare_cube(forward.make_dual(torch.ones(1), torch.ones(1)))


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_it_passes_where_nothing_is_recorded(contracts, mode):
    w = weight()
    loss = (w * w).sum()
    with mode():
        assert contracts.bare_cube(w).tolist() == [8, 8]
    loss.backward()
    assert w.grad.tolist() == [4, 4]


def test_it_passes_inside_a_function_and_an_operator(contracts):
    class Cube(torch.autograd.Function):
        @staticmethod
        def forward(context, x):
            context.save_for_backward(x)
            return contracts.bare_cube(x)

        @staticmethod
        def backward(context, grad):
            [x] = context.saved_tensors
            return 3 * contracts.bare_cube(x) / x * grad

    w = weight()
    Cube.apply(w.relu()).sum().backward()
    assert w.grad.tolist() == [12, 12]
    with torch.library._scoped_library("by_hand", "FRAGMENT") as library:
        library.define("cube(Tensor x) -> Tensor")
        library.impl("cube", contracts.bare_cube, "CPU")
        assert torch.ops.by_hand.cube(w).tolist() == [8, 8]
        library.define("through(Tensor x) -> Tensor")
        library.impl("through", contracts.bare_cube, "CompositeImplicitAutograd")
        with pytest.raises(RuntimeError, match=GRAD):
            torch.ops.by_hand.through.default(w)
        x = torch.ones(2)
        for traced in make_fx(lambda x: torch.ops.by_hand.cube(x))(x), torch.jit.trace(
            lambda x: torch.ops.by_hand.cube(x), x
        ):
            assert traced(x * 3).tolist() == [27, 27]


@pytest.mark.parametrize("name", ["add_in_place", "bare_add_in_place"])
def test_autograd_notices_a_write(contracts, name):
    b = torch.full((2,), 2.0)
    loss = (weight() * b).sum()
    getattr(contracts, name)(b[:], torch.ones(2))
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


@pytest.mark.parametrize("mode", [torch.enable_grad, torch.no_grad, torch.inference_mode])
def test_only_what_is_written_gets_a_new_version(contracts, mode):
    x, y, items = torch.ones(2), torch.ones(2), [torch.ones(1), torch.ones(1)]
    with mode():
        with pytest.raises(ValueError):
            contracts.add(y, torch.ones(3), out=x)
        assert x._version == 0
        contracts.add_in_place(x, y)
        contracts.fill_all(items, 1)
        contracts.bare_cube(ffi.as_input(y))
        contracts.add_in_place(torch.ones(2), y)  # which has no version under inference mode
    assert [t._version > 0 for t in (x, *items, y)] == [True, True, True, False]


TRACERS = {
    "jit": lambda function, x: torch.jit.trace(function, x),
    "make_fx": lambda function, x: make_fx(function)(x),
    "before dispatch": lambda function, x: make_fx(function, pre_dispatch=True)(x),
}


@pytest.mark.parametrize("trace", TRACERS.values(), ids=TRACERS)
def test_a_tracer_records_a_call_or_is_refused(contracts, trace):
    with pytest.raises(RuntimeError, match="would record its result as a constant"):
        trace(lambda x: contracts.bare_cube(x), torch.ones(2))
    with pytest.raises(RuntimeError, match="loose_cube, because the dtype and shape of the result"):
        trace(lambda x: contracts.loose_cube(x), torch.ones(2))
    with pytest.raises(RuntimeError, match="cannot trace total, because it returns something"):
        trace(lambda x: x * contracts.total(x), torch.ones(2))
    traced = trace(lambda x: contracts.cube(x), torch.ones(2))
    assert traced(torch.full((2,), 3.0)).tolist() == [27, 27]


def test_a_mode_that_records_nothing_lets_it_pass(contracts):
    with FlopCounterMode(display=False):
        assert contracts.bare_cube(torch.ones(1)).tolist() == contracts.cube(torch.ones(1)).tolist()


def test_the_accelerator_finds_torchs_structures():
    """Without them it is right, but asks torch about each tensor, which takes ten times as long."""
    words = (ctypes.c_uint64 * 15).from_address(torch_layout.find_layout())
    assert all(words[:6]) and all(words[6:]) == (sys.platform == "linux")
