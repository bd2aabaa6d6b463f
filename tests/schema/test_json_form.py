"""The reader, the writer and the published JSON Schemas describe one format."""

import copy
import json
import re
import tomllib

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stubgen.schema.forms import description, json_reader
from stubgen.schema.forms.data_file import DataFile
from stubgen.schema.forms.json_writer import schema_text
from stubgen.schema.json_schemas import published
from tests.schema.helpers import ZOO, catalog_of
from tests.schema.test_overlay import DECLARED
from tests.schema.test_positions import all_keys
from tests.support import ROOT

SCHEMAS = ROOT / "schemas"
MANUAL = ROOT / "docs" / "schemas.md"
PUBLISHED = {
    form: json.loads((SCHEMAS / f"{form}.schema.json").read_text()) for form in ("dump", "overlay")
}


@pytest.mark.parametrize("name", ["ffi.json", "tirx.json"])
def test_reading_and_writing_gives_the_same_bytes(name):
    source = DataFile(SCHEMAS / name)
    assert schema_text(json_reader.read_schema(source), SCHEMAS) == source.path.read_text()


def test_parameter_names_and_defaults_round_trip(tmp_path):
    params = '["x: std::string", "y: \'a, b\'"], "defaults": {"x": null, "y": {"special": "-inf"}}'
    path = tmp_path / "zoo.json"
    schema = json_reader.read_schema(DataFile(path, ZOO.replace('["int", "Any"]', params)))
    x, y = schema.functions["zoo.add"].signature.params
    assert (x.type.name, x.default.value, y.type.name) == ("std::string", None, "a, b")
    assert json_reader.read_schema(DataFile(path, schema_text(schema, tmp_path))) == schema


def test_the_real_files_are_valid():
    dumps = [path for path in SCHEMAS.glob("*.json") if ".schema" not in path.suffixes]
    assert len(dumps) >= 3
    for text in (ZOO, *(path.read_text() for path in dumps)):
        jsonschema.validate(json.loads(text), PUBLISHED["dump"])
    for text in (DECLARED, *(path.read_text() for path in SCHEMAS.glob("*.toml"))):
        jsonschema.validate(tomllib.loads(text), PUBLISHED["overlay"])


@pytest.mark.parametrize("form", PUBLISHED)
@pytest.mark.parametrize("entry", [{"dok": ""}, {"params": "a"}, {"defaults": {"a": [[]]}}])
def test_mistakes_are_invalid(form, entry):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"format": 1, "functions": {"f": entry}}, PUBLISHED[form])


@pytest.mark.parametrize("name", published())
def test_the_published_schemas_are_current(name):
    text = (SCHEMAS / name).read_text()
    assert text == published()[name], "run `python -m stubgen.schema.json_schemas`"
    jsonschema.Draft202012Validator.check_schema(json.loads(text))


SAMPLES = {
    "dump": (description.DUMP, json.loads(ZOO)),
    "overlay": (description.OVERLAY, tomllib.loads(DECLARED)),
}


@pytest.mark.parametrize("form", SAMPLES)
@settings(derandomize=True, deadline=None, database=None)
@given(data=st.data())
def test_an_editor_and_the_reader_refuse_the_same_values(form, data):
    kind, sample = SAMPLES[form]
    *outer, last = data.draw(st.sampled_from([*all_keys(sample)][1:]))
    table = changed = copy.deepcopy(sample)
    for key in outer:
        table = table[key]
    table[last] = data.draw(st.sampled_from([True, False, -1, 24, 1.5, "int", [], [[]], {}]))
    source = DataFile(SCHEMAS / "sample.json", ZOO)
    kind.read(source, changed, ())
    is_valid = jsonschema.Draft202012Validator(PUBLISHED[form]).is_valid(changed)
    assert is_valid == (not source.problems)


def test_the_examples_in_the_manual(tmp_path):
    examples = dict(re.findall(r"```(json|toml)\n(.*?)```", MANUAL.read_text(), re.DOTALL))
    schema = json_reader.read_schema(DataFile(tmp_path / "zoo.json", examples["json"]))
    assert schema_text(schema, tmp_path) == examples["json"]
    catalog = catalog_of(tmp_path, zoo_json=examples["json"], zoo_toml=examples["toml"])
    assert catalog.types["zoo.Pair"].fields[1].signed is False
    assert catalog.functions["zoo.total"].signature.params[1].default.value is None
