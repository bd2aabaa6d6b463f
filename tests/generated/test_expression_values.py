"""What TIRx expressions compute, in real kernels against NumPy, and what they mean to Python."""

import copy
import operator
import pickle

import numpy as np
import pytest

from stubgen import ffi
from stubgen.generated import compiler, ir, prim, tirx
from tests.support import run_python

INTEGERS = [-7, -1, 0, 1, 2, 3, 4, 100]
WIDE = [-(2**40) - 5, -1, 0, 5, 2**31, 2**32 + 5, 2**33, 2**62]
REALS = [-2.5, -0.0, 0.0, 0.1, 0.3, 1.0, 3.0, 7.7]


def var(dtype="int32", name="x"):
    return ir.Var(name, ir.PrimType(dtype))


def tensor(dtype, length=8):
    return ir.Var("t", tirx.TensorType([length], str(dtype), data_alignment=1))


def run(statement, given, dtype):
    """The result of a loop whose body is made of the index, its input and a function that stores."""
    a, b, i = tensor(given.dtype, len(given)), tensor(dtype, len(given)), var()
    body = statement(i, ir.TensorLoad(a, [i]), lambda value: ir.TensorStore(b, [i], value))
    loop = ir.For(i, 0, len(given), 1, ir.ForKind.DEFAULT, body)
    function = tirx.Function([a, b], loop, ir.MissingType(), ir.DictAttrs({}))
    result = np.zeros(len(given), dtype)
    compiler.compile_module(ir.IRModule({ir.GlobalVar("main"): function})).main(given, result)
    return result


def computed(expression, given, dtype=None):
    return run(lambda i, x, store: store(expression(x)), given, dtype or given.dtype)


def call(name, *args):
    return ir.Call(None, ir.GetOp(f"prim.{name}"), args)


AS_IN_NUMPY = {
    ("int32", *INTEGERS): [
        *("x % 2 == 0", "0 == x % 2", "(x > 0) & (x != 3)", "(x == 1) | (x == 4)", "x * x == x"),
        *("x + x != x", "~(x == x * x)", "(x == -x) == (x > 2)", "(x > 0) ^ True", "-x", "~x"),
        *("abs(x)", "np.int32(3) == x", "np.int32(3) != x", "np.int32(3) - x", "x + True"),
    ],
    ("int64", *WIDE): ["x & 0xFFFFFFFF", "x ^ 2**33", "2**35 | x", "x >> 33", "x == 2**33", "-x"],
    ("int64", 0, 31, 40, 62): ["1 << x"],
    ("uint64", 0, 5, 2**63, 2**64 - 1): ["x & (2**64 - 2)", "x >= 2**63", "x // 2**63"],
    ("uint8", 0, 1, 200, 255): ["x + 100", "~x", "x == 255"],
    ("int8", -128, -1, 0, 127): ["-x", "x & -2"],
    ("float64", *REALS): [
        *("x * 0.1", "0.1 - x", "x / 3", "x == 0.1", "x <= 0.1", "x + (2**40 + 1)", "x * 1e300"),
        *("x * 1e-300", "-x", "abs(x)", "x ** 2", "np.float64(0.1) * x", "x * np.float32(0.1)"),
    ],
    ("float32", *REALS): ["x * 0.1", "x == 0.1", "-x"],
}


@pytest.mark.parametrize(
    ("given", "text"),
    [
        pytest.param(np.array(values, dtype), text, id=f"{dtype}: {text}")
        for (dtype, *values), texts in AS_IN_NUMPY.items()
        for text in texts
    ],
)
def test_an_operator_gives_the_bits_that_numpy_gives(given, text):
    expression = eval(f"lambda x: {text}")
    expected = expression(given)
    got = computed(expression, given, expected.dtype)
    assert got.tolist() == expected.tolist() and got.tobytes() == expected.tobytes()


def test_a_branch_on_equality_is_taken_by_the_kernel():
    given = np.array([5, 1, 2, 9], "int32")
    even = run(lambda i, x, store: ir.If(i % 2 == 0, store(x), None), given, "int32")
    moved = run(lambda i, x, store: ir.If(x != i, store(1), store(2)), given, "int64")
    assert (even.tolist(), moved.tolist()) == ([5, 0, 2, 0], [1, 2, 2, 1])


@pytest.mark.parametrize(
    ("expression", "reference"),
    [
        (lambda x: 0.1, lambda x: 0.1),
        (lambda x: prim.Add(b=0.1, a=x), lambda x: x + 0.1),
        (lambda x: prim.Max(0.1, x), lambda x: np.maximum(0.1, x)),
        (lambda x: prim.Select(x > 1, x, 0.1), lambda x: np.where(x > 1, x, 0.1)),
        (lambda x: prim.Select(x.equal(0.1), 1, x), lambda x: np.where(x == 0.1, 1, x)),
        (lambda x: prim.Cast("float64", 0.1), lambda x: 0.1),
        (lambda x: prim.Cast(ir.PrimType("float64"), 0.1), lambda x: 0.1),
        (lambda x: 0.1**x, lambda x: 0.1**x),
        (lambda x: call("atan2", x, 0.1), lambda x: np.arctan2(x, 0.1)),
        (lambda x: call("hypot", x, 2), lambda x: np.hypot(x, 2)),
        (lambda x: call("if_then_else", x > 1, x, 0.1), lambda x: np.where(x > 1, x, 0.1)),
    ],
)
def test_a_number_in_a_call_is_float64_beside_float64(expression, reference):
    given = np.array(REALS)
    np.testing.assert_allclose(computed(expression, given), reference(given), rtol=1e-14)


