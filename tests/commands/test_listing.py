import pytest

from tests.codegen.helpers import SECTION, declared, generate
from tests.project import MARK, Project, block


@pytest.fixture
def project(tmp_path):
    overlay = declared("types", "zoo.Fog") + declared("types", "zoo.Owl")
    overlay += declared("types", "zoo.Rat", "skip = true") + declared("functions", "farm.plough")
    overlay += declared("functions", "zoo.Cat", "params = []", 'returns = "zoo.Cat"')
    overlay += "[libraries.zoo.exports.scale]\ndeclare = true\n"
    directives = f"{MARK}(prefix): zoo\n{MARK}(object): zoo.Owl(skip)\n"
    project = generate(tmp_path, {"api.py": directives + SECTION + block("global/zoo")}, overlay)
    project.schema["functions"]["zoo.feed"]["returns"] = "ffi.Array[Private]"
    project.schema["types"]["zoo.New"] = {"library": "zoo", "size": 24}
    project.save_schema()
    return project


def rows(project, *pattern):
    return [" ".join(line.split()) for line in project.succeed("list", *pattern).out.splitlines()]


def test_each_key_has_its_state_and_the_reason(project):
    untyped = "it has no signature, so it takes and returns Any"
    opaque = "opaque: its size is not registered"
    assert rows(project) == [
        f"farm.plough function not bound; no file has the block global/farm; {untyped}",
        "zoo.Animal type bound as zoo/api.py:Animal; mirrored",
        "zoo.Cat function bound as zoo/api.py:Cat.__init__",
        "zoo.Cat type bound as zoo/api.py:Cat; mirrored",
        f"zoo.Fog type bound as zoo/api.py:Fog; {opaque}",
        "zoo.New type not bound; `update` will add its block; mirrored",
        f"zoo.Owl type not bound; a directive skips it; {opaque}",
        f"zoo.Rat type not bound; an overlay skips it; {opaque}",
        "zoo.feed function bound as zoo/api.py:feed; the unknown type Private becomes Any",
        f"zoo:scale export not bound; no file has the block module/zoo; {untyped}",
        "5 of 10 bound",
    ]


def test_patterns(project):
    assert [row.split()[0] for row in rows(project, "zoo.[AF]*")] == ["zoo.Animal", "zoo.Fog", "2"]
    assert [row.split()[0] for row in rows(project, "plough")] == ["farm.plough", "0"]
    assert "did you mean 'zoo.Animal'" in rows(project, "zoo.Anmal")[0]


def test_a_schema_that_no_file_uses_is_listed(tmp_path):
    project = Project(tmp_path)
    project.write("zoo/__init__.py", "")
    project.write("zoo/care.py", "")
    assert rows(project)[-1] == "0 of 3 bound"


def test_it_needs_a_project(tmp_path):
    project = Project(tmp_path)
    project.write("pyproject.toml", "")
    result = project.run("list")
    assert result.code == 2 and "there is no [tool.stubgen] table" in result.err
