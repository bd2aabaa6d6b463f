"""What the loaders promise on every platform, in terms that every platform has."""

import shutil
import sys

import pytest

from tests.loaders.probes import build_plain, ffi_fixture, scenario
from tests.support import TESTING_LIB, compile_library, lib_options, stubgen
from tests.toolchain import EXTENSION

pytestmark = pytest.mark.portable

KERNEL = """
#include <tvm/ffi/c_api.h>
int __tvm_ffi_add_one(void* self, const TVMFFIAny* args, int32_t count, TVMFFIAny* result) {
  *result = (TVMFFIAny){.type_index = kTVMFFIInt, .v_int64 = args[0].v_int64 + 1};
  return 0;
}
"""


@pytest.fixture(scope="module")
def counter(tmp_path_factory):
    return build_plain(tmp_path_factory.mktemp("counter") / f"libcounter{EXTENSION}")


def plugin(name, *flags):
    return compile_library("plugin.c", f"-DNAME={name}", *flags, name=name)


def test_a_plain_library_has_functions_and_is_unloaded(counter):
    code = """
        from stubgen.ffi.native import platform
        first, second = SharedLibrary(path), SharedLibrary(os.path.relpath(path, os.chdir(paths[1])))
        assert (first.bump(), second.bump()) == (1, 2)
        assert "count" not in first and "puts" not in first
        assert not platform.loaded_path(platform.CORE_LIBRARY)
        del first
        assert mapped(path)
        del second
        assert not mapped(path) and SharedLibrary(path).bump() == 1
    """
    scenario(code, counter, counter.parent.parent)


def test_a_rebuilt_library_never_runs_the_earlier_code(counter, tmp_path):
    code = """
        held = SharedLibrary(path)
        os.rename(path, path + ".old")  # which even Windows allows
        os.rename(paths[1], path)
        if sys.platform == "linux":
            assert SharedLibrary(path).version() == 2
        else:
            with raises(OSError, "rebuilt", "still loaded"):
                SharedLibrary(path)
        del held
        assert SharedLibrary(path).version() == 2
    """
    scenario(code, shutil.copy(counter, tmp_path), build_plain(tmp_path / "new.so", "-DVERSION=2"))


def test_a_dependency_is_found_beside_its_user_or_named(tmp_path):
    naming = {"darwin": ["-install_name", "@loader_path/libfar.dylib"]}.get(sys.platform, [])
    far = build_plain(tmp_path / f"libfar{EXTENSION}", "-DDEFINES=far", *naming)
    flags = [f"-L{tmp_path}", "-lfar", *["-Wl,-rpath,$ORIGIN"] * (sys.platform == "linux")]
    user = build_plain(tmp_path / f"user{EXTENSION}", "-DCALLS=far", *flags)
    code = """
        assert SharedLibrary(path).forward() == 42
        assert not any(map(mapped, paths))
        elsewhere = os.path.join(os.path.dirname(path), "elsewhere")
        os.renames(paths[1], os.path.join(elsewhere, os.path.basename(paths[1])))
        with raises(OSError, "cannot load", os.path.basename(paths[1])):
            SharedLibrary(path)
        if sys.platform == "win32":
            with os.add_dll_directory(elsewhere):
                assert SharedLibrary(path).forward() == 42
            os.environ["STUBGEN_LIBRARY_PATH"] = elsewhere
            assert SharedLibrary(path).forward() == 42
    """
    scenario(code, user, far)


def test_a_kernel_runs_from_a_path_beyond_ascii_and_is_unloaded(tmp_path):
    (tmp_path / "été 日本").mkdir()
    code = """
        module = DsoModule(path)
        assert module.add_one(1) == 2
        del module
        assert not mapped(path)
        assert ffi.load_module(path, keep_module_alive=False).add_one(2) == 3
        assert mapped(path) == (sys.platform == "win32")  # MinGW's own start-up code allocates
    """
    (tmp_path / "kernel.c").write_text(KERNEL)
    scenario(code, shutil.copy(ffi_fixture(tmp_path / "kernel.c"), tmp_path / "été 日本"))


@pytest.mark.processor
def test_a_kernel_calls_a_global_function():
    code = """
        ffi.register_global_func("helper", lambda: 7)
        assert DsoModule(path).relay() == 7
    """
    scenario(code, ffi_fixture("tasks.c"))


def test_a_real_library_is_a_module_and_is_loaded_once(tmp_path):
    code = f"""
        import shutil
        from stubgen.ffi.native.locate import locate
        module = DsoModule("{TESTING_LIB}")
        assert module.testing_dll_schema_id_int(5) == 5
        assert module.signature("testing_dll_schema_id_int") == "(int) -> int"
        for name in "{TESTING_LIB}", "tvm_ffi:tvm_ffi":
            ffi.load_library(copy := shutil.copy(locate(name), path))
            assert not mapped(copy)
    """
    scenario(code, tmp_path)


def test_a_second_registration_raises_and_the_process_lives():
    code = f"""
        ffi.register_global_func("testing.add_one", abs)
        cause = "another library has its names" if sys.platform == "win32" else "testing.add_one"
        with raises(OSError, "would abort", cause):
            ffi.load_library("{TESTING_LIB}")
        ffi.register_global_func("taken", abs)
        with raises(OSError, "would abort"):
            ffi.load_library(path)
        assert ffi.get_global_func("taken")(-1) == 1
    """
    scenario(code, plugin("taken"))


def test_a_dump_finds_the_load_order_and_survives_an_abort(tmp_path):
    early, late = plugin("zulu"), plugin("alpha", "-DREQUIRES=zulu")
    done = stubgen("dump", *lib_options(late), "-o", "both.json", cwd=tmp_path)
    assert done.returncode == 2 and "cannot do without zulu" in done.stderr
    done = stubgen("dump", *lib_options(late, early), "-o", "both.json", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert '"needs": ["zulu"]' in (tmp_path / "both.json").read_text()


def test_minrpc_refuses_all_but_linux(tmp_path):
    code = """
        from stubgen.loaders import minrpc
        sys.platform = "win32" if sys.platform == "linux" else sys.platform
        for use in minrpc.connect, minrpc.with_minrpc:
            with raises(OSError, "only on Linux"):
                use(path)
    """
    scenario(code, tmp_path)


def test_an_initialiser_that_throws_raises_and_the_process_lives():
    code = """
        ffi.register_global_func("mine", abs)
        with raises(OSError, "would abort"):
            ffi.load_library(path)
        assert ffi.get_global_func("late.noon", allow_missing=True) is None
        assert ffi.get_global_func("mine")(-1) == 1
    """
    scenario(code, compile_library("late.cc", "-DTHROWS"))
