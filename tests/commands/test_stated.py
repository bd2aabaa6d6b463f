"""All that a C++ source states reaches the calls and the type checkers, with no overlay."""

import enum
import importlib
import inspect
import math
import shutil
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen import ffi
from tests.support import FIXTURES, compile_library, stubgen
from tests.type_checkers import assert_mypy_agrees, assert_pyright_agrees

SOURCE = FIXTURES / "cpp_source" / "stated.cc"
ENTRIES = {"SILU": 0, "RELU": 1, "FAST_GELU": 4, "FAR": 1000}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("stated")
    options = "--lib", compile_library(SOURCE), "--source", SOURCE, "--prefix", "stated"
    done = stubgen("init", "stated", *options, cwd=root)
    assert done.returncode == 0 and "leaves them out" not in done.stdout, done.stdout + done.stderr
    return root


@pytest.fixture(scope="module")
def k(root):
    sys.path.insert(0, str(root))
    try:
        return importlib.import_module("stated")
    finally:
        sys.path.remove(str(root))


def plain(value):
    if isinstance(value, ffi.Map | ffi.Dict):
        return dict(value)
    return list(value) if isinstance(value, ffi.Array | ffi.List | ffi.Shape) else value


def test_the_schema_matches_the_library_and_the_blocks(root):
    done = stubgen("check", "--live", cwd=root)
    assert done.returncode == 0, done.stdout + done.stderr


def test_defaults(k):
    assert [plain(each) for each in k.defaults()] == [
        *(1e-6, 1, [], 131072, "plan", [2, 3], [4], {}, -math.inf, "float16", 200),
        *(["a", "b"], [8, 0, 0], [1, True], [], {}, "", 9),
    ]
    assert inspect.signature(k.defaults).parameters["act"].default is k.Act.RELU
    assert (k.scale(1), k.scale(1, trans=True), k.Plan().act) == (6, -6, k.Act.FAST_GELU)


def test_an_enum_is_one_of_pythons(k):
    assert issubclass(k.Act, enum.IntEnum) and k.Act.__doc__ == "What follows the product."
    assert {entry.name: entry.value for entry in k.Act} == ENTRIES
    assert (k.Layout.COLUMNS, k.Act("relu")) == (200, 1)
    for given_as in (k.Act.RELU, "relu", "RELU", 1, np.int8(1)):
        assert k.same(given_as) is k.Plan(given_as).act is k.Act.RELU
    assert k.same("fast_gelu") is k.Act.FAST_GELU and k.same(k.Act(7)) == 7
    assert k.all(["relu", 0]) == (1, 0) and k.all([4])[0] is k.Act.FAST_GELU and k.all(None) is None
    plan = k.Plan()
    plan.act, plan.acts = "far", ["relu"]
    assert plan.act is k.Act.FAR and plan.acts == (1,) and plan.acts[0] is k.Act.RELU


@pytest.mark.parametrize("wrong", [7, -1, 64, "gelu", "a name of no entry", ""])
def test_what_is_no_entry_is_refused(k, wrong):
    plan = k.Plan()
    for call in (
        k.same,
        k.Plan,
        lambda value: k.all([0, value]),
        lambda value: setattr(plan, "act", value),
        lambda value: setattr(plan, "acts", [value]),
    ):
        with pytest.raises(ValueError, match=r"is Act, which has no entry .*'relu' \(1\)"):
            call(wrong)


@given(st.integers(-70, 140) | st.integers(990, 1010))
def test_only_entries_arrive(k, number):
    if number in ENTRIES.values():
        assert k.same(number) == number
    else:
        with pytest.raises(ValueError, match="'act'"):
            k.same(number)


def test_enums_and_tuples_in_overloads(k):
    assert [k.Plan.pick(each) for each in ("relu", 4, "other")] == [(1, 1), (1, 4), (0, 5)]
    assert type(k.Plan.pick(0)) is tuple
    with pytest.raises(ValueError, match="no entry 7"):
        k.Plan.pick(7)


def test_an_entry_in_the_upper_half_of_a_uint64_comes_back(k):
    assert k.mask("top") is k.Mask.TOP == 2**63


def test_a_device_is_a_default(k):
    assert k.place() == k.place("cuda:1") != k.place("cuda:0")


@pytest.mark.parametrize(
    ("call", "ending"),
    [
        (lambda k: k.Limits("1", "a", []), "Limits.__init__() argument 'rows' must be int, not str"),
        (lambda k: k.Limits(1, dims=[1, None], label=""), "'dims' must be IntsLike, but dims[1] is None"),
        (lambda k: setattr(k.Limits(1, "a", []), "label", 2), "the field 'label' must be str, not int"),
        (lambda k: setattr(k.Limits(1, "a", []), "dims", ["a"]), "Array[int], but dims[0] is str"),
        (lambda k: k.Plan.pick(text=1.5), "\n        argument 'text' must be str, not float"),
        (lambda k: k.total([2**64]), "but items[0] is an int beyond the range of int64"),
        (lambda k: k.defaults(pair=(1,)), "must be tuple[int, bool], not a tuple of length 1"),
        (lambda k: k.place("moon"), "must be DeviceLike, not 'moon'"),
    ],
)  # fmt: skip
def test_a_wrong_value_is_named_in_pythons_words(k, call, ending):
    with pytest.raises(TypeError) as caught:
        call(k)
    assert str(caught.value).endswith(ending)


