"""The package `alg`: the bindings of algebra.cc with the overlay algebra.toml."""

import shutil
from pathlib import Path

import pytest

from tests.support import compile_library, import_from, init_package


@pytest.fixture(scope="session")
def algebra_root(tmp_path_factory):
    root = tmp_path_factory.mktemp("algebra")
    (root / "schemas").mkdir()
    shutil.copy(Path(__file__).with_name("algebra.toml"), root / "schemas/alg.toml")
    init_package(root, "alg", compile_library("algebra.cc"), prefix="alg")
    return root


@pytest.fixture(scope="session")
def alg(algebra_root):
    return import_from(algebra_root, "alg")
