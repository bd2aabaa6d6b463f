import json
import os
import shutil
import tomllib

import pytest

from tests.schema.helpers import plugin
from tests.support import TESTING_LIB, TIRX_LIBS, lib_options, stubgen, succeed


@pytest.fixture
def project(tmp_path):
    (tmp_path / "pyproject.toml").write_text("# kept\n[tool.stubgen]\n")
    (tmp_path / "build").mkdir()
    shutil.copy(plugin("a"), tmp_path / "build")
    return tmp_path


def dump(folder, *args, code=0, **options):
    done = stubgen("dump", *args, cwd=folder, **options)
    assert done.returncode == code, done.stderr
    assert "Traceback" not in done.stderr
    return done


def test_order_and_hash_seed_change_no_byte(tmp_path):
    libraries = [TESTING_LIB, *TIRX_LIBS]
    for seed, order in enumerate((libraries, libraries[::-1])):
        dump(tmp_path, *lib_options(*order), "-o", f"{seed}.json", env={"PYTHONHASHSEED": seed})
    assert (tmp_path / "0.json").read_bytes() == (tmp_path / "1.json").read_bytes()
    assert not (tmp_path / "pyproject.toml").exists()


def test_paths_are_relative_and_a_library_that_prints_is_not_heard(project):
    done = dump(project, "--lib", project / "build/liba.so", "-o", "schemas/a.json")
    assert (done.stdout, done.stderr) == ("schemas/a.json written\n", "")
    assert json.loads((project / "schemas/a.json").read_text()) == {
        "format": 3,
        "libraries": {"a": {"location": "../build/liba.so"}},
        "functions": {"a.f": {"library": "a"}},
    }


def test_a_bare_dump_refreshes_all_that_were_recorded(project):
    (project / "point.h").write_text("struct Point { int x; };\n")
    dump(project, "--lib", "build/liba.so", "--prefix", "a", "-o", "schemas/a.json")
    dump(project, "--header", "point.h", "-o", "schemas/point.json")
    configuration = (project / "pyproject.toml").read_text()
    assert configuration.startswith("# kept\n")
    assert tomllib.loads(configuration)["tool"]["stubgen"]["dumps"] == {
        "schemas/a.json": {"libs": ["build/liba.so"], "prefixes": ["a"]},
        "schemas/point.json": {"headers": ["point.h"]},
    }
    assert dump(project / "build").stdout.count("is up to date") == 2

    shutil.copy(plugin("a", base="a.Added"), project / "build")
    (project / "point.h").write_text("struct Point { int x, added; };\n")
    assert dump(project).stdout.count("written") == 2
    assert "a.Added" in (project / "schemas/a.json").read_text()
    assert "added" in (project / "schemas/point.json").read_text()


def test_one_failure_writes_nothing_and_all_are_reported(project):
    with open(project / "pyproject.toml", "a") as file:
        file.writelines(f'dumps."{name}.json".libs = ["build/lib{name}.so"]\n' for name in "abc")
    first, second = dump(project, code=2).stderr.splitlines()
    assert first.startswith("build/libb.so:1: cannot find the library")
    assert second.startswith("build/libc.so:1: ")
    assert not (project / "a.json").exists()


def test_a_library_that_aborts_leaves_the_old_schema(project):
    (project / "a.json").write_text("old")
    done = dump(project, "--lib", plugin("a", requires="b.f"), "-o", "a.json", code=2)
    assert "killed by signal 6" in done.stderr
    assert "cannot do without b.f" in done.stderr
    assert (project / "a.json").read_text() == "old"


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        ([], "pyproject.toml:2: no dump is recorded"),
        (["--lib", "build/liba.so", "-o", "a.toml"], "give a name that ends in .json"),
        (["--lib", TESTING_LIB, "--prefix", "testin", "-o", "a.json"], "did you mean 'testing'"),
    ],
)
def test_refusals(project, args, expected):
    assert expected in dump(project, *args, code=2).stderr
    assert not list(project.glob("a.*"))


def test_a_library_with_nothing_to_bind_is_refused(project):
    succeed("cc", "-shared", "-xc", os.devnull, "-o", project / "libempty.so")
    done = dump(project, "--lib", "libempty.so", "-o", "a.json", code=2)
    assert done.stderr.startswith("libempty.so:1: no TVM FFI type or function")


def test_a_name_that_is_not_text_is_refused(project):
    library = plugin("a", "-fexec-charset=latin1", base="a.Café")
    assert "is not UTF-8" in dump(project, "--lib", library, "-o", "a.json", code=2).stderr


def test_a_recorded_dump_needs_an_input(project):
    (project / "pyproject.toml").write_text('\n[tool.stubgen.dumps."a.json"]\nprefixes = ["a"]\n')
    assert dump(project, code=2).stderr.startswith("pyproject.toml:2: the dump a.json needs either")
