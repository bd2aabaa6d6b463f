"""The functions and records of a `c/` block give the right answer or refuse."""

import array
import copy
import ctypes
import gc
import math
import mmap
import sys
import weakref
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from stubgen.readers.c.header import read_headers
from tests.codegen.helpers import c_bindings
from tests.support import FIXTURES, compile_library

INTEGERS = {f"{u}int{bits}_t": f"{u}int{bits}" for u in ("", "u") for bits in (8, 16, 32)}
INTEGERS |= {"int64_t": "int64", "size_t": "uint64", "colour": "uint32"}
NUMBERS = INTEGERS | {"float": "float32", "double": "float64", "bool": "bool"}


@pytest.fixture(scope="module")
def c():
    return c_bindings(read_headers([FIXTURES / "c_headers" / "calls.h"]))


@pytest.fixture(scope="module")
def api(c):
    return c.Demo(lambda: ctypes.CDLL(compile_library("c_headers/calls.c")))


def refused(message):
    return pytest.raises(ctypes.ArgumentError, match=message)


def standing_for(value):
    return SimpleNamespace(_as_parameter_=value)


@pytest.mark.parametrize("name", INTEGERS)
def test_an_integer_takes_exactly_its_range(api, name):
    echo, limits = getattr(api, f"echo_{name}"), np.iinfo(INTEGERS[name])
    assert (echo(limits.min), echo(limits.max)) == (limits.min, limits.max)
    for value in (limits.min - 1, limits.max + 1):
        message = f"argument 1 of echo_{name}: {value} is outside {limits.min} to {limits.max}"
        with pytest.raises(OverflowError, match=message):
            echo(value)


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(st.integers(-(2**33), 2**33), st.sampled_from([int, np.int64, standing_for]))
@example(2**32 + 5, int)
def test_an_integer_of_any_kind_arrives_or_overflows(api, value, kind):
    if -(2**31) <= value < 2**31:
        assert api.echo_int32_t(kind(value)) == value
    else:
        pytest.raises(OverflowError, api.echo_int32_t, kind(value))


def test_a_ctypes_number_is_the_way_to_wrap_around(api):
    assert api.echo_size_t(ctypes.c_size_t(-1)) == 2**64 - 1
    with refused("argument 1 of echo_size_t: 'float'"):
        api.echo_size_t(1.5)


def test_floats_and_addresses_overflow_too(api):
    assert (api.echo_float(0.5), api.echo_float(-math.inf)) == (0.5, -math.inf)
    assert (api.echo_float(ctypes.c_float(2)), api.echo_double(1e300)) == (2, 1e300)
    assert api.as_void(-1) == api.as_void(2**64 - 1) == 2**64 - 1
    pytest.raises(OverflowError, api.echo_float, 1e39)
    pytest.raises(OverflowError, api.as_void, 2**64 + 5)


def test_the_count_of_arguments_is_checked(api):
    with pytest.raises(TypeError, match="echo_float takes 1 argument, not 2"):
        api.echo_float(1, 2)
    with pytest.raises(TypeError, match="add_up takes at least 1 argument, not 0"):
        api.add_up()
    assert api.old_style(4) == 5


@pytest.mark.parametrize(
    "make", [bytearray, lambda n: np.zeros(n, np.uint8), lambda n: mmap.mmap(-1, n)]
)
def test_c_writes_to_writable_buffers(api, make):
    memory = make(4)
    api.fill(memory, 7, 4)
    api.fill_text(memory, 2)
    assert (bytes(memory), api.first_byte(memory)) == (b"xx\7\7", ord("x"))


@pytest.mark.parametrize(
    "wrap", [bytes, memoryview, standing_for, lambda data: np.frombuffer(data, np.uint8)]
)
def test_read_only_memory_goes_only_to_const(api, wrap):
    data = bytes([1, 2, 3])
    for write in (lambda to: api.fill(to, 7, 3), lambda to: api.fill_text(to, 3)):
        with refused("read-only; pass a writable one"):
            write(wrap(data))
    assert (list(data), api.first_byte(wrap(data))) == ([1, 2, 3], 1)


def test_a_ctypes_pointer_is_the_way_past_a_missing_const(api):
    data, values = b"abc", np.frombuffer(bytes(8))
    assert ctypes.string_at(api.as_void(ctypes.c_char_p(data))) == data
    api.fill_text(ctypes.c_char_p(data), 0)
    api.double_all(values.ctypes, 0)
    with refused("read-only"):
        api.double_all(values, 0)


@pytest.mark.parametrize("name", ["first_byte", "as_void", "label_length", "add_up"])
def test_str_is_no_pointer(api, name):
    with refused("not str; encode it"):
        getattr(api, name)("text")


def test_a_typedef_of_a_string_is_a_string(api):
    assert api.label_length(b"abcd") == 4
    assert api.label_length(memoryview(b"abcd")[:2]) == 2


