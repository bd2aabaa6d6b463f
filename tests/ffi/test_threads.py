"""Many threads at once. These matter most on a free-threaded Python, but hold with a GIL too."""

import sys
import sysconfig
import textwrap

import pytest

from tests.support import TESTING_LIB, init_package, run_python

pytestmark = [pytest.mark.portable, pytest.mark.unemulated]

FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))

PRELUDE = """
import faulthandler, gc, sys, threading, time, weakref
import numpy as np
faulthandler.dump_traceback_later(120, exit=True)
sys.setswitchinterval(1e-5)
TEXT = "too long to lie in a cell "

def together(*jobs, rounds=1):
    '''Runs each job(thread, round) on a thread of its own. An exception shows on stderr.'''
    start = threading.Barrier(len(jobs))
    def run(job, thread):
        start.wait()
        for round in range(rounds):
            job(thread, round)
    threads = [threading.Thread(target=run, args=(job, i)) for i, job in enumerate(jobs)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
"""


@pytest.fixture
def stress(isolated):
    """With a GIL, few rounds find what many would."""
    prelude = PRELUDE + f"ROUNDS = {2000 if FREE_THREADED else 100}\n"
    return lambda code: isolated(textwrap.dedent(code), before=prelude)


def test_the_gil_is_left_as_it_was(stress):
    output = stress("""
        assert testing.add_one(1) == 2
        print(getattr(sys, "_is_gil_enabled", lambda: True)())
    """)
    assert output == f"{not FREE_THREADED}\n"


def test_threads_that_share_nothing(stress):
    stress("""
        def job(thread, round):
            text, array, token = TEXT + str(round), np.full(3, round), object()
            assert testing.add_one(round) == round + 1
            assert testing.echo(text) == text and testing.echo(token) is token
            assert testing.echo([round, text, {"k": 2**60}]) == [round, text, {"k": 2**60}]
            assert testing.TestIntPair(thread, round).sum() == thread + round
            assert testing.apply(lambda value: value + "!", text) == text + "!"
            array.flags.writeable = bool(thread % 2)
            back = np.from_dlpack(testing.echo(ffi.as_input(array)))
            assert back[2] == round and back.flags.writeable == array.flags.writeable
            try:
                testing.apply(lambda value: {}[value], round)
            except KeyError as error:
                assert error.args == (round,)
            else:
                raise AssertionError
        together(*[job] * 4, rounds=ROUNDS // 2)
    """)


def test_no_thread_releases_a_capsule_that_another_is_handing_over(stress):
    stress("""
        tensor = ffi.from_dlpack(np.arange(3))
        def job(thread, round):
            assert np.from_dlpack(tensor)[2] == 2
        together(*[job] * 4, rounds=ROUNDS * 10)
    """)


def test_a_shared_list_loses_no_item(stress):
    stress("""
        shared = ffi.List([TEXT])
        def append(thread, round):
            shared.append(f"{TEXT}{thread} {round}")
        def read(thread, round):
            assert shared[-1].startswith(TEXT) and shared[0] == TEXT
            if round % 100 == 0:
                assert all(item.startswith(TEXT) for item in shared) and TEXT in repr(shared)
        together(*[append] * 4, read, read, rounds=ROUNDS)
        assert len(set(shared)) == len(shared) == 4 * ROUNDS + 1
        taken = []
        together(*[lambda *_: taken.append(shared.pop())] * 4, rounds=ROUNDS)
        assert len(set(taken)) == 4 * ROUNDS and shared == [TEXT]
    """)


def test_a_shared_dict_is_read_while_it_changes(stress):
    stress("""
        shared = ffi.Dict({"same": TEXT})
        def write(thread, round):
            shared["same"] = TEXT + str(round)
            shared[round % 60, 0] = shared[f"{thread} {round}"] = [round]
        def read(thread, round):
            for _ in range(20):
                assert shared["same"].startswith(TEXT)
        together(write, write, read, read, rounds=ROUNDS // 4)
        assert len(shared) == 1 + min(60, ROUNDS // 4) + 2 * (ROUNDS // 4)
    """)


def test_a_field_is_read_while_it_is_replaced(stress):
    stress("""
        from stubgen.ffi.dataclasses import py_class

        @py_class
        class Holder(ffi.Object):
            v_any: object

        native = testing.TestDeepCopyEdges(v_any=None, v_obj=ffi.Shape([]))
        for holder in native, Holder(None):
            holder.v_any = ffi.Array([TEXT])
            def write(thread, round):
                holder.v_any = ffi.Array([TEXT]) if round % 2 else [TEXT]
            def read(thread, round):
                for _ in range(5):
                    assert holder.v_any[0] == TEXT
            together(write, write, read, read, rounds=ROUNDS)
    """)


