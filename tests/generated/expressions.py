"""What a first program does with the IR. It is run on both engines, and checked by mypy."""

from typing import assert_type

import pytest

from stubgen import ffi
from stubgen.generated import ir, prim, runtime, sym, target, tirx, transform

x = ir.Var("x", ir.PrimType("int32"))

added = prim.Add(a=x, b=1)
assert added.a == x and isinstance(added.loc, ir.UnknownLoc)
assert ffi.structural_equal(assert_type(x + 1, ir.Expr), added)
assert ffi.structural_equal(1 - x, prim.Sub(1, x))
with pytest.raises(TypeError, match="unsupported operand"):
    x + object()  # type: ignore[operator]

seven, two = ir.IntImm("int32", 7), ir.IntImm("int32", 2)
folded = [seven + 2, seven - 2, 9 - two, seven * 2, seven // 2, 7 // two, seven % 2, 7 % two]
folded += [seven & 2, seven | 8, seven ^ 2, 7 << two, seven >> 2, prim.left_shift(7, 2)]
folded += [seven < 2, seven <= 7, seven > 2, seven >= 8, seven.equal(7), seven.not_equal(7)]
expected = [9, 5, 7, 14, 3, 3, 1, 1, 2, 15, 5, 28, 1, 28, 0, 1, 1, 0, 1, 0]
assert [int(each) for each in folded if isinstance(each, ir.IntImm)] == expected
assert ffi.structural_equal(assert_type((x == 1) | (x != 2), ir.Expr), x.equal(1) | x.not_equal(2))
for dividend, divisor in (seven, 2), (1, x), (x, x):
    with pytest.raises(TypeError, match="on int32 would drop the fraction; write `//`"):
        dividend / divisor
assert str(seven.astype("float32") / 2) == str(ir.FloatImm("float32", 3.5))
assert ffi.structural_equal(abs(-x) + ~x, prim.abs(x * -1) + prim.BitwiseNot(x))
with pytest.raises(TypeError, match="argument"):
    prim.bitwise_and(x)
for condition in x < 1, x.equal(1), (0 < x) & (x < 9), prim.Not(x < 1), prim.Or(x < 1, x > 1):
    with pytest.raises(TypeError):
        bool(condition)
with pytest.raises(TypeError, match="None"):
    ir.EnvFuncCall()

assert int(seven) == 7 and range(9)[seven] == 7 and float(ir.FloatImm("float32", 0.5)) == 0.5
assert not bool(ir.IntImm("bool", 0, ir.UnknownLoc())) and bool(ir.IntImm("bool", 1))
assert not ir.FloatImm("float32", 0) and isinstance(x.astype("float32"), prim.Cast)
# A constant is still an object wherever one is passed or kept, also a false one.
zero = ir.IntImm("int64", 0)
assert ffi.Array([zero])[0] == zero and ffi.Map({zero: "a", 0: "b"})[zero] == "a"
assert ffi.structural_map(added, (ir.IntImm, lambda _: ir.IntImm("int32", 0))).b.value == 0

loop = ir.For(x, 0, 4, 1, ir.ForKind.UNROLLED, ir.Evaluate(x + 0 * x))
assert assert_type(loop.kind, ir.ForKind) is ir.ForKind.UNROLLED
assert ir.For(x, 0, 4, 1, 1, loop.body).kind is ir.ForKind.PARALLEL

function = tirx.Function([], loop, ir.MissingType(), ir.DictAttrs({}))
module = ir.IRModule({ir.GlobalVar("main"): function})
assert assert_type(module["main"], ir.BaseFunc) == function
assert "main" in module and "other" not in module

with transform.PassContext(opt_level=3) as context:
    assert transform.PassContext.current() == context and context.opt_level == 3
    unrolled = assert_type(tirx.transform.UnrollLoop()(module), ir.IRModule)
assert transform.PassContext.current().opt_level == 2
assert "for " in str(module) and "for " not in str(unrolled)
with pytest.raises(KeyError), transform.PassContext(opt_level=0):
    raise KeyError
assert transform.PassContext.current().opt_level == 2

with target.Target("llvm") as cpu:
    assert target.TargetCurrent() == cpu
assert runtime.enabled("llvm")
assert sym.AnalyzerSimplify(sym.Analyzer(), expr=x + 1 - 1) == x
