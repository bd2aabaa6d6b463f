"""Functions with a contract, called with NumPy."""

import inspect
import pickle
import re
import sys

import numpy as np
import pytest

from stubgen import ffi
from tests.support import run_python


def ones(*shape, dtype="float32"):
    return np.ones(shape, dtype)


def frozen(array):
    array.flags.writeable = False
    return array


def test_an_output_is_allocated_or_filled(contracts):
    x, out = ones(2, 3), ones(2, 3)
    made = contracts.add(x, ones(3), scale=2)
    assert type(made) is np.ndarray and made.tolist() == [[3] * 3] * 2
    assert contracts.add(x, None, 5, out=out) is out and out.tolist() == [[5] * 3] * 2
    with pytest.raises(TypeError, match="positional"):
        contracts.add(x, None, 5, out)


def test_an_output_is_of_the_callers_kind(contracts):
    made = contracts.add(ffi.from_dlpack(ones(2)), ones(2))
    assert type(made) is ffi.Tensor and np.from_dlpack(made).tolist() == [2, 2]
    assert np.from_dlpack(contracts.iota(3)).tolist() == [0, 1, 2]
    assert contracts.zeros(ones(2), "int16").dtype == np.int16
    assert contracts.zeros(ones(2), np.float64).tolist() == [0, 0, 0]


def test_several_outputs_and_results_come_as_a_tuple(contracts):
    x, given = np.arange(4, dtype="float32"), ones(2, dtype="int32")
    values, indices = contracts.head(x, 2, indices=given)
    assert values.tolist() == [0, 1] and indices is given and given.tolist() == [0, 1]
    halves = contracts.halves(x)
    assert type(halves) is tuple and [each.tolist() for each in halves] == [[0, 1], [2, 3]]
    assert contracts.positives(x).tolist() == [1, 2, 3]


def test_lists_are_checked_item_by_item(contracts):
    xs = [ones(2), ones(3)]
    contracts.fill_all(xs, 7)
    assert [x.tolist() for x in xs] == [[7] * 2, [7] * 3]
    assert contracts.sum_all([ones(2)] * 200, ones(2)).tolist() == [200, 200]
    assert np.from_dlpack(contracts.sum_all(ffi.convert([ones(2)]), ones(2))).tolist() == [1, 1]
    assert contracts.sum_all([], ones(2)).tolist() == [0, 0]


X = ones(4, 6)
REFUSALS = [
    ("add", (ones(2, 3), ones(2)), "bias must have shape [dim] = [3] (from x), not [2]"),
    ("add", (ones(2, 3), ones(1, 3)), "bias must have shape [dim] = [3] (from x), not [1, 3]"),
    ("add", (ones(), None), "x must have shape [..., dim], not []"),
    ("add", (ones(2, dtype="int8"), None), TypeError("x must have dtype float32, not int8")),
    ("add", (ones(2), np.ones(2)), TypeError("bias must have dtype float32 (from x), not float64")),
    ("add", ([1.0], None), TypeError("x must be a tensor, not list")),
    ("add", (None, None), TypeError("x must be a tensor, not None")),
    ("add", (X.T, None), "x must be contiguous, but has shape [6, 4] and strides [1, 6]"),
    ("halves", (ones(5),), "x must have shape [2 * n], not [5]"),
    ("head", (ones(5), -1), "values cannot have the shape [k] = [-1] (from k)"),
    ("head", (ones(5), 1.0), TypeError("k must be an int, not float")),
    ("sum_all", ([ones(2), ones(3)], ones(2)), "xs[1] must have shape [n] = [2] (from xs[0])"),
    ("sum_all", (ones(2), ones(2)), TypeError("xs must be a list of tensors, not ndarray")),
    ("fill_all", ([X[0], X[1], X[0, 2:]], 1), "xs[0] is written to and overlaps xs[2]"),
    ("add_in_place", (X, X), "x is written to and overlaps y"),
    ("add_in_place", (frozen(ones(2)), ones(2)), "x is written to, but is read-only"),
    ("add_in_place", (ffi.as_input(ones(2)), ones(2)), "x is written to, so it cannot be given"),
    ("negate", (X[:, ::2], ones(4, 1)), "q must be contiguous in its last dimension"),
    ("negate", (X[:, :4], X[:, 3:]), "q is written to and overlaps k"),
    ("on_gpu", (ones(1), ones(1), ones(1)), "x must be on cuda, not cpu:0"),
    ("lie", (ones(2), "shape"), "the result must have shape [n] = [2] (from x), not [3]; the f"),
    ("lie", (ones(2), "dtype"), TypeError("the result must have dtype float32, not int32")),
    ("lie", (ones(2), "alias"), "the result must be new memory, but overlaps x"),
]


