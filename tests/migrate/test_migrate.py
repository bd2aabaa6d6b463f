"""`migrate`, on packages that upstream's tool has just generated."""

import shutil
import sys
import tomllib

import pytest

from stubgen.blocks import writing
from stubgen.cli import main
from stubgen.commands import init
from tests.migrate.orchard import (
    HAND_WRITTEN,
    LIBRARY,
    MARK,
    PACKAGE,
    VALUES,
    Orchard,
)
from tests.support import FIXTURES, TESTING_LIB, run_python, succeed


def migrate_and_compare(orchard, *options):
    names, values, _ = orchard.survey(orchard.env)
    assert values == VALUES
    assert {":LIB", ":_count", ":_Graft.age", ":total", ":plant", ".raw:Basket"} <= names.keys()
    done = orchard.migrate(*options)
    assert orchard.survey() == [names, VALUES, False]
    kept = "".join(map(orchard.read, ["_ffi_api.py", "__init__.py", "legacy.py"])).splitlines()
    remaining = iter(kept)
    assert all(line in remaining for line in HAND_WRITTEN.splitlines() if line)
    orchard.run("check")
    return done


def test_names_values_and_hand_written_lines_are_kept(orchard):
    assert f"{MARK}(import): " in orchard.read("_ffi_api.py")
    done = migrate_and_compare(orchard)
    project = tomllib.loads((orchard.root / "pyproject.toml").read_text())
    assert project["tool"]["stubgen"]["packages"][PACKAGE]["prefix"] == "orchard"
    assert "# only for the next line" in orchard.read("raw.py")

    assert orchard.read("legacy.py").startswith("from stubgen import ffi as tvm_ffi\n")
    assert project["project"]["dependencies"] == ["ffi-stubgen"]
    assert (orchard.root / "CMakeLists.txt").read_text().endswith("orchard  # (the library)\n  )\n")
    ((_, said),) = orchard.listed(done)
    assert "overlay lets None" in said
    # The library refuses None for a container, so the overlay's rule must not promise it.
    assert "def _count(arg: ffi.IntsLike, /)" in orchard.read("_ffi_api.py")

    before = orchard.snapshot()
    again = orchard.migrate()
    assert "files changed: 0" in again.stdout and not again.stderr
    assert orchard.snapshot() == before

    (orchard.root / "schemas/orchard.toml").unlink()
    orchard.migrate()
    orchard.python("import orchard, pytest; pytest.raises(TypeError, orchard.is_absent, None)")


@pytest.mark.install
@pytest.mark.release
def test_the_earlier_spelling(tmp_path):
    old, library = tmp_path / "old", tmp_path / "liborchard.so"
    pip = sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile"
    succeed(*pip, "--target", old, "apache-tvm-ffi==0.1.10")
    flags = f"-I{old}/tvm_ffi/include", f"-L{old}/tvm_ffi/lib", "-ltvm_ffi"
    succeed("c++", "-std=c++17", "-shared", "-fPIC", FIXTURES / "orchard.cc", *flags, "-o", library)
    orchard = Orchard.generate(tmp_path / "project", library, {"PYTHONPATH": old})
    assert f"{MARK}(import-object): " in orchard.read("_ffi_api.py")
    migrate_and_compare(orchard)


def test_a_bundled_package_imports_no_stubgen(orchard):
    orchard.put("staged.py", "from stubgen import ffi\n")
    done = migrate_and_compare(orchard, "--bundle", "--tensors", "ffi")
    assert 'ffi.load_module(_orchard, tensors="ffi")' in orchard.read("_ffi_api.py")
    listed = dict(orchard.listed(done))
    assert orchard.read("legacy.py").startswith("from ._stubgen import ffi as tvm_ffi\n")
    assert done.stderr.count("overlay lets None") == 1
    assert "ffi-stubgen" not in (orchard.root / "pyproject.toml").read_text()
    assert "from ._stubgen import ffi" in listed["from stubgen import ffi"]
    orchard.python("""
        import sys, orchard.raw, orchard.fruit
        assert orchard.raw.plant().kind == "cox" and "stubgen" not in sys.modules
    """)
    assert "files changed: 0" in orchard.migrate().stdout


