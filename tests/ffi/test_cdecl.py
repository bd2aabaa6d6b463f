"""The run-time helpers of `c/` blocks."""

import ctypes
import sys

import pytest

from stubgen.ffi import cdecl
from stubgen.ffi.native import abi
from stubgen.ffi.native.core import api_without_gil

pytestmark = [pytest.mark.portable, pytest.mark.processor]

LIBC = "ucrtbase" if sys.platform == "win32" else None
ORDER = cdecl.CFUNCTYPE(ctypes.c_int, *[ctypes.POINTER(ctypes.c_ubyte)] * 2)


class Libc(cdecl.CLibrary):
    labs = cdecl.Prototype(lambda: (ctypes.c_long, ctypes.c_long))
    length = cdecl.Prototype(lambda: (ctypes.c_size_t, ctypes.c_char_p), symbol="strlen")
    absent = cdecl.Prototype(lambda: (None,), symbol="stubgen_absent")
    memset = cdecl.Prototype(
        lambda: (ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int, ctypes.c_size_t)
    )
    qsort = cdecl.Prototype(
        lambda: (None, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t, ORDER)
    )


class Flags(ctypes.Structure):
    _fields_ = (("storage", ctypes.c_uint16),)
    low = cdecl.Bits(0, 3)
    across = cdecl.Bits(6, 4, signed=True)


def test_the_library_is_opened_once_and_functions_are_cached():
    opened = []
    libc = Libc(lambda: opened.append(ctypes.CDLL(LIBC)) or opened[0])
    assert not opened
    assert (libc.labs(-(2**30)), libc.length(b"abc")) == (2**30, 3)
    assert libc.labs is vars(libc)["labs"]
    assert len(opened) == 1
    assert opened[0].labs.argtypes is None


def test_a_failed_load_is_tried_again(tmp_path):
    paths = [LIBC, tmp_path / "absent.so"]
    libc = Libc(lambda: ctypes.CDLL(paths.pop()))
    with pytest.raises(OSError, match="absent.so"):
        libc.labs(-1)
    assert libc.labs(-1) == 1


def test_a_missing_symbol_is_named():
    libc = Libc(lambda: ctypes.CDLL(LIBC))
    with pytest.raises(cdecl.MissingSymbolError, match="does not define stubgen_absent"):
        libc.absent()
    assert not hasattr(libc, "absent")


def test_calls_and_callbacks_are_checked():
    libc, memory = Libc(lambda: ctypes.CDLL(LIBC)), bytearray(b"cba")
    assert ctypes.string_at(libc.memset(memory, ord("z"), 1), 3) == b"zba"
    libc.qsort(memory, 3, 1, ORDER(lambda left, right: left[0] - right[0]))
    assert memory == b"abz"
    pytest.raises(OverflowError, libc.qsort, memory, 3, 1, ORDER(lambda left, right: 2**32))
    pytest.raises(OverflowError, libc.memset, memory, 2**32 + 5, 1)
    pytest.raises(ctypes.ArgumentError, libc.memset, bytes(3), 0, 1)


def test_bindings_that_do_not_name_their_variadic_functions_take_more_arguments():
    assert Libc(lambda: ctypes.CDLL(LIBC)).labs(-1, 2) == 1


def test_the_run_times_own_declarations_run_no_python_code():
    get_version, calls, previous = api_without_gil.TVMFFIGetVersion, [], sys.getprofile()
    sys.setprofile(lambda frame, event, arg: event == "call" and calls.append(frame))
    try:
        version = abi.TVMFFIVersion(major=-1)
        get_version(version)
    finally:
        sys.setprofile(previous)
    assert (version.major, calls) == (0, [])


def test_bit_fields_leave_their_neighbours_alone():
    flags = Flags(low=5, across=-2)
    assert (flags.low, flags.across, flags.storage) == (5, -2, 0b1110_000_101)


@pytest.mark.parametrize(
    ("name", "value"), [("low", 8), ("low", -1), ("across", 8), ("across", -9)]
)
def test_a_value_that_does_not_fit_a_bit_field(name, value):
    with pytest.raises(OverflowError, match=f"not {value}"):
        setattr(Flags(), name, value)
