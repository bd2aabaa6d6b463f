"""One class for all the builds of a source, which `init` binds with nothing built."""

import json
import shutil

import pytest

from tests.project import Project, block
from tests.support import FIXTURES, compile_library, run_python
from tests.type_checkers import assert_mypy_agrees, assert_pyright_agrees

SOURCE = "built_often.cc"
METADATA = "-DTVM_FFI_DLL_EXPORT_INCLUDE_METADATA=1"
ONE_EXPORT = """
#include <tvm/ffi/function.h>
static int64_t Run(int64_t %s) { return 1; }
TVM_FFI_DLL_EXPORT_TYPED_FUNC(run, Run);
"""


def build(kind):
    flags = {
        "two": [METADATA],
        "three": ["-DFACTOR=3", "-DSMALL"],
        "other": [METADATA, "-DCOUNT=double"],
    }
    return compile_library(SOURCE, *flags[kind], name=kind)


def with_source(root):
    project = Project(root)
    shutil.copy(FIXTURES / SOURCE, root)
    return project


@pytest.fixture(scope="module")
def bound(tmp_path_factory):
    project = with_source(tmp_path_factory.mktemp("builds"))
    project.succeed("init", "k", "--source", SOURCE)
    return project


@pytest.fixture
def project(bound, tmp_path):
    project = Project(tmp_path)
    shutil.copytree(bound.root, tmp_path, dirs_exist_ok=True)
    return project


def run_with_builds(project, code):
    start = (
        "import sys, numpy, pytest, k; from stubgen import ffi; two, three, other = sys.argv[1:]"
    )
    builds = map(build, ("two", "three", "other"))
    run_python(f"\n        {start}{code}", *builds, cwd=project.root)


def test_each_instance_calls_its_own_build(bound):
    code = """
        import copy, inspect, pathlib, pickle
        first, second = k.Kernels(two), k.Kernels(pathlib.Path(three), partial=True)
        x = numpy.ones(2, "float32")
        assert type(first.scale(x)) is numpy.ndarray
        assert first.scale(x).tolist() == [2.5, 2.5]
        assert second.scale(bias=1, x=x).tolist() == [4, 4]
        assert (first.times(count=5), second.times(5)) == (10, 15)
        assert k.Kernels.times(second, count=5) == 15
        assert first.float() == first.ffi() == first._label__() == 2
        first.append(items := [], self=lambda n: n + 5)
        assert items == [7]
        with pytest.raises(OverflowError, match="Kernels.times.. argument 'count' is int32"):
            first.times(2**32)
        with pytest.raises(TypeError, match="missing 1 required positional argument: 'count'"):
            first.times()
        assert list(inspect.signature(first.scale).parameters) == ["x", "bias"]
        assert first.scale.__doc__ == k.Kernels.scale.__doc__ == "Multiply by the build's factor."
        assert type(vars(first)["scale"]) is type(ffi.module.system_lib.__globals__["_kind"])
        assert copy.deepcopy([first]) == [first] and repr(first) == f"<Kernels of {two}>"
        with pytest.raises(TypeError, match="pass the path of its build"):
            pickle.dumps(first)
        """
    run_with_builds(bound, code)


def test_a_loaded_module_serves_and_is_kept(bound):
    code = """
        import gc, tvm_ffi
        from stubgen.loaders import DsoModule
        for load in (DsoModule, tvm_ffi.load_module, ffi.load_module):
            times = k.Kernels(load(two)).times
            gc.collect()
            assert times(count=4) == 8
            with pytest.raises(TypeError, match="exports times as"):
                k.Kernels(load(other))
        with pytest.raises(TypeError, match="cannot attach to int; pass the path"):
            k.Kernels(3)
        with pytest.raises(OSError, match="absent.so"):
            k.Kernels("absent.so")
        """
    run_with_builds(bound, code)


def test_a_build_of_something_else_is_refused(bound):
    code = """
        with pytest.raises(ffi.MissingFunctionError, match="three.* not export _label_, ffi, float;"):
            k.Kernels(three)
        with pytest.raises(ffi.MissingFunctionError, match="three.* does not export float;"):
            k.Kernels(three, partial=True).float()
        with pytest.raises(TypeError) as raised:
            k.Kernels(other, partial=True)
        assert "times as (float -> float), but Kernels.times is for (int -> float)" in str(raised.value)
        """
    run_with_builds(bound, code)


def test_an_export_whose_signature_is_hidden_takes_anything(project):
    schema = json.loads(project.read("schemas/k.json"))
    exports = schema["libraries"]["built_often"]["exports"]
    exports.update(times={}, scale={"params": ["Any", "float"]})
    project.write("schemas/k.json", json.dumps(schema))
    project.succeed("update", "k")
    code = """
        assert k.Kernels(two).times(2) == 4 and k.Kernels(other).times(0.25) == 0.5
        assert k.Kernels(two).scale(numpy.ones(1, "float32"), 1).tolist() == [3]
        """
    run_with_builds(project, code)


