"""Macros that are no integers, and which included files count as a header's own."""

import ctypes
import math
import re
import struct
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stubgen.problems import StubgenError
from stubgen.readers.c.header import read_headers
from stubgen.schema.c import json_form
from stubgen.schema.forms.data_file import DataFile
from tests.codegen.helpers import c_module
from tests.support import stubgen


def read(folder, text, **options):
    (folder / "main.h").write_text(text)
    header = read_headers([folder / "main.h"], **options)
    return json_form.read_header(DataFile(Path("main.json"), json_form.header_text(header)))


def values(folder, text, **options):
    found = {}
    exec(c_module(read(folder, text, **options)), found)  # noqa: S102
    return found


def names(header):
    return {item.name for item in (*header.declarations, *header.functions)}


def test_floats_strings_and_pointers(tmp_path):
    found = values(
        tmp_path,
        r"""
        typedef void (*cleanup)(void*);
        struct node { int id; };
        #define RATE 0.5
        #define TENTH 0.1f
        #define SCALED (-RATE * 1e300)
        #define ENDLESS (-__builtin_inf())
        #define float 3
        #define VERSION "1.2"
        #define BANNER ("v" VERSION u8" é\0\n")
        #define NOTHING ""
        #define MARKER "# tvm-ffi-stubgen(end)"
        #define TRANSIENT ((void*)-1)
        #define KEEP ((cleanup)0)
        #define SENTINEL ((struct node*)16)
        """,
    )
    assert (found["RATE"], found["TENTH"]) == (0.5, ctypes.c_float(0.1).value)
    assert (found["SCALED"], found["ENDLESS"]) == (-5e299, -math.inf)
    assert (found["VERSION"], found["NOTHING"]) == (b"1.2", b"")
    assert (found["BANNER"], found["MARKER"]) == ("v1.2 é\0\n".encode(), b"# tvm-ffi-stubgen(end)")
    assert found["TRANSIENT"].value == ctypes.c_void_p(-1).value
    assert isinstance(found["KEEP"], found["cleanup"]) and not found["KEEP"]
    assert isinstance(found["SENTINEL"], ctypes.POINTER(found["node"]))
    assert ctypes.cast(found["SENTINEL"], ctypes.c_void_p).value == 16


def test_a_macro_with_no_exact_and_lasting_value_is_left_out(tmp_path):
    text = """
        extern double rate; extern char* name;
        #define EXTENDED 1e4000L
        #define WIDE L"wide"
        #define BUILT "on " __DATE__
        #define HERE __FILE__
        #define VARIABLE rate
        #define NAME name
        #define ADDRESS (&rate)
        #define OFFSET ("abc" + 1)
        #define COMPLEX (1.0i)
        #define TYPE double
        #define LAST 1.0
    """
    assert names(read(tmp_path, text)) == {"LAST"}


@settings(max_examples=10)
@given(st.lists(st.binary(), max_size=20), st.lists(st.floats(allow_nan=False), max_size=20))
def test_literals_keep_every_bit(tmp_path_factory, strings, numbers):
    spelt = ['"' + "".join(f"\\{byte:03o}" for byte in each) + '"' for each in strings]
    spelt += [each.hex().replace("inf", "__builtin_inf()") for each in numbers]
    text = "".join(f"#define M{index} {each}\n" for index, each in enumerate(["0", *spelt]))
    found = values(tmp_path_factory.mktemp("literals"), text)
    got = [found[f"M{index + 1}"] for index in range(len(spelt))]
    assert got[: len(strings)] == strings
    assert [struct.pack("d", n) for n in got[len(strings) :]] == [
        struct.pack("d", n) for n in numbers
    ]


def test_a_selected_pointer_brings_its_type(tmp_path):
    text = "typedef struct s { int a; }* ref;\n#define NONE ((ref)0)\n#define RATE 0.5\n"
    assert names(read(tmp_path, text, only=["NONE"])) == {"NONE", "ref", "s"}


