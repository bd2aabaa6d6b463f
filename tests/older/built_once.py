"""A library and its bindings are built once, and run on every release from their own on.

`.ci/older` runs this file. STUBGEN_TEST_RELEASES is its folder of old releases.
"""

import functools
import os
import shutil
from pathlib import Path

import pytest

from tests.commands.test_release_notes import git, tag_all
from tests.support import ROOT, TESTING_LIB, package_dir, run_python, stubgen

RELEASES = Path(os.environ["STUBGEN_TEST_RELEASES"])
NEWEST = "newest"  # there is no such folder, so the development environment's is found
PAIRS = [
    ("0.1.10", "0.1.10"),
    ("0.1.10", "0.1.12"),
    ("0.1.10", NEWEST),
    ("0.1.12", "0.1.12"),
    ("0.1.12", NEWEST),
]
INIT = ("init", "once", "--lib", "libbuilt_once.so", "--prefix", "once")

PROGRAM = """
    import copy, pickle, warnings
    from typing import ClassVar
    import numpy as np, pytest
    warnings.simplefilter("error")
    import once
    from stubgen import ffi
    from stubgen.ffi.dataclasses import py_class

    options = once.Options("a long enough name", limit=100)
    options.size += 1
    for each in (copy.deepcopy(options), pickle.loads(pickle.dumps(options))):
        assert (each.name, each.size, each.limit) == ("a long enough name", 5, 100)
    assert once.Pair(1, 2).times(3) == 9
    assert once.pick({"a": [1, 2]}, "a") == (1, 2)
    pytest.raises(KeyError, once.pick, {}, "a")
    assert once.apply(lambda pair: pair.sum, once.Pair(1, 2)) == 3
    pytest.raises(ZeroDivisionError, once.apply, lambda number: 1 / number, 0)
    array = np.zeros(2)
    once.fill(array)
    assert list(array) == list(np.from_dlpack(once.apply(lambda tensor: tensor, array))) == [7, 0]

    with pytest.raises(TypeError, match="only C.. can make and destroy its field 'limit'"):
        py_class(type("Child", (once.Options,), {}))
    if ffi.get_global_func("ffi.StructuralWalk", allow_missing=True):
        assert py_class(type("Child", (once.Link,), {}))(options).next.size == 5
    else:
        with pytest.raises(TypeError, match="only C.. can make and destroy its field 'next'"):
            py_class(type("Child", (once.Link,), {}))

    if hasattr(once, "Colour"):
        red, green = once.Colour
        assert (green.name, green.value) == ("green", 1)
        assert (red.attrs, green.attrs) == ({}, {"wavelength": 530})
        assert once.Colour("green") is once.Colour(1) is once.Colour.green is green
        assert once.apply(lambda colour: colour, red) is red
        wavelength = once.Colour.def_attr("wavelength")
        assert wavelength[green] == 530 and red not in wavelength
        with pytest.raises((TypeError, ffi.NotRegisteredError), match="0.1.13"):
            wavelength[red] = 700

        class ByHand(ffi.dataclasses.Enum, type_key="once.Colour"):
            green: ClassVar["ByHand"]

        assert ByHand.green.same_as(green) and len(ByHand) == 2
        with pytest.raises((TypeError, ffi.NotRegisteredError), match="0.1.13"):
            class More(ffi.dataclasses.Enum, type_key="once.Colour"):
                blue = ffi.dataclasses.auto()
        print("with enums")
"""


def on(release, **more):
    return {"PYTHONPATH": f"{RELEASES / release}{os.pathsep}{ROOT}", **more}


@functools.cache
def compiled(release):
    code = "from tests.support import compile_library as c; print(c('built_once.cc'))"
    return run_python(code, env=on(release)).stdout.strip()


def succeed_on(release, *args, cwd):
    done = stubgen(*args, cwd=cwd, env=on(release))
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(("built", "running"), PAIRS)
def test_bindings_are_the_same_and_run(tmp_path, built, running):
    first, second = tmp_path / "first", tmp_path / "second"
    for folder, release in ((first, built), (second, running)):
        folder.mkdir()
        shutil.copy(compiled(built), folder)
        succeed_on(release, *INIT, cwd=folder)
    for name in ("schemas/once.json", "once/__init__.py"):
        assert (first / name).read_text() == (second / name).read_text()
    succeed_on(running, "check", "--live", cwd=first)
    for pure in "01":
        done = run_python(PROGRAM, cwd=first, env=on(running, STUBGEN_PURE=pure))
        assert (done.stdout, done.stderr) == ("with enums\n" * (built != "0.1.10"), "")


@pytest.mark.parametrize("release", ["0.1.10", "0.1.12"])
def test_bindings_of_the_newest_testing_library_run_on_an_older_one(tmp_path, release):
    succeed_on(NEWEST, "init", "demo", "--lib", TESTING_LIB, "--prefix", "testing", cwd=tmp_path)
    code = """
        import demo, pytest
        from stubgen import ffi

        assert (demo.TestIntPair(1, 2).sum(), demo.add_one(1)) == (3, 2)
        with pytest.raises(ffi.NotRegisteredError, match="has no function"):
            demo.make_visit_region_graph(False)
    """
    run_python(code, cwd=tmp_path, env=on(release))


@pytest.mark.parametrize(("built", "needed"), [("0.1.12", "0.1.11"), (NEWEST, "0.1.1[34]")])
def test_a_library_from_newer_headers_is_refused(built, needed):
    newest = package_dir("tvm_ffi") / "lib" / "libtvm_ffi_testing.so"
    code = """
        import sys, pytest
        from stubgen import ffi

        with pytest.raises(OSError, match=f"too old for it; .*apache-tvm-ffi>={sys.argv[2]}"):
            ffi.load_library(sys.argv[1])
    """
    run_python(code, newest if built == NEWEST else compiled(built), needed, env=on("0.1.10"))


def test_a_library_with_newer_enums_is_refused():
    code = """
        import pytest
        from stubgen import ffi

        with pytest.raises(OSError, match="too old for it; .*apache-tvm-ffi>=0.1.13"):
            ffi.load_library("tvm_tirx:tvm_runtime")
    """
    run_python(code, env=on("0.1.12"))


def test_diff_compares_the_testing_libraries_of_two_releases(tmp_path):
    git(tmp_path, "init")
    for version in ("0.1.10", NEWEST):
        succeed_on(version, "dump", "--lib", TESTING_LIB, "-o", "schemas/t.json", cwd=tmp_path)
        tag_all(tmp_path, version)
    forward = stubgen("diff", "0.1.10", cwd=tmp_path)
    assert forward.returncode == 0 and "- `testing.TestFrozenCxx`: added" in forward.stdout
    git(tmp_path, "checkout", "0.1.10")
    back = stubgen("diff", NEWEST, cwd=tmp_path)
    assert back.returncode == 1 and "- `testing.TestFrozenCxx`: removed" in back.stdout