def test_an_argument_changes_while_it_is_converted(stress):
    stress("""
        items, table = [TEXT], {"k": TEXT}
        def change(thread, round):
            items[:] = [TEXT + str(i) for i in range(round % 40)]
            table["k"] = TEXT + str(round)
        def call(thread, round):
            assert all(item.startswith(TEXT) for item in testing.echo(items))
            assert testing.echo(table)["k"].startswith(TEXT)
        together(change, change, call, call, rounds=ROUNDS)
    """)


def test_first_calls_come_at_once(stress):
    stress("""
        from stubgen.ffi.engine.checks import with_checks

        def first_of_all(thread, round):
            assert testing.TestIntPair(1, thread).b == thread
            assert menagerie.Widths(u8=thread).u8 == thread
        together(*[first_of_all] * 4)

        def declare(lazy):
            def make(a: int, b: int = 2, *, c: int = 3): ...
            library = testing.TestIntPair._type_.library
            return library.function("ffi.Array", lazy=lazy)(with_checks(make, {"int32": "a"}))
        wrappers, in_step = [declare(i % 2) for i in range(ROUNDS // 4)], threading.Barrier(4)
        def call(thread, round):
            in_step.wait(60)
            for _ in range(3):
                assert wrappers[round](round) == [round, 2, 3]
        together(*[call] * 4, rounds=len(wrappers))
    """)


def test_a_class_of_another_module_is_given_out_when_that_is_whole(stress, tmp_path):
    (tmp_path / "slow").mkdir()
    (tmp_path / "slow/__init__.py").write_text(textwrap.dedent(f"""
        from stubgen import ffi
        package = ffi.Package(__name__, __file__, {{".pairs": ["testing.TestIntPair"]}})
        library = package.library("{TESTING_LIB}")
        @library.function("testing.echo")
        def echo(value): ...
    """))
    (tmp_path / "slow/pairs.py").write_text(textwrap.dedent("""
        import __main__
        from . import ffi, library
        class Pair(ffi.ObjectRef):
            _type_ = library.type("testing.TestIntPair")
        __main__.midway()
        Pair.helper = "defined"
    """))
    stress(f"""
        sys.path.append({str(tmp_path)!r})
        import slow
        pair, seen = testing.TestIntPair(1, 2), []
        user = threading.Thread(target=lambda: seen.append(slow.echo(pair).helper))
        def midway():
            assert type(slow.echo(pair)).__name__ == "Pair"  # it does not wait for itself
            slow.package._classes.scope.clear()
            user.start()
            user.join(0.3)
        assert slow.echo(pair).helper == "defined"
        user.join()
        assert seen == ["defined"]
    """)


def test_a_module_that_is_being_imported_can_wait_for_a_thread(stress, tmp_path):
    init_package(tmp_path, "slow", TESTING_LIB, prefix="testing")
    with open(tmp_path / "slow" / "__init__.py", "a") as file:
        file.write("import __main__\n__main__.midway(echo)\n")
    stress(f"""
        sys.path.append({str(tmp_path)!r})
        seen = []
        def midway(echo):
            together(lambda *_: seen.append(echo(testing.TestIntPair(1, 2))))
        import slow
        assert type(seen[0]) is slow.TestIntPair
    """)


def test_submodules_are_imported_while_another_thread_imports_the_package():
    public = "access_path cdecl container dataclasses error module registry serialization stream"
    names = [f"stubgen.ffi.{name}" for name in [*public.split(), "structural"]]
    names += ["stubgen.loaders", "stubgen.loaders.cuda", "stubgen.loaders.minrpc"]
    if sys.version_info >= (3, 14):
        # It waits for a package while it holds the submodule's lock, so that works only for the
        # submodules that a package does not import itself.
        names = ["stubgen.ffi.cdecl", "stubgen.loaders"]
    code = """
        import importlib, sys, threading, time
        threads = [threading.Thread(target=importlib.import_module, args=[n]) for n in sys.argv[1:]]

        def start_the_others(event, arguments):
            if event == "import" and arguments[0].endswith(".current") and not threads[0].ident:
                for thread in threads:
                    thread.start()
                time.sleep(0.5)

        sys.addaudithook(start_the_others)
        import stubgen.ffi
        for thread in threads:
            thread.join()
    """
    assert run_python(code, *names).stderr == ""


