"""What `update` writes and what `check` calls stale."""

import re
import sys

import pytest

from tests.project import MARK, Project, block
from tests.support import TESTING_LIB, run_python, stubgen, succeed


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    project.succeed("update")
    return project


def test_update_is_idempotent(project):
    before = project.snapshot()
    assert project.succeed("update").out == project.succeed("check").out == "2 files up to date\n"
    assert project.snapshot() == before


def test_check_names_the_stale_block_and_writes_nothing(project):
    project.change_schema()
    before = project.snapshot()
    line = project.read("zoo/__init__.py").split("\n").index(f"{MARK}(begin): object/zoo.Animal")
    code, out, _ = project.run("check")
    assert code == 1
    assert f"zoo/__init__.py:{line + 1}: the block object/zoo.Animal is stale; run `ffi" in out
    assert "care.py" not in out
    assert project.snapshot() == before


def test_the_diff_is_what_update_does(project):
    project.change_schema()
    code, out, _ = project.run("check", "--diff")
    assert code == 1
    project.write("change.diff", out[out.index("--- zoo") :])
    succeed("git", "apply", "-p0", "change.diff", cwd=project.root)
    assert "paws" in project.read("zoo/__init__.py")
    project.succeed("check")


def test_only_stale_blocks_and_files_are_rewritten(project):
    project.edit("zoo/__init__.py", "import ctypes", "import    ctypes")
    care = project.snapshot()[project.root / "zoo/care.py"]
    project.change_schema()
    project.succeed("update")
    assert "import    ctypes" in project.read("zoo/__init__.py")
    assert project.snapshot()[project.root / "zoo/care.py"] == care


def test_a_path_limits_what_is_written_but_not_what_is_known(tmp_path, project):
    fresh = Project(tmp_path / "fresh")
    fresh.succeed("update", "zoo/care.py")
    assert fresh.read("zoo/care.py") == project.read("zoo/care.py")
    assert "class" not in fresh.read("zoo/__init__.py")


def test_no_configuration_is_needed(project):
    (project.root / "pyproject.toml").unlink()
    project.write("lone.py", block("import-section") + block("function/zoo.feed"))
    project.succeed("update", "lone.py", "--schemas", "schemas")
    assert "def feed(" in project.read("lone.py")
    assert project.succeed("check", ".", "--schemas", "schemas").out == "3 files up to date\n"
    assert "no PATH was given" in project.refusal()


def test_a_path_brings_its_own_projects_configuration(project):
    inner = Project(project.root / "inner")
    inner.change_schema()
    project.succeed("update", "inner/zoo", "zoo")
    assert "paws" in inner.read("zoo/__init__.py")
    assert "paws" not in project.read("zoo/__init__.py")


def test_a_package_reads_only_the_schemas_that_it_names(project):
    project.write("schemas/other.json", "not a schema")
    assert "other.json" in project.refusal()
    project.configure('[tool.stubgen.packages.zoo]\nschemas = ["zoo"]')
    project.succeed("check")


def test_another_folder_need_not_have_the_configured_names(project):
    project.configure('[tool.stubgen.packages.zoo]\nschemas = ["zoo"]')
    project.change_schema()
    project.write("other/renamed.json", project.read("schemas/zoo.json"))
    project.succeed("update", "zoo", "--schemas", "other")
    assert "paws" in project.read("zoo/__init__.py")

    project.write("other/renamed.json", "not a schema")
    (project.root / "schemas/zoo.json").rename(project.root / "other/zoo.json")
    project.succeed("check", "zoo", "--schemas", "other")  # where it has them, they still count
    assert "no such schema" in project.run("check", "zoo", "--schemas", "schemas").err


def test_a_docstring_below_a_class_body_block_stays_the_docstring(project):
    body = block("object/zoo.Animal", indent="    ") + '    """Mine.\n\n    All mine.\n    """\n'
    project.write("zoo/__init__.py", block("import-section") + f"class A(ffi.ObjectRef):\n{body}")
    project.succeed("update")
    project.succeed("check")
    code = "import inspect, zoo; print(inspect.getdoc(zoo.A))"
    assert run_python(code, cwd=project.root).stdout == "Mine.\n\nAll mine.\n"


def test_a_link_and_its_target_are_one_file(project):
    (project.root / "zoo/alias.py").symlink_to("__init__.py")
    project.change_schema()
    assert project.succeed("update").out.count("updated") == 1
    assert (project.root / "zoo/alias.py").is_symlink()


