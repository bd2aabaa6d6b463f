"""At exit, module globals are finalised as in any program, whatever native code still holds."""

import textwrap

import pytest

HOLDERS = {
    "nothing": "",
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


@pytest.mark.parametrize("holder", HOLDERS)
def test_an_open_file_is_flushed(isolated, tmp_path, holder):
    path = tmp_path / "out"
    writing = f"\nout = open({str(path)!r}, 'w'); out.write('results')"
    isolated(textwrap.dedent(HOLDERS[holder]) + writing)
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


def test_an_object_that_outlives_the_run_time_goes_in_silence(isolated):
    isolated("""
        import numpy, os
        os.keep = testing.TestIntPair(1, 2), ffi.Function(print), ffi.from_dlpack(numpy.zeros(1))
        """)
