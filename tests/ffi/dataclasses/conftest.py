import importlib

import pytest

from tests.support import compile_library, init_package


@pytest.fixture(scope="session")
def parents(project):
    init_package(project, "parents", compile_library("parents.cc"), prefix="parents")
    importlib.invalidate_caches()
    return importlib.import_module("parents")
