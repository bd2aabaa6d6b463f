"""`init` finds a project's sources by itself, and says what remains unchecked."""

import json
import shutil
import tomllib

import pytest

from tests.support import FIXTURES, compile_library, run_python, stubgen

EXPORTS = b"void F();\nTVM_FFI_DLL_EXPORT_TYPED_FUNC(f, F);"
IS_CHECKED = """
import strict
try:
    print(strict.narrow(2**32 + 5))
except OverflowError:
    print("refused")
"""


@pytest.fixture
def root(tmp_path):
    (tmp_path / "build/lib").mkdir(parents=True)
    (tmp_path / "build/CMakeCache.txt").touch()
    shutil.copy(compile_library("strict.cc"), tmp_path / "build/lib/libstrict.so")
    return tmp_path


def put(root, name, content=None):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_bytes((FIXTURES / "strict.cc").read_bytes() if content is None else content)


def database(root, file):
    entry = {"directory": str(root), "file": file, "arguments": ["c++", "-std=c++17", file]}
    put(root, "build/compile_commands.json", json.dumps([entry]).encode())


def init(root, *options, folder=""):
    options = "--lib", "build/lib/libstrict.so", "--prefix", "strict", *options
    done = stubgen("init", f"{folder}strict", *options, cwd=root)
    assert done.returncode == 0, done.stderr
    config = tomllib.loads((root / folder / "pyproject.toml").read_text())
    (dump,) = config["tool"]["stubgen"]["dumps"].values()
    return done, dump.get("sources"), run_python(IS_CHECKED, cwd=root / folder).stdout.strip()


def test_the_projects_own_files_are_found_and_recorded(root):
    put(root, "src/deep/strict.cc")
    put(root, "tools/helper.cu", EXPORTS)
    put(root, "vendored/other.cc", b"int main() {}")
    put(root, "tools/script.py", b"")
    put(root, "build/generated.cc")
    done, sources, outcome = init(root)
    assert (sources, outcome) == (["src", "tools/helper.cu"], "refused")
    unchecked = done.stdout.partition("remain unchecked")[2]
    assert "strict.mixed" in unchecked and "strict.packed" in unchecked  # a `long`; no types
    assert "strict.narrow" not in unchecked
    assert "up to date" in stubgen("dump", cwd=root).stdout


def test_a_database_near_the_library_comes_first(root):
    put(root, "src/strict.cc")
    database(root, "src/strict.cc")
    assert init(root)[1:] == (["build/compile_commands.json"], "refused")


def test_a_stale_database_is_reported_and_passed_over(root):
    put(root, "src/strict.cc")
    database(root, "src/gone.cc")
    done, *rest = init(root)
    assert rest == [["src"], "refused"] and "gone.cc does not exist" in done.stderr


def test_sources_may_lie_beside_the_python_project(root):
    put(root, "src/strict.cc")
    put(root, "python/pyproject.toml", b"")
    assert init(root, folder="python/")[1:] == (["../src"], "refused")


def test_given_sources_win(root):
    put(root, "src/strict.cc")
    put(root, "other/empty.cc", b"")
    assert init(root, "--source", "other")[1] == ["other"]


def test_without_the_librarys_sources_the_unchecked_functions_are_named(root):
    put(root, "src/unrelated.cc", EXPORTS)
    done, sources, _ = init(root)
    assert sources is None
    for out in done.stdout, stubgen("dump", "--verbose", cwd=root).stdout:
        unchecked = out.partition("may cut an integer short")[2]
        assert "strict.narrow" in unchecked and "strict.Shelf.sizes" in unchecked
        assert "strict.value" not in unchecked


def test_a_wrong_contract_in_a_found_source_stops_init(tmp_path):
    text = (FIXTURES / "contracts.cc").read_text()
    (tmp_path / "k.cc").write_text(text.replace("`float32[*]`", "`flaot32[*]`"))
    done = stubgen("init", "k", "--lib", compile_library("contracts.cc"), cwd=tmp_path)
    assert done.returncode == 2 and "'flaot32' is no dtype" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["k.cc"]
