"""Contracts in overlays: what they mean, and that a wrong one is an error at its line."""

import contextlib
import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen.problems import StubgenError
from stubgen.schema.catalog import load_catalog
from stubgen.schema.contracts import meaning, notation
from stubgen.schema.forms.json_writer import schema_text
from stubgen.schema.model import Schema

TENSOR = "DLTensor*"
READING = "[[parameters]]", "where.of = 'k.*'", "access = 'in'"
DUMP = {
    "format": 2,
    "functions": {
        "k.f": {
            "params": [f"out: {TENSOR}", f"x: {TENSOR}", "n: int", "eps: float"],
            "returns": "None",
        },
        "k.g": {
            "params": [f"grad: {TENSOR}", f"x: {TENSOR}", "n: int", "eps: float"],
            "returns": "ffi.Tensor",
        },
    },
}


def catalog(folder, *lines, dump=DUMP):
    (folder / "k.json").write_text(json.dumps(dump))
    (folder / "k.toml").write_text("\n".join(['[functions."k.f"]', *lines]))
    return load_catalog(folder)


def described(name, access, text):
    return f"params.{name} = {{ access = {access!r}, tensor = {text!r} }}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("flaot32[n]", "'flaot32' is no dtype; did you mean 'float32'?"),
        ("float32", "'[' should stand in place of its end"),
        ("float32[n", "',' or ']' should stand in place of its end"),
        ("float32[n, ...]", "'...' stands for leading dimensions"),
        ("float32[n / 2]", "'/' gives no whole number; write '//'"),
        ("float32[n // 0]", "it divides by zero"),
        ("float32[-1]", "a number or a name should stand in place of '-'"),
        ("float32[__import__('os')]", "in place of '('"),
        ("float32[n] gpu", "'gpu' cannot follow the dimensions"),
        ("float32[n], int8[n]", "it describes 2 tensors, not 1"),
        ("y.dtype[n]", "'y' is no other tensor of this function"),
        ("x.dtype[n]", "'x' is no other tensor of this function"),
        ("float32[n] aliases(n)", "'n' is no other tensor of this function"),
        ("float32[eps]", "the dimension 'eps' is a parameter that is no integer"),
        ("float32[a * b]", "nothing gives the value of 'a'"),
        ("float32[a // 2]", "nothing gives the value of 'a'"),
        (f"float32[{'(' * 2000}]", "it is too long"),
    ],
)
def test_a_wrong_description_is_an_error_at_its_line(tmp_path, text, cause):
    with pytest.raises(StubgenError) as raised:
        catalog(tmp_path, "", described("x", "in", text))
    [problem] = raised.value.problems
    assert (problem.path.name, problem.line) == ("k.toml", 3) and cause in str(problem)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["params.n.access = 'in'"], "'n' is int, so it has no access"),
        (["params.n.tensor = 'int8[1]'"], "its type is int"),
        (["params.x.access = 'read'"], "use in or out or inout"),
        (["returns.tensor = 'int8[1]'"], "its type is None"),
        (
            [described("x", "in", "out.dtype[n]"), described("out", "out", "x.dtype[n]")],
            "each other",
        ),
        (["backward = 'k.h'"], "there is no function 'k.h' here"),
        (["backward = 'g'"], "the forward does not say whether out is read or written"),
    ],
)
def test_a_contract_has_to_suit_its_function(tmp_path, lines, cause):
    with pytest.raises(StubgenError, match=cause) as raised:
        catalog(tmp_path, *lines)
    assert (raised.value.problems[0].path.name, raised.value.problems[0].line) < ("k.toml", 4)


@pytest.mark.parametrize(
    ("names", "taken"),
    [
        ("grad x n eps", (~0, 1, 2, 3)),
        ("g input count small", (~0, 1, 2, 3)),
        ("x grad n eps", (1, ~0, 2, 3)),
        ("grad out n eps", (~0, 0, 2, 3)),
        ("grad x eps n", "its eps is int, not float"),
        ("out x n eps", "it has to take at least one gradient"),
        ("grad y eps n", "and each only once"),
    ],
)
def test_a_backward_is_matched_by_position_or_by_name(tmp_path, names, taken):
    params = [
        f"{n}: {t}" for n, t in zip(names.split(), [TENSOR, TENSOR, "int", "float"], strict=True)
    ]
    dump = copy.deepcopy(DUMP)
    dump["functions"]["k.g"]["params"] = params
    lines = "backward = 'k.g'", "params.out.access = 'out'", *READING
    if isinstance(taken, str):
        with pytest.raises(StubgenError, match=f"k.toml:2: k.g is no backward of k.f: .*{taken}"):
            catalog(tmp_path, *lines, dump=dump)
    else:
        assert (
            catalog(tmp_path, *lines, dump=dump).functions["k.f"].signature.backward_takes == taken
        )


