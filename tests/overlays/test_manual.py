"""Each overlay in the manual applies to the library that it speaks of."""

import shutil
import sys
import tomllib

import jsonschema
import pytest

from stubgen.schema.catalog import load_catalog
from tests.schema.helpers import catalog_of
from tests.schema.test_json_form import PUBLISHED
from tests.support import ROOT, compile_library, succeed
from tests.test_docs import examples


@pytest.mark.parametrize(
    "overlay", examples(ROOT / "docs/overlays.md", "toml"), ids=lambda text: text.split()[0]
)
def test_an_example_loads_and_changes_something(algebra_root, tmp_path, overlay):
    jsonschema.validate(tomllib.loads(overlay), PUBLISHED["overlay"])
    if "terms." in overlay:
        dump = ("dump", "--lib", compile_library("terms.cc"), "-o", tmp_path / "terms.json")
        succeed(sys.executable, "-m", "stubgen", *dump, cwd=tmp_path)
    shutil.copy(algebra_root / "schemas/alg.json", tmp_path)
    plain, changed = load_catalog(tmp_path), catalog_of(tmp_path, alg_toml=overlay)
    assert (plain.types, plain.functions) != (changed.types, changed.functions)