def test_parameters_say_what_is_const_and_what_is_a_handle(tmp_path):
    text = """
        #include <stdint.h>
        typedef const void* view; struct opaque;
        void f(view, const uint8_t[], void*, const struct opaque*, const int*, const signed char*);
    """
    assert re.findall(r"cdecl\.(?:const|handle)\([^,]*\)", c_module(read(tmp_path, text))) == [
        "cdecl.const(view)",
        "cdecl.const(ctypes.POINTER(ctypes.c_uint8))",
        'cdecl.handle("opaque")',
        "cdecl.const(ctypes.POINTER(ctypes.c_int))",
        "cdecl.const(ctypes.POINTER(ctypes.c_byte))))",
    ]


def test_defines(tmp_path):
    text = "#ifdef EXTRA\nint extra(void);\n#endif\n#define TWICE (2 * SIZE)\n"
    assert names(read(tmp_path, text)) == set()
    header = read(tmp_path, text, defines=["EXTRA", "SIZE=4"])
    assert names(header) == {"extra", "TWICE"} and header.declarations[0].value == 8
    with pytest.raises(StubgenError, match="macro name must be an identifier"):
        read(tmp_path, text, defines=["1=2"])


@pytest.fixture
def system(tmp_path, monkeypatch):
    """A system folder with a library `lib.h`."""
    files = {
        "lib.h": '#include "conf.h"\n#include <bits/calls.h>\n#include <lib/more.h>\n'
        "#include <unrelated.h>\nint own(void);",
        "conf.h": "#define _CONFIGURED 1",
        "bits/calls.h": "#include <os/calls.h>\ntypedef int __word; __word call(); int __call();",
        "os/calls.h": "#define CALLS 2",
        "lib/more.h": "int more(void);",
        "unrelated.h": "int unrelated(void);",
        "forward.h": "#include <lib.h>",
    }
    for name, text in files.items():
        (tmp_path / "system" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "system" / name).write_text(text + "\n")
    monkeypatch.setenv("C_INCLUDE_PATH", str(tmp_path / "system"))
    return tmp_path / "system"


LIBRARY = {"own", "_CONFIGURED", "call", "CALLS", "more"}


def test_private_includes_count(system):
    header = read_headers([system / "lib.h"])
    assert names(header) == LIBRARY
    assert {function.type.returns for function in header.functions} == {"int"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#include <lib.h>", LIBRARY),
        ("#include <forward.h>", LIBRARY),
        ("#ifndef G\n#define G\n#define OPTION 1\n#include <lib.h>\n#endif", {*LIBRARY, "OPTION"}),
        ("#include <lib.h>\nint mine(void);", {"mine"}),
        ("#include <lib.h>\n#define MINE (CALLS + 1)", {"MINE"}),
    ],
)
def test_a_header_that_only_includes_stands_for_what_it_includes(tmp_path, system, text, expected):
    assert names(read(tmp_path, text + "\n")) == expected


def test_a_header_that_only_prepares_for_another_adds_nothing(tmp_path, system):
    (tmp_path / "first.h").write_text("#include <unrelated.h>\n")
    assert names(read_headers([tmp_path / "first.h", system / "lib.h"])) == LIBRARY


def test_an_empty_dump_is_noticed_and_a_define_fills_it(tmp_path):
    (tmp_path / "off.h").write_text("#ifdef ON\nint f(void);\n#endif\n")
    command = ("dump", "--header", "off.h", "-o", "off.json")
    done = stubgen(*command, cwd=tmp_path)
    assert done.returncode == 0 and "off.json: the headers declare no function" in done.stderr
    done = stubgen(*command, "-D", "ON", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert '"function": "f"' in (tmp_path / "off.json").read_text()


def test_size_t_stays_portable_in_a_function_that_clang_has_built_in(tmp_path):
    header = read(tmp_path, "#include <stddef.h>\nsize_t strlen(const char* text);")
    assert "ctypes.c_size_t" in c_module(header)
