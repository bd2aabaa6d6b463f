"""`ffi.load_module`, and the members that `ffi.Module` and `DsoModule` share."""

import shutil

import pytest

from tests.loaders.probes import ffi_fixture, scenario
from tests.support import package_dir

BOTH = pytest.mark.parametrize("load", ["ffi.load_module", "DsoModule"])


@BOTH
def test_functions_and_descriptions(load):
    code = f"""
        import json
        module = {load}(path)
        assert module.count([1, 2]) == 2 and module.count is module["count"]
        assert "count" in module and module.implements_function("count", True)
        assert not hasattr(module, "absent") and "absent" not in module
        with raises(ffi.MissingFunctionError, "did you mean 'count'"):
            module.cuont
        with raises(AttributeError, "no function 'main'"):
            module()
        with raises(TypeError, "not iterable"):
            iter(module)
        schema = json.loads(module.get_function_metadata("count")["type_schema"])
        assert schema["type"] == "ffi.Function" and module.get_function_metadata("absent") is None
        assert module.get_function_doc("make") == "Make a value of the named kind."
        assert module.get_function_doc("count") is None
        assert (module.kind, module.get_property_mask(), module.is_runnable()) == ("library", 3, True)
        assert module.is_binary_serializable() and not module.is_compilation_exportable()
        assert (module.inspect_source(), module.get_write_formats()) == ("", [])

        returned = ffi.convert(module)
        assert type(returned) is ffi.Module and returned.count([]) == returned["count"]([]) == 0
        assert "count" in returned and returned.get_function("absent") is None
        with raises(KeyError, "library module has no function 'absent'"):
            returned["absent"]
        with raises(TypeError, "is a str"):
            returned[0]
    """
    scenario(code, ffi_fixture("maker.cc"))


@BOTH
def test_imports_serve_the_kernel_until_they_are_cleared(load):
    code = f"""
        module, helper = map({load}, paths)
        module.import_module(helper)
        assert module.implements_function("helper", True) and len(module.imports) == 1
        module.clear_imports()
        assert module.imports == [] and not module.implements_function("helper", True)
        with raises(RuntimeError, "Cannot find function helper"):
            module.relay(2)
        module.import_module(helper)
        assert module.relay(2) == 6
        module.clear_imports()
        del helper
        assert module.relay(3) == 9
    """
    scenario(code, ffi_fixture("tasks.c"), ffi_fixture("tasks.c", "-DHELPER=3"))


@pytest.mark.parametrize("keep", [False, True])
def test_any_file_name_twice_with_empty_slots(tmp_path, keep):
    versioned = shutil.copy(ffi_fixture("tasks.c"), tmp_path / "k.so.1")
    code = f"""
        import pathlib
        ffi.register_global_func("helper", lambda: 7)
        first = ffi.load_module(pathlib.Path(path), keep_module_alive={keep})
        second = ffi.load_module(path, {keep})
        assert isinstance(first, ffi.Module) and first.same_as(second)
        del second
        assert first.relay() == 7 and first.workspace(1, 100) % 64 == 0
        add_one = first.add_one
        del first
        assert add_one(1) == 2 and mapped(path)
        del add_one
        assert mapped(path) == {keep}
    """
    scenario(code, versioned)


def test_objects_outlive_their_module_however_they_came_out():
    code = """
        module = ffi.load_module(path, keep_module_alive=False)
        made = [module.nest("tensor"), ffi.convert(module).make("array")]
        del module
        gc.collect()
        assert made[0][0]["inner"].shape == (3,) and len(made[1]) == 2
        del made
    """
    scenario(code, ffi_fixture("maker.cc"))


@pytest.mark.newest
def test_what_cannot_be_loaded_is_an_error():
    code = """
        ffi.load_module(path)
        with raises(OSError, "clashes with"):
            ffi.load_module(paths[1])
        with raises(FileNotFoundError, "absent.so"):
            ffi.load_module("absent.so")
        with raises(ValueError, "caller"):
            ffi.load_module(path, tensors="cupy")
    """
    scenario(code, *(package_dir(name) / "lib/libtvm_runtime.so" for name in ("tvm_tirx", "tvm")))


def test_tensors_follow_the_caller_and_the_older_abi_loads():
    code = """
        import numpy
        array = aligned(2) + 1
        ffi.load_module(paths[1])(array, 2.0)
        assert array.tolist() == [2, 2]
        ffi.register_global_func("helper", lambda tensor: tensor)
        assert type(ffi.load_module(path, tensors="ffi").relay(array)) is ffi.Tensor
        assert type(ffi.load_module(path).relay(array)) is numpy.ndarray
    """
    scenario(code, ffi_fixture("tasks.c"), ffi_fixture("old_abi.c"))


def test_a_system_library():
    code = """
        assert "main" not in ffi.system_lib()
        ffi.load_library(path)
        assert ffi.system_lib("demo_")(1) == ffi.system_lib(symbol_prefix="demo_").main(1) == 2
    """
    scenario(code, ffi_fixture("tasks.c", "-DSYSTEM_LIB"))


@pytest.mark.newest
def test_a_source_module_is_written_and_loaded_by_its_extension(tmp_path):
    code = """
        import pathlib
        for name in "tvm_runtime", "tvm_tirx_compiler":
            ffi.load_library(f"tvm_tirx:{name}")
        create = ffi.get_global_func("runtime.CSourceModuleCreate")
        module = create("int f();", "c", ["f"], None)
        assert module.inspect_source() == "int f();" and module.is_compilation_exportable()
        assert module.get_write_formats() == ["c"]
        module.write_to_file(pathlib.Path(path))

        @ffi.register_global_func("ffi.Module.load_from_file.c")
        def load(name, fmt):
            return create(open(name).read(), fmt, [], None)

        assert ffi.load_module(path).inspect_source() == "int f();"
    """
    scenario(code, tmp_path / "f.c")
