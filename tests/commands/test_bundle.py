"""Packages that carry their own run time: how `update` and `check` keep the copy."""

import shutil
import sys
import zlib

import pytest

from tests.project import MARK, Project
from tests.support import ROOT, run, run_python, succeed

BUNDLED = "[tool.stubgen.packages.zoo]\nbundle = true"
CORE = "zoo/_stubgen/ffi/__init__.py"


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


def as_from_another_release(project, files):
    """Replace the bundle, with a list in the form of the first release that wrote one."""
    shutil.rmtree(project.root / "zoo/_stubgen")
    lines = [f"{len(files)} files, made from the run time 0123456789abcdef\n"]
    for name, data in files.items():
        project.write(f"zoo/_stubgen/{name}", data)
        lines.append(f"{zlib.crc32(data):08x} {name}\n")
    project.write("zoo/_stubgen/checksums.txt", "".join(lines))


def tree(project):
    paths = (project.root / "zoo/_stubgen").rglob("*")
    return {path.relative_to(project.root): path.is_file() and path.read_bytes() for path in paths}


def test_the_bindings_use_the_copy_which_has_its_licence(project):
    assert "from ._stubgen import ffi" in project.read("zoo/__init__.py")
    assert "from stubgen" not in project.read("zoo/__init__.py") + project.read("zoo/care.py")
    assert project.read("zoo/_stubgen/LICENSE") == (ROOT / "LICENSE").read_text()
    before = project.snapshot()
    assert project.succeed("check").err == project.succeed("update").err == ""
    assert project.snapshot() == before


def test_the_copy_is_the_run_time_byte_for_byte(project):
    def sources(folder):
        paths = (path for path in folder.rglob("*") if path.suffix in (".py", ".c", ".h"))
        return {path.relative_to(folder): path.read_bytes() for path in paths}

    assert sources(project.root / "zoo/_stubgen/ffi") == sources(ROOT / "stubgen/ffi") != {}


def test_the_markers_in_the_copy_are_not_the_users(project):
    files = (project.root / "zoo/_stubgen").rglob("*.py")
    marked = [path for path in files if f"{MARK}(begin)" in path.read_text()]
    assert marked and "found no blocks" in project.succeed("update", *marked).out
    project.configure()  # as when one stops bundling, and has not yet deleted the folder
    project.succeed("update")
    assert project.succeed("check").out == "2 files up to date\n"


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


OLDER = {"ffi/__init__.py": b"old = 1\n", "ffi/gone.py": b"", "ffi/lost/deep/gone.py": b"a = 1\n"}


def test_another_releases_copy_is_replaced_and_leaves_nothing_behind(project):
    fresh = tree(project)
    as_from_another_release(project, OLDER)
    succeed(sys.executable, "-m", "compileall", "zoo/_stubgen/ffi/lost", cwd=project.root)
    check = project.run("check")
    assert check.code == 1 and "run time is stale; run `ffi-stubgen update`" in check.out
    project.succeed("update")
    assert tree(project) == fresh
    project.succeed("check")


@pytest.mark.parametrize("name", ["mine.py", "ffi/lost/deep/mine.py"])
def test_a_file_of_the_users_outlasts_an_upgrade(project, name):
    as_from_another_release(project, OLDER)
    project.write(f"zoo/_stubgen/{name}", "mine = 1\n")
    project.succeed("update", "--force")
    assert project.read(f"zoo/_stubgen/{name}") == "mine = 1\n"
    project.succeed("check")


@pytest.mark.parametrize("name", ["ffi/__init__.py", "ffi/gone.py", "ruff.toml"])
def test_an_upgrade_that_would_lose_the_users_text_is_refused(project, name):
    """In a file that changes, in one that goes, and in one of the user's whose name is now taken."""
    as_from_another_release(project, OLDER)
    project.write(f"zoo/_stubgen/{name}", "mine = 1\n")
    before = project.snapshot()
    code, _, err = project.run("update")
    assert code == 2 and err.startswith(f"zoo/_stubgen/{name}:1: ")
    assert project.snapshot() == before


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


def test_a_formatted_copy_is_up_to_date_and_an_upgrade_replaces_it(project):
    files = [CORE, "zoo/_stubgen/ffi/engine/values/rules.py"]
    fresh = [*map(project.read, files)]
    for tool in ("isort --force-single-line-imports", "black -W1 -l 50"):
        succeed(sys.executable, "-m", *tool.split(), *files, cwd=project.root)
    assert not {*fresh} & {*map(project.read, files)}
    before = project.snapshot()
    project.succeed("check")
    project.succeed("update")
    assert project.snapshot() == before

    project.edit("zoo/_stubgen/checksums.txt", " ffi/__init__.py", " ffi/gone.py")
    gone = (project.root / CORE).rename(project.root / "zoo/_stubgen/ffi/gone.py")
    project.succeed("update")
    assert not gone.exists() and project.read(CORE) == fresh[0]


def test_a_comment_in_the_copy_is_an_edit(project):
    project.write(CORE, project.read(CORE) + "# mine\n")
    code, _, err = project.run("update")
    assert code == 2 and "was edited" in err


def test_ruff_passes_over_the_copy(project):
    project.configure(f'{BUNDLED}\n[tool.ruff]\nline-length = 40\nlint.select = ["ALL"]')
    for tool in ("ruff format --check", "ruff check"):
        succeed(sys.executable, "-m", *tool.split(), "zoo/_stubgen", cwd=project.root)
        succeed(sys.executable, "-m", *tool.split(), CORE, cwd=project.root)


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
