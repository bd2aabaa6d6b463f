import json

import pytest

from stubgen.schema.model import ANY, Param, Signature, TypeRef
from stubgen.schema.registry.metadata import signature_in, type_in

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
