"""At exit, module globals are finalised as in any program, whatever native code still holds."""

import gzip
import textwrap

import pytest

HOLDERS = {
    "py_class": """
        @ffi.dataclasses.py_class
        class Point(ffi.Object):
            x: int = 0
        """,
    "enum": """
        class Kind(ffi.dataclasses.Enum, type_key="exit.Kind"):
            one = ffi.dataclasses.auto()
            def method(self): ...
        """,
    "global function": 'ffi.register_global_func("exit.f", lambda: 1)',
    "field": "holder = testing.TestDeepCopyEdges(lambda: 1, ffi.Shape([]))",
    "opaque value": """
        class Mine:
            def method(self): ...
        menagerie.keep(Mine())
        """,
    "error class": """
        @ffi.register_error
        class Mine(Exception):
            def method(self): ...
        """,
    "subclass of an array": """
        import numpy
        class Mine(numpy.ndarray):
            def method(self): ...
        tensor = ffi.from_dlpack(numpy.zeros(1).view(Mine))
        """,
}


@pytest.mark.parametrize(
    "holder", [pytest.param(n, marks=[pytest.mark.newest] * (n == "enum")) for n in HOLDERS]
)
def test_an_open_file_is_flushed(isolated, tmp_path, holder):
    path = tmp_path / "out"
    writing = f"\nout = open({str(path)!r}, 'w'); out.write('results')"
    isolated(textwrap.dedent(HOLDERS[holder]) + writing)
    assert path.read_text() == "results"


def test_a_file_is_flushed_when_native_code_holds_nothing(isolated, tmp_path):
    path = tmp_path / "out"
    # Free-threaded Python may close the raw file before the text layer. `sys.b` keeps it open.
    isolated(
        f"import sys; out = open({str(path)!r}, 'w'); out.write('results'); sys.b = out.buffer"
    )
    assert path.read_text() == "results"


def test_so_is_one_of_an_imported_module(isolated, tmp_path):
    (tmp_path / "logs.py").write_text(
        "from stubgen import ffi\n"
        f"out = open({str(tmp_path / 'out')!r}, 'w')\n"
        "ffi.register_global_func('exit.log', lambda text: out.write(text))"
    )
    isolated("import logs; ffi.get_global_func('exit.log')('results')", PYTHONPATH=tmp_path)
    assert (tmp_path / "out").read_text() == "results"


def test_finalisers_run_and_can_use_imports_objects_and_earlier_values(isolated):
    output = isolated("""
        import os
        _GREETING = b"bye "

        @ffi.dataclasses.py_class
        class Point(ffi.Object):
            x: int
            def doubled(self): return 2 * self.x

        class Last:
            def __del__(self):
                os.write(1, _GREETING + b"%d" % (points[0].doubled() + testing.add_one(1)))

        points, last = testing.echo([Point(3)]), Last()
        """)
    assert output == "bye 8"


@pytest.mark.parametrize(
    "script",
    [
        "out = open(path, 'w'); out.write('results'); ffi.register_global_func('w', out.write)",
        """
        def main():
            out = open(path, "w")
            ffi.register_global_func("w", lambda text: out.write(text))("results")
        main()
        """,
        """
        @ffi.dataclasses.py_class
        class Log(ffi.Object): ...
        Log.out = open(path, "w"); Log.out.write("results")
        """,
        """
        class Last:
            def __del__(self): out.write(TEXT)
        ffi.register_global_func("w", lambda: 1)
        last, out, TEXT = Last(), open(path, "w"), "results"
        last.cycle = last
        """,
    ],
    ids=["method", "closure", "class attribute", "later globals"],
)
def test_what_only_native_code_keeps_is_finalised_with_all_globals_there(
    isolated, tmp_path, script
):
    isolated(f"path = {str(tmp_path / 'out')!r}\n" + textwrap.dedent(script))
    assert (tmp_path / "out").read_text() == "results"


def test_a_file_is_closed_after_those_that_write_to_it(isolated, tmp_path):
    isolated(f"""
        import gzip, io
        raw = open({str(tmp_path / "out")!r}, "wb")
        packed = gzip.GzipFile(fileobj=raw, mode="wb")
        text = io.TextIOWrapper(packed)
        ffi.register_global_func("w", lambda line: text.write(line))("results")
        """)
    assert gzip.decompress((tmp_path / "out").read_bytes()) == b"results"


@pytest.mark.newest
def test_a_daemon_thread_in_a_callback_does_not_unwind_native_code(isolated):
    for _ in range(3):
        isolated("""
            import threading, time
            inside = threading.Event()

            def loop():
                while True:
                    ffi.structural_walk([1], lambda node: inside.set() or time.sleep(0.001))

            threading.Thread(target=loop, daemon=True).start()
            inside.wait()
            """)


def test_an_object_that_outlives_the_run_time_goes_in_silence(isolated):
    isolated("""
        import numpy, os
        os.keep = testing.TestIntPair(1, 2), ffi.Function(print), ffi.from_dlpack(numpy.zeros(1))
        """)
