"""C++ and CUDA sources that do not parse cleanly: an error costs only what it hides."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen.problems import StubgenError
from stubgen.readers.coverage import Entry
from stubgen.readers.cpp.findings import read_sources
from stubgen.readers.cpp.text import Text
from tests.readers.cpp_helpers import BUILDER, EXPORT, exported

GONE = '#include "gone.h"\n'
KERNEL = f"""
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <immintrin.h>
#include <omp.h>
template <int N> __global__ void __launch_bounds__(N) Kernel(const __grid_constant__ half* x) {{
  __shared__ float tile[N];
  tile[threadIdx.x] = __half2float(x[blockIdx.x]);
  __syncthreads();
}}
__device__ __forceinline__ __m256 Helper(__m256 a) {{ return _mm256_add_ps(a, a); }}
void Launch(void* data, int64_t size) {{ Kernel<32><<<size, dim3(32), 0>>>((half*)data); }}
{EXPORT}(f, Launch);
"""


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Reads a text as a source, with no CUDA toolkit in reach."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "")
    for name in ("CUDA_HOME", "CUDA_PATH"):
        monkeypatch.delenv(name, raising=False)

    def read(text, *defines, name="a.cc"):
        (tmp_path / name).write_text(text)
        return read_sources([name], (), defines)

    return read


def names_of(found, name):
    params = found.description(Entry("function", name)).params
    return params and [param.name for param in params]


@pytest.mark.parametrize("name", ["a.cu", "a.cuh", "a.cc"])
def test_cuda_without_a_toolkit(read, name):
    assert exported(read(KERNEL, name=name)) == "(data: void*, size: int64) -> None"


VERSIONED = f"""
#include <cuda_runtime.h>
#if CUDART_VERSION >= 11000
void F(int current) {{}}
#else
void F(float old) {{}}
#endif
{EXPORT}(f, F);
"""


def test_the_toolkit_on_the_path_decides_conditions(tmp_path):
    if not shutil.which("nvcc"):
        pytest.skip("no CUDA compiler")
    (tmp_path / "a.cu").write_text(VERSIONED)
    (tmp_path / "b.cu").write_text(KERNEL)
    assert exported(read_sources([tmp_path / "a.cu"])) == "(current: int32) -> None"
    assert exported(read_sources([tmp_path / "b.cu"])) == "(data: void*, size: int64) -> None"


def test_without_a_toolkit_its_version_is_not_guessed(read):
    found = read(VERSIONED, name="a.cu")
    assert exported(found) is None
    assert "a.cu:6: it depends on CUDART_VERSION" in found.cause(Entry("export", "f"))
    found = read(VERSIONED, "CUDART_VERSION=12000", name="a.cu")
    assert exported(found) == "(current: int32) -> None"


@pytest.mark.parametrize(
    "flags",
    [
        "-DA=one -DB=two -Iinc -isystem sys -std=c++20 -include pre.h",
        "-DA=one,B=two -I=inc -isystem=sys -std c++20 --pre-include=pre.h",
        "--define-macro A=one --include-path=inc,sys -Xcompiler=-fPIC,-DB=two --std=c++20 -include pre.h",
        "--options-file more.rsp -Xcompiler -DB=two",
    ],
)
def test_nvccs_flags_in_a_compilation_database(read, tmp_path, flags):
    for folder, text in {
        "inc": "using I = short;",
        "sys": "consteval int n() { return 1; }",
    }.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / f"{folder}.h").write_text(text)
    (tmp_path / "pre.h").write_text("using P = bool;")
    (tmp_path / "more.rsp").write_text("-DA=one -Iinc -isystem=sys -std=c++20 -include pre.h")
    text = f"#include <inc.h>\n#include <sys.h>\nvoid F(I A, P B);{EXPORT}(f, F);"
    (tmp_path / "a.cu").write_text(text)
    command = f"/none/nvcc -forward-unknown-to-host-compiler {flags} --expt-relaxed-constexpr"
    command += " -gencode arch=compute_90,code=sm_90 -Xptxas=-v -ccbin g++ -x cu -c a.cu -o a.o"
    entry = {"directory": str(tmp_path), "file": "a.cu", "command": command}
    found = read(json.dumps([entry]), name="compile_commands.json")
    assert exported(found) == "(one: int16, two: bool) -> None"
    assert not found.has_errors


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # Errors that hide nothing.
        ("void G() { nonsense here; } void F(int a) { more(); }", "(a: int32) -> None"),
        ("Gone global; struct S { Gone g; }; bool F(double a);", "(a: float) -> bool"),
        # clang makes `int` of every unknown type.
        ("void F(Gone a, short b);", "(a: Any, b: int16) -> None"),
        ("void F(const gone::Type& a, Gone<int> b) {}", "(a: Any, b: Any) -> None"),
        ("void F(Gone a); void F(Gone a) {}", "(a: Any) -> None"),
        ("Gone F(float a);", "(a: float) -> Any"),
        ("auto F(float a) -> Gone;", "(a: float) -> Any"),
        ("auto F(float a) { return gone(a); }", "(a: float) -> Any"),
        ("auto F = [](float a) { return gone(a); };", "(a: float) -> Any"),
        ("API void F(float a);", "(a: float) -> Any"),
        ("typedef Gone T; T F(T a);", "(a: Any) -> Any"),
        ("typedef Gone T; using U = T; void F(U a);", "(a: Any) -> None"),
        ("struct S { typedef Gone T; }; void F(S::T a);", "(a: Any) -> None"),
        ("Gone value; void F(decltype(value) a);", "(a: Any) -> None"),
        ("using T = int; namespace { using T = Gone; void F(T a); }", "(a: Any) -> None"),
        (
            "template <class X> struct S { using T = X; }; typedef Gone G; void F(S<G>::T a);",
            "(a: Any) -> None",
        ),
        ("namespace other { void F(Gone other); } void F(Gone a);", "(_: Any) -> None"),
        ("void F(int a = GONE, int b = 1);", "(a: Any, b: int32 = 1) -> Any"),
        # A macro that is not defined may stand for any number of parameters.
        ("void F(int a MORE);", None),
        ("void F(int a, MORE);", None),
        ("void F(MORE int a);", None),
        ("struct S {}; void F(int a, MORE S b);", None),
        ("namespace other { void F(Gone other); }", None),
        # The missing header may decide a condition.
        (
            "#ifdef WIDE\nusing T = int;\n#else\nusing T = short;\n#endif\nvoid F(T a);",
            "(a: Any) -> None",
        ),
        ("#ifdef MORE\nvoid F(int a, int b);\n#else\nvoid F(int a);\n#endif", None),
        ("void F(int a\n#if MORE\n, int b\n#endif\n);", None),
        ("#ifndef MORE\n#define MORE\n#endif\nvoid F(int a MORE);", None),
        ("#ifndef LESS\nvoid F(int a);\n#endif", "(a: int32) -> None"),
        ("#if A\nvoid G();\n#else\nvoid F(int a);\n#endif", "(a: int32) -> None"),
        ("void G(int a), H(int b);\n#if A\n#define F G\n#else\n#define F H\n#endif", None),
        ("#if A\nauto F = [](int a) {};\n#else\nauto F = [](int b) {};\n#endif", None),
        ("#define A 1\n#if A\nvoid F(int a);\n#else\nvoid F();\n#endif", "(a: int32) -> None"),
    ],
)
def test_nothing_is_guessed_after_a_missing_include(read, text, expected):
    assert exported(read(f"{GONE}{text}\n{EXPORT}(f, F);")) == expected


@pytest.mark.parametrize("macro", ["__AVX2__", "_OPENMP", "__clang__", "__ARM_NEON"])
def test_a_macro_of_the_builds_compiler_is_not_guessed(read, macro):
    text = f"#ifdef {macro}\nusing T = int;\n#else\nusing T = short;\n#endif\n"
    text += f"void F(T a); {EXPORT}(f, F);"
    assert exported(read(text)) == "(a: Any) -> None"
    assert exported(read(text, f"{macro}=1")) == "(a: int32) -> None"


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_conditions_are_seen_with_any_line_ends(read, tmp_path, line_end):
    text = (
        f"{GONE}#if A\nusing T = int;\n#else\nusing T = short;\n#endif\nvoid F(T a);{EXPORT}(f, F);"
    )
    (tmp_path / "a.cc").write_text(text, newline=line_end)
    assert exported(read_sources(["a.cc"])) == "(a: Any) -> None"


def test_a_header_behind_has_include_may_be_missing_too(read, tmp_path):
    text = '#if __has_include("tile.h")\n#include "tile.h"\n#endif\n'
    text += f"#ifndef TILE\n#define TILE 16\n#endif\nvoid F(int a = TILE); {EXPORT}(f, F);"
    found = read(text)
    assert exported(found) is None and "'tile.h' was not found" in found.cause(Entry("export", "f"))
    (tmp_path / "tile.h").write_text("#define TILE 128\n")
    assert exported(read(text)) == "(a: int32 = 128) -> None"


@pytest.mark.parametrize("start", ["", "\ufeff", "// A header.\r\n#pragma once\r\n"])
def test_an_include_guard_is_no_condition_but_a_macros_default_is(read, tmp_path, start):
    text = f'{GONE}#include "tile.h"\nvoid F(int a = TILE); {EXPORT}(f, F);'
    for header, expected in {
        "#ifndef TILE_H\n#define TILE_H\n#define TILE 1\n#endif  // TILE_H\n": "(a: int32 = 1) -> None",
        "#ifndef TILE\n#define TILE 1\n#endif\n": None,
    }.items():
        (tmp_path / "tile.h").write_bytes((start + header).encode())
        assert exported(read(text)) == expected


def test_a_condition_may_choose_what_a_call_registers(read):
    text = f"""{GONE}{BUILDER} void One(int one), Two(int two);
    void init() {{
      reflection::GlobalDef()
        .def("argument",
    #if A
             One
    #else
             Two
    #endif
        )
    #if A
        .def("call", One)
    #else
        .def("call", Two)
    #endif
        .def("body", [](int sure) {{
    #if A
          One(sure);
    #endif
        }});
    }}"""
    for defines, chosen in {(): None, ("A=1",): ["one"], ("A=0",): ["two"]}.items():
        found = read(text, *defines)
        assert [names_of(found, n) for n in ("argument", "call", "body")] == [
            chosen,
            chosen,
            ["sure"],
        ]


def test_a_template_with_an_unknown_argument(read):
    text = "typedef Gone G; template <class T> void F(T a, bool b);"
    found = read(f"{text}\n{EXPORT}(f, F<half>);\n{EXPORT}(g, F<G>);\n{EXPORT}(h, F<int>);")
    assert exported(found) == "(a: Any, b: bool) -> None"
    assert exported(found, "g") == "(a: Any, b: Any) -> Any"
    assert exported(found, "h") == "(a: int32, b: bool) -> None"


def test_a_missing_toolkit_header_decides_only_the_toolkits_macros(read):
    text = "#include <cuda.h>\n#ifdef MORE\nvoid F(int a, int b);\n#else\nvoid F(int a);\n#endif\n"
    assert exported(read(f"{text}{EXPORT}(f, F);")) == "(a: int32) -> None"
    assert exported(read(f"{text.replace('cuda.h', 'cuda_config.h')}{EXPORT}(f, F);")) is None


def test_newer_syntax_is_read_though_a_header_is_missing(read):
    found = read(
        f"{GONE}template <class T> concept C = true;\nvoid F(char8_t, int a);{EXPORT}(f, F);"
    )
    assert exported(found) == "(_: Any, a: int32) -> None"


def test_errors_in_a_system_header(read, tmp_path, monkeypatch):
    (tmp_path / "system").mkdir()
    text = "template <class T> using Next = __builtin_of_a_newer_compiler(T);\n" * 30
    (tmp_path / "system" / "newer").write_text(f"#error too old\n{text}typedef int count_t;")
    monkeypatch.setenv("CPLUS_INCLUDE_PATH", str(tmp_path / "system"))
    found = read(f"#include <newer>\nvoid F(count_t a);{EXPORT}(f, F);")
    assert (exported(found), found.has_errors) == ("(a: int32) -> None", True)


def test_an_error_in_a_lambda_costs_no_name_and_a_lost_chain_is_reported(read):
    text = f"""{GONE}{BUILDER}
    __global__ void Kernel(int);
    void init() {{
      auto local = [](int nearby) {{}};
      reflection::GlobalDef()
          .def("local", local)
          .def("launch", [](int blocks) {{ Kernel<<<blocks, 1>>>(threadIdx.x); }})
          /** Kept. */
          .def("deduced", [](int first, Gone second) {{ return gone(first, ")"); }})
          .def("last", [](int fine) {{}});
      reflection::GlobalDef().def("absent", Absent).def("beside", [](int lost) {{}});
    }}"""
    found = read(text, name="a.cu")
    expected = {
        "local": ["nearby"],
        "launch": ["blocks"],
        "deduced": ["first", "second"],
        "last": ["fine"],
        "absent": None,
        "beside": None,
    }
    assert {name: names_of(found, name) for name in expected} == expected
    assert found.description(Entry("function", "deduced")).doc == "Kept."
    assert found.cause(Entry("function", "beside")).endswith(
        "a.cu:1: 'gone.h' file not found; name its folder with -I"
    )


def test_a_false_condition_is_named_as_a_cause(read):
    text = f"void F(int a);\n#ifdef WITH_F\n{EXPORT}(f, F);\n#endif"
    assert read(text).cause(Entry("export", "f")).endswith("leaves it out, give its macro with -D")
    assert exported(read(text, "WITH_F")) == "(a: int32) -> None"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("name", ["a.cc", "f.h"])
def test_a_file_in_a_wide_encoding_is_refused(read, tmp_path, name, encoding):
    files = {"a.cc": f'#include "f.h"\n{EXPORT}(f, F);', "f.h": "void F(int a);"}
    for each, text in files.items():
        (tmp_path / each).write_text(text, encoding if each == name else "utf-8")
    with pytest.raises(StubgenError, match=f"{name}:1: it is in UTF-16.*save it as UTF-8"):
        read_sources(["a.cc"])


@pytest.mark.parametrize(
    "body",
    [
        'MARK Café\nvoid F(int a);\nvoid init() { reflection::GlobalDef().def("f", F); }',
        'void init() { reflection::GlobalDef() MARK Café\n.def("f", [](int a) {}); }',
    ],
)
def test_only_a_doc_comment_has_to_be_utf8(read, tmp_path, body):
    (tmp_path / "a.cc").write_text(BUILDER + body.replace("MARK", "//"), "latin-1")
    assert names_of(read_sources(["a.cc"]), "f") == ["a"]
    (tmp_path / "a.cc").write_text(BUILDER + body.replace("MARK", "///"), "latin-1")
    with pytest.raises(StubgenError, match="a.cc:6: its doc comment is not UTF-8"):
        read_sources(["a.cc"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_response_file_as_windows_saves_it(read, tmp_path, encoding):
    (tmp_path / "more.rsp").write_text("-DNAME=given\r\n", encoding)
    (tmp_path / "a.cc").write_text(f"void F(bool NAME);{EXPORT}(f, F);")
    entry = {"directory": str(tmp_path), "file": "a.cc", "command": "c++ @more.rsp"}
    found = read(json.dumps([entry]), name="compile_commands.json")
    assert exported(found) == "(given: bool) -> None"


def test_a_header_that_needs_its_includer_spoils_nothing(read, tmp_path):
    (tmp_path / "part.cuh").write_text(f"void F(Index a);{EXPORT}(f, F);")
    (tmp_path / "a.cu").write_text('using Index = int;\n#include "part.cuh"')
    assert exported(read_sources(["part.cuh", "a.cu"])) == "(a: int32) -> None"


PIECES = [*"a\"'\n\\#", "/*", "*/", "//", 'R"(', ')"', "é", "\n#include <a>\n", "\n#if !\n"]
PIECES += ["\n#if A\n", "\n#else\n", "\n#endif\n", "\n#define A\n", "\n#ifndef A\n"]


@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_text_keeps_its_offsets(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "any.cc"
    content = "".join(pieces).encode()
    path.write_bytes(content)
    text = Text(path)
    assert len(text.code) == len(content)
    assert all(char in (" ", chr(byte)) for char, byte in zip(text.code, content, strict=True))
    bounds = (at for conditional in text.conditionals for at in conditional.bounds)
    assert all(text.code[at:].lstrip(" ").startswith("#") for at in bounds)