def test_numbers_beside_wide_integers_and_vectors():
    masked = computed(lambda x: prim.bitwise_and(x, 0xFFFFFFFF), np.array(WIDE, "int64"))
    assert masked.tolist() == [each & 0xFFFFFFFF for each in WIDE]
    tenths = prim.Broadcast(ir.FloatImm("float64", 0.1), 4)
    assert ffi.structural_equal((var("float64x4") * 0.1).b, tenths)


def test_a_call_with_two_dtypes_is_refused():
    with pytest.raises(TypeError, match="prim.atan2 gives float32 .* is float64; .*`astype`"):
        computed(lambda x: call("atan2", 0.1, x), np.array(REALS), "float32")


@pytest.mark.parametrize(
    ("dtype", "number", "error"),
    [
        ("int32", 2**31, OverflowError),
        ("int64", 2**63, OverflowError),
        ("uint8", 256, OverflowError),
        ("uint32", -1, OverflowError),
        ("int32", 0.5, TypeError),
        ("int64", 2.0, TypeError),
        ("bool", 2, TypeError),
        ("float16", 1e-8, ValueError),
        ("float32", 1e-60, ValueError),
    ],
)
def test_a_number_that_does_not_fit_is_refused(dtype, number, error):
    x = var(dtype)
    operations = [operator.add, operator.and_, operator.lt, operator.eq, prim.Mul, prim.bitwise_or]
    for operation in operations:
        for operands in (x, number), (number, x):
            with pytest.raises(error, match=f"{dtype} cannot hold {number}; convert that operand"):
                operation(*operands)
    with pytest.raises(error, match="cannot hold"):
        ir.TensorStore(tensor(dtype), [0], number)


def test_a_float_that_is_too_large_is_refused():
    with pytest.raises(ValueError, match="exceeds maximum of float16"):
        var("float16") * 1e6


@pytest.mark.parametrize(
    "text",
    [
        *("1 if x % 2 else 2", "x or 5", "not x", "0 < x < 3", "1 if x == 0 else 2", "x in (1, 2)"),
        *("max(x, 0)", "x != 0 and x > 1", "all([load])", "bool(x.equal(x))", "bool(~(x == x))"),
    ],
)
def test_python_cannot_branch_on_what_only_the_kernel_knows(text):
    with pytest.raises(TypeError, match=r"only the kernel will know.*`\(a < x\) & \(x < b\)`"):
        eval(text, {"x": var(), "load": ir.TensorLoad(tensor("int32"), [0])})


def test_constants_and_functions_have_a_truth():
    shape = tensor("int32").ty.shape
    assert shape[0] == 8 and shape[0] != 9 and shape == tensor("int8").ty.shape == [8]
    function = tirx.Function([], ir.Evaluate(0), ir.MissingType(), ir.DictAttrs({}))
    assert all([function, ir.GlobalVar("f"), ir.GetOp("prim.exp"), ir.StringImm("a")])
    assert not ir.StringImm("")


def test_what_has_no_value_never_becomes_a_constant_condition():
    a, b = tensor("int32"), tensor("int32")
    assert a != b and a == ffi.Array([a])[0]
    with pytest.raises(TypeError, match="the elements of a tensor"):
        ir.If(a == b, ir.Evaluate(0))
    with pytest.raises(TypeError, match="int32x4 vs int32x8"):
        prim.Not(var("int32x4") == var("int32x8"))
    with pytest.raises(TypeError, match="cannot be compared with the number 0"):
        operator.eq(a, 0)


def test_expressions_are_keys_and_members():
    x = var()
    items = [x, var(), var("float64"), var("int32x4"), var("int32x8"), var("bool"), var("void")]
    items += [x + 1, x == 1, x != var(), ir.FloatImm("float32", float("nan")), ir.IntImm("int8", 3)]
    items += [ir.FloatImm("float64", 0.5), tensor("int8"), ir.GlobalVar("f"), ir.StringImm("s")]
    numbered = {item: number for number, item in enumerate(items)}
    array, tables = ffi.Array(items), (numbered, ffi.Map(numbered), ffi.Dict(numbered))
    for number, item in enumerate(array):  # other references to the same objects
        assert [table[item] for table in tables] == [number] * 3
        assert items.index(item) == array.index(item) == number and item in array
    assert array == items and tables[1] == numbered and len({*items, *array}) == len(items)
    assert var() not in [*items, None, "x"] and all(var() not in table for table in tables)
    assert ffi.Map({(8, 2): "a", (x, 1): "a", (x, 2): "b"})[x, 2] == "b"


def test_a_comparison_is_an_expression_like_any_other():
    x, y = var(), var(name="y")
    built = x == y
    assert isinstance(built, prim.EQ) and built.a.same_as(x) and str(built) == "x == y"
    assert ffi.structural_equal(built, prim.EQ(x, y)) and not ffi.structural_equal(built, x != y)
    assert ffi.structural_hash(built) == ffi.structural_hash(prim.EQ(x, y))
    for twin in copy.copy(built), copy.deepcopy(built), pickle.loads(pickle.dumps(built)):
        assert ffi.structural_equal(twin, built, map_free_vars=True)


def test_an_expression_of_upstreams_is_an_operand_too():
    code = """
        import tvm_tirx
        from stubgen.generated import ir, prim
        x = ir.Var("x", ir.PrimType("float64"))
        theirs = x.__tvm_ffi_object__()
        assert isinstance(x == theirs, prim.EQ) and x == theirs
        assert prim.Max(theirs, 0.1).b.ty.dtype == "float64"
        """
    run_python(code)
