"""What tools see of bindings. It is the same on both engines."""

import copy
import inspect
import pickle
import pydoc
import traceback
import typing
from unittest import mock

import pytest

from stubgen import ffi


def test_a_wrapper_passes_for_the_function_that_was_written(isolated):
    isolated("""
        import inspect, pytest
        from unittest import mock
        for _ in "before the first call", "after it":
            for wrapper in testing.add_one, testing.TestIntPair.sum:
                assert inspect.isfunction(wrapper) and wrapper.__module__ == "testing_bindings"
                assert f"def {wrapper.__name__}(" in inspect.getsource(wrapper)
                assert repr(wrapper).startswith(f"<function {wrapper.__qualname__} at")
                double = mock.create_autospec(wrapper, return_value=5)
                assert double(1) == 5
                with pytest.raises(TypeError):
                    double(1, 2)
            assert testing.add_one(testing.TestIntPair(1, 2).sum()) == 4
        """)


def test_a_class_can_be_mocked_with_its_signatures(testing):
    double = mock.create_autospec(testing.TestIntPair, instance=True)
    double.sum()
    with pytest.raises(TypeError):
        double.sum(1)
    assert inspect.ismethod(testing.TestIntPair(1, 2).sum)


def test_wrappers_are_pickled_and_copied_by_name(testing):
    assert pickle.loads(pickle.dumps(testing.add_one)) is copy.deepcopy(testing.add_one)


def test_a_traceback_shows_no_wrong_line(testing):
    with pytest.raises(ValueError) as caught:
        testing.test_raise_error("ValueError", "why")
    for frame in traceback.extract_tb(caught.tb):
        assert frame.filename != testing.__file__ or "test_raise_error" in frame.line


def test_help_shows_the_librarys_docs_before_and_after_the_first_use(isolated):
    isolated("""
        import pydoc
        for _ in range(2):
            assert testing.TestIntPair.a.__doc__ == "Field `a`"
            page = pydoc.render_doc(testing.TestIntPair, renderer=pydoc.plaintext)
            assert "Field `b`" in page and "Method to compute sum of a and b" in page
            assert testing.TestIntPair(1, 2).a == 1
        assert menagerie.Node.id.__doc__ is None and "A field" in ffi.Field.__doc__
        """)


def test_help_needs_no_library(tmp_path):
    library = ffi.Package("unbuilt", str(tmp_path / "unbuilt.py")).library("libabsent.so")

    class Unbuilt(ffi.ObjectRef):
        _type_ = library.type("unbuilt.Unbuilt")
        size = _type_.field("size")

    assert Unbuilt.size.__doc__ is None
    assert "size" in pydoc.render_doc(Unbuilt, renderer=pydoc.plaintext)


@pytest.mark.parametrize("name", [n for n in ffi.__all__ if inspect.isclass(getattr(ffi, n))])
def test_the_run_times_classes_add_no_hints_of_their_own(name):
    hints = typing.get_type_hints(getattr(ffi, name))
    assert not {"_handle_", "_scope_", "_type_"} & set(hints)


@pytest.fixture(scope="module")
def bind(testing):
    return ffi.Package(__name__, __file__).library("tvm_ffi:tvm_ffi_testing").function


def test_keywords_and_defaults_are_bound_as_python_binds_them(bind):
    @bind("ffi.Array")
    def listed(a, /, b, c=3, *, d, e=5): ...

    @bind("ffi.Array")
    def variadic(a, b=2, *rest): ...

    assert listed(1, 2, d=4) == listed(1, e=5, d=4, **{"".join("b"): 2}) == [1, 2, 3, 4, 5]
    assert (variadic(1), variadic(1, 3, 4), variadic(b=0, a=1)) == ([1, 2], [1, 3, 4], [1, 0])
    for args, keywords, words in [
        ((1, 2), {}, "missing 1 required keyword-only argument: 'd'"),
        ((1, 2, 3, 4), {}, "takes from 2 to 3 positional arguments"),
        ((1, 2), {"b": 2, "d": 4}, "multiple values for argument 'b'"),
        ((), {"a": 1, "b": 2, "d": 4}, "positional-only"),
        ((1, 2), {"d": 4, "z": 0}, "unexpected keyword argument 'z'"),
    ]:
        with pytest.raises(TypeError, match=f"listed.*{words}"):
            listed(*args, **keywords)