@pytest.mark.parametrize("name", NUMBERS)
def test_a_pointer_to_numbers_takes_only_their_dtype(api, name):
    total = getattr(api, f"sum_{name}")
    for dtype in {*NUMBERS.values(), "float16", "complex64"}:
        values = np.ones((2, 3), dtype)
        values.flags.writeable = False
        if dtype == NUMBERS[name]:
            assert total(values, 6) == 6
        elif name not in ("int8_t", "uint8_t"):  # which stand for any bytes
            with refused(f"expected a buffer of {NUMBERS[name]}, not of"):
                total(values, 6)


def test_other_ways_to_give_numbers(api):
    values, single = array.array("d", [1, 2]), ctypes.c_double(4)
    api.double_all(values, 2)
    api.double_all(single, 1)
    assert (values.tolist(), single.value) == ([2, 4], 8)
    values.append(3)  # the call has let go of it
    assert api.sum_double(memoryview(values.tobytes()).cast("d"), 3) == 9
    assert api.sum_double((ctypes.c_double * 2)(1, 2), 2) == 3
    assert api.sum_double(api.as_void(values), 3) == 9
    assert api.sum_int64_t(np.ones(2, np.longlong), 2) == 2
    assert api.sum_double(np.ones(0), 0) == api.sum_double(None, 0) == 0


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (bytes(16), "not of uint8"),
        ((ctypes.c_float * 4)(), "not of float32"),
        (np.ones(2, ">f8"), "not of items of the format '>d'"),
        (np.ones(2, "datetime64[s]"), "not ndarray"),
        (np.ones(4)[::2], "not contiguous"),
        (np.ones((2, 2), order="F"), "not contiguous"),
        (np.ones(17, np.uint8)[1:].view(np.float64), "not aligned"),
        (np.array([1.0, None]), "Python objects"),
        ([1.0, 2.0], "not list"),
        (np.float64(1), "not float64"),
        (4096, "not int"),
    ],
)
def test_what_c_would_misread_as_doubles_is_refused(api, value, message):
    with refused(message):
        api.sum_double(value, 2)


def test_a_handle_knows_its_type(api):
    door, window = api.open_door(2**40), api.open_window()
    assert (door, api.door_number(door), api.open_door(0)) == (2**40, 2**40, None)
    assert api.door_number(api.as_void(window)) == api.door_number(ctypes.c_void_p(window)) == 8
    with refused("expected a pointer to door, not a pointer to window; to cast it"):
        api.door_number(window)
    with refused("not a pointer to door"):
        api.sum_double(door, 1)
    with refused("expected a pointer to door, not bytes"):
        api.door_number(b"door")


def test_a_handle_reaches_a_variadic_function_whole(api):
    door = api.open_door(2**40)
    assert api.add_up(b"pp", door, api.as_void(door)) == 2**41
    with pytest.raises(OverflowError, match=r"argument 2 of add_up: .* c_void_p\(value\)"):
        api.add_up(b"p", door + 8)


@pytest.mark.parametrize(
    ("kind", "value", "expected"),
    [
        (b"i", -3, -3),
        (b"l", -3, -3),
        (b"l", np.int16(-3), -3),
        (b"l", ctypes.c_long(2**40), 2**40),
        (b"i", ctypes.c_short(-3), -3),
        (b"i", ctypes.c_char(b"a"), 97),
        (b"i", ctypes.c_bool(True), 1),
        (b"d", 0.5, 0.5),
        (b"d", np.float32(0.5), 0.5),
        (b"d", ctypes.c_float(0.5), 0.5),
        (b"p", None, 0),
        (b"s", b"abc", 3),
        (b"s", ctypes.create_string_buffer(b"abc"), 3),
    ],
)
def test_variadic_arguments_are_promoted_as_in_c(api, kind, value, expected):
    # So many that the last ones travel on the stack.
    assert api.add_up(kind * 10, *[value] * 10) == 10 * expected


def test_variadic_pointers(api):
    memory, letter = bytearray(b"a"), ctypes.c_char(b"a")
    api.add_up(b"ww", memory, ctypes.byref(letter))
    assert memory == letter.value == b"b"
    with refused("not str; encode it"):
        api.add_up(b"s", "abc")
    with refused("read-only"):
        api.add_up(b"w", memoryview(b"a"))


def test_a_function_is_still_a_ctypes_function(c, api):
    assert api.run_steps(api.echo_int8_t, 4) == 6
    assert api.run_steps(ctypes.CFUNCTYPE(ctypes.c_int8, ctypes.c_int8)(abs), 4) == 6
    with refused("a C function of this signature"):
        api.run_steps(api.echo_double, 4)
    echo = c.Demo(api._load_).echo_int32_t
    echo.errcheck = lambda result, function, args: (function.__name__, result)
    assert echo(3) == ("echo_int32_t", 3)
    echo.argtypes = [ctypes.c_uint32]
    assert echo(2**32 - 1) == ("echo_int32_t", -1)


