"""The shipped TIRx bindings, from building a kernel to running it."""

import importlib
import inspect
import pkgutil
import runpy
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from stubgen import ffi, generated
from stubgen.generated import compiler, ir, tirx, transform
from tests.support import ROOT, run, run_python, succeed
from tests.type_checkers import assert_mypy_agrees

HERE = Path(__file__).parent
EXAMPLE = ROOT / "examples/tirx_vector_add.py"
ENGINES = pytest.mark.parametrize("pure", ["", "1"], ids=["accelerator", "ctypes"])


def test_most_parameters_have_real_names():
    kinds = []
    for child in pkgutil.walk_packages(generated.__path__, "stubgen.generated."):
        for value in vars(importlib.import_module(child.name)).values():
            if getattr(value, "__module__", None) == child.name:
                members = vars(value).values() if inspect.isclass(value) else [value]
                for function in filter(inspect.isfunction, map(inspect.unwrap, members)):
                    parameters = inspect.signature(function).parameters.values()
                    kinds += [each.kind for each in parameters if each.name != "self"]
    named = kinds.count(inspect.Parameter.POSITIONAL_OR_KEYWORD)
    assert len(kinds) > 900 and named / len(kinds) >= 0.85


@pytest.mark.parametrize("name", ["ffi.json", "tirx.json"])
def test_the_dumps_hold_none_of_their_libraries_text(name):
    assert '"doc":' not in (ROOT / "schemas" / name).read_text().replace('"name": "doc"', "")


@ENGINES
def test_expressions_passes_and_modules(pure):
    succeed(sys.executable, HERE / "expressions.py", env={"STUBGEN_PURE": pure})


@ENGINES
def test_none_for_an_object_never_crashes(pure, tmp_path):
    done = run(sys.executable, HERE / "none_probe.py", cwd=tmp_path, env={"STUBGEN_PURE": pure})
    calls = done.stdout.splitlines()
    assert done.returncode == 0, f"{calls[-1:]}\n{done.stderr[-2000:]}"
    assert len(calls) > 1000


def test_none_is_refused_by_name_only_where_the_library_cannot_take_it():
    with pytest.raises(TypeError, match="func.*None"):
        transform.MakeModulePass(None, transform.PassInfo(0, "p"))
    assert not ir.IRModule({}, None, {}).attrs.dict
    assert transform.PassInstrument("quiet", None, None, None, None, None).name == "quiet"


@pytest.mark.portable
def test_only_what_needs_the_compiler_loads_it():
    code = """
        from stubgen.generated import runtime
        from tests.loaders.probes import tvm_libraries as loaded
        runtime.empty((2,))
        assert loaded() == ["tvm_ffi", "tvm_runtime"]
        assert runtime.enabled("llvm") is True
        assert "tvm_tirx_llvm_backend_native" in loaded() and "tvm_ffi_orcjit" not in loaded()
        """
    run_python(code, cwd=ROOT)


@ENGINES
def test_the_example_runs_without_upstreams_python(pure):
    code = """
        import runpy, sys
        runpy.run_path(sys.argv[1], run_name="__main__")
        assert not {"tvm_ffi", "tvm_tirx"} & set(sys.modules)
        """
    assert run_python(code, EXAMPLE, env={"STUBGEN_PURE": pure}).stdout.endswith("[2. 4. 6. 8.]\n")


@pytest.mark.dev_extra
def test_the_example_is_short_and_both_programs_pass_mypy(tmp_path):
    assert len(EXAMPLE.read_text().splitlines()) <= 60
    # mypy finds `stubgen.generated` only where a wheel puts it.
    binaries = shutil.ignore_patterns("__pycache__", "*.so")
    for folder, place in ("stubgen", "stubgen"), ("generated", "stubgen/generated"):
        shutil.copytree(ROOT / folder, tmp_path / place, ignore=binaries)
    programs = EXAMPLE, HERE / "expressions.py"
    copies = [shutil.copy(program, tmp_path) for program in programs]
    assert_mypy_agrees(tmp_path, "stubgen/generated", *copies, python=sys.executable)


@pytest.fixture(scope="module")
def module():
    return runpy.run_path(str(EXAMPLE))["vector_add"]()


@pytest.mark.portable
def test_compiled_code_runs_without_a_file_and_checks_its_arguments(module):
    before = str(module)
    add = compiler.compile_module(module).main
    a, c = np.arange(1024, dtype="float32"), np.zeros(1024, "float32")
    add(a, a, c)
    assert (c == 2 * a).all() and str(module) == before
    with pytest.raises((TypeError, ValueError), match="shape"):
        add(a[:5], a, c)


def test_only_functions_with_a_symbol_are_public_once_one_has_it(module, tmp_path):
    public = module["main"].with_attr("global_symbol", "add")
    functions = {ir.GlobalVar("add"): public}
    with pytest.raises(ValueError, match="'helper', a private function that takes tensors"):
        compiler.compile_module(ir.IRModule(functions | {ir.GlobalVar("helper"): module["main"]}))
    helper = tirx.Function([], ir.Evaluate(0), ir.MissingType(), ir.DictAttrs({}))
    both = ir.IRModule(functions | {ir.GlobalVar("helper"): helper})
    path = compiler.export_library(compiler.compile_module(both), tmp_path / "two.so")
    library = ffi.load_module(path)
    assert "add" in library and "helper" not in library


def test_what_cannot_be_compiled_or_linked(module, tmp_path, monkeypatch):
    with pytest.raises(TypeError, match="expected an ir.IRModule, got Function"):
        compiler.compile_module(module["main"])
    with pytest.raises(ValueError, match="CUDA .* need tvm_tirx"):
        compiler.compile_module(module, "cuda")
    with pytest.raises(ValueError, match="at least one function"):
        compiler.compile_module(ir.IRModule())
    compiled, path = compiler.compile_module(module), tmp_path / "add.so"
    path.write_text("the older library")
    for linker, error in ("no-such-compiler", FileNotFoundError), ("false", RuntimeError):
        monkeypatch.setenv("CC", linker)
        with pytest.raises(error, match="cannot link"):
            compiler.export_library(compiled, path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["the older library"]
