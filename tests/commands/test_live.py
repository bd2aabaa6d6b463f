import json
import shutil

import pytest

from stubgen.commands.dump import dump_text
from stubgen.commands.live import stale_schemas
from stubgen.config import Dump
from tests.project import block
from tests.schema.helpers import plugin
from tests.support import FIXTURES, ROOT, TESTING_LIB, compile_library, stubgen

PAIR = "testing.TestIntPair"


@pytest.fixture(scope="module")
def testing_text(tmp_path_factory):
    return dump_text(Dump((TESTING_LIB,)), tmp_path_factory.mktemp("live") / "a.json")


def causes(folder, data):
    (folder / "a.json").write_text(json.dumps(data))
    return [problem.cause for problem in stale_schemas(folder)]


def test_the_shipped_schemas_are_fresh():
    assert stale_schemas(ROOT / "schemas") == []


def test_each_kind_of_change_is_named(tmp_path, testing_text):
    data = json.loads(testing_text)
    pair = data["types"][PAIR]
    pair["fields"][0].update(size=4, doc="Old.")
    pair["fields"][1]["name"] = "c"
    pair["methods"][0]["returns"] = "float"
    data["types"]["testing.TestHash"]["fields"].reverse()
    data["functions"]["testing.gone"] = data["functions"].pop("testing.add_one")
    del data["libraries"]["tvm_ffi_testing"]["exports"]["testing_dll_schema_id_int"]
    expected = [
        "the exported function testing_dll_schema_id_int is in the libraries but not in the schema",
        "testing.TestHash: the order of the fields is hash_ignored, name, key in the schema but key",
        f"{PAIR}: 'size' of the field a is 4 in the schema but 8 in the library",
        f"{PAIR}: 'doc' of the field a is 'Old.' in the schema",
        f"{PAIR}: the field c is present in the schema but absent in the library",
        f"{PAIR}: the field b is absent in the schema but present in the library",
        f'{PAIR}: \'returns\' of the method sum is "float" in the schema but "int" in the library',
        "the function testing.add_one is in the libraries but not in the schema",
        "the function testing.gone is no longer in the libraries",
    ]
    found = causes(tmp_path, data)
    assert [cause[: len(start)] for cause, start in zip(found, expected, strict=True)] == expected


def test_differences_are_printed_in_the_order_of_their_lines(tmp_path, testing_text):
    data = json.loads(testing_text)
    data["types"][PAIR]["fields"][1]["name"] = "c"
    data["functions"]["testing.a_gone"] = data["functions"].pop("testing.nop")
    (tmp_path / "a.json").write_text(json.dumps(data, indent=1))
    done = stubgen("check", ".", "--schemas", ".", "--live", cwd=tmp_path)
    lines = [int(line.split(":")[1]) for line in done.stdout.splitlines()]
    assert len(lines) == 4 and lines == sorted(lines), done.stdout + done.stderr


def test_what_came_from_sources_or_an_overlay_is_not_stale(tmp_path, testing_text):
    data = json.loads(testing_text)
    data["functions"]["testing.add_one"].update(params=["x: int"], doc="From a comment.")
    data["functions"]["testing.echo"].update(params=["x: Any"], returns="Any")
    data["types"][PAIR]["constructor"]["params"] = ["a: int", "b: int"]
    (tmp_path / "a.toml").write_text('[functions."testing.more"]\ndeclare = true\n')
    assert causes(tmp_path, data) == []


def test_a_dump_made_with_sources_is_fresh(tmp_path):
    library, source = compile_library("awkward_fields.cc"), FIXTURES / "awkward_fields.cc"
    done = stubgen("dump", "--lib", library, "--source", source, "-o", "a.json", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert '"untyped": {"params": [{"name": "value"' in (tmp_path / "a.json").read_text()
    assert stale_schemas(tmp_path) == []


def test_only_the_dumped_prefixes_are_compared(tmp_path):
    text = dump_text(Dump((TESTING_LIB,), (PAIR,)), tmp_path / "a.json")
    assert list(json.loads(text)["types"]) == [PAIR]
    assert causes(tmp_path, json.loads(text)) == []


def test_a_rebuilt_library_fails_the_check_until_it_is_dumped(tmp_path):
    def run(*args):
        return stubgen(*args, cwd=tmp_path)

    (tmp_path / "pyproject.toml").write_text("[tool.stubgen]\n")
    (tmp_path / "a.py").write_text(block("import-section") + block("global/a"))
    library = shutil.copy(plugin("a"), tmp_path)
    run("dump", "--lib", "liba.so", "-o", "schemas/a.json")
    run("update")
    assert run("check", "--live").returncode == 0

    shutil.copy(plugin("a", base="a.Added"), tmp_path)
    assert run("check").returncode == 0
    stale = run("check", "--live")
    assert stale.returncode == 1
    assert stale.stdout.startswith("schemas/a.json:1: the type a.Added is in the libraries")
    run("dump")
    assert run("check", "--live").returncode == 0

    shutil.move(library, tmp_path / "elsewhere")
    missing = run("check", "--live")
    assert missing.returncode == 2
    assert missing.stderr.startswith("schemas/a.json:3: cannot find the library")