def test_a_pointer_to_a_function_is_checked_like_one(api):
    assert api.own_step(True)(-5) == -5
    pytest.raises(OverflowError, api.own_step(True), 300)
    with pytest.raises(ValueError, match="NULL"):
        api.own_step(False)(1)


@pytest.mark.parametrize(
    ("function", "error"),
    [
        (lambda value: 1 // value, ZeroDivisionError),
        (sys.exit, SystemExit),
        (lambda value: 300, OverflowError),
        (lambda value: None, TypeError),
    ],
)
def test_the_error_of_a_callback_is_raised_by_the_call(c, api, function, error):
    pytest.raises(error, api.run_steps, c.step(function), 3)
    assert api.run_steps(c.step(abs), 3) == 3


def test_an_error_belongs_to_the_innermost_call(c, api):
    def outer(value):
        with pytest.raises(KeyError, match="0"):  # the first of the two
            api.run_steps(c.step({}.__getitem__), 2)
        return 5

    assert api.run_steps(c.step(outer), 2) == 10


def test_an_error_on_a_thread_of_c_is_printed_and_gives_zero(c, api, capsys):
    assert api.run_in_thread(c.step(lambda value: 7)) == 7
    assert api.run_in_thread(c.step({}.__getitem__)) == 0
    assert "KeyError: 1" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("sides", 256),
        ("low", 2**15),
        ("corner", (1, 2**15)),
        ("weights", (1, 128)),
        ("scale", 1e39),
        ("context", 2**64),
    ],
)
def test_a_member_is_not_cut_short(c, name, value):
    shape = c.shape()
    with pytest.raises(OverflowError, match=f"shape.{name}: "):
        setattr(shape, name, value)
    assert not any(bytes(shape))
    pytest.raises(OverflowError, c.shape, **{name: value})


def test_members_keep_what_fits(c):
    shape = copy.copy(c.point(3, y=-4))
    shape = c.shape(255, (shape.x, shape.y), (-128, 127), b"a\0bc", high=2**40)
    assert (shape.sides, shape.corner.y, shape.weights[:], shape.high) == (
        255,
        -4,
        [-128, 127],
        2**40,
    )
    assert bytes(shape)[c.shape.name.offset :][:4] == b"a\0bc"
    pytest.raises(ValueError, setattr, shape, "name", b"a\0bcd")
    pytest.raises(OverflowError, setattr, shape.corner, "x", 2**15)


def test_a_function_pointer_member_is_kept_and_cleared(c):
    def function(value):
        return value + 1

    alive = weakref.ref(function)
    shape = c.shape(on_step=ctypes.CFUNCTYPE(ctypes.c_int8, ctypes.c_int8)(function))
    del function
    gc.collect()
    assert alive() and shape.on_step(1) == 2
    shape.on_step = None
    assert not shape.on_step


def test_a_misspelt_member_is_an_error(c):
    class Tagged(c.point):
        pass

    with pytest.raises(AttributeError, match="point has no member 'z'; .* derive a class"):
        c.point(z=1)
    assert Tagged(x=1, z=2).z == 2
    pytest.raises(OverflowError, Tagged, 2**15)


def test_positions_are_those_of_c(c):
    assert (c.spaced(b"a", 2).second, c.flagged(b"a", flag=1).first) == (2, b"a")
    with pytest.raises(TypeError, match="first; give the others by keyword"):
        c.flagged(b"a", 1)
    with pytest.raises(TypeError, match="each only once"):
        c.point(1, x=2)


def test_a_record_is_as_aligned_as_c_expects(c, api):
    lines = [c.line(value) for value in range(20)]
    lines.append(copy.copy(lines[3]))
    assert [api.line_address(line) % 64 for line in lines] == [0] * 21
    assert lines[-1].value == 3
    astray = c.line.from_buffer(mmap.mmap(-1, 128), 16)
    for form in (astray, ctypes.byref(astray), ctypes.pointer(astray)):
        with refused("aligned to 64 bytes"):
            api.line_address(form)


@pytest.mark.parametrize("kind", [complex, np.complex64, np.complex128])
def test_no_imaginary_part_is_dropped(api, kind):
    for echo in api.echo_float, api.echo_double:
        with refused("expected a real number, .* pass its `real`"):
            echo(kind(2 + 1j))
    with refused("put a number in an array"):
        api.first_byte(kind(2 + 1j))


def test_a_wrong_result_names_its_callback(c, api):
    def forgetful(number):
        pass

    with pytest.raises(TypeError, match="the callback forgetful has to return a c_byte"):
        api.run_steps(c.step(forgetful), 1)
