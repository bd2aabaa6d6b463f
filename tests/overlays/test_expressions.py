"""The keys for an IR's expressions, on a small library with the overlay that the manual shows."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stubgen.schema.model import WIDTHS
from tests.codegen.helpers import assert_tools_content
from tests.support import ROOT, compile_library, import_from, init_package
from tests.test_docs import examples
from tests.type_checkers import assert_pyright_agrees

STATIC = '\ntimes = { function = "terms.OpMul", static = true }\n'


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("terms")
    (root / "schemas").mkdir()
    [overlay] = [text for text in examples(ROOT / "docs/overlays.md", "toml") if "terms." in text]
    (root / "schemas/terms.toml").write_text(overlay + STATIC)
    init_package(root, "terms", compile_library("terms.cc"), prefix="terms")
    return root


@pytest.fixture(scope="module")
def terms(root):
    return import_from(root, "terms")


def test_a_number_takes_its_neighbours_dtype(terms):
    x, n = terms.Var("x", "float64"), terms.Var("n", "int8")
    assert (x * 2).text == terms.Term.times(x, 2).text == "x*float64:2.000000"
    assert (-n).text == "n*int8:-1"
    assert terms.OpChoose(x, 3, n).text == "x?int8:3 else n"
    assert terms.OpMul(1, 2).text == "float32:1.000000*float32:2.000000"


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.sampled_from(WIDTHS[:-1]), st.sampled_from([0, 7, 8, 15, 16, 31, 32, 63]), st.data())
def test_an_integer_arrives_whole_or_is_refused(terms, dtype, power, data):
    number = data.draw(st.sampled_from([1, -1])) * 2**power + data.draw(st.integers(-1, 1))
    bits, x = int(dtype.partition("int")[2]), terms.Var("x", dtype)
    if number in (range(2**bits) if dtype[0] == "u" else range(-(2**bits) // 2, 2**bits // 2)):
        assert (x * number).text == f"x*{dtype}:{number}"
    else:
        with pytest.raises(OverflowError, match=f"{dtype} cannot hold {number}.* terms.Integer"):
            x * number


def test_equality_builds_an_expression_and_keeps_its_meaning_in_python(terms):
    x, twin, y = (terms.Var(name, "int8") for name in "xxy")  # records, which are equal by value
    assert [(x == y).text, (1 != x).text] == ["x==y", "x!=int8:1"]
    assert {x: 1, y: 2}[twin] == 1 and [None, y, x].index(twin) == 2
    assert [*map(bool, (x == twin, x != twin, x == y, x != y))] == [True, False, False, True]
    with pytest.raises(TypeError, match=r"neither true nor false; write `terms.OpChoose\("):
        bool(x == 1)


def test_type_checkers_and_linters(root):
    program = """\
from typing import assert_type

import terms

x = terms.Var("x", "int8")
assert_type(-x == x * 2, terms.Term)
assert_type(terms.OpChoose(x != 1, x, 0), terms.Term)
assert_type({x: 1}[x], int)
"""
    (root / "program.py").write_text(program)
    assert_tools_content(root, "terms", "program.py")
    assert_pyright_agrees(root, "terms", "program.py")
