"""Debuggers, signals, forks and exit, at the worst moments. Each test has a process of its own."""

import pytest

from stubgen import ffi
from tests.support import FINALISE_WITH_LOCK_HELD, compile_library

FIXED = "import numpy as np, pytest, sys; fixed = np.frombuffer(bytes(24))"
OBSERVERS = {
    "settrace": "trace = lambda frame, *rest: (frame.f_locals, trace)[1]; sys.settrace(trace)",
    "cProfile": "import cProfile; profile = cProfile.Profile(); profile.enable()",
    "bdb": "import bdb; bdb.Bdb().set_trace()",
}


@pytest.mark.parametrize("observer", OBSERVERS)
def test_releasing_during_an_exception_under_a_debugger(isolated, observer):
    isolated(
        f"""
        def main():
            for make in (
                lambda: np.from_dlpack(testing.echo(fixed)),
                lambda: testing.echo([object()]),
                lambda: testing.echo(fixed).__dlpack__(max_version=(1, 0)),
                lambda: ffi.Function(print),
            ):
                with pytest.raises(KeyError, match="typo"):
                    testing.nop(make(), {{}}["typo"])
        {OBSERVERS[observer]}
        main()
        sys.settrace(None)
        """,
        FIXED,
    )


@pytest.mark.parametrize(
    "work",
    [
        "testing.echo(np.zeros(3))",
        "testing.echo([object()])",
        "testing.apply(lambda array: 1 / 0, [np.zeros(3)])",
        "ffi.List([np.zeros(3)]).clear()",
    ],
)
def test_exit_while_daemon_threads_are_calling(isolated, work):
    code = f"""
        import contextlib, numpy as np, threading
        rounds = threading.Semaphore(0)

        def loop():
            while True:
                with contextlib.suppress(ZeroDivisionError):
                    {work}
                rounds.release()

        for _ in range(4):
            threading.Thread(target=loop, daemon=True).start()
        for _ in range(200):
            rounds.acquire()
        """
    for _ in range(6):
        isolated(code)


@pytest.mark.parametrize(
    "lock",
    [
        "builtin.containers.LOCK",
        "classes.layout_check._lock",
        "engine.reference.keepalive._lock",
        "loading.libraries.LOADING",
    ],
)
def test_exit_does_not_wait_for_a_lock_that_a_stopped_thread_holds(isolated, lock):
    code = f"""
        import os, pkgutil
        items = ffi.List([testing.TestIntPair(1, 2)])

        def use_every_lock():
            ffi.load_library("tvm_ffi:tvm_ffi_testing")
            items.append(testing.apply(lambda: menagerie.Widths(u8=4)))
            os.write(1, b"%d" % (items[0].sum() + items[1].u8))

        testing.apply(lambda: None)
        finalise_with_lock_held(pkgutil.resolve_name("stubgen.ffi.{lock}"), use_every_lock)
        """
    output = isolated(code, FINALISE_WITH_LOCK_HELD)
    assert output == "7"


def test_a_thread_is_not_stopped_in_the_middle_of_a_sweep(isolated):
    output = isolated(
        """
        import threading
        from stubgen.ffi.engine.reference import keepalive
        from stubgen.ffi.shutdown import shutdown
        closed, left = threading.Event(), threading.Event()

        def sweep_with_a_finaliser():
            closed.wait()
            with keepalive._lock:
                testing.echo(object())
            left.set()

        testing.echo(object())
        threading.Thread(target=sweep_with_a_finaliser, daemon=True).start()
        shutdown.actions.append(lambda: (closed.set(), print(left.wait(30))))
        """,
        STUBGEN_PURE=1,
    )
    assert output == "True\n"


@pytest.mark.parametrize(
    "work",
    [
        "testing.echo(fixed)",
        "testing.echo(object())",
        "testing.apply(lambda: [object()])",
        "np.from_dlpack(testing.echo(fixed))",
    ],
)
def test_an_exception_from_a_signal_handler_is_not_lost(isolated, work):
    # The ctypes engine has Python finalisers, from which only Ctrl-C can be rescued.
    errors = "KeyboardInterrupt, TimeoutError" if ffi.ACCELERATED else "KeyboardInterrupt,"
    isolated(
        f"""
        import signal
        ffi.ACCELERATED or sys.settrace(None)  # in a finaliser's tracer, a signal is not ours to guard
        {work}
        for error in {errors}:
            def interrupt(*details):
                raise error
            signal.signal(signal.SIGALRM, interrupt)
            for _ in range(100):
                with pytest.raises(error):
                    signal.setitimer(signal.ITIMER_REAL, 0.001)
                    for _ in range(1_000_000):
                        {work}
        """,
        FIXED,
    )


def test_a_child_forked_during_a_load_or_a_change_can_do_the_same(isolated):
    library = compile_library("../loaders/fixtures/tasks.c", "-fno-gnu-unique")
    isolated(
        f"""
        import os, signal, threading, warnings
        from stubgen.loaders import DsoModule
        warnings.simplefilter("ignore", DeprecationWarning)  # of forking with threads
        items, done = ffi.List([0]), threading.Event()

        def work():
            items[:] = [DsoModule("{library}")["add_one"](1)]

        def loop():
            while not done.is_set():
                work()

        work()
        thread = threading.Thread(target=loop)
        thread.start()
        statuses = []
        for _ in range(12):
            if os.fork() == 0:
                signal.alarm(20)
                work()
                os._exit(items != [2])
            statuses.append(os.wait()[1])
        done.set()
        thread.join()
        assert statuses == [0] * 12, statuses
        """,
    )
