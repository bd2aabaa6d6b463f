"""Packages that carry their own run time: how `update` and `check` keep the copy."""

import ast
import shutil
import sys
import sysconfig

import pytest

from stubgen.bundle import contents
from stubgen.bundle.shrinking import shrink_c, shrink_python
from tests.project import Project
from tests.support import ROOT, run, run_python, succeed

BUNDLED = "[tool.stubgen.packages.zoo]\nbundle = true"
CORE = "zoo/_stubgen/ffi/core.py"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A package that began without a bundle, and then switched."""
    project = Project(tmp_path_factory.mktemp("bundled"))
    project.succeed("update")
    project.configure(BUNDLED)
    assert "zoo/_stubgen:1: the copy of the run time is missing" in project.run("check").out
    assert "updated zoo/_stubgen" in project.succeed("update").out
    return project


@pytest.fixture
def project(original, tmp_path):
    project = Project(tmp_path)
    shutil.copytree(original.root, tmp_path, dirs_exist_ok=True)
    return project


def as_from_another_release(project, monkeypatch, files):
    with monkeypatch.context() as patch:
        patch.setattr(contents, "origin", lambda: "another")
        patch.setattr(contents, "files", lambda: dict(sorted(files.items())))
        project.succeed("update")


def test_the_bindings_use_the_copy_which_is_small_and_has_its_licence(project):
    assert "from ._stubgen import ffi" in project.read("zoo/__init__.py")
    assert "from stubgen" not in project.read("zoo/__init__.py") + project.read("zoo/care.py")
    assert project.read("zoo/_stubgen/LICENSE") == (ROOT / "LICENSE").read_text()
    files = [path for path in (project.root / "zoo/_stubgen").rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 500_000
    before = project.snapshot()
    assert project.succeed("check").err == project.succeed("update").err == ""
    assert project.snapshot() == before


def test_every_module_of_the_copy_imports_without_stubgen(project):
    code = """
        import importlib, pkgutil, sys
        sys.modules["stubgen"] = None
        from zoo._stubgen import ffi
        for module in pkgutil.walk_packages(ffi.__path__, ffi.__name__ + "."):
            if not module.name.endswith((".accelerated", ".windows", ".macos")):
                importlib.import_module(module.name)
        print(all(hasattr(ffi, name) for name in ffi.__all__), ffi.Tensor.strides.__doc__)
    """
    assert run_python(code, cwd=project.root).stdout == "True In elements, not bytes.\n"


def test_an_edited_copy_is_reported_and_kept_until_forced(project):
    project.write(CORE, project.read(CORE) + "mine = 1\n")
    project.change_schema()
    before = project.snapshot()
    check, update = project.run("check"), project.run("update")
    assert (check.code, update.code) == (1, 2)
    assert f"{CORE}:1: this copy of the run time was edited" in check.out
    assert "--force" in update.err and project.snapshot() == before
    project.succeed("update", "--force")
    assert "mine" not in project.read(CORE).split()
    project.succeed("check")


@pytest.mark.parametrize("name", [CORE, "zoo/_stubgen/LICENSE", "zoo/_stubgen/checksums.txt"])
def test_a_lost_file_is_put_back(project, name):
    text = project.read(name)
    (project.root / name).unlink()
    assert project.run("check").code == 1
    project.succeed("update")
    assert project.read(name) == text


def test_another_releases_copy_is_replaced_and_the_users_files_stay(project, monkeypatch):
    older = contents.files() | {"ffi/core.py": b"older = 1\n", "ffi/gone.py": b"gone = 1\n"}
    as_from_another_release(project, monkeypatch, older)
    project.write("zoo/_stubgen/mine.py", "mine = 1\n")
    check = project.run("check")
    assert check.code == 1 and "run time is stale; run `ffi-stubgen update`" in check.out
    project.succeed("update")
    assert project.read(CORE).encode() == contents.files()["ffi/core.py"]
    assert not (project.root / "zoo/_stubgen/ffi/gone.py").exists()
    assert project.read("zoo/_stubgen/mine.py") == "mine = 1\n"
    project.succeed("check")


def test_a_damaged_list_reaches_no_file_outside_the_copy(project):
    listed = project.read("zoo/_stubgen/checksums.txt")
    project.write(
        "zoo/_stubgen/checksums.txt",
        f"{listed}00000000 ../care.py\n\udcff".encode(errors="surrogateescape"),
    )
    project.succeed("update", "--force")
    assert project.read("zoo/_stubgen/checksums.txt") == listed
    assert "def feed" in project.read("zoo/care.py")


def test_a_checkout_with_windows_line_ends_is_up_to_date(project):
    for path in (project.root / "zoo/_stubgen").rglob("*.*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    project.succeed("check")


def test_the_projects_formatters_and_linters_pass_over_the_copy(project):
    for tool in ("black --check", "ruff format --check", "ruff check", "isort --check"):
        succeed(sys.executable, "-m", *tool.split(), "zoo/_stubgen", cwd=project.root)


def test_the_package_passes_mypy_and_mistakes_in_its_use_do_not(project):
    lines = [
        "from zoo import Animal, care",
        "from zoo._stubgen import ffi",
        "def use(animal: Animal, tensor: ffi.Tensor, names: ffi.Map[str, ffi.Array[int]]) -> int:",
        "    return animal.legs + tensor.shape[0] + names['a'][0] + care.feed(animal, [1.0], 'a')",
        "a: str = ffi.from_dlpack(ffi.cpu()).dtype.bits",
        "b: str = ffi.structural_equal(1, 2)",
        "care.feed(1, [], '')",
    ]
    project.write("use.py", "\n".join(lines))
    done = run(sys.executable, "-m", "mypy", "--strict", "zoo", "use.py", cwd=project.root)
    places = {line.split(": ")[0] for line in done.stdout.splitlines()[:-1]}
    assert places == {"use.py:5", "use.py:6", "use.py:7"}, done.stdout


def test_a_hand_written_import_of_stubgen_gets_a_notice(project):
    project.write("zoo/keepers/night.py", "import os\nfrom stubgen import ffi\n")
    for command in ("check", "update"):
        notice = project.succeed(command).err
        assert notice.startswith("zoo/keepers/night.py:2: ")
        assert "use `from .._stubgen import ffi`" in notice


@pytest.mark.parametrize(
    "settings, cause",
    [
        (f'{BUNDLED}\nruntime = "zoo/care.py"', "each say where the run time is"),
        ("[tool.stubgen.packages.zoo]\nbundle = 1", "bundle"),
        ("[tool.stubgen.packages.schemas]\nbundle = true", "has no __init__.py"),
    ],
)
def test_a_wrong_setting_is_refused(tmp_path, settings, cause):
    project = Project(tmp_path)
    project.configure(settings)
    assert cause in project.refusal()


def is_for_readers(statement):
    if isinstance(statement, ast.ImportFrom):
        return statement.module in ("typing", "collections.abc")
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def without_types_and_docs(source):
    tree = ast.parse(source, feature_version=(3, 11))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
        if isinstance(getattr(node, "body", None), list):
            node.body = [statement for statement in node.body if not is_for_readers(statement)]
    return ast.dump(tree)


def test_shrinking_leaves_all_code_as_it_was():
    modules = [
        name for name in contents.files() if name.startswith("ffi/") and name.endswith(".py")
    ]
    assert len(modules) > 100
    for name in modules:
        source = (ROOT / "stubgen" / name).read_text()
        assert without_types_and_docs(contents.files()[name]) == without_types_and_docs(source)


def test_the_shrunk_code_names_nothing_that_it_lacks(project):
    ruff = (sys.executable, "-m", "ruff", "check", "--isolated", "--ignore-noqa", "--select=F821")
    succeed(*ruff, "zoo/_stubgen", cwd=project.root)


def test_the_shrunk_c_compiles_to_the_same_code(project):
    def assembly(run_time):
        folder = run_time / "engine/accelerator"
        compiler = ("cc", "-S", "-o-", "-DNDEBUG", f"-I{sysconfig.get_path('include')}")
        return [succeed(*compiler, c.name, cwd=folder).stdout for c in sorted(folder.glob("*.c"))]

    assert assembly(project.root / "zoo/_stubgen/ffi") == assembly(ROOT / "stubgen/ffi") != []


def test_shrinking_keeps_the_text_of_strings():
    source = (
        'def f(a):\n    x = """1\n    2 # 3"""\n    return x + (f"{a[\'k\']}  "\n        "z")\n'
    )
    names = {}
    exec(shrink_python({"m.py": source})["m.py"], names)  # noqa: S102
    assert names["f"]({"k": 0}) == "1\n    2 # 30  z"
    assert (
        shrink_c('  f("a://b");  // why\n\n// more\n#define A \\\n  1\n')
        == 'f("a://b");\n#define A \\\n1\n'
    )