def test_a_subclass_overrides_and_calls_super(bound):
    code = """
        class Mine(k.Kernels):
            def times(self, count):
                return super().times(count) + 1
        assert Mine(two).times(2) == 5 and Mine(two).float() == 2
        """
    run_with_builds(bound, code)


def test_an_overlay_and_the_packages_settings_apply(project):
    overlay = """
        [libraries.built_often]
        rename = "Often"
        exports.times = { rename = "repeat", params.count = { default = 7 } }
        exports.append.params.items.type = "ffi.List[bool]"
        exports.ffi.skip = true
        """
    project.write("schemas/k.toml", overlay)
    project.succeed("init", "k", "--source", SOURCE, "--tensors", "ffi")
    code = """
        often = k.Often(two)
        assert often.repeat() == 14 and not hasattr(often, "ffi")
        assert type(often.scale(numpy.ones(2, "float32"))) is ffi.Tensor
        """
    run_with_builds(project, code)
    assert "bound as k/__init__.py:Often.repeat" in project.succeed("list", "times").out


@pytest.mark.dev_extra
def test_type_checkers_see_the_methods(project):
    program = """\
import k
kernels = k.Kernels("any.so")
total: float = kernels.times(count=1) + kernels.float()
kernels.times("1")  # wrong
kernels.timse(1)  # wrong
k.Kernels(3)  # wrong
"""
    project.write("use.py", program)
    assert_mypy_agrees(project.root, "k", "use.py")
    assert_pyright_agrees(project.root, "k", "use.py")


def test_dump_and_update_follow_the_source_and_keep_typed_code(project):
    before = project.snapshot()
    project.succeed("init", "k", "--source", SOURCE)
    project.succeed("dump")
    assert project.snapshot() == before
    project.edit(SOURCE, "bias = 0.5", "bias = 1.5")
    project.succeed("dump")
    project.edit("k/__init__.py", "stubgen checksum:", "noqa")  # so that the shapes decide
    project.succeed("update", "k")
    assert " = 1.5" in project.read("k/__init__.py")
    project.edit("k/__init__.py", "    @", "    def mine(self):\n        return 1\n\n    @")
    assert "module/built_often was edited by hand" in project.run("update", "k").err


WITH_ENUM = """
#include <tvm/ffi/container/tuple.h>
#include <tvm/ffi/function.h>
enum class Act { kRelu, kSilu };
[[deprecated("gone soon")]] static tvm::ffi::Tuple<int64_t, double> Run(Act act = Act::kSilu) {
  return tvm::ffi::Tuple<int64_t, double>(static_cast<int64_t>(act), 0.5);
}
TVM_FFI_DLL_EXPORT_TYPED_FUNC(run, Run);
"""


def test_enums_tuples_and_deprecations_reach_the_methods(tmp_path):
    project = Project(tmp_path)
    library = compile_library(project.write("csrc/act.cc", WITH_ENUM), METADATA)
    project.write("csrc/gate.cc", WITH_ENUM.replace("kRelu, kSilu", "kSilu"))
    project.succeed("init", "k", "--source", "csrc")
    project.succeed("check", "k", "--live")
    code = """
        import sys, pytest, k
        kernels = k.act.Kernels(sys.argv[1])
        with pytest.warns(DeprecationWarning, match="Kernels.run is deprecated: gone soon"):
            assert kernels.run() == kernels.run("silu") == (1, 0.5) and type(kernels.run()) is tuple
        assert (len(k.act.Act), len(k.gate.Act)) == (2, 1)
        """
    run_python(code, library, cwd=tmp_path)

    project.edit("csrc/gate.cc", "enum class Act { kSilu };", '#include "absent.h"')
    before = project.snapshot()
    code, _, err = project.run("dump")
    assert code == 2 and "gate.cc" in err and project.snapshot() == before


def test_each_of_several_sources_gets_a_module(tmp_path):
    project = Project(tmp_path)
    for name, parameter in (("norm.cu", "rows"), ("a/rope.cc", "first"), ("b/rope.cc", "second")):
        project.write(f"csrc/{name}", ONE_EXPORT % parameter)
    project.write("csrc/helpers.cc", "int help() { return 1; }\n")
    project.write("csrc/broken.cc", ONE_EXPORT % "x, (")
    assert (
        "broken.cc:1: no export can be read" in project.succeed("init", "k", "--source", "csrc").err
    )
    code = """
        import inspect, k
        modules = k.norm, k.a_rope_cc, k.b_rope_cc
        names = [list(inspect.signature(m.Kernels.run).parameters)[1] for m in modules]
        assert names == ["rows", "first", "second"]
        """
    run_python(code, cwd=tmp_path)
    project.write(
        "k/both.py", "".join(map(block, ["import-section", "module/norm", "module/a_rope_cc"]))
    )
    assert "defines Kernels, as another block" in project.run("update", "k").err


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (ONE_EXPORT % "x, (", (), f"the first error is {SOURCE}:3: "),
        ("int help() { return 1; }\n", (), "no C++ or CUDA source here exports"),
        (ONE_EXPORT % "x", ("--prefix", "k"), "no library is named"),
    ],
)
def test_a_source_that_gives_nothing_changes_nothing(project, text, options, cause):
    project.write(SOURCE, text)
    before = project.snapshot()
    code, _, err = project.run("init", "k", "--source", SOURCE, *options)
    assert code == 2 and cause in err.replace(f"{project.root}/", "")
    assert project.snapshot() == before


