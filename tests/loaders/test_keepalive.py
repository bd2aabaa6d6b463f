"""What a library made stays valid, and the library goes only when that is certain."""

import pytest

from tests.loaders.probes import ffi_fixture, scenario

CHECKS = {
    "array": 'list(value) == ["x" * 40] * 2',
    "shape": "tuple(value) == (2, 3)",
    "tensor": "numpy.from_dlpack(value).tolist() == [1, 2, 3]",
    "function": 'len(value("array")) == 2',
    "list": "len(value[0]) == 2",
    "dict": 'len(value["x" * 40]) == 2',
    "map": 'len(value["x" * 40]) == 2',
}


@pytest.fixture(scope="module")
def maker():
    return ffi_fixture("maker.cc")


@pytest.mark.parametrize("kind", CHECKS)
@pytest.mark.parametrize("way", ['["make"](KIND)', '["nest"](KIND)[0]["inner"]'])
def test_a_library_that_has_returned_an_object_stays(maker, kind, way):
    code = f"""
        import numpy
        value = DsoModule(path){way.replace("KIND", repr(kind))}
        assert {CHECKS[kind]}
        del value
        assert mapped(path)
    """
    scenario(code, maker)


def test_strings_and_errors_are_copies(maker):
    code = """
        text, error = (DsoModule(path)["make"](kind) for kind in ("string", "error"))
        try:
            DsoModule(path)["make"]("nonsense")
        except ValueError as caught:
            raised = caught.with_traceback(None)
        DsoModule(path)["ignore_error"]()
        assert not mapped(path)
        assert text == str(error) == "x" * 40 and str(raised) == "cannot make nonsense"
        with raises(IndexError):  # which would release an error that was left behind
            ffi.get_global_func("ffi.ArrayGetItem")([], 0)
    """
    scenario(code, maker)


def test_calls_from_native_code_are_watched_too(maker):
    code = """
        ffi.register_global_func("made", DsoModule(path)["make"])
        value = ffi.get_global_func("made")("array")
        ffi.remove_global_func("made")
        assert mapped(path) and len(value) == 2
    """
    scenario(code, maker)


def test_arguments_that_cannot_carry_anything_out_let_it_go(maker):
    code = """
        import numpy
        values = 1, 2.0, None, "x" * 40, b"y" * 40, numpy.zeros(2), numpy.int32(1), ffi.cpu()
        assert all(map(DsoModule(path)["ignore"], values))
        assert not mapped(path)
    """
    scenario(code, maker)


@pytest.mark.parametrize(
    "route",
    [
        'box = ffi.List([]); module["append"]([box])',
        'box = []; module["offer"](box.append)',
        'box = []; module["offer"](ffi.Function(box.append))',
        'box = module["share"](); module["fill_shared"]()',
        'box = [ffi.convert(module).get_function("make")("array")]',
    ],
)
def test_a_way_out_that_is_not_watched_keeps_the_library(maker, route):
    code = f"""
        module = DsoModule(path)
        {route}
        value = box[0]
        del module, box
        assert list(value) == ["x" * 40] * 2
        del value
        assert mapped(path)
    """
    scenario(code, maker)


def test_a_library_that_makes_objects_and_finds_globals_stays():
    code = """
        box = []
        ffi.register_global_func("sink", box.append)
        DsoModule(path)["leak"]()
        assert box.pop()(1) == 2 and mapped(path)
    """
    scenario(code, ffi_fixture("tasks.c", "-DFINDS"))


def test_a_library_that_starts_threads_stays():
    code = """
        DsoModule(path)["detach"]()
        assert mapped(path)
    """
    scenario(code, ffi_fixture("tasks.c", "-DTHREADS"))


def test_an_object_in_static_storage_holds_a_plain_kernel():
    code = """
        shape = DsoModule(path)["static_shape"]()
        assert mapped(path) and tuple(shape) == (2, 3)
    """
    scenario(code, ffi_fixture("tasks.c"))


def test_native_owners_and_running_calls_hold_a_plain_kernel():
    code = """
        for nested in ([DsoModule(path)["add_one"]], [DsoModule(path)]):
            holder = ffi.convert(nested)
            nested.clear()
            assert mapped(path)
        assert holder[0].get_function("add_one")(1) == 2
        del holder
        assert not mapped(path)

        held = [DsoModule(path)["each"]]
        held[0](2, lambda task: held.clear())
        assert not mapped(path)
    """
    scenario(code, ffi_fixture("tasks.c"))


def test_exit_is_quiet_with_objects_alive(maker):
    code = """
        module = DsoModule(path)
        values = [module["make"](kind) for kind in ("array", "tensor", "function")]
        values.append(values)
        ffi.register_global_func("made", module["make"])
    """
    scenario(code, maker)
