"""`update` damages no file, and both commands refuse what they cannot get right."""

import codecs
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stubgen.commands import sync
from tests.project import MARK, Project, block
from tests.support import stubgen


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


HAND_WRITTEN = [
    "",
    "\n\n\n\n",
    "x   =  {  'a':1 }  \t\n",
    "\f\n",
    "if x:\n\tpass\n",
    "s = 'a\x85b\xa0\f\x1c\xe9'  # \x85\n",
    "s = 'a\u2028b'  # \u2028 \u2029\n",
    f's = """\n{block("object/zoo.Cat")}"""\n',
    f"s = '{MARK}(end)'  # it's\n",
    "# fmt: off\n",
]
SLOTS = [("import-section", ""), ("object/zoo.Animal", "\t"), ("global/zoo", "")]


@settings(max_examples=60)
@given(st.sampled_from(["utf-8", "utf-8-sig", "latin-1"]), st.booleans(), st.data())
def test_every_byte_outside_the_blocks_survives(tmp_path_factory, encoding, final_newline, data):
    def with_line_ends(text):
        ends = st.sampled_from(["\n", "\r\n", "\r"])
        return re.sub("\n", lambda _: data.draw(ends), text)

    def hand_written():
        return "".join(data.draw(st.lists(st.sampled_from(HAND_WRITTEN), max_size=3)))

    texts = ["# -*- coding: latin-1 -*-\n" if encoding == "latin-1" else ""]
    for name, indent in SLOTS:
        mark = indent + data.draw(
            st.sampled_from([MARK, "#tvm-ffi-stubgen", "#  tvm-ffi-stubgen "])
        )
        blanks = data.draw(st.sampled_from(["", " \t"]))
        texts[-1] += hand_written() + "class Animal(ffi.ObjectRef):\n" * bool(indent)
        texts[-1] += f"{mark}(begin): {name}{blanks}\n"
        texts.append(f"{mark}(end){blanks}\n")
    texts[-1] += hand_written()
    if not final_newline:
        texts[-1] = texts[-1].rstrip("\n")
    codec = encoding.removesuffix("-sig")
    outside = [with_line_ends(text).encode(codec, "ignore") for text in texts]
    outside[0] = codecs.BOM_UTF8 * (codec != encoding) + outside[0]

    project = Project(tmp_path_factory.mktemp("bytes"))
    project.schema["functions"]["zoo.feed"]["doc"] = "Caf\xe9 \u03c0."
    project.save_schema()
    path = project.write("lone.py", b"".join(outside))
    project.succeed("update", path)
    project.succeed("check", path)

    found = re.fullmatch(b"(.+?)".join(map(re.escape, outside)), path.read_bytes(), re.DOTALL)
    for body, above, (_, indent) in zip(found.groups(), outside, SLOTS, strict=False):
        line_end = b"\r\n" if above.endswith(b"\r\n") else above[-1:]
        assert set(re.findall(rb"\r\n|\r|\n", body)) == {line_end}
        assert all(line.startswith(indent.encode()) for line in body.splitlines() if line)
    compile(path.read_bytes(), path, "exec")


def test_all_problems_come_in_one_run(project):
    project.write("zoo/a.py", block("import-section") + block("object/zoo.Cta") + f"{MARK}(end)\n")
    project.write("zoo/b.py", f"{MARK}(prefix): zo\n")
    project.write("zoo/c.py", block("import-section") + f"{MARK}(begin): function/zoo.feed\n")
    project.edit("pyproject.toml", '"zoo"', '"zoo", "zooo"')
    problems = project.refusal()
    assert re.search("zoo/a.py:3: .*did you mean 'zoo.Cat'", problems)
    assert re.search("zoo/b.py:1: .*did you mean 'zoo'", problems)
    assert re.search("pyproject.toml:2: .*'zooo' does not exist", problems)
    assert "zoo/a.py:5: stray end" in problems
    assert re.search("zoo/c.py:3: .*never closed", problems)
    assert len(problems.splitlines()) == 5


