"""The JSON form of a C header's schema."""

import copy
import json
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stubgen.problems import StubgenError
from stubgen.readers.c.header import read_headers
from stubgen.schema.c import json_form as c_json
from stubgen.schema.forms.data_file import DataFile
from tests.codegen.helpers import c_module
from tests.schema.test_json_form import PUBLISHED
from tests.support import FIXTURES


@pytest.fixture(scope="module")
def header():
    return read_headers([FIXTURES / "c_headers" / "everything.h"])


def test_round_trip(header):
    # The repr also tells apart two kinds of tuple with equal contents.
    assert repr(c_json.read_header(DataFile(Path("x.json"), c_json.header_text(header)))) == repr(
        header
    )


def test_the_published_schema_covers_headers(header):
    jsonschema.validate(c_json.to_json(header), PUBLISHED["dump"])
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(c_json.to_json(header) | {"functions": [7]}, PUBLISHED["dump"])


def record(name, member_type):
    member = {"member": "a", "type": member_type, "offset": 0, "size": 8}
    return {"record": name, "size": 8, "alignment": 8, "members": [member]}


def nested(depth):
    return {"pointer": nested(depth - 1)} if depth else "int"


@pytest.mark.parametrize(
    ("declaration", "message"),
    [
        ({"constant": "a = 1; b", "value": 1}, "is 'a = 1; b', not a C name"),
        ({"constant": "A", "value": "1"}, "value is '1', not an integer"),
        ({"constant": "A"}, "has no 'value'"),
        ({"constant": "A", "value": 1, "valeu": 2}, "unknown key 'valeu' .* did you mean 'value'"),
        ({"constant": "ONE", "value": 2}, "ONE is declared twice"),
        ({"typedef": "t", "type": "t"}, "t uses 't', which is no earlier type"),
        ({"typedef": "t", "type": nested(100)}, "nested deeper than the limit of 32"),
        (record("r", "r"), "r holds 'r' before its definition"),
        (record("r", "void"), "r holds void"),
        (record("r", "long") | {"alignment": 0}, "a power of two"),
        (7, "is 7, not a table with 'constant', "),
    ],
)
def test_faults_are_reported_at_their_line(tmp_path, declaration, message):
    (tmp_path / "x.json").write_text(
        '{"format": 1, "kind": "c", "functions": [], "declarations": [\n'
        f'{{"constant": "ONE", "value": 1}},\n{json.dumps(declaration)}]}}'
    )
    source = DataFile(tmp_path / "x.json")
    with pytest.raises(StubgenError, match=f"x.json:3: .*{message}"):
        c_json.read_header(source)


def places(value):
    for key in range(len(value)) if isinstance(value, list) else value:
        yield value, key
        if isinstance(value[key], list | dict):
            yield from places(value[key])


WRONG = [None, True, -1, 0, 3, "", "void", "list", "unary", "a b", '"', [], {}, {"returns": "void"}]


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.randoms(use_true_random=True))
def test_a_damaged_schema_is_refused_or_gives_valid_python(header, random):
    data = c_json.to_json(header)
    container, key = random.choice(list(places(data)))
    if random.random() < 0.2:
        del container[key]
    else:
        container[key] = copy.deepcopy(random.choice(WRONG))
    try:
        damaged = c_json.read_header(DataFile(Path("x.json"), json.dumps(data)))
    except StubgenError as error:
        assert str(error).startswith("x.json:1: ")
    else:
        exec(c_module(damaged), {})  # noqa: S102