@pytest.mark.parametrize("settings", ["", "line-length = 50", "skip-magic-trailing-comma = true"])
def test_fresh_output_passes_black_with_the_projects_settings(tmp_path, settings):
    project = Project(tmp_path)
    project.configure(f"[tool.black]\n{settings}")
    in_class = block("object/zoo.Cat", indent="    ") + "    def purr(self):\n        pass\n"
    tight = block("import-section") + block("object/zoo.Animal") + "class Cat(Animal):\n" + in_class
    project.write("zoo/__init__.py", tight + "\n\n" + block("__all__"))
    project.succeed("update")
    succeed(sys.executable, "-m", "black", "--check", "--diff", "-W1", "zoo", cwd=tmp_path)


@pytest.mark.parametrize(
    "tool",
    [
        "black -W1 -l 30",
        "black -W1 -C -l 200",
        "ruff format --line-length 40",
        "ruff format --config format.quote-style='single' --config format.indent-style='tab'",
        "ruff check --select I --fix",
        "isort --force-single-line-imports -l 40",
    ],
)
def test_other_tools_do_not_make_blocks_stale(project, tool):
    succeed(sys.executable, "-m", *tool.split(), "zoo", cwd=project.root)
    before = project.snapshot()
    project.succeed("check")
    project.succeed("update")
    assert project.snapshot() == before
    project.change_schema()
    project.succeed("update")


def test_a_prefix_adds_and_removes_blocks(project):
    project.write("zoo/__init__.py", f"{MARK}(prefix): zoo\r\nmine = 1")
    code, out, _ = project.run("check")
    assert code == 1 and "__init__.py:1: the block object/zoo.Cat is missing" in out
    project.succeed("update")
    text = project.read("zoo/__init__.py")
    assert "class Cat(" in text and text.count("\n") == text.count("\r\n")
    del project.schema["types"]["zoo.Cat"]
    project.save_schema()
    assert "object/zoo.Cat binds a type that is gone" in project.run("check").out
    project.succeed("update")
    assert "Cat" not in project.read("zoo/__init__.py")
    assert "mine = 1" in project.read("zoo/__init__.py")
    project.succeed("check")


def test_a_list_of_exports_may_be_partly_generated(project):
    exports = '\n__all__ = [\n    "mine",\n' + block("__all__", indent="    ") + "]\n"
    project.write("zoo/care.py", project.read("zoo/care.py") + exports)
    project.succeed("update")
    assert '__all__\n    "feed",\n    #' in project.read("zoo/care.py")
    project.edit("zoo/care.py", '    "feed",', "    'feed'")
    project.succeed("check")


def test_upstream_output_and_skipped_files_are_left_alone(project):
    project.write("zoo/theirs.py", block("global/zoo@tvm_ffi", "# fmt: off\nx = 1\n# fmt: on\n"))
    project.write("zoo/skipped.py", f"{MARK}(skip-file)\n" + block("object/unknown"))
    before = project.snapshot()
    for command in ("update", "check"):
        assert re.fullmatch("zoo/theirs.py:1: left alone.*\n", project.succeed(command).err)
    assert project.snapshot() == before


def test_live_is_stale_when_the_library_differs_and_an_error_when_it_is_missing(project):
    assert stubgen("check", "--live", cwd=project.root).returncode == 2
    project.succeed("dump", "--lib", TESTING_LIB, "-o", "schemas/testing.json")
    project.write("zoo/__init__.py", block("import-section") + block("function/testing.add_one"))
    for name in ("schemas/zoo.json", "zoo/care.py"):
        (project.root / name).unlink()
    project.succeed("update")
    project.succeed("check", "--live")
    project.edit("schemas/testing.json", '"testing.nop"', '"testing.gone"')
    project.succeed("check")
    code, out, _ = project.run("check", "--live")
    assert code == 1 and "testing.gone" in out


def test_a_clean_check_imports_nothing_heavy(project):
    code = """
        import sys
        from stubgen.cli import main
        assert main(["check"]) == 0
        assert not {"black", "clang", "libcst", "stubgen.ffi", "tvm_ffi"} & sys.modules.keys()
    """
    run_python(code, cwd=project.root)


def test_an_update_loads_no_reader_and_no_run_time(project):
    project.configure("packages.zoo.bundle = true")
    code = """
        import sys
        from stubgen.cli import main
        assert main(["update"]) == 0 and "black" in sys.modules
        assert not {"clang", "libcst", "stubgen.ffi", "tvm_ffi"} & sys.modules.keys()
    """
    run_python(code, cwd=project.root)


def test_an_overlay_that_no_package_reads_gets_a_notice(project):
    project.write("schemas/extra.toml", "")
    assert not project.succeed("check").err
    project.configure('packages.zoo.schemas = ["zoo"]')
    assert project.succeed("check").err.startswith("schemas/extra.toml:1: no package reads this")
