"""A function with a contract works under JAX's transforms."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from stubgen import ffi

WAYS = pytest.mark.parametrize("way", [lambda function: function, jax.jit], ids=["eager", "jit"])


def ramp(*shape):
    return jnp.arange(1.0, np.prod(shape) + 1).reshape(shape)


def listed(value):
    assert all(isinstance(leaf, jax.Array) for leaf in jax.tree.leaves(value))
    return jax.tree.map(lambda array: array.tolist(), value)


def test_an_array_goes_only_where_it_is_only_read(contracts):
    x = jnp.ones(2)
    for given in x, ffi.from_dlpack(x):
        with pytest.raises(ValueError, match="argument 'x' is read-only or a JAX array"):
            contracts.bare_add_in_place(given, np.ones(2, "float32"))
    assert contracts.total(x) == 2 and listed(contracts.bare_cube(ffi.as_input(x))) == [1, 1]
    assert listed(jnp.from_dlpack(ffi.from_dlpack(x))) == [1, 1]


@WAYS
def test_every_form_gives_new_arrays(contracts, way):
    def function(x):
        return [
            contracts.add(x, None, 2.0),
            contracts.add(x, x, out=jnp.zeros(2)),
            contracts.add_in_place(x, x),
            contracts.cube(x),
            contracts.head(x, 1),
            contracts.halves(x),
            contracts.sum_all([x, x, np.ones(2, "float32")], x),
            contracts.fill_all([x, x[:1]], 5.0),
            contracts.zeros(x, jnp.int16),
            x,
        ]

    expected = [[2, 4], [2, 4], [2, 4], [1, 8], ([1], [0]), ([1], [2]), [3, 5], [[5, 5], [5]]]
    assert listed(way(function)(ramp(2))) == [*expected, [0, 0, 0], [1, 2]]


def test_a_compiled_call_is_a_custom_call(contracts):
    text = jax.jit(lambda x: contracts.add(x, x)).lower(ramp(2)).as_text()
    assert "custom_call @contracts.add" in text and "callback" not in text


@WAYS
def test_vmap_calls_it_for_each_row(contracts, way):
    x = ramp(2, 3)
    assert listed(way(jax.vmap(contracts.add, (1, None)))(x, ramp(2))) == listed(x.T + ramp(2))
    assert listed(way(jax.vmap(contracts.add_in_place))(x, x)) == listed(2 * x)


@WAYS
def test_a_gradient_is_right_or_its_absence_is_an_error(contracts, way):
    assert listed(way(jax.grad(lambda w: (contracts.cube(w) + w).sum()))(ramp(2))) == [4, 13]
    with pytest.raises(RuntimeError, match="add has no gradient"):
        way(jax.grad(lambda w: (contracts.add(w, None) + w).sum()))(ramp(2))


@WAYS
def test_breaches_are_errors(contracts, way):
    with pytest.raises(ValueError, match=r"add: bias must have shape \[dim\] = \[3\] \(from x\)"):
        way(contracts.add)(ramp(2, 3), ramp(2))
    with pytest.raises(BufferError, match="jax_enable_x64"):
        way(lambda x: contracts.zeros(x, "int64"))(ramp(2))
    with pytest.raises(Exception, match="contradicts its contract"):
        way(lambda x: contracts.lie(x, "shape"))(ramp(2)).block_until_ready()


def test_what_cannot_be_compiled_says_why(contracts):
    for function, message in [
        (contracts.bare_cube, "give the function a contract"),
        (contracts.total, "cannot compile total, because it returns something other"),
        (lambda x: contracts.add(x, None, x[0]), "scale must be known when JAX compiles"),
        (lambda x: contracts.zeros(x, "complex64"), "passes no complex arrays"),
        (lambda x: contracts.zeros(x * 1j, "int8"), "passes no complex arrays"),
    ]:
        with pytest.raises(TypeError, match=message):
            jax.jit(function)(ramp(2))
    with pytest.raises(ValueError, match="the shape of the result does not follow"):
        jax.jit(contracts.positives)(ramp(2))


@WAYS
def test_a_backward_takes_an_output_and_leaves_another_out(contracts, way):
    gradient = way(jax.grad(lambda w: contracts.exp(w, [2.0])[0].sum()))(ramp(2))
    np.testing.assert_allclose(gradient, 2 * jnp.exp(2 * ramp(2)), rtol=1e-6)
    with pytest.raises(RuntimeError, match="exp has no gradient through total"):
        way(jax.grad(lambda w: contracts.exp(w, [2.0])[1]))(ramp(2))


def test_a_traced_call_cannot_write_to_numpys_memory(contracts):
    with pytest.raises(TypeError, match="JAX cannot write to x"):
        jax.jit(lambda y: contracts.add_in_place(np.ones(2, "float32"), y))(ramp(2))


@WAYS
def test_a_gradient_at_a_python_number(contracts, way):
    assert way(jax.grad(contracts.cube))(2.0) == 12
