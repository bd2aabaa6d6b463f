import os
import shutil
import sys

import pytest

from stubgen.loaders.signatures import signature_text
from tests.loaders.probes import FIXTURES, build_plain, ffi_fixture, scenario
from tests.support import ROOT, package_dir, succeed
from tests.toolchain import locked

TIRX_RUNTIME = package_dir("tvm_tirx") / "lib" / "libtvm_runtime.so"
TVM_RUNTIME = package_dir("tvm") / "lib" / "libtvm_runtime.so"


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    """The folder of the real kernels, which the workers of one run share."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "tirx-kernels"
    folder.mkdir(exist_ok=True)
    with locked(folder / "lock"):
        if not (folder / "relay.so").exists():
            succeed(sys.executable, FIXTURES / "tirx_kernels.py", cwd=folder)
    return folder


@pytest.mark.parametrize("runtime", [False, True])
def test_a_real_kernel_runs_fails_and_is_unmapped(kernels, runtime):
    code = f"""
        import numpy
        a, b = aligned(4096), aligned(4096)
        if {runtime}:
            from stubgen.generated import runtime
            tensor = runtime.empty((4096,))
        else:
            tensor = ffi.from_dlpack(aligned(4096))
        module = DsoModule(path)
        a[:] = numpy.arange(4096)
        module["mirror"](a, b)
        module.main(ffi.from_dlpack(a), tensor)
        assert (b == (a[::-1] + 1) * 2).all() and (numpy.from_dlpack(tensor) == b).all()
        assert mapped(paths[1]) == {runtime}
        assert module.signature("mirror") is None and module.doc("mirror") is None

        function = module["mirror"]
        del module
        with raises(TypeError, "Expected 2 arguments"):
            function(a)
        assert mapped(path)
        del function
        assert not mapped(path)
    """
    scenario(code, kernels / "mirror.so", TIRX_RUNTIME, TVM_NUM_THREADS=2)


def test_a_real_kernel_calls_a_global_without_the_runtime(kernels):
    code = """
        seen = []
        ffi.register_global_func("test.sink", seen.append)
        for n in range(2):
            DsoModule(path).main(n)
            assert not mapped(path)
        assert seen == [0, 1]
    """
    scenario(code, kernels / "relay.so")


@pytest.mark.unsanitized
def test_many_rounds_of_a_real_kernel_leave_mappings_and_memory_flat(kernels):
    code = """
        a, b = ffi.from_dlpack(aligned(4096)), ffi.from_dlpack(aligned(4096))

        def rounds(count):
            for _ in range(count):
                DsoModule(path).main(a, b)
            return footprint()

        mappings, memory = rounds(500)
        mappings_after, memory_after = rounds(4000)
        assert mappings_after == mappings and memory_after - memory < 256 * 1024
    """
    scenario(code, kernels / "mirror.so", TVM_NUM_THREADS=1)


def test_functions_are_found_cached_and_reported_missing(tmp_path):
    versioned = shutil.copy(ffi_fixture("tasks.c"), tmp_path / "k.so.1")
    code = """
        module = DsoModule(path)
        assert module["add_one"] is module.get_function("add_one") is module["add_one"]
        assert isinstance(module["add_one"], ffi.Function) and module["add_one"](1) == 2
        assert "add_one" in module and module.imports == []
        for name in ("absent", "_library_ctx", "", "add_one\\0"):
            assert module.get_function(name) is None
        for attempt in (module.__getitem__, module.signature, module.doc):
            with raises(KeyError, "did you mean 'add_one'"):
                attempt("add_on")
        with raises(AttributeError, "no function 'main'"):
            module.main
        with raises(TypeError, "is a str"):
            module[0]
    """
    scenario(code, versioned)


def test_a_dependency_keeps_its_functions_and_its_context(tmp_path):
    tasks = ffi_fixture("tasks.c")
    user = build_plain(tmp_path / "user.so", "-Wl,--no-as-needed", tasks)
    code = """
        ffi.register_global_func("helper", lambda: 7)
        tasks = DsoModule(paths[1])
        assert DsoModule(path).get_function("add_one") is None
        assert tasks["relay"]() == 7
    """
    scenario(code, user, tasks)


def test_signatures_and_docs():
    code = """
        module = DsoModule(path)
        assert module.signature("count") == "(ffi.Array[Any]) -> int"
        assert module.signature("first") == "(std::array[int, 2]) -> int"
        assert module.doc("make") == module["make"].__doc__ == "Make a value of the named kind."
        assert module.doc("count") is None
    """
    scenario(code, ffi_fixture("maker.cc"))


def test_the_earlier_dialect_of_signatures():
    schema = '{"type":"ffi.Function","args":[{"type":"None"},{"type":"int"}]}'.replace('"', '\\"')
    assert signature_text(f'{{"type_schema":"{schema}"}}') == "(int) -> None"
    assert signature_text("{}") is None


def test_an_imported_module_serves_the_kernel_and_goes_with_it():
    code = """
        module, helper = map(DsoModule, paths)
        with raises(RuntimeError, "Cannot find function helper"):
            module["relay"](2)
        assert module.get_function("helper", query_imports=True) is None
        module.import_module(helper)
        with raises(RuntimeError, "Cyclic"):
            helper.import_module(module)
        with raises(TypeError, "pass a DsoModule"):
            module.import_module(path)
        del helper
        assert module["relay"](2) == module.get_function("helper", query_imports=True)(2) == 6
        assert "helper" not in module and [m.kind for m in module.imports] == ["library"]
        del module
        assert not any(map(mapped, paths))
    """
    scenario(code, ffi_fixture("tasks.c"), ffi_fixture("tasks.c", "-DHELPER=3"))


def test_embedded_modules_are_loaded_once_by_their_loader():
    code = """
        with raises(OSError, "embedded", "ffi.Module.load_from_bytes.demo"):
            DsoModule(path)
        assert not mapped(path)
        contents = []

        @ffi.register_global_func("ffi.Module.load_from_bytes.demo")
        def load(content):
            contents.append(content)
            return DsoModule(paths[1])

        first, second = DsoModule(path), DsoModule(path)
        assert contents == [b"payload"] and len(first.imports) == 1
        del second
        assert first["relay"](5) == 15
        del first
        assert not any(map(mapped, paths))
    """
    scenario(code, ffi_fixture("tasks.c", "-DEMBEDS"), ffi_fixture("tasks.c", "-DHELPER=3"))


def test_what_a_kernel_has_cached_lasts_while_anyone_keeps_it_mapped():
    code = """
        import ctypes
        for opener in (SharedLibrary, ctypes.CDLL):
            module = DsoModule(path)
            module.import_module(DsoModule(paths[1]))
            assert module["relay"](1) == 3
            other = opener(path)
            del module
            assert DsoModule(path)["relay"](2) == 6
            del other
            assert list(map(mapped, paths)) == [opener is ctypes.CDLL] * 2
    """
    scenario(code, ffi_fixture("tasks.c"), ffi_fixture("tasks.c", "-DHELPER=3"))


def test_threads_load_call_and_drop_at_once():
    code = """
        from concurrent.futures import ThreadPoolExecutor
        sys.setswitchinterval(1e-5)
        ffi.register_global_func("helper", lambda: 1)

        def work(_):
            return sum(DsoModule(path)["relay"]() for _ in range(200))

        with ThreadPoolExecutor(6) as pool:
            assert list(pool.map(work, range(6))) == [200] * 6
        assert not mapped(path)
    """
    scenario(code, ffi_fixture("tasks.c"))


@pytest.mark.parametrize("order", [1, -1])
def test_a_second_runtime_is_refused(order, tmp_path):
    first, second = (TIRX_RUNTIME, TVM_RUNTIME)[::order]
    flags = ("-Wl,--no-as-needed", f"-L{second.parent}", "-ltvm_runtime")
    user = build_plain(tmp_path / "user.so", *flags, f"-Wl,-rpath,{second.parent}")
    code = """
        DsoModule(path)
        for load in (DsoModule, SharedLibrary, ffi.load_library):
            for other in paths[1:]:
                with raises(OSError, "clashes with", path):
                    load(other)
        assert ffi.get_global_func("runtime.NumThreads")() > 0
    """
    scenario(code, first, second, user)


def test_a_kernel_linked_to_the_runtime_goes_and_the_runtime_stays():
    folder = TIRX_RUNTIME.parent
    flags = ("-Wl,--no-as-needed", f"-L{folder}", "-ltvm_runtime", f"-Wl,-rpath,{folder}")
    code = """
        for _ in range(2):
            assert DsoModule(path)["workspace"](1, 100)
            assert not mapped(path) and mapped(paths[1])
    """
    scenario(code, ffi_fixture("tasks.c", *flags), TIRX_RUNTIME)


@pytest.mark.parametrize("example", ["shared_library.py", "kernel_module.py"])
def test_the_examples(example, tmp_path):
    done = succeed(sys.executable, ROOT / "examples" / example, cwd=tmp_path)
    assert done.stdout.endswith("still mapped: False\n")