def test_an_installed_package_finds_its_library_in_its_top_folder(orchard):
    orchard.put("__init__.py", "from . import _ffi_api\nfrom ._ffi_api import Tree\n")
    orchard.migrate()
    shutil.move(orchard.root / LIBRARY, orchard.root / PACKAGE)
    orchard.python("import orchard.fruit; assert orchard.fruit.Apple(1, 'cox').kind == 'cox'")


def test_the_diff_is_a_patch_that_does_the_same(orchard, tmp_path):
    patched = orchard.copy(tmp_path / "other")
    before = patched.snapshot()
    shown = patched.migrate("--diff")
    assert patched.snapshot() == before
    (tmp_path / "patch").write_text(shown.stdout)
    succeed("git", "apply", "-p0", tmp_path / "patch", cwd=patched.root)
    done = orchard.migrate()
    assert patched.listed(shown) == orchard.listed(done)
    # A unified diff cannot show a new, empty file.
    assert patched.snapshot().items() <= orchard.snapshot().items()
    assert all(v == b"" for _, v in orchard.snapshot().items() - patched.snapshot().items())


def test_check_fails_once_upstreams_step_has_run_again(orchard):
    assert "nothing was checked" in orchard.run("check", PACKAGE, code=1).stdout
    orchard.migrate()
    orchard.run_upstream(init=False)
    assert "STUB_DIR" in orchard.run("check", code=1).stdout
    orchard.run("update")
    orchard.migrate()
    orchard.run("check")
    orchard.python("import orchard; assert orchard.LIB.grow(orchard.Tree(1).shade()) == 102")


def test_a_package_that_moves_in_stages_still_passes_check(orchard):
    blocks = "import-section", "global/orchard.shed.tools"
    orchard.put("moved.py", "".join(f"{MARK}(begin): {b}\n{MARK}(end)\n" for b in blocks))
    orchard.put("shed/__init__.py", "")
    orchard.run("dump", "--lib", LIBRARY, "-o", "schemas/orchard.json")
    orchard.run("update", PACKAGE, "--schemas", "schemas")
    for path in (PACKAGE, f"{PACKAGE}/_ffi_api.py"):
        assert "left alone" in orchard.run("check", path, "--schemas", "schemas").stderr
    orchard.migrate()
    orchard.python("import orchard.moved; assert orchard.moved.prune(orchard.Tree(3)) == 2")


@pytest.mark.parametrize("typed", ["def mine():\n    return 1\n", "LIMIT = 3\n", "# Ask first.\n"])
def test_what_was_typed_into_a_block_of_upstreams_is_not_lost(orchard, typed):
    text = orchard.read("_ffi_api.py")
    place = text.index(f"{MARK}(end)", text.index("(begin): global/orchard"))
    orchard.put("_ffi_api.py", (text[:place] + typed + text[place:]).encode())
    before = orchard.snapshot()
    line = text.count("\n", 0, place) + 1
    error = orchard.migrate(code=2).stderr
    assert f"_ffi_api.py:{line}: the block global/orchard was edited by hand" in error
    assert orchard.snapshot() == before


