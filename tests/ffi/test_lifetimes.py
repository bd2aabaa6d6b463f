"""Reference counts, threads and exit. Each test has a process of its own."""

import pytest

from stubgen import ffi


def test_use_counts_are_unchanged_after_many_calls(isolated):
    isolated("""
        import sys, numpy as np
        pair, array = testing.TestIntPair(1, 2), np.zeros(4, "float32")
        tensor, items = ffi.from_dlpack(array), ffi.Array([pair])
        holder = testing.TestDeepCopyEdges(tensor, pair)

        def identity(value):
            return value

        def fail(*args):
            raise ValueError(args)

        def counts():
            native = [testing.object_use_count(o) for o in (pair, tensor, items)]
            return native + [sys.getrefcount(o) for o in (array, identity, fail)]

        def failing(function, *args):
            try:
                function(*args)
            except (TypeError, ValueError):
                return
            raise AssertionError

        before = counts()
        for _ in range(100_000):
            testing.schema_id_object(pair), testing.schema_id_tensor(tensor), holder.v_obj, items[0]
        for _ in range(25_000):
            failing(testing.apply, fail, pair, tensor)
            testing.schema_id_tensor(array), testing.apply(identity, [pair, {"t": tensor}])
            np.from_dlpack(tensor), tensor.__dlpack__()
            holder.v_any = tensor
        for _ in range(200):  # a native error takes a backtrace, which is slow
            failing(testing.schema_id_int, [pair, tensor, array])
        assert counts() == before, (counts(), before)
        """)


@pytest.mark.newest
@pytest.mark.unsanitized
def test_temporary_values_do_not_leak(isolated):
    isolated("""
        import os
        def resident():
            return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGESIZE")

        def work():
            text = "x" * 20_000
            for _ in range(1500):
                testing.apply(lambda *args: args, text, text.encode(), 2**100_000, [text], {1: text})
                testing.schema_id_string(text), testing.echo([text, [text]])

        work()
        before = resident()
        work()
        assert resident() - before < 10_000_000
        """)


def test_an_error_leaves_no_cycle(isolated):
    isolated("""
        import gc, weakref
        gc.disable()

        class Local:
            pass

        def callback():
            raise ValueError

        def attempt(function, *args):
            local = Local()
            try:
                function(*args)
            except (TypeError, ValueError):
                return weakref.ref(local)

        attempts = [
            (testing.test_raise_error, "ValueError", "why"),
            (testing.apply, callback),
            (testing.apply, lambda: testing.add_one("text")),
            (menagerie.throw_chained,),
            (ffi.DataType, "flot"),
        ]
        for arguments in attempts:
            assert attempt(*arguments)() is None, arguments
        gc.collect()
        for arguments in attempts:
            attempt(*arguments)
        assert gc.collect() == 0
        """)


def test_eight_threads(isolated):
    isolated("""
        import sys, threading
        from concurrent.futures import ThreadPoolExecutor
        sys.setswitchinterval(1e-5)
        start = threading.Barrier(8)

        def work(number):
            start.wait()  # the first uses race too
            for i in range(1000):
                pair = testing.TestIntPair(number, i)
                assert testing.apply(lambda p: [p.sum(), p], pair) == [number + i, pair]
                holder = testing.TestDeepCopyEdges(lambda: i, pair)
                assert holder.v_any() == i
            del holder
            return ffi.use_count(pair)

        assert list(ThreadPoolExecutor(8).map(work, range(8))) == [1] * 8
        """)


def test_a_destructor_may_wait_for_a_thread_that_needs_python(isolated):
    assert isolated("menagerie.Joiner(lambda: print('bye'))") == "bye\n"


def test_releasing_while_an_exception_is_on_its_way_up(isolated):
    isolated("""
        import sys, numpy as np, pytest
        array = np.zeros(3)
        array.flags.writeable = False
        before = sys.getrefcount(array)
        with pytest.raises(ValueError, match="read-only"):
            np.from_dlpack(ffi.from_dlpack(array))[0] = 1
        with pytest.raises(ZeroDivisionError):
            [ffi.from_dlpack(array).__dlpack__(max_version=(1, 0)), ffi.Function(print), 1 / 0]
        testing.nop()  # the ctypes engine sees that a capsule was dropped at its next call
        assert sys.getrefcount(array) == before
        """)


