import json

import pytest

from stubgen.readers.registry.metadata import signature_in, type_in
from stubgen.schema.forms.type_text import parse_type
from stubgen.schema.model import ANY, Param, Signature, TypeRef

INT, SELF = {"type": "int"}, {"type": "a.B"}


def metadata(node):
    return json.dumps({"type_schema": json.dumps(node)})


@pytest.mark.parametrize(
    "dialect",
    [{"args": [INT, SELF, INT]}, {"named_args": {"return": [INT], "params": [SELF, INT]}}],
)
def test_both_dialects(dialect):
    text = metadata({"type": "ffi.Function", **dialect})
    expected = Signature((Param(TypeRef("a.B")), Param(TypeRef("int"))), TypeRef("int"))
    assert signature_in(text) == expected
    assert signature_in(text, has_receiver=True).params == expected.params[1:]


@pytest.mark.parametrize("text", ["", "{}", "[]", '{"type_schema": "{"}', metadata({"args": 1})])
def test_what_states_no_type_is_any(text):
    assert (type_in(text), signature_in(text)) == (ANY, None)


def test_nesting_is_limited():
    node = INT
    for _ in range(33):
        node = {"type": "ffi.Array", "args": [node]}
    with pytest.raises(ValueError, match="limit of 32"):
        type_in(metadata(node))


@pytest.mark.parametrize(
    ("node", "text"),
    [
        ({"type": "std::array", "args": [INT, 2]}, "std::array[int, 2]"),
        ({"type": "std::function", "args": [INT, [SELF, INT]]}, "std::function[int, a.B, int]"),
        ({"type": "std::function", "args": [INT, []]}, "std::function[int]"),
        ({"type": "Private", "fallback": INT}, "int"),
        ({"type": "a.B", "fallback": INT}, "a.B"),
    ],
)
def test_the_rarer_spellings(node, text):
    assert type_in(metadata(node), keys={"a.B"}) == parse_type(text)