def test_the_wrong_library_changes_nothing_and_the_lines_are_those_on_disk(orchard):
    orchard.put("more.py", f"{MARK}(begin): global/testing\n{MARK}(end)\n")  # so, no prefix
    before = orchard.snapshot()
    done = orchard.run("migrate", PACKAGE, "--lib", TESTING_LIB, code=2)
    assert orchard.snapshot() == before
    (error,) = (line for line in done.stderr.splitlines() if "type 'orchard.Tree'" in line)
    line = orchard.read("_ffi_api.py").splitlines()[int(error.split(":")[1]) - 1]
    assert line.endswith("object/orchard.Tree")


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left")])
@pytest.mark.parametrize("step", [(init, "changes_for", 1), (writing, "_fill", 4)])
def test_a_failure_leaves_every_file_as_it_was(orchard, monkeypatch, failure, step):
    module, name, count = step
    real, calls = getattr(module, name), []

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == count:
            raise failure
        return real(*arguments)

    before = orchard.snapshot()
    monkeypatch.setattr(module, name, failing)
    monkeypatch.setattr("gc.set_threshold", lambda threshold: None)
    monkeypatch.chdir(orchard.root)
    assert main(["migrate", PACKAGE, "--lib", LIBRARY]) == 2
    assert len(calls) >= count and orchard.snapshot() == before


def test_what_cannot_be_migrated_is_refused_with_a_remedy(orchard):
    def refusal(folder=PACKAGE):
        before = orchard.snapshot()
        done = orchard.run("migrate", folder, "--lib", LIBRARY, code=2)
        assert orchard.snapshot() == before
        return done.stderr

    assert "name the package, such as python/orchard" in refusal("python")
    assert "no such folder" in refusal("absent")
    assert "ffi-stubgen init" in refusal("build")
    orchard.put("broken.py", "import tvm_ffi\ndef (\n")
    assert f"{PACKAGE}/broken.py:2: " in refusal()
    orchard.put("broken.py", "")
    orchard.write(".gitignore", "_ffi_api.py\n")
    succeed("git", "init", "-q", cwd=orchard.root)
    assert refusal().count("take it out of .gitignore") == 3


def test_all_problems_are_reported_in_one_run(orchard):
    orchard.put("broken.py", "import tvm_ffi\ndef (\n")
    orchard.put("more.py", f"{MARK}(begin): object/orchard.Absent\n{MARK}(end)\n")
    orchard.put("_ffi_api.py", orchard.read("_ffi_api.py").replace("# fmt: on", "LIMIT = 3", 2))
    before = orchard.snapshot()
    said = orchard.migrate(code=2).stderr
    assert all(words in said for words in ("broken.py:2", "orchard.Absent", "edited by hand"))
    assert orchard.snapshot() == before


def test_only_migrate_needs_libcst(orchard):
    code = f"""
        import sys
        sys.modules["libcst"] = None
        from stubgen.cli import main
        assert main(["init", "other", "--lib", "{LIBRARY}"]) == 0
        assert main(["update"]) == main(["check"]) == 0
        assert main(["migrate", "{PACKAGE}", "--lib", "{LIBRARY}"]) == 2
    """
    assert "pip install --prefer-binary libcst" in run_python(code, cwd=orchard.root).stderr


@pytest.mark.portable
def test_upstreams_own_testing_module(tmp_path):
    """Its classes use `c_class`, type maps, no base, and hand-written constructors."""
    code = """
        import pathlib, re, tvm_ffi.testing.testing as theirs
        text = pathlib.Path(theirs.__file__).read_text().replace("from .. ", "from tvm_ffi ")
        pathlib.Path("demo").mkdir()
        pathlib.Path("demo/__init__.py").write_text(text)
        print(*(n for n, v in vars(theirs).items() if getattr(v, "__module__", 0) == theirs.__name__))
    """
    names = run_python(code, cwd=tmp_path).stdout.split()
    project = Orchard(tmp_path)
    listed = project.listed(project.run("migrate", "demo", "--lib", TESTING_LIB))
    assert any("class _SchemaAllTypes" in line and "no base" in words for line, words in listed)
    code = """
        import sys
        from stubgen import ffi
        ffi.load_library("tvm_ffi:tvm_ffi_testing")
        import demo
        assert all(hasattr(demo, name) for name in sys.argv[1:])
        assert demo.TestIntPair(1, 2).sum() == 3
        assert type(demo._SchemaAllTypes.make_with(1, 2.0, "3")) is demo._SchemaAllTypes
    """
    assert len(names) > 20
    run_python(code, *names, cwd=tmp_path)
    project.run("check")
