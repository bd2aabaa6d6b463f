"""The width of an integer parameter, in dumps and overlays."""

import json

import jsonschema

from stubgen.schema.difference import differences
from stubgen.schema.forms.data_file import DataFile
from stubgen.schema.forms.json_reader import read_schema
from stubgen.schema.forms.json_writer import schema_text
from tests.schema.helpers import ZOO, catalog_of, problems_of
from tests.schema.test_json_form import PUBLISHED

WIDE = ZOO.replace('["int", "Any"]', '[{"name": "a", "type": "int", "width": "uint8"}, "Any"]')


def test_a_width_round_trips(tmp_path):
    schema = read_schema(DataFile(tmp_path / "zoo.json", WIDE))
    assert [param.width for param in schema.functions["zoo.add"].signature.params] == [
        "uint8",
        None,
    ]
    text = schema_text(schema, tmp_path)
    jsonschema.validate(json.loads(text), PUBLISHED["dump"])
    assert read_schema(DataFile(tmp_path / "zoo.json", text)) == schema


def test_an_overlay_gives_a_width_and_keeps_one(tmp_path):
    overlay = (
        '[functions."zoo.add"]\nparams = ["n: int", { type = "int", name = "m", width = "int8" }]'
    )
    params = catalog_of(tmp_path, zoo_json=WIDE, zoo_toml=overlay).functions["zoo.add"].signature[0]
    assert [(param.name, param.width) for param in params] == [("n", "uint8"), ("m", "int8")]


def test_an_unknown_width_is_reported(tmp_path):
    [problem] = problems_of(tmp_path, zoo_json=WIDE.replace("uint8", "char"))
    assert problem.startswith("zoo.json:21: ") and "use int8 or int16" in problem


def test_a_width_is_no_difference(tmp_path):
    wide, plain = (read_schema(DataFile(tmp_path / "z.json", text)) for text in (WIDE, ZOO))
    assert not [*differences(wide.functions["zoo.add"], plain.functions["zoo.add"])]
    merged = catalog_of(tmp_path, a_json=ZOO, b_json=WIDE)
    assert merged.functions["zoo.add"].signature.params[0].width == "uint8"
