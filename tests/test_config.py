import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen.config import (
    MAX_BYTES,
    Dump,
    PackageSettings,
    black_settings,
    load_config,
    record,
    with_settings,
)
from stubgen.problems import StubgenError

pytestmark = pytest.mark.portable


@pytest.fixture
def configure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def configure(text):
        (tmp_path / "pyproject.toml").write_bytes(text.encode() if isinstance(text, str) else text)
        return load_config()

    return configure


def test_defaults(tmp_path, configure):
    config = configure("[tool.stubgen]\n")
    assert (config.paths, config.schemas) == ((tmp_path,), tmp_path / "schemas")
    assert config.present and config.checksum
    assert not configure("[project]\n").present


def test_paths_count_from_the_nearest_project_upwards(tmp_path, configure):
    configure(
        '\ufeff[tool.stubgen]\r\npaths = "a.py"\r\nschemas = "api"\r\nchecksum = false\r\n'
        '[tool.stubgen.packages."src/zoo"]\nschemas = ["zoo"]\n'
        '[tool.stubgen.dumps."api/zoo.json"]\nlibs = ["build/libzoo.so", "tvm:tvm_runtime"]\n'
    )
    (tmp_path / "src/zoo").mkdir(parents=True)
    config = load_config(tmp_path / "src/zoo")
    assert config.paths == (tmp_path / "a.py", tmp_path / "src/zoo")
    assert config.packages == {tmp_path / "src/zoo": PackageSettings(("zoo",))}
    libs = (str(tmp_path / "build/libzoo.so"), "tvm:tvm_runtime")
    assert config.dumps == {tmp_path / "api/zoo.json": Dump(libs)}
    assert not config.checksum


def test_all_faults_are_reported_with_their_lines(configure):
    with pytest.raises(StubgenError) as caught:
        configure(
            '[tool.stubgen]\npath = [\n"a",\n]\nchecksum = "true"\n'
            "[tool.stubgen.packages.zoo]\nschemas = [1]\n[tool.stubgen.dumps]\nx = 1\n"
        )
    problems = sorted(caught.value.problems)
    assert [problem.line for problem in problems] == [2, 5, 7, 9]
    assert "did you mean 'paths'" in problems[0].remedy


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n[tool.stubgen\n", ":2: invalid TOML"),
        ("\n\n<<<<<<< a\n", ":3: unresolved merge conflict"),
        ("[tool.stubgen]\rchecksum = true\r", ":1: .*lone CR"),
        ("[tool.stubgen]\nchecksum =\xa0true\n", ":2: .*no-break space"),
        ("[tool.stubgen]".encode("utf-16"), ":1: the file is not UTF-8"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("#" * (MAX_BYTES + 1), "larger than the limit"),
    ],
    ids=["syntax", "conflict", "cr", "nbsp", "utf-16", "deep", "large"],
)
def test_unreadable_files(configure, text, message):
    with pytest.raises(StubgenError, match=message):
        configure(text)


def test_record_adds_tables_and_reads_back(tmp_path, configure):
    before = '\ufeff[project]\r\nname   = "x"  # mine'
    dump = Dump(headers=(str(tmp_path / "a.h"), "tvm_ffi:include/b.h"), docs=False)
    packages, dumps = {tmp_path / "zoo": PackageSettings(("zoo",), "zoo")}, {
        tmp_path / "s/a.json": dump
    }
    after = record(configure(before), packages, dumps).after
    assert after.startswith(before.encode())
    assert after.count(b"\n") == after.count(b"\r\n")
    assert str(tmp_path).encode() not in after
    config = configure(after)
    assert (config.paths, config.packages, config.dumps) == ((tmp_path / "zoo",), packages, dumps)
    assert record(config, packages, dumps).after == after


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("line_ends", [0, 1, 2])
def test_one_blank_line_comes_before_a_new_table(tmp_path, configure, newline, line_ends):
    written = f'[project]{newline}name = "x"'
    after = record(
        configure(written + newline * line_ends), {tmp_path / "zoo": PackageSettings()}
    ).after
    assert after.decode().startswith(f"{written}{newline}{newline}[tool.stubgen]{newline}")


def test_record_changes_only_the_values_that_differ(tmp_path, configure):
    before = """\
text = '''
[tool.stubgen.dumps."a.json"]
'''
[tool.stubgen.dumps.'a.json']  # remark
libs = [
  "x#.so",
]  # keep me
prefixes = [ 'a' ]
only = ["gone"]

# About the next table.
[tool.other]
"""
    after = record(configure(before), dumps={tmp_path / "a.json": Dump(("y.so",), ("a",), ("s",))})
    expected = before.replace('[\n  "x#.so",\n]', '["y.so"]')
    assert after.after.decode() == expected.replace('only = ["gone"]', 'sources = ["s"]')


def test_record_refuses_an_inline_table(tmp_path, configure):
    config = configure('[tool.stubgen]\npackages = { zoo = { prefix = "a" } }\n')
    with pytest.raises(StubgenError, match=r":2: .*\[tool.stubgen.packages.zoo\]"):
        record(config, {tmp_path / "zoo": PackageSettings(prefix="b")})


def test_record_refuses_to_extend_an_inline_table(tmp_path, configure):
    config = configure("[tool.stubgen]\npackages = { other = {} }\n")
    with pytest.raises(StubgenError, match=r":2: .*\[tool.stubgen.packages.zoo\]"):
        record(config, {tmp_path / "zoo": PackageSettings(prefix="b")})


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_record_leaves_tables_that_stand_apart_where_they_are(tmp_path, configure, newline):
    before = """\
[[tool.mypy.overrides]]
module = "a"
[tool.stubgen.packages.zoo]
  prefix = "a"  # mine
[project]
[[tool.mypy.overrides]]
module = "b"
""".replace("\n", newline)
    after = record(configure(before), {tmp_path / "zoo": PackageSettings(prefix="b")}).after
    assert after.decode() == before.replace('prefix = "a"', 'prefix = "b"')


def test_a_long_list_gets_a_line_for_each_item():
    items = ["a" * 50, "b" * 50]
    expected = f'[t]\nk = [\n    "{items[0]}",\n    "{items[1]}",\n]\n'
    assert with_settings("", ("t",), {"k": items}) == expected


@given(st.text(), st.lists(st.text(), max_size=12), st.text())
def test_any_names_and_values_survive(name, first, second):
    text = with_settings("# top\n[a]\nb = 1", ("t", name), {"k": first})
    assert tomllib.loads(text) == {"a": {"b": 1}, "t": {name: {"k": first}}}
    text = with_settings(text, ("t", name), {"k": second})
    assert tomllib.loads(text) == {"a": {"b": 1}, "t": {name: {"k": second}}}


def test_black_settings_come_from_where_black_looks(tmp_path, configure):
    configure("[tool.black]\nline_length = 70\n")
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/pyproject.toml").write_text("[tool.stubgen]\n")
    assert black_settings(tmp_path / "inner") == {"line-length": 70}
    (tmp_path / "inner/.git").mkdir()
    assert black_settings(tmp_path / "inner") == {}
