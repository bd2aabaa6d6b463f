"""Debuggers, signals, forks and exit, at the worst moments. Each test has a process of its own."""

import pytest

from tests.support import FINALISE_WITH_LOCK_HELD, compile_library

FIXED = "import numpy as np, pytest, sys; from stubgen import ffi\nfixed = ffi.as_input(np.frombuffer(bytes(24)))"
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
        "builtin.containers:LOCK",
        "objects.layout_check:_lock",
        "engine.reference.ties:LOCK",
        "native.loading.libraries:LOADING",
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


@pytest.mark.parametrize(
    "work",
    [
        "testing.echo(fixed)",
        "testing.echo(object())",
        "testing.apply(lambda: [object()])",
        "np.from_dlpack(testing.echo(fixed))",
        "testing.TestIntPair(1, 2)",
        "ffi.List([ffi.Function(print)]).clear()",
        "ffi.Function(print), gc.collect()",
    ],
)
def test_an_exception_from_a_signal_handler_is_not_lost(isolated, work):
    isolated(
        f"""
        import gc, signal
        gc.freeze()  # so that collections are short
        ffi.ACCELERATED or sys.settrace(None)  # a callback's tracer runs before its first statement
        {work}
        for error in KeyboardInterrupt, TimeoutError, SystemExit:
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


@pytest.mark.parametrize(
    "work",
    [
        "testing.apply(lambda: 1 / 0)",
        pytest.param("ffi.structural_walk(items, lambda node: None)", marks=pytest.mark.newest),
    ],
)
def test_an_interruption_among_errors_and_traversals_arrives_and_leaves_nothing(isolated, work):
    isolated(f"""
        import _thread, contextlib, sys, threading
        sys.setswitchinterval(1e-4)
        ffi.ACCELERATED or sys.settrace(None)  # a callback's tracer runs before its first statement
        items = ffi.List([1])

        def work():
            with contextlib.suppress(ZeroDivisionError):
                {work}

        work()
        for round in range(100):
            timer = threading.Timer(0.002 + round * 1e-5, _thread.interrupt_main)
            with contextlib.suppress(KeyboardInterrupt):
                timer.start()
                while True:
                    work()
            timer.join()
            items[0] = round
        """)
