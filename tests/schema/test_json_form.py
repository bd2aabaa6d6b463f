"""The reader, the writer and the published JSON Schemas describe one format."""

import json
import re
import tomllib

import jsonschema
import pytest

from stubgen.schema.forms import json_reader
from stubgen.schema.forms.data_file import DataFile
from stubgen.schema.forms.json_writer import schema_text
from stubgen.schema.overlay import shapes
from tests.schema.helpers import ZOO, catalog_of
from tests.schema.test_overlay import DECLARED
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


@pytest.mark.parametrize(("form", "reader"), [("dump", json_reader), ("overlay", shapes)])
def test_they_list_the_keys_that_the_reader_takes(form, reader):
    tables = {"file": PUBLISHED[form], **PUBLISHED[form]["$defs"]}
    del tables["default"]
    for name, table in tables.items():
        assert table["properties"].keys() == getattr(reader, name.upper()).keys()


def test_the_examples_in_the_manual(tmp_path):
    examples = dict(re.findall(r"```(json|toml)\n(.*?)```", MANUAL.read_text(), re.DOTALL))
    schema = json_reader.read_schema(DataFile(tmp_path / "zoo.json", examples["json"]))
    assert schema_text(schema, tmp_path) == examples["json"]
    catalog = catalog_of(tmp_path, zoo_json=examples["json"], zoo_toml=examples["toml"])
    assert catalog.types["zoo.Pair"].fields[1].signed is False
    assert catalog.functions["zoo.total"].signature.params[1].default.value is None
