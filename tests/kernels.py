"""The libraries of kernels. That of fixtures/kernels.cc comes by each way of calling it."""

import functools
import importlib
import shutil
import sys
import types

import pytest

from stubgen import ffi
from stubgen.loaders import DsoModule
from tests.support import FIXTURES, ROOT, compile_library, init_package, succeed

NAMES = ["stream_of", "stream_with", "scale", "empty", "doubled", "empty_like", "double_all"]
NAMES += ["visit", "lend", "lend_scratch", "second"]


@pytest.fixture(scope="session")
def kernel_package(tmp_path_factory):
    """Gives the generated package for a value of the setting `tensors`."""
    folder = tmp_path_factory.mktemp("kernels")
    sys.path.insert(0, str(folder))

    @functools.cache
    def package(tensors):
        name = f"kernels_for_{tensors}"
        init_package(folder, name, compile_library("kernels.cc"), prefix="kernels", tensors=tensors)
        importlib.invalidate_caches()
        return importlib.import_module(name)

    yield package
    sys.path.remove(str(folder))


@pytest.fixture(scope="session", params=["wrappers", "get_global_func", "DsoModule"])
def route(request, kernel_package):
    """Gives the kernels, as attributes, for a value of the setting `tensors`."""

    def kernels(tensors):
        setting = {"tensors": tensors} if tensors else {}
        if request.param == "wrappers":
            return kernel_package(tensors)
        if request.param == "DsoModule":
            module = DsoModule(compile_library("kernels.cc", "-DEXPORTS_ONLY"), **setting)
            return types.SimpleNamespace(**{name: module[name] for name in NAMES})
        ffi.load_library(compile_library("kernels.cc"))
        found = {name: ffi.get_global_func(f"kernels.{name}", **setting) for name in NAMES}
        return types.SimpleNamespace(**found)

    return kernels


@pytest.fixture(scope="session")
def kernels(route):
    return route("ffi")


@pytest.fixture(scope="session")
def for_caller(route):
    return route(None)  # the default


@pytest.fixture(scope="session")
def contracts(tmp_path_factory, cache_of_this_run):
    """The bindings of fixtures/contracts.cc."""
    name, source = "contracts", FIXTURES / "contracts.cc"
    folder = tmp_path_factory.mktemp(name)
    options = ["--lib", compile_library(source), "--prefix", name, "--source", source]
    succeed(sys.executable, "-m", "stubgen", "init", name, *options, cwd=folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield importlib.import_module(name)


@pytest.fixture(scope="session")
def layers(tmp_path_factory, cache_of_this_run):
    """The committed bindings of examples/layers, with CUDA kernels where there is an nvcc."""
    project = tmp_path_factory.mktemp("layers") / "project"
    shutil.copytree(ROOT / "examples/layers", project, ignore=shutil.ignore_patterns("build"))
    succeed("cmake", "-S", ".", "-B", "build", f"-DPython_EXECUTABLE={sys.executable}", cwd=project)
    succeed("cmake", "--build", "build", cwd=project)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(project)
        yield importlib.import_module("layers")
