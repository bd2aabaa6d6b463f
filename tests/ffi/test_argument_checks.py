"""The checks that a wrapper can be given: integer widths, and never None."""

import enum
import sys
import typing

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stubgen import ffi
from stubgen.ffi.engine.current import engine
from stubgen.ffi.objects.overloads import overloaded

pytestmark = pytest.mark.portable

WIDTHS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]


def checked(**checks):
    """Gives each parameter, by its name, one kind of check."""
    places = {kind: " ".join(n for n in checks if checks[n] == kind) for kind in checks.values()}
    return ffi.checked(**places)


def bind(prototype):
    """A wrapper that gives back, in an Array, what the library received."""
    return engine.bind(prototype, lambda: ffi.get_global_func("ffi.Array"))


def taking(check):
    @checked(count=check)
    def launch(first: int, count: int, last: float = 0.5): ...

    return bind(launch)


def signed(value):
    return value - 2**64 if value >= 2**63 else value


class Index:
    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


class ByProtocol:
    def __init__(self, value):
        self.value = value

    def __tvm_ffi_value__(self):
        return Index(self.value)


def enum_entry(value):
    return enum.IntEnum("Entry", {"only": value}).only


@pytest.mark.parametrize("kind", [int, Index, ByProtocol, enum_entry])
@pytest.mark.parametrize("width", WIDTHS)
def test_a_width_takes_its_whole_range_and_no_more(width, kind):
    launch, limits = taking(width), np.iinfo(width)
    for value in (limits.min, 0, limits.max):
        assert list(launch(-1, kind(value))) == [-1, signed(value), 0.5]
        assert list(launch(count=kind(value), first=-1)) == [-1, signed(value), 0.5]
    for value in (limits.min - 1, limits.max + 1, -(2**70), 2**70):
        message = (
            rf"launch\(\) argument 'count' is {width}, which cannot hold {value}; "
            f"pass a value from {limits.min} to {limits.max}"
        )
        with pytest.raises(OverflowError, match=message):
            launch(1, kind(value), 2.0)


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(WIDTHS), st.integers(0, 65), st.integers(-2, 2), st.sampled_from([1, -1]))
def test_a_value_arrives_whole_or_not_at_all(width, power, offset, sign):
    value, limits = sign * 2**power + offset, np.iinfo(width)
    if limits.min <= value <= limits.max:
        assert taking(width)(0, value)[1] == signed(value)
    else:
        with pytest.raises(OverflowError, match="'count'"):
            taking(width)(0, value)


def test_numpy_integers_are_checked():
    assert taking("int8")(0, np.int64(-128))[1] == -128
    assert taking("uint64")(0, np.uint64(2**64 - 1))[1] == -1
    with pytest.raises(OverflowError, match="cannot hold 200"):
        taking("int8")(0, np.uint8(200))


def test_an_integer_too_long_to_print_is_still_an_overflow():
    with pytest.raises(OverflowError, match="an integer that large"):
        taking("int32")(0, 10**5000)


@pytest.mark.parametrize("value", [None, True, 1e30, "a string of some length"])
def test_a_width_leaves_other_values_to_the_library(value):
    received = taking("int8")(0, value)[1]
    assert received == value and type(received) is type(value)


def test_a_uint64_arrives_in_cpp_with_its_bits(menagerie):
    menagerie.Widths()

    @checked(value="uint64")
    def make(key: str, field: str, value: int): ...

    make = engine.bind(make, lambda: ffi.get_global_func("ffi.MakeObjectFromPackedArgs"))
    for value in (2**63, 2**64 - 1):
        assert make("menagerie.Widths", "u64", value).u64 == value


def test_none_is_refused_wherever_it_comes_from():
    @checked(node="not_none", location="not_none")
    def visit(node: object, /, other: object = None, *, location: object = None): ...

    visit = bind(visit)
    assert list(visit(0, location="")) == [0, None, ""]
    with pytest.raises(TypeError, match=r"visit\(\) argument 'node' cannot be None"):
        visit(None, location=1)
    with pytest.raises(TypeError, match="argument 'location' cannot be None"):
        visit(1)


def test_checks_hold_before_a_variadic_tail():
    @checked(count="int8")
    def launch(count: int, *args): ...

    launch, shape = bind(launch), ffi.Shape([1])
    assert list(launch(-5, *[shape] * 20)) == [-5, *[shape] * 20]
    with pytest.raises(OverflowError, match="'count'"):
        launch(128, shape)


def test_a_refused_call_keeps_none_of_its_arguments():
    launch, value = taking("int8"), object()
    before = sys.getrefcount(value)
    for _ in range(5):
        with pytest.raises(OverflowError):
            launch([value], 2**70, value)
    launch(0, 0, [])
    assert sys.getrefcount(value) == before


@pytest.mark.parametrize("lazy", [False, True])
def test_a_declared_function_is_checked(testing, lazy):
    library = testing.TestIntPair._type_.library

    @library.function("testing.add_one", lazy=lazy)
    @checked(x="int32")
    def add_one(x: int): ...

    assert add_one(-3) == -2
    with pytest.raises(OverflowError, match="'x' is int32"):
        add_one(2**32)


def test_a_constructor_is_checked(testing):
    class Pair(testing.TestIntPair):
        @testing.TestIntPair._type_.constructor("explicit")
        @checked(a="int8", b="not_none")
        def __init__(self, a: int, /, *, b: int = 7): ...

    assert (Pair(-1).a, Pair(-1).b, Pair(1, b=300).b) == (-1, 7, 300)
    with pytest.raises(OverflowError, match=r"Pair.__init__\(\) argument 'a'"):
        Pair(300)
    with pytest.raises(TypeError, match="argument 'b' cannot be None"):
        Pair(1, b=None)


def test_each_overload_has_its_own_checks():
    @typing.overload
    @checked(count="int8")
    def pick(count: ffi.IntLike): ...
    @typing.overload
    @checked(seed="uint64", node="not_none")
    def pick(seed: ffi.IntLike, node: object): ...
    def pick(*args, **kwargs): ...

    pick = overloaded(pick, "pick", lambda: [ffi.get_global_func("ffi.Array")], ())
    assert list(pick(127)) == [127]
    assert list(pick(2**64 - 1, node=1)) == [-1, 1]
    with pytest.raises(OverflowError, match="'count' is int8"):
        pick(128)
    with pytest.raises(TypeError, match="argument 'node' cannot be None"):
        pick(128, None)


@pytest.mark.parametrize(
    "checks, message",
    [({"y": "int8"}, "'y', which is none of its parameters"), ({"x": "int7"}, "check 'int7'")],
)
def test_a_check_that_makes_no_sense_is_explained(checks, message):
    @checked(**checks)
    def launch(x): ...

    with pytest.raises(ValueError, match=message):
        bind(launch)(1)
