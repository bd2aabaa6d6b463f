"""Read-only memory goes only where somebody has said that it is only read."""

import numpy as np
import pytest

from stubgen import ffi
from tests.support import run_python


def read_only():
    return np.frombuffer(np.ones(2, "float32").tobytes(), "float32")


ROUTES = {
    "itself": lambda array: array,
    "a tensor of ours": ffi.from_dlpack,
    "a list": lambda array: [array],
    "an Array": lambda array: ffi.Array([[array]]),
    "a List": lambda array: ffi.List([1, array]),
    "a dict": lambda array: {"x": array},
    "a Dict": lambda array: ffi.Dict({"x": [array]}),
}


@pytest.mark.parametrize("route", ROUTES.values(), ids=ROUTES)
def test_a_function_with_no_contract_takes_it_only_on_the_callers_word(route):
    ffi.load_library("tvm_ffi:tvm_ffi_testing")
    nop, value = ffi.get_global_func("testing.nop"), route(read_only())
    with pytest.raises(ValueError, match=r"argument 2 is read-only.*ffi\.as_input"):
        nop(ffi.as_input(read_only()), value)
    assert nop(1, ffi.as_input(value), route(np.ones(2)), [ffi.as_input(value)]) is None


def test_nothing_is_written(kernels):
    data = np.ones(2, "float32").tobytes()
    with pytest.raises(ValueError, match="is read-only"):
        kernels.scale(np.frombuffer(data, "float32"), 2.0)
    assert np.frombuffer(data, "float32").tolist() == [1, 1]


def test_a_read_only_mapping_causes_no_crash(contracts, tmp_path):
    code = """
        import contracts, numpy, pytest
        numpy.ones(4096, "float32").tofile("data")
        mapped = numpy.memmap("data", "float32", mode="r")
        for function in contracts.bare_add_in_place, contracts.add_in_place:
            with pytest.raises(ValueError, match="read-only"):
                function(mapped, numpy.ones(4096, "float32"))
        assert contracts.total(mapped) == 4096
        """
    run_python(code, cwd=tmp_path, env={"PYTHONPATH": contracts.__path__[0] + "/.."})


def test_a_parameter_that_is_only_read_takes_it(contracts):
    assert contracts.total(read_only()) == contracts.total(ffi.as_input(read_only())) == 2
    assert contracts.total_of_map({"x": read_only()}) == 2
    assert contracts.sum_all([read_only()], read_only()).tolist() == [1, 1]


def test_the_callers_word_changes_nothing_else(contracts):
    result = contracts.bare_cube(ffi.as_input(read_only()))
    assert type(result) is np.ndarray and result.flags.writeable
    assert contracts.bare_total(ffi.as_input([read_only()])) == 2
    with pytest.raises(TypeError, match=r"\[0\] cannot be None"):
        contracts.bare_total(ffi.as_input([None]))


@pytest.mark.parametrize("route", [lambda array: array, ffi.from_dlpack])
def test_a_field_takes_it_only_on_the_callers_word(contracts, route):
    holder = contracts.Holder(np.zeros(2, "float32"))
    with pytest.raises(ValueError, match="is read-only"):
        holder.kept = route(read_only())
    assert not holder.kept.read_only
    holder.kept = ffi.as_input(route(read_only()))
    assert holder.kept.read_only


def test_a_callback_returns_it_only_on_its_word(for_caller):
    with pytest.raises(ValueError, match="the value is read-only"):
        for_caller.visit(lambda _: read_only(), np.ones(2, "float32"))
    assert for_caller.visit(lambda _: ffi.as_input(read_only()), np.ones(2, "float32")).size == 2
