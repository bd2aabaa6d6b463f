"""PTX and cubins, and the bytes of arguments. No driver is involved."""

import ctypes
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen.loaders.cuda.arguments import pack
from stubgen.loaders.cuda.images import Parameter, checked_cubin, checked_ptx, declared_parameters
from tests.loaders.cuda.double import EXAMPLE, KERNELS


@pytest.mark.parametrize("architecture", ["sm_75", "sm_90"])
def test_the_ptx_of_the_tests_and_the_example_assembles(assemble, architecture, tmp_path):
    (tmp_path / "example.ptx").write_text(runpy.run_path(str(EXAMPLE))["PTX"])
    for ptx, name in ((tmp_path / "example.ptx", b"vector_add"), (KERNELS, b"scalars")):
        assert name in checked_cubin(assemble(ptx, architecture).read_bytes())


def test_every_cut_of_a_cubin_is_refused(cubin):
    image = cubin.read_bytes()
    for length in range(len(image)):
        with pytest.raises(ValueError, match="cut short|not a cubin"):
            checked_cubin(image[:length])


def test_images_of_the_wrong_kind():
    program = Path(sys.executable).read_bytes()
    for image in (b"", program, KERNELS.read_bytes()):
        with pytest.raises(ValueError, match="not a cubin"):
            checked_cubin(image)
    for image in ("", "kernels.ptx", program, ".version 7.0\0hidden"):
        with pytest.raises(ValueError, match="not PTX"):
            checked_ptx(image)
    for checked in (checked_ptx, checked_cubin):
        with pytest.raises(TypeError, match="for a file use"):
            checked(KERNELS)


def test_declared_parameters():
    integers = [Parameter(size, "integer") for size in (1, 2, 4, 8)]
    floats = [Parameter(4, "float"), Parameter(8, "float")]
    assert declared_parameters(KERNELS.read_bytes()) == {
        "empty": (),
        "scalars": (*integers, *floats, Parameter(4), Parameter(16)),
    }
    ptx = b'.file 1 "a//b" .entry _Z1$ {} .entry v(.param .v2 .u32 a) .entry t(.param .texref a)'
    assert declared_parameters(ptx) == {"_Z1$": ()}


@given(st.lists(st.sampled_from([*'(),[]"\n 8a', ".entry k", ".param .u32 ", "/*", "*/", "//"])))
def test_any_text_gives_parameters_with_a_size(words):
    for parameters in declared_parameters("".join(words).encode()).values():
        assert all(parameter.size > 0 for parameter in parameters)


@given(st.integers(-(2**65), 2**65) | st.integers(-300, 300), st.sampled_from([1, 2, 4, 8]))
def test_an_integer_arrives_whole_or_raises(value, size):
    if np.iinfo(f"i{size}").min <= value <= np.iinfo(f"u{size}").max:
        content = pack(value, Parameter(size, "integer"))
        assert np.frombuffer(content, f"{'i' if value < 0 else 'u'}{size}").tolist() == [value]
    else:
        with pytest.raises(OverflowError):
            pack(value, Parameter(size, "integer"))


@pytest.mark.parametrize("size", [2, 4, 8])
def test_numbers_take_the_width_of_a_float_parameter(size):
    for value in (3, 0.1, float("inf")):
        assert pack(value, Parameter(size, "float")) == np.array(value, f"f{size}").tobytes()
    with pytest.raises(OverflowError):
        pack(2 ** (128 * size), Parameter(size, "float"))


@pytest.mark.parametrize(
    ("value", "parameter"),
    [
        (1.0, Parameter(4, "integer")),
        (np.int64(1), Parameter(4, "integer")),
        (np.float64(1), Parameter(4, "float")),
        (np.int32(1), Parameter(4, "float")),
        (ctypes.c_float(1), Parameter(4, "integer")),
        (ctypes.c_int(1), Parameter(8)),
        (1, Parameter(8)),
        (1.0, Parameter(8)),
        (None, Parameter(4, "integer")),
        (b"short", Parameter(16)),
        ("text", Parameter(8, "integer")),
        (ctypes.c_char_p(b"host memory"), Parameter(8, "integer")),
        (ctypes.pointer(ctypes.c_int()), Parameter(8, "integer")),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_of_another_width_or_kind_is_refused(value, parameter):
    with pytest.raises(TypeError):
        pack(value, parameter)
