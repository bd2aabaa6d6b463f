import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen.schema.forms.type_text import MAX_NESTING, format_type, parse_type
from stubgen.schema.model import TypeRef

names = st.text() | st.text("a :[],'*<>\n")
types = st.recursive(
    st.builds(TypeRef, names, st.just(())),
    lambda inner: st.builds(TypeRef, names, st.lists(inner, max_size=3).map(tuple)),
    max_leaves=8,
)


@given(types)
def test_any_registry_name_round_trips(type_ref):
    assert parse_type(format_type(type_ref)) == type_ref


@given(st.text("ab :[],'"))
def test_any_text_is_read_or_refused(text):
    try:
        parsed = parse_type(text)
    except ValueError:
        return
    assert parse_type(format_type(parsed)) == parsed


@pytest.mark.parametrize("name", ["void*", "const char*", "std::string", "x86-64", "T<int>"])
def test_ordinary_names_need_no_quotes(name):
    assert format_type(TypeRef("ffi.Array", (TypeRef(name),))) == f"ffi.Array[{name}]"


def test_spacing_is_free():
    assert parse_type(" Map [ a,b ] ") == TypeRef("Map", (TypeRef("a"), TypeRef("b")))


@pytest.mark.parametrize("text", ["", "a[", "a[]", "a[b", "a]", "a[b,]", "a, b", "'a", "a: b"])
def test_malformed_text_is_refused(text):
    with pytest.raises(ValueError, match="missing|follows"):
        parse_type(text)


def test_nesting_is_limited():
    assert parse_type("a[" * MAX_NESTING + "b" + "]" * MAX_NESTING).name == "a"
    with pytest.raises(ValueError, match="limit of 32"):
        parse_type("a[" * 100_000)
