"""The protocols by which an object says what it stands for, which are those of upstream."""

import ctypes
from fractions import Fraction

import pytest

from stubgen import ffi


def having(method, result, name="Thing", module=__name__):
    return type(name, (), {method: lambda self: result, "__module__": module})()


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (having("__dlpack_data_type__", (2, 16, 4)), ffi.DataType("float16x4")),
        (having("__dlpack_device__", (2, 1)), ffi.Device("cuda:1")),
        pytest.param(having("__tvm_ffi_int__", 2**70), 2**70, marks=pytest.mark.newest),
        (having("__tvm_ffi_float__", 1), 1.0),
        (
            having("__tvm_ffi_value__", having("__tvm_ffi_value__", "a long string")),
            "a long string",
        ),
        (Fraction(1, 4), 0.25),
    ],
)
def test_values_convert_alone_and_in_containers(testing, value, expected):
    for echoed in (
        testing.echo(value),
        testing.echo([{1: value}])[0][1],
        testing.apply(lambda: value),
    ):
        assert (type(echoed), echoed) == (type(expected), expected)


@pytest.mark.parametrize(
    "value",
    [
        having("__cuda_stream__", (0, 2**63 + 1)),
        having("__tvm_ffi_opaque_ptr__", 2**63 + 1),
        having("__index__", 2**63 + 1, "CUstream", "cuda.bindings.driver"),
    ],
)
def test_streams_and_pointers_arrive_as_pointers(testing, value):
    echoed = testing.echo(value)
    assert (type(echoed), echoed.value) == (ctypes.c_void_p, 2**63 + 1)


def test_an_array_interface_alone_is_opaque(testing):
    thing = type("Thing", (), {"__array_interface__": {}})()
    assert testing.echo(thing) is thing


def test_a_value_that_stands_for_itself_raises(isolated):
    isolated("""
        import pytest
        with pytest.raises(RecursionError):
            testing.echo(type("Loop", (), {"__tvm_ffi_value__": lambda self: self})())
        """)


def test_devices_have_upstreams_other_names():
    names = [str(ffi.Device(name)) for name in ("xpu:1", "mps", "wgpu")]
    assert names == ["oneapi:1", "metal:0", "webgpu:0"]


@pytest.mark.newest
def test_values_keep_their_kind_between_us_and_upstream(isolated):
    isolated("""
        import copy, pickle, numpy as np, tvm_ffi
        theirs = tvm_ffi.get_global_func("testing.echo")
        shape = testing.echo(tvm_ffi.Shape((2, 3)))
        assert (type(shape), shape, type(theirs(shape))) == (ffi.Shape, [2, 3], tvm_ffi.Shape)
        for name in "int8", "float8_e4m3fn", "float32x4":
            ours = ffi.DataType(name)
            assert (type(theirs(ours)), theirs(ours)) == (tvm_ffi.dtype, name)
            for again in testing.echo(theirs(ours)), copy.copy(ours), pickle.loads(pickle.dumps(ours)):
                assert (type(again), again) == (ffi.DataType, name)
        assert testing.echo(tvm_ffi.device("cuda", 1)) == ffi.Device("cuda:1")
        assert testing.echo(tvm_ffi.Array([1])._move()) == [1]

        seen = []
        def look(text, data, tensor, shape):
            seen.append(np.from_dlpack(testing.echo(tensor)).tolist())
        menagerie.lend_views(tvm_ffi.convert(look))
        assert seen == [[[1, 2, 3], [4, 5, 6]]]
        """)
