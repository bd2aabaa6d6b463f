"""`refresh --check` and `check --live` fail on whatever a new dump would change."""

import shutil

import pytest

from tests.project import Project
from tests.support import compile_library

SOURCE = """
#include <tvm/ffi/function.h>
/// Subtract.
static double Sub(double a, double b = 1.0) { return a - b; }
static void Count(int32_t n) {}
TVM_FFI_DLL_EXPORT_TYPED_FUNC(sub, Sub);
TVM_FFI_DLL_EXPORT_TYPED_FUNC(count, Count);
"""
LIVE = ("check", "k", "--live")
REFRESH = ("refresh", "k", "--lib", "libk.so", "--check")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("passes"))
    shutil.copy(compile_library(project.write("k.cc", SOURCE)), project.root)
    project.succeed("init", "k", "--lib", "libk.so", "--source", "k.cc")
    return project


@pytest.fixture
def project(original, tmp_path):
    project = Project(tmp_path)
    shutil.copytree(original.root, tmp_path, dirs_exist_ok=True)
    return project


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (
            "double a, double b = 1.0",
            "double b, double a = 5.0",
            '["b: float", "a: float"] in a new',
        ),
        ("double b = 1.0", "double b = 1.0, double c = 0.0", "(float, float, float)"),
        ("b = 1.0", "b = 2.0", "sub.defaults.b is 1.0 in the schema but 2.0"),
        ("b = 1.0", "b", "sub.defaults is {"),
        ("int32_t", "int16_t", 'count.params.n.width is "int32" in the schema but "int16" in'),
        ("/// Subtract.", "", "sub.doc is"),
    ],
)
def test_a_change_that_only_the_source_shows_fails_both(project, old, new, said):
    project.edit("k.cc", old, new)
    before = project.snapshot()
    for command in (LIVE, REFRESH):
        code, out, _ = project.run(*command)
        assert code == 1 and out.startswith("schemas/k.json:") and said in out
    assert project.snapshot() == before
    project.succeed(*REFRESH[:-1])
    project.succeed(*LIVE)
    project.succeed(*REFRESH)


def test_a_library_without_metadata_is_named(project):
    code, out, err = project.run(*LIVE)
    assert (code, out) == (0, "1 file up to date\n")
    assert "count, sub were compared with the sources alone" in err and "METADATA=1" in err


def test_without_its_sources_a_live_check_says_so_and_a_builds_check_fails(project):
    (project.root / "k.cc").unlink()
    code, _, err = project.run(*LIVE)
    assert code == 0 and "k.cc:1: no such file" in err
    assert "could not compare the parameters' names, order and defaults" in err
    assert "count, sub could not be compared" in err
    assert project.run(*REFRESH).code == 2


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("/// Subtract.", "/// \\param[in] a `flaot32[n]`", "'flaot32' is no dtype"),
        ("double b = 1.0", "Missing b = 1.0", "that hides what schemas/k.json says of sub"),
        (
            "TVM_FFI_DLL_EXPORT_TYPED_FUNC(sub,",
            "#include <absent.h>\nTVM_FFI_DLL_EXPORT_TYPED_FUNC(minus,",
            "if you have renamed or removed it, build the library again",
        ),
    ],
)
def test_a_source_that_stops_dump_stops_both(project, old, new, said):
    project.edit("k.cc", old, new)
    for command in (("dump",), LIVE, REFRESH):
        code, _, err = project.run(*command)
        assert code == 2 and said in err


def test_a_dump_that_is_not_recorded_is_named(project):
    project.edit("pyproject.toml", "schemas/k.json", "schemas/other.json")
    assert "could not compare the parameters' names" in project.succeed(*LIVE).err


def test_a_source_without_a_library_is_compared(tmp_path):
    project = Project(tmp_path)
    project.write("k.cc", SOURCE)
    project.succeed("init", "k", "--source", "k.cc")
    assert project.run(*LIVE) == (0, "1 file up to date\n", "")
    project.edit("k.cc", "double a, double b", "double b, double a")
    assert project.run(*LIVE).code == 1


def test_a_header_is_compared(project):
    project.write("k.h", "enum { LIMIT = 3 };\nint f(int);\n")
    project.succeed("dump", "--header", "k.h", "-o", "schemas/k_abi.json")
    project.edit("pyproject.toml", 'schemas = ["k"]', 'schemas = ["k", "k_abi"]')
    project.succeed(*LIVE)
    project.edit("k.h", "3", "4")
    for command in (LIVE, REFRESH):
        code, out, _ = project.run(*command)
        assert code == 1 and "LIMIT" in out
    project.succeed(*REFRESH[:-1])
    project.succeed(*REFRESH)


def test_a_header_from_another_platform_is_neither_compared_nor_dumped_again(project):
    project.write("k.h", "enum { LIMIT = 3 };\n")
    project.succeed("dump", "--header", "k.h", "-o", "schemas/k_abi.json")
    project.edit("pyproject.toml", 'schemas = ["k"]', 'schemas = ["k", "k_abi"]')
    project.edit(
        "schemas/k_abi.json", '"functions": []', '"functions": [], "platform": "other-cpu"'
    )
    project.edit("k.h", "3", "4")
    project.succeed(*REFRESH[:-1])
    code, _, err = project.run(*LIVE)
    assert code == 0 and "check on the platform that dumped them" in err


def test_a_refresh_renews_a_dump_of_sources_alone(project):
    project.write("often.cc", SOURCE)
    project.succeed("dump", "--source", "often.cc", "-o", "schemas/often.json")
    project.edit("pyproject.toml", 'schemas = ["k"]', 'schemas = ["k", "often"]')
    project.succeed(*REFRESH[:-1])
    project.write(
        "often.cc", SOURCE + "int More(int n);\nTVM_FFI_DLL_EXPORT_TYPED_FUNC(more, More);"
    )
    assert project.run(*REFRESH).code == 1
    project.succeed(*REFRESH[:-1])
    project.succeed(*REFRESH)
    assert '"more"' in project.read("schemas/often.json")
