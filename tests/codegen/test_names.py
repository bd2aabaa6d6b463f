import ast
import inspect
import keyword

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen.codegen import identifiers, literals

TRICKY = st.lists(
    st.sampled_from(['"', '"""', "\\", "\n", " ", "\r", "\0", "{", "# tvm-ffi-stubgen(end)"])
    | st.text(max_size=3)
).map("".join)


@pytest.mark.parametrize(
    ("native", "python"),
    [
        ("CamelCase", "CamelCase"),
        ("from", "from_"),
        ("None", "None_"),
        ("match", "match"),
        ("x86-64", "x86_64"),
        ("2d", "_2d"),
        ("", "_"),
        ("__secret", "__secret"),
        ("__init__", "__init___"),
        ("größe", "größe"),
        ("ﬁ", "fi"),
    ],
)
def test_the_native_spelling_is_kept_where_python_allows(native, python):
    assert identifiers.identifier(native) == python


def test_a_name_that_needs_no_change_goes_first():
    assert identifiers.claim_all(["from", "from_", "a-b", "a_b"], set()) == [
        "from__",
        "from_",
        "a_b_",
        "a_b",
    ]


@given(st.lists(st.text(max_size=4) | st.sampled_from(["if", "if_", "_", "__a_", "__a__"])))
def test_claimed_names_are_distinct_and_parse_as_themselves(wanted):
    chosen = identifiers.claim_all(wanted, {"taken"})
    assert len({*chosen, "taken"}) == len(wanted) + 1
    for name in chosen:
        assert not keyword.iskeyword(name) and not identifiers.is_special(name, "__")
        assert ast.parse(name, mode="eval").body.id == name


@given(TRICKY)
def test_text_stays_text(text):
    assert ast.literal_eval(literals.string(text)) == text
    doc = literals.docstring(text)
    assert (inspect.cleandoc(ast.literal_eval(doc)) if doc else "").split() == text.split()
    assert "# tvm-ffi-stubgen" not in doc


@given(st.none() | st.booleans() | st.integers() | st.floats())
def test_values_come_back(value):
    assert repr(eval(literals.value(value))) == repr(value)
