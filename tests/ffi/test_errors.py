"""Errors and callbacks."""

import gc
import pickle
import threading
import traceback
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from stubgen import ffi

pytestmark = pytest.mark.portable


@pytest.mark.parametrize("cls", [ValueError, TypeError, IndexError, MemoryError, OverflowError])
def test_native_errors_become_the_matching_exception(testing, cls):
    with pytest.raises(cls) as caught:
        testing.test_raise_error(cls.__name__, "the message")
    assert (type(caught.value), caught.value.args) == (cls, ("the message",))
    assert "TestRaiseError" in caught.value.native_backtrace
    assert "TestRaiseError" in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("kind", ["InternalError", "SystemExit", "UnicodeDecodeError", "print"])
def test_other_kinds_become_error(testing, kind):
    with pytest.raises(ffi.Error) as caught:
        testing.test_raise_error(kind, "why")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.kind, error.message, str(error)) == (kind, "why", f"{kind}: why")


def test_causes_and_errors_as_values(testing, menagerie):
    with pytest.raises(ValueError, match="outer") as caught:
        menagerie.throw_chained()
    assert repr(caught.value.__cause__) == "IndexError('inner')"
    assert repr(menagerie.error_value()) == "KeyError('returned, not thrown')"
    assert testing.echo(caught.value) is caught.value


class Unprintable(LookupError):
    def __str__(self):
        raise RuntimeError


@pytest.mark.parametrize(
    "error",
    [ValueError("é\udcff"), KeyboardInterrupt(), Unprintable()],
    ids=["value", "interrupt", "unprintable"],
)
def test_an_exception_in_a_callback_comes_out_as_itself(testing, error):
    def fail():
        raise error

    with pytest.raises(type(error)) as caught:
        testing.apply(lambda: testing.apply(fail))
    assert caught.value is error
    assert traceback.extract_tb(error.__traceback__)[-1].name == "fail"


def test_native_code_sees_a_kind_that_it_knows(menagerie):
    assert menagerie.kind_of_failure(lambda: {}["k"]) == "KeyError: 'k'"


@pytest.mark.posix
def test_ctrl_c_during_a_native_call(isolated):
    isolated("""
        import pytest, sys
        sys.settrace(None)  # Ctrl-C would be raised in the tracer, which is not ours to guard
        for callback in None, lambda: None, ffi.Function(lambda: None):
            with pytest.raises(KeyboardInterrupt):
                menagerie.interrupt_then(callback)
            assert testing.add_one(1) == 2
        """)


def test_endless_recursion_through_native_code(isolated):
    isolated("""
        import pytest, sys
        sys.unraisablehook = id  # at the very limit, the ctypes engine's finalisers cannot run
        def again():
            return testing.apply(again)
        def from_depth(depth):
            return from_depth(depth - 1) if depth else again()
        for depth in range(8):
            with pytest.raises(RecursionError):
                from_depth(depth)
        """)


@pytest.mark.newest
@pytest.mark.unemulated
def test_a_stored_callback_fails_cleanly_at_every_depth(isolated):
    isolated("""
        import functools, pytest, sys
        sys.unraisablehook = id  # at the very limit, the ctypes engine's finalisers cannot run
        nested = functools.reduce(lambda inner, _: ffi.Array([inner]), range(400), 0)
        stored = ffi.Function(lambda: testing.apply(stored))
        direct = ffi.Function(lambda: direct())

        def from_depth(depth, work):
            return from_depth(depth - 1, work) if depth else work()

        for work in (
            stored,
            direct,
            lambda: ffi.structural_visit(nested, (ffi.Array, lambda x, v: v.default_visit(x))),
            lambda: ffi.structural_mutate(nested, (ffi.Array, lambda x, m: m.default_mutate(x))),
        ):
            for depth in range(14):
                with pytest.raises(RecursionError):
                    from_depth(depth, work)
        """)


@pytest.mark.posix
def test_ctrl_c_is_not_lost_while_objects_are_dropped(isolated):
    isolated("""
        import pytest, signal, sys
        ffi.ACCELERATED or sys.settrace(None)  # in a finaliser's tracer, a signal is not ours to guard
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        pair = testing.schema_id_object(testing.TestIntPair(1, 2))
        for _ in range(100):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, 0.001)
                while True:
                    testing.schema_id_object(pair)
        """)


@pytest.mark.posix
@pytest.mark.parametrize("on_sigint", ["signal.SIG_IGN", "lambda *_: os._exit(3)"])
def test_ctrl_c_from_another_signal_needs_no_handler_of_sigint(isolated, on_sigint):
    isolated(f"""
        import os, pytest, signal, sys
        ffi.ACCELERATED or sys.settrace(None)
        signal.signal(signal.SIGINT, {on_sigint})
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        pair = testing.schema_id_object(testing.TestIntPair(1, 2))
        for _ in range(200):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, 0.001)
                for _ in range(2_000_000):
                    testing.schema_id_object(pair)
        """)


def test_global_functions(testing):
    @ffi.register_global_func("tests.double")
    def double(x):
        return 2 * x

    assert double(2) == ffi.get_global_func("tests.double")(2) == 4
    with pytest.raises(ValueError, match="override=True"):
        ffi.register_global_func("tests.double", abs)
    ffi.register_global_func("tests.double", abs, override=True)
    assert ffi.get_global_func("tests.double")(-2) == 2
    with pytest.raises(ffi.NotRegisteredError, match="did you mean 'tests.double'"):
        ffi.get_global_func("tests.doubel")
    ffi.remove_global_func("tests.double")
    assert ffi.get_global_func("tests.double", allow_missing=True) is None


def test_a_callback_gets_the_classes_of_the_package(testing):
    assert testing.apply(lambda pair: pair.sum(), testing.TestIntPair(1, 2)) == 3
    assert testing.apply(lambda: lambda x: x + 1)(1) == 2


def test_a_callback_runs_on_a_native_thread_but_is_not_freed_in_its_deleter(menagerie):
    threads = []

    def callback(number):
        threads.append(threading.get_ident())
        return number + 1

    weakref.finalize(callback, lambda: threads.append(threading.get_ident()))
    holder = ffi.List([callback])
    del callback
    assert menagerie.on_thread(holder, 1) == 2
    gc.collect()  # with many callbacks alive, the ctypes engine does not look at each call
    assert [thread == threading.get_ident() for thread in threads] == [False, True]


def test_calls_release_the_gil(menagerie):
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(menagerie.meet, [2, 2])) == [True, True]