def test_the_registry_is_read_while_it_changes(stress):
    stress("""
        from stubgen.ffi.registry import list_global_func_names as global_names

        def register(thread, round):
            name = f"threads.f{thread}.{round}"
            ffi.register_global_func(name, lambda: name)
            ffi.register_global_func("threads.same", lambda: TEXT, override=True)
            assert ffi.get_global_func(name)() == name
            if round % 2:
                ffi.remove_global_func(name)
        def look_up(thread, round):
            assert ffi.get_global_func("threads.same")() == TEXT
            assert round % 50 or "threads.same" in global_names()
        ffi.register_global_func("threads.same", lambda: TEXT)
        together(register, register, look_up, look_up, rounds=ROUNDS // 2)
        assert sum(name.startswith("threads.f") for name in global_names()) == ROUNDS // 2
    """)


def test_a_type_attribute_is_read_while_types_are_added(isolated):
    # A tracer plays the other thread. In each round, it adds a type one line later in the read.
    code = """
        import itertools, sys
        from stubgen.ffi.objects import reflection

        live = reflection.type_of(testing.TestIntPair(1, 2))
        keys = (reflection.byte_array(f"threads.T{number}") for number in itertools.count())
        allocate = reflection.api.TVMFFITypeGetOrAllocIndex
        far = [allocate(next(keys), -1, 1, 0, True, 64) for _ in range(live.tag)][-1]
        cell = reflection.abi.TVMFFIAny.from_buffer_copy(reflection.pack_cell(1, 7))

        def store(tag):
            name = reflection.byte_array(column)
            assert reflection.api.TVMFFITypeRegisterAttr(tag, name, cell) == 0

        def trace(frame, event, argument):
            if event == "line" and next(lines) == turn:
                store(far)  # which moves the column
            return trace

        for turn in itertools.count():
            column, lines = f"threads.column{turn}", itertools.count()
            store(live.tag)
            sys.settrace(trace)
            found = live.attribute(column)
            sys.settrace(None)
            assert found == 7
            if next(lines) <= turn:
                break
        assert turn > 5
    """
    isolated(code, MALLOC_PERTURB_=165)  # glibc then overwrites what is freed


def test_values_are_freed_once_whichever_thread_drops_them(stress):
    stress("""
        class Token: ...
        slots, alive = [None] * 8, []
        def job(thread, round):
            token, array = Token(), np.zeros(2)
            alive.extend(map(weakref.ref, (token, array)))
            made = testing.echo([token, array, lambda: token])
            made[1].__dlpack__()  # a capsule that nobody takes
            other, slots[round % 8] = slots[round % 8], made
            assert other is None or other[2]() is other[0]
            if round % 200 == 0:
                gc.collect()
        together(*[job] * 4, rounds=ROUNDS // 2)
        slots.clear()
        for _ in range(3):
            gc.collect()
        assert not any(ref() is not None for ref in alive)
    """)


def test_only_one_thread_takes_a_capsule(stress):
    stress("""
        capsules, taken = [np.zeros(1).__dlpack__() for _ in range(ROUNDS)], []
        in_step = threading.Barrier(2)
        def take(thread, round):
            in_step.wait(60)
            try:
                ffi.from_dlpack(capsules[round])
            except (TypeError, ValueError, BufferError):
                return
            taken.append(round)
        together(take, take, rounds=ROUNDS)
        assert sorted(taken) == list(range(ROUNDS))
    """)


def test_a_callback_may_wait_for_a_thread_that_uses_containers(stress):
    stress("""
        from stubgen.ffi.engine.current import BARE, call_core

        shared = ffi.List([])
        def callback(value):
            together(lambda *_: shared.append(value))
            return len(shared)
        testing.nop()
        assert call_core("testing.apply", BARE, callback, 7) == 1
    """)


def test_exit_while_daemon_threads_use_containers(stress):
    stress("""
        shared = ffi.Dict({"k": TEXT})
        def forever():
            while True:
                testing.echo([shared["k"], np.zeros(2), object(), ffi.DataType("int8")])
                ffi.get_global_func("ffi.Array")
        class Last:
            def __del__(self, shared=shared, write=__import__("os").write):
                shared["k"] == "" and write(2, b"the value is lost")
        last = Last()
        for _ in range(4):
            threading.Thread(target=forever, daemon=True).start()
        time.sleep(0.2)
    """)
