"""Finding and loading libraries."""

import os
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen import ffi
from stubgen.ffi.native.locate import locate
from stubgen.ffi.native.platform.elf import ElfFile
from tests.support import ROOT, TESTING_LIB, compile_library, run_python, succeed


@pytest.mark.newest
def test_importing_loads_nothing_and_the_first_use_little(isolated):
    code = """
        import sys
        from tests.loaders.probes import tvm_libraries

        from stubgen.generated import ir, runtime
        assert tvm_libraries() == []
        runtime.empty(1)
        assert tvm_libraries() == ["tvm_ffi", "tvm_runtime"]
        assert not {"tvm_ffi", "tvm_tirx", "numpy", "jinja2", "black"} & set(sys.modules)
        """
    isolated(code, before=f"import sys; sys.path.append({str(ROOT)!r})")


def test_the_engine_is_the_one_asked_for():
    code = "from stubgen import ffi; print(ffi.ACCELERATED, ffi.why_not_accelerated())"
    said = run_python(code, env={"STUBGEN_PURE": "1"}).stdout
    assert said == "False the environment variable STUBGEN_PURE turns it off\n"
    assert (ffi.why_not_accelerated() is None) == ffi.ACCELERATED


@pytest.mark.newest
@pytest.mark.parametrize(
    ("content", "cause"), [(None, "was not built"), (b"junk", "cannot be used")]
)
def test_a_copy_works_under_any_name_and_says_why_it_fell_back(tmp_path, content, cause):
    for part in "ffi", "loaders":
        shutil.copytree(ROOT / "stubgen" / part, tmp_path / "zoo/_runtime" / part)
    for extension in tmp_path.rglob("_accelerator*.so"):
        extension.write_bytes(content) if content else extension.unlink()
    code = f"""
        import sys, numpy, pytest
        sys.modules["stubgen"] = None
        from zoo._runtime import ffi
        from zoo._runtime.loaders import DsoModule, cuda, minrpc
        assert {cause!r} in ffi.why_not_accelerated() and not ffi.ACCELERATED
        assert "accelerator.cmake" in ffi.why_not_accelerated()
        ffi.register_global_func("tests.first", abs)  # so that the next library goes on trial
        ffi.load_library("{TESTING_LIB}")
        echo = ffi.get_global_func("testing.echo")
        assert type(echo([{{1: numpy.zeros(2)}}])[0][1]) is numpy.ndarray
        assert isinstance(ffi.get_global_func("testing.enum_variant_get")("Beta"), ffi.Enum)
        ffi.register_global_func("runtime.RuntimeEnabled", abs)
        with pytest.raises(OSError, match="runtime.RuntimeEnabled"):
            ffi.load_library("tvm_tirx:tvm_runtime")
        """
    run_python(code, cwd=tmp_path, env={"STUBGEN_PURE": "0"})


@pytest.mark.dev_extra
def test_checking_for_a_clash_does_not_fork(isolated):
    isolated("""
        import os, pytest
        os.register_at_fork(before=lambda: os.write(2, b"forked"))
        assert testing.add_one(1) == 2
        ffi.load_library("tvm_tirx:tvm_runtime")
        with pytest.raises(OSError, match="clashes with"):
            ffi.load_library("tvm:tvm_runtime")
        """)


@pytest.mark.newest
def test_a_clash_with_what_upstream_registered_raises(isolated):
    isolated("""
        import pytest, tvm_ffi
        tvm_ffi.register_global_func("runtime.RuntimeEnabled", abs)
        with pytest.raises(OSError, match="runtime.RuntimeEnabled"):
            ffi.load_library("tvm_tirx:tvm_runtime")
        """)


def test_the_environment_overrides_the_search(tmp_path, monkeypatch):
    installed = locate(TESTING_LIB)
    copy = shutil.copy(installed, tmp_path)
    monkeypatch.setenv("STUBGEN_LIBRARY_PATH", f"{tmp_path / 'absent'}{os.pathsep}{tmp_path}")
    assert locate(TESTING_LIB) == locate("../build/libtvm_ffi_testing.so", "/pkg") == copy
    assert locate(installed) == installed