def test_two_builds_in_one_init_share_a_class(tmp_path):
    project = with_source(tmp_path)
    project.succeed("init", "k", "--lib", build("two"), build("three"))
    code = """
        assert not hasattr(k, "times") and not hasattr(k, "times_")
        assert k.Kernels(two).times(count=1) == 2
        assert k.Kernels(three, partial=True).times(count=1) == 3
        """
    run_with_builds(project, code)
    project.succeed("check", "k", "--live")
    assert "bound as k/__init__.py:Kernels.times" in project.succeed("list", "two:times").out


def test_builds_that_have_blocks_keep_their_functions(tmp_path):
    project = Project(tmp_path)
    for name in ("two", "three"):
        project.write(f"k/{name}.py", block("import-section") + block(f"module/{name}"))
    project.succeed("init", "k", "--lib", build("two"), build("three"))
    run_with_builds(project, "; import k.two, k.three; assert k.three.times(1) == 3")
    assert "Kernels" not in project.read("k/__init__.py")


def test_other_libraries_with_one_export_name_get_a_module_each(tmp_path):
    project = Project(tmp_path)
    project.succeed("init", "k", "--lib", build("two"), build("other"))
    run_with_builds(project, "; assert (k.two.times(1), k.other.times(0.25)) == (2, 0.5)")


@pytest.mark.parametrize("options", [("--source", SOURCE), ()])
def test_a_library_whose_driver_is_missing_is_bound_from_its_sources(tmp_path, options):
    project = Project(tmp_path)
    driver = compile_library(project.write("absent_driver.c", "int from_driver() { return 0; }"))
    linking = ("-DWITH_DRIVER", METADATA, f"-L{driver.parent}", "-labsent_driver")
    command = ("init", "k", "--lib", compile_library(SOURCE, *linking))
    code, _, err = project.run(*command)
    assert code == 2 and "libabsent_driver" in err and "--source" in err

    shutil.copy(FIXTURES / SOURCE, tmp_path)
    assert "bound from its sources alone" in project.succeed(*command, *options).err
    exports = json.loads(project.read("schemas/k.json"))["libraries"]["built_often"]["exports"]
    assert exports["scale"]["defaults"] == {"bias": 0.5}
    with_driver = {"LD_LIBRARY_PATH": driver.parent}
    run_python("import k; assert k.times(count=2) == 4", cwd=tmp_path, env=with_driver)
    again = "from stubgen.cli import main; main(['dump'])"
    assert "is up to date" in run_python(again, cwd=tmp_path, env=with_driver).stdout


VARYING = """
#include <tvm/ffi/function.h>
#ifndef TILE
#define TILE 8
#endif
#define FIXED 3
#define TWICE (2 * TILE)
constexpr int kTile = TILE;
enum class Steady { kOne, kTwo };
enum class Shifting {
#ifdef EXTRA
  kExtra,
#endif
  kLast
};
int Run(%s) { return 1; }
TVM_FFI_DLL_EXPORT_TYPED_FUNC(run, Run);
#ifdef EXTRA
TVM_FFI_DLL_EXPORT_TYPED_FUNC(extra, Run);
#endif
"""


@pytest.mark.parametrize(
    ("parameter", "lost", "macro"),
    [
        ("int a = TILE", "default", "TILE"),
        ("int a = TWICE + 1", "default", "TILE"),
        ("int a = kTile", "default", "TILE"),
        ("int a = GIVEN", "default", "GIVEN"),
        ("Shifting a", "enum", "EXTRA"),
    ],
)
def test_a_value_that_differs_between_builds_is_left_out(tmp_path, parameter, lost, macro):
    project = Project(tmp_path)
    project.write("a.cc", VARYING % f"{parameter}, Steady b = Steady::kTwo, COUNT c = FIXED")
    macros = "-D", "GIVEN=4", "COUNT=int"
    code, out, _ = project.run("dump", "--source", "a.cc", *macros, "-o", "a.json")
    assert code == 0 and f"run: the {lost} of `a`: a.cc:" in out
    assert f"it depends on {macro}, which each build may set otherwise" in out
    schema = json.loads(project.read("a.json"))
    assert schema["libraries"]["a"]["exports"]["run"]["defaults"] == {"b": 1, "c": 3}
    assert list(schema["enums"]) == ["a.Steady"]


def test_an_export_that_a_condition_leaves_out_is_reported(tmp_path):
    project = Project(tmp_path)
    project.write("a.cc", VARYING % "int a")
    command = "dump", "--source", "a.cc", "-o", "a.json"
    code, _, err = project.run(*command)
    assert code == 0 and err.startswith("a.cc:19: an `#if` leaves out the export extra; ")
    assert project.run(*command, "-D", "EXTRA")[::2] == (0, "")