@pytest.mark.parametrize(
    ("gradients", "is_sound"),
    [("da db", True), ("left right", True), ("db da", False), ("first grad_a", False)],
)
def test_gradients_may_not_be_named_against_their_order(tmp_path, gradients, is_sound):
    def function(written, read):
        uses = [(name, "out") for name in written.split()] + [(n, "in") for n in read.split()]
        params = [{"name": n, "type": TENSOR, "access": a, "tensor": "float32[n]"} for n, a in uses]
        return {"params": params, "returns": "None"}

    functions = {"k.f": function("y", "a b"), "k.g": function(gradients, "dy a b")}
    refused = pytest.raises(StubgenError, match="stands where the gradient of [ab] belongs")
    with contextlib.nullcontext() if is_sound else refused:
        found = catalog(tmp_path, "backward = 'k.g'", dump={"format": 3, "functions": functions})
        assert found.functions["k.f"].signature.backward_takes == (~0, 1, 2)


def test_a_backward_gives_a_gradient_for_each_floating_input(tmp_path):
    with pytest.raises(StubgenError, match="it gives 1 gradients, not 2"):
        catalog(tmp_path, "backward = 'k.g'", "params.out.access = 'inout'", *READING)


@pytest.mark.parametrize(
    ("out", "x", "is_allocated"),
    [
        ("x.dtype[..., d]", "any[..., 2 * d + n]", True),
        ("int8[n // 2, 3]", "any[*]", True),
        ("int8|int16[d]", "any[d]", False),
        ("int8[d]", "any[e]", False),
        ("int8[...]", "any[*]", False),
        ("int8[_]", "any[d]", False),
    ],
)
def test_an_output_is_allocated_if_it_is_fixed(tmp_path, out, x, is_allocated):
    found = catalog(tmp_path, described("out", "out", out), described("x", "in", x))
    assert meaning.allocated(found.functions["k.f"].signature.params) == [0] * is_allocated


def test_a_dumps_contract_is_kept_and_follows_an_overlays_names(tmp_path):
    lines = (
        described("out", "out", "x.dtype[n]"),
        '[functions."k.g"]',
        "returns.tensor = 'x.dtype[n]'",
    )
    functions = catalog(tmp_path, *lines).functions
    dump = json.loads(
        schema_text(Schema({}, {}, {n: functions[n] for n in ("k.f", "k.g")}), tmp_path)
    )
    renamed = catalog(tmp_path, "params = ['y', 'values', 'count', 'eps']", dump=dump).functions
    assert renamed["k.f"].signature.params[0].tensor == "values.dtype[count]"
    assert renamed["k.g"].signature == functions["k.g"].signature


def test_an_overlay_contradicts_a_dumps_contract_only_on_purpose(tmp_path):
    x = {"name": "x", "type": TENSOR, "access": "in", "tensor": "int8[n]"}
    dump = {"format": 3, "functions": {"k.f": {"params": [x], "returns": "None"}}}
    catalog(tmp_path, described("x", "in", "int8[ n ]"), dump=dump)
    for line in described("x", "out", "int8[n]"), described("x", "in", "int16[n]"):
        with pytest.raises(StubgenError, match="the source gives the parameter 'x' the"):
            catalog(tmp_path, line, dump=dump)
    changed = catalog(tmp_path, line, "override = true", dump=dump)
    assert changed.functions["k.f"].signature.params[0].tensor == "int16[n]"


WORDS = [
    "float32",
    "any",
    "x",
    ".dtype",
    "[",
    "]",
    "(",
    ")",
    ",",
    "|",
    "...",
    "*",
    "//",
    "+",
    "-",
    "_",
    "0",
    "7",
    "n",
    "cpu",
    "strided",
    "aliases",
    "é",
]


@given(st.lists(st.sampled_from(WORDS)).map(" ".join), st.text())
def test_any_text_is_read_or_refused(words, text):
    for each in words, f"int8[{words}]", text:
        with contextlib.suppress(notation.NotationError):
            found = notation.parse(each)
            assert notation.parse(", ".join(map(str, found))) == found