@pytest.mark.parametrize(("name", "arguments", "error"), REFUSALS)
def test_a_breach_names_the_function_and_the_parameter(contracts, name, arguments, error):
    error = error if isinstance(error, Exception) else ValueError(error)
    with pytest.raises(type(error), match="^" + re.escape(f"{name}: {error}")):
        getattr(contracts, name)(*arguments)
    assert (X == 1).all()


def test_a_given_output_is_checked(contracts):
    x = ones(2, 3)
    with pytest.raises(ValueError, match=re.escape("[..., dim] = [2, 3] (from x), not [3, 3]")):
        contracts.add(x, None, out=ones(3, 3))
    assert contracts.add(x, None, 2, out=x) is x and (x == 2).all()
    flat = ones(7)
    with pytest.raises(ValueError, match="overlaps x, but must be x itself or apart from it"):
        contracts.add(flat[:6], None, out=flat[1:])


def test_slices_that_take_turns_do_not_overlap(contracts):
    fused = ones(2, 5)
    contracts.negate(fused[:, :2], fused[:, 2::2])
    assert fused.tolist() == [[-1, -1, -1, 1, -1]] * 2
    repeated = np.lib.stride_tricks.as_strided(ones(1), (2, 3), (0, 0))
    with pytest.raises(ValueError, match="k is written to, but its elements may share memory"):
        contracts.negate(ones(2, 1), repeated)


def test_other_checks_still_hold(contracts):
    with pytest.raises(OverflowError, match="'n' is int32"):
        contracts.iota(2**32 + 1)
    with pytest.warns(DeprecationWarning, match="shift is deprecated: use add") as warned:
        assert contracts.shift(ones(2), np.arange(2), "minus").tolist() == [1, 0]
    assert [each.filename for each in warned] == [__file__]


def test_a_constructor_and_a_method_have_contracts(contracts):
    holder = contracts.Holder(frozen(ones(2)))
    assert holder.read(frozen(ones(3))) == 3
    with pytest.raises(ValueError, match=r"Holder.__init__: kept must have shape \[n\], not"):
        contracts.Holder(ones(2, 2))


def test_a_wrapper_shows_its_contract(contracts):
    assert list(inspect.signature(contracts.add).parameters) == ["x", "bias", "scale", "out"]
    assert "x: 'ffi.InOut[ffi.TensorLike]'" in str(inspect.signature(contracts.add_in_place))
    assert "x: ``float32[..., dim] cpu``" in contracts.add.__doc__
    assert "x: The rows.\n" in contracts.add.__doc__
    assert "scale: A `float32` would do." in contracts.add.__doc__
    assert pickle.loads(pickle.dumps(contracts.add)) is contracts.add


def test_calls_keep_nothing(contracts):
    x, out = ones(3), ones(3)
    before = sys.getrefcount(x), sys.getrefcount(out)
    for _ in range(20):
        contracts.add(x, x, out=out), contracts.halves(ones(2)), contracts.head(x, 1)
        with pytest.raises(ValueError):
            contracts.add(x, ones(2), out=out)
    made = contracts.add(x, None)
    assert (sys.getrefcount(x), sys.getrefcount(out)) == before
    assert sys.getrefcount(made) == sys.getrefcount(x)


def test_importing_bindings_imports_no_framework(contracts):
    code = "import contracts, sys; assert not {'torch', 'jax', 'numpy'} & sys.modules.keys()"
    run_python(code, env={"PYTHONPATH": contracts.__path__[0] + "/.."})
