"""One process with upstream's tvm_ffi, which is also the reference for our values."""

import pytest

from tests.support import FIXTURES

pytestmark = pytest.mark.portable


@pytest.mark.parametrize("before", ["import tvm_ffi", ""], ids=["upstream first", "ours first"])
def test_values_pass_both_ways(isolated, before):
    isolated(
        """
        import numpy as np, pytest
        pair = testing.TestIntPair(1, 2)
        import os, tvm_ffi, tvm_ffi.testing
        from stubgen.ffi.native.platform import CORE_LIBRARY, loaded_libraries
        assert [os.path.basename(path) for path in loaded_libraries()].count(CORE_LIBRARY) == 1
        echo = tvm_ffi.get_global_func("testing.echo")

        theirs = echo(pair)
        assert type(theirs) is tvm_ffi.testing.TestIntPair and theirs.sum() == 3
        assert type(testing.echo(theirs)) is testing.TestIntPair and testing.echo(theirs).same_as(pair)
        del theirs
        assert ffi.use_count(pair) == 1

        array = np.zeros(3)
        np.from_dlpack(echo(ffi.from_dlpack(array)))[0] = 1
        np.from_dlpack(testing.echo(tvm_ffi.from_dlpack(array)))[1] = 2
        assert list(array) == [1, 2, 0]

        assert echo(ffi.Function(lambda x: x + 1))(1) == 2
        assert testing.apply(tvm_ffi.convert(lambda x: x + 1), 1) == 2
        assert tvm_ffi.get_global_func("testing.apply")(testing.add_one, 1) == 2
        with pytest.raises(ZeroDivisionError):
            testing.apply(lambda: 1 / 0)
        with pytest.raises(KeyError):
            echo(ffi.Function(lambda: {}[0]))()

        for value in ffi.Shape([1, 2]), ffi.Array([1, "two"]), ffi.Map({"a": 1}), ffi.Device("cuda:1"):
            assert testing.echo(echo(value)) == value
        assert str(echo(ffi.DataType("int8"))) == "int8"
        assert type(testing.echo(tvm_ffi.dtype("int8"))) is ffi.DataType
        thing = object()
        assert echo(ffi.Array([thing]))[0] is testing.echo(tvm_ffi.Array([thing]))[0] is thing
        """,
        before,
    )


@pytest.mark.newest
@pytest.mark.parametrize("corpus", ["functions", "program"])
def test_both_give_the_same_values(isolated, corpus):
    script = FIXTURES / "differential.py"
    code = f"import runpy; print(runpy.run_path({str(script)!r})['compare_{corpus}']())"
    compared = isolated(code)
    assert int(compared.split()[-1]) >= {"functions": 59, "program": 300}[corpus]


def test_objects_and_devices_equal_upstreams(isolated):
    isolated("""
        import tvm_ffi
        up = tvm_ffi.get_global_func
        pair, mutable = testing.TestIntPair(1, 2), testing.TestCxxClassBase(1, 2)
        for value in pair, mutable, ffi.Array([pair]), ffi.Map({1: pair}), ffi.cuda(1):
            assert value == up("testing.echo")(value) and not value != up("testing.echo")(value)
        for key in mutable, ffi.cuda(1):
            assert {key: 1}[up("testing.echo")(key)] == 1
        assert pair != up("testing.echo")(testing.TestIntPair(1, 3))
        assert ffi.cuda(1) != tvm_ffi.device("cuda:0")
        """)


@pytest.mark.parametrize("before", ["import tvm_ffi", ""], ids=["upstream first", "ours first"])
def test_a_registered_error_leaves_upstreams_calls(isolated, before):
    isolated(
        """
        import pytest
        @ffi.register_error
        class ShapeError(ValueError): ...
        def fail():
            raise ShapeError("3")

        import tvm_ffi, tvm_ffi.testing
        with pytest.raises(ShapeError):
            tvm_ffi.get_global_func("testing.test_raise_error")("ShapeError", "3")
        with pytest.raises(ShapeError):
            tvm_ffi.get_global_func("testing.apply")(ffi.Function(fail))
        """,
        before,
    )


@pytest.mark.newest
def test_neither_side_registers_a_subclass_of_the_others_class(isolated):
    isolated("""
        import pytest, tvm_ffi
        derived = testing.TestCxxClassDerived(1, 2, 3.0)
        register = tvm_ffi.register_object("testing.TestCxxClassDerived")
        with pytest.raises(TypeError, match="take register_object from stubgen.ffi"):
            register(type("A", (testing.TestCxxClassBase,), {}))
        theirs = tvm_ffi.get_global_func("testing.echo")(derived)
        assert isinstance(theirs, tvm_ffi.Object) and theirs.v_f64 == 3.0
        with pytest.raises(TypeError, match="another run time"):
            ffi.register_object("testing.TestIntPair")(type("B", (tvm_ffi.Object,), {}))
        """)
