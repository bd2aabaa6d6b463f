"""Global functions and fields as methods, properties and special methods."""

import copy
import inspect
import operator
import pickle

import pytest

from stubgen import ffi
from tests.codegen.helpers import assert_tools_content, assert_type_hints_resolve
from tests.support import stubgen
from tests.type_checkers import assert_pyright_agrees


def test_methods_static_methods_and_properties(alg):
    x = alg.Var("x")
    assert x.minus(2, loc=alg.Loc(7)).loc.serial == 7
    assert (x.minus(2).text, x.length, x.negated.text) == ("x-2", 1, "-x")
    assert (x().text, x(args=[1, x]).text) == ("x/0", "x/2")
    assert alg.Loc.next().serial + 1 == x.loc.next().serial
    assert alg.Loc.next.__doc__ == "A new location."
    assert not hasattr(alg, "OpSub") and alg.OpNeg(x).text == "-x"


def test_operators(alg):
    x, one = alg.Var("x"), alg.Const(1)
    made = [x - 1, 1 - x, one - x, -x, x < 1, 2 > x]
    assert [*map(str, made)] == ["x-1", "1-x", "1-x", "-x", "x<1", "x<2"]
    assert (x - 1).loc.serial < (x - 1).loc.serial
    assert [*inspect.signature(alg.Expr.__sub__).parameters] == ["self", "other"]


def test_a_foreign_operand_gets_its_turn(alg):
    class Other:
        def __rsub__(self, left):
            return "mine"

    x = alg.Var("x")
    assert x - Other() == "mine"
    for left, right in ((x, None), (None, x), (x, "text"), (1.5, x)):
        with pytest.raises(TypeError, match="unsupported operand"):
            left - right
    with pytest.raises(TypeError, match="no remainder"):
        x % 2


def test_conversions_read_a_field(alg):
    seven, zero = alg.Const(7), alg.Const(0)
    assert (int(seven), float(seven), operator.index(seven)) == (7, 7.0, 7)
    assert (bool(seven), bool(zero)) == (True, False)
    with pytest.raises(TypeError, match="neither true nor false; .* `is None`"):
        bool(alg.Var("x"))


def test_a_false_object_is_still_an_object(alg):
    for item in (alg.Const(0), alg.Var("x"), alg.Table()):
        assert ffi.convert([item])[0].same_as(item)
        assert ffi.convert({"key": item}).get("key").same_as(item)
        assert ffi.Function(lambda given: given)(item).same_as(item)
        for twin in (copy.copy(item), copy.deepcopy(item), pickle.loads(pickle.dumps(item))):
            assert type(twin) is type(item) and repr(twin) == repr(item)


def test_equality_and_hashing_agree(alg):
    first, second = alg.Loc(3), alg.Loc(3)
    assert first == second and first != alg.Loc(4) and len({first, second}) == 1
    assert first not in [None, 3, "3", alg.Var("x")]
    x = alg.Var("x")
    assert {x: 1}[x] == 1 and x != alg.Var("x")
    with pytest.raises(TypeError, match="unhashable"):
        hash(alg.Table())


def test_a_container(alg):
    table = alg.Table({"a": 1})
    table["b"] = 2
    assert (table["b"], len(table), sorted(table)) == (2, 2, ["a", "b"])
    assert table.__contains__("a") is True and "c" not in table
    with pytest.raises(KeyError):
        table["c"]
    with pytest.raises(OverflowError):
        table["c"] = 128


def test_a_context_manager_gives_itself_and_swallows_nothing(alg):
    table = alg.Table()
    with pytest.raises(ZeroDivisionError), table as entered:
        assert entered is table and alg.Depth() == 1
        raise ZeroDivisionError
    assert alg.Depth() == 0


PROGRAM = """\
from collections.abc import Iterator
from typing import assert_type

import alg

x = alg.Var(name="x")
assert_type(x - 1, alg.Expr)
assert_type(1 - x, alg.Expr)
assert_type(x < 1, alg.Expr)
assert_type(x([1]).negated.length, int)
assert_type(int(alg.Const(1)) + len(alg.Table()), int)
assert_type(bool(alg.Const(1)), bool)
assert_type(iter(alg.Table()), Iterator[str])
with alg.Table(tags=["t"]) as table:
    assert_type(table["a"], int)
loop = alg.Loop(alg.LoopKind.SERIAL)
assert_type(loop.kind, alg.LoopKind)
assert_type(loop.fallback, alg.LoopKind | None)
loop.kind = 5
alg.IsAbsent(None)
"""


def test_type_checkers_and_linters(algebra_root):
    (algebra_root / "program.py").write_text(PROGRAM)
    mistakes = ['x - "a"', "x - None", "table[1]", "x.length = 2", 'alg.Var("x", None)']
    (algebra_root / "wrong.py").write_text(PROGRAM + "".join(f"{m}  # wrong\n" for m in mistakes))
    assert_tools_content(algebra_root, "alg", "program.py", "wrong.py")
    assert_pyright_agrees(algebra_root, "alg", "program.py")
    assert_type_hints_resolve(algebra_root, "alg")


def test_check_passes_and_list_shows_the_members(algebra_root):
    assert stubgen("check", "--live", cwd=algebra_root).returncode == 0
    listed = stubgen("list", cwd=algebra_root).stdout
    assert "alg/__init__.py:Expr.__sub__, alg/__init__.py:Expr.__rsub__" in listed
    assert "bound as alg/__init__.py:LoopKind; an overlay's enum for integers" in listed