def test_marker_and_schema_problems_come_together(project):
    project.write("zoo/a.py", f"{MARK}(end)\n")
    project.write("schemas/zoo.toml", "[types\n")
    assert re.fullmatch("zoo/a.py:1: .*\nschemas/zoo.toml:1: .*\n", project.refusal())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (block("global/zoo"), ":1: .*no import-section"),
        (block("global/zoo") + block("import-section"), ":3: .*import-section is below"),
        ("def f():\n" + block("import-section", indent="    "), ":2: .*module level"),
        (block("import-section") + block("function/zoo.fed"), ":3: .*did you mean 'zoo.feed'"),
        (block("import-section") + block("global/zo"), ":3: .*did you mean 'zoo'"),
        (block("import-section") + "<<<<<<< a\n=======\n>>>>>>> b\n", ":3: .*merge conflict"),
    ],
)
def test_blocks_that_cannot_work(project, text, message):
    project.write("zoo/care.py", text)
    assert re.match("zoo/care.py" + message, project.refusal())


DECLARE = '[types."zoo.X"]\ndeclare = true\nsize = 40\n'
FIELD = 'fields.{} = {{ type = "int", offset = {}, size = 8 }}\n'


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("b.json", '{"format": 1,\n"types": }', ":2: invalid JSON"),
        ("b.json", '{\n"format": 4}', ":2: .*newer"),
        ("b.json", '{"format": 1, "types": {"zoo.Cat": {"size": 48}}}', ":.*zoo.Cat"),
        ("b.toml", '\n[types."zoo.Cta"]\ndoc = "x"', ":2: .*did you mean 'zoo.Cat'"),
        ("b.toml", DECLARE + 'parent = "zoo.X"', ":.*cycle"),
        ("b.toml", DECLARE + FIELD.format("a", 24) + FIELD.format("b", 28), ":5: .*overlap"),
        ("b.toml", DECLARE + FIELD.format("a", 40), ":4: "),
        ("b.toml", DECLARE + f'fields.a.type = "{"ffi.Array[" * 999}int{"]" * 999}"', ":4: .*nest"),
    ],
    ids=["syntax", "format", "disagree", "unmatched", "cycle", "overlap", "range", "deep"],
)
def test_faulty_schemas(project, name, text, message):
    project.write(f"schemas/{name}", text)
    assert re.search(f"schemas/(zoo.json|{name}){message}", project.refusal())


def test_a_prefix_that_matches_nothing_removes_no_block(project):
    project.write("zoo/__init__.py", f"{MARK}(prefix): zoo\n")
    project.succeed("update")
    project.schema.update(types={}, functions={})
    project.save_schema()
    assert "zoo/__init__.py:1: the prefix 'zoo' matches no type" in project.refusal()


@pytest.mark.parametrize("arguments", [["zooo"], ["zoo", "--schemas", "nowhere"]])
def test_a_path_that_does_not_exist(project, arguments):
    code, _, err = project.run("check", *arguments)
    assert code == 2 and err.startswith(f"{arguments[-1]}:1: ")


def test_an_import_section_may_follow_hand_written_imports(project):
    project.write("zoo/care.py", "import os\n\n" + project.read("zoo/care.py"))
    project.succeed("update")
    project.succeed("check")


def test_one_file_that_would_not_compile_stops_all_writing(project):
    project.write("zoo/care.py", project.read("zoo/care.py") + "return\n")
    before = project.snapshot()
    code, _, err = project.run("update")
    assert code == 2 and err.startswith("zoo/care.py:7: the updated file would not compile")
    assert project.snapshot() == before


def test_a_read_only_file_stops_all_writing(project):
    (project.root / "zoo/care.py").chmod(0o444)
    before = project.snapshot()
    code, _, err = project.run("update")
    assert code == 2 and err.startswith("zoo/care.py:1: the file is read-only")
    assert project.snapshot() == before


def test_a_file_edited_during_the_run_is_not_overwritten(project, monkeypatch):
    def edit_and_write(changes, write_all=sync.write_all):
        project.write("zoo/care.py", "mine = 1\n")
        write_all(changes)

    monkeypatch.setattr(sync, "write_all", edit_and_write)
    assert project.run("update").code == 2
    assert project.read("zoo/care.py") == "mine = 1\n"
    assert "class" not in project.read("zoo/__init__.py")


def test_runs_at_the_same_time_agree(project):
    command = [sys.executable, "-m", "stubgen", "update"]
    runs = [subprocess.Popen(command, cwd=project.root) for _ in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert stubgen("check", cwd=project.root).returncode == 0
    assert {path.name for path in (project.root / "zoo").iterdir()} == {"__init__.py", "care.py"}
