import importlib
import sys
import textwrap

import pytest

from tests.support import TESTING_LIB, compile_library, init_package, run_python


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """A folder with the packages `testing_bindings` and `menagerie`."""
    folder = tmp_path_factory.mktemp("bindings")
    init_package(folder, "testing_bindings", TESTING_LIB, prefix="testing")
    init_package(folder, "menagerie", compile_library("menagerie.cc"), prefix="menagerie")
    sys.path.insert(0, str(folder))
    yield folder
    sys.path.remove(str(folder))


@pytest.fixture(scope="session")
def testing(project):
    return importlib.import_module("testing_bindings")


@pytest.fixture(scope="session")
def menagerie(project):
    return importlib.import_module("menagerie")


@pytest.fixture
def isolated(project):
    """Runs code in a new interpreter that has both packages. It must end cleanly and silently."""

    def run(code, before="", **env):
        prelude = (
            f"{before}\nimport menagerie, testing_bindings as testing\nfrom stubgen import ffi\n"
        )
        done = run_python(prelude + textwrap.dedent(code), cwd=project, env=env)
        assert done.stderr == ""
        return done.stdout

    return run
