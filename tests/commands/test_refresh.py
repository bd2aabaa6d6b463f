"""`refresh` changes the copy of the library, the schema and the blocks together or not at all."""

import shutil

import pytest

from tests.project import Project
from tests.support import compile_library, run_python

REFRESH = ("refresh", "made", "--lib", "build/libplugin.so")
BINDINGS, COPY = "made/__init__.py", "made/lib/libplugin.so"


def build(project, function):
    project.write(
        "build/libplugin.so", compile_library("plugin.c", f"-DNAME={function}").read_bytes()
    )


@pytest.fixture(scope="module", params=["first", "later"])
def original(request, tmp_path_factory):
    """A package before its first refresh, or after one, whose library has been built anew."""
    project = Project(tmp_path_factory.mktemp("refresh"))
    build(project, "made.run")
    project.succeed("init", *REFRESH[1:], "--prefix", "made")
    if request.param == "later":
        project.succeed(*REFRESH)
    build(project, "made.walk")
    return project


@pytest.fixture
def project(original, tmp_path):
    project = Project(tmp_path)
    shutil.copytree(original.root, tmp_path, dirs_exist_ok=True)
    return project


def unchanged_by(project, *options):
    before = project.snapshot(), sorted(project.root.rglob("*"))
    result = project.run(*REFRESH, *options)
    assert (project.snapshot(), sorted(project.root.rglob("*"))) == before
    return result


def test_a_refresh_changes_all_and_a_second_nothing(project):
    project.succeed(*REFRESH)
    assert unchanged_by(project).code == 0
    assert unchanged_by(project, "--check") == (0, "1 file up to date\n", "")
    shutil.rmtree(project.root / "build")
    project.succeed("check", "made")
    run_python("import made; made.walk()", cwd=project.root)


def test_a_check_changes_nothing_and_names_an_outdated_copy(project):
    code, out, err = unchanged_by(project, "--check")
    assert code == 1 and "made.walk is in the libraries but not in the schema" in out
    assert err.startswith(f"{COPY}:1: ") == (project.root / COPY).exists()


@pytest.mark.parametrize("options", [(), ("--check",)])
def test_a_truncated_library_changes_nothing(project, options):
    project.write(REFRESH[-1], (project.root / REFRESH[-1]).read_bytes()[:3000])
    code, _, err = unchanged_by(project, *options)
    assert code == 2 and "libplugin.so" in err


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("schemas/made.toml", "[functions\n", "made.toml:1: "),
        ("schemas/made.toml", '[functions."made.run"]\ndoc = "Gone."\n', "made.run"),
        ("made/more.py", "# tvm-ffi-stubgen(begin): __all__\n", "never closed"),
    ],
)
def test_a_fault_in_another_file_changes_nothing(project, name, text, cause):
    project.write(name, text)
    code, _, err = unchanged_by(project)
    assert code == 2 and cause in err


@pytest.mark.parametrize("name", [BINDINGS, "schemas/made.json"])
def test_a_read_only_file_changes_nothing(project, name):
    (project.root / name).chmod(0o444)
    code, _, err = unchanged_by(project)
    assert code == 2 and "read-only" in err


def test_typed_code_stops_a_refresh_until_it_is_forced(project):
    project.edit(BINDINGS, "@_plugin.function", "def mine():\n    return 1\n@_plugin.function")
    code, _, err = unchanged_by(project)
    assert code == 2 and "global/made was edited by hand" in err and "--force" in err
    project.succeed(*REFRESH, "--force")
    assert "mine" not in project.read(BINDINGS) and "def walk(" in project.read(BINDINGS)


def test_a_library_may_be_refreshed_without_another_that_links_to_it(tmp_path):
    project = Project(tmp_path)
    base = compile_library("plugin.c", "-DNAME=made.run", "-DDEFINES=shared", name="base")
    linking = (f"-L{base.parent}", "-Wl,--no-as-needed", "-lbase", "-Wl,-rpath,$ORIGIN")
    user = compile_library("plugin.c", "-DNAME=made.use", "-DCALLS=shared", *linking, name="user")
    built = [project.write(f"build/{file.name}", file.read_bytes()) for file in (base, user)]
    project.succeed("init", "made", "--lib", *built, "--prefix", "made")
    project.succeed("refresh", "made", "--lib", *built)
    newer = compile_library("plugin.c", "-DNAME=made.walk", "-DDEFINES=shared", name="base")
    shutil.copy(newer, built[0])
    project.succeed("refresh", "made", "--lib", built[0])
    run_python("import made; made.use(); made.walk()", cwd=tmp_path)
