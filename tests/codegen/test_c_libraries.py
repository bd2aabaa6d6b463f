"""The headers of sqlite3, zlib and libm, dumped and called as they are."""

import array
import ctypes
import ctypes.util
import importlib.util
import math
import mmap
import weakref
import zlib

import numpy as np
import pytest

from tests.support import stubgen
from tests.type_checkers import assert_mypy_agrees

BLOCKS = "# tvm-ffi-stubgen(begin): {}\n# tvm-ffi-stubgen(end)\n"
HEADERS = {"c_sqlite": "sqlite3.h", "c_zlib": "zlib.h", "c_math": "math.h"}
PROGRAM = """
import ctypes

import c_math
import c_sqlite
import c_zlib

version: bytes = c_sqlite.SQLITE_VERSION
circle: float = 2 * c_math.M_PI + c_math.INFINITY
sqlite = c_sqlite.CSqlite(lambda: ctypes.CDLL("libsqlite3.so.0"))
status: int = sqlite.sqlite3_bind_blob(None, 1, bytearray(3), 3, c_sqlite.SQLITE_TRANSIENT)
checksum: int = c_zlib.CZlib(lambda: ctypes.CDLL("libz.so.1")).crc32(0, b"abc", 3)
stream = c_zlib.z_stream()
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("c_libraries")
    settings = "[tool.stubgen]\n"
    for name, header in HEADERS.items():
        (folder / f"{name}.h").write_text(f"#include <{header}>\n")
        blocks = map(BLOCKS.format, ("import-section", f"c/{name}"))
        (folder / f"{name}.py").write_text("".join(blocks))
        settings += f'[tool.stubgen.dumps."schemas/{name}.json"]\nheaders = ["{name}.h"]\n'
    (folder / "pyproject.toml").write_text(settings)
    for command in ("dump", "update", "check"):
        done = stubgen(command, cwd=folder)
        assert (done.returncode, done.stderr) == (0, "")
    return folder


def bindings(project, name, library):
    """The generated module, and its functions."""
    spec = importlib.util.spec_from_file_location(name, project / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    functions = getattr(module, name.title().replace("_", ""))
    return module, functions(lambda: ctypes.CDLL(ctypes.util.find_library(library)))


@pytest.fixture(scope="module")
def sqlite(project):
    return bindings(project, "c_sqlite", "sqlite3")


@pytest.fixture(scope="module")
def z(project):
    return bindings(project, "c_zlib", "z")


@pytest.fixture
def database(sqlite):
    header, api = sqlite
    handle = ctypes.c_void_p()
    assert api.sqlite3_open(b":memory:", handle) == header.SQLITE_OK
    yield handle
    assert api.sqlite3_close(handle) == header.SQLITE_OK


def test_sqlite_with_and_without_a_callback(sqlite, database):
    header, api = sqlite
    assert api.sqlite3_libversion() == header.SQLITE_VERSION
    script = b"create table t(a); insert into t values ('x'), ('y')"
    assert api.sqlite3_exec(database, script, None, None, None) == header.SQLITE_OK
    rows = []

    def note(context, count, values, names):
        rows.append(ctypes.string_at(values[0]))
        return 0

    for make in (api.sqlite3_exec.argtypes[2], header.sqlite3_callback):
        assert api.sqlite3_exec(database, b"select a from t", make(note), None, None) == 0
    assert rows == [b"x", b"y"] * 2
    with pytest.raises(ctypes.ArgumentError, match="keep it for as long as C may call it"):
        api.sqlite3_exec(database, b"select a from t", note, None, None)


@pytest.mark.parametrize(("lifetime", "expected"), [("TRANSIENT", b"a\0b"), ("STATIC", b"z\0b")])
def test_sqlite_copies_a_blob_or_borrows_it(sqlite, database, lifetime, expected):
    header, api = sqlite
    statement, blob = ctypes.c_void_p(), bytearray(b"a\0b")
    assert api.sqlite3_prepare_v2(database, b"select ?", -1, statement, None) == 0
    destructor = getattr(header, f"SQLITE_{lifetime}")
    assert api.sqlite3_bind_blob(statement, 1, blob, len(blob), destructor) == 0
    blob[0] = ord("z")
    assert api.sqlite3_step(statement) == header.SQLITE_ROW
    assert ctypes.string_at(api.sqlite3_column_blob(statement, 0), 3) == expected
    assert api.sqlite3_bind_blob(None, 1, None, 0, ctypes.c_void_p(-1)) == header.SQLITE_MISUSE
    assert api.sqlite3_finalize(statement) == 0


@pytest.mark.parametrize("text", [bytearray(b"abc"), memoryview(b"abcdef")[:3]])
def test_a_buffer_given_as_a_string_ends_where_the_buffer_does(sqlite, text):
    assert sqlite[1].sqlite3_stricmp(text, b"ABC") == 0


def test_sqlite_takes_its_own_pointers_as_variadic_arguments(sqlite):
    api = sqlite[1]
    builder = api.sqlite3_str_new(None)
    api.sqlite3_str_appendf(builder, b"%p %lld %.1f %s", builder, -1, 0.5, b"end")
    with pytest.raises(ctypes.ArgumentError, match="not a pointer to sqlite3_str"):
        api.sqlite3_step(builder)
    text = api.sqlite3_str_finish(builder)
    assert ctypes.string_at(text).decode() == f"{builder:X} -1 0.5 end"
    api.sqlite3_free(text)


def test_sqlite_fills_only_writable_memory(sqlite):
    values = np.zeros(4, np.uint64)
    sqlite[1].sqlite3_randomness(values.nbytes, values)
    assert values.any()
    with pytest.raises(ctypes.ArgumentError, match="read-only"):
        sqlite[1].sqlite3_randomness(8, bytes(8))


def test_the_error_of_a_row_callback_reaches_the_caller(sqlite, database):
    header, api = sqlite
    fail = header.sqlite3_callback(lambda *row: 1 // 0)
    pytest.raises(ZeroDivisionError, api.sqlite3_exec, database, b"select 1", fail, None, None)


DATA = b"abcdefgh"


def mapped():
    memory = mmap.mmap(-1, len(DATA))
    memory.write(DATA)
    return memory


@pytest.mark.parametrize(
    "make",
    [
        lambda: DATA,
        lambda: bytearray(DATA),
        lambda: memoryview(b"__" + DATA)[2:],
        lambda: array.array("I", DATA),
        lambda: np.frombuffer(DATA, np.uint16).reshape(2, 2),
        mapped,
        lambda: ctypes.create_string_buffer(DATA),
        lambda: (ctypes.c_ubyte * 8)(*DATA),
        lambda: ctypes.c_char_p(DATA),
        lambda: ctypes.cast(DATA, ctypes.c_void_p),
    ],
)
def test_const_bytes_take_any_buffer(z, make):
    assert z[1].crc32(0, make(), len(DATA)) == zlib.crc32(DATA)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("text", "not str"),
        (7, "not int"),
        (np.int64(7), "not int64"),
        (ctypes.pointer(ctypes.c_int(7)), "not LP_c_int"),
        (memoryview(DATA)[::2], "not contiguous"),
    ],
)
def test_what_is_no_run_of_bytes_is_refused(z, value, message):
    with pytest.raises(ctypes.ArgumentError, match=message):
        z[1].crc32(0, value, 1)


def test_zlib_writes_only_to_writable_buffers(z):
    header, api = z
    packed, size = bytearray(100), header.uLongf(100)
    assert api.compress(packed, size, DATA * 50, 400) == header.Z_OK
    del packed[size.value :]  # the call has let go of it
    assert zlib.decompress(packed) == DATA * 50
    with pytest.raises(ctypes.ArgumentError, match="read-only"):
        api.compress(bytes(100), size, DATA, 8)


def test_zlib_accepts_its_own_version_and_layout(z):
    header, api = z
    stream = header.z_stream()
    assert api.deflateInit_(stream, 6, header.ZLIB_VERSION, ctypes.sizeof(stream)) == header.Z_OK
    assert api.deflateEnd(stream) == header.Z_OK


def test_a_stream_takes_buffers_and_keeps_them(z):
    header, api = z
    packed, source = bytearray(100), np.frombuffer(DATA * 50, "uint8").copy()
    stream = header.z_stream(next_in=source, avail_in=400, next_out=packed, avail_out=100)
    kept = weakref.ref(source)
    del source
    assert kept() is not None
    pytest.raises(BufferError, packed.clear)
    api.deflateInit_(stream, 6, header.ZLIB_VERSION, ctypes.sizeof(stream))
    assert api.deflate(stream, header.Z_FINISH) == header.Z_STREAM_END
    assert zlib.decompress(packed[: stream.total_out]) == DATA * 50
    api.deflateEnd(stream)
    del stream
    assert kept() is None


@pytest.mark.parametrize("name", ["next_in", "opaque"])
def test_a_pointer_member_takes_read_only_memory_only_as_a_pointer(z, name):
    stream = z[0].z_stream()
    for value, message in (DATA, r"read-only; .*c_char_p\(data\)"), ("text", "encode it"):
        with pytest.raises(TypeError, match=f"z_stream_s.{name}: .*{message}"):
            setattr(stream, name, value)
    array = np.frombuffer(DATA, "uint8")
    for value in ctypes.c_char_p(DATA), array.ctypes, ctypes.create_string_buffer(DATA):
        setattr(stream, name, value)
        assert ctypes.string_at(getattr(stream, name), len(DATA)) == DATA
    setattr(stream, name, None)
    assert not getattr(stream, name)


def test_zlib_gets_no_size_that_was_cut_short(z):
    header, api = z
    pytest.raises(OverflowError, api.crc32, 0, DATA, 2**32 + 5)
    pytest.raises(OverflowError, api.compressBound, -1)
    pytest.raises(OverflowError, header.z_stream, avail_in=2**32 + 5)


def test_libm(project):
    header, api = bindings(project, "c_math", "m")
    assert (header.M_PI, header.HUGE_VAL) == (math.pi, math.inf) and math.isnan(header.NAN)
    exponent = ctypes.c_int()
    assert (api.cos(header.M_PI), api.sqrtf(4), api.frexp(8, exponent)) == (-1, 2, 0.5)
    assert exponent.value == 4


def test_the_bindings_and_a_program_pass_mypy(project):
    (project / "program.py").write_text(PROGRAM)
    assert_mypy_agrees(project, *project.glob("*.py"))