def test_an_installed_package_may_carry_its_library(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/libzoo.so").touch()
    assert locate("../build/libzoo.so", str(tmp_path)) == str(tmp_path / "lib/libzoo.so")


@pytest.mark.parametrize(
    ("library", "remedy"),
    [
        ("tvm_tirx:absent", "pip install apache-tvm-tirx"),
        ("absent_package:zoo", "install the package that provides 'absent_package'"),
        ("build/libabsent.so", "build it"),
    ],
)
def test_a_missing_library_says_what_to_do(library, remedy):
    with pytest.raises(FileNotFoundError, match=remedy):
        ffi.load_library(library)


@pytest.mark.parametrize("version", ["0, 2, 0", "0, 1, 3"])
def test_an_unsupported_abi_is_refused(tmp_path, version):
    # A library that only reports a version: nothing else may be called before the refusal.
    shim = tmp_path / "shim.c"
    shim.write_text(f"""
        typedef struct {{ unsigned major, minor, patch; }} Version;
        void TVMFFIGetVersion(Version* out) {{ *out = (Version){{{version}}}; }}
        """)
    succeed("cc", "-shared", "-fPIC", shim, "-o", tmp_path / "libtvm_ffi.so")
    code = """
        import pytest
        from stubgen import ffi
        with pytest.raises(OSError, match=r"ABI version 0.[12].[03], .*pip install 'apache-tvm-ffi>="):
            ffi.get_global_func("ffi.Array")
        """
    run_python(code, env={"STUBGEN_LIBRARY_PATH": tmp_path})


def test_a_library_or_its_copy_is_loaded_once(isolated, tmp_path):
    copy = shutil.copy(locate(TESTING_LIB), tmp_path / "libcopy.so")
    core = shutil.copy(locate("tvm_ffi:tvm_ffi"), tmp_path)
    isolated(f"""
        assert testing.add_one(1) == 2
        for library in "{TESTING_LIB}", "{copy}", "{core}":
            ffi.load_library(library)
        assert "{tmp_path}" not in open("/proc/self/maps").read()
        """)


@pytest.mark.dev_extra
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("tvm_tirx:tvm_runtime", "tvm:tvm_runtime"),
        ("tvm:tvm_runtime", "tvm_tirx:tvm_runtime"),
        ("tvm_tirx:tvm_runtime", "tvm:tvm_runtime_extra"),
    ],
)
def test_a_clashing_runtime_raises(isolated, first, second):
    isolated(f"""
        import pytest
        ffi.load_library("{first}")
        with pytest.raises(OSError, match="clashes with .*libtvm_runtime.so"):
            ffi.load_library("{second}")
        assert ffi.get_global_func("runtime.RuntimeEnabled")("cpu")
        """)


def test_any_double_registration_raises(isolated):
    first = compile_library("evolving.cc", "-DVERSION=1")
    renamed = compile_library("evolving.cc", "-DVERSION=2")
    isolated(f"""
        import pytest, shutil, tempfile
        ffi.register_global_func("testing.add_one", abs)
        with pytest.raises(OSError, match="testing.add_one"):
            ffi.load_library("{TESTING_LIB}")
        ffi.load_library("{first}")
        with tempfile.TemporaryDirectory() as folder, pytest.raises(OSError, match="would abort"):
            ffi.load_library(shutil.copy("{renamed}", folder + "/libother.so"))
        """)


def test_damaged_files_raise(isolated, tmp_path):
    with open(locate(TESTING_LIB), "rb") as file:
        (tmp_path / "cut.so").write_bytes(file.read(20_000))
    (tmp_path / "text.so").write_text("not a library")
    (tmp_path / "empty.so").touch()
    isolated(f"""
        import pytest
        for name in "cut", "text", "empty":
            with pytest.raises(OSError, match="is not a shared library"):
                ffi.load_library(f"{tmp_path.as_posix()}/{{name}}.so")
        """)


def test_elf_agrees_with_the_linker_tools():
    path = locate(TESTING_LIB)
    listed = succeed("nm", "-D", "--defined-only", "--without-symbol-versions", path).stdout
    elf = ElfFile(path)
    assert elf.defined_symbols() == {line.split()[-1] for line in listed.splitlines()}
    assert elf.soname == "libtvm_ffi_testing.so" and "libtvm_ffi.so" in elf.needed
    assert elf.exported_functions() == [
        "testing_dll_schema_id_int",
        "testing_dll_test_add_with_docstring",
    ]


@given(st.integers(6, 700), st.binary(min_size=1, max_size=8))
def test_damaged_headers_give_only_os_errors(tmp_path_factory, at, junk):
    with open(compile_library("evolving.cc", "-DVERSION=1"), "rb") as file:
        content = bytearray(file.read())
    content[at : at + len(junk)] = junk
    path = tmp_path_factory.getbasetemp() / "damaged.so"
    path.write_bytes(content)
    try:
        assert isinstance(ElfFile(path).defined_symbols(), set)
    except OSError as error:
        assert "is not a shared library" in str(error)