def test_tuples_are_tuples(k):
    result = k.both(np.ones(2), by=0.5)
    assert type(result) is tuple and type(result[0]) is np.ndarray and result[1] == 0.5
    ((number, (text, items)),) = rows = k.nested([(1, ("a", [2]))])
    assert {type(rows), type(rows[0]), type(rows[0][1]), type(k.Plan().pair)} == {tuple}
    assert (number, text, type(items), k.nested(None)) == (1, "a", ffi.Array, None)


def test_a_deprecated_function_warns_at_its_caller(k):
    with pytest.warns(DeprecationWarning) as caught:
        assert (k.old(x=1), k.Plan().size()) == (1, 1)
    messages = ["old is deprecated: use scale", "Plan.size is deprecated"]
    assert [(str(w.message), w.filename) for w in caught] == [(m, __file__) for m in messages]


def test_a_doc_of_parameters_alone(k):
    assert inspect.getdoc(k.both).strip() == "Args:\n    x: The tensor.\n    by: The number."


def test_numpys_numbers_and_arrays(k):
    frozen = np.frombuffer(np.array([1, 2], "int32").tobytes(), "int32")
    assert k.total(frozen) == k.total(items=np.arange(3)) == k.total(range(3)) == 3
    assert list(k.defaults(shape=np.array([5, 6]))[6]) == [5, 6]
    assert k.twice(np.int8(2), np.float32(0.5)) == 1
    # The array is no tensor here, so it does not decide the kind of the result.
    assert type(k.first(np.ones(2), ffi.from_dlpack(np.ones(1)))) is ffi.Tensor
    for wrong in (np.ones(2), np.ones((2, 2), "int64")):
        with pytest.raises(TypeError):
            k.total(wrong)
    with pytest.raises(OverflowError):
        k.defaults(tile=np.array([2**31, 0, 0]))
    with pytest.raises(TypeError):
        k.twice(np.array(2), 1)


PROGRAM = """
# mypy: enable-error-code="deprecated"
# pyright: reportDeprecated=true
from decimal import Decimal
from fractions import Fraction
from typing import assert_type

import numpy as np
import numpy.typing as npt

import stated as k


def use(floats: npt.NDArray[np.float32], integers: npt.NDArray[np.int64]) -> None:
    same, by = k.both(floats, np.float32(1))
    assert_type(same, npt.NDArray[np.float32])
    assert_type(by, float)
    assert_type(k.same("relu"), k.Act)
    assert_type(k.all([k.Act.RELU, "FAR", 0]), tuple[k.Act, ...] | None)
    assert_type(k.Plan().pair, tuple[int, str])
    k.Plan().act = "relu"
    k.total(integers)
    k.first(integers, floats)
    k.twice(np.int64(1), np.int64(1))
    k.twice(1, Fraction(1, 2))
    k.twice(1, Decimal(1))  # wrong
    k.twice(integers, 1)  # wrong
    k.twice(1, floats)  # wrong
    k.total(floats)  # wrong
    k.same("gelu")  # wrong
    k.defaults(pair=("a", True))  # wrong
    k.old(1)  # wrong
    k.Plan().size()  # wrong
"""


def test_type_checkers_agree_with_the_calls(root):
    (root / "program.py").write_text(PROGRAM)
    assert_mypy_agrees(root, "stated", "program.py")
    assert_pyright_agrees(root, "stated", "program.py")


@pytest.mark.parametrize(
    ("overlay", "expected"),
    [
        ("defaults.eps = 1e-5", "'eps' is 1e-05 here, but 1e-06 in the source"),
        ('params.act.default = "SILU"', "'act' is 0 here, but 1 in the source"),
        ('params.ws.width = "int32"', "the source makes the parameter 'ws' int64, not int32"),
        ('params = { 0.name = "act", 1.name = "eps" }', "'act' is at position 0 here, but at 1"),
        ('params.act.enum = "stated.Layout"', "has the enum stated.Act here, not stated.Layout"),
        ('[enums."stated.Act"]\nentries.RELU = 0', "RELU is 0, but in the source it is 1"),
        ('[enums."stated.Act"]\nentries.GELU = 2', "stated.Act has no entry GELU"),
        ('params.act.enum = "stated.A"\n[enums."stated.A"]\nentries.RELU = 0', "RELU is 0, but"),
    ],
)
def test_an_overlay_contradicts_the_source_only_on_purpose(root, tmp_path, overlay, expected):
    shutil.copytree(root, tmp_path, dirs_exist_ok=True)
    head = "format = 3\n[libraries.stated.exports.defaults]\n"
    (tmp_path / "schemas/stated.toml").write_text(head + overlay)
    done = stubgen("update", cwd=tmp_path)
    assert done.returncode == 2 and "schemas/stated.toml:" in done.stderr
    assert expected in done.stderr and "override = true" in done.stderr
    (tmp_path / "schemas/stated.toml").write_text(f"{head}{overlay}\noverride = true")
    done = stubgen("update", cwd=tmp_path)
    assert done.returncode == 0, done.stderr


def test_an_overlay_that_agrees_gives_its_names_and_gets_the_rest(root, tmp_path):
    shutil.copytree(root, tmp_path, dirs_exist_ok=True)
    (tmp_path / "schemas/stated.toml").write_text("""
        enums."stated.Kind".entries = { Relu = 1 }
        libraries.stated.exports.defaults.defaults = { eps = 1e-6, act = "Relu", scales = [] }
        parameters = [{ where.name = "act", enum = "stated.Kind" }]
    """)
    done = stubgen("update", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    text = (tmp_path / "stated/__init__.py").read_text()
    assert "    SILU = 0\n    Relu = 1\n" in text and "-> Kind:" in text and "Act" not in text