@pytest.mark.parametrize("ending", ["", "raise SystemExit(0)"])
def test_exit_with_live_objects(isolated, ending):
    output = isolated(
        f"""
        import numpy as np
        frozen = np.zeros(3)
        frozen.flags.writeable = False
        live = [testing.TestIntPair(1, 2), ffi.from_dlpack(np.zeros(3)), ffi.Function(lambda: 1)]
        live += [live, live[1].__dlpack__(), np.from_dlpack(ffi.from_dlpack(frozen))]
        for value in lambda: print("too late"), np.zeros(3), ffi.as_input(frozen), object(), ValueError():
            menagerie.keep(value)
        ffi.register_global_func("tests.late", lambda: print("at exit"))
        {ending}
        """,
        before="import atexit; atexit.register(lambda: ffi.get_global_func('tests.late')())",
    )
    assert output == "at exit\n"


def test_a_subclass_may_have_a_finaliser(testing):
    seen = []

    class Forgetful(testing.TestDeepCopyEdges):
        def __del__(self):
            seen.append(self.v_any)

    class Polite(Forgetful):
        def __del__(self):
            super().__del__()
            ffi.ObjectRef.__del__(self)

    pair = testing.TestIntPair(1, 2)
    Forgetful(1, pair), Polite(2, pair)
    assert (sorted(seen), ffi.use_count(pair)) == ([1, 2], 1)


def test_finalisers_in_a_garbage_cycle_can_use_and_revive_objects(isolated):
    isolated("""
        import gc
        pair, revived = testing.TestIntPair(1, 2), []

        class Late:
            def __del__(self):
                assert self.holder.v_obj.sum() == 3
                revived.append(self.holder)

        holder = testing.TestDeepCopyEdges("a string on the heap", pair)
        for _ in range(2):
            late = Late()
            late.me, late.holder = late, holder
            del late, holder
            gc.collect()
            holder = revived.pop()
            assert holder.v_any == "a string on the heap" and ffi.use_count(pair) == 2
        vars(holder)["me"] = holder
        del holder
        gc.collect()
        assert ffi.use_count(pair) == testing.apply(lambda: 1)
        """)


def test_what_native_objects_held_goes_as_soon_as_they_do(isolated):
    isolated("""
        import functools, gc, numpy as np, weakref
        gc.disable()

        class Thing:
            pass

        def read_only():
            return np.frombuffer(bytes(8))

        testing.nop()  # which loads the library
        echo = ffi.get_global_func("testing.echo", tensors="ffi")
        for make in Thing, lambda: lambda: 0, lambda: type("E", (OSError,), {})(), read_only:
            for drop in testing.nop, echo, lambda value: ffi.List([[value]]).clear():
                value = make()
                watcher = weakref.ref(value)
                drop(ffi.as_input(value) if make is read_only else value)
                del value
                assert watcher() is None, (make, drop)

        # Many that stay alive do not keep the others.
        kept, value = ffi.List(Thing() for _ in range(5000)), Thing()
        watchers = [weakref.ref(value), weakref.ref(kept[0])]
        testing.nop(value)
        del value, kept[0]
        assert watchers[0]() is None and watchers[1]() is None

        holder = testing.TestDeepCopyEdges(None, kept)
        for _ in range(3):  # what a field held goes when it is replaced
            value = Thing()
            holder.v_any, watcher = functools.partial(id, value), weakref.ref(value)
            del value
            holder.v_any = lambda: 0
            assert watcher() is None
        """)


def test_no_python_code_runs_inside_a_deleter(isolated):
    isolated("""
        seen = []

        class Witness:
            def __call__(self): ...
            def __del__(self):
                seen.append(menagerie.is_dropping())

        class Opaque:
            __del__ = Witness.__del__

        menagerie.drop_all(ffi.List([Witness(), Opaque()]))
        assert seen == [False, False], seen
        """)
