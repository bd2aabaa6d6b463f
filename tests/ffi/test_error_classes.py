"""Registered exception classes, and exceptions that native code or upstream has wrapped."""

import pytest

from stubgen import ffi


def test_every_call_shape_registers_both_directions(testing, menagerie):
    @ffi.register_error
    class Bare(Exception): ...

    @ffi.register_error()
    class Called(KeyError): ...

    @ffi.register_error("tests.Named")
    class Named(ffi.Error): ...

    class Given(BaseException): ...

    assert ffi.register_error("tests.Given", cls=Given) is Given
    kinds = {Bare: "Bare", Called: "Called", Named: "tests.Named", Given: "tests.Given"}
    for cls, kind in kinds.items():
        with pytest.raises(cls) as caught:
            testing.test_raise_error(kind, "why")
        assert (type(caught.value), caught.value.args) == (cls, ("why",))
        assert "TestRaiseError" in caught.value.native_backtrace
        for raised in cls("why"), type("Child", (cls,), {})("why"), caught.value:

            def fail(raised=raised):
                raise raised

            assert menagerie.kind_of_failure(fail).startswith(f"{kind}: ")


def test_a_class_that_needs_more_than_a_message_does_not_hide_the_error(testing):
    @ffi.register_error
    class Demanding(Exception):
        def __init__(self, message, line): ...

    with pytest.raises(ffi.Error, match="Demanding: why"):
        testing.test_raise_error("Demanding", "why")


@pytest.mark.parametrize("args", [(int,), ("Kind", ValueError("x")), (ValueError, "Kind"), (3,)])
def test_what_is_no_exception_class_is_refused(args):
    with pytest.raises(TypeError, match="register a subclass|give the kind first"):
        ffi.register_error(*args)


class Falsy(Exception):
    def __bool__(self):
        return False


@pytest.mark.newest
@pytest.mark.parametrize("error", [Falsy("stop"), SystemExit(3)], ids=repr)
def test_an_exception_survives_native_contexts_and_causes(menagerie, error):
    def fail(*args):
        raise error

    def walk():
        ffi.get_global_func("ffi.StructuralWalk")([[1]], [(1, fail)], [], 0)

    def map_around_walk():
        ffi.get_global_func("ffi.StructuralMap")([[1]], [(1, lambda value: walk())], [], 0)

    for function in walk, map_around_walk:
        with pytest.raises(type(error)) as caught:
            function()
        assert caught.value is error
        with pytest.raises(ValueError, match="wrapped") as caught:
            menagerie.wrap_failure(function)
        assert caught.value.__cause__ is error


def test_beside_upstream(isolated):
    isolated("""
        import pytest, tvm_ffi
        their_apply = tvm_ffi.get_global_func("testing.apply")

        class Theirs(Exception): ...
        class Ours(Exception): ...

        def failing(error):
            def fail():
                raise error
            return fail

        tvm_ffi.register_error("Shared", Theirs)
        with pytest.raises(Theirs, match="why"):
            testing.test_raise_error("Shared", "why")
        assert menagerie.kind_of_failure(failing(Theirs("x"))) == "Shared: x"
        with pytest.raises(Theirs):
            their_apply(ffi.Function(failing(Theirs())))
        with pytest.raises(Theirs):
            testing.apply(tvm_ffi.convert(failing(Theirs())))

        for error in Ours("stop"), SystemExit(3):
            inner = ffi.Function(failing(error))
            for wrap in ffi.Function, tvm_ffi.convert:
                with pytest.raises(type(error)) as caught:
                    testing.apply(wrap(lambda: their_apply(inner)))
                assert caught.value is error

        throw = tvm_ffi.get_global_func("testing.test_raise_error")
        assert menagerie.kind_of_failure(lambda: throw("Unknown", "x")) == "Unknown: x"
        ffi.register_error("Shared", Ours)
        with pytest.raises(Ours):
            testing.test_raise_error("Shared", "why")
        """)
