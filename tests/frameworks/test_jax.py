"""Real JAX as the caller."""

import jax
import jax.numpy as jnp
import pytest

from stubgen import ffi
from tests.support import run_python


def test_results_and_callback_arguments_are_jax_arrays(for_caller):
    x = ffi.as_input(jnp.arange(3.0))
    results = [for_caller.doubled(x), for_caller.double_all({"x": [x]})["x"][0]]
    results.append(
        for_caller.visit(lambda y: ffi.as_input(y) if isinstance(y, jax.Array) else None, x)
    )
    assert [(isinstance(r, jax.Array), r.tolist()) for r in results] == [(True, [0, 2, 4])] * 3


def test_a_result_is_no_copy(kernel_package):
    layer = kernel_package(None).Layer()
    assert layer.forward(ffi.as_input(jnp.ones(4))).unsafe_buffer_pointer() == layer.last.data_ptr()


def test_a_fixed_kind_holds_for_fields(kernel_package):
    layer, ours = kernel_package("jax").Layer(), kernel_package(None).Layer()
    ours.forward(ffi.as_input(jnp.ones(2)))
    assert isinstance(layer.forward(ours.last), jax.Array) and isinstance(layer.last, jax.Array)
    with pytest.raises(TypeError, match=r"an ffi\.Tensor"):
        layer.last + ours.last


def test_a_callback_may_keep_what_it_was_lent(for_caller):
    seen = []
    for value in 1.0, 2.0, 3.0:
        for_caller.lend(seen.append, ffi.as_input(jnp.full(1 << 20, value)))
    assert [array.mean() for array in seen] == [1, 2, 3]


def test_a_result_that_jax_would_cut_short_is_refused(for_caller):
    with pytest.raises(BufferError, match="jax_enable_x64"):
        for_caller.empty_like(ffi.as_input(jnp.ones(2)), "int64")


@pytest.mark.parametrize("dtype", [jnp.bfloat16, jnp.int8, jnp.bool_, jnp.dtype("float8_e4m3fn")])
def test_dtypes_convert(for_caller, dtype):
    assert for_caller.empty_like(ffi.as_input(jnp.ones(2)), dtype).dtype == dtype
    assert ffi.convert(dtype) == jnp.dtype(dtype).name


def test_a_second_library_loads_without_jaxs_warning_about_forks():
    code = """
        import jax, warnings
        from stubgen import ffi
        jax.numpy.ones(2)
        warnings.simplefilter("error")
        ffi.load_library("tvm_ffi:tvm_ffi_testing"), ffi.load_library("tvm_tirx:tvm_runtime")
        """
    assert "fork" not in run_python(code).stderr
