"""Every way to install, each into a fresh environment outside the checkout."""

import json
import re
import sys
import tomllib
from importlib.metadata import distributions

import pytest

from tests.install.environments import (
    GIT_SETTINGS,
    Environment,
    copy_checkout,
    outside_variables,
    tracked_files,
    without_compiler,
)
from tests.project import Project
from tests.support import ROOT, TESTING_LIB, run, succeed
from tests.type_checkers import assert_mypy_agrees, assert_pyright_agrees

pytestmark = pytest.mark.install

INIT = ("init", "demo", "--lib", TESTING_LIB, "--prefix", "testing")
USE = """
import sys
import demo
from stubgen import ffi, loaders
from stubgen.generated import runtime

assert ffi.__file__.startswith(sys.prefix) and runtime.__file__.startswith(sys.prefix)
assert demo.add_one(demo.TestIntPair(1, 2).sum()) == 4
assert demo.echo(2**60) == 2**60 and list(demo.echo(["a", 1.5])) == ["a", 1.5]
assert demo.apply(lambda text: text * 2, "a long string") == "a long string" * 2
assert "tvm_ffi" not in sys.modules
print(ffi.ACCELERATED)
"""
USER_CODE = """\
import demo
from stubgen import ffi
from stubgen.generated import runtime

pair = demo.TestIntPair(1, 2)
total: int = demo.add_one(pair.sum())
tensor: ffi.Tensor = runtime.empty((2, 3), "float32")
demo.add_one("one")  # wrong
text: str = pair.sum()  # wrong
pair.a = 3  # wrong
ffi.get_global_func(1)  # wrong
count: int = runtime.MemoryScope("shared").name  # wrong
"""
OLDEST_RELEASE = "0.1.10"
NEWEST_REFUSED_RELEASE = "0.1.9"


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = copy_checkout(tmp_path_factory.mktemp("repository"))
    for command in ("init", "add --force .", "commit -m Copy"):
        succeed("git", *command.split(), cwd=folder, env=GIT_SETTINGS)
    return folder


def build_wheel(folder, env=None):
    """With no options, `build` makes the sdist, and then the wheel from that."""
    copy_checkout(folder)
    succeed(sys.executable, "-m", "build", cwd=folder, env={**outside_variables(), **(env or {})})
    (wheel,) = folder.glob("dist/*.whl")
    return wheel


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build_wheel(tmp_path_factory.mktemp("source"))


def assert_commands_work(environment, accelerated):
    environment.succeed(environment.script, *INIT)
    environment.succeed(environment.script, "check", "--live")
    module = environment.project / "demo" / "__init__.py"
    fresh = module.read_text()
    module.write_text(fresh.replace("def add_one(", "def add_two("))
    assert environment.run(environment.script, "check").returncode == 1
    assert environment.run(environment.script, "update").returncode == 2  # the edit is kept
    environment.succeed(environment.python, "-m", "stubgen", "update", "--force")
    assert module.read_text() == fresh
    used = environment.succeed(environment.python, "-c", USE)
    assert (used.stdout, used.stderr) == (f"{accelerated}\n", "")


def assert_types_are_seen(environment):
    (environment.project / "user.py").write_text(USER_CODE)
    for assert_agrees in assert_mypy_agrees, assert_pyright_agrees:
        assert_agrees(environment.project, "user.py", "demo", python=environment.python)


def assert_the_checkout_is_installed_inside_stubgen(environment):
    (installed,) = distributions(name="ffi-stubgen", path=[str(environment.site_packages)])
    files = {str(file): file for file in installed.files if ".dist-info/" not in str(file)}
    shipped = {
        name if name.startswith("stubgen/") else f"stubgen/{name}": ROOT / name
        for name in tracked_files(ROOT)
        if name.startswith(("stubgen/", "templates/", "schemas/", "generated/"))
    }
    assert shipped.keys() - files.keys() == set()
    assert [n for n, path in shipped.items() if files[n].read_binary() != path.read_bytes()] == []
    built = {name for name in files if re.fullmatch(r"stubgen/.*/_accelerator\..*so", name)}
    assert files.keys() - shipped.keys() - built == {"../../../bin/ffi-stubgen"}


@pytest.mark.parametrize("compiler", [True, False], ids=["compiler", "no-compiler"])
@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_install_works(route, compiler, request, tmp_path):
    machine = {} if compiler else without_compiler(tmp_path / "bin")
    if route == "git":
        source = f"git+{request.getfixturevalue('repository').as_uri()}"
    elif compiler:
        source = request.getfixturevalue("wheel")
    else:
        source = build_wheel(tmp_path / "source", machine)
    environment = Environment(tmp_path)
    environment.install(source, env=machine)
    assert_the_checkout_is_installed_inside_stubgen(environment)
    assert_commands_work(environment, accelerated=compiler)
    if route == "wheel" and compiler:  # every route has just been shown to give the same files
        assert_types_are_seen(environment)


@pytest.mark.release
def test_the_oldest_declared_release_works_and_the_one_before_is_refused(wheel, tmp_path):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    requirement = next(line for line in declared if line.startswith("apache-tvm-ffi"))
    environment = Environment(tmp_path)
    assert requirement.startswith(f"apache-tvm-ffi>={OLDEST_RELEASE},")
    environment.install(wheel, f"apache-tvm-ffi=={OLDEST_RELEASE}")
    assert_commands_work(environment, accelerated=True)

    environment.install("--no-deps", f"apache-tvm-ffi=={NEWEST_REFUSED_RELEASE}")
    remedy = f"which stubgen does not support; run `pip install '{requirement}'`"
    environment.succeed(environment.script, "check")  # which loads no library
    for command in (INIT, ("dump",), ("check", "--live")):
        refused = environment.run(environment.script, *command)
        assert refused.returncode == 2 and remedy in refused.stderr, refused.stderr
        assert "Traceback" not in refused.stderr
    refused = environment.run(environment.python, "-c", "import demo; demo.add_one(1)")
    assert refused.returncode == 1
    assert re.fullmatch(f"OSError: .*{re.escape(remedy)}", refused.stderr.splitlines()[-1])


def test_pre_commit_installs_the_published_hook_by_itself(repository, tmp_path):
    project = Project(tmp_path / "project")
    revision = succeed("git", "rev-parse", "HEAD", cwd=repository).stdout.strip()
    source = {"repo": str(repository), "rev": revision, "hooks": [{"id": "stubgen-check"}]}
    project.write(".pre-commit-config.yaml", json.dumps({"repos": [source]}))
    project.succeed("update")
    variables = {**outside_variables(), "PRE_COMMIT_HOME": tmp_path / "cache"}
    succeed("git", "init", cwd=project.root, env=variables)
    hooks = (sys.executable, "-m", "pre_commit", "run", "--all-files")
    succeed(*hooks, cwd=project.root, env=variables)
    project.change_schema()
    refused = run(*hooks, cwd=project.root, env=variables)
    assert refused.returncode == 1 and "object/zoo.Animal is stale" in refused.stdout
