"""The package `alg`: the bindings of algebra.cc with the overlay algebra.toml."""

import importlib
import shutil
import sys
from pathlib import Path

import pytest

from tests.support import compile_library, init_package


@pytest.fixture(scope="session")
def algebra_root(tmp_path_factory):
    root = tmp_path_factory.mktemp("algebra")
    (root / "schemas").mkdir()
    shutil.copy(Path(__file__).with_name("algebra.toml"), root / "schemas/alg.toml")
    init_package(root, "alg", compile_library("algebra.cc"), prefix="alg")
    return root


@pytest.fixture(scope="session")
def alg(algebra_root):
    sys.path.insert(0, str(algebra_root))
    try:
        return importlib.import_module("alg")
    finally:
        sys.path.remove(str(algebra_root))
