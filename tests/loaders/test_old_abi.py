import pytest

from tests.loaders.probes import ffi_fixture, scenario


@pytest.fixture(scope="module")
def old():
    return ffi_fixture("old_abi.c")


@pytest.mark.parametrize("runtime", [False, True])
def test_the_entry_runs_on_tensors_and_reports_errors(old, runtime):
    code = f"""
        if {runtime}:
            ffi.load_library("tvm_tirx:tvm_runtime")
        module, array = DsoModule(path), aligned(5)
        array[:] = 1
        assert module.main is module["scale"] and module["has_context"]() == 1
        assert module.get_function("__tvm_main__") is module.scale is module["main"]
        assert module(array, 2.0) is None
        scale = module.main
        del module
        scale(ffi.from_dlpack(array), 1.5)
        assert array.tolist() == [3] * 5
        with raises(RuntimeError, "Assert fail: bad arguments"):
            scale(array)
        with raises(Exception if {runtime} else ValueError, "a negative factor"):
            scale(array, -1.0)
        del scale
        assert not mapped(path)
    """
    scenario(code, old, TVM_NUM_THREADS=2)


def test_values_have_their_old_codes_and_come_back(old):
    code = """
        import ctypes, numpy
        module = DsoModule(path)
        tensor = ffi.from_dlpack(aligned(2))
        for value, code in [
            (-(2**63), 0), (True, 0), (numpy.int8(3), 0), (0.5, 2), (numpy.float32(2), 2),
            (None, 4), (ffi.DataType("float16x4"), 5), (ffi.Device("cuda:1"), 6), (tensor, 7),
            ("", 11), ("größer als sieben", 11), (b"a\\0b", 12),
        ]:
            assert module["code_of"](value) == code and module["echo"](1, "a", value) == value
        assert module["echo"](ctypes.c_void_p(8)).value == 8
        assert module["length"]("größe") == 7
        assert ffi.convert([module["length"]])[0]("from native code") == 16
    """
    scenario(code, old)


def test_what_the_old_abi_cannot_do_is_refused(old):
    code = """
        module = DsoModule(path)
        for value, kind in [([1], TypeError), (2**63, OverflowError), ("a\\0", ValueError)]:
            with raises(kind, "older ABI"):
                module["echo"](value)
        with raises(TypeError, "old type code 8"):
            module["make_object"]()
        with raises(RuntimeError, "TVMBackendGetFuncFromEnv", "current TVM"):
            module["look_up"]()
        with raises(TypeError, "older ABI"):
            ffi.convert(module)
        for name in ("printf", "__tvm_module_ctx"):
            assert module.get_function(name) is None
        assert module.signature("echo") is None
    """
    scenario(code, old)
